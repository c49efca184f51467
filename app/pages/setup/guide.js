// A sheet to print and cut up. A tray is larger than any paper, so it is marked by its corners and labels.
import { html, percent, useEffect, useState } from "../html.js";
import { get } from "../link.js";
import { Icon } from "../shell/icons.js";
import { members, state } from "../state.js";

/** One path, so that no seam shows between its cells. @param {{cells: boolean[][]}} props */
const Marker = ({ cells }) =>
  html`<svg class="marker" viewBox="0 0 6 6" aria-hidden="true">
    <path d=${cells.flatMap((row, y) => row.map((black, x) => (black ? `M${x} ${y}h1v1h-1z` : ""))).join("")} />
  </svg>`;

/** @param {{screen: Shown}} props */
export function GuideSection({ screen }) {
  const { game } = screen;
  const [markers, setMarkers] = useState(/** @type {boolean[][][]} */ ([]));
  useEffect(() => void get("/api/setup/markers").then((found) => setMarkers(found ?? [])), []);
  const areas = game?.view.areas ?? [];
  const { labels = areas.map(({ label }) => ({ label, note: "" })), columns } = state.page.guide ?? {};
  // Whoever runs the game has a column only if an area reaches the bottom of the tray for them.
  const hasColumn = (/** @type {number} */ seat) =>
    seat || !game?.about.lead || areas.some(({ seat, box }) => seat === 0 && box[1] + box[3] > 0.99);
  const names = columns ? members(game).flatMap(({ name, away, seat }) => (away || !hasColumn(seat) ? [] : name)) : [];
  return html`<h1>Mark the tray on the table</h1>
    <p class="soft lead">Print this, cut along the dashes, and tape the pieces round the tray.${!game && " Start a game first to get its labels too."}</p>
    <div class="actions"><button onClick=${() => print()}><${Icon} name="print" />Print</button></div>
    <article class="sheet">
      <h2>Overhand tray${game && `: ${game.about.title}`}</h2>
      <p>Tape the four markers just outside the corners of a patch about 50 by 28 cm, all in the camera’s view. Overhand finds the tray by them. The labels go outside it too. ${columns}</p>
      <div class="plan" aria-hidden="true">
        ${areas.map((area) => {
          const [left, top, width, height] = area.box.map(percent);
          return html`<bdi style=${{ left, top, width, height }}>${area.label}</bdi>`;
        })}
      </div>
      <div class="cut corners">
        ${["Top left", "Top right", "Bottom right", "Bottom left"].map(
          (corner, turns) => html`<div>
            <${Marker} cells=${markers[turns] ?? []} /><span>${corner}</span>
          </div>`,
        )}
      </div>
      <div class="cut labels">${labels.map((row) => html`<div><b>${row.label}</b>${row.note}</div>`)}</div>
      <div class="cut names">${names.map((name, seat) => html`<div><b><bdi>${name}</bdi></b>Column ${seat + 1}</div>`)}</div>
    </article>
    ${game && state.page.Crib && html`<${state.page.Crib} game=${game} />`}`;
}
