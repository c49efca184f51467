// All that the page knows. Any change redraws it.

export const state = {
  /** @type {Shown | null} */
  screen: null,
  /** @type {"connecting" | "live" | "lost" | "no_code" | "revoked" | "replaced"} */
  link: "connecting",
  /** @type {GamePage} */
  page: {},
  /** Open dialogs, the topmost last. Each is drawn afresh from the latest screen. @type {(() => Children)[]} */
  dialogs: [],
  problem: "",
  /** An offer is on its way, or has only just been answered. */
  busy: false,
  flat: localStorage.getItem("flat") === "yes",
};

let redraw = () => {};

/** @param {() => void} draw */
export function drawWith(draw) {
  redraw = draw;
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  Object.assign(state, changes);
  redraw();
}

/** @param {() => Children} dialog */
export const openDialog = (dialog) => update({ dialogs: [...state.dialogs, dialog], problem: "" });
export const closeDialog = () => update({ dialogs: state.dialogs.slice(0, -1), problem: "" });
export const closeDialogs = () => update({ dialogs: [], problem: "" });

/** What follows the # in the address. */
export const place = () => location.hash.slice(1);
export const code = () => (place().startsWith("code=") ? place().slice(5).replace(/[^0-9a-z]/gi, "") : "");
