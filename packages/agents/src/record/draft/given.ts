// The inputs that a run must be given: the secrets, and what the work read from its environment or asked for.
import { isCredentialName, loadAssembly } from "rbk/validator";
import { isCommand, type RecordedEntry } from "../work.js";
import { type Desk, isKeptCommand, type Kept, type KeptCommand, shown, withPlaceholders } from "./desk.js";
import { readsFile } from "./folders.js";
import { edited, MARK, markOf } from "./literals.js";
import { inputName, type StoredSecret } from "./secrets.js";

export type Variables = Map<string, { template: string; isExported: boolean }>;

const NO_DASH = "[^-][\\s\\S]*";

/** A stored command marks a secret by its name, and a draft by its ref. */
export const withRefs = (command: string): string =>
  command.replace(MARK, (_, name: string) => markOf(`inputs.${name}`));

export function declareSecrets(secrets: readonly StoredSecret[], entries: RecordedEntry[], desk: Desk): void {
  for (const { name, env } of secrets) desk.values.set(`inputs.${name}`, { type: "string", secret: true, env });
  const mayHaveDash = new Set(
    secrets.filter(({ startsWithDash }) => startsWithDash).map(({ name }) => `inputs.${name}`),
  );
  const refuseDash = (ref: string) => {
    const declared = desk.values.get(ref);
    if (declared && !mayHaveDash.has(ref)) declared.pattern = NO_DASH;
  };
  // As an operand, a secret is safe only if it cannot pass for an option.
  for (const { command } of entries.filter(isCommand)) {
    // So it may be wherever a variable takes it.
    for (const [, ref = ""] of command.matchAll(/^(?:export )?\w+=["']?\0([^\0]*)\0["']?(?=$|;| &&)/gm))
      refuseDash(ref);
    for (const { message } of command.includes("\0") ? desk.analyze(command).unsafeValues : []) {
      refuseDash(/\{\{(.*?)\}\}` may start with `-`/.exec(message)?.[1] ?? "");
    }
  }
}

const ASKS =
  /^read(?: +-[rse]+| +-[rse]*p *(?:"[^"$`]*"|'[^']*'|[^\s"']+))* +([A-Za-z_]\w*)(?: *(?:;|&&) *(?:echo|export \1))*$/;

/** A variable that `read` asked for, or a credential that nothing set, is an input. Gives the work without those `read`s. */
export function declareVariables(all: Kept[], desk: Desk): { work: Kept[]; variables: Variables } {
  const { readScript, UniqueNames } = loadAssembly();
  const names = new UniqueNames(
    "_",
    [...desk.values.keys()].map((ref) => ref.slice("inputs.".length)),
  );
  const byVariable = new Map([...desk.values].map(([ref, { env }]) => [env, ref]));
  const variables: Variables = new Map();
  const declare = (variable: string, secret: boolean, isExported = true) => {
    const ref = byVariable.get(variable) ?? `inputs.${names.take(inputName(variable) || "value")}`;
    if (!desk.values.has(ref))
      desk.values.set(ref, {
        type: "string",
        pattern: NO_DASH,
        secret: secret || undefined,
        env: secret || variable === variable.toUpperCase() ? variable : undefined,
      });
    variables.set(variable, { template: `{{${ref}}}`, isExported });
  };
  const set = new Set<string>();
  let hasReadFile = false;
  /** Of each variable that the work set: whether it holds a secret, and no space. */
  const isWhole = new Map<string, boolean>();
  const work = all.flatMap((kept): Kept | [] => {
    if (!isKeptCommand(kept)) return kept;
    const asked = ASKS.exec(kept.command)?.[1];
    if (asked && !set.has(asked)) {
      declare(
        asked,
        isCredentialName(asked) || / -[re]*s/.test(kept.command),
        kept.command.includes(`export ${asked}`),
      );
      set.add(asked);
      desk.note("changed", kept.entry, `${shown(kept.command)} asks for a value, so that is an input`);
      return [];
    }
    const { needs = [], changes = [] } = readScript(withPlaceholders(kept.command)) ?? {};
    // A file that was read may have set it, and will again.
    hasReadFile = readsFile(kept.command, desk) || (hasReadFile && !kept.recorded.hasOwnShell);
    for (const name of hasReadFile ? [] : needs)
      if (!set.has(name) && !variables.has(name) && isCredentialName(name)) declare(name, true);
    for (const change of kept.recorded.hasOwnShell ? [] : changes) if (change.kind === "set") set.add(change.name);
    for (const word of desk.read(kept.command).literals) {
      const name = /^\w+(?==)/.exec(word.text)?.[0];
      if (!name || !changes.some((change) => change.kind === "set" && change.name === name)) continue;
      const holdsSecret = kept.command.slice(word.places[0]?.start, word.places.at(-1)?.end).includes("\0");
      isWhole.set(name, holdsSecret && !/\s/.test(word.text));
    }
    return withQuotes(kept, (name) => isWhole.get(name) ?? variables.has(name), desk);
  });
  return { work, variables };
}

/** Without quotes the shell could split such a value into options, and no step could be given it. */
function withQuotes(kept: KeptCommand, isWhole: (variable: string) => boolean, desk: Desk): KeptCommand {
  const places = desk
    .read(kept.command)
    .commands.flatMap(({ words, files }) => [...words.slice(1), ...files].flatMap((word) => word.places));
  const edits = places.flatMap(({ start, end, quoting }) => {
    const typed = kept.command.slice(start, end);
    const name = /^\$\{?(\w+)\}?$/.exec(typed)?.[1];
    return quoting === "bare" && name && isWhole(name) ? { start, end, text: `"${typed}"` } : [];
  });
  if (edits.length === 0) return kept;
  desk.note("changed", kept.entry, `${shown(kept.command)} gets quotes, so that each value stays one word`);
  return { ...kept, command: edited(kept.command, edits) };
}
