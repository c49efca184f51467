// Inviting phones and a display. One code shows at a time, so that nobody scans a neighbour's.
import { html, useEffect, useState, valueOf } from "../html.js";
import { get, post } from "../link.js";
import { Icon } from "../shell/icons.js";

/** @param {{screen: Shown}} props */
export function ScreensSection({ screen }) {
  const [all, setAll] = useState(/** @type {Api["Invitations"] | null} */ (null));
  const [address, setAddress] = useState("");
  const [seat, setSeat] = useState(/** @type {number | null | undefined} */ (undefined));
  const reload = () => void get("/api/setup/invitations", { address }).then(setAll);
  useEffect(reload, [address, screen.game?.id, screen.game?.presence.join()]);
  const name = (/** @type {number | null} */ seat) => (seat === null ? "A TV or tablet as the display" : screen.game?.names[seat]);
  const shown = all?.invitations.find((invitation) => invitation.seat === seat);
  return html`<h1>Phones and TV</h1>
    <p class="soft lead">None is needed. A phone carries its player’s own buttons and secrets; a TV or tablet shows the table.</p>
    ${all &&
    !all.address &&
    html`<p class="panel note">
      ${all.lan
        ? "This computer is not on a network, so no other device can reach it."
        : html`To let other devices on this Wi-Fi join, start Overhand with <code>overhand play --lan</code>. The game carries on where it is.`}
    </p>`}
    <div class="inviting">
      <section class="panel choices">
        <h2 class="caption">Show the code for</h2>
        ${all?.invitations.map(
          (it) => html`<button aria-pressed=${it === shown} onClick=${() => setSeat(it.seat)}>
            <bdi>${name(it.seat)}</bdi>${screen.joined.includes(it.seat) && html`<span class="joined"><${Icon} name="win" />Joined</span>`}
          </button>`,
        )}
        ${!screen.game && html`<small>Each player gets a code once a game has started.</small>`}
      </section>
      <section class="panel invitation" aria-label="Code">
        ${all && shown
          ? html`<h2><bdi>${name(shown.seat)}</bdi></h2>
              ${shown.qr &&
              html`<img src=${shown.qr} alt="QR code" />
                <p class="soft">Or open <b>http://${all.address}</b> and type</p>
                <p class="code">${shown.code.slice(0, 5)} ${shown.code.slice(5)}</p>`}
              <div class="actions">
                <a class="button" href="#code=${shown.code}" target="_blank">Open in another window here</a>
                <button onClick=${() => post("/api/setup/revoke", { seat: shown.seat }).then(reload)}>Revoke this code</button>
              </div>
              ${all.addresses.length > 1 &&
              html`<label class="field">
                <span>Does it not connect? Try another address</span>
                <select value=${all.address} onChange=${(/** @type {Event} */ event) => setAddress(valueOf(event))}>
                  ${all.addresses.map((it) => html`<option>${it}</option>`)}
                </select>
              </label>`}`
          : html`<p class="soft">Choose whose code to show.</p>`}
      </section>
    </div>`;
}
