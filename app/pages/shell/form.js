// One form for sheets, seats and rule settings in every game, drawn from the engine's fields.
import { classes, html, message, sentence, useEffect, useRef, useState, valueOf } from "../html.js";
import { Icon } from "./icons.js";

const MOST_CHIPS = 12;
let names = 0;

/** @param {readonly Field[]} fields @returns {Values} */
export const defaults = (fields) => Object.fromEntries(fields.map((field) => [field.name, field.default]));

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

/** @typedef {{field: Field, value: any, set: (value: unknown) => void, fault?: Fault}} Props */

/** @param {Props & {options: readonly Api["Option"][]}} props */
function Chips({ field, value, set, fault, options }) {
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
    <${Hint} field=${field} fault=${fault} />
  </fieldset>`;
}

/** What is wrong with a field, or else its hint. @param {{field: Field, fault?: Fault}} props */
function Hint({ field, fault }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => void ref.current?.scrollIntoView({ block: "center" }), [fault?.problem]);
  if (fault) return html`<small class="fault" role="alert" ref=${ref}>${message(sentence(fault.problem))}</small>`;
  return field.hint ? html`<small>${message(field.hint)}</small>` : null;
}

/** The fault as one field or row sees it, if it lies there. @param {Fault | undefined} fault @param {string | number} part */
export const within = (fault, part) => (fault?.field[0] === part ? { ...fault, field: fault.field.slice(1) } : undefined);

/** Whether a fault will be shown beside one of these fields. @param {readonly Field[]} fields @param {Fault["field"]} path @returns {boolean} */
export function shows(fields, [name, row, ...rest]) {
  const field = fields.find((it) => it.name === name);
  return field?.kind === "rows" && row !== undefined ? shows(field.fields, rest) : Boolean(field);
}

/** @param {Props} props */
function Choice({ field, value, set, fault }) {
  if (field.kind === "choices" || (field.options.length <= MOST_CHIPS && !field.folded)) {
    return html`<${Chips} field=${field} value=${value} set=${set} fault=${fault} options=${field.options} />`;
  }
  const choose = (/** @type {Event} */ event) => set(field.options.find((it) => `${it.value}` === valueOf(event))?.value ?? null);
  return html`<label class="field listed">
    <span>${field.label}</span>
    <select required=${field.required} value=${value ?? ""} onChange=${choose}>
      <option value="">Choose…</option>
      ${field.options.map((option) => html`<option value=${option.value}>${option.label}</option>`)}
    </select>
    <${Hint} field=${field} fault=${fault} />
  </label>`;
}

/** @param {Props} props */
function Count({ field, value, set, fault }) {
  const { minimum, maximum, label } = field;
  if (minimum !== null && maximum !== null && maximum - minimum < 6) {
    const numbers = Array.from({ length: maximum - minimum + 1 }, (_, step) => minimum + step);
    const options = numbers.map((number) => ({ value: number, label: `${number}` }));
    return html`<${Chips} field=${field} value=${value} set=${set} fault=${fault} options=${options} />`;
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
    <${Hint} field=${field} fault=${fault} />
  </fieldset>`;
}

/** @param {Props} props */
const Words = ({ field, value, set, fault }) =>
  html`<label class="field words">
    <span>${field.label}</span>
    <${field.long ? "textarea" : "input"}
      type=${field.long ? undefined : "text"}
      rows=${field.long ? Math.min(Math.ceil(`${value ?? ""} `.length / 28), 8) + 1 : undefined}
      dir="auto"
      autocomplete="off"
      required=${field.required}
      aria-invalid=${Boolean(fault)}
      value=${value ?? ""}
      onInput=${(/** @type {Event} */ event) => set(valueOf(event))}
    />
    <${Hint} field=${field} fault=${fault} />
  </label>`;

/** @param {Props} props */
const Flag = ({ field, value, set, fault }) =>
  html`<label class="field flag">
    <input type="checkbox" role="switch" checked=${Boolean(value)} onChange=${() => set(!value)} />
    <span>${field.label}<${Hint} field=${field} fault=${fault} /></span>
  </label>`;

/** @param {Props} props */
function Rows({ field, value, set, fault }) {
  /** @type {Values[]} */
  const rows = value ?? [];
  return html`<fieldset class="field rows">
    <legend>${field.label}</legend>
    <${Hint} field=${field} fault=${fault?.field.length ? undefined : fault} />
    ${rows.map(
      (row, index) => html`<div class="row" role="group" aria-label="${field.label} ${index + 1}">
        <${Fields} fields=${field.fields} values=${row} fault=${within(fault, index)} set=${(/** @type {Values} */ next) => set(rows.map((it) => (it === row ? next : it)))} />
        <button type="button" class="quiet" aria-label="Remove" onClick=${() => set(rows.filter((it) => it !== row))}>
          <${Icon} name="loss" />
        </button>
      </div>`,
    )}
    ${
      rows.length < (field.maximum ?? Infinity) &&
      html`<button type="button" onClick=${() => set([...rows, defaults(field.fields)])}><${Icon} name="plus" />Add to ${field.label}</button>`
    }
  </fieldset>`;
}

const KINDS = { flag: Flag, number: Count, text: Words, choice: Choice, choices: Choice, rows: Rows };

/** @param {{fields: readonly Field[], values: Values, set: (values: Values) => void, fault?: Fault, stacked?: boolean}} props */
export const Fields = ({ fields, values, set, fault, stacked }) =>
  html`<div class=${classes("fields", stacked && "stacked")}>
    ${fields.map(
      (field) =>
        html`<${KINDS[field.kind]}
          key=${field.name}
          field=${field}
          value=${values[field.name]}
          fault=${within(fault, field.name)}
          set=${(/** @type {unknown} */ value) => set({ ...values, [field.name]: value })}
        />`,
    )}
  </div>`;
