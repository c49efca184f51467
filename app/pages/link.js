// Talking to the server: one stream of screens in, and posts out.
import { code, state, update } from "./state.js";

// The server sends a sign of life every 15 seconds.
const SILENCE = 35_000;
const TRIES = 3;

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @returns {Record<string, string>} */
const identity = () => (code() ? { Authorization: `Bearer ${code()}` } : {});

/** @type {Map<string, Promise<GamePage>>} */
const pages = new Map();

/** @param {Playing | null} game @returns {Promise<GamePage>} */
async function pageFor(game) {
  if (!game?.has_page) return {};
  const { id } = game.about;
  if (!pages.has(id)) {
    const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href: `games/${id}.css` });
    const styled = new Promise((resolve) => (sheet.onload = sheet.onerror = resolve));
    document.head.append(sheet);
    pages.set(id, styled.then(async () => (await import(`./games/${id}.js`)).default));
  }
  return pages.get(id) ?? {};
}

/** EventSource cannot send the code in a header. @param {ReadableStream<Uint8Array>} body */
async function* events(body) {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (rest + decoder.decode(chunk.value, { stream: true })).split("\n\n");
    rest = blocks.pop() ?? "";
    for (const lines of blocks.map((block) => block.split("\n"))) {
      const field = (/** @type {string} */ name) => lines.find((line) => line.startsWith(name))?.slice(name.length);
      yield { name: field("event: "), data: field("data: ") ?? "" };
    }
  }
}

/** @param {AbortController} attempt @returns {Promise<typeof state.link>} */
async function listen(attempt) {
  let silence = setTimeout(() => attempt.abort(), SILENCE);
  try {
    const response = await fetch("api/screens", { headers: identity(), signal: attempt.signal });
    if (response.status === 401) return "revoked";
    if (!response.ok || !response.body) return "lost";
    for await (const { name, data } of events(response.body)) {
      clearTimeout(silence);
      silence = setTimeout(() => attempt.abort(), SILENCE);
      if (name === "revoked" || name === "replaced") return name;
      if (name !== "screen") continue;
      const screen = /** @type {Shown} */ (JSON.parse(data));
      const page = await pageFor(screen.game);
      if (!attempt.signal.aborted) update({ screen, page, link: "live" });
    }
  } catch (error) {
    if (!(error instanceof TypeError || attempt.signal.aborted)) throw error;
  } finally {
    clearTimeout(silence);
  }
  return "lost";
}

let current = new AbortController();

/** Follow the table from now on, in place of any earlier stream. */
export async function connect() {
  current.abort();
  const attempt = (current = new AbortController());
  if (!code() && !["localhost", "127.0.0.1"].includes(location.hostname)) {
    return update({ link: "no_code", screen: null });
  }
  const link = await listen(attempt);
  if (attempt !== current) return;
  if (link !== "lost") return update({ link, screen: null, dialogs: [] });
  update({ link });
  await sleep(1000);
  if (attempt === current) void connect();
}

/** A hidden tab gives up its connection, since a browser allows a host only six. */
export function disconnect() {
  const attempt = current;
  current = new AbortController();
  attempt.abort();
}

/**
 * Shows any problem, except warnings that the caller must put to the table.
 * @template {PostPath} P @param {P} path @param {Sent<P>} [body] @returns {Promise<Api["Reply"]>}
 */
export async function post(path, body, tries = 1) {
  let reply = { problem: "Overhand is not answering. Is it still running?", warnings: [] };
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...identity() },
      body: JSON.stringify(body ?? {}),
    });
    const answer = await response.json().catch(() => ({ detail: "Overhand could not do that." }));
    reply = response.ok ? answer : { problem: answer.detail, warnings: [] };
  } catch {
    if (tries > 1) return sleep(700).then(() => post(path, body, tries - 1));
  }
  update({ problem: reply.warnings.length ? "" : reply.problem });
  return reply;
}

/** Null when there is no answer. @template {GetPath} P @param {P} path @returns {Promise<Got<P> | null>} */
export async function get(path, query = "") {
  const response = await fetch(path + query, { headers: identity() }).catch(() => null);
  return response?.ok ? response.json() : null;
}

/** Do something in the game. Every try carries the same id, so it happens once. @param {Api["Act"]["action"]} action */
export async function act(action) {
  const game = state.screen?.game?.id ?? "";
  if (state.screen?.demo?.playing) await post("/api/demo/playing", { playing: false });
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  return post("/api/act", { game, id, action }, TRIES);
}
