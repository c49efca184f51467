// The middle of the ARC Cycle's display: the track of acts, the cards as they land, and the reveal.
import { classes, html, isolated, titled } from "../html.js";
import { CardRow, UsedCards } from "../shell/areas.js";
import { Icon } from "../shell/icons.js";
import { openForm } from "../shell/offers.js";
import { inReach, layInto, liveCards } from "../shell/picker.js";
import { actsFor } from "../state.js";
import { meaning } from "./arc-cards.js";
import { Counter, Working, chooseAmong, liveTokens, plain, signed } from "./counting.js";

/** @typedef {Api["ArcBoard"]} Board */
/** @typedef {NonNullable<Board["action"]>} Action */
/** @typedef {{game: Game<Board>}} Props */

export const LEVELS = ["", "Mild", "Ugly", "Disastrous", "Apocalyptic"];
/** @type {Record<string, string>} */
export const TONES = { amazing: "win", normal: "win", problematic: "tie", failure: "loss" };
/** @type {Record<string, string>} */
const BANDS = { possible: "1 to 5", impossible: "6 to 15", beyond_the_impossible: "16 and up" };

/** @param {Board} board @param {readonly number[]} seats */
export const namesOf = (board, seats) => seats.map((seat) => board.psychonauts[seat - 1].name).join(", ");

/** A bar for each phase and a diamond for each Sequel. @param {Props} props */
function Track({ game }) {
  const { board, step, title } = game.view;
  const now = step === "over" ? Infinity : board.phase + (step === "sequel" ? 0.5 : 0);
  const when = (/** @type {number} */ at) => (at < now ? "past" : at === now && "now");
  const phases = board.track.map((place, index) => ({ ...place, number: index + 1 }));
  return html`<div class="acts" role="img" aria-label="The track of acts: ${title}">
    ${[...new Set(phases.map((it) => it.act))].map((act) => {
      const own = phases.filter((it) => it.act === act);
      return html`<div class=${classes(own.some((it) => it.number === Math.floor(now)) && "now")} style=${{ "--phases": own.length }}>
        <span>${board.short_acts[act]}</span>
        <div>
          ${own.map(
            ({ number, phase }) => html`<i class=${classes("phase", when(number), board.passed.includes(number) && "passed")}></i>
              ${phase === 2 && html`<i class=${classes("sequel", when(number + 0.5))}></i>`}`,
          )}
        </div>
      </div>`;
    })}
  </div>`;
}

/** @param {{board: Board, element: Board["elements"][number]}} props */
function StoryElement({ board, element }) {
  const { id, name, value, ongoing, affects, raises_difficulty } = element;
  const mend = () => chooseAmong(name, (offer) => offer.group === "elements" && offer.command.element === id);
  return html`<li class=${classes("story-element", value < 0 && "hurts")}>
    <b>${signed(raises_difficulty ? -value : value)}</b>
    <span><bdi>${name}</bdi><small>${[raises_difficulty && "Difficulty", ongoing ? "Ongoing" : "One use", namesOf(board, affects)].filter(Boolean).join(" · ")}</small></span>
    ${actsFor(0) && html`<button class="whole" aria-label="Correct or clear ${name}" onClick=${mend}></button>`}
  </li>`;
}

/** Between actions. @param {Props} props */
function Pause({ game }) {
  const { board, step } = game.view;
  const { act, scene, phase } = board.track[board.phase - 1];
  const add = { id: "add_element", label: "Add a Story Element" };
  return html`<div class="between" tabindex="0" role="group" aria-label="Between actions">
    <header>
      <p class="caption">${step === "over" ? game.about.title : step === "sequel" ? `${act}, after scene ${scene}` : `Scene ${scene}, phase ${phase}`}</p>
      <h2>${step === "over" ? "The Incursion ends" : step === "sequel" ? "Sequel" : act}</h2>
      ${board.skips_next && html`<span class="tag win">The next challenge is skipped</span>`}
    </header>
    ${step !== "over" && board.upkeep.length > 0 && html`<ul class="upkeep">${board.upkeep.map((line) => html`<li><${Icon} name="next" />${isolated(line)}</li>`)}</ul>`}
    <ul class="story-elements" aria-label="Story Elements">
      ${board.elements.map((element) => html`<${StoryElement} key=${element.id} board=${board} element=${element} />`)}
    </ul>
    ${actsFor(0) && step !== "over" && html`<button class="quiet" onClick=${() => openForm(add)}><${Icon} name="plus" />${add.label}</button>`}
  </div>`;
}

/** @param {{board: Board, action: Action, area: Area}} props */
function Effort({ board, action, area }) {
  const side = action.sides[area.id === "opposing" ? 1 : 0];
  const seats = area.id === "support" ? action.supporters : side.seats;
  const isLate = (/** @type {Piece} */ piece) => board.late.includes(piece.id);
  /** The Storyteller refuses a face once for each card. @param {Piece} piece */
  const doubles = (piece) => {
    const twins = area.pieces.filter((it) => it.face === piece.face && !it.used);
    const refused = side.refused.filter((face) => face === piece.face).length > twins.indexOf(piece);
    return !isLate(piece) && !refused && side.accepted.some((type) => type === meaning(board, piece.face)?.type);
  };
  const tokens = liveTokens(area);
  const late = tokens.filter(isLate).length;
  const note = (/** @type {Piece} */ piece) => html`<${Worth} board=${board} piece=${piece} doubled=${doubles(piece)} />`;
  const cards = liveCards(area).length;
  return html`<section class=${classes("area effort", area.status, cards > 3 && "full", cards > 4 && "crowded")} data-area=${area.id} aria-label=${area.label}>
    <header>
      <h2 class="caption">${area.id}</h2>
      <bdi class="who">${seats.length === 1 && namesOf(board, seats)}</bdi>
      ${late > 0 ? html`<span class="tag loss">${late} late</span>` : area.declared > tokens.length && html`<span class="tag">${area.declared} declared</span>`}
      <${Counter} area=${area} kind="vajra" tokens=${tokens} />
      ${inReach(area) && html`<button class="quiet add-card" aria-label="Add a card to ${area.label}" onClick=${() => layInto(area)}><span><${Icon} name="plus" /></span></button>`}
    </header>
    <${CardRow} area=${area} note=${note} mark=${(/** @type {Piece} */ piece) => (isLate(piece) ? "late" : doubles(piece) && "doubled")} />
    <${UsedCards} area=${area} />
  </section>`;
}

/** @param {{board: Board, piece: Piece, doubled?: boolean}} props */
function Worth({ board, piece, doubled }) {
  const card = meaning(board, piece.face);
  if (board.late.includes(piece.id)) return html`<span class="worth">Late</span>`;
  if (piece.kind !== "card" || !piece.sure) return null;
  return html`<span class="worth">${card ? html`<span>${titled(card.type)}</span> <b>${card.value}${doubled && "×2"}</b>` : "Misdeal"}</span>`;
}

/** @param {{game: Game<Board>, action: Action}} props */
function Laying({ game, action }) {
  const { board, areas, step } = game.view;
  const drawn = areas.find((area) => area.id === "storyteller");
  // Cards are of one size in every row.
  const longest = Math.max(...areas.map((area) => liveCards(area).length));
  return html`<div class="laying" style=${{ "--longest": longest }}>
    <div class="against">
      <div class="sealed">
        <p class="caption">Difficulty</p>
        <b>${titled(action.band ?? "opposed")}</b>${action.band && html`<small>${BANDS[action.band]}</small>`}
        <p class="caption">At stake</p>
        <b class="level">${LEVELS[action.consequence]}</b>
      </div>
      ${drawn &&
      html`<section class=${classes("area", drawn.status, step === "commit" && "early")} data-area=${drawn.id} aria-label=${drawn.label}>
        <h2 class="caption">Storyteller</h2>
        <${CardRow} area=${drawn} note=${(/** @type {Piece} */ piece) => html`<${Worth} board=${board} piece=${piece} />`} />
      </section>`}
    </div>
    <div class="efforts">${areas.map((area) => area !== drawn && html`<${Effort} key=${area.id} board=${board} action=${action} area=${area} />`)}</div>
  </div>`;
}

/** @type {[label: string, margins: string, tone: string, least: number][]} */
const SCALE = [
  ["Worse", "−3 or less", "loss", -Infinity],
  ["Failure", "−2, −1", "loss", -2],
  ["Problematic", "0", "tie", 0],
  ["Normal", "+1 to +3", "win", 1],
  ["Amazing", "+4 or more", "win", 4],
];

/** @param {{board: Board, action: Action}} props */
function Revealed({ board, action }) {
  const [first, second] = action.sides;
  const { verdict } = first;
  if (!verdict) return null;
  const reached = SCALE.filter((band) => verdict.margin >= band[3]).at(-1);
  const column = (/** @type {string} */ who, /** @type {number} */ sum, /** @type {readonly Api["Term"][]} */ terms) =>
    html`<section><h2 class="caption"><bdi>${who}</bdi></h2><b class="sum">${plain(sum)}</b><${Working} terms=${terms} /></section>`;
  return html`<div class="revealed" tabindex="0" role="group" aria-label="The arithmetic">
    <div class="sums">
      ${column(second ? namesOf(board, first.seats) : "Total", verdict.player_total, verdict.player_terms)}
      <p class="margin ${reached?.[2]}"><span class="caption">Margin</span><b>${signed(verdict.margin)}</b></p>
      ${second?.verdict
        ? column(namesOf(board, second.seats), second.verdict.player_total, second.verdict.player_terms)
        : column(action.band ? "Difficulty" : "Opponent", verdict.total_difficulty, verdict.difficulty_terms)}
    </div>
    <ol class="scale">
      ${SCALE.map((band) => html`<li class=${band[2]} aria-current=${band === reached}>${band[0]}<small>${band[1]}</small></li>`)}
    </ol>
  </div>`;
}

/** @param {Props} props */
export function Tray({ game }) {
  const { board } = game.view;
  const { action } = board;
  let middle = html`<${Pause} game=${game} />`;
  if (action) middle = action.sides[0].verdict ? html`<${Revealed} board=${board} action=${action} />` : html`<${Laying} game=${game} action=${action} />`;
  return html`<div class="incursion"><${Track} game=${game} />${middle}</div>`;
}
