// The camera's picture, for the host's machine only. It is polled, since a browser allows few connections.
import { html, useEffect, useRef, useState } from "../html.js";
import { state } from "../state.js";
import { sleep, timeout } from "../time.js";

/** Call `look` again and again while the component is on show. @param {() => Promise<void>} look @param {number} rest */
export function usePolling(look, rest) {
  useEffect(() => {
    let shown = true;
    void (async () => {
      for (; shown; await sleep(rest)) {
        if (!document.hidden && state.link === "live") await look();
      }
    })();
    return () => (shown = false);
  }, []);
}

/** Where a pointer is, in fractions of an element. @param {PointerEvent} event @param {Element} element @returns {[number, number]} */
export function pointIn(event, element) {
  const box = element.getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
}

/** @param {number} value */
export const within = (value) => Math.min(Math.max(value, 0), 1);

/** @param {readonly (readonly number[])[]} polygon */
export const points = (polygon) => polygon.map((point) => point.join(",")).join(" ");

/** `children` lie over the picture. @param {{rest: number, absent: Children, children: Children}} props */
export function Picture({ rest, absent, children }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const [shape, setShape] = useState(0);
  usePolling(async () => {
    const frame = await fetch("api/picture", { signal: timeout(10_000) })
      .then(async (response) => (response.status === 200 ? createImageBitmap(await response.blob()) : null))
      .catch(() => null);
    setShape(frame ? frame.width / frame.height : 0);
    if (frame && canvas.current) {
      Object.assign(canvas.current, { width: frame.width, height: frame.height }).getContext("2d")?.drawImage(frame, 0, 0);
    }
    frame?.close();
  }, rest);
  return html`<div class="picture" style=${{ "--shape": shape || 16 / 9 }}>
    <canvas ref=${canvas} hidden=${!shape} role="img" aria-label="What the camera sees"></canvas>
    ${shape ? children : html`<p class="soft">${absent}</p>`}
  </div>`;
}
