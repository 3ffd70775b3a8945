import { resolve } from "node:path";
import { type Diagnostic, locationOf, type RuleFinding, toDiagnostic } from "./diagnostic.js";
import { fixCapabilities } from "./fix.js";
import type { Runbook } from "./generated/runbook-types.js";
import { LIMITS } from "./limits.js";
import { loadTranslator, needsTranslation } from "./markdown/on-demand.js";
import type { Format, Neighbours } from "./markdown/outline.js";
import type { Translation } from "./markdown/translation.js";
import { maxExecutions } from "./model/bound.js";
import { buildDraft, type DraftOptions, outputsOf } from "./model/build-draft.js";
import type { Callee, Draft, Profile } from "./model/draft.js";
import { markValid, type ValidRunbook } from "./model/runbook.js";
import { RULES, type RuleId } from "./rules/registry.js";
import { readRunbook } from "./shape/read-runbook.js";
import { type Catalog, catalogOf, type Programs } from "./shell/index.js";
import type { Document } from "./source/document.js";
import { SourceFile } from "./source/source-file.js";
import { quote } from "./wording.js";

/** Finds the runbook that a `call` names, or says why it cannot. */
export type Resolver = (reference: string, from: string) => SourceFile | { fault: string };

export interface ValidatorOptions {
  /** Default: R1. */
  profile?: Profile;
  /** Programs to add to the catalog. */
  programs?: Programs[];
  /** Warnings to leave out. An error cannot be switched off. */
  silenced?: readonly string[];
  resolve?: Resolver;
  /** The format of a Markdown runbook, though not of those that it calls. Default: told from its marks. */
  from?: Format;
  /** The files around a page, for the formats that are folders. */
  neighbours?(file: string): Neighbours;
  /** Every text is in rbk's own format whatever its file's name, as the `text` of a valid runbook is. */
  isTranslated?: boolean;
}

export interface Validation {
  source: SourceFile;
  /** In the order of the file. */
  diagnostics: Diagnostic[];
  /** Present when no diagnostic is an error. */
  runbook?: ValidRunbook;
  /** Present for Markdown. Diagnostics may point into any of its `sources`. */
  translation?: Translation;
  /** The file's text with `capabilities` set to what is used, or undefined if that would change nothing. */
  fixed(): string | undefined;
}

const CHECKS = Object.entries(RULES).flatMap(([rule, { check, severity }]) =>
  check ? [{ rule: rule as RuleId, check, isWarning: severity === "warning" }] : [],
);
const NO_RESOLVER = { fault: "there are no files to look in; load the runbook with `loadRunbook`, or pass `resolve`" };

/** Unwinds to the runbook at the top, since only there is the chain too long. */
class CallsTooDeep extends Error {}

/** Validates runbooks under one set of options. A runbook that several of them call is read once. */
export class Validator {
  readonly #catalog: Catalog;
  readonly #callees = new Map<string, Callee>();

  constructor(private readonly options: ValidatorOptions = {}) {
    this.#catalog = catalogOf(options.programs ?? []);
  }

  validate(source: SourceFile): Validation {
    return this.#validate(source, []);
  }

  #validate(source: SourceFile, callers: string[]): Validation {
    const { from, neighbours, isTranslated, silenced = [] } = this.options;
    const callee = (reference: string) => this.#callee(reference, [...callers, resolve(source.file)]);
    const format = callers.length === 0 ? from : undefined;
    const findings: RuleFinding[] = [];
    if (isTranslated || source.isTooLarge || !needsTranslation(source, format))
      return this.#check(source, callee, silenced, findings);

    const { translate, diagnose, HIDDEN_WARNINGS } = loadTranslator();
    const surroundings = { from: format, neighbours: neighbours?.(source.file), catalog: this.#catalog, callee };
    const translation = translate(source, surroundings);
    const isReadable = !translation.notes.some(({ kind }) => kind === "error");
    const checked = isReadable
      ? this.#check(new SourceFile(source.file, translation.text), callee, [...silenced, ...HIDDEN_WARNINGS], findings)
      : undefined;
    const diagnostics = diagnose(translation, findings, silenced);
    return { source, diagnostics, runbook: checked?.runbook, translation, fixed: () => undefined };
  }

  #check(
    source: SourceFile,
    callee: DraftOptions["callee"],
    silenced: readonly string[],
    findings: RuleFinding[],
  ): Validation {
    const shape = readRunbook(source, findings);
    if (!shape?.runbook)
      return { source, diagnostics: toDiagnostics(findings, source, shape?.document), fixed: () => undefined };

    const file = resolve(source.file);
    const draft = buildDraft(
      shape.runbook,
      shape,
      { profile: this.options.profile ?? "R1", catalog: this.#catalog, callee },
      findings,
    );
    applyRules(draft, silenced, findings);
    return {
      source,
      diagnostics: toDiagnostics(findings, source, shape.document, (index) => draft.nodes[index]?.declared.id),
      runbook: findings.some(isError) ? undefined : plan(draft, file, source.text, this.options.programs ?? []),
      fixed: () => fixCapabilities(draft, shape.document),
    };
  }

  #callee(reference: string, chain: string[]): Callee {
    const key = `${chain.at(-1)}\0${reference}`;
    let callee = this.#callees.get(key);
    try {
      callee ??= this.#load(reference, chain);
    } catch (error) {
      if (!(error instanceof CallsTooDeep) || chain.length > 1) throw error;
      callee = TOO_DEEP;
    }
    this.#callees.set(key, callee);
    return callee.runbook && callee.runbook.callDepth >= LIMITS.callDepth ? TOO_DEEP : callee;
  }

  #load(reference: string, chain: string[]): Callee {
    const invalid = (message: string, help: string): Callee => ({ fault: { rule: "invalid-call", message, help } });
    const source = this.options.resolve?.(reference, chain.at(-1) as string) ?? NO_RESOLVER;
    if ("fault" in source) {
      return invalid(
        `cannot call ${quote(reference)}: ${source.fault}`,
        "give a path from this runbook's folder, or `std/<id>`",
      );
    }
    const file = resolve(source.file);
    if (chain.includes(file))
      return invalid(
        `the call of ${quote(reference)} leads back to itself`,
        "calls cannot recurse; repeat one with `retry` or `for_each`",
      );
    const known = this.#callees.get(file);
    if (known) return known;
    if (chain.length > LIMITS.callDepth) throw new CallsTooDeep();

    const { runbook, diagnostics } = this.#validate(source, chain);
    const first = diagnostics.find(({ severity }) => severity === "error");
    const callee = runbook
      ? { runbook }
      : invalid(
          `the called runbook is not valid: ${first?.file}:${first?.line}: ${first?.message}`,
          `run \`rbk validate ${source.file}\` to see its faults`,
        );
    this.#callees.set(file, callee);
    return callee;
  }
}

function applyRules(draft: Draft, silenced: readonly string[], findings: RuleFinding[]): void {
  for (const { rule, check, isWarning } of CHECKS) {
    if (isWarning && silenced.includes(rule)) continue;
    const most = findings.length + LIMITS.diagnostics;
    for (const finding of check(draft)) if (findings.push({ rule, ...finding }) >= most) break;
  }
}

const TOO_DEEP: Callee = {
  fault: {
    rule: "limit-exceeded",
    message: `this call goes past the limit of ${LIMITS.callDepth} calls deep`,
    help: "merge some of the runbooks in the chain",
  },
};

/** Validates a runbook's text. It reads no file. */
export function validateRunbook(text: string, options: ValidatorOptions & { file?: string } = {}): Validation {
  return new Validator(options).validate(new SourceFile(options.file ?? "runbook.yaml", text));
}

const isError = ({ rule }: RuleFinding) => RULES[rule].severity === "error";

export function toDiagnostics(
  findings: RuleFinding[],
  source: SourceFile,
  document?: Document,
  stepId?: (index: number) => string | undefined,
): Diagnostic[] {
  const locate = (at: RuleFinding["at"]) => locationOf(source, "path" in at ? (document as Document).locate(at) : at);
  const kept = [...findings.filter(isError), ...findings.filter((finding) => !isError(finding))].slice(
    0,
    LIMITS.diagnostics,
  );
  const diagnostics = kept.map((finding) => toDiagnostic(finding, locate, stepId));
  return diagnostics.sort((a, b) => a.line - b.line || a.column - b.column);
}

function plan(draft: Draft, file: string, text: string, programs: Programs[]): ValidRunbook {
  const declared = draft.declared as Runbook;
  const steps = draft.nodes.map(({ step }) => step);
  return markValid({
    file,
    text,
    id: declared.id,
    title: declared.title,
    summary: declared.summary,
    whenToUse: [declared.when_to_use ?? []].flat(),
    prerequisites: [declared.prerequisites ?? []].flat(),
    blastRadius: declared.blast_radius,
    escalation: declared.escalation,
    tags: declared.tags ?? [],
    files: declared.files ?? [],
    inputs: draft.inputs,
    outputs: outputsOf(draft),
    capabilities: [...new Set(declared.capabilities)],
    steps,
    edges: draft.graph.edges,
    maxExecutions: maxExecutions(draft),
    callDepth: steps.reduce((depth, { call }) => Math.max(depth, call ? call.runbook.callDepth + 1 : 0), 0),
    programs,
  });
}
