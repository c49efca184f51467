// A form being filled in. What is typed outlives its dialog, and what is not touched follows the game.
import { html, useState } from "../html.js";
import { once } from "../link.js";
import { state, update } from "../state.js";
import { Dialog, confirm } from "./dialog.js";
import { Fields, filled, shows } from "./form.js";

/** By field: the value that it had when it was first touched, and what was made of it. @typedef {Record<string, {was: unknown, is: unknown}>} Draft */

/** @type {Map<string, Draft>} */
const drafts = new Map();
let forms = 0;

/** @param {unknown} one @param {unknown} other */
export const same = (one, other) => JSON.stringify(one ?? "") === JSON.stringify(other ?? "");

/** @param {unknown} value @returns {unknown[]} */
const listed = (value) => (Array.isArray(value) ? value : []);

/** The draft laid over the fields' present values. Ticks made here and elsewhere add up. @param {readonly Field[]} fields @param {Draft} draft @returns {Values} */
function overlaid(fields, draft) {
  const entries = fields.map(({ name, kind, default: now }) => {
    if (!draft[name]) return [name, now];
    if (kind !== "choices") return [name, draft[name].is];
    const [was, is] = [listed(draft[name].was), listed(draft[name].is)];
    const kept = listed(now).filter((it) => is.includes(it) || !was.includes(it));
    return [name, [...new Set([...kept, ...is.filter((it) => !was.includes(it))])]];
  });
  return Object.fromEntries(entries);
}

/** @param {Field} field @param {unknown} value @returns {string} */
function spoken(field, value) {
  if (field.kind === "flag") return value ? "yes" : "no";
  if (field.kind === "rows") {
    const cells = (/** @type {any} */ row) => field.fields.map((it) => spoken(it, row[it.name])).filter(Boolean);
    return listed(value)
      .map((row) => cells(row).join(", "))
      .join("; ");
  }
  return field.options.find((it) => it.value === value)?.label ?? `${value ?? ""}`;
}

/** A field that was changed both here and elsewhere. Each change is told once. @param {readonly Field[]} fields @param {Draft} draft @returns {Fault | undefined} */
function clash(fields, draft) {
  const field = fields.find(
    ({ name, kind, default: now }) => kind !== "choices" && draft[name] && !same(now, draft[name].was) && !same(now, draft[name].is),
  );
  if (!field) return undefined;
  draft[field.name].was = field.default;
  const now = spoken(field, field.default);
  return {
    field: [field.name],
    problem: `${field.label} was ${now ? `changed to “${now}”` : "emptied"} meanwhile. Press Done again to put yours in its place.`,
  };
}

/**
 * @typedef {object} Filling
 * @property {string} draft Names the draft.
 * @property {readonly Field[]} fields
 * @property {(values: Values, accepted: () => void) => Promise<Fault>} send
 * @property {() => Promise<readonly Field[] | null>} [latest] The fields as they stand this moment, or null to send nothing.
 * @property {(values: Values) => Children} [note]
 */

/** @param {Filling} filling */
export function useForm({ draft: name, fields, send, latest = async () => fields, note }) {
  const key = `${state.screen?.seat} ${name}`;
  const [{ fault }, show] = useState(/** @type {{fault?: Fault}} */ ({}));
  const draft = drafts.get(key) ?? {};
  const values = overlaid(fields, draft);
  const set = (/** @type {Values} */ next) => {
    for (const { name, kind, default: now } of fields.filter((it) => next[it.name] !== values[it.name])) {
      draft[name] = { was: draft[name] && kind !== "choices" ? draft[name].was : now, is: next[name] };
      if (kind !== "text" && same(now, next[name])) delete draft[name];
    }
    drafts.set(key, draft);
    show({});
  };
  const discard = () => {
    drafts.delete(key);
    show({});
  };
  const startAgain = () => confirm("Start again?", ["What you have filled in here is thrown away."], "Throw it away", discard);
  async function done() {
    const now = await latest();
    if (!now) return;
    const refusal = clash(now, draft) ?? (await send(filled(now, overlaid(now, draft)), discard));
    if (!shows(now, refusal.field)) return show({});
    show({ fault: refusal });
    update({ problem: "" });
  }
  const [id] = useState(() => `form-${forms++}`);
  return {
    form: html`<form id=${id}><${Fields} fields=${fields} values=${values} set=${set} fault=${fault} /></form>`,
    footer: html`${note?.(values)}
      ${Object.keys(draft).length > 0 && html`<button class="quiet" onClick=${startAgain}>Start again</button>`}
      <button class="primary" form=${id} ...${once(done)}>Done</button>`,
  };
}

/** @param {Filling & {title: string, children?: Children}} props */
export function FormDialog({ title, children, ...filling }) {
  const { form, footer } = useForm(filling);
  const { fields } = filling;
  return html`<${Dialog} title=${title} wide=${fields.length > 3 || fields.some((field) => field.kind === "rows")} footer=${footer}>${children}${form}<//>`;
}
