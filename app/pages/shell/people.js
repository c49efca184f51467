// Who is at the table: joining, sitting out, coming back, leaving and changing a name.
import { html } from "../html.js";
import { once, useFetched } from "../link.js";
import { members } from "../state.js";
import { confirm } from "./dialog.js";
import { Icon } from "./icons.js";
import { OfferButton, choosing, submit } from "./offers.js";
import { Role } from "./panels.js";

const DEEDS = { sit_out: "Sit out", bring_back: "Bring back", rename_player: "Rename", remove_player: "Remove" };

/** @param {Offer} offer */
export const isAboutPeople = (offer) => offer.group === "people" || offer.id === "change_rules";

/** @param {{offer: Offer, words: string}} props */
function Deed({ offer, words }) {
  const remove = () =>
    confirm(`${offer.label}?`, ["This is for good. Someone who may come back should sit out instead."], "Remove", () => submit(offer));
  const props = offer.command.type === "remove_player" && offer.token ? { onClick: remove } : choosing(offer);
  return html`<button class="quiet" data-offer=${offer.id} ...${props}>${words}</button>`;
}

/** @param {{game: Playing, offers: readonly Offer[]}} props */
export const People = ({ game, offers }) =>
  html`<section class="people">
    <h3 class="caption">People and house rules</h3>
    ${members(game).map(
      ({ seat, name, away }) => html`<div key=${seat} class="person" role="group" aria-label=${name}>
        <span><bdi>${name}</bdi> ${away && html`<${Role} light="away" />`}</span>
        ${Object.entries(DEEDS).map(([type, words]) => {
          const offer = offers.find(({ command }) => command.type === type && command.seat === seat);
          return offer && html`<${Deed} key=${type} offer=${offer} words=${words} />`;
        })}
      </div>`,
    )}
    <div class="actions">${offers.map((offer) => offer.command.seat === undefined && html`<${OfferButton} key=${offer.id} offer=${{ ...offer, hint: "" }} />`)}</div>
  </section>`;

/** On the phone of someone who sits out. @param {{seat: number}} props */
export function SittingOut({ seat }) {
  const [answer, fresh] = useFetched("/api/form", { offer: `bring_back:${seat}` });
  const offer = answer?.offer;
  return html`<div class="problem question sitting-out" role="status">
    <${Icon} name="away" /><span>You are sitting out. The game goes on without you.</span>
    ${offer && html`<button class="primary" disabled=${!fresh} ...${once(() => submit(offer))}>I’m back</button>`}
  </div>`;
}
