// Our own drawing of a card. It reads from either end, and a suit is told by its shape.
import { classes, html } from "../html.js";
import { state } from "../state.js";

/** @type {Record<string, {word: string, shape: string}>} */
export const SUITS = {
  S: {
    word: "spades",
    shape: "M0-10C3-5 9.5-2 9.5 3a4.6 4.6 0 0 1-8.3 2.6Q1.6 8.5 4 10H-4Q-1.6 8.5-1.2 5.6A4.6 4.6 0 0 1-9.5 3C-9.5-2-3-5 0-10",
  },
  H: { word: "hearts", shape: "M0 10C-3 5-10 1-10-4A5.2 5.2 0 0 1 0-5.6 5.2 5.2 0 0 1 10-4C10 1 3 5 0 10" },
  D: { word: "diamonds", shape: "M0-10.5Q3.5-4.5 8.2 0 3.5 4.5 0 10.5-3.5 4.5-8.2 0-3.5-4.5 0-10.5" },
  C: {
    word: "clubs",
    shape: "M-2.6-1.6A4.6 4.6 0 1 1 2.6-1.6L2.2-.6A4.6 4.6 0 1 1 1.1 4.4Q1.4 8.3 4 10H-4Q-1.4 8.3-1.1 4.4A4.6 4.6 0 1 1-2.2-.6Z",
  },
};
/** @type {Record<string, string>} */
const RANKS = { A: "Ace", J: "Jack", Q: "Queen", K: "King" };

/** @param {string | null} face */
export function standard(face) {
  const [, rank, suit] = /^(10|[2-9AJQK])([SHDC])$/.exec(face ?? "") ?? [];
  return rank && suit ? { rank, suit } : null;
}

/** A face that no standard pack has. @param {string | null} face */
function other(face) {
  if (face === null) return { big: "?", small: "", name: "unread card" };
  if (face === "JOKER") return { big: "★", small: "Joker", name: "joker" };
  const [, big = "", small = face] = /^(\d+)\W*(.*)$/.exec(face) ?? [];
  return state.page.face?.(face) ?? { big, small, name: face };
}

/** @param {string | null} face */
export function faceName(face) {
  const card = standard(face);
  return card ? `${RANKS[card.rank] ?? card.rank} of ${SUITS[card.suit].word}` : other(face).name;
}

/** @param {{suit: string}} props */
export const Suit = ({ suit }) =>
  html`<svg class="suit ${suit}" viewBox="-11 -11 22 22" aria-hidden="true"><path d=${SUITS[suit].shape} /></svg>`;

/** Words for a screen reader, in place of a drawing. @param {{children: Children}} props */
export const Unseen = ({ children }) => html`<span class="unseen">${children}</span>`;

/** Rank and suit on one line. @param {{face: string | null}} props */
export function Index({ face }) {
  const card = standard(face);
  if (!card) return html`<span class="index">${`${other(face).big} ${other(face).small}`.trim()}</span>`;
  return html`<span class="index ${card.suit}" aria-hidden="true">${card.rank}<${Suit} suit=${card.suit} /></span>
    <${Unseen}>${faceName(face)}<//>`;
}

/** @param {{face: string | null, back?: boolean}} props */
export function Card({ face, back }) {
  const card = standard(face);
  const corner = (/** @type {string} */ turn) =>
    card &&
    html`<g transform=${turn}>
      <text class="corner" x="13" y="20">${card.rank}</text>
      <path d=${SUITS[card.suit].shape} transform="translate(13 29.5) scale(.55)" />
    </g>`;
  let drawing = html`<rect class="pattern" x="8" y="8" width="84" height="124" rx="5" />
    <path class="pattern" d="M50 38l22 32-22 32-22-32zM50 54l11 16-11 16-11-16z" />`;
  if (card) {
    drawing = html`${corner("")}${corner("rotate(180 50 70)")}
      <text class=${classes("rank", card.rank === "10" && "wide")} x="50" y="72">${card.rank}</text>
      <path d=${SUITS[card.suit].shape} transform="translate(50 101) scale(1.9)" />`;
  } else if (!back) {
    const { big, small } = other(face);
    drawing = html`<text class="rank" x="50" y=${small ? 76 : 90}>${big}</text>
      <text class="corner" x="50" y=${big ? 108 : 76}>${small}</text>`;
  }
  return html`<svg class=${classes("card", card?.suit, back && "back")} viewBox="0 0 100 140" aria-hidden="true">
    <rect class="paper" width="100" height="140" rx="9" />${drawing}
  </svg>`;
}
