// The secrets of one recording: learning them, and taking them out of commands and output.
import { randomBytes } from "node:crypto";
import { isCredential, MASK, Redactor } from "rbk/supervisor";
import { isCredentialName, loadAssembly } from "rbk/validator";
import { type Fingerprint, fingerprintOf, recall, withDecodings } from "./fingerprint.js";
import { type Edit, edited, indexesOf, type Literal, MARK, markOf, readLine, replacing, UNKNOWN } from "./literals.js";
import { findSecrets, nameAfter, printsSecrets } from "./secret-places.js";

export interface SecretOptions {
  /** The environment of the work. The values of its credentials are secrets. */
  env?: Readonly<Record<string, string | undefined>>;
  /** The user's own RE2 expressions for secrets. */
  patterns?: readonly string[];
}

export interface StoredSecret {
  /** Of its input. */
  name: string;
  /** The variable that a run reads it from. */
  env: string;
  startsWithDash?: boolean;
  fingerprint?: Fingerprint;
}

/** A shorter secret turns up by chance, so it is taken out only where it was recognised. */
const SHORTEST = 4;
/** The same for one that is only a guess: from the environment, or from the shape of some output. */
const SHORTEST_GUESS = 6;
const MOST_SEARCHED = 256 * 1024;
/** Output may list any number of tokens. Past this, they are masked by their shape alone. */
const MOST_FROM_ONE_TEXT = 20;

export const inputName = (text: string): string =>
  loadAssembly()
    .slug(text.replace(/([a-z])([A-Z])/g, "$1 $2"))
    .replaceAll("-", "_")
    .replace(/^(?=\d)/, "_");

export class Secrets {
  readonly #redactor: Redactor;
  readonly #salt: string;
  readonly #all: StoredSecret[];
  readonly #byValue = new Map<string, StoredSecret>();
  /** Those that an earlier process knew, and this one has not met. */
  readonly #forgotten: Set<StoredSecret>;
  /** A later process has the environment too, so these need no fingerprint. */
  readonly #ofEnvironment = new Set<StoredSecret>();
  /** The last text that each variable was given. A later use may show it to be a secret. */
  readonly #assigned = new Map<string, string>();
  readonly #names;

  constructor({ env = {}, patterns }: SecretOptions, stored?: { salt: string; secrets: StoredSecret[] }) {
    this.#redactor = new Redactor({ patterns });
    this.#salt = stored?.salt ?? randomBytes(12).toString("base64url");
    this.#all = (stored?.secrets ?? []).map((secret) => ({ ...secret }));
    this.#forgotten = new Set(this.#all.filter(({ fingerprint }) => fingerprint));
    this.#names = new (loadAssembly().UniqueNames)(
      "_",
      this.#all.map(({ name }) => name),
    );
    for (const [name, value = ""] of Object.entries(env).sort()) {
      if (value.trim().length < SHORTEST_GUESS || !isCredential(name, value) || !isCredentialName(name)) continue;
      const earlier = this.#all.find((secret) => secret.env === name && !secret.fingerprint);
      if (earlier) this.#know(value, earlier);
      this.#ofEnvironment.add(this.add(value, name, name));
    }
  }

  add(value: string, wanted: string, variable?: string): StoredSecret {
    this.#recall(value);
    const known = this.#byValue.get(value);
    if (known) return known;
    const secret = this.#named(wanted, variable, value);
    if (value.startsWith("-")) secret.startsWithDash = true;
    this.#know(value, secret);
    for (const inner of partsOf(value)) if (inner !== value) this.add(inner, wanted);
    return secret;
  }

  #named(wanted: string, variable: string | undefined, value = MASK): StoredSecret {
    const isTelling = (text: string) =>
      inputName(text) === "" || (value.length >= SHORTEST && text.toLowerCase().includes(value.toLowerCase()));
    const base = inputName([wanted, "secret", "credential"].find((text) => !isTelling(text)) as string);
    const name = this.#names.take(base);
    const secret = { name, env: variable && name === base && !isTelling(variable) ? variable : name.toUpperCase() };
    this.#all.push(secret);
    return secret;
  }

  #know(value: string, secret: StoredSecret): void {
    this.#byValue.set(value, secret);
    if (value.trim().length >= SHORTEST) this.#redactor.addSecret(value);
  }

  #recall(text: string): void {
    const searched = this.#forgotten.size === 0 ? "" : withDecodings(text);
    for (const secret of this.#forgotten) {
      const value = recall(searched, secret.fingerprint as Fingerprint, this.#salt);
      if (value === undefined) continue;
      this.#forgotten.delete(secret);
      this.#know(value, secret);
    }
  }

  /** Gives the command with a mark for each secret that it gives away itself. What `wasPrinted` openly is taken for an id. */
  learnFromCommand(
    given: string,
    stdout: string,
    wasPrinted: (word: string) => boolean,
  ): { command: string; printsSecrets: boolean } {
    const line = readLine(given);
    this.#recall([given, ...line.literals.map(({ text }) => text)].join("\n"));
    const found = findSecrets(given, this.#redactor, line).filter(
      ({ isGuess, value }) => !isGuess || !wasPrinted(value),
    );
    for (const { text } of line.literals) {
      const [, variable, value] = /^([A-Za-z_]\w*)=([^\0]+)$/.exec(text) ?? [];
      if (variable && value) this.#assigned.set(variable, value);
    }
    const marks = new Map<number, [string, StoredSecret]>();
    // The longest at one place is the secret, and the others are parts of it.
    for (const { value, name, variable, start } of found.sort((a, b) => b.value.length - a.value.length)) {
      if (value === UNKNOWN) {
        const held = this.#assigned.get(name);
        if (held && held !== MASK) this.add(held, name, variable);
        continue;
      }
      // What was masked before it came here is a secret of unknown value.
      const secret =
        value === MASK
          ? this.#withheld(name, variable)
          : value.includes(MASK)
            ? undefined
            : this.add(value, name, variable);
      if (secret && !marks.has(start)) marks.set(start, [value, secret]);
    }
    for (const { text } of line.literals) this.#learnReplacement(text);
    const edits = line.literals.flatMap((word) => {
      const own: Edit[] = [];
      for (let at = 0; at < word.text.length && marks.size > 0; at++) {
        const [value, secret] = marks.get(word.places[at]?.start ?? -1) ?? [];
        if (!value || !secret || !word.text.startsWith(value, at)) continue;
        own.push(...replacing(word, at, at + value.length, markOf(secret.name)));
        at += value.length - 1;
      }
      return own;
    });
    const command = edited(given, edits);
    const prints = printsSecrets(edits.length > 0 ? readLine(command) : line, command);
    const printed = stdout.trim();
    if (
      prints &&
      printed.length >= SHORTEST_GUESS &&
      /^\S{1,4096}$/.test(printed) &&
      !/^secrets?\/|^[[{]/.test(printed)
    )
      this.add(printed.replace(/^"(.*)"$/, "$1"), "secret");
    return { command, printsSecrets: prints };
  }

  /** What `s/old/new/` puts in the place of a secret is one too. */
  #learnReplacement(script: string): void {
    const [, , old = "", replacement = ""] = /^s([/|#,@:])(.+?)\1(.+?)\1\w*$/.exec(script) ?? [];
    const secret = this.#byValue.get(old.replace(/\\(\W)/g, "$1"));
    if (secret && !replacement.includes(UNKNOWN)) this.add(replacement, `new_${secret.name}`);
  }

  #withheld(wanted: string, variable: string | undefined): StoredSecret {
    return (
      this.#all.find(({ name, fingerprint }) => name === inputName(wanted) && !fingerprint) ??
      this.#named(wanted, variable)
    );
  }

  learnFromText(whole: string): void {
    const text = whole.slice(0, MOST_SEARCHED);
    this.#recall(text);
    for (const [start, end] of this.#redactor.shapesIn(text).slice(0, MOST_FROM_ONE_TEXT)) {
      const value = text.slice(start, end).replace(/^(?:Bearer|Basic) /, "");
      if (value.length < SHORTEST_GUESS || /\s|^[~.]?\/|^[<$*]/.test(value) || value.includes(MASK)) continue;
      const { name, variable } = nameAfter(text.slice(Math.max(0, start - 100), start), "");
      this.add(value, name, variable);
    }
  }

  /** The command with a mark for each secret that stands in it as it is, and a mask for any in another form. */
  lift(command: string): string {
    const holds = (word: Literal) => this.#redactor.holdsSecret(word.text);
    if (this.#byValue.size === 0) return command;
    const marked = edited(
      command,
      readLine(command)
        .literals.filter(holds)
        .flatMap((word) => this.#marksIn(word)),
    );
    // Quotes may split a secret so that only the word shows it.
    const split = readLine(marked).literals.filter(
      (word) =>
        holds(word) && !this.#redactor.holdsSecret(marked.slice(word.places[0]?.start, word.places.at(-1)?.end)),
    );
    return edited(
      marked,
      split.flatMap((word) => replacing(word, 0, word.text.length, MASK)),
    )
      .split(MARK)
      .map((piece, index) => (index % 2 === 1 ? markOf(piece) : this.maskKnown(piece)))
      .join("");
  }

  #marksIn(word: Literal): Edit[] {
    const values = [...this.#byValue.keys()].filter((value) => value.length >= SHORTEST && word.text.includes(value));
    const edits: Edit[] = [];
    let { text } = word;
    for (const value of values.sort((a, b) => b.length - a.length)) {
      const mark = markOf((this.#byValue.get(value) as StoredSecret).name);
      for (const at of indexesOf(text, value)) edits.push(...replacing(word, at, at + value.length, mark));
      text = text.replaceAll(value, "\0".repeat(value.length));
    }
    return edits;
  }

  mask(text: string): string {
    return this.#redactor.text(text);
  }

  maskKnown(text: string): string {
    return this.#redactor.secretsOnly(text);
  }

  /** Without fingerprints, which take time to make. */
  get all(): readonly StoredSecret[] {
    return this.#all;
  }

  toStored(): { salt: string; secrets: StoredSecret[] } {
    for (const [value, secret] of this.#byValue)
      if (value.trim().length >= SHORTEST && !this.#ofEnvironment.has(secret))
        secret.fingerprint ??= fingerprintOf(value, this.#salt);
    return { salt: this.#salt, secrets: this.#all.map((secret) => ({ ...secret })) };
  }
}

/** What else a secret gives away: itself decoded, and the password of a `user:password`. */
function partsOf(value: string): string[] {
  const decoded = /^[A-Za-z\d+/]{8,}={0,2}$/.test(value)
    ? Buffer.from(value, "base64").toString("latin1").replace(/\n$/, "")
    : "";
  const unescaped = value.replace(/%([2-7][\da-f])/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
  const parts = /^[ -~]+$/.test(decoded) ? [decoded.replace(/^[\w.@-]+:/, "")] : [];
  return [...parts, unescaped].filter((part) => part.length >= SHORTEST_GUESS);
}
