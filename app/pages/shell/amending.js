// Mending a past move: a card, a count, whose it was, what was forgotten, its form's answers, or all of it.
import { counted, html, isolated, titled, last } from "../html.js";
import { once, useFetched } from "../link.js";
import { openDialog, state } from "../state.js";
import { Card, Unseen, faceName } from "./card.js";
import { Dialog, Fetching } from "./dialog.js";
import { FormDialog, same, useForm } from "./draft.js";
import { defaults, filled } from "./form.js";
import { Icon } from "./icons.js";
import { grouped, submit } from "./offers.js";
import { Faces } from "./picker.js";

/** @typedef {Api["Amendable"]} Move */
/** @typedef {(amendment: Values, options?: Parameters<typeof submit>[2]) => Promise<Api["Reply"]>} Amend */

/** @param {Move} move @returns {Amend} */
const amending =
  ({ number, token }) =>
  (amendment, options) =>
    submit({ command: { type: "amend", number }, token }, amendment, options);

/** @param {{area: Area, amend: Amend}} props */
function Cards({ area, amend }) {
  const pick = (/** @type {Piece | undefined} */ piece) => {
    const say = (/** @type {string | null} */ face) => amend({ area: area.id, piece: piece?.id ?? null, face });
    openDialog(
      () => html`<${Dialog} title=${piece ? "Which card was it?" : "Which card was missed?"} wide>
        ${piece && html`<div class="actions"><button ...${once(() => say(null))}>The ${faceName(piece.face)} was not there</button></div>`}
        <${Faces} pick=${say} />
      <//>`,
    );
  };
  return html`${area.pieces.map(
    (piece) =>
      piece.kind !== "token" &&
      html`<button key=${piece.id} class="past-card" data-face=${piece.face} onClick=${() => pick(piece)}>
          <${Card} face=${piece.face} back=${piece.kind === "back"} /><${Unseen}>${titled(faceName(piece.face))}<//>
        </button>`,
  )}
    <button class="past-card missed" aria-label="Add a card to ${area.label}" onClick=${() => pick(undefined)}><${Icon} name="plus" /></button>`;
}

/** The move stays open, since a count may be out by more than one. @param {{area: Area, kinds: readonly string[], amend: Amend}} props */
const Counts = ({ area, kinds, amend }) =>
  kinds.map((kind, order) => {
    const tokens = area.pieces.filter((it) => it.kind === "token" && (kinds.includes(it.face ?? "") ? it.face : kinds[0]) === kind);
    const change = (/** @type {Values} */ how) => once(() => amend({ area: area.id, ...how }, { stay: true }));
    if (order && !tokens.length) return null;
    return html`<div class="past-count" role="group" aria-label=${counted(tokens.length, `${kind} token`)}>
      <button class="quiet" aria-label="One ${kind} fewer in ${area.label}" disabled=${!tokens.length} ...${change({ piece: last(tokens)?.id })}><${Icon} name="minus" /></button>
      <span><b>${tokens.length}</b> ${titled(kind)}</span>
      <button class="quiet" aria-label="One ${kind} more in ${area.label}" ...${change({ face: kind })}><${Icon} name="plus" /></button>
    </div>`;
  });

/** @param {Move} move @param {Offer} offer */
const draftOf = (move, offer) => `${state.screen?.game?.id} ${move.number} ${offer.id}`;

/** @param {{move: Move, offer: Offer}} props */
function Afterthought({ move, offer }) {
  /** @type {(values: Values, accepted?: () => void) => Promise<Fault>} */
  const send = (values, accepted) => amending(move)({ first: { ...values, ...offer.command } }, { accepted });
  const open = () =>
    openDialog(() => html`<${FormDialog} title=${offer.label} draft=${draftOf(move, offer)} fields=${offer.fields} send=${send} />`);
  return html`<button data-offer=${offer.id} ...${offer.fields.length ? { onClick: open } : once(() => send({}))}>
    <span>${offer.selected && "Not: "}${isolated(offer.label)}</span>
  </button>`;
}

/** @param {{move: Move, form: Offer}} props */
function Answers({ move, form: offer }) {
  const { fields } = offer;
  /** @type {import("./draft.js").Filling["send"]} */
  const send = (given, accepted) => {
    const before = filled(fields, defaults(fields));
    const changed = fields.filter(({ name }) => !same(given[name], before[name]));
    const values = Object.fromEntries(
      changed.map(({ name, kind, nullable }) => [name, given[name] ?? (kind === "text" && !nullable ? "" : null)]),
    );
    return amending(move)({ values }, { accepted });
  };
  const { form, footer } = useForm({ draft: draftOf(move, offer), fields, send });
  return html`<section><h3 class="caption">${isolated(offer.label)}</h3>${form}<div class="actions">${footer}</div></section>`;
}

/** @param {{number: number}} props */
function Amending({ number }) {
  const [answer, fresh] = useFetched("/api/amendable", { number });
  const move = answer?.move;
  if (!move) return html`<${Dialog} title="Amend a move" wide><${Fetching} problem=${answer?.problem} /><//>`;
  const amend = amending(move);
  const kinds = state.screen?.game?.about.token_kinds ?? [];
  // A choice in force can be amended only if it is a switch, whose command then turns it off.
  const forgotten = move.afterthoughts.filter((it) => !it.selected || Object.values(it.command).includes(false));
  const footer = html`<button disabled=${!fresh} ...${once(() => amend({ strike: true }))}>Strike this move out</button>`;
  return html`<${Dialog} title="Amend a move" wide footer=${footer}>
    <blockquote>${move.lines.map((line) => html`<p>${isolated(line)}</p>`)}</blockquote>
    <fieldset class="amending" disabled=${!fresh}>
      ${
        move.areas.length > 0 &&
        html`<div class="past-areas">
        ${move.areas.map(
          (area) => html`<section key=${area.id} data-area=${area.id}>
            <h3 class="caption">${isolated(area.label)}</h3>
            <div>
              ${area.counts !== "token" && html`<${Cards} area=${area} amend=${amend} />`}
              ${(area.counts === "token" || area.expects === null) && html`<${Counts} area=${area} kinds=${kinds} amend=${amend} />`}
            </div>
          </section>`,
        )}
      </div>`
      }
      ${
        forgotten.length > 0 &&
        html`<section>
        <h3 class="caption">Forgotten just before it</h3>
        <div class="forgotten">
          ${grouped(forgotten).map(
            ([name, offers]) => html`<div key=${name} class="offer-group">
              ${state.page.groups?.[name] && html`<small>${state.page.groups[name]}</small>`}
              ${offers.map((offer) => html`<${Afterthought} move=${move} offer=${offer} />`)}
            </div>`,
          )}
        </div>
      </section>`
      }
      ${move.form && html`<${Answers} move=${move} form=${move.form} />`}
    </fieldset>
  <//>`;
}

/** @param {number} number */
export const openMove = (number) => openDialog(() => html`<${Amending} number=${number} />`);
