// Each step has a shell of its own. This keeps what the page's one shell would hold, and hands it to each block.
import { globMatches } from "../../catalog/patterns.js";
import { isCredentialName } from "../../values/credentials.js";
import type { CommandPart, Origin } from "../outline.js";
import type { Carrier } from "./carrier.js";
import { type Line, Replay } from "./replay.js";
import type { Change, Script } from "./script.js";
import { type Piece, shellWord, templateOf, wordsIn } from "./words.js";
import type { Workshop } from "./workshop.js";

interface Binding {
  /** `lost` is a value that rbk cannot hand on. */
  value: Piece[] | "unset" | "lost";
  /** `wanted`: only to a program that may read it. */
  exported: boolean | "wanted";
  order: number;
  /** It is an input or a declared capture, and so reaches an isolated block too. */
  isGiven?: boolean;
  isRead?: boolean;
  /** Says that a later block cannot do without it. */
  require?(): void;
}

/** What a block gets from the blocks before it. */
export interface Handover {
  prelude: string[];
  env: Record<string, string>;
  cwd?: string;
  /** For a person: each value that the block mentions. */
  shown: string[];
  /** Why it cannot be given all that it relies on. */
  obstacle?: string;
}

/** Every step has these, or bash sets them. */
const STEADY = /^(HOME|PATH|USER|RBK_SCRATCH)$/;
const NEVER_INPUT =
  /^(_|HOME|PATH|USER|LOGNAME|(OLD)?PWD|SHELL|SHELLOPTS|SHLVL|TERM|TMPDIR|TZ|LANG(UAGE)?|LC_\w+|XDG_\w+|SSH_\w+|SUDO_\w+|EDITOR|VISUAL|PAGER|DISPLAY|COLUMNS|LINES|HOSTNAME|(HOST|OS|MACH)TYPE|S?RANDOM|SECONDS|LINENO|E?UID|GROUPS|PPID|EPOCH\w+|PIPESTATUS|OPT(IND|ARG|ERR)|IFS|REPLY|MAPFILE|FUNCNAME|DIRSTACK|PS[0-4]|BASH\w*|RBK_\w+|LD_LIBRARY_PATH|(PYTHON|CLASS|MAN|GO)PATH)$/;
const LONGEST_VALUE = 4096;
/** Of variables, of functions, and of commands to repeat. Without a limit, a runbook would grow as the square of its page. */
const MOST_HANDED_ON = 64;
export const TOO_MUCH = `it relies on more than ${MOST_HANDED_ON} things that earlier blocks set`;

export class Session {
  readonly #variables = new Map<string, Binding>();
  readonly #exported = new Set<string>();
  readonly #functions = new Map<string, string>();
  readonly #replay: Replay;
  #obstacle: string | undefined;
  #order = 0;
  /** Whether it holds more than the inputs, which alone are sure to be there for a rollback. */
  hasState = false;

  constructor(private readonly shop: Workshop) {
    this.#replay = new Replay((text) => shop.holdsSecret(text));
    for (const { name, isVariable } of shop.outline.inputs) if (isVariable) this.give(name, `{{inputs.${name}}}`);
  }

  give(name: string, template: string, isExported = true): void {
    this.hasState ||= template.startsWith("{{steps.");
    const exported = isExported && (this.shop.holdsSecret(template) ? "wanted" : true);
    this.#variables.set(name, { value: [template], exported, order: this.#order++, isGiven: true });
  }

  /** A variable's value, as a key of a step holds it. */
  templateOf(name: string): string | undefined {
    const value = this.#variables.get(name)?.value;
    return Array.isArray(value) ? templateOf(value) : undefined;
  }

  /** The block, after the functions that it calls and that earlier blocks defined. Undefined if they are too many. */
  withFunctions({ run, isolated }: CommandPart): string | undefined {
    const wanted = isolated || this.#functions.size === 0 ? new Set<string>() : wordsIn(run);
    const definitions: string[] = [];
    for (const name of wanted) {
      const text = this.#functions.get(name);
      if (text === undefined || run.includes(text)) continue;
      if (definitions.push(text) > MOST_HANDED_ON) return undefined;
      for (const word of wordsIn(text)) wanted.add(word);
    }
    return [...definitions, run].join("\n");
  }

  /** The variables that a block needs and that nothing is seen to set. `areInFile`: a file that is read may set them. */
  unsetIn({ needs, changes }: Script, { env = {} }: CommandPart): { names: string[]; areInFile: boolean } {
    const isUnset = (name: string) =>
      !this.#variables.has(name) && !Object.hasOwn(env, name) && !NEVER_INPUT.test(name);
    const readsFile = changes.some((change) => change.kind === "setting" && !/^(umask|alias)$/.test(change.program));
    return { names: [...needs].filter(isUnset), areInFile: readsFile || this.#replay.readsFile };
  }

  /** Gives the way to take it back. */
  invent(name: string, at: Origin, exported: Binding["exported"] = "wanted"): () => void {
    const isNew = !this.shop.values.inputs.has(name);
    const env = name === name.toUpperCase() ? name : undefined;
    const template = this.shop.values.addInput({ name, at, env, secret: isCredentialName(name) });
    this.#variables.set(name, { value: [template], exported, order: this.#order++ });
    return () => {
      this.#variables.delete(name);
      if (isNew) this.shop.values.inputs.delete(name);
    };
  }

  /** `script` is absent for another shell. `wanted` has the patterns of the variables that the block's programs read. */
  handover(part: CommandPart, script: Script | undefined, wanted: readonly string[] = []): Handover {
    if (part.ignoresMoves) this.#replay.forgetMoves();
    const mentioned = wordsIn(script?.text ?? part.run);
    const result: Handover = { prelude: [], env: {}, shown: [], obstacle: part.isolated ? undefined : this.#obstacle };
    const lines: Line[] = [];
    let inherited = 0;
    for (const [name, binding] of this.#variables) {
      const { value, exported, order } = binding;
      if (binding.isGiven && part.takes?.includes(name) === false) continue;
      const isMentioned = mentioned.has(name) && !script?.owns.has(name);
      const isInherited =
        (script?.runsPrograms ?? true) &&
        (exported === true || (exported === "wanted" && wanted.some((pattern) => globMatches(pattern, name))));
      if (!(isMentioned || isInherited) || (part.isolated && !binding.isGiven) || Object.hasOwn(part.env ?? {}, name))
        continue;
      if (!isMentioned && !binding.isGiven && ++inherited > MOST_HANDED_ON)
        return { prelude: [], env: {}, shown: [], obstacle: TOO_MUCH };
      binding.isRead = true;
      if (script?.needs.has(name) ?? true) binding.require?.();
      const template = Array.isArray(value) ? templateOf(value) : undefined;
      if (isMentioned && template !== undefined && !this.shop.holdsSecret(template))
        result.shown.push(`${name} is ${template}`);
      // The others may be made of what these held at first.
      const place = STEADY.test(name) ? order + this.#order : order;
      if (value === "lost") result.obstacle ??= `the value of \`${name}\` cannot be handed on from an earlier block`;
      else if (value === "unset") lines.push({ text: `unset ${name}`, order });
      else if (template !== undefined && (exported || !script) && !name.startsWith("RBK_") && !this.#replay.readsFile)
        result.env[name] = template;
      else lines.push({ text: `${exported ? "export " : ""}${name}=${shellWord(value)}`, order: place });
    }

    const { lines: repeated = [], folder = undefined } =
      part.isolated || this.#obstacle ? {} : this.#replay.before(part.cwd);
    lines.push(...repeated);
    result.cwd = folder ?? part.cwd;
    if (folder !== undefined) result.shown.push(`the folder is ${folder}`);
    result.prelude = lines.sort((a, b) => a.order - b.order).map(({ text }) => text);
    if (!script && lines.length > 0)
      result.obstacle ??= `only bash can be given \`${result.prelude[0]}\` from an earlier block`;
    return result;
  }

  /** Takes what a block leaves in the shell. What only a run can tell comes from `carrier`. */
  absorb(part: CommandPart, { changes }: Script, carrier: Carrier, isSkippable: boolean): void {
    const { sharesShell } = this.shop.outline;
    if (!sharesShell || part.isolated || part.background) return;
    const own = new Map<string, { value: Binding["value"] | undefined; isSecret?: boolean }>();
    const resolve = (pieces?: Piece[]) =>
      this.#resolve(pieces, part, (name) => (own.has(name) ? own.get(name) : this.#variables.get(name)));
    let hasMoved = false;
    let isAdrift = false;
    const wasMoved = this.#replay.hasMoved(part.cwd);

    this.hasState ||= changes.some((change) => change.kind !== "set" || !change.isLoop);
    for (const change of changes) {
      if (change.kind === "set") {
        // On a plain page, a later `$name` stands for any of the items.
        if (change.isLoop && this.shop.outline.inventsInputs) continue;
        const isSecret =
          isCredentialName(change.name) || this.#touchesSecret(change, (name) => own.get(name)?.isSecret);
        own.set(change.name, { value: resolve(change.value), isSecret });
      } else if (change.kind === "export") {
        this.#exported.add(change.name);
        const binding = this.#variables.get(change.name);
        if (binding) binding.exported = true;
      } else if (change.kind === "unset") own.set(change.name, { value: "unset" });
      else if (change.kind === "array") own.set(change.name, { value: "lost" });
      else if (change.kind === "setting") this.#addSetting(change.program, change.words?.map(resolve), part.at);
      else if (sharesShell !== true) continue;
      else if (change.kind === "function") this.#functions.set(change.name, change.text);
      else if (change.kind === "cd") {
        const to = resolve(change.to);
        hasMoved = true;
        isAdrift ||= !to;
        if (to) this.#replay.move(to, part.cwd, this.#order++);
      }
    }
    if (this.#replay.size > MOST_HANDED_ON) this.#obstacle ??= TOO_MUCH;
    // Where the block may be skipped, only a capture keeps the next one from a folder that was never entered.
    if (hasMoved && (isAdrift || (isSkippable && wasMoved))) {
      const folder = carrier.carry("PWD", false);
      if (folder) this.#replay.move([folder.template], part.cwd, this.#order++);
      else this.#obstacle ??= "the folder of an earlier block cannot be handed on";
    }
    for (const [name, { value, isSecret }] of own)
      this.#bind(name, value, isSecret === true, part, carrier, isSkippable);
  }

  #bind(
    name: string,
    value: Binding["value"] | undefined,
    isSecret: boolean,
    part: CommandPart,
    carrier: Carrier,
    isSkippable: boolean,
  ): void {
    const { outline } = this.shop;
    const before = this.#variables.get(name);
    const exported = this.#exported.has(name) || (before?.value !== "unset" && before?.exported) || value === "unset";
    if (outline.sharesShell === "exports" && !exported) return;
    const replaces =
      Array.isArray(value) && Array.isArray(before?.value) && shellWord(before.value) !== shellWord(value);
    if (
      replaces &&
      outline.inventsInputs &&
      !before?.isRead &&
      !before?.require &&
      !STEADY.test(name) &&
      carrier.isIdle
    ) {
      this.invent(name, part.at, exported || "wanted");
      this.shop.note(
        "guessed",
        part.at,
        `\`${name}\` is set again before it is used, as if these were alternatives, so it is an input`,
      );
      return;
    }
    const isCarried = value === undefined || (replaces && isSkippable && !STEADY.test(name));
    const carried = isCarried ? carrier.carry(name, isSecret) : undefined;
    const held = !isCarried ? value : carried ? [carried.template] : "lost";
    // A block that uses the value itself has shown what it is for.
    this.#variables.set(name, {
      value: held,
      exported: exported && isSecret && held !== "unset" ? "wanted" : exported,
      order: this.#order++,
      require: carried?.require,
      isRead: !carrier.isIdle,
    });
  }

  #resolve(
    pieces: Piece[] | undefined,
    { env = {} }: CommandPart,
    lookUp: (name: string) => { value?: Binding["value"] } | undefined,
  ): Piece[] | undefined {
    const resolved: Piece[] = [];
    for (const piece of pieces ?? []) {
      if (typeof piece === "string" ? this.shop.hasLookalike(piece) : Object.hasOwn(env, piece.variable))
        return undefined;
      const bound = typeof piece === "string" ? undefined : lookUp(piece.variable);
      const value = typeof piece === "string" || (!bound && STEADY.test(piece.variable)) ? [piece] : bound?.value;
      if (!Array.isArray(value)) return undefined;
      resolved.push(...value);
    }
    // Braces of its own could join up into a placeholder.
    const hasBraces = resolved.some(
      (piece) => typeof piece === "string" && /\{\{|\{$/.test(piece.replace(/\{\{(inputs|steps)\.[\w.-]+\}\}/g, "")),
    );
    return pieces && !hasBraces && shellWord(resolved).length + resolved.length <= LONGEST_VALUE ? resolved : undefined;
  }

  /** Whether an assignment uses a secret, or looks as if it fetched one. */
  #touchesSecret(
    { name, text }: Change & { kind: "set" },
    isOwnSecret: (name: string) => boolean | undefined,
  ): boolean {
    const isSecret = (word: string) => isOwnSecret(word) || this.shop.holdsSecret(this.templateOf(word) ?? "");
    const fetches = isCredentialName(`${/secret|passw(or)?d|token|credential/i.exec(text)?.[0] ?? ""}_${name}`);
    return fetches || this.shop.holdsSecret(text) || [...wordsIn(text)].some(isSecret);
  }

  #addSetting(program: string, words: (Piece[] | undefined)[] | undefined, at: Origin): void {
    if (this.shop.outline.sharesShell !== true && /^(umask|alias)$/.test(program)) return;
    const text = words && !words.includes(undefined) && this.#replay.add(program, words as Piece[][], this.#order++);
    if (text)
      this.shop.note("added", at, `each later block repeats \`${text}\` first, as it runs in a shell of its own`);
    else this.#obstacle ??= `it may rely on what \`${program}\` left in the shell in an earlier block`;
  }
}
