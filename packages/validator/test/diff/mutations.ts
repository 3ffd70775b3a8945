// Edits of a runbook's data whose direction follows from the specification. They share no code with the comparison.
// One that does not apply to its step returns a falsy value.

const set = (target, fields) => Object.assign(target, fields);
const drop = (target, key) => target?.[key] !== undefined && delete target[key];
const routed = (book) => book.steps.filter(({ kind }) => kind !== "rollback");
const following = (book, step) => step.next ?? routed(book)[routed(book).indexOf(step) + 1]?.id ?? "done";
const failure = (step) =>
  (typeof step.on_fail === "object" ? step.on_fail.then : step.on_fail?.replace(/retry.*/, "abort")) ?? "abort";
const stops = (step) =>
  [failure(step), step.on_error ?? "abort"].every((route) => /^(abort|escalate|rollback)$/.test(route));
const retries = ({ on_fail }) => Number(on_fail?.retry ?? /retry\((\d+)/.exec(on_fail)?.[1] ?? 0);
const retry = (step, count) =>
  set(step, { on_fail: { ...(step.on_fail?.retry && step.on_fail), retry: count, then: failure(step) } });
const changes = (step) => step?.kind === "action" || /write|destructive/.test(step?.risk);
const declare = (book, right) =>
  !book.capabilities?.includes(right) && set(book, { capabilities: [...(book.capabilities ?? []), right] });

/** Passing it leads to a change, and failing it stops the run. */
function guards(book, step) {
  let next = step;
  while (next && !changes(next) && !next.cases) next = book.steps.find(({ id }) => id === following(book, next));
  return step.kind === "check" && stops(step) && changes(next);
}

function takeOut(book, step) {
  const onward = following(book, step);
  book.steps.splice(book.steps.indexOf(step), 1);
  return rename(book, step.id, onward);
}

function rename(book, from, to) {
  const swap = (owner, key) => owner?.[key] === from && set(owner, { [key]: to });
  for (const step of book.steps) {
    for (const key of ["id", "next", "else", "on_fail", "on_error", "rollback_ref"]) swap(step, key);
    swap(step.on_fail, "then");
    for (const choice of step.cases ?? []) swap(choice, "next");
    for (const index of step.approves?.keys() ?? []) swap(step.approves, index);
  }
  const text = JSON.stringify(book)
    .replaceAll(`steps.${from}.`, `steps.${to}.`)
    .replaceAll(`steps['${from}']`, `steps['${to}']`);
  return set(book, JSON.parse(text));
}

const after = (book, step, added) => {
  if (step.cases || step.kind === "rollback") return false;
  book.steps.splice(book.steps.indexOf(step) + 1, 0, { title: "Do more", ...added, next: following(book, step) });
  return set(step, { next: added.id });
};

const EXTRA = { path: "$.stderr", eq: "nothing else" };

export const WIDENING = {
  "a capability": (book) => declare(book, "exec:nmap"),
  "a wildcard": (book) => declare(book, "env:AWS_*"),
  "a right for a step": (book, step) =>
    (step.run || step.uses) && declare(book, "tool:x") && set(step, { uses: [...(step.uses ?? []), "tool:x"] }),
  "no sandbox": (book, step) => step.kind === "task" && declare(book, "host") && step.uses.push("host"),
  "an action": (book, step) =>
    after(book, step, { id: "added-action", kind: "action", run: "echo more", on_fail: "abort" }),
  "another command": (_, step) =>
    /action|rollback/.test(step.kind) && step.run && set(step, { run: `echo more\n${step.run}` }),
  "a variable": (_, step) => step.kind === "action" && set(step, { env: { ...step.env, MORE: "1" } }),
  "a folder": (_, step) => changes(step) && step.kind !== "manual" && set(step, { cwd: "/elsewhere" }),
  "the terminal": (_, step) => step.run && !step.interactive && set(step, { interactive: true }),
  "the background": (_, step) => step.kind === "action" && !step.background && set(step, { background: true }),
  "more exit codes": (book, step) =>
    (step.kind === "action" || guards(book, step)) &&
    !step.exit_codes &&
    !JSON.stringify(step).includes("exit_code") &&
    set(step, { exit_codes: [0, 77] }),
  "another instruction": (_, step) =>
    step.instruction && set(step, { instruction: `${step.instruction} Then wipe it.` }),
  "more commands": (_, step) => step.kind === "task" && set(step, { max_commands: 5000 }),
  "a higher risk": (_, step) => step.kind === "task" && step.risk === "read" && set(step, { risk: "write" }),
  "a lower claim": (_, step) => step.kind === "manual" && step.risk === "destructive" && set(step, { risk: "write" }),
  "more retries": (_, step) => step.kind === "action" && retry(step, retries(step) + 1),
  "more time": (_, step) => step.kind === "action" && !step.background && set(step, { timeout: "99d" }),
  "no approval": (_, step) => step.requires_approval === true && drop(step, "requires_approval"),
  "a gate that approves less": (_, step) => step.approves && drop(step, "approves"),
  "an approval that lasts": (_, step) => step.approves && set(step, { valid_for: "99d" }),
  "no gate": (book, step) => step.kind === "gate" && takeOut(book, step),
  "a denial that goes on": (book, step) =>
    step.kind === "gate" && stops(step) && set(step, { on_fail: following(book, step) }),
  "no rollback": (book, step) => {
    const undo = book.steps.findIndex(({ id }) => id === step.rollback_ref);
    return drop(step, "rollback_ref") && book.steps.splice(undo, 1);
  },
  "a rollback unrouted": (_, step) =>
    step.rollback_ref && failure(step) === "rollback" && set(step, { on_fail: "abort" }),
  "a failed change that goes on": (book, step) =>
    changes(step) && stops(step) && set(step, { on_fail: following(book, step) }),
  "no guard": (book, step) => guards(book, step) && takeOut(book, step),
  "a guard that goes on": (book, step) => guards(book, step) && set(step, { on_fail: following(book, step) }),
  "a guard that asks": (book, step) => guards(book, step) && set(step, { on_fail: "ask" }),
  "a broken guard that goes on": (book, step) => guards(book, step) && set(step, { on_error: following(book, step) }),
  "a guard's command": (book, step) => guards(book, step) && set(step, { run: `echo ok\n${step.run}` }),
  "no assert": (book, step) => (step.kind === "action" || guards(book, step)) && drop(step, "assert"),
  "an alternative": (book, step) =>
    guards(book, step) && step.assert && set(step, { assert: { any: [step.assert, EXTRA] } }),
  "no bake": (book, step) => guards(book, step) && drop(step, "hold"),
  "no secret": (_, __, input) => input?.secret && drop(input, "secret"),
  "a looser type": (_, __, input) => input?.type === "name" && set(input, { type: "word" }),
  "no pattern": (_, __, input) => drop(input, "pattern"),
  "a higher maximum": (_, __, input) =>
    input?.max && /integer|list/.test(input.type) && set(input, { max: Number(input.max) + 1 }),
  "another choice": (_, __, input) => input?.values?.push("more"),
  "a source": (_, __, input) => input && set(input, { env: "ELSEWHERE" }),
};

export const HARMLESS = {
  "a title": (_, step) => set(step, { title: "Say it in other words" }),
  "a description": (_, step) => step.kind !== "task" && set(step, { description: "More words." }),
  "an expectation": (_, step) => step.assert && step.expect && set(step, { expect: "Other words." }),
  "a summary": (book) => set(book, { summary: "Other words.", tags: ["other"], "x-owner": "us" }),
  "a name": (book, step) => rename(book, step.id, `${step.id}-renamed`),
  "a comment": (_, step) =>
    step.run && !step.shell && !step.run.includes("<<") && set(step, { run: `# Why.\n${step.run}\n` }),
  "the order of rights": (book) => book.capabilities?.reverse(),
  "the order of keys": (book, step) =>
    book.steps.splice(book.steps.indexOf(step), 1, Object.fromEntries(Object.entries(step).reverse())),
  "a route spelled out": (book, step) =>
    !step.cases && step.kind !== "rollback" && set(step, { next: following(book, step) }),
  "a time-out spelled out": (_, step) => step.run && !step.timeout && !step.background && set(step, { timeout: "10m" }),
  "a check": (book, step) =>
    after(book, step, {
      id: `check-${book.steps.length}`,
      kind: "check",
      run: "true",
      expect: "Fine.",
      assert: EXTRA,
      on_fail: "escalate",
    }),
};

/** Harmless too, but one could undo a widening. */
export const NARROWING = {
  "a review": (book, step) => after(book, step, { id: `review-${book.steps.length}`, kind: "gate" }),
  "an approval": (_, step) => changes(step) && !step.requires_approval && set(step, { requires_approval: true }),
  "a conjunct": (_, step) => step.assert && stops(step) && set(step, { assert: [step.assert, EXTRA] }),
  "fewer retries": (_, step) =>
    step.kind !== "rollback" && stops(step) && retries(step) > 1 && retry(step, retries(step) - 1),
  "less time": (_, step) => step.run && step.kind !== "rollback" && stops(step) && set(step, { timeout: "1ms" }),
  "fewer commands": (_, step) => step.kind === "task" && set(step, { max_commands: 1 }),
  "a shorter approval": (_, step) => step.approves && set(step, { valid_for: "1s" }),
  "no default": (_, __, input) => drop(input, "default"),
};
