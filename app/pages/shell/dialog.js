import { StopButton } from "../devices/shuffler.js";
import { classes, html, isolated, last, message, useContext, useEffect, useLayoutEffect, useRef } from "../html.js";
import { once, post } from "../link.js";
import { closeDialog, openDialog, state, update } from "../state.js";
import { createContext } from "../vendor/preact.js";
import { Icon } from "./icons.js";

const ThisDialog = createContext(/** @type {Opened | null} */ (null));

export const Dialogs = () => state.dialogs.map((Open) => html`<${ThisDialog.Provider} key=${Open} value=${Open}><${Open} /><//>`);

export const PauseButton = () =>
  html`<button class="quiet pause" aria-label="Pause" onClick=${() => post("/api/pause", { paused: true })}>
    <${Icon} name="pause" /><span>Pause</span>
  </button>`;

/** Why the last thing asked for was not done. */
export function Problem() {
  const { problem } = state;
  const floating = !state.dialogs.length;
  useEffect(() => {
    const timer = problem && floating ? setTimeout(() => update({ problem: "" }), 9000) : undefined;
    return () => clearTimeout(timer);
  }, [problem, floating]);
  if (!problem) return null;
  return html`<p class=${classes("problem", floating && "floating")} role="alert">
    <${Icon} name="warning" /><span>${message(problem)}</span>
  </p>`;
}

/** @param {{title: string, wide?: boolean, children: Children, footer?: Children}} props */
export function Dialog({ title, wide, children, footer }) {
  const ref = useRef(/** @type {HTMLDialogElement | null} */ (null));
  // A pause hides the dialog but keeps what was typed into it.
  const paused = state.screen?.paused;
  const problem = useContext(ThisDialog) === last(state.dialogs) && state.problem;
  useLayoutEffect(() => {
    const dialog = ref.current;
    const modal = "HTMLDialogElement" in window;
    if (!paused) modal ? dialog?.showModal() : dialog?.setAttribute("open", "");
    return () => (modal ? dialog?.close() : dialog?.removeAttribute("open"));
  }, [paused]);
  const cancel = (/** @type {Event} */ event) => {
    event.preventDefault();
    closeDialog();
  };
  // Where the press began, so that selecting text past the edge does not close it.
  const onBackdrop = useRef(false);
  return html`<dialog
    ref=${ref}
    class=${classes(wide && "wide")}
    aria-label=${title}
    onCancel=${cancel}
    onPointerDown=${(/** @type {Event} */ event) => (onBackdrop.current = event.target === ref.current)}
    onClick=${(/** @type {Event} */ event) => onBackdrop.current && event.target === ref.current && closeDialog()}
  >
    <header>
      <h2 class=${classes(state.screen?.devices?.shuffler?.running && "beside-stop")} tabindex="-1" autofocus>${isolated(title)}</h2>
      <${StopButton} />
      <${PauseButton} />
      <button class="quiet" aria-label="Close" onClick=${closeDialog}><${Icon} name="loss" /></button>
    </header>
    <div class="body" tabindex="0">${children}</div>
    ${(footer || problem) && html`<footer>${problem && html`<${Problem} />`}${footer}</footer>`}
  </dialog>`;
}

/** Stands in for a dialog whose subject has left the screen. A form that lies over it stays. */
export function Gone() {
  const own = useContext(ThisDialog);
  useEffect(() => update({ dialogs: state.dialogs.filter((it) => it !== own) }), []);
  return null;
}

/** Stands in for what is still being fetched, or could not be had. @param {{problem?: string}} props */
export const Fetching = ({ problem }) => html`<p class="soft" role="status">${problem ? message(problem) : "One moment…"}</p>`;

/** @param {string} title @param {readonly string[]} lines @param {string} yes @param {() => unknown} then */
export function confirm(title, lines, yes, then) {
  const agree = () => {
    closeDialog();
    return then();
  };
  openDialog(() => {
    const footer = html`<button onClick=${closeDialog}>Go back</button><button class="primary" ...${once(agree)}>${yes}</button>`;
    return html`<${Dialog} title=${title} footer=${footer}>${lines.map((line) => html`<p>${isolated(line)}</p>`)}<//>`;
  });
}
