// The saved games: carrying on, naming, the recap, export, import, recovery and deleting.
import { html, isolated, message, useEffect, useRef, useState } from "../html.js";
import { NO_ANSWER, address, get, once, post } from "../link.js";
import { Dialog, Fetching, confirm } from "../shell/dialog.js";
import { FormDialog } from "../shell/draft.js";
import { closeDialogs, openDialog, state } from "../state.js";

/** @typedef {{saved: Api["Summary"], reload: () => Promise<void>}} Props */

/** @type {Field} */
export const GAME_NAME = {
  name: "name",
  label: "Name of this game",
  kind: "text",
  hint: "Optional. It tells this one from your other saved games.",
  required: false,
  nullable: false,
  long: false,
  default: "",
  minimum: null,
  maximum: null,
  options: [],
  fields: [],
};

/** @param {Api["Summary"]} saved */
const called = (saved) => saved.name || saved.title || saved.id;

/** @param {string} time */
const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "long", timeStyle: "short" });

/** @param {readonly string[]} names */
const people = (names) => names.map((name, seat) => html`${seat ? ", " : ""}<bdi>${name}</bdi>`);

/** @param {Props} props */
function Renaming({ saved, reload }) {
  /** @type {import("../shell/draft.js").Filling["send"]} */
  const send = async ({ name }, accepted) => {
    const reply = await post("/api/setup/rename", { id: saved.id, name: `${name ?? ""}` });
    if (reply.problem) return reply;
    accepted();
    closeDialogs();
    await reload();
    return reply;
  };
  return html`<${FormDialog} title="Rename ${called(saved)}" draft="${saved.id} name" fields=${[{ ...GAME_NAME, default: saved.name }]} send=${send} />`;
}

/** @param {{saved: Api["Summary"]}} props */
function Recap({ saved }) {
  const [evening, setEvening] = useState(/** @type {number | undefined} */ (undefined));
  const [answer, setAnswer] = useState(/** @type {Got<"/api/setup/recap"> | null} */ (null));
  useEffect(
    () =>
      void get("/api/setup/recap", { id: saved.id, evening }).then((it) =>
        setAnswer(it ?? { problem: NO_ANSWER, field: [], warnings: [], recap: null, markdown: "" }),
      ),
    [evening],
  );
  const title = `Recap of ${called(saved)}`;
  if (!answer?.recap) return html`<${Dialog} title=${title} wide><${Fetching} problem=${answer?.problem} /><//>`;
  const { recap, markdown } = answer;
  const turn = (/** @type {number} */ to, /** @type {string} */ words) =>
    to >= 1 && to <= recap.evenings && html`<button onClick=${() => setEvening(to)}>${words}</button>`;
  const download = () => {
    const href = URL.createObjectURL(new Blob([markdown], { type: "text/markdown" }));
    Object.assign(document.createElement("a"), { href, download: `${saved.id}-evening-${recap.evening}.md` }).click();
    URL.revokeObjectURL(href);
  };
  const footer = html`${turn(recap.evening - 1, "Earlier")}${turn(recap.evening + 1, "Later")}<button class="primary" onClick=${download}>Save as Markdown</button>`;
  const aside = (/** @type {string} */ line) => html`<small>${isolated(line)}</small>`;
  return html`<${Dialog} title=${title} wide footer=${footer}>
    <p class="soft">Evening ${recap.evening} of ${recap.evenings}, ${when(recap.began)}, with ${people(recap.players)}.${recap.house_rules.map(aside)}</p>
    <div class="recap">
      ${recap.events.map(
        ({
          text,
          heading,
          particulars,
          overruled,
        }) => html`${text && (heading ? html`<h3>${isolated(text)}</h3>` : html`<p>${isolated(text)}</p>`)}
          ${particulars.map(aside)}${overruled.map((warning) => aside(`The table overruled: ${warning}`))}`,
      )}
    </div>
  <//>`;
}

/** @param {Props} props */
function Saved({ saved, reload }) {
  const { id, error } = saved;
  const resume = async () => {
    // Damage in the middle of a file shows in the list only once it has been opened.
    if ((await post("/api/setup/resume", { id })).problem) return reload();
    location.hash = "table";
  };
  const remove = () =>
    confirm("Delete this game?", [`${called(saved)}: ${saved.players.join(", ") || error}`, "This cannot be undone."], "Delete it", () =>
      post("/api/setup/delete", { id }).then(reload),
    );
  return html`<li class="panel saved" data-saved=${id}>
    <div>
      <h3><bdi>${called(saved)}</bdi></h3>
      <p>${error ? message(error) : people(saved.players)}</p>
      ${saved.last_played && html`<small>${[saved.name && saved.title, saved.position, when(saved.last_played)].filter(Boolean).join(" · ")}</small>`}
    </div>
    ${
      !error &&
      html`<button class="quiet" onClick=${() => openDialog(() => html`<${Renaming} saved=${saved} reload=${reload} />`)}>Rename</button>
      <button class="quiet" onClick=${() => openDialog(() => html`<${Recap} saved=${saved} />`)}>Recap</button>
      <a class="button quiet" href=${address("api/setup/export", { id })} download>Export</a>`
    }
    <button class="quiet" aria-label="Delete ${id}" onClick=${remove}>Delete</button>
    ${saved.recoverable && html`<button ...${once(() => post("/api/setup/recover", { id }).then(reload))}>Recover into a copy</button>`}
    ${!error && html`<button class=${id === state.screen?.game?.id ? "primary" : ""} ...${once(resume)}>${saved.over ? "Look back" : "Carry on"}</button>`}
  </li>`;
}

/** @param {{saved: readonly Api["Summary"][], reload: () => Promise<void>}} props */
export function SavedGames({ saved, reload }) {
  const [listed, setListed] = useState(3);
  const chooser = useRef(/** @type {HTMLInputElement | null} */ (null));
  const takeIn = async () => {
    const [file] = chooser.current?.files ?? [];
    if (!file) return;
    const { problem } = await post("/api/setup/import", file, { query: { name: file.name } });
    // So that the same file can be chosen again.
    if (chooser.current) chooser.current.value = "";
    // It is listed by when it was last played, which may be long ago.
    if (!problem) setListed(Infinity);
    await reload();
  };
  return html`<header class="shelf">
      <h2 class="caption">${saved.length ? "Saved games" : "No saved games yet"}</h2>
      <button class="quiet" onClick=${() => chooser.current?.click()}>Import a game</button>
      <input ref=${chooser} type="file" accept=".overhand" hidden onChange=${takeIn} />
    </header>
    <ul class="saves">${saved.slice(0, listed).map((it) => html`<${Saved} key=${it.id} saved=${it} reload=${reload} />`)}</ul>
    ${saved.length > listed && html`<button class="quiet" onClick=${() => setListed(Infinity)}>Show all ${saved.length}</button>`}`;
}
