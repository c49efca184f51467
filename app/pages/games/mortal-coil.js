// Mortal Coil on the display: the cast and their pools, the theme and its magic, and the result bands.
import { classes, html } from "../html.js";
import { Dialog, Fetching } from "../shell/dialog.js";
import { Icon } from "../shell/icons.js";
import { OfferButton, findOffer, openForm } from "../shell/offers.js";
import { Name, Role, Tally } from "../shell/panels.js";
import { actsFor, members, openDialog, state } from "../state.js";
import { chooseAmong, offersWhere, plain, signed } from "./counting.js";
import { Parties, nameOf, toneOf } from "./mortal-coil-conflict.js";
import { CharacterCard, Pool, WholeCast, form, unnamed, useCampaign } from "./mortal-coil-sheets.js";

/** @typedef {Api["MortalCoilBoard"]} Board */
/** @typedef {{game: Game<Board>}} Props */

/** @param {Offer} offer */
const isMagic = (offer) => ["activate", "use_item", "establish_fact"].includes(`${offer.command.type}`);

/** In a conflict the columns take its room. @param {Props} props */
function Roster({ game }) {
  const { board } = game.view;
  if (board.standings.length) return null;
  const award = findOffer("award_power");
  return html`<h2 class="caption">Magic</h2>
    <ul class="seats">
      ${members(game).map(({ name, seat, away }) => {
        const magic = board.magic[seat];
        const theirs = (/** @type {Offer} */ offer) => offer.group === `magic-${seat}`;
        return html`<li key=${seat} class="seat mage ${away ? "away" : "idle"}" data-seat=${seat}>
          <${Name} name=${name} />${!seat && html`<span class="tag">GM</span>`}${away && html`<${Role} light="away" />`}
          ${magic && html`<${Pool} kind="magic" pool=${magic.pool} />`}
          ${actsFor(0, seat) && html`<button class="whole" aria-label="${name}'s magic" onClick=${() => chooseAmong(`${name}'s magic`, theirs, unnamed)}></button>`}
        </li>`;
      })}
    </ul>
    ${board.session > 0 &&
    html`<div class="power-pools">
      <h2 class="caption">Power pools</h2>
      <${Pool} kind="power" label="GM" pool=${{ available: board.gm_power }} /><${Pool} kind="power" label="Main" pool=${{ available: board.main_power }} />
      ${award && html`<${OfferButton} offer=${award} />`}
    </div>`}`;
}

/** @param {Props} props */
function Tray({ game }) {
  const { board, step } = game.view;
  if (board.standings.length) return html`<${Parties} game=${game} />`;
  const order = [...board.characters].sort((a, b) => (a.seat || 99) - (b.seat || 99));
  const blanks = offersWhere((offer) => offer.command.type === "add_character" && offer.prominence !== "menu");
  return html`<ul class="cast" tabindex="0" aria-label="Characters">
    ${order.map((who) => html`<${CharacterCard} key=${who.index} game=${game} who=${who} />`)}
    ${board.character_count > order.length &&
    html`<li class="blank"><button class="offer" onClick=${() => openDialog(WholeCast)}>All ${board.character_count} characters</button></li>`}
    ${blanks.map(
      (offer) => html`<li key=${offer.id} class=${classes("blank", offer.prominence === "primary" && step === "set_up" && "due")}>
        <${OfferButton} offer=${{ ...offer, prominence: "secondary" }}><${Icon} name="plus" /><bdi>${offer.label}</bdi><//>
      </li>`,
    )}
  </ul>`;
}

/** @param {{board: Board}} props */
function Theme({ board: { theme, session } }) {
  const parts = [["", theme.tone], ["Magic", theme.magic], ["Situation", theme.situation], ["Villains", theme.villains]].filter(([, text]) => text);
  if (!theme.setting && !parts.length && session) return null;
  return html`<div class="side-panel theme">
    <p class="caption">Theme</p>
    ${theme.setting && html`<p class="setting"><bdi>${theme.setting}</bdi></p>`}
    ${parts.map(([label, text]) => html`<small>${label && html`<b>${label}: </b>`}<bdi>${text}</bdi></small>`)}
    ${!theme.setting && !parts.length && html`<small>Agree on the tone, the setting and what magic is like.</small>`}
    <button class="whole" aria-label="Change the theme" onClick=${() => openForm({ id: "write_theme", label: "Theme document" })}></button>
  </div>`;
}

/** The newest first. @param {{facts: Board["facts"]}} props */
const FactList = ({ facts }) =>
  [...facts].reverse().map(({ index, text, price, modifier, applies_to, stakes, active }) => {
    const its = (/** @type {Offer} */ offer) => offer.group === "facts" && offer.command.fact === index;
    return html`<div key=${index} class=${classes("side-panel fact", active && "in-force")}>
      <p><bdi>${text}</bdi></p>
      <small><b>Price: </b><bdi>${price}</bdi></small>
      ${stakes && html`<small><b>Stakes: </b><bdi>${stakes}</bdi></small>`}
      ${(active || modifier !== 0) && html`<small class="effect">${[active && "Active", modifier && `${signed(modifier)} ${applies_to}`].filter(Boolean).join(" · ")}</small>`}
      <button class="whole" aria-label="End or correct: ${text}" onClick=${() => chooseAmong("A magical fact", its)}></button>
    </div>`;
  });

function EveryFact() {
  const campaign = useCampaign();
  return html`<${Dialog} title="Every magical fact">${campaign ? html`<${FactList} facts=${campaign.facts} />` : html`<${Fetching} />`}<//>`;
}

/** @param {{board: Board, activeOnly?: boolean}} props */
function Facts({ board, activeOnly }) {
  const facts = board.facts.filter((fact) => fact.active || !activeOnly);
  if (activeOnly && !facts.length) return null;
  return html`<h2 class="caption">Magical facts</h2>
    ${!facts.length && html`<small>None yet. Tap a player to sacrifice a magic token for one.</small>`}
    ${!activeOnly && board.fact_count > facts.length && html`<button class="work-magic" onClick=${() => openDialog(EveryFact)}>All ${board.fact_count} facts</button>`}
    <${FactList} facts=${facts} />`;
}

/** @param {Board["bands"][number]} band */
function margins({ least, most }) {
  if (least === null || most === null) return least === null ? `≤ ${signed(most ?? 0)}` : `≥ ${signed(least)}`;
  return least === most ? signed(least) : `${signed(least)} to ${signed(most)}`;
}

/** @param {{board: Board, reached?: string}} props */
function Bands({ board, reached }) {
  const edit = { id: "change_stand_ins", label: "Replace our stand-in rules" };
  return html`<div class="bands">
    <h2 class="caption">Stand-in results</h2>
    <ol>
      ${[...board.bands].reverse().map(
        (band) => html`<li class=${toneOf(band.help)} aria-current=${band.result === reached}><span>${band.name}</span><span>${margins(band)}</span></li>`,
      )}
    </ol>
    <small>Our margins, not the author’s.</small>
    ${actsFor(0) && html`<button class="offer" data-offer=${edit.id} onClick=${() => openForm(edit)}>Use the book’s figures</button>`}
  </div>`;
}

/** @param {Props} props */
function Aside({ game }) {
  const { board, step } = game.view;
  if (!board.standings.length) return html`<${Theme} board=${board} /><${Facts} board=${board} />`;
  const verdict = board.foremost?.verdict;
  const action = board.foremost && board.conflict?.actions[board.foremost.action];
  const scored = step === "score";
  const sums = verdict && `${plain(verdict.total)} against ${plain(verdict.opposing)}`;
  const headline = scored ? board.bands.find((band) => band.result === verdict?.result)?.label : sums;
  return html`${verdict &&
    action &&
    html`<${Tally} tally=${{ headline, outcome: scored ? verdict.result : null }} tone=${scored ? toneOf(verdict.margin) : ""}>
      <p class="soft"><bdi>${nameOf(board, action.character)}</bdi>, ${scored ? sums : "so far"}</p>
    <//>`}
    <${Facts} board=${board} activeOnly />
    ${offersWhere(isMagic).length > 0 && html`<button class="work-magic" onClick=${() => chooseAmong("Magic", isMagic)}>Work magic</button>`}
    <${Bands} board=${board} reached=${verdict?.result} />`;
}

/** @type {GamePage<Board>} */
export default {
  Roster,
  Tray,
  Aside,
  form,
  placed(offer) {
    const { type } = offer.command;
    const [kind] = offer.group.split("-");
    const step = state.screen?.game?.view.step;
    if (type === "allocate") return step === "reveal";
    if (type === "award_power") return step !== "score";
    if (type === "pay_fatigue") return true;
    if (type === "add_character") return offer.prominence !== "menu";
    // A phone keeps its own player's magic in sight.
    if (kind === "magic") return !(type === "activate" && step === "play" && state.screen?.seat !== null);
    return ["action", "facts"].includes(kind) || (kind === "character" && type !== "finish_deed");
  },
  guide: {
    rows: [1, 2, 3].map((spot) => ({ label: `Action ${spot}`, note: "Tokens flat and apart, from the top row down" })),
    columns: "In a conflict each character has an equal column, from the left in the order on the display.",
    unnamed: true,
  },
};
