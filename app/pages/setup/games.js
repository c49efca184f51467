// Carrying on with a saved game, or seating a new one.
import { html, useEffect, useRef, useState } from "../html.js";
import { get, post } from "../link.js";
import { confirm } from "../shell/dialog.js";
import { Fields, defaults, filled } from "../shell/form.js";
import { Icon } from "../shell/icons.js";
import { state } from "../state.js";

/** @param {{saved: Api["Summary"], reload: () => void}} props */
function Saved({ saved, reload }) {
  const resume = async () => {
    if (!(await post("/api/setup/resume", { id: saved.id })).problem) location.hash = "table";
  };
  const remove = () =>
    confirm("Delete this game?", [`${saved.title || saved.id}: ${saved.players.join(", ") || saved.error}`, "This cannot be undone."], "Delete it", () =>
      post("/api/setup/delete", { id: saved.id }).then(reload),
    );
  const when = saved.last_played && new Date(saved.last_played).toLocaleDateString(undefined, { dateStyle: "long" });
  return html`<li class="panel saved">
    <div>
      <h3>${saved.title || saved.id}</h3>
      <p>${saved.error ?? saved.players.map((name, seat) => html`${seat ? ", " : ""}<bdi>${name}</bdi>`)}</p>
      ${when && html`<small>${saved.position} · ${when}</small>`}
    </div>
    <button class="quiet" aria-label="Delete ${saved.id}" onClick=${remove}>Delete</button>
    ${!saved.error &&
    html`<button class=${saved.id === state.screen?.game?.id ? "primary" : ""} onClick=${resume}>${saved.over ? "Look back" : "Carry on"}</button>`}
  </li>`;
}

/** @param {{about: Api["About"], before: readonly Values[] | undefined}} props */
function NewGame({ about, before }) {
  const [seats, setSeats] = useState(() => before ?? Array.from({ length: about.fewest_seats }, () => defaults(about.seat_fields)));
  const [rules, setRules] = useState(() => defaults(about.setting_fields));
  const form = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => void form.current?.scrollIntoView({ block: "nearest", behavior: "smooth" }), []);
  const [starting, setStarting] = useState(false);
  const start = async (/** @type {Event} */ event) => {
    event.preventDefault();
    setStarting(true);
    const body = { game: about.id, seats: seats.map((seat) => filled(about.seat_fields, seat)), rules: filled(about.setting_fields, rules) };
    if ((await post("/api/setup/start", body)).problem) return setStarting(false);
    location.hash = before && state.screen?.framing?.camera ? "table" : "camera";
  };
  // A hint is said once, under all the seats.
  const fields = about.seat_fields.map((field) => ({ ...field, hint: "" }));
  return html`<form class="panel new-game" ref=${form} onSubmit=${start}>
    <h3>Who is playing?</h3>
    ${seats.map((seat, index) => {
      const leads = index === 0 && about.lead;
      const role = leads || `Player ${index + (about.lead ? 0 : 1)}`;
      // Whoever runs the game has a name, and nothing else that a player brings.
      const asked = fields.flatMap((it) => (it.name === "name" ? { ...it, label: role } : leads ? [] : it));
      const set = (/** @type {Values} */ next) => setSeats(seats.map((it, at) => (at === index ? next : it)));
      return html`<div class="player" role="group" aria-label=${role}>
        <${Fields} fields=${asked} values=${seat} set=${set} />
        <button
          type="button"
          class="quiet"
          aria-label="Remove ${role}"
          disabled=${seats.length <= about.fewest_seats}
          onClick=${() => setSeats(seats.filter((_, at) => at !== index))}
        >
          <${Icon} name="loss" />
        </button>
      </div>`;
    })}
    ${about.seat_fields.map((field) => field.hint && html`<small><b>${field.label}.</b> ${field.hint}</small>`)}
    ${about.setting_fields.length > 0 &&
    html`<details>
      <summary>House rules</summary>
      <${Fields} stacked fields=${about.setting_fields} values=${rules} set=${setRules} />
    </details>`}
    <div class="actions">
      ${seats.length < about.most_seats &&
      html`<button type="button" onClick=${() => setSeats([...seats, defaults(about.seat_fields)])}><${Icon} name="plus" />Add a player</button>`}
      <button class="primary" disabled=${starting}>Start ${about.title}</button>
    </div>
  </form>`;
}

export function GameSection() {
  const [library, setLibrary] = useState(/** @type {Api["Library"] | null} */ (null));
  const [listed, setListed] = useState(3);
  const [chosen, setChosen] = useState("");
  const reload = () => void get("/api/setup/games").then((found) => found && setLibrary(found));
  useEffect(reload, [state.link]);
  const about = library?.games.find((game) => game.id === chosen);
  return html`<h1>What are we playing?</h1>
    ${library &&
    html`${library.saved.length > 0 &&
      html`<h2 class="caption">Saved games</h2>
        <ul class="saves">${library.saved.slice(0, listed).map((saved) => html`<${Saved} key=${saved.id} saved=${saved} reload=${reload} />`)}</ul>
        ${library.saved.length > listed && html`<button class="quiet" onClick=${() => setListed(Infinity)}>Show all ${library.saved.length}</button>`}`}
      <h2 class="caption">A new game</h2>
      <div class="games">
        ${library.games.map(
          (game) => html`<button class="game" aria-pressed=${game === about} onClick=${() => setChosen(game.id)}>
            <b>${game.title}</b><span>${game.credit} · ${game.fewest_seats} to ${game.most_seats} people</span><small>${game.note}</small>
          </button>`,
        )}
      </div>
      ${about && html`<${NewGame} key=${about.id} about=${about} before=${library.players[about.id]} />`}`}`;
}
