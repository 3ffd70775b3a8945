import { causeOf, checksOf, SourceFile, UsageError, Validator, type ValidRunbook, withCallees } from "rbk/validator";
import type { RunStarted } from "../core/events.js";
import { DamagedJournalError, sha256 } from "../journal/codec.js";
import { filesOf, identify, readListed } from "../versions/digest.js";

type Pinned = Pick<RunStarted, "digest" | "files" | "sources" | "programs" | "checks_only">;

export function pinSources(runbook: ValidRunbook): Pinned {
  const { checksOnly, programs } = runbook;
  // Each file is read once, so that the digest is of the very bytes that the run is held to.
  const listed = new Map(
    withCallees(runbook)
      .flatMap(filesOf)
      .map((file) => [file, bytesOf(file)]),
  );
  const files = Object.fromEntries(Array.from(listed, ([file, bytes]) => [file, sha256(bytes)]));
  const { digest } = identify(runbook, (file) => listed.get(file) ?? readListed(file));
  const sources = withCallees(checksOnly?.whole ?? runbook).map(({ file, text, steps }) => ({
    file,
    text,
    calls: Object.fromEntries(steps.flatMap(({ call }) => (call ? [[call.reference, call.runbook.file]] : []))),
  }));
  const checks_only = checksOnly && { unproven: [...checksOnly.unproven], not_run: checksOnly.notRun };
  return { digest, files, sources, programs, checks_only };
}

/** The runbook as it was when the run started, whatever has become of its files. */
export function pinnedRunbook({ run, sources, programs, checks_only, inputs }: RunStarted): ValidRunbook {
  const byFile = new Map(sources.map((source) => [source.file, source]));
  const sourceOf = (file = "") => new SourceFile(file, byFile.get(file)?.text ?? "");
  const validator = new Validator({
    isTranslated: true,
    programs: programs as ValidRunbook["programs"],
    resolve: (reference, from) => sourceOf(byFile.get(from)?.calls[reference]),
  });
  const { runbook, diagnostics } = validator.validate(sourceOf(sources[0]?.file));
  if (runbook) {
    const pinned = checks_only ? checksOf(runbook, checks_only.unproven) : runbook;
    const misfit = pinned.inputs.find(({ name, list }) => !fits(inputs[name], list !== undefined));
    if (!misfit) return pinned;
    throw new DamagedJournalError(`the journal of ${run}`, 1, `its input "${misfit.name}" does not fit its runbook`);
  }
  const fault = diagnostics.find(({ severity }) => severity === "error")?.message;
  throw new UsageError(
    `this rbk finds a fault in the runbook of run ${run} (${fault}); go on with the rbk that started it, or see what was done with \`rbk log\``,
  );
}

/** A secret is stored as a key, whether it is a list or not. */
const fits = (held: RunStarted["inputs"][string] | undefined, isList: boolean) =>
  Array.isArray(held) ? isList : typeof held === "object" || (held !== undefined && !isList);

function bytesOf(file: string): Buffer {
  try {
    return readListed(file);
  } catch (error) {
    throw new UsageError(`the runbook lists ${file} under \`files\`, and it cannot be read: ${causeOf(error)}`);
  }
}

export function refuseChangedFiles(pinned: RunStarted["files"], files = Object.keys(pinned)): void {
  const changed = files.find((file) => sha256(bytesOf(file)) !== pinned[file]);
  if (changed)
    throw new UsageError(
      `${changed} has changed since the run started; put it back and resume, or abort the run and start a new one`,
    );
}
