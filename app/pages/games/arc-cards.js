// What a card is worth in the ARC Cycle, and the crib for the stand-in pack.
import { html, titled } from "../html.js";
import { SUITS, Suit } from "../shell/card.js";
import { Dialog, Gone } from "../shell/dialog.js";
import { openDialog, state } from "../state.js";

/** @typedef {Api["ArcBoard"]} Board */

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q"];

/** A card of the Deck of Void, such as "hero-3". @param {string | null | undefined} face */
export function voidCard(face) {
  const [, type, value] = /^([a-z]+)-(\d)$/.exec(face ?? "") ?? [];
  return type ? { type, value: Number(value) } : null;
}

/** @param {Board} board @param {string | null} face */
export const meaning = (board, face) => voidCard(board.stand_ins[face ?? ""] ?? face);

/** @param {{board: Board}} props */
const CribTable = ({ board }) =>
  html`<table class="crib">
    <thead>
      <tr>
        <th scope="col">Card</th>
        <th scope="col">Value</th>
        <th scope="col" class="red"><${Suit} suit="H" /><${Suit} suit="D" /> Red</th>
        <th scope="col"><${Suit} suit="S" /><${Suit} suit="C" /> Black</th>
      </tr>
    </thead>
    <tbody>
      ${RANKS.map((rank) => {
        const [red, black] = [meaning(board, `${rank}H`), meaning(board, `${rank}S`)];
        return html`<tr><th scope="row">${rank}</th><td><b>${red?.value}</b></td><td class="red">${titled(red?.type ?? "")}</td><td>${titled(black?.type ?? "")}</td></tr>`;
      })}
    </tbody>
  </table>`;

const NOTE = "No Kings or jokers. This pack is Overhand’s stand-in for the Deck of Void.";

/** It has a playing card's corners, which are what the camera reads. @param {{rank: string, number: number}} props */
function NumberCard({ rank, number }) {
  const corner = (/** @type {string} */ turn) =>
    html`<g transform=${turn}><text x="15" y="25" letter-spacing="-2">${rank}</text><path d=${SUITS.S.shape} transform="translate(15 39) scale(.75)" /></g>`;
  return html`<svg class="number-card" viewBox="0 0 100 140" role="img" aria-label="Difficulty ${number}">
    <rect x=".5" y=".5" width="99" height="139" rx="7" />${corner("")}${corner("rotate(180 50 70)")}
    <text class="worth" x="50" y="74">Difficulty ${number}</text>
  </svg>`;
}

/** Four to a page, to cut out and hand round. @param {{game: Game<Board>}} props */
export const Crib = ({ game }) =>
  html`<article class="sheet cribs">
    <h2>Cribs for the stand-in pack</h2>
    <div class="cut">${[1, 2, 3, 4].map(() => html`<div><${CribTable} board=${game.view.board} /><p>${NOTE}</p></div>`)}</div>
  </article>
  <article class="sheet numbers">
    <h2>Number cards for the difficulty</h2>
    <p>Several add up. Any ordinary card does the same, at its face value.</p>
    <div>${[...RANKS, "K"].map((rank, place) => html`<${NumberCard} rank=${rank} number=${place + 1} />`)}</div>
  </article>`;

export const showCrib = () =>
  openDialog(() => {
    const { screen } = state;
    const board = screen?.game?.view.board;
    if (!board || !("track" in board)) return html`<${Gone} />`;
    return html`<${Dialog} title="What each card is worth">
      <div class="crib-paper"><${CribTable} board=${board} /></div>
      <p class="soft">${NOTE} ${screen.role === "host" && !screen.demo && html`<a href="#guide">Print it with the tray guide.</a>`}</p>
    <//>`;
  });
