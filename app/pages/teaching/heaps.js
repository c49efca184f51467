// Asks for heaped tokens to be spread, since those underneath cannot be counted.
import { html } from "../html.js";
import { Icon } from "../shell/icons.js";

/** @param {{screen: Shown, game: Playing}} props */
export function HeapNotice({ screen, game }) {
  const labels = game.view.areas.filter((area) => screen.heaps.includes(area.id)).map((area) => area.label);
  if (!labels.length) return null;
  return html`<p class="problem trouble heap" role="status">
    <${Icon} name="warning" /><span>Spread the tokens out, so that each can be counted: ${labels.join("; ")}.</span>
  </p>`;
}
