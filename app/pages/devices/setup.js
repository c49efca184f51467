// Choosing the lights and the shuffler.
import { classes, counted, html, message, useEffect, useState, valueOf } from "../html.js";
import { get, post } from "../link.js";
import { Icon } from "../shell/icons.js";
import { members, openDialog } from "../state.js";
import { Seating } from "./seating.js";
import { Outcome, ShuffleButton } from "./shuffler.js";

const DRIVERS = { wled: "WLED", adalight: "Adalight", overhand: "Overhand board" };
const ANOTHER = "another";
const WIFI = "wifi";

/** @param {{connection: Api["Connection"] | null | undefined, ready: string}} props */
function Status({ connection, ready }) {
  if (!connection) return null;
  const { connected, message: trouble } = connection;
  return html`<p class=${classes("connection", trouble ? "unsure" : connected ? "win" : "soft")} role="status">
    <${Icon} name=${trouble ? "warning" : connected ? "win" : "waiting"} />
    <span>${message(trouble || (connected ? ready : "Connecting…"))}</span>
  </p>`;
}

/**
 * Nothing is opened until "Connect": opening the wrong port can restart whatever is on it.
 * @param {{role: "lights" | "shuffler", setup: Api["DeviceSetup"], reload: () => void}} props
 */
function Chooser({ role, setup, reload }) {
  const chosen = setup.choices[role];
  const { lights, shuffler } = setup.choices;
  const remembered = [lights, shuffler].flatMap((it) => (it ? [/** @type {const} */ ([it.port, ""])] : []));
  const ports = new Map([...remembered, ...setup.ports.map((it) => /** @type {const} */ ([it.port, it.description]))]);
  const [picked, setPicked] = useState(chosen?.port ?? "");

  const choose = (/** @type {Sent<"/api/setup/devices/choose">["choice"]} */ choice) =>
    post("/api/setup/devices/choose", { role, choice }).then(reload);
  const connect = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
    void choose({
      port: String(form.get("port") ?? picked),
      driver: /** @type {keyof DRIVERS} */ (picked === WIFI ? "wled" : (form.get("driver") ?? "overhand")),
      leds: Number(form.get("leds")) || null,
      baud: Number(form.get("baud") ?? 115200),
      dtr: !form.has("no-dtr"),
    });
  };
  return html`<form class="fields stacked" onSubmit=${connect}>
    <label class="field">
      <span>Port</span>
      <select required value=${picked} onFocus=${reload} onChange=${(/** @type {Event} */ event) => setPicked(valueOf(event))}>
        <option value="">${ports.size ? "Choose a port" : "No ports found: plug it in"}</option>
        ${[...ports].map(([port, description]) => html`<option key=${port} value=${port}>${port}${description && ` (${description})`}</option>`)}
        <option value=${ANOTHER}>Type a path…</option>
        ${role === "lights" && html`<option value=${WIFI}>WLED on Wi-Fi…</option>`}
      </select>
    </label>
    ${picked === ANOTHER && html`<label class="field"><span>Path</span><input name="port" required maxlength="255" autocomplete="off" /></label>`}
    ${picked === WIFI && html`<label class="field"><span>Its address</span><input name="port" required maxlength="255" placeholder="192.168.1.50" autocomplete="off" /></label>`}
    ${
      role === "lights" &&
      picked !== WIFI &&
      html`<fieldset class="field">
        <legend>Kind</legend>
        <div class="chips">
          ${Object.entries(DRIVERS).map(
            ([id, name]) =>
              html`<label class="chip"><input type="radio" name="driver" value=${id} required defaultChecked=${id === chosen?.driver} /><span>${name}</span></label>`,
          )}
        </div>
      </fieldset>
      <label class="field">
        <span>Number of LEDs</span>
        <input name="leds" type="number" min="1" max="1000" placeholder="WLED is asked; otherwise 60" defaultValue=${chosen?.leds ?? ""} />
      </label>
      <details>
        <summary>If it will not connect</summary>
        <label class="field"><span>Baud rate</span><input name="baud" type="number" required min="9600" max="2000000" defaultValue=${chosen?.baud ?? 115200} /></label>
        <label class="field flag"><input name="no-dtr" type="checkbox" defaultChecked=${chosen?.dtr === false} /><span>Leave DTR and RTS off, for an ESP board</span></label>
      </details>`
    }
    <div class="actions">
      <button class=${classes(!chosen && "primary")}>${chosen ? "Apply" : "Connect"}</button>
      ${chosen && html`<button type="button" class="quiet" onClick=${() => choose(null)}>Forget it</button>`}
    </div>
  </form>`;
}

/** @param {{label: string, value: number, min: number, max: number, step: number, set: (value: number) => unknown}} props */
const Slider = ({ label, value, min, max, step, set }) =>
  html`<label class="field">
    <span>${label}</span>
    <input type="range" min=${min} max=${max} step=${step} defaultValue=${value} onChange=${(/** @type {Event} */ event) => set(Number(valueOf(event)))} />
  </label>`;

/** @param {{screen: Shown}} props */
export function DevicesSection({ screen }) {
  const [setup, setSetup] = useState(/** @type {Api["DeviceSetup"] | null} */ (null));
  const reload = () => void get("/api/setup/devices").then((found) => found && setSetup(found));
  useEffect(reload, []);
  if (!setup || !screen.devices) return null;
  const adjust = (/** @type {Api["Adjusting"]} */ change) => post("/api/setup/devices/adjust", change).then(reload);
  const { lights, board, shuffler } = screen.devices;
  const { choices } = setup;
  const names = members(screen.game).map(({ name }) => name);
  const owners = choices.owners.map((owner) => names.find((name) => name.toLowerCase() === owner?.toLowerCase()));
  const assigned = names.every((name) => owners.includes(name));
  const assign = () =>
    openDialog(
      () =>
        html`<${Seating} names=${names} most=${setup.most_stretches} done=${(/** @type {(string | null)[]} */ owners) => adjust({ owners })} />`,
    );
  return html`<h1>Seat lights and a shuffler</h1>
    <p class="soft lead">Both are optional, and go on USB. Overhand opens only the ports that you connect here.</p>
    <div class="device-setup">
      <section class="panel" aria-label="Lights">
        <h2 class="caption">Lights</h2>
        <${Status} connection=${lights} ready="Connected: ${counted(lights?.leds ?? 0, "LED")}." />
        ${
          lights?.connected &&
          html`${
            names.length > 0
              ? html`<ol class="owners" aria-label="Along the strip">
                  ${(assigned ? owners : names).map((name) => html`<li class=${classes(!name && "nobody")} title=${name}><bdi>${name ?? "Dark"}</bdi></li>`)}
                </ol>
                <div class="actions"><button class=${classes(!assigned && "primary")} onClick=${assign}>Assign seats</button></div>`
              : html`<p class="soft">Start a game, then come back to say who sits where.</p>`
          }
          <${Slider} label="Brightness" value=${choices.brightness} min=${0.3} max=${1} step=${0.05} set=${(/** @type {number} */ brightness) => adjust({ brightness })} />`
        }
        <${Chooser} key=${choices.lights?.port} role="lights" setup=${setup} reload=${reload} />
      </section>
      <section class="panel" aria-label="Shuffler">
        <h2 class="caption">Shuffler</h2>
        ${!board && html`<p class="soft">An Overhand board, which may be the one that drives the lights.</p>`}
        <${Status} connection=${board} ready="Connected. It runs only when someone taps Shuffle." />
        ${shuffler && html`<${Outcome} shuffler=${shuffler} />`}
        ${
          board?.connected &&
          html`${!shuffler?.text && html`<div class="actions"><${ShuffleButton} /></div>`}
          <${Slider} label="Runs for ${counted(choices.shuffle_seconds, "second")}" value=${choices.shuffle_seconds} min=${1} max=${8} step=${1} set=${(/** @type {number} */ shuffle_seconds) => adjust({ shuffle_seconds })} />`
        }
        <${Chooser} key=${choices.shuffler?.port} role="shuffler" setup=${setup} reload=${reload} />
      </section>
    </div>`;
}
