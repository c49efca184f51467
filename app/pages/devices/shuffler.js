// What the table sees of its devices: the shuffler's buttons and outcome, and any trouble.
import { classes, html, message, useState } from "../html.js";
import { post } from "../link.js";
import { Icon } from "../shell/icons.js";
import { closeDialogs, state } from "../state.js";

const STOP_WAITS = [2000, 2000, 2000, 2000, 2000];

/** @param {{primary?: boolean}} props */
export function ShuffleButton({ primary }) {
  const { shuffler, board } = state.screen?.devices ?? {};
  if (!shuffler) return null;
  const start = () => {
    closeDialogs();
    void post("/api/shuffler/start", { ticket: shuffler.ticket });
  };
  const hindrance = board && !board.connected ? "not connected" : shuffler.running ? "running" : "resting";
  return html`<button class=${classes("shuffle", primary && shuffler.ready && "primary")} disabled=${!shuffler.ready} onClick=${start}>
    <${Icon} name="shuffle" />${shuffler.ready ? "Shuffle" : `Shuffler ${hindrance}`}
  </button>`;
}

export function StopButton() {
  if (!state.screen?.devices?.shuffler?.running) return null;
  return html`<button class="stop" onClick=${() => post("/api/shuffler/stop", undefined, { waits: STOP_WAITS })}>
    <${Icon} name="stop" />Stop the shuffler
  </button>`;
}

/** Over every page while the motors run. An open dialog covers it, and so has a button of its own. */
export function Shuffling() {
  if (!state.screen?.devices?.shuffler?.running || state.dialogs.length) return null;
  return html`<div class="shuffling" role="alert"><span>Shuffling…</span><${StopButton} /></div>`;
}

/** @param {{shuffler: Api["ShufflerView"]}} props */
export function Outcome({ shuffler }) {
  if (!shuffler.text || shuffler.running) return null;
  const calm = shuffler.run === "finished" || shuffler.run === "stopped";
  return html`<div class=${classes("device-notice", calm ? "calm" : "problem")} role=${calm ? "status" : "alert"} data-run=${shuffler.run}>
    ${!calm && html`<${Icon} name="warning" />`}<span>${message(shuffler.text)}</span>
    ${calm && html`<${ShuffleButton} />`}
    <button class="quiet" onClick=${() => post("/api/shuffler/dismiss")}>OK</button>
  </div>`;
}

/** @param {{screen: Shown}} props */
function Troubles({ screen }) {
  const [ignored, setIgnored] = useState(false);
  const { lights, board } = screen.devices ?? {};
  const trouble = (/** @type {typeof lights} */ it) => (it && !it.connected ? it.message : "");
  const [ofLights, ofBoard] = [trouble(lights), trouble(board)];
  const lines =
    ofLights && ofLights === ofBoard
      ? [`Lights and shuffler: ${ofLights}`]
      : [ofLights && `Lights: ${ofLights}`, ofBoard && `Shuffler: ${ofBoard}`].filter(Boolean);
  if (ignored && !lines.length) setIgnored(false);
  if (ignored || !lines.length) return null;
  return html`<div class="device-notice problem device-trouble" role="alert">
    <${Icon} name="warning" /><span>${message(lines.join(" "))}</span>
    ${screen.role === "host" && html`<a href="#devices">Set-up</a>`}
    <button class="quiet" onClick=${() => setIgnored(true)}>Play without</button>
  </div>`;
}

/** @param {{screen: Shown}} props */
export function DeviceNotices({ screen }) {
  const { shuffler, board } = screen.devices ?? {};
  const shared = screen.role !== "seat";
  const offered = shared && shuffler?.offered && !shuffler.text && board?.connected !== false;
  return html`${shared && html`<${Troubles} screen=${screen} />`}
    ${shuffler && html`<${Outcome} shuffler=${shuffler} />`}
    ${offered && html`<div class="device-notice calm"><span>Time to shuffle: half the cards on each side of the shuffler.</span><${ShuffleButton} primary /></div>`}`;
}
