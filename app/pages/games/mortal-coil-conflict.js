// A Mortal Coil conflict: a column for each character, with a spot for each action, as in the tray.
import { classes, counted, html, titled } from "../html.js";
import { Dialog, Gone } from "../shell/dialog.js";
import { Icon } from "../shell/icons.js";
import { OfferButton, findOffer } from "../shell/offers.js";
import { Name, Role } from "../shell/panels.js";
import { openDialog, state } from "../state.js";
import { Counter, OfferList, Working, liveTokens, offersWhere, plain, signed, total } from "./counting.js";
import { Pool, characterAt, current, openCharacter } from "./mortal-coil-sheets.js";

/** @typedef {Api["MortalCoilBoard"]} Board */
/** @typedef {NonNullable<Board["conflict"]>} Conflict */
/** @typedef {{game: Game<Board>}} Props */

/** @type {Record<string, string>} */
const ADJUSTMENTS = {
  oppose: "Opposition or help",
  modify: "Modifiers",
  reallocate: "Reallocate tokens",
  add_power: "Sacrifice a power token for +1",
  call_on_passion: "Call on a passion",
};

/** @param {number} margin */
export const toneOf = (margin) => (margin > 0 ? "win" : margin < 0 ? "loss" : "tie");

/** @param {Board} board @param {number} character */
export const nameOf = (board, character) => characterAt(board, character).sheet.name;

/** The camera's count. A colour that was never taught is taken for an action token. @param {{area: Area}} props */
function Counters({ area }) {
  const kinds = state.screen?.game?.about.token_kinds ?? [];
  const kindOf = (/** @type {Piece} */ { face }) => (face && kinds.includes(face) ? face : kinds[0]);
  return html`<div class="counters">
    ${kinds.map((kind, order) => {
      const tokens = liveTokens(area).filter((piece) => kindOf(piece) === kind);
      return (!order || tokens.length > 0) && html`<${Counter} area=${area} kind=${kind} tokens=${tokens} />`;
    })}
  </div>`;
}

/** @param {number} index */
const openAction = (index) =>
  openDialog(() => {
    const view = current()?.view;
    const action = view?.board.conflict?.actions[index];
    if (!view || !action) return html`<${Gone} />`;
    const terms = view.board.conflict?.scores.find((it) => it.action === index)?.terms ?? [];
    const area = view.areas.find((it) => it.id === `forward-${action.character}-${action.spot}`);
    return html`<${Dialog} title=${action.label}>
      <${Working} terms=${terms} />
      <${OfferList} offers=${offersWhere((offer) => offer.group === `action-${index}`)} say=${(/** @type {Offer} */ offer) => ADJUSTMENTS[`${offer.command.type}`] ?? offer.label} />
      ${area && liveTokens(area).length > 0 && html`<div class="recount"><small>Counted on its spot</small><${Counters} area=${area} /></div>`}
    <//>`;
  });

/** @param {{game: Game<Board>, conflict: Conflict, index: number}} props */
function Action({ game, conflict, index }) {
  const { board, step } = game.view;
  const action = conflict.actions[index];
  const { what, means } = board.wordings[index];
  const { terms, verdict } = conflict.scores.find((it) => it.action === index) ?? {};
  const oppose = findOffer(`oppose:${index}`);
  const whose = (/** @type {number} */ other) => nameOf(board, conflict.actions[other].character);
  const band = board.bands.find((it) => it.result === verdict?.result);
  const adjustable = offersWhere((offer) => offer.group === `action-${index}`).length > 0;
  const dropped = !action.tokens && !action.power;
  const beads = [...Array(action.tokens).fill("action"), ...Array(action.power).fill("power"), ...(action.passion ? ["passion"] : [])];
  return html`<div class=${classes("action", verdict && toneOf(verdict.margin), step === "score" && "scored", dropped && "dropped")} data-action=${index}>
    <p class="what"><bdi>${what}</bdi>${means && html`<small><bdi>${means}</bdi></small>`}</p>
    <p class="score">
      ${terms && html`<b key=${total(terms)}>${plain(total(terms))}</b>`}
      <span class="beads" role="img" aria-label=${counted(beads.length, "token")}>${beads.map((kind) => html`<i class="available kind-${kind}"></i>`)}</span>
    </p>
    ${verdict && html`<p class="versus">against ${plain(verdict.opposing)}${action.against !== null && html`, <bdi>${whose(action.against)}</bdi>`}</p>`}
    ${action.helps !== null && html`<p class="result"><${Icon} name="next" />${band ? `${signed(band.help)} to ` : "Helps "}<bdi>${whose(action.helps)}</bdi></p>`}
    ${verdict && step === "score" && action.helps === null && html`<p class="result"><${Icon} name=${toneOf(verdict.margin)} />${band?.label}</p>`}
    ${terms && html`<${Working} terms=${terms} />`}
    ${adjustable && oppose?.prominence !== "primary" && html`<p class="adjust" aria-hidden="true">Adjust…</p>`}
    ${terms && html`<button class="whole" aria-label="Open ${action.label}" onClick=${() => openAction(index)}></button>`}
    ${oppose?.prominence === "primary" &&
    html`<${OfferButton} offer=${oppose}><span aria-hidden="true">Against what?</span><span class="unseen">${oppose.label}</span><//>`}
  </div>`;
}

/** @param {{board: Board, character: number, ready: boolean}} props */
function Hidden({ board, character, ready }) {
  const own = board.own_allocations.find((it) => it.character === character);
  if (!own) return html`<div class=${classes("under-hand", ready && "ready")}><${Icon} name=${ready ? "win" : "hand"} /><span>${ready ? "Ready" : "Choosing"}</span></div>`;
  return html`<div class="own-choices">
    <p class="caption">Only you see this</p>
    ${own.choices.map(
      (it) => html`<p><b>${counted(it.tokens + it.power, "token")}</b> <bdi>${it.what}</bdi><small><bdi>${[titled(it.faculty), it.aptitude].filter(Boolean).join(" + ")}</bdi></small></p>`,
    )}
  </div>`;
}

/** @param {{game: Game<Board>, standing: Board["standings"][number]}} props */
function Column({ game, standing: { character, goal, ready, all_in } }) {
  const { board, areas, step } = game.view;
  const { conflict } = board;
  const who = characterAt(board, character);
  const spots = areas.filter((area) => area.id.startsWith(`forward-${character}-`));
  const declare = step === "reveal" && findOffer(`allocate:${character}`);
  const pay = findOffer(`pay_fatigue:${character}`);
  const actions = conflict?.actions.flatMap((it, index) => (it.character === character ? [index] : [])) ?? [];
  const spot = (/** @type {Area} */ area) =>
    html`<section key=${area.id} class="spot ${area.status}" data-area=${area.id} aria-label=${area.label}><${Counters} area=${area} /></section>`;
  return html`<li class=${classes("party", who.seat === state.screen?.seat && "mine")} data-character=${character}>
    <header>
      <${Name} name=${who.sheet.name} />
      ${goal && html`<small class="wants"><${Icon} name="goal" /> <bdi>${goal}</bdi></small>`}
      <button class="whole" aria-label="Open ${who.sheet.name}" onClick=${() => openCharacter(who)}></button>
    </header>
    <div class="stake">
      ${who.pools && html`<${Pool} kind="action" pool=${who.pools.action} />`}
      ${all_in && html`<span class="tag unsure">All in</span>`}
      ${conflict?.parties.some((it) => it.character === character && it.stake.reallocated) && html`<span class="tag unsure">Reallocated</span>`}
    </div>
    <div class="spots">
      ${!conflict && html`<${Hidden} board=${board} character=${character} ready=${ready} />`}
      ${conflict && actions.map((index) => html`<${Action} key=${index} game=${game} conflict=${conflict} index=${index} />`)}
      ${conflict && spots.slice(actions.length).map((area) => (!ready || (step === "adjust" && liveTokens(area).length > 0)) && spot(area))}
      ${declare && html`<${OfferButton} offer=${declare}><span aria-hidden="true">Declare</span><span class="unseen">${declare.label}</span><//>`}
      ${pay && html`<${OfferButton} offer=${pay}><span aria-hidden="true">Pay fatigue with power</span><span class="unseen">${pay.label}</span><//>`}
      ${conflict && ready && !actions.length && html`<${Role} light="idle">No action<//>`}
    </div>
  </li>`;
}

/** @param {Props} props */
export const Parties = ({ game }) =>
  html`<ol class="parties" tabindex="0" aria-label="The conflict" style=${{ "--parties": game.view.board.standings.length }}>
    ${game.view.board.standings.map((standing) => html`<${Column} key=${standing.character} game=${game} standing=${standing} />`)}
  </ol>`;
