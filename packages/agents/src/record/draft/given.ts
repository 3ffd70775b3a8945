// The inputs that a run must be given: the secrets, and what the work read from its environment or asked for.
import { isCredentialName, loadAssembly } from "rbk/validator";
import { isCommand, type RecordedEntry } from "../work.js";
import { type Desk, isKeptCommand, type Kept, shown, withPlaceholders } from "./desk.js";
import { MARK, markOf } from "./literals.js";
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
  // As an operand, a secret is safe only if it cannot pass for an option.
  for (const { command } of entries.filter(isCommand)) {
    for (const { message } of command.includes("\0") ? desk.analyze(command).unsafeValues : []) {
      const ref = /\{\{(.*?)\}\}` may start with `-`/.exec(message)?.[1] ?? "";
      const declared = desk.values.get(ref);
      if (declared && !mayHaveDash.has(ref)) declared.pattern = NO_DASH;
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
        pattern: secret ? NO_DASH : undefined,
        secret: secret || undefined,
        env: variable,
      });
    variables.set(variable, { template: `{{${ref}}}`, isExported });
  };
  const set = new Set<string>();
  const work = all.filter((kept) => {
    if (!isKeptCommand(kept)) return true;
    const asked = ASKS.exec(kept.command)?.[1];
    if (asked && !set.has(asked)) {
      declare(
        asked,
        isCredentialName(asked) || / -[re]*s/.test(kept.command),
        kept.command.includes(`export ${asked}`),
      );
      set.add(asked);
      desk.note("changed", kept.entry, `${shown(kept.command)} asks for a value, so that is an input`);
      return false;
    }
    const { needs = [], changes = [] } = readScript(withPlaceholders(kept.command)) ?? {};
    for (const name of needs) if (!set.has(name) && !variables.has(name) && isCredentialName(name)) declare(name, true);
    for (const change of kept.recorded.hasOwnShell ? [] : changes) if (change.kind === "set") set.add(change.name);
    return true;
  });
  return { work, variables };
}
