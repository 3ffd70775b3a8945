import * as fs from "node:fs";
import { extname } from "node:path";
import { type RunOptions, renderMermaid, renderSvg } from "rbk/render";
import {
  causeOf,
  identityOf,
  type LoadOptions,
  printable,
  quote,
  UsageError,
  type ValidRunbook,
  validateFile,
  withCallees,
} from "rbk/validator";
import { refuseInvalid } from "../invalid.js";
import { formatFor } from "../out-format.js";
import { resolveRunbook } from "../resolve.js";
import { saveFile } from "../save-file.js";
import { optimizeLater } from "../v8-flags.js";

type Format = "svg" | "mermaid";

export interface GraphFlags extends Pick<LoadOptions, "from"> {
  run?: string;
  format?: Format;
  out?: string;
}

const FORMATS: Record<string, Format> = { ".svg": "svg", ".mmd": "mermaid", ".mermaid": "mermaid" };
const GRAPH_START = /^(<svg [^>]*class="rbk-graph"|flowchart TD\r?\n {2}accTitle:)/;

function startOf(file: string): string {
  const descriptor = fs.openSync(file, "r");
  try {
    const bytes = Buffer.alloc(200);
    return bytes.toString("utf8", 0, fs.readSync(descriptor, bytes));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Why this file must not be written over, if it must not. */
function objectionTo(file: string, runbook: ValidRunbook): string | undefined {
  const stats = fs.statSync(file, { throwIfNoEntry: false, bigint: true });
  if (!stats?.isFile() || stats.size === 0n) return undefined;
  const isSource = withCallees(runbook).some((source) => {
    const other = fs.statSync(source.file, { throwIfNoEntry: false, bigint: true });
    return other?.ino === stats.ino && other.dev === stats.dev;
  });
  if (isSource) return "it is the runbook, or one that it calls";
  return GRAPH_START.test(startOf(file)) ? undefined : "it holds something that is not a graph of rbk's";
}

function save(file: string, drawing: string, runbook: ValidRunbook): void {
  try {
    const objection = objectionTo(file, runbook);
    if (objection) throw new Error(`${objection}; give --out another name`);
    saveFile(file, drawing);
  } catch (error) {
    throw new UsageError(`cannot write ${quote(file)}: ${causeOf(error)}`);
  }
}

/** A run is drawn on the runbook that it pinned. One that is named beside it must be that one, or a later state of it. */
async function traceOf(run: string, name: string | undefined, { from }: GraphFlags) {
  const { supervisorFor } = await import("../run/supervisor.js");
  const trace = await supervisorFor().trace(run);
  if (name === undefined) return trace;
  const { runbook: pinned, summary } = trace;
  const file = await resolveRunbook(name);
  const { runbook, source } = validateFile(file, { from });
  if ((runbook ?? source).text === pinned.text) return trace;
  if (identityOf(source.file) !== identityOf(pinned.file) || (runbook && runbook.id !== pinned.id))
    throw new UsageError(
      `run ${summary.run} is of "${pinned.id}" as it was in ${pinned.file}, not of ${quote(name)}; leave the runbook out to draw the run`,
    );
  process.stderr.write(`rbk: ${printable(name)} has changed since the run started; this is the runbook that it ran\n`);
  return trace;
}

export async function graph(name: string | undefined, flags: GraphFlags): Promise<number> {
  const out = flags.out === "-" ? undefined : flags.out;
  const chosen = formatFor(flags.format, out, FORMATS);
  if (!chosen && extname(out ?? "") !== "")
    throw new UsageError(
      `rbk draws SVG and Mermaid, and ${quote(out)} names neither; end it in .svg or .mmd, or give --format`,
    );
  const format = chosen ?? "svg";
  await optimizeLater();
  const draw = async (runbook: ValidRunbook, options?: RunOptions) => {
    const drawing = format === "svg" ? await renderSvg(runbook, options) : renderMermaid(runbook, options);
    if (out === undefined) process.stdout.write(drawing);
    else save(out, drawing, runbook);
    return 0;
  };

  if (flags.run !== undefined) {
    const trace = await traceOf(flags.run, name, flags);
    return draw(trace.runbook, { trace });
  }
  if (name === undefined)
    throw new UsageError("name a runbook to draw, or a run with --run; `rbk list` shows the runbooks");
  const validation = validateFile(await resolveRunbook(name), { from: flags.from });
  return validation.runbook ? draw(validation.runbook) : refuseInvalid(validation, "nothing was drawn");
}
