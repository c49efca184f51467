// A phone, or the host's own browser, as the table's camera. One frame is on its way at a time, so none is ever old.
import { codeInAddress } from "../state.js";
import { sleep, timeout } from "../time.js";
import { differ, jpegOf, thumbnail } from "./frames.js";

const GLANCE = 70;
// On a still table the last frame is sent again, within this rate and well before the host gives the camera up.
const [STILL_BYTES_A_SECOND, SOONEST, LATEST] = [150_000, 1500, 3500];

const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const video = /** @type {HTMLVideoElement} */ (part("video"));
const input = /** @type {HTMLInputElement} */ (part("input"));

/** @type {MediaStream | null} */
let stream = null;
/** A photo stands in for the camera where that is refused. @type {Uint8Array<ArrayBuffer> | null} */
let photo = null;
let refused = false;
let last = { at: -Infinity, bytes: 0, look: new Int32Array(), moving: false };

/** @param {string} words */
function say(words, sending = false) {
  const status = part("[role=status]");
  if (status.textContent !== words) status.textContent = words;
  status.dataset.sending = `${sending}`;
}

function stop() {
  for (const track of stream?.getTracks() ?? []) track.stop();
  stream = video.srcObject = null;
}

/** A lock or a call ends the camera's track, or leaves it muted. */
const isLive = () => stream?.getVideoTracks().some((track) => track.readyState === "live" && !track.muted);

async function start() {
  stop();
  try {
    stream = await navigator.mediaDevices.getUserMedia({
      video: { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1080 } },
    });
    video.srcObject = stream;
    await video.play();
    await keepAwake();
  } catch (error) {
    refused = !navigator.mediaDevices || (error instanceof DOMException && ["NotAllowedError", "NotFoundError"].includes(error.name));
    say(
      refused
        ? "This page may not use the camera. Allow it and reload, or take a photo after each move."
        : "The camera is busy. Trying again…",
    );
  }
  if (refused) await keepAwake();
  part("label").hidden = !refused;
  if (!isLive()) await sleep(1000);
}

async function keepAwake() {
  part("small").hidden = Boolean(await navigator.wakeLock?.request("screen").catch(() => null));
}

/** Null when the host cannot be reached. @param {RequestInit} init */
function ask(init) {
  const code = codeInAddress();
  return fetch("api/frame", { ...init, headers: code ? { Authorization: `Bearer ${code}` } : {}, signal: timeout(4000) }).catch(() => null);
}

/** True if the host wants frames. Otherwise it says why not, and the camera is let go. */
async function isWanted() {
  const answer = await ask({});
  if (!answer) {
    say("Out of touch with the table. Trying again…");
    return false;
  }
  const { why_not, detail } = await answer.json().catch(() => ({ detail: "The table did not answer." }));
  const why = answer.status === 401 ? "This code no longer works. Scan the camera’s code at set-up." : (detail ?? why_not);
  if (why) {
    stop();
    photo = null;
    say(`${why} The camera is off.`);
  }
  return !why;
}

/** The frame to send now, if one is due. */
function due() {
  const waited = performance.now() - last.at > Math.min(Math.max((1000 * last.bytes) / STILL_BYTES_A_SECOND, SOONEST), LATEST);
  if (photo) return waited ? photo : null;
  if (!video.videoWidth) return null;
  const look = thumbnail(video);
  const moving = differ(look, last.look);
  // The first frame after a move is the sharp one.
  if (!(moving || last.moving || waited)) return null;
  last = { ...last, look, moving };
  return jpegOf(video, video.videoWidth, video.videoHeight);
}

/** False when the host did not take it. @param {Uint8Array<ArrayBuffer>} body */
async function send(body) {
  const taken = Boolean((await ask({ method: "POST", body }))?.ok);
  last = { ...last, at: taken ? performance.now() : -Infinity, bytes: body.length };
  if (taken)
    say(
      photo
        ? "The table has your photo. Take another after each move."
        : "The table can see this. Prop the phone so that the whole tray is in view.",
      true,
    );
  return taken;
}

input.addEventListener("change", async () => {
  const [file] = input.files ?? [];
  if (!file) return;
  const picture = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  photo = await picture.decode().then(
    () => jpegOf(picture, picture.naturalWidth, picture.naturalHeight),
    () => null,
  );
  URL.revokeObjectURL(picture.src);
  last.at = -Infinity;
  if (!photo) say("That is not a picture that this browser can open.");
});
document.addEventListener("visibilitychange", () => void (document.hidden || keepAwake()));

async function run() {
  // The time that a frame took to send counts towards the wait for the next.
  for (let wanted = false, began = 0; ; await sleep(wanted ? began + GLANCE - performance.now() : 1000)) {
    began = performance.now();
    if (!(wanted ||= await isWanted())) continue;
    if (!refused && !isLive()) await start();
    const frame = photo || isLive() ? due() : null;
    if (frame) wanted = await send(frame);
  }
}

void run();
