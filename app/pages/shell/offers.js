// The engine's offers as buttons, and what happens when one is pressed.
import { classes, html, isolated, useState } from "../html.js";
import { act, sleep } from "../link.js";
import { closeDialogs, openDialog, state, update } from "../state.js";
import { Dialog, confirm } from "./dialog.js";
import { Fields, defaults, filled, overlaid } from "./form.js";
import { Icon } from "./icons.js";

// The second half of a double tap must not press whatever has taken the button's place.
const DOUBLE_TAP = 350;

/** @param {string} id */
export const findOffer = (id) => state.screen?.game?.view.offers.find((offer) => offer.id === id);

/** @param {Offer} offer @param {Values} values */
export async function submit(offer, values = {}, overrule = false) {
  update({ busy: true });
  const rested = sleep(DOUBLE_TAP);
  const reply = await act({ do: "submit", command: { ...values, ...offer.command }, token: offer.token, overrule });
  if (reply.warnings.length) {
    confirm("That goes against a rule", reply.warnings, "Do it anyway", () => submit(offer, values, true));
  } else if (!reply.problem) {
    closeDialogs();
  }
  await rested;
  update({ busy: false });
}

/** @param {{offer: Offer}} props */
function OfferForm({ offer: opened }) {
  // The game may move on while the form is open. Whatever was not touched follows it.
  const offer = findOffer(opened.id) ?? opened;
  const { fields = offer.fields, note } = state.page.form?.(offer) ?? {};
  const [edit, setEdit] = useState({ before: {}, after: {} });
  const values = overlaid(fields, edit);
  const set = (/** @type {Values} */ after) => setEdit({ before: defaults(fields), after });
  const send = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (!state.busy) void submit(offer, filled(fields, values));
  };
  const footer = html`${note?.(values)}<button class="primary" form="offer" aria-disabled=${state.busy}>Done</button>`;
  return html`<${Dialog} title=${offer.label} wide=${fields.length > 3 || fields.some((field) => field.kind === "rows")} footer=${footer}>
    ${offer.hint && html`<p class="soft">${offer.hint}</p>`}
    <form id="offer" onSubmit=${send}><${Fields} fields=${fields} values=${values} set=${set} /></form>
  <//>`;
}

/** @param {Offer} offer */
export function choose(offer) {
  if (offer.fields.length) openDialog(() => html`<${OfferForm} offer=${offer} />`);
  // A choice in force is sent again only if it is a switch, whose command then turns it off.
  else if (!state.busy && (!offer.selected || Object.values(offer.command).includes(false))) void submit(offer);
}

/** @param {{offer: Offer, toggle?: boolean, children?: Children}} props */
export const OfferButton = ({ offer, toggle, children }) =>
  html`<button
    class=${classes("offer", offer.prominence === "primary" && "primary")}
    data-offer=${offer.id}
    aria-disabled=${state.busy}
    aria-pressed=${toggle ? offer.selected : undefined}
    title=${toggle ? offer.hint : undefined}
    onClick=${() => choose(offer)}
  >
    ${children ?? html`<span>${isolated(offer.label)}</span>${!toggle && offer.hint && html`<small>${isolated(offer.hint)}</small>`}`}
  </button>`;

/** Offers by group, each group where its first offer stands. @param {readonly Offer[]} offers */
export function grouped(offers) {
  /** @type {Map<string, Offer[]>} */
  const groups = new Map();
  for (const offer of offers) groups.set(offer.group || offer.id, [...(groups.get(offer.group || offer.id) ?? []), offer]);
  return [...groups];
}

/** @param {{offers: readonly Offer[], name: string}} props */
export function OfferGroup({ offers, name }) {
  const toggle = offers.some((offer) => offer.selected);
  const title = state.page.groups?.[name];
  return html`<div class=${classes("offer-group", toggle && "toggles")} role="group" aria-label=${title}>
    ${title && html`<span class="caption" aria-hidden="true">${title}</span>`}
    ${offers.map((offer) => html`<${OfferButton} key=${offer.id} offer=${offer} toggle=${toggle} />`)}
  </div>`;
}

/** Every offer that belongs in plain sight and that the game's page does not place. @param {{game: Playing}} props */
export function Offers({ game }) {
  const placed = ["undo", ...(state.page.places ?? [])];
  const groups = grouped(game.view.offers.filter((offer) => offer.prominence !== "menu" && !placed.includes(offer.group) && !state.page.placed?.(offer)));
  const rank = (/** @type {Offer[]} */ offers) => (offers.some((offer) => offer.prominence === "primary") ? 0 : 1);
  groups.sort(([, a], [, b]) => rank(a) - rank(b));
  return html`<div class="offers">
    ${groups.map(([name, offers]) => html`<${OfferGroup} key=${name} name=${name} offers=${offers} />`)}
  </div>`;
}

/** What was last recorded, with Undo beside it. @param {{game: Playing}} props */
export function LastMove({ game }) {
  const undo = findOffer("undo");
  const said = game.said.join(" ");
  return html`<div class="last-move">
    <p role="status"><span key=${said}>${isolated(said)}</span></p>
    ${undo &&
    html`<button class="quiet" data-offer="undo" title="Undo: ${undo.hint}" aria-disabled=${state.busy} onClick=${() => choose(undo)}>
      <${Icon} name="undo" />Undo
    </button>`}
  </div>`;
}
