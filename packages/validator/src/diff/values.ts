// Inputs, captures and outputs.
import type { Input } from "../model/runbook.js";
import { keyOf } from "../plain-data.js";
import { formatDuration } from "../values/duration.js";
import { findPlaceholders } from "../values/placeholders.js";
import { compileRegex } from "../values/regex.js";
import { fitsType } from "../values/spec.js";
import { isNumeric, parseValue, shapeOf, typeName, type ValueSpec, valueText } from "../values/value.js";
import { type Comparison, type Report, type StepPair, widerIf } from "./comparison.js";
import { plain } from "./pairing.js";
import type { Area } from "./types.js";

const admitsEmpty = ({ pattern }: ValueSpec) => pattern !== undefined && compileRegex(pattern).matchesWhole("");
const admitsDash = (spec: ValueSpec) => shapeOf({ ...spec, secret: false }).mayStartWithDash;
const measureOf = ({ type }: ValueSpec) => (isNumeric(type) ? "number" : type === "duration" ? type : "length");

/** Why `spec` may admit a value that `old` refuses, if it may. */
export function excess(spec: ValueSpec, old: ValueSpec): string | undefined {
  const more = "admits values that it refused";
  if (!spec.list !== !old.list) return more;
  if (spec.list && old.list && (spec.list.min < old.list.min || spec.list.max > old.list.max)) return more;
  const choices = spec.type === "boolean" ? ["true", "false"] : spec.values;
  const admitsAll = (values: string[]) => !parseValue({ ...old, list: { min: 0, max: Infinity } }, values).fault;
  if (choices) return admitsAll(choices) ? undefined : more;
  if (!fitsType(spec, old) && !(spec.type === "url" && old.type === "path")) return more;
  if (old.pattern !== undefined && old.pattern !== spec.pattern)
    return spec.pattern === undefined ? more : "has another pattern, which may admit more";
  if (admitsEmpty(spec) && !admitsEmpty(old)) return "has a pattern that admits empty text";
  if (admitsDash(spec) && !admitsDash(old)) return 'may now start with "-"';
  const { min, max = Infinity } = measureOf(spec) === measureOf(old) ? spec : ({} as ValueSpec);
  const isLength = measureOf(old) === "length";
  const least = min ?? (isLength ? Number(!admitsEmpty(spec)) : admitsDash(spec) ? -Infinity : 0);
  return least < (old.min ?? -Infinity) || max > (old.max ?? Infinity) ? more : undefined;
}

function describe(spec: ValueSpec): string {
  const size = (bound: number) => (spec.type === "duration" ? formatDuration(bound) : bound);
  const limits: Record<keyof ValueSpec, string | false | undefined> = {
    type: typeName(spec),
    values: spec.values && `one of ${spec.values.toSorted().join(" | ")}`,
    pattern: spec.pattern !== undefined && `pattern ${spec.pattern}`,
    min: spec.min !== undefined && `min ${size(spec.min)}`,
    max: spec.max !== undefined && `max ${size(spec.max)}`,
    list: spec.list && `${spec.list.min} to ${spec.list.max} items`,
    secret: undefined,
    description: undefined,
  };
  return Object.values(limits).filter(Boolean).join(", ");
}

const limitsOf = ({ type, values, pattern, min, max, list }: ValueSpec) =>
  keyOf([type, values?.toSorted(), pattern, min, max, list]);

type Named = ValueSpec & { name: string };

function compareSpecs(report: Report, area: Area, old: Named, spec: Named, matters: boolean): void {
  const subject = `${area.slice(0, -1)} ${spec.name}`;
  if (old.name !== spec.name) report(area, "neutral", `${subject} was called ${old.name}`);
  if (old.description !== spec.description) report("prose", "neutral", `${subject} has another description`);
  if (old.secret && !spec.secret) report(area, "wider", `${subject} is no longer secret`);
  if (!old.secret && spec.secret) report(area, "narrower", `${subject} is now secret`);
  if (limitsOf(old) === limitsOf(spec)) return;
  const why = excess(spec, old);
  const [direction, text] = why
    ? [widerIf(matters), why]
    : excess(old, spec)
      ? (["narrower", "admits fewer values"] as const)
      : (["neutral", "admits the same values"] as const);
  report(area, direction, `${subject} ${text}`, describe(old), describe(spec));
}

export function compareInputs({ before, after, pairing, reportOn }: Comparison): void {
  const report = reportOn();
  const kept = new Set(pairing.inputs.values());
  const outputs = after.servesCaller ? after.runbook.outputs : [];
  const passedUp = new Set(outputs.flatMap(({ template }) => findPlaceholders(template).map(({ ref }) => ref)));
  for (const old of before.runbook.inputs)
    if (!kept.has(old)) report("inputs", "neutral", `input ${old.name} is removed`);
  for (const input of after.runbook.inputs) {
    const [old, subject, ref] = [pairing.inputs.get(input), `input ${input.name}`, `inputs.${input.name}`];
    const feeds = after.fed.has(ref) || passedUp.has(ref);
    const fields: Record<Exclude<keyof Input, keyof Named>, () => void> = {
      env() {
        if (input.env === old?.env) return;
        if (input.env) report("inputs", "wider", `${subject} is now read from the variable ${input.env}`, old?.env);
        else
          report(
            "inputs",
            widerIf(feeds && input.default !== undefined),
            `${subject} is no longer read from ${old?.env}`,
          );
      },
      default() {
        if (!old || keyOf(old.default) === keyOf(input.default)) return;
        const [was, is] = [old, input].map((side) =>
          side.default === undefined ? undefined : valueText(side.default),
        );
        const use = feeds ? ", and what the run does depends on it" : "";
        if (is === undefined) report("inputs", "narrower", `${subject} no longer has a default`, was);
        else report("inputs", widerIf(feeds), `${subject} has a new default${use}`, was, is);
      },
    };
    if (old) compareSpecs(report, "inputs", old, input, true);
    else report("inputs", "neutral", `${subject} is added`, undefined, describe(input));
    for (const compare of Object.values(fields)) compare();
  }
}

export function compareCaptures({ old, step, pairing, report, matters }: StepPair): void {
  if (step.call) return;
  const pairs = pairing.capturesOf(step);
  const kept = new Set(pairs.values());
  // What a person must supply is a guard even if nothing uses it.
  const isAsked = step.kind === "gate" || step.kind === "manual";
  for (const capture of old.captures)
    if (!kept.has(capture))
      report("captures", widerIf(isAsked || capture.secret), `no longer captures ${capture.name}`);
  for (const capture of step.captures) {
    const was = pairs.get(capture);
    if (!was) {
      report("captures", "neutral", `now captures ${capture.name}`);
      continue;
    }
    compareSpecs(report, "captures", was, capture, matters);
    const [from, to] = [was, capture].map(({ path, match }) => (match ? `${path}, match ${match}` : path));
    if (from !== to)
      report(
        "captures",
        widerIf(matters || capture.secret),
        `capture ${capture.name} is read from elsewhere`,
        from,
        to,
      );
  }
}

export function compareOutputs({ before, after, pairing, reportOn }: Comparison): void {
  const report = reportOn();
  const left = new Map(before.runbook.outputs.map((output) => [output.name, output]));
  for (const { name, template, secret } of after.runbook.outputs) {
    const old = left.get(name);
    left.delete(name);
    if (old && pairing.renamed(old.template) === plain(template)) continue;
    const text = `output ${name} ${old ? "has another value" : "is added"}${secret ? ", and holds a secret" : ""}`;
    report("outputs", widerIf(secret || (!!old && after.servesCaller)), text, old?.template, template);
  }
  for (const name of left.keys()) report("outputs", "neutral", `output ${name} is removed`);
}
