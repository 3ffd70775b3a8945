// A typed value as a form's field, and back. Whether it fits is for the supervisor to say.
import { type Content, type Html, html, inlineProse } from "rbk/render";
import { sentence } from "../faults.js";

export interface Field {
  name: string;
  /** As the validator names it, such as `list of name`. */
  type: string;
  secret: boolean;
  description?: string;
  /** The values that it can have, if they are few. */
  options?: string[];
  /** What an empty field stands for. Without it, the field needs a value. */
  fallback?: string;
  /** Empty text may be a value. */
  mayBeEmpty?: boolean;
  notes?: string[];
}

const SECRET = "secret.";

const keyOf = ({ name, secret }: Field) => `${secret ? SECRET : "input."}${name}`;
const isList = ({ type }: Field) => type.startsWith("list of ");

function control(field: Field, id: string): Html {
  const { type, secret, fallback, mayBeEmpty } = field;
  const isRequired = fallback === undefined && !mayBeEmpty;
  const common = html`id="${id}" name="${keyOf(field)}" aria-describedby="${id}-fault ${id}-hint" ${isRequired && html`required`}`;
  const typed = html`${common} placeholder="${fallback}" spellcheck="false" autocapitalize="off"`;
  const options = field.options ?? (type === "boolean" ? ["true", "false"] : undefined);
  if (secret) return html`<input type="password" ${typed} autocomplete="off">`;
  if (isList(field)) return html`<textarea ${typed} rows="3"></textarea>`;
  if (options) {
    const items = options.map((option) => html`<option value="${option}">${option}</option>`);
    return html`<select ${common}><option value="">${fallback === undefined ? "Choose…" : `(${fallback})`}</option>${items}</select>`;
  }
  // An <input> would drop the line breaks of pasted text.
  return type === "string" ? html`<textarea ${typed} rows="1"></textarea>` : html`<input type="text" ${typed}>`;
}

export function fieldFor(field: Field, form: string): Html {
  const id = `${form}-${keyOf(field)}`;
  const notes = [
    ...(field.notes ?? []),
    isList(field) && (field.secret ? "a JSON array" : "one item a line"),
    field.secret && "secret: kept in memory only, and never shown",
  ].filter(Boolean);
  return html`<div class="field" id="${id}-field">
    <div><label for="${id}">${field.name}</label> <span class="muted">${field.type}</span></div>${control(field, id)}
    <p class="fault" id="${id}-fault" data-keep></p>
    <p class="hint" id="${id}-hint">${inlineProse(field.description)} ${notes.length > 0 && html`<span>${notes.join(" · ")}</span>`}</p></div>`;
}

export const textField = (form: string, name: string, label: string, attributes?: Content): Html =>
  html`<div class="field"><label for="${form}-${name}">${label}</label>
    <textarea id="${form}-${name}" name="${name}" rows="1" ${attributes}></textarea></div>`;

export const checkbox = (name: string, label: Content, attributes?: Content): Html =>
  html`<label class="check"><input type="checkbox" name="${name}" ${attributes}><span>${label}</span></label>`;

/** A field that was left empty gives nothing, so that its default holds. */
export function readFields(fields: Field[], form: URLSearchParams): Record<string, string | string[]> {
  const given = fields.flatMap((field) => {
    const typed = form.get(keyOf(field)) ?? "";
    if (typed === "" && !(field.mayBeEmpty && field.fallback === undefined)) return [];
    if (field.secret) return [[field.name, typed]];
    const text = typed.replaceAll("\r\n", "\n");
    // Spaces around a pasted name or number are no part of it.
    const tidy = (item: string) => (/(string|path)$/.test(field.type) ? item : item.trim());
    const lines = text.split("\n").filter((line) => line.trim() !== "");
    return [[field.name, isList(field) ? lines.map(tidy) : tidy(text)]];
  });
  return Object.fromEntries(given);
}

/** The lines of a fault that are about one of the form's fields, by that field's name in the form, and the other lines. */
export function placeFaults(
  message: string,
  form: URLSearchParams,
): { atFields: Record<string, string>; rest: string[] } {
  const atFields: Record<string, string> = {};
  const rest = message.split("\n").filter((line) => {
    const name = /^(?:the input|the value for|give a value for) "([^"]+)"/.exec(line)?.[1];
    const key = name && [`input.${name}`, SECRET + name].find((one) => form.has(one));
    if (key) atFields[key] = sentence(line);
    return !key;
  });
  return { atFields, rest };
}

/** A secret may have been pasted into the wrong field too, whose fault would quote it, or the start of it. */
export function withoutSecrets(message: string, form: URLSearchParams): string {
  const secrets = [...form].flatMap(([key, value]) => (key.startsWith(SECRET) && value.trim() ? value.trim() : []));
  const holders = [...form].filter(
    ([key, value]) => key.startsWith("input.") && secrets.some((secret) => value.includes(secret)),
  );
  const names = holders.map(([key]) => `"${key.slice("input.".length)}"`);
  const hide = (line: string, name = names.find((one) => line.includes(one))) =>
    name === undefined ? line : `the value for ${name} does not fit, and is not shown since it holds a secret`;
  return message
    .split("\n")
    .map((line) => hide(line))
    .join("\n");
}
