// One form for sheets, seats and rule settings in every game, drawn from the engine's fields.
import { classes, html, useState, valueOf } from "../html.js";
import { Icon } from "./icons.js";

const MOST_CHIPS = 12;
let names = 0;

/** @param {readonly Field[]} fields @returns {Values} */
export const defaults = (fields) => Object.fromEntries(fields.map((field) => [field.name, field.default]));

/**
 * What someone changed between `before` and `after`, laid over the fields' present defaults.
 * @param {readonly Field[]} fields @param {{before: Values, after: Values}} edit @returns {Values}
 */
export function overlaid(fields, { before, after }) {
  const listed = (/** @type {unknown} */ value) => (Array.isArray(value) ? value : []);
  const entries = fields.map(({ name, kind, default: now }) => {
    if (JSON.stringify(before[name]) === JSON.stringify(after[name])) return [name, now];
    if (kind !== "choices") return [name, after[name]];
    const [was, is] = [listed(before[name]), listed(after[name])];
    const kept = listed(now).filter((it) => is.includes(it) || !was.includes(it));
    return [name, [...new Set([...kept, ...is.filter((it) => !was.includes(it))])]];
  });
  return Object.fromEntries(entries);
}

/** The values as a command takes them: an optional field left empty is left out. @param {readonly Field[]} fields @param {Values} values @returns {Values} */
export function filled(fields, values) {
  const entries = fields.map((field) => {
    const value = values[field.name] ?? null;
    if (field.kind === "rows" && Array.isArray(value)) return [field.name, value.map((row) => filled(field.fields, row))];
    if (field.kind === "flag") return [field.name, Boolean(value)];
    if (field.kind === "choices" || field.kind === "rows") return [field.name, value ?? (field.required ? [] : null)];
    return [field.name, value === "" && !field.default ? null : value];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== null));
}

/** @typedef {{field: Field, value: any, set: (value: unknown) => void}} Props */

/** @param {Props & {options: readonly Api["Option"][]}} props */
function Chips({ field, value, set, options }) {
  const [name] = useState(() => `chips-${names++}`);
  const many = field.kind === "choices";
  /** @type {unknown[]} */
  const chosen = many ? (value ?? []) : [value];
  const pick = (/** @type {unknown} */ option) => {
    if (!many) return set(option);
    set(chosen.includes(option) ? chosen.filter((other) => other !== option) : [...chosen, option]);
  };
  // A second tap on an optional choice takes it back.
  const unpick = (/** @type {unknown} */ option) => !many && !field.required && field.nullable && option === value && set(null);
  return html`<fieldset class="field">
    <legend>${field.label}</legend>
    <div class="chips">
      ${options.map(
        (option) => html`<label class="chip">
          <input
            type=${many ? "checkbox" : "radio"}
            name=${name}
            required=${field.required && !many}
            checked=${chosen.includes(option.value)}
            onClick=${() => unpick(option.value)}
            onChange=${() => pick(option.value)}
          /><span><${Icon} name="win" />${option.label}</span>
        </label>`,
      )}
    </div>
    <${Hint} field=${field} />
  </fieldset>`;
}

/** @param {{field: Field}} props */
const Hint = ({ field }) => (field.hint ? html`<small>${field.hint}</small>` : null);

/** @param {Props} props */
function Choice({ field, value, set }) {
  if (field.kind === "choices" || (field.options.length <= MOST_CHIPS && !field.folded)) {
    return html`<${Chips} field=${field} value=${value} set=${set} options=${field.options} />`;
  }
  const choose = (/** @type {Event} */ event) => set(field.options.find((it) => `${it.value}` === valueOf(event))?.value ?? null);
  return html`<label class="field">
    <span>${field.label}</span>
    <select required=${field.required} value=${value ?? ""} onChange=${choose}>
      <option value="">Choose…</option>
      ${field.options.map((option) => html`<option value=${option.value}>${option.label}</option>`)}
    </select>
    <${Hint} field=${field} />
  </label>`;
}

/** @param {Props} props */
function Count({ field, value, set }) {
  const { minimum, maximum, label } = field;
  if (minimum !== null && maximum !== null && maximum - minimum < 6) {
    const numbers = Array.from({ length: maximum - minimum + 1 }, (_, step) => minimum + step);
    const options = numbers.map((number) => ({ value: number, label: `${number}` }));
    return html`<${Chips} field=${field} value=${value} set=${set} options=${options} />`;
  }
  const step = (/** @type {number} */ by) => set(Math.min(Math.max((value ?? 0) + by, minimum ?? -Infinity), maximum ?? Infinity));
  return html`<fieldset class="field">
    <legend>${label}</legend>
    <div class="stepper">
      <button type="button" aria-label="Lower ${label}" onClick=${() => step(-1)}><${Icon} name="minus" /></button>
      <input
        type="number"
        aria-label=${label}
        min=${minimum}
        max=${maximum}
        required=${field.required}
        value=${value ?? ""}
        onInput=${(/** @type {Event} */ event) => set(valueOf(event) === "" ? null : Number(valueOf(event)))}
      />
      <button type="button" aria-label="Raise ${label}" onClick=${() => step(1)}><${Icon} name="plus" /></button>
    </div>
    <${Hint} field=${field} />
  </fieldset>`;
}

/** @param {Props} props */
const Words = ({ field, value, set }) =>
  html`<label class="field words">
    <span>${field.label}</span>
    <input
      type="text"
      dir="auto"
      autocomplete="off"
      required=${field.required}
      value=${value ?? ""}
      onInput=${(/** @type {Event} */ event) => set(valueOf(event))}
    />
    <${Hint} field=${field} />
  </label>`;

/** @param {Props} props */
const Flag = ({ field, value, set }) =>
  html`<label class="field flag">
    <input type="checkbox" role="switch" checked=${Boolean(value)} onChange=${() => set(!value)} />
    <span>${field.label}<${Hint} field=${field} /></span>
  </label>`;

/** @param {Props} props */
function Rows({ field, value, set }) {
  /** @type {Values[]} */
  const rows = value ?? [];
  return html`<fieldset class="field rows">
    <legend>${field.label}</legend>
    <${Hint} field=${field} />
    ${rows.map(
      (row, index) => html`<div class="row" role="group" aria-label="${field.label} ${index + 1}">
        <${Fields} fields=${field.fields} values=${row} set=${(/** @type {Values} */ next) => set(rows.map((it) => (it === row ? next : it)))} />
        <button type="button" class="quiet" aria-label="Remove" onClick=${() => set(rows.filter((it) => it !== row))}>
          <${Icon} name="loss" />
        </button>
      </div>`,
    )}
    ${rows.length < (field.maximum ?? Infinity) &&
    html`<button type="button" onClick=${() => set([...rows, defaults(field.fields)])}><${Icon} name="plus" />Add to ${field.label}</button>`}
  </fieldset>`;
}

const KINDS = { flag: Flag, number: Count, text: Words, choice: Choice, choices: Choice, rows: Rows };

/** @param {{fields: readonly Field[], values: Values, set: (values: Values) => void, stacked?: boolean}} props */
export const Fields = ({ fields, values, set, stacked }) =>
  html`<div class=${classes("fields", stacked && "stacked")}>
    ${fields.map(
      (field) =>
        html`<${KINDS[field.kind]}
          key=${field.name}
          field=${field}
          value=${values[field.name]}
          set=${(/** @type {unknown} */ value) => set({ ...values, [field.name]: value })}
        />`,
    )}
  </div>`;
