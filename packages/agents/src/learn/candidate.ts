// The runbook as it would be. It takes in an edit only if the result is valid, no wider, and still passes its tests.
import { examine, isTypedInTests, type Present } from "rbk/supervisor";
import {
  dataOf,
  diffRunbooks,
  FileValidator,
  quote,
  type Runbook,
  rewriteText,
  type SettingsLoader,
  SourceFile,
  UsageError,
  type Validation,
  type ValidRunbook,
} from "rbk/validator";
import type { Edit, Fields } from "./finding.js";

type Valid = Validation & { runbook: ValidRunbook };

/** Through JSON, so that what an alias shares is changed in one place only. */
const copyOf = <T>(...read: Parameters<typeof dataOf>): T => JSON.parse(JSON.stringify(dataOf(...read)));
const AS_TESTS = { isTyped: isTypedInTests };

export interface Refusal {
  refusal: string;
  /** The reason for each step that would be widened. */
  bySteps?: Map<string | undefined, string>;
}

export class Candidate {
  /** The text of the test file, if it has one. */
  tests: string | undefined;
  readonly #validator: FileValidator;
  readonly #name: string;
  readonly #base: Valid;
  #now: Valid;
  #wereTestsPassing: Promise<boolean> | undefined;

  constructor(
    private readonly present: Present,
    settings: SettingsLoader,
  ) {
    const { runbook, translation } = present.valid();
    this.#validator = new FileValidator({ settings });
    this.#name = translation ? `${present.name}.yaml` : present.name;
    this.#base = this.#now = this.#validate(runbook.text) as Valid;
    this.tests = present.tests;
  }

  get text(): string {
    return this.#now.source.text;
  }

  /** As they are declared, and as `rbk validate --fix` would have them. */
  get capabilities(): { declared: readonly string[]; needed: readonly string[] } {
    const [fixed, declared] = [this.#now.fixed(), this.#now.runbook.capabilities];
    const needed = fixed === undefined ? declared : copyOf<Runbook>(new SourceFile(this.#name, fixed)).capabilities;
    return { declared, needed: needed ?? [] };
  }

  /** Makes all of the edits or none. Resolves with the notes on them, or with why not. */
  async adopt(edits: readonly Edit[]): Promise<{ notes: string[][] } | Refusal> {
    const data = copyOf<Runbook>(this.#now.source);
    for (const edit of edits) edit.runbook(data);
    try {
      const next = this.#validate(rewriteText(this.#now.source, data));
      const refusal = this.#objectionTo(next);
      if (refusal) return refusal;
      const { tests, notes } = this.#adaptTests(edits);
      const failure = await this.#failureOf(next.runbook as ValidRunbook, tests);
      if (failure) return { refusal: failure };
      [this.#now, this.tests] = [next as Valid, tests];
      return { notes };
    } catch (error) {
      if (error instanceof UsageError) return { refusal: error.message };
      throw error;
    }
  }

  #validate(text: string): Validation {
    return this.#validator.validate(this.#name, new SourceFile(this.#name, text));
  }

  #objectionTo({ runbook, diagnostics }: Validation): Refusal | undefined {
    const error = diagnostics.find(({ severity }) => severity === "error");
    if (!runbook) return { refusal: `it would not be valid: ${error?.message}` };
    const { changes, widens } = diffRunbooks(this.#base.runbook, runbook);
    if (widens) {
      const wider = changes.filter(({ direction }) => direction === "wider");
      const reasons = wider.map(({ step, text }) => [step, `it would widen the runbook: ${text}`] as const);
      return { refusal: reasons[0]?.[1] ?? "it would widen the runbook", bySteps: new Map(reasons) };
    }
    // A capability that has just become unused goes next.
    const warning = diagnostics.find(
      ({ rule, message }) =>
        rule !== "unused-capability" && !this.#base.diagnostics.some((old) => old.message === message),
    );
    return this.present.isStrict && warning
      ? { refusal: `the settings are strict, and ${warning.message}` }
      : undefined;
  }

  #adaptTests(edits: readonly Edit[]): { tests?: string; notes: string[][] } {
    if (this.tests === undefined || !edits.some(({ tests }) => tests)) return { tests: this.tests, notes: [] };
    const source = new SourceFile(this.present.testFile, this.tests);
    const data = copyOf<Fields>(source, AS_TESTS);
    try {
      const notes = edits.map((edit) => edit.tests?.(data) ?? []);
      return { tests: rewriteText(source, data, AS_TESTS), notes };
    } catch (error) {
      // Nothing has vouched for the shape of the file.
      if (error instanceof TypeError) throw new UsageError(`${source.file} is not valid; see \`rbk test\``);
      throw error;
    }
  }

  async #failureOf(runbook: ValidRunbook, tests?: string): Promise<string | undefined> {
    if (tests === undefined) return undefined;
    const run = (book: ValidRunbook, text: string) => examine(book, new SourceFile(this.present.testFile, text));
    const result = await run(runbook, tests);
    if (result.passed) return undefined;
    this.#wereTestsPassing ??= run(this.#base.runbook, this.present.tests as string).then(({ passed }) => passed);
    if (!(await this.#wereTestsPassing))
      return `the tests in ${this.present.testFile} fail as they are; mend them first`;
    const [failure] = result.failures;
    return `the test ${quote(failure?.name)} would fail: ${failure?.cause}`;
  }
}
