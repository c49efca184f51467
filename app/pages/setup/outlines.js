// The tray and its areas over the camera's picture. One of them can be dragged, whole or by a corner.
import { classes, html, percent, useEffect, useRef, useState } from "../html.js";
import { post } from "../link.js";
import { pointIn, points, within } from "../shell/picture.js";

/** @typedef {[number, number]} Point */

const CORNERS = ["Top left", "Top right", "Bottom right", "Bottom left"];
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-0.01, 0], ArrowRight: [0.01, 0], ArrowUp: [0, -0.01], ArrowDown: [0, 0.01] };

/** Move one corner, or with null all four, keeping them in the picture. @param {readonly Point[]} corners @param {number | null} index @param {Point} by @returns {Point[]} */
function shifted(corners, index, by) {
  const moved = corners.filter((_, at) => index === null || at === index);
  const [dx, dy] = [0, 1].map((axis) => moved.reduce((step, corner) => within(corner[axis] + step) - corner[axis], by[axis]));
  return corners.map((corner) => (moved.includes(corner) ? [within(corner[0] + dx), within(corner[1] + dy)] : corner));
}

/** @param {{framing: Api["Framing"], areas: readonly Area[], moving: string | null, cards: readonly Api["Found"][], tokens: readonly Point[][]}} props */
export function Outlines({ framing, areas, moving, cards, tokens }) {
  const saved = moving === null ? framing.tray : framing.areas[moving];
  const [draft, setDraft] = useState(/** @type {Point[] | null} */ (null));
  const layer = useRef(/** @type {HTMLElement | null} */ (null));
  const grip = useRef(/** @type {{index: number | null, from: Point, corners: readonly Point[]} | null} */ (null));
  const corners = draft ?? saved;
  useEffect(() => void (grip.current || setDraft(null)), [points(saved)]);

  const save = async (/** @type {Point[]} */ [a, b, c, d]) => {
    if ((await post("/api/setup/place", { area: moving, corners: [a, b, c, d] })).problem) setDraft(null);
  };
  const grab = (/** @type {number | null} */ index) => (/** @type {PointerEvent} */ event) => {
    if (!layer.current) return;
    layer.current.setPointerCapture(event.pointerId);
    grip.current = { index, from: pointIn(event, layer.current), corners };
  };
  const dragged = (/** @type {PointerEvent} */ event) => {
    if (!grip.current || !layer.current) return null;
    const [x, y] = pointIn(event, layer.current);
    const { index, from, corners } = grip.current;
    const next = shifted(corners, index, [x - from[0], y - from[1]]);
    setDraft(next);
    return next;
  };
  const drop = (/** @type {PointerEvent} */ event) => {
    const next = dragged(event);
    grip.current = null;
    if (next) void save(next);
  };
  const nudge = (/** @type {number} */ index) => (/** @type {KeyboardEvent} */ event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const next = shifted(corners, event.shiftKey ? null : index, ARROWS[event.key]);
    setDraft(next);
    void save(next);
  };
  const at = (/** @type {readonly number[]} */ [x, y]) => ({ left: percent(x), top: percent(y) });
  const across = (/** @type {readonly Point[]} */ [left, right]) => percent(Math.abs(right[0] - left[0]));

  return html`<div class="overlay" ref=${layer} onPointerMove=${dragged} onPointerUp=${drop}>
    <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
      <path class="outside" d="M0,0H1V1H0ZM${points(corners)}Z" />
      ${!draft && areas.map((area) => html`<polygon class="zone" points=${points(framing.areas[area.id] ?? [])} />`)}
      ${cards.map((card) => html`<polygon class=${classes("seen", !card.sure && "doubt")} points=${points(card.outline)} />`)}
      ${tokens.map((outline) => html`<polygon class="seen" points=${points(outline)} />`)}
      <polygon class="held" points=${points(corners)} onPointerDown=${grab(null)} />
    </svg>
    ${!draft && areas.map((area) => html`<span class="zone-name" style=${{ ...at(framing.areas[area.id][0]), maxWidth: across(framing.areas[area.id]) }}>${area.label}</span>`)}
    ${corners.map(
      (corner, index) => html`<button
        class="handle"
        style=${at(corner)}
        aria-label="${CORNERS[index]} corner. Arrow keys move it; with Shift, all four."
        onPointerDown=${grab(index)}
        onKeyDown=${nudge(index)}
      ></button>`,
    )}
  </div>`;
}
