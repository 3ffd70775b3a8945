// Runbooks repeat each other's commands, and a Markdown page is analysed as it is translated and again as it is checked.
import { builtinCatalog, type Catalog } from "../catalog/catalog.js";
import { findPlaceholders } from "../values/placeholders.js";
import { type AnalyzeOptions, analyzeCommand } from "./analyze.js";
import { Memo, ownCopy } from "./memo.js";
import type { CommandAnalysis } from "./types.js";

export interface RememberOptions extends Omit<AnalyzeOptions, "footprint"> {
  /** The caller knows that the script will be asked for again. */
  comesAgain?: boolean;
}

const CAPACITY = 200_000;
/** To keep the result for each script that never comes again would cost more than the others save. */
const seen = new Memo<true>(CAPACITY);
const memos = new WeakMap<Catalog, Memo<CommandAnalysis>>();

/** All that an analysis depends on, but for the catalog. */
function keyOf(script: string, { env = {}, shapeOf }: RememberOptions): string {
  const given: unknown[] = [];
  const addShapes = (text: string) => {
    for (const { ref } of shapeOf ? findPlaceholders(text) : []) {
      const shape = shapeOf?.(ref);
      // JSON has no infinity.
      given.push(shape, String(shape?.min));
    }
  };
  addShapes(script);
  for (const name in env) {
    given.push(name, env[name]);
    addShapes(env[name] as string);
  }
  return `${given.length > 0 ? JSON.stringify(given) : ""}\n${script}`;
}

function freeze<Value extends object>(value: Value): Value {
  for (const inner of Object.values(value)) if (typeof inner === "object") freeze(inner);
  return Object.freeze(value);
}

/** As `analyzeCommand`, but the result may be shared with other callers, and is then frozen. */
export function rememberedAnalysis(written: string, options: RememberOptions): CommandAnalysis {
  const script = ownCopy(written);
  if (!seen.get(script)) {
    seen.set(script, true);
    if (!options.comesAgain) return analyzeCommand(script, options);
  }
  const { catalog = builtinCatalog, shapeOf } = options;
  const memo = memos.get(catalog) ?? new Memo(CAPACITY);
  memos.set(catalog, memo);
  const key = keyOf(script, options);
  let analysis = memo.get(key);
  if (!analysis) {
    const env = Object.fromEntries(Object.entries(options.env ?? {}).map(([name, text]) => [name, ownCopy(text)]));
    analysis = freeze(analyzeCommand(script, { catalog, env, shapeOf }));
    memo.set(key, analysis);
  }
  return analysis;
}
