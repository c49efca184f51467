// What has happened: the last move with Undo and Redo beside it, and the whole game page by page.
import { html, isolated, last, titled, useState } from "../html.js";
import { useFetched } from "../link.js";
import { openDialog } from "../state.js";
import { openMove } from "./amending.js";
import { Dialog, Fetching } from "./dialog.js";
import { Icon } from "./icons.js";
import { choosing, findOffer } from "./offers.js";

// The moves in a full page of the server's.
const PAGE = 50;

/** @param {{move: Api["Past"], amendable: boolean}} props */
function Row({ move, amendable }) {
  const lines = html`<span>${move.lines.map((line) => html`<span>${isolated(line)}</span>`)}</span>`;
  return html`<li class=${amendable ? "amendable" : undefined}>${amendable ? html`<button onClick=${() => openMove(move.number)}>${lines}<small>Amend</small></button>` : lines}</li>`;
}

/** Each page opens the one before it, so that they still meet after a change. @param {{before?: number}} props */
function Page({ before }) {
  const [page] = useFetched("/api/history", { before });
  const [more, setMore] = useState(false);
  if (!page || page.problem) return html`<li><${Fetching} problem=${page?.problem} /></li>`;
  const oldest = last(page.moves)?.number;
  if (oldest === undefined) return html`<li class="soft">${before ? "The game began here." : "Nothing has been recorded yet."}</li>`;
  return html`${page.moves.map((move) => html`<${Row} key=${move.number} move=${move} amendable=${move.amendable && page.may_amend} />`)}
    ${
      more
        ? html`<${Page} before=${oldest} />`
        : page.moves.length >= PAGE && html`<li><button class="earlier" onClick=${() => setMore(true)}>Earlier moves</button></li>`
    }`;
}

const History = () => html`<${Dialog} title="History, newest first" wide><ol class="history"><${Page} /></ol><//>`;

/** @param {{game: Playing}} props */
export function LastMove({ game }) {
  const said = game.said.join(" ");
  const step = (/** @type {"undo" | "redo"} */ id) => {
    const offer = findOffer(id);
    // Undo keeps its place, so that a run of taps on it never lands on Redo.
    if (!offer && id === "redo") return null;
    return html`<button class="quiet step ${id}" disabled=${!offer} data-offer=${offer?.id} title=${offer?.hint ?? ""} ...${offer && choosing(offer)}>
      <${Icon} name=${id} /><span>${titled(id)}${offer && html`<small>${isolated(offer.hint)}</small>`}</span>
    </button>`;
  };
  return html`<div class="last-move">
    <p role="status"><span key=${said}>${isolated(said)}</span></p>
    ${step("redo")}${step("undo")}
    <button class="quiet" onClick=${() => openDialog(History)}><${Icon} name="history" />History</button>
  </div>`;
}
