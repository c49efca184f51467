import { StopButton } from "../devices/shuffler.js";
import { classes, html, isolated, useEffect, useLayoutEffect, useRef } from "../html.js";
import { post } from "../link.js";
import { closeDialog, openDialog, state, update } from "../state.js";
import { Icon } from "./icons.js";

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
    <${Icon} name="warning" /><span>${problem}</span>
  </p>`;
}

/** @param {{title: string, wide?: boolean, children: Children, footer?: Children}} props */
export function Dialog({ title, wide, children, footer }) {
  const ref = useRef(/** @type {HTMLDialogElement | null} */ (null));
  // A pause hides the dialog but keeps what was typed into it.
  const paused = state.screen?.paused;
  useLayoutEffect(() => {
    const dialog = ref.current;
    if (!paused) dialog?.showModal();
    return () => dialog?.close();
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
      <h2 tabindex="-1" autofocus>${isolated(title)}</h2>
      <${StopButton} />
      <${PauseButton} />
      <button class="quiet" aria-label="Close" onClick=${closeDialog}><${Icon} name="loss" /></button>
    </header>
    <div class="body" tabindex="0">${children}</div>
    ${(footer || state.problem) && html`<footer><${Problem} />${footer}</footer>`}
  </dialog>`;
}

/** Stands in for a dialog whose subject has left the screen. */
export function Gone() {
  useEffect(closeDialog, []);
  return null;
}

/** @param {string} title @param {readonly string[]} lines @param {string} yes @param {() => unknown} then */
export function confirm(title, lines, yes, then) {
  const agree = () => {
    closeDialog();
    then();
  };
  const footer = html`<button onClick=${closeDialog}>Go back</button>
    <button class="primary" onClick=${agree}>${yes}</button>`;
  openDialog(() => html`<${Dialog} title=${title} footer=${footer}>${lines.map((line) => html`<p>${isolated(line)}</p>`)}<//>`);
}
