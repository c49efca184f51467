import { html } from "../html.js";

const STROKES = {
  win: "M4.5 12.5l5 5 10-11",
  loss: "M6 6l12 12M18 6L6 18",
  tie: "M5 9h14M5 15h14",
  unsure: "M8 8.5a4 4 0 1 1 6 3.5c-1.3.8-2 1.5-2 3M12 19.5v.1",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  pause: "M8.5 5v14M15.5 5v14",
  play: "M7 5l12 7-12 7z",
  menu: "M4 7h16M4 12h16M4 17h16",
  undo: "M8 5L4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  redo: "M16 5l4 4-4 4M20 9H10a5.5 5.5 0 0 0 0 11h3",
  history: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4.5l3 1.5",
  away: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5",
  turn: "M16 3l4 4-4 4M20 7H11a7 7 0 1 0 7 8",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 16.5a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7",
  off: "M3 8h4l2-3h6l2 3h4v11H3zM3 3l18 19",
  hand: "M7 13V6.5M10.5 11V4M14 11V4.5M17.5 7v7c0 4-2 7-6 7-3.5 0-5-2.5-7.5-7",
  warning: "M12 4l9.5 16h-19zM12 10v4.5M12 17.3v.1",
  spotlight:
    "M12 16a4 4 0 1 0 0-8 4 4 0 0 0 0 8M12 2v2.5M12 19.5V22M2 12h2.5M19.5 12H22M5 5l1.7 1.7M17.3 17.3L19 19M19 5l-1.7 1.7M6.7 17.3L5 19",
  challenger: "M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6z",
  active: "M7 5l12 7-12 7z",
  waiting: "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18M12 7v5l3.5 2",
  goal: "M6 21V4M6 5h12l-3 4 3 4H6",
  next: "M5 12h14M13 6l6 6-6 6",
  follows: "M5 12h14M13 6l6 6-6 6",
  shuffle: "M3 7h3c6 0 5 10 11 10h4M3 17h3c6 0 5-10 11-10h4M18 4l3 3-3 3M18 14l3 3-3 3",
  stop: "M7 7h10v10H7z",
  print: "M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z",
};

/** @param {{name: string}} props */
export function Icon({ name }) {
  const d = /** @type {Record<string, string>} */ (STROKES)[name];
  return d ? html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${d} /></svg>` : null;
}

export const Brand = () => html`<span class="brand"><img src="icon.svg" alt="" /><span>Overhand</span></span>`;
