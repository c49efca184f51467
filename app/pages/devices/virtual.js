// The demo's lights and shuffler. The server sends one cycle of each light, and the browser plays it.
import { classes, html, titled, useEffect, useRef } from "../html.js";
import { ShuffleButton } from "./shuffler.js";

/** @param {{colours: readonly string[], seconds: number}} props */
function Led({ colours, seconds }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    if (new Set(colours).size < 2 || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const animation = ref.current?.animate({ color: [...colours] }, { duration: seconds * 1000, iterations: Infinity });
    return () => animation?.cancel();
  }, [colours.join(), seconds]);
  return html`<i ref=${ref} style=${{ color: colours[colours.length >> 1] }}></i>`;
}

/** @param {{screen: Shown}} props */
export function VirtualDevices({ screen }) {
  const { stretches, shuffler } = screen.devices ?? {};
  if (!stretches || !shuffler) return null;
  return html`<section class="virtual" aria-label="Virtual lights and shuffler">
    <h3 class="caption">Seat lights and shuffler</h3>
    <ul class="strip">
      ${stretches.map(
        ({ name, light, cells, seconds }) => html`<li data-light=${light}>
          <span class="leds">${cells.map((colours) => html`<${Led} colours=${colours} seconds=${seconds} />`)}</span>
          <small><bdi>${name}</bdi><span class="unseen">: ${titled(light)}</span></small>
        </li>`,
      )}
    </ul>
    <div class="actions">
      <span class=${classes("riffle", shuffler.running && "running")} aria-hidden="true"><i></i><i></i><i></i></span>
      <${ShuffleButton} />
    </div>
  </section>`;
}
