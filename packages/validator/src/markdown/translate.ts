import type { SourceFile } from "../source/source-file.js";
import { assemble } from "./assemble/assemble.js";
import { dialectOf } from "./detect.js";
import type { Format, Neighbours } from "./outline.js";
import type { Surroundings, Translation } from "./translation.js";
import { withoutOutputs } from "./without-outputs.js";

export * as assembly from "./assemble/kit.js";
export { diagnose, HIDDEN_WARNINGS } from "./diagnose.js";
export { pageOf } from "./page.js";
export { clearOutputs } from "./stored-output.js";

const NO_NEIGHBOURS: Neighbours = { read: () => undefined, list: () => [] };

export function translate(
  source: SourceFile,
  { from, neighbours = NO_NEIGHBOURS, ...surroundings }: Surroundings & { from?: Format; neighbours?: Neighbours },
): Translation {
  return withoutOutputs(source, neighbours, (page, around) =>
    assemble(dialectOf(page, around, from).read(page, around), page, surroundings),
  );
}
