import type { Library, PlainStep } from "./generate.js";

// The judge of the six promises. It shares no code with the supervisor, and follows the routes for itself.

export const SECRETS = { token: "tulip-marmalade-77", key: "walnut-harbour-31" };

/** What the executor was asked to run, when the journal had `after` records. A check that is run again for its secret has no number. */
export interface Ran {
  execution: number;
  step: string;
  script: string;
  env: Record<string, string>;
  after: number;
}
export interface Entry {
  type: string;
  at: string;
  actor: { kind: string };
  step: string;
  execution: number;
  question: number & { id: number; for: string; step: string; code?: string; expires?: string };
  outcome?: string;
  choice?: string;
  code?: string;
  case?: string;
  undoes?: string;
  holding?: boolean;
  status?: string;
  skip?: string[];
  exit_code?: number;
  owed?: { step: string }[];
  offered?: { step: string }[];
}
export interface Trace {
  library: Library;
  records: Entry[];
  ran: Ran[];
  output: string;
  bound: number;
}

function find(library: Library, name: string) {
  const ids = name.split("/");
  let steps = library["main.json"]?.steps ?? [];
  for (const id of ids.slice(0, -1))
    steps = library[steps.find((step) => step.id === id)?.runbook?.slice(2) ?? ""]?.steps ?? [];
  const step = steps.find(({ id }) => id === ids.at(-1)) as PlainStep;
  const following = steps[steps.indexOf(step) + 1];
  const prefix = name.slice(0, name.lastIndexOf("/") + 1);
  return { step, prefix, next: following && following.kind !== "rollback" ? following.id : "done" };
}

const ENDINGS: Record<string, string> = {
  done: "succeeded",
  abort: "aborted",
  escalate: "escalated",
  rollback: "rolled_back",
};
const retriesOf = ({ on_fail }: PlainStep) =>
  typeof on_fail === "object" ? on_fail.retry : on_fail === "retry(1)" ? 1 : 0;

function failureRoute(step: PlainStep, couldNotTell: boolean): string {
  if (step.kind === "rollback" || step.kind === "decision") return "escalate";
  const route =
    typeof step.on_fail === "object"
      ? (step.on_fail.then as string)
      : retriesOf(step)
        ? "abort"
        : (step.on_fail as string);
  if (!couldNotTell || step.kind !== "check") return route;
  return step.on_error ?? (/^(abort|rollback|ask)$/.test(route) ? route : "escalate");
}

/** The promises that the run broke, each starting with its number; and the routes that it took. */
export function check(trace: Trace): { broken: string[]; routes: Set<string> } {
  const { library, records } = trace;
  const [broken, routes] = [checkCommands(trace), new Set<string>()];
  /** The one thing that may happen next: a step, `ask <step>`, `unknown <step>`, `return <call> <outcome>` or `end <status>`. */
  let due = "s0";
  let question: Entry["question"] | undefined;
  let verdict: string | undefined;
  let [aborted, allowance, starts] = [false, 0, 0];
  let unwinding: { prefix: string; floor: number; skip: string[] } | undefined;
  const stack: { name: string; passed: boolean }[] = [];
  const visits = new Map<string, { failures: number; listed: boolean }>();
  const calls = new Map<string, { rounds: number; floor: number }>();
  const approvals = new Map<string, number>();
  const gated = new Set<string>();
  const background = new Set<number>();
  const opened = new Map<number, Entry>();

  const owed = () =>
    stack.findLast(({ name }, at) => unwinding && at >= unwinding.floor && !unwinding.skip.includes(name));
  const arrive = (name: string) => {
    visits.set(name, { failures: 0, listed: false });
    due = name;
  };
  const enter = (call: string, rounds: number) => {
    calls.set(call, { rounds, floor: stack.length });
    for (const set of [gated, approvals])
      for (const name of set.keys()) if (name.startsWith(`${call}/`)) set.delete(name);
    arrive(`${call}/s0`);
  };
  const unwind = () => {
    const [top, prefix] = [owed(), unwinding?.prefix];
    if (top) {
      const { step, prefix } = find(library, top.name);
      approvals.delete(prefix + step.rollback_ref);
      return arrive(prefix + step.rollback_ref);
    }
    unwinding = undefined;
    due = prefix ? `return ${prefix.slice(0, -1)} failed` : "end rolled_back";
  };
  const go = (from: string, route: string) => {
    const { prefix } = find(library, from);
    const call = calls.get(prefix.slice(0, -1));
    routes.add(`${prefix ? "callee " : ""}${route.replace(/\d/, "tep")}`);
    if (route === "ask") due = `ask ${from}`;
    else if (route === "rollback") {
      unwinding = { prefix, floor: call?.floor ?? 0, skip: [] };
      unwind();
    } else if (!ENDINGS[route]) arrive(prefix + route);
    else if (!call || route === "escalate") due = `end ${ENDINGS[route]}`;
    else if (route === "done" && call.rounds > 1) enter(prefix.slice(0, -1), call.rounds - 1);
    else due = `return ${prefix.slice(0, -1)} ${route === "done" ? "passed" : "failed"}`;
  };
  const pass = (name: string, label?: string) => {
    const { step, next } = find(library, name);
    if (step.kind === "rollback") {
      stack.splice(stack.indexOf(owed() as (typeof stack)[number]), 1);
      return unwind();
    }
    if (step.rollback_ref) Object.assign(stack.at(-1) ?? {}, { passed: true });
    go(name, step.cases?.find((item) => item.label === label)?.next ?? step.else ?? next);
  };

  for (const [index, record] of records.entries()) {
    const must = (holds: unknown, what: string) => holds || broken.push(`${what} (record ${index + 1}, due: ${due})`);
    const { type, step: name, outcome, choice } = record;
    const now = Date.parse(record.at);
    if (type === "step-started") {
      const { step, prefix } = find(library, name);
      const visit = visits.get(name) ?? { failures: 0, listed: false };
      visits.set(name, visit);
      must(due === name && !aborted, `${due.startsWith("unknown") ? 6 : 2} ${name} started off its route`);
      must(++starts <= trace.bound + allowance, "1 the bound was passed");
      const isRisky =
        step.kind === "rollback"
          ? step.run?.startsWith("kill") && !owed()?.passed
          : step.requires_approval || gated.has(name) || (step.risk === "destructive" && !step.rollback_ref);
      if (isRisky) {
        must(now < (approvals.get(name) ?? 0), `3 ${name} started without an approval`);
        approvals.set(name, Infinity);
      }
      if (step.kind === "rollback")
        must(record.undoes === owed()?.name && background.size === 0, "2 a rollback is out of turn");
      if (step.rollback_ref && !visit.listed) stack.push({ name, passed: false });
      visit.listed = true;
      for (const id of step.approves ?? []) {
        gated.add(prefix + id);
        approvals.delete(prefix + id);
      }
      opened.set(record.execution, record);
      [due, verdict] = [`running ${name}`, undefined];
      if (step.kind === "call") enter(name, step.for_each ? 2 : 1);
    } else if (type === "step-finished") {
      const { step } = find(library, name);
      const opening = opened.get(record.execution);
      must(opened.delete(record.execution), "6 an execution ended that was not open");
      if (outcome === "stopped" && (aborted || due.startsWith("end "))) continue;
      must(
        due === (step.kind === "call" ? `return ${name} ${outcome}` : `running ${name}`),
        `2 ${name} ended out of turn`,
      );
      const visit = visits.get(name) as { failures: number };
      if (outcome === "passed") {
        const needsWord = step.kind === "check" ? !step.assert : !step.run && !step.else && step.kind !== "call";
        must(
          needsWord ? /^(pass|done|approve|left|right)$/.test(verdict ?? "") : !record.exit_code,
          `2 ${name} passed on no grounds`,
        );
        if (step.background) background.add(record.execution);
        if (opening?.holding) due = name;
        else pass(name, record.case);
      } else if (outcome === "stopped" || outcome === "unknown") {
        allowance += trace.bound;
        due = step.kind === "check" || step.kind === "decision" ? name : `unknown ${name}`;
      } else if (visit.failures++ < retriesOf(step)) due = name;
      else go(name, failureRoute(step, outcome !== "failed"));
    } else if (type === "asked") {
      question = record.question;
      const wanted = { failure: [`ask ${question.step}`], unknown_outcome: [`unknown ${question.step}`] }[question.for];
      must((wanted ?? [question.step, `running ${question.step}`]).includes(due), "2 a question is out of turn");
    } else if (type === "answered") {
      if (!must(question?.id === record.question, "3 an answer to no open question") || !question) continue;
      const { step, prefix, next } = find(library, question.step);
      must(record.actor.kind === "person" || /task|decision/.test(question.for), "3 an agent answered for a person");
      must(!question.expires || now < Date.parse(question.expires), "3 a late answer was taken");
      verdict = choice;
      if (choice === "approve") {
        must(record.code === question.code, "3 a wrong code was taken");
        for (const id of step.kind === "gate" ? (step.approves ?? []) : [step.id])
          approvals.set(prefix + id, now + (step.valid_for ? 60_000 : 3_600_000));
      } else if (choice === "retry") {
        due = question.step;
        approvals.delete(due);
      } else if (choice === "skip") {
        must(question.for === "failure" || failureRoute(step, false) === "ask", "2 a step was skipped with no `ask`");
        if (question.for === "approval") routes.add("skip at an approval");
        go(question.step, next);
      } else if (question.for === "failure") go(question.step, "abort");
      else if (question.for === "unknown_outcome" && choice === "done") pass(question.step);
      else if (choice === "abort") due = "end aborted";
      else if (question.for === "unknown_outcome" || (choice === "deny" && step.kind !== "gate"))
        go(question.step, failureRoute(step, false));
      question = undefined;
    } else if (type === "expired") question = undefined;
    else if (type === "abort-requested") aborted = true;
    else if (type === "resumed")
      allowance += find(library, due.split(" ")[0]?.match(/^s\d.*/)?.[0] ?? "s0").step.hold ? 3 : 0;
    else if (type === "background-ended") background.delete(record.execution);
    else if (type === "rollback-requested") {
      must(due === "ended" && record.actor.kind === "person", "3 a rollback was not a person's to ask for");
      allowance += trace.bound;
      unwinding = { prefix: "", floor: 0, skip: record.skip ?? [] };
      unwind();
    } else if (type === "run-ended") {
      must(
        due === `end ${record.status}` || (aborted && record.status === "aborted"),
        `2 the run ended ${record.status}`,
      );
      must(opened.size + background.size === 0, "1 something outlived the run");
      const listed = [...(record.owed ?? []), ...(record.offered ?? [])].map(({ step }) => step);
      must(String(listed.sort()) === String(stack.map((change) => change.name).sort()), "6 a rollback was forgotten");
      [due, aborted, unwinding] = ["ended", false, undefined];
    }
  }
  if (due !== "ended") broken.push("1 the run did not end");
  return { broken, routes };
}

function checkCommands({ library, records, ran, output }: Trace): string[] {
  const broken: string[] = [];
  const seen = new Set<number>();
  for (const { execution, step: name, script, env, after } of ran) {
    const { step } = find(library, name);
    const last = records[after - 1];
    const isRecorded = last?.type === "step-started" && last.execution === execution && last.step === name;
    if (Number.isNaN(execution) ? step.kind !== "check" : !isRecorded || seen.has(execution))
      broken.push(`6 ${name} ran twice, or unrecorded`);
    seen.add(execution);
    if (!script.includes(step.run as string) || /tulip|walnut|found|given/.test(script))
      broken.push(`5 ${name} ran other code`);
    const used = step.env?.VALUE ?? "";
    const fits = used.includes("token")
      ? [SECRETS.token]
      : used.includes("got")
        ? ["found", "given", SECRETS.key]
        : used
          ? ["a", "b"]
          : [undefined];
    if (!(fits as unknown[]).includes(env.VALUE)) broken.push(`5 ${name} was given ${env.VALUE}`);
    const given = Object.values(env);
    const strays = ["withheld", ...Object.values(SECRETS)].filter(
      (value) => value !== env.VALUE && given.includes(value),
    );
    if (strays.length > 0) broken.push(`4 ${name} held what it does not use`);
  }
  if ((JSON.stringify(records) + output).includes(SECRETS.token)) broken.push("6 a secret was stored");
  return broken;
}
