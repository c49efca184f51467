// What fills the page when the table cannot be shown: waiting, joining by a code, and paused.
import { html, useEffect, useRef, useState, valueOf } from "../html.js";
import { connect, post } from "../link.js";
import { state } from "../state.js";
import { Brand, Icon } from "./icons.js";

/** @param {{text: string, more?: string}} props */
export const Waiting = ({ text, more }) =>
  html`<main class="no-table"><${Brand} /><h1>${text}</h1>${more && html`<p class="soft">${more}</p>`}</main>`;

export function Paused() {
  const button = useRef(/** @type {HTMLButtonElement | null} */ (null));
  useEffect(() => button.current?.focus(), []);
  return html`<main class="no-table">
    <span class="seal"><${Icon} name="pause" /></span>
    <h1>Paused</h1>
    <p class="soft">The camera is off. Take all the time you like.</p>
    <button ref=${button} class="primary" onClick=${() => post("/api/pause", { paused: false })}>Carry on</button>
  </main>`;
}

export function Join() {
  const [typed, setTyped] = useState("");
  if (state.link === "replaced") {
    return html`<main class="no-table">
      <${Brand} />
      <h1>This is open on too many screens.</h1>
      <button class="primary" onClick=${connect}>Use it here</button>
    </main>`;
  }
  const join = (/** @type {Event} */ event) => {
    event.preventDefault();
    location.hash = `code=${typed.replace(/[^0-9a-z]/gi, "")}`;
  };
  return html`<main class="no-table">
    <${Brand} />
    <h1>Join the table</h1>
    <p class="soft" role="status">
      ${state.link === "revoked" && "That code does not open this table now. "}Scan your QR code on the host’s screen, or type the code under it.
    </p>
    <form class="inline" onSubmit=${join}>
      <input
        class="code"
        aria-label="Code"
        placeholder="XXXXX XXXXX"
        autocomplete="off"
        autocapitalize="characters"
        spellcheck=${false}
        required
        value=${typed}
        onInput=${(/** @type {Event} */ event) => setTyped(valueOf(event))}
      />
      <button class="primary">Join</button>
    </form>
  </main>`;
}
