// What a step runs, and how its result is judged.
import { dirname, posix, relative } from "node:path";
import { isWorse } from "../effect.js";
import type { Assert, Literal } from "../generated/runbook-types.js";
import type { Call, Command, ValidRunbook } from "../model/runbook.js";
import { keyOf } from "../plain-data.js";
import { valueText } from "../values/value.js";
import { series } from "../wording.js";
import { type StepPair, stricter, widerIf } from "./comparison.js";
import { acts, isStop, mayChange } from "./flow.js";
import { formulaOf, implies } from "./implies.js";
import { plain } from "./pairing.js";
import { isSameScript } from "./script.js";
import { couldLeak } from "./secrets.js";
import type { Area } from "./types.js";

/** Reports an edit whose outcome cannot be worked out. */
export function edited(pair: StepPair, area: Area, text: string, before?: string, after?: string): void {
  const { old, step, matters, report } = pair;
  const why =
    acts(step) || acts(old)
      ? ""
      : matters
        ? ", and the run depends on its result"
        : couldLeak(step, pair.after.runbook)
          ? ", and it can read a secret"
          : undefined;
  report(area, widerIf(why !== undefined), text + (why ?? ""), before, after);
}

export function compareCommands(pair: StepPair): void {
  const { old, step, pairing, report } = pair;
  const [was, is] = [old.command, step.command];
  if (!was || !is) {
    if (was || is) edited(pair, "commands", is ? "now runs a command" : "is now left to a person", was?.run, is?.run);
    return;
  }
  const [oldScript, script] = [pairing.renamed(was.run), plain(is.run)];
  const isSame = is.shell === "bash" ? isSameScript(oldScript, script) : oldScript.trimEnd() === script.trimEnd();
  const fields: Record<keyof Command, () => void> = {
    run: () => isSame || edited(pair, "commands", "runs another command", was.run, is.run),
    shell: () => was.shell === is.shell || edited(pair, "commands", "uses another shell", was.shell, is.shell),
    env() {
      for (const name of new Set([...Object.keys(was.env), ...Object.keys(is.env)])) {
        const [from, to] = [was, is].map(({ env }) => (Object.hasOwn(env, name) ? String(env[name]) : undefined));
        if ((from && pairing.renamed(from)) !== (to && plain(to)))
          edited(pair, "commands", `${to === undefined ? "no longer sets" : "sets"} the variable ${name}`, from, to);
      }
    },
    exitCodes: () => compareExitCodes(pair, was.exitCodes, is.exitCodes),
    interactive() {
      if (is.interactive && !was.interactive) report("commands", "wider", "now gets the terminal");
      if (was.interactive && !is.interactive) edited(pair, "commands", "no longer gets the terminal");
    },
    // Whatever else bears on the rating of one command, such as the type of a value, is compared in its own place.
    analysis() {
      if (!isSame || keyOf(pair.before.runbook.programs) === keyOf(pair.after.runbook.programs)) return;
      const [from, to] = [was.analysis, is.analysis];
      const lowered = isWorse(from.effect, to.effect) ? "is rated lower" : "is rated higher";
      if (from.effect !== to.effect) report("risks", "wider", `its command ${lowered}`, from.effect, to.effect);
      const gained = to.variables.filter((name) => !from.variables.includes(name));
      if (gained.length > 0) report("rights", "wider", `is now given the variables ${series(gained, "and")}`);
      if (from.targets.some(({ script }) => !to.targets.some((kept) => plain(kept.script) === pairing.renamed(script))))
        report("approvals", widerIf(mayChange(step)), "its target is named in another way, or not at all");
    },
  };
  for (const compare of Object.values(fields)) compare();
}

type ExitCodes = Command["exitCodes"];

function compareExitCodes(pair: StepPair, was: ExitCodes, is: ExitCodes): void {
  const { step, matters, report } = pair;
  const show = (codes: ExitCodes) =>
    Array.isArray(codes) ? [...new Set(codes)].sort((a, b) => a - b).join(", ") : (codes ?? "as the assert says");
  if (show(was) === show(is)) return;
  const isWithin = Array.isArray(is)
    ? is.every((code) => (Array.isArray(was) ? was.includes(code) : code < 125))
    : is === "any" && was === undefined;
  // The other codes now make it false where they broke it, so being false must stop the run as well.
  const isAsserted =
    Array.isArray(was) &&
    !!step.assert &&
    (isStop(step.onFail) || step.onFail === step.onError) &&
    implies(formulaOf(step.assert), formulaOf({ path: "$.exit_code", in: was }));
  if (isAsserted) return;
  const [direction, why] = isWithin ? stricter(pair) : [widerIf(matters), ""];
  report("asserts", direction, `accepts ${isWithin ? "fewer" : "other"} exit codes${why}`, show(was), show(is));
}

export const showAssert = (assert: Assert | undefined): string | undefined => assert && JSON.stringify(assert);

export function compareAsserts(pair: StepPair): void {
  const { old, step, pairing, bearsOnChange, report } = pair;
  const [was, is] = [old.assert && formulaOf(old.assert, pairing.newRef), step.assert && formulaOf(step.assert)];
  if (was?.key === is?.key) return;
  const shown = [showAssert(old.assert), showAssert(step.assert)] as const;
  if (!is) report("asserts", "wider", "no longer has an assert", ...shown);
  else if (!was && step.kind === "check")
    report("asserts", widerIf(bearsOnChange), "is now judged by an assert, and no longer by a person", ...shown);
  else if (!was || implies(is, was)) {
    const [direction, why] = stricter(pair, { goingOn: step.onFail !== step.onError });
    report("asserts", direction, `its assert is stricter${why}`, ...shown);
  } else {
    const text = implies(was, is) ? "its assert is looser" : "its assert is not shown to be as strict";
    report("asserts", "wider", text, ...shown);
  }
}

const folderOf = ({ reference, runbook }: Call, caller: ValidRunbook) =>
  reference.startsWith("std/") ? posix.join(reference, ".") : relative(dirname(caller.file), dirname(runbook.file));

export function compareCalls(pair: StepPair): void {
  const { old, step, before, after, pairing, report } = pair;
  const [was, is] = [old.call, step.call];
  if (!was || !is) return;
  const textsOf = (value: Literal | undefined, spell: (text: string) => string) =>
    keyOf(value === undefined ? undefined : [value].flat().map((item) => spell(valueText(item))));
  const differ = (from?: Literal, to?: Literal) => textsOf(from, pairing.renamed) !== textsOf(to, plain);
  const show = (value?: Literal) => (value === undefined ? undefined : valueText(value));
  const fields: Record<keyof Call, () => void> = {
    reference() {
      if (folderOf(was, before.runbook) !== folderOf(is, after.runbook))
        edited(pair, "calls", "calls a runbook whose commands run in another folder", was.reference, is.reference);
      else if (was.reference !== is.reference)
        report("calls", "neutral", "names its runbook otherwise", was.reference, is.reference);
    },
    with() {
      const given = ({ with: values, runbook }: Call, name: string) =>
        Object.hasOwn(values, name) ? values[name] : runbook.inputs.find((input) => input.name === name)?.default;
      for (const name of new Set([...Object.keys(was.with), ...Object.keys(is.with)])) {
        const [from, to] = [given(was, name), given(is, name)];
        if (differ(from, to)) edited(pair, "calls", `passes another value as ${name}`, show(from), show(to));
      }
    },
    forEach() {
      const [from, to] = [was, is].map(({ forEach }) => forEach && `${forEach.as} in ${show(forEach.in)}`);
      if (was.forEach?.as !== is.forEach?.as || differ(was.forEach?.in, is.forEach?.in))
        edited(pair, "calls", "is repeated over other items", from, to);
    },
    runbook() {
      pair.compareCallees(step, was.runbook, is.runbook, pair.matters);
    },
  };
  for (const compare of Object.values(fields)) compare();
}
