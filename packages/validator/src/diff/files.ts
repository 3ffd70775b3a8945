import { basename, dirname, posix, resolve } from "node:path";
import type { ValidRunbook } from "../model/runbook.js";
import { hasUnknownPart } from "../model/scope.js";
import { type Comparison, widerIf } from "./comparison.js";

const listedBy = ({ files }: ValidRunbook) => new Set(files.map((name) => posix.normalize(name)));

/** Programs that its commands name by a relative path, listed or not. */
const scriptsOf = ({ steps }: ValidRunbook) =>
  steps.flatMap(({ command, cwd = "." }) =>
    (command?.analysis.commands ?? []).flatMap(({ program, local }) =>
      local && program.includes("/") && !program.startsWith("/") ? posix.join(cwd, program) : [],
    ),
  );

type Sides = Record<"before" | "after", { runbook: ValidRunbook }> & Pick<Comparison, "options" | "reportOn">;

export function compareFiles({ before, after, options, reportOn }: Sides): void {
  const report = reportOn();
  const [was, is] = [listedBy(before.runbook), listedBy(after.runbook)];
  const { steps } = after.runbook;
  const mayUseAny = steps.some(({ kind, command }) => kind === "task" || (command && hasUnknownPart(command.analysis)));
  const mentions = JSON.stringify(steps.map(({ command, instruction }) => [command?.run, command?.env, instruction]));
  for (const name of new Set([...was, ...is, ...scriptsOf(after.runbook)])) {
    const [from, to] = [before, after].map(({ runbook }) => resolve(dirname(runbook.file), name)) as [string, string];
    if (was.has(name) && !is.has(name)) {
      const isUsed = mayUseAny || mentions.includes(basename(name));
      report("files", widerIf(isUsed), `${name} is no longer listed under files, so a run does not pin it`);
    } else if (is.has(name) && !was.has(name)) report("files", "neutral", `${name} is now listed under files`);

    if (!options.files) {
      if (is.has(name) && from !== to) report("files", "wider", `the contents of ${name} were not compared`);
      continue;
    }
    const [old, digest] = [options.files.before(from), options.files.after(to)];
    if (old === digest || (digest === undefined && !is.has(name))) continue;
    const text = digest === undefined ? "cannot be read" : old === undefined ? "is new" : "has other contents";
    report("files", "wider", `the file ${name} ${text}`);
  }
}
