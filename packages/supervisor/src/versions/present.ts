// A runbook's files as they are now, and what a candidate for them would be.
import { existsSync } from "node:fs";
import { dirname, relative } from "node:path";
import {
  dataOf,
  FileValidator,
  type Format,
  InvalidFileError,
  isMarkdownName,
  libraryNameOf,
  nameOf,
  readSource,
  resolveFile,
  rewriteText,
  SettingsLoader,
  SourceFile,
  series,
  sourcesOf,
  UsageError,
  type Validation,
  type ValidRunbook,
} from "rbk/validator";
import { testFileFor, testsBeside } from "../testing/find.js";
import { type Identity, identify } from "./digest.js";
import { SecretFinder } from "./secrets.js";

export type Environment = Readonly<Record<string, string | undefined>>;

export type Valid = Validation & { runbook: ValidRunbook };

export class Present {
  /** Absent if the file is. */
  readonly validation?: Validation;
  readonly identity?: Identity;
  readonly testFile: string;
  readonly tests?: string;
  readonly isStrict: boolean;
  readonly #validator: FileValidator;

  constructor(
    readonly file: string,
    private readonly env: Environment,
    from?: Format,
  ) {
    const settings = new SettingsLoader(env);
    this.isStrict = settings.forFolders(dirname(file)).strict;
    this.#validator = new FileValidator({ settings, from });
    if (existsSync(file)) this.validation = this.#validator.validate(this.name, readSource(this.name));
    this.identity = this.runbook && identify(this.runbook);
    const beside = testsBeside(this.name);
    if (beside.length > 1)
      throw new UsageError(`${this.name} has several test files, ${series(beside, "and")}; keep one`);
    this.testFile = beside[0] ?? testFileFor(this.name);
    this.tests = beside[0] && readSource(beside[0]).text;
  }

  /** For messages. */
  get name(): string {
    return relative("", this.file);
  }

  get runbook(): ValidRunbook | undefined {
    return this.validation?.runbook;
  }

  /** Of Markdown, its translation. */
  get text(): string | undefined {
    return this.runbook?.text ?? this.validation?.source.text;
  }

  secrets(candidate?: ValidRunbook): SecretFinder {
    return new SecretFinder(this.env, [...(this.runbook?.inputs ?? []), ...(candidate?.inputs ?? [])]);
  }

  refuseUnwritable(): void {
    const library = libraryNameOf(this.file);
    if (library)
      throw new UsageError(
        `${library} ships with rbk, and is not changed in place; make your own with \`rbk new <id> --copy ${library}\`, and change that`,
      );
    if (this.validation?.translation || isMarkdownName(this.file))
      throw new UsageError(
        `rbk does not rewrite ${this.name}, which is not in its own format; edit it and use \`rbk versions approve\`, or make YAML of it with \`rbk import\``,
      );
  }

  /** A version as it was. Its text is in rbk's own format whatever this file's is, and `calleeText` has those that it called. */
  earlier(text: string, calleeText: (name: string) => string | undefined): ValidRunbook | undefined {
    const name = this.validation?.translation ? `${this.name}.yaml` : this.name;
    const validator = new FileValidator({
      settings: new SettingsLoader(this.env),
      resolve(reference, from) {
        const now = resolveFile(reference, from);
        if ("fault" in now || isMarkdownName(now.file)) return now;
        const kept = calleeText(nameOf(now.file, dirname(name)));
        return kept === undefined ? now : new SourceFile(now.file, kept);
      },
    });
    return validator.validate(name, new SourceFile(name, text)).runbook;
  }

  /** A text as if it were in this file. Throws an `InvalidFileError`, whose diagnostics call the text `origin`. */
  validate(text: string, origin = this.name): Valid {
    const validation = this.#validator.validate(this.name, new SourceFile(this.name, text));
    if (validation.runbook) return validation as Valid;
    const diagnostics = validation.diagnostics.map((diagnostic) => ({ ...diagnostic, file: origin }));
    throw new InvalidFileError(diagnostics, [new SourceFile(origin, text)]);
  }

  valid(): Valid {
    const { validation } = this;
    if (!validation) throw new UsageError(`there is no file ${this.name}`);
    if (!validation.runbook) throw new InvalidFileError(validation.diagnostics, sourcesOf(validation));
    return validation as Valid;
  }

  /** The very bytes that would be written: this file, changed no more than it must be to mean what `text` does. */
  rewritten(text: string, origin?: string): Valid {
    const given = this.validate(text, origin);
    const from = given.source;
    const written = rewriteText(this.valid().source, dataOf(from), { from });
    return written === from.text ? given : this.validate(written);
  }

  /** New tests, with the line ends and byte order mark of the file that they replace. */
  savedLikeTests(text: string): string {
    if (this.tests === undefined) return text;
    const mark = this.tests.startsWith("\ufeff") ? "\ufeff" : "";
    return mark + text.replace(/^\ufeff/, "").replace(/\r?\n/g, this.tests.includes("\r\n") ? "\r\n" : "\n");
  }
}
