// A sheet to print and cut up. A tray is larger than any paper, so it is marked by its corners and labels.
import { html, percent } from "../html.js";
import { Icon } from "../shell/icons.js";
import { members, state } from "../state.js";

/** @param {{screen: Shown}} props */
export function GuideSection({ screen }) {
  const { game } = screen;
  const areas = game?.view.areas ?? [];
  const { labels = areas.map(({ label }) => ({ label, note: "" })), columns } = state.page.guide ?? {};
  // Whoever runs the game has a column only if an area reaches the bottom of the tray for them.
  const hasColumn = (/** @type {number} */ seat) => seat || !game?.about.lead || areas.some(({ seat, box }) => seat === 0 && box[1] + box[3] > 0.99);
  const names = columns ? members(game).flatMap(({ name, away, seat }) => (away || !hasColumn(seat) ? [] : name)) : [];
  return html`<h1>Mark the tray on the table</h1>
    <p class="soft lead">Print this, cut along the dashes, and tape the pieces round the tray.${!game && " Start a game first to get its labels too."}</p>
    <div class="actions"><button onClick=${() => print()}><${Icon} name="print" />Print</button></div>
    <article class="sheet">
      <h2>Overhand tray${game && `: ${game.about.title}`}</h2>
      <p>Put the corners about 50 by 28 cm apart, all in the camera’s view, with the labels just outside them. ${columns}</p>
      <div class="plan" aria-hidden="true">
        ${areas.map((area) => {
          const [left, top, width, height] = area.box.map(percent);
          return html`<bdi style=${{ left, top, width, height }}>${area.label}</bdi>`;
        })}
      </div>
      <div class="cut corners">
        ${["Top left", "Top right", "Bottom right", "Bottom left"].map(
          (corner, turns) => html`<div>
            <svg viewBox="0 0 10 10" aria-hidden="true"><path d="M1 7V1H7" transform="rotate(${turns * 90} 5 5)" /></svg><span>${corner}</span>
          </div>`,
        )}
      </div>
      <div class="cut labels">${labels.map((row) => html`<div><b>${row.label}</b>${row.note}</div>`)}</div>
      <div class="cut names">${names.map((name, seat) => html`<div><b><bdi>${name}</bdi></b>Column ${seat + 1}</div>`)}</div>
    </article>
    ${game && state.page.Crib && html`<${state.page.Crib} game=${game} />`}`;
}
