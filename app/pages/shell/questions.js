// What the camera cannot settle by itself, asked in the same way in every game.
import { counted, html, useState, valueOf } from "../html.js";
import { act, once } from "../link.js";
import { Card } from "./card.js";
import { Icon } from "./icons.js";
import { TeachThisDeck, correct, inReach, isUnread } from "./picker.js";

const QUICK_COUNTS = 8;

/** @param {{areas: readonly Area[]}} props */
function Unread({ areas }) {
  const unread = areas.flatMap((area) => area.pieces.filter(isUnread).map((piece) => ({ area, piece })));
  if (!unread.length) return null;
  const next = unread.find(({ area }) => inReach(area));
  return html`<div class="problem question unread-card" role="status">
    ${next && html`<button class="quiet" aria-label="Say what the unread card is" onClick=${() => correct(next.piece)}><${Card} face=${null} /></button>`}
    <span>${counted(unread.length, "card")} cannot be read. A deck with no letters, or with other suits, needs teaching.</span>
    <${TeachThisDeck} />
  </div>`;
}

/** Tokens underneath others cannot be counted. @param {{area: Area, kind: string, seen: number}} props */
function Heap({ area, kind, seen }) {
  const [typed, setTyped] = useState("");
  const say = (/** @type {number} */ total) => act({ do: "recount", area: area.id, kind, total });
  return html`<div class="problem question heap" role="status">
    <${Icon} name="unsure" /><span><bdi>${area.label}</bdi>. Spread the tokens out, or say how many ${kind} tokens there are in all.</span>
    ${
      inReach(area) &&
      html`<div role="group" aria-label="How many ${kind} tokens in ${area.label}">
      ${Array.from({ length: QUICK_COUNTS }, (_, more) => html`<button ...${once(() => say(seen + more))}>${seen + more}</button>`)}
      <form>
        <input type="number" min="0" required placeholder="Other" aria-label="Another count" value=${typed} onInput=${(/** @type {Event} */ event) => setTyped(valueOf(event))} />
        ${typed && html`<button class="primary" ...${once(() => say(Number(typed)))}>OK</button>`}
      </form>
    </div>`
    }
  </div>`;
}

/** Counts are asked for one at a time, a screen's own first. @param {{game: Playing}} props */
export function Questions({ game }) {
  const { areas } = game.view;
  const kinds = game.about.token_kinds;
  const kindOf = (/** @type {Piece} */ { face }) => (face && kinds.includes(face) ? face : kinds[0]);
  const heaps = areas.flatMap((area) => {
    const tokens = area.pieces.filter((piece) => piece.kind === "token" && !piece.used);
    const doubted = kinds.filter((kind) => tokens.some((piece) => !piece.sure && kindOf(piece) === kind));
    return doubted.map((kind) => ({ area, kind, seen: tokens.filter((piece) => kindOf(piece) === kind).length }));
  });
  const heap = heaps.find(({ area }) => inReach(area)) ?? heaps[0];
  return html`<${Unread} areas=${areas} />${heap && html`<${Heap} key=${heap.area.id + heap.kind} ...${heap} />`}`;
}
