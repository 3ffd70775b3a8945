import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { renderYaml } from "rbk/render";
import {
  causeOf,
  errorCode,
  FileValidator,
  type Format,
  InvalidFileError,
  identityOf,
  isMarkdownName,
  neighboursOf,
  readSource,
  relocate,
  resolveFile,
  SettingsLoader,
  sourcesOf,
  UsageError,
  type Validation,
  Validator,
  validateRunbook,
} from "rbk/validator";
import { withoutCommands } from "../diagnostics/github.js";
import { formatPretty } from "../diagnostics/pretty.js";
import { safeJson } from "../diagnostics/report.js";
import { oneLine, unexpected } from "../diagnostics/text.js";
import { testsLeft, whereToSave } from "../import/advice.js";
import { type Job, jobsFor, STANDARD_INPUT } from "../import/jobs.js";
import { describeSteps, formatNotes, formatSummary, placed, type Result } from "../import/report.js";
import { RUNBOOK_SCHEMA, withSchema } from "../schema-line.js";
import { styleFor } from "../style.js";
import { optimizeLater } from "../v8-flags.js";

interface ImportFlags {
  from?: Format;
  out?: string;
  json?: boolean;
}

export async function importRunbooks(path: string, flags: ImportFlags): Promise<number> {
  await optimizeLater();
  const { jobs, passedOver, problems } = jobsFor(path, flags.out === "-" ? undefined : flags.out);
  const importer = new Importer(jobs, flags);
  for (const problem of problems) importer.complain(problem);
  const results = jobs.map((job) => importer.resultOf(job));
  const unread = passedOver.filter((file) => !importer.read.has(resolve(file)));
  if (flags.json) process.stdout.write(`${safeJson({ results, passedOver: unread, problems })}\n`);
  else if (flags.out !== undefined && jobs.length + unread.length > 1)
    importer.tell(formatSummary(results, unread, flags.out));
  const has = (wanted: Result["status"]) => results.some(({ status }) => status === wanted);
  return problems.length > 0 || has("refused") ? 2 : has("invalid") ? 1 : 0;
}

class Importer {
  /** The files that went into some runbook. */
  readonly read = new Set<string>();
  readonly #settings = new SettingsLoader();
  readonly #style = styleFor(process.stderr);
  readonly #results = new Map<Job, Result>();
  readonly #jobs: Map<string, Job>;
  readonly #validator: FileValidator;

  constructor(
    jobs: readonly Job[],
    private readonly flags: ImportFlags,
  ) {
    // A fault in the user's own settings would be a fault for every file.
    this.#settings.forFolders();
    this.#jobs = new Map(jobs.map((job) => [identityOf(job.file), job]));
    this.#validator = new FileValidator({ from: flags.from, settings: this.#settings });
  }

  /** What went wrong is on standard error in every format. */
  complain(problem: string): void {
    process.stderr.write(withoutCommands(`rbk: ${oneLine(problem)}\n`));
  }

  tell(text: string): void {
    if (!this.flags.json) process.stderr.write(withoutCommands(text));
  }

  /** Imports a file, unless its caller has had that done. No fault in it stops the others. */
  resultOf(job: Job): Result {
    const known = this.#results.get(job);
    if (known) return known;
    const result: Result = { file: job.file, status: "refused", notes: [], diagnostics: [] };
    this.#results.set(job, result);
    try {
      this.#import(job, result);
    } catch (error) {
      if (error instanceof InvalidFileError) {
        Object.assign(result, { status: "invalid", diagnostics: error.diagnostics });
        this.tell(formatPretty(error.diagnostics, error.sources, this.#style));
        result.problem = `${job.file} does not make a valid runbook, so it was not imported`;
      } else if (error instanceof UsageError) result.problem = error.message;
      else if (process.env.RBK_DEBUG) throw error;
      else result.problem = `cannot import ${job.file}: ${unexpected(error)}`;
      this.complain(result.problem);
    }
    return result;
  }

  #import({ file, out }: Job, result: Result): void {
    const validation = this.#validate(file);
    const { runbook, translation, diagnostics } = validation;
    for (const source of sourcesOf(validation)) this.read.add(resolve(source.file));
    if (!runbook) throw new InvalidFileError(diagnostics, sourcesOf(validation));
    if (!translation) throw new UsageError(`${file} is in rbk's own format already`);

    const folder = out === undefined ? dirname(runbook.file) : dirname(resolve(out));
    const moved = relocate(runbook, translation, folder, (callee) => this.#importOf(callee));
    const text = withSchema(renderYaml(moved.runbook), RUNBOOK_SCHEMA, folder);
    if (out !== undefined) {
      if (moved.notes.length > 0) this.#refuseIfBroken(text, file, out);
      create(out, text);
    } else if (this.flags.json) result.runbook = moved.runbook;
    else process.stdout.write(text);

    const advice = out === undefined ? whereToSave(runbook, translation) : testsLeft(validation.source, out);
    const notes = [...translation.notes, ...moved.notes, ...advice].map(placed);
    // A warning that comes from a note is told as that note.
    const warnings = diagnostics.filter(({ message }) => !notes.some((note) => note.message === message));
    Object.assign(result, { status: "imported", format: translation.format, out, notes, diagnostics: warnings });
    this.tell(formatNotes(notes, this.#style) + formatPretty(warnings, translation.sources, this.#style));
    const outcome = `read as ${translation.format}${out === undefined ? "" : `, and written to ${out}`}`;
    this.tell(`${this.#style.bold(oneLine(`${file}: ${outcome}: ${describeSteps(moved.runbook)}`))}\n`);
  }

  #validate(file: string): Validation {
    if (!this.flags.from && !isMarkdownName(file) && !/\.(ya?ml|json)$/i.test(file))
      throw new UsageError(`${file} is not named as Markdown; give its format with --from, such as --from plain`);
    if (file !== STANDARD_INPUT) return this.#validator.validate(file);
    const options = { ...this.#settings.forFolders("."), from: this.flags.from, resolve: resolveFile };
    return new Validator(options).validate(readSource(file, 0));
  }

  /** A caller names a callee's import only if this command wrote it. */
  #importOf(file: string): string | undefined {
    const job = this.#jobs.get(identityOf(file));
    const out = job && this.resultOf(job).out;
    return out && resolve(out);
  }

  #refuseIfBroken(text: string, file: string, out: string): void {
    const options = {
      ...this.#settings.forFolders(dirname(file)),
      file: out,
      resolve: resolveFile,
      neighbours: neighboursOf,
    };
    const fault = validateRunbook(text, options).diagnostics.find(({ severity }) => severity === "error");
    if (fault)
      throw new UsageError(`${file} would not be valid at ${out}: ${fault.message}; import it into its own folder`);
  }
}

function create(file: string, text: string): void {
  let descriptor: number | undefined;
  try {
    fs.mkdirSync(dirname(file), { recursive: true });
    descriptor = fs.openSync(file, "wx");
    fs.writeFileSync(descriptor, text);
  } catch (error) {
    // Half a runbook may well be a valid one.
    if (descriptor !== undefined) fs.rmSync(file, { force: true });
    const exists = errorCode(error) === "EEXIST" && (error as { syscall?: string }).syscall === "open";
    throw new UsageError(
      exists ? `${file} already exists, and was left as it is` : `cannot write ${file}: ${causeOf(error)}`,
    );
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
