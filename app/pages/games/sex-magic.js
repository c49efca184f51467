// Sex/Magic on the display: the order of scenes, the two rows pair by pair, and what to draw and discard.
import { classes, html, isolated, titled } from "../html.js";
import { AreaFrame, CardRow, UsedCards } from "../shell/areas.js";
import { SUITS, Suit, standard } from "../shell/card.js";
import { Icon } from "../shell/icons.js";
import { OfferButton, openForm } from "../shell/offers.js";
import { Name, Role, Tally } from "../shell/panels.js";
import { liveCards } from "../shell/picker.js";
import { measured } from "../shell/room.js";
import { actsFor, members, state } from "../state.js";

/** @typedef {Api["SexMagicBoard"]} Board */
/** @typedef {{game: Game<Board>}} Props */

/** @type {Record<string, string>} */
const MEETINGS = { win: "Beaten", tie: "Equal", loss: "Not beaten", unsure: "Unsure" };
/** @type {Record<string, string>} */
const TONES = { satisfied: "win", unresolved: "tie" };

/** @param {Board} board @param {number} seat */
const nameOf = (board, seat) => board.shapers[seat].sheet.name;

/** @param {Board} board @param {number} seat */
const sheetOf = (board, seat) => ({ id: `edit_sheet:${seat}`, label: `${nameOf(board, seat)}'s sheet` });

/** @param {Board} board */
const sceneOf = (board) => (board.scene_index === null ? null : board.scenes[board.scene_index]);

/** @param {{sheet: Board["shapers"][number]["sheet"]}} props */
const Traits = ({ sheet }) =>
  sheet.mind !== null &&
  html`<small class="traits"><span>Mind ${sheet.mind}</span> <span>Body ${sheet.body ?? "?"}</span> <span>Psyche ${sheet.psyche}</span></small>`;

/** Players in the order of their scenes, once there is one. @param {Props} props */
function Roster({ game }) {
  const { board, cue, step } = game.view;
  const ordered = board.scenes.length > 0 && step !== "over";
  const now = board.scene_index ?? 0;
  const people = members(game);
  const playing = people.filter(({ away }) => !away).map(({ seat }) => seat);
  // Whoever has no scene in this round comes last.
  const turns = ordered ? board.scenes.map((scene) => scene.spotlight) : [];
  const seats = [...new Set([...turns, ...playing, ...people.map(({ seat }) => seat)])];
  return html`<h2 class="caption">${ordered ? "Spotlight order" : "Shapers"}</h2>
    <ol class="seats">
      ${seats.map((seat) => {
        if (game.presence[seat] === "left") return null;
        const turn = turns.includes(seat) ? turns.lastIndexOf(seat) : Infinity;
        const inOrder = turn < Infinity;
        const { sheet, meets_goal } = board.shapers[seat];
        const light =
          !ordered || !playing.includes(seat)
            ? cue.seats[seat]
            : turn === now
              ? "spotlight"
              : board.scenes[now].challenger === seat
                ? "challenger"
                : "idle";
        const edit = sheetOf(board, seat);
        return html`<li key="${seat}-${ordered}" class=${classes("seat shaper", light, ordered && turn < now && "done")} style=${{ "--turn": seats.indexOf(seat) }}>
          ${ordered && html`<span class="turn">${turn < now ? html`<${Icon} name="win" />` : inOrder && turn + 1}</span>`}
          <${Name} name=${sheet.name} />
          ${meets_goal && html`<span class="goal" role="img" aria-label="Has met the goal"><${Icon} name="goal" /></span>`}
          <span class="roles">
            ${light !== "idle" && !(inOrder && step === "order") && html`<${Role} light=${light}>${light === "waiting" ? "To draw" : undefined}<//>`}
            ${ordered && step !== "order" && turn === now + 1 && html`<${Role} light="follows">Next<//>`}
          </span>
          ${
            inOrder && step === "order"
              ? html`<small class="traits against"><${Icon} name="challenger" /><span class="unseen">Challenged by</span> <bdi>${nameOf(board, board.scenes[turn].challenger)}</bdi></small>`
              : light === "spotlight" && html`<${Traits} sheet=${sheet} />`
          }
          ${actsFor(seat) && html`<button class="cover" aria-label=${edit.label} onClick=${() => openForm(edit)}></button>`}
        </li>`;
      })}
    </ol>
    ${
      step !== "over" &&
      html`<p class="stage-goal">
      <span class="caption"><${Icon} name="goal" />Goal · ${playing.filter((seat) => board.shapers[seat].meets_goal).length} of ${playing.length}</span>
      ${board.goal}
    </p>`
    }`;
}

/** A column for each player, as in the tray. @param {Props} props */
function OrderTray({ game }) {
  const { board, areas, tally } = game.view;
  const playing = members(game).filter(({ away }) => !away);
  return html`<div class="dealing">
    ${tally && html`<${Tally} tally=${tally} tone=${board.scenes.length ? "spotlight" : undefined}>${board.scenes.length ? board.reasons.map((line) => html`<small>${isolated(line)}</small>`) : undefined}<//>`}
    <div class="order" style=${{ "--players": playing.length }}>
    <span></span>
    <${Role} light="spotlight" /><${Role} light="challenger" />
    ${playing.map(
      ({ name, seat }) => html`<${Name} name=${name} />
        ${areas
          .filter((area) => area.seat === seat)
          .map(
            (area) => html`<section key=${area.id} class="area ${area.status}" data-area=${area.id} aria-label=${area.label}>
              <${CardRow} area=${area} following=${areas} /><${UsedCards} area=${area} />
            </section>`,
          )}`,
    )}
    </div>
  </div>`;
}

/** The difficulty stays as it was laid, and each played card slides under the one that it meets. @param {Props} props */
function Rows({ game }) {
  const { board, areas } = game.view;
  const [difficulty, played] = areas;
  const size = Math.max(difficulty.expects ?? 1, liveCards(difficulty).length, liveCards(played).length);
  /** @type {Record<string, number>} */
  const slots = {};
  const met = board.pairs.filter((pair) => pair.played_index !== null);
  for (const pair of met) slots[liveCards(played)[pair.played_index ?? 0].id] = pair.difficulty_index;
  const mark = (/** @type {Piece} */ piece) => board.trump !== null && standard(piece.face)?.suit === board.trump && "trump";
  const row = (/** @type {Area} */ area) =>
    html`<${AreaFrame} area=${area} who=${nameOf(board, area.seat ?? 0)}>
      <${CardRow} area=${area} size=${size} slots=${area === played ? slots : {}} mark=${mark} />
    <//>`;
  return html`<div class="contest">
    ${row(difficulty)}
    <div class=${classes("meetings", size > 4 && "many")} ref=${measured} style=${{ "--slots": size }}>
      ${met.map(
        (
          pair,
        ) => html`<span key="${pair.difficulty_index}${pair.result}" class="meeting ${pair.result}" style=${{ "--slot": pair.difficulty_index }}>
          <${Icon} name=${pair.result} /><span>${MEETINGS[pair.result]}</span>
        </span>`,
      )}
    </div>
    ${row(played)}
  </div>`;
}

/** @param {Props} props */
function Tray({ game }) {
  const { board, step, offers } = game.view;
  if (step === "order") return html`<${OrderTray} game=${game} />`;
  const spotlight = nameOf(board, sceneOf(board)?.spotlight ?? 0);
  if (step === "target") {
    const targets = offers.filter((offer) => offer.group === "develop");
    return html`<div class="interlude">
      <p class="caption">Development</p>
      <h2>What does <bdi>${spotlight}</bdi> develop?</h2>
      <div class="targets">${targets.map((offer) => html`<${OfferButton} key=${offer.id} offer=${offer} />`)}</div>
    </div>`;
  }
  if (game.view.areas.length) return html`<${Rows} game=${game} />`;
  return html`<div class="interlude">
    <p class="caption">${step === "over" ? game.about.title : "Epilogue"}</p>
    <h2 class="grand"><bdi>${step === "over" ? "Thank you for playing" : spotlight}</bdi></h2>
  </div>`;
}

/** @param {Props} props */
function Trump({ game }) {
  const { trump, topic } = game.view.board;
  const offers = game.view.offers.filter((offer) => offer.group === "trump");
  return html`<div class="trump-panel">
    <p>${trump ? html`<b>${titled(SUITS[trump].word)} are trump</b> <span class="soft">${topic}</span>` : html`<b>No trump</b>`}</p>
    ${
      offers.length > 0 &&
      html`<div class="offer-group toggles" role="group" aria-label="Trump">
      ${offers.map((offer) => {
        const suit = /** @type {string | null} */ (offer.command.suit);
        return html`<${OfferButton} key=${offer.id} offer=${offer} toggle>
          ${suit ? html`<${Suit} suit=${suit} />` : html`<${Icon} name="minus" />`}<span class="unseen">${offer.label}</span>
        <//>`;
      })}
    </div>`
    }
  </div>`;
}

/** @param {{board: Board}} props */
const Draws = ({ board }) =>
  html`<div class="draws">
    <p class="caption">Cards to draw, by Trait</p>
    <dl>${board.draws.map((draw) => html`<div><dt>${titled(draw.trait)}</dt><dd>${draw.cards ?? "?"}</dd></div>`)}</dl>
    <small>Plus one for a History, Bond or Ability.${board.draws.some((draw) => draw.cards === null) && " Tap a name to fill in the sheet."}</small>
  </div>`;

/** @param {{last: NonNullable<Board["last"]>, headline: string}} props */
function LastResult({ last, headline }) {
  const tone = TONES[last.result] ?? last.result;
  return html`<div class="last-result ${tone}">
    <p class="caption"><${Icon} name=${tone} />Last result</p>
    <p class="said">${isolated(headline)}</p>
    <ol class="cleanup">${last.cleanup.map((line) => html`<li>${isolated(line)}</li>`)}</ol>
  </div>`;
}

/** @param {Props} props */
function Aside({ game }) {
  const { board, tally, step, areas } = game.view;
  const stage =
    board.new_stage &&
    html`<div class="new-stage" role="status"><p class="caption">A new stage</p><h2>${board.stage_label}</h2><p>${board.goal}</p></div>`;
  if (step === "order") return html`${stage}${board.last && html`<${LastResult} last=${board.last} headline=${board.last_headline} />`}`;
  const contested = areas.length > 0 && step !== "target";
  const pairs = board.pairs.filter((pair) => pair.played_index !== null).sort((a, b) => a.difficulty_index - b.difficulty_index);
  const stakes = [
    board.developing && `Developing ${board.developing}`,
    board.powering_up && "Powering up",
    board.escalations > 0 && `Stakes raised${board.escalations > 1 ? ` ${board.escalations} times` : ""}`,
  ].filter(Boolean);
  return html`${!tally && stage}${contested && stakes.length > 0 && html`<p class="stakes">${stakes.join(" · ")}</p>`}
    ${
      contested && tally
        ? html`<${Tally} tally=${tally}>
          ${!tally.outcome && html`<small>${liveCards(areas[0]).length === areas[0].expects ? "cards played" : "difficulty cards laid"}</small>`}
          <ul class="reasons">
            ${board.reasons.map((reason) => html`<li key=${reason}>${reason}</li>`)}
            ${pairs.map((pair) => html`<li key=${pair.difficulty_index} class="pair ${pair.result}"><${Icon} name=${pair.result} />${pair.reason}</li>`)}
          </ul>
        <//>`
        : board.last && html`<${LastResult} last=${board.last} headline=${board.last_headline} />`
    }
    ${(tally || !board.last) && !pairs.length && board.draws.length > 0 && html`<${Draws} board=${board} />`}
    ${contested && step !== "development" && html`<${Trump} game=${game} />`}`;
}

/** @param {Props & {seat: number}} props */
function Own({ game, seat }) {
  const { sheet, missing } = game.view.board.shapers[seat];
  return html`<div class="own-sheet">
    <p class="caption">Your Shaper</p>
    ${sheet.history && html`<p>${sheet.history}</p>`}
    <${Traits} sheet=${sheet} />
    ${sheet.abilities.length > 0 && html`<p>${sheet.abilities.map(titled).join(", ")}</p>`}
    ${sheet.bonds.map((bond) => html`<p><b>${bond.subject}</b> <span class="soft">${bond.boon}; ${bond.challenge}</span></p>`)}
    ${missing.length > 0 && html`<small>Still to fill in: ${missing.join(" · ")}</small>`}
    ${actsFor(seat) && html`<button onClick=${() => openForm(sheetOf(game.view.board, seat))}>Open your sheet</button>`}
  </div>`;
}

/** @type {GamePage<Board>} */
export default {
  Roster,
  Tray,
  Aside,
  Own,
  form({ command, fields }) {
    if (command.type !== "edit_sheet") return undefined;
    const missing = /** @type {Board | undefined} */ (state.screen?.game?.view.board)?.shapers[Number(command.seat)].missing ?? [];
    return { fields, note: () => missing.length > 0 && html`<small class="to-fill">Still to fill in: ${missing.join(" · ")}</small>` };
  },
  places: ["trump", "develop"],
  groups: { trump: "Trump", sheets: "Sheets", progress: "Stage goals" },
  glance({ view: { board, title } }) {
    const scene = sceneOf(board);
    return scene ? `${nameOf(board, scene.spotlight)}, challenged by ${nameOf(board, scene.challenger)}` : title;
  },
  guide: {
    labels: [
      { label: "Difficulty", note: "At the start of a round: Spotlight cards" },
      { label: "Played", note: "At the start of a round: Challenger cards" },
    ],
    columns: "At the start of a round each player has a column, in this order from the left.",
  },
};
