import { Pipelines } from "./pipelines.js";
import { rewrite } from "./rewrite.js";
import type { Quoting } from "./sites.js";

/** On the script's first line, so that bash's line numbers stay true. Bash before 4.4 has no `inherit_errexit`. */
const PRELUDE = "set -euo pipefail; shopt -s inherit_errexit 2>/dev/null || :; ";

const AROUND: Record<Quoting, [string, string]> = {
  bare: ['"', '"'],
  default: ['"', '"'],
  single: ["'\"", "\"'"],
  ansi: ["'\"", "\"$'"],
  double: ["", ""],
  document: ["", ""],
  "quoted-document": ["", ""],
  arithmetic: ["", ""],
};

export interface BoundCommand {
  /** For `bash --noprofile --norc -c`. It holds no value. */
  script: string;
  /** The variables that carry the values. */
  env: Record<string, string>;
}

/** Prepares a script in which `analyzeCommand` found no fault. */
export function bindCommand(
  script: string,
  lookUp: (ref: string) => string | readonly string[],
  /** For a person to read: with the variables, but without the shell's options and the care of pipelines. */
  { isBare = false } = {},
): BoundCommand {
  const prelude = isBare ? "" : PRELUDE;
  const env: Record<string, string> = {};
  if (!script.includes("{{") && !script.includes("|")) return { script: prelude + script, env };
  const names = new Map<string, string>();
  const pipelines = new Pipelines(script);
  const body = rewrite(script, {
    lookUp,
    expandsDocuments: true,
    pipeline: (found, source) => (isBare ? [] : pipelines.edits(found, source)),
    write({ ref, item, text, quoting }) {
      const key = `${ref} ${item}`;
      const name = names.get(key) ?? `RBK_VALUE_${names.size + 1}`;
      names.set(key, name);
      env[name] = text;
      return AROUND[quoting].join(`\${${name}}`);
    },
  });
  return { script: prelude + pipelines.prelude + body, env };
}
