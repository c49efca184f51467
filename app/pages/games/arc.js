// The ARC Cycle on the display: the psychonauts, the running total, the rulings and the choices after a reveal.
import { classes, counted, html, titled, useState } from "../html.js";
import { Icon } from "../shell/icons.js";
import { OfferButton, findOffer, openForm } from "../shell/offers.js";
import { Name, Role, Tally } from "../shell/panels.js";
import { actsFor, state } from "../state.js";
import { Crib, showCrib, voidCard } from "./arc-cards.js";
import { LEVELS, TONES, Tray, namesOf } from "./arc-tray.js";
import { Working, chooseAmong, offersWhere, plain, signed, total } from "./counting.js";

/** @typedef {Api["ArcBoard"]} Board */
/** @typedef {NonNullable<Board["action"]>} Action */
/** @typedef {{game: Game<Board>}} Props */

const AURAS = ["stable", "weakened", "cracked", "shattered", "lost"];
const TO_DECLARE = "Declare Vajra or magick";
const DOUBLES = "Counts double";
const OPPOSING = "Counts double for the opposing side";
const RULINGS = ["accept_type", "apply_element", "take_risk", "foolish_optimism", "absorb", "bad_decision", "sacrifice_play", "rescue"];

/** @param {string} type @param {Values} given */
const offered = (type, given = {}) =>
  offersWhere(({ command }) => command.type === type && Object.entries(given).every(([name, value]) => command[name] === value));

/** A ring that loses a third with each point of damage. @param {{aura: string}} props */
const Aura = ({ aura }) =>
  html`<svg class="aura ${aura}" viewBox="-12 -12 24 24" aria-hidden="true">
    ${[0, 1, 2].map((third) => html`<path class=${classes(third < AURAS.indexOf(aura) && "broken")} d="M2.1-9.8A10 10 0 0 1 9.5 3.1" transform="rotate(${third * 120})" />`)}
    <circle r="3.5" />
  </svg>`;

/** @param {Props} props */
function Roster({ game }) {
  const { board, cue, step } = game.view;
  const { action } = board;
  return html`<h2 class="caption">Psychonauts</h2>
    <ul class="seats">
      ${board.psychonauts.map(({ seat, name, aura, vajra, hand, sits_out }) => {
        if (game.presence[seat] === "left") return null;
        const light = cue.seats[seat];
        const edit = { id: `correct_psychonaut:${seat}`, label: `${name}'s record` };
        const buy = state.screen?.seat === null && findOffer(`buy_card:${seat}`);
        const active = action?.sides.some((side) => side.seats.includes(seat));
        return html`<li key=${seat} class=${classes("seat psychonaut", light, AURAS.indexOf(aura) > 2 && "out")} data-seat=${seat}>
          <${Aura} aura=${aura} /><${Name} name=${name} />
          <p class="has">
            ${light === "away" ? html`<${Role} light="away" />` : active && html`<${Role} light=${light}>Active<//>`}
            ${aura !== "stable" && html`<span class="hurt">${titled(aura)}</span>`}
            ${step === "set" && sits_out === board.phase && html`<span class="hurt">Loses this action</span>`}
            <span><b key=${vajra}>${vajra}</b> Vajra</span>${hand !== null && html`<span>${counted(hand, "card")}</span>`}
          </p>
          ${actsFor(0, seat) && html`<button class="whole" aria-label=${edit.label} onClick=${() => openForm(edit)}></button>`}
          ${buy && html`<${OfferButton} offer=${buy}><span aria-hidden="true">Buy a card for ${board.card_price} Vajra</span><span class="unseen">${buy.label}</span><//>`}
        </li>`;
      })}
    </ul>
    <p class="teller"><span class="caption">Storyteller</span><bdi>${game.names[0]}</bdi></p>
    <button class="quiet crib-button" onClick=${showCrib}><${Icon} name="unsure" />Card values</button>`;
}

/** Sent to the Storyteller's own screen and to no other. @param {{board: Board}} props */
function Secret({ board: { secret, efforts } }) {
  if (!secret) return null;
  const margin = secret.total === null ? null : total(efforts[0]) - secret.total;
  return html`<div class="secret side-panel">
    <p class="caption">Only you see this</p>
    <dl>
      <div><dt>Written</dt><dd>${secret.written}</dd></div>
      <div><dt>With your card</dt><dd>${secret.total === null ? "–" : plain(secret.total)}</dd></div>
      <div><dt>Their margin</dt><dd>${margin === null ? "–" : signed(margin)}</dd></div>
    </dl>
    ${secret.advised && html`<small>About half that difficulty would be ${LEVELS[secret.advised]}.</small>`}
  </div>`;
}

/** A row of offers of which a second tap takes one back. @param {{title: string, name: string, offers: readonly Offer[], say?: (offer: Offer) => Children}} props */
const Toggles = ({ title, name, offers, say = (offer) => offer.label }) =>
  offers.length > 0 &&
  html`<div class="ruling ${name}" role="group" aria-label=${title}>
    <p class="caption" aria-hidden="true">${title}</p>
    ${offers.map((offer) => html`<${OfferButton} key=${offer.label} offer=${offer} toggle>${say(offer)}<//>`)}
  </div>`;

/** All that can be declared or ruled for one side. @param {{board: Board, action: Action, index: number}} props */
function Side({ board, action, index }) {
  const { accepted, foolish_optimism } = action.sides[index];
  const given = { side: index };
  const types = offered("accept_type", given);
  const risks = [...offered("take_risk", given), ...offered("foolish_optimism", given)];
  const risk = (/** @type {Offer} */ { label, command }) =>
    command.risk === undefined ? label : html`<span aria-hidden="true">${signed(Number(command.risk))}</span><span class="unseen">${label}</span>`;
  const element = (/** @type {Offer} */ { command }) => board.elements.map(({ id, name, value }) => id === command.element && `${name} (${signed(value)})`);
  return html`${!types.length && accepted.length > 0 && html`<small class="ruled">${accepted.map(titled).join(" and ")} cards double.</small>`}
    ${!risks.length && foolish_optimism && html`<small class="ruled">Foolish Optimism: difficulty −1, consequence +1.</small>`}
    <${Toggles} title=${DOUBLES} name="types" offers=${types} />
    <${Toggles} title="Risky Action" name="risks" offers=${risks} say=${risk} />
    <${Toggles} title="Story Elements" name="applied" offers=${offered("apply_element", given)} say=${element} />`;
}

/** There is room for one side's rulings at a time. A phone starts on its own. @param {{board: Board, action: Action}} props */
function OpposedSides({ board, action }) {
  const [index, setIndex] = useState(action.sides[1].seats.includes(state.screen?.seat ?? 0) ? 1 : 0);
  return html`<div class="sides" role="group" aria-label="Whose rulings to show">
      ${action.sides.map(({ seats }, at) => html`<button aria-pressed=${at === index} onClick=${() => setIndex(at)}><bdi>${namesOf(board, seats)}</bdi></button>`)}
    </div>
    <${Working} terms=${board.efforts[index]} /><${Side} key=${index} board=${board} action=${action} index=${index} />`;
}

/** What can be done about the damage to one Aura. @param {{board: Board, who: Board["psychonauts"][number], named: boolean}} props */
function Choices({ board, who, named }) {
  const [absorbing, rescues] = ["absorb", "rescue"].map((type) => offered(type, { seat: who.seat }));
  if (!absorbing.length && !rescues.length) return null;
  const rescue = (/** @type {Offer} */ { command, asks }) => {
    const [paid] = /** @type {{seat: number, vajra: number}[]} */ (command.payments ?? []);
    return asks ? "Share the cost" : paid ? `${namesOf(board, [paid.seat])} pays ${paid.vajra} Vajra` : "By magick or an artifact";
  };
  return html`<div class="turnabout">
    ${(named || rescues.length > 0) && html`<h2 class="whose">${rescues.length > 0 && "Rescue "}<bdi>${who.name}</bdi></h2>`}
    <${Toggles} title="Absorb with Vajra" name="absorbs" offers=${absorbing} say=${(/** @type {Offer} */ offer) => `${offer.command.vajra}`} />
    ${absorbing.map((offer) => offer.selected && html`<small>${offer.hint}</small>`)}
    ${rescues.map((offer) => html`<${OfferButton} offer=${{ ...offer, label: rescue(offer) }} />`)}
  </div>`;
}

/** @param {{game: Game<Board>, action: Action}} props */
function Outcome({ game, action }) {
  const { board } = game.view;
  const active = action.sides.flatMap((side) => side.seats);
  // Each is costly, so its price is put in words before the tap that pays it.
  const turn = (/** @type {string} */ type, /** @type {string} */ title) =>
    offered(type).length > 0 && html`<button onClick=${() => chooseAmong(title, (offer) => offer.command.type === type)}>${title}</button>`;
  return html`${action.sides.map(({ seats, verdict }) => {
      if (!verdict) return null;
      const headline = verdict.result === "failure" ? "Failure" : `${titled(verdict.result)} Success`;
      return html`<${Tally} tally=${{ headline, outcome: verdict.result }} tone=${TONES[verdict.result]}>
        ${action.sides.length > 1 && html`<bdi>${namesOf(board, seats)}</bdi>`}
        <p>${verdict.reasons.at(-1)}</p>
      <//>`;
    })}
    ${board.psychonauts.map((who) => html`<${Choices} key=${who.seat} board=${board} who=${who} named=${active.length > 1} />`)}
    <div class="last-resorts">${turn("bad_decision", "Bad Decision")}${turn("sacrifice_play", "Sacrifice Play")}</div>`;
}

/** @param {Props} props */
function Aside({ game }) {
  const { board, tally } = game.view;
  const { action } = board;
  if (!action) return null;
  if (action.sides[0].verdict) return html`<${Outcome} game=${game} action=${action} />`;
  const pledge = (/** @type {Offer} */ offer) => offer.group === "commit";
  const pledges = offersWhere(pledge);
  const declare = () => (pledges.length > 1 || !pledges[0].asks ? chooseAmong(TO_DECLARE, pledge) : openForm(pledges[0]));
  return html`<${Secret} board=${board} />
    <${Tally} tally=${tally}>${action.sides.length === 1 && html`<${Working} terms=${board.efforts[0]} />`}<//>
    ${action.sides.length > 1 ? html`<${OpposedSides} board=${board} action=${action} />` : html`<${Side} board=${board} action=${action} index=${0} />`}
    ${pledges.length > 0 && html`<button class="pledges" onClick=${declare}>${TO_DECLARE}</button>`}`;
}

/** @param {Props & {seat: number}} props */
function Own({ game, seat }) {
  const notes = game.view.board.psychonauts[seat - 1]?.notes;
  return notes ? html`<div class="side-panel"><p class="caption">Your magick and artifacts</p><p><bdi>${notes}</bdi></p></div>` : null;
}

/** @type {GamePage<Board>} */
export default {
  Roster,
  Tray,
  Aside,
  Own,
  Crib,
  placed: ({ command, group }) => RULINGS.includes(`${command.type}`) || group === "commit" || (group === "buy" && state.screen?.seat === null),
  groups: { records: "Psychonauts", elements: "Story Elements", "virtue-0": DOUBLES, "method-0": DOUBLES, "virtue-1": OPPOSING, "method-1": OPPOSING },
  face(face) {
    const card = voidCard(face);
    return card && { big: `${card.value}`, small: titled(card.type), name: `${card.type} ${card.value}` };
  },
  glance: ({ view: { board, title } }) => (board.action ? namesOf(board, board.action.sides[0].seats) : title),
  guide: {
    rows: [
      { label: "Active", note: "Cards and Vajra" },
      { label: "Support", note: "Cards and Vajra" },
    ],
    side: { label: "Storyteller", note: "One card, at the left" },
    columns: "",
  },
};
