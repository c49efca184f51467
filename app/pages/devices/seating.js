// Lights one stretch of the strip at a time, and asks whose it is.
import { classes, html, useEffect, useState } from "../html.js";
import { once, post } from "../link.js";
import { Dialog } from "../shell/dialog.js";
import { Icon } from "../shell/icons.js";
import { closeDialog } from "../state.js";

// The server gives the strip back to the game after a minute, in case this page has gone.
const REMINDER = 20_000;

/** @param {{names: readonly string[], most: number, done: (owners: (string | null)[]) => unknown}} props */
export function Seating({ names, most, done }) {
  const [count, setCount] = useState(names.length);
  const [owners, setOwners] = useState(/** @type {(string | null)[]} */ ([]));
  const stretch = owners.length < count ? owners.length : null;
  useEffect(() => {
    const ask = () => void post("/api/setup/devices/ask", { stretch, count });
    const timer = setInterval(ask, REMINDER);
    ask();
    return () => clearInterval(timer);
  }, [stretch, count]);
  useEffect(() => () => void post("/api/setup/devices/ask", { stretch: null, count: 1 }), []);

  const missing = (/** @type {typeof owners} */ given) => names.filter((name) => !given.includes(name));
  const answer = (/** @type {string | null} */ owner) => {
    const given = [...owners, owner];
    if (given.length < count || missing(given).length) return setOwners(given);
    closeDialog();
    return done(given);
  };
  const split = (/** @type {number} */ into) => {
    setCount(into);
    setOwners([]);
  };
  const footer = html`<div class="split">
      <button class="quiet" aria-label="Fewer stretches" disabled=${count <= names.length} onClick=${() => split(count - 1)}><${Icon} name="minus" /></button>
      <span>${count} stretches</span>
      <button class="quiet" aria-label="More stretches" disabled=${count >= most} onClick=${() => split(count + 1)}><${Icon} name="plus" /></button>
    </div>
    ${owners.length > 0 && html`<button onClick=${() => setOwners(owners.slice(0, -1))}>Back</button>`}`;
  return html`<${Dialog} title="Whose light is on?" footer=${footer}>
    <ol class="owners" aria-hidden="true">
      ${Array.from({ length: count }, (_, at) => html`<li class=${classes(at === stretch && "lit", !owners[at] && "nobody")}><bdi>${owners[at]}</bdi></li>`)}
    </ol>
    ${
      stretch === null
        ? html`<p class="problem" role="alert"><${Icon} name="warning" /><span>No light yet for ${missing(owners).join(", ")}. Go back, or use more stretches.</span></p>`
        : html`<p class="soft" role="status">Stretch ${stretch + 1} of ${count} is lit. If it reaches two people, use more stretches.</p>
          <div class="choices">
            ${names.map((name) => html`<button ...${once(() => answer(name))}><bdi>${name}</bdi></button>`)}
            <button ...${once(() => answer(null))}><span class="soft">Nobody’s</span></button>
          </div>`
    }
  <//>`;
}
