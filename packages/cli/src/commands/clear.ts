import { statSync } from "node:fs";
import {
  causeOf,
  clearOutputs,
  count,
  type Format,
  isMarkdownName,
  printable,
  readSource,
  replaceFile,
  sourcesOf,
  UsageError,
  validateFile,
} from "rbk/validator";
import { filesIn } from "./validate.js";

/** Removes stored output from each file of these runbooks, valid or not. */
export async function clear(paths: string[], { dryRun, from }: { dryRun?: boolean; from?: Format }): Promise<number> {
  let exitCode = 0;
  const complain = (message: string) => {
    process.stderr.write(`rbk: ${printable(message)}\n`);
    exitCode = 2;
  };
  const runbooks = await filesIn(paths, complain);
  const files = new Set(
    runbooks.flatMap((runbook) => {
      const validation = validateFile(runbook, { from });
      // A YAML runbook has none, whatever its text holds.
      return validation.translation || isMarkdownName(runbook) ? sourcesOf(validation).map(({ file }) => file) : [];
    }),
  );
  let hasCleared = false;
  for (const file of files) {
    try {
      if (!statSync(file).isFile()) throw new UsageError("it is not a regular file");
      const before = readSource(file);
      const { source, outputs } = clearOutputs(before);
      if (outputs.length === 0) continue;
      if (!dryRun) replaceFile(file, before.text, source.text);
      process.stdout.write(
        printable(`${file}: ${dryRun ? "would remove" : "removed"} the output of ${count(outputs.length, "block")}\n`),
      );
      hasCleared = true;
    } catch (error) {
      complain(`cannot clear ${file}: ${causeOf(error)}`);
    }
  }
  if (!hasCleared && exitCode === 0) process.stdout.write("There is no stored output to remove.\n");
  return exitCode;
}
