import { expect, test } from "vitest";
import { ALLOW_ALL, action, book, check, step, workplace } from "../support/runs.js";
import { rbkAtTerminal } from "../support/terminal.js";

function atTerminal(runbook: string, args = ALLOW_ALL) {
  const place = workplace({ "runbook.yaml": runbook, data: "old" });
  return { place, ...rbkAtTerminal(place, ["run", "runbook.yaml", ...args]) };
}

const PROMPT = 'or "deny": ';
const gated = (gate = {}, before: Record<string, unknown>[] = []) =>
  book(
    [
      ...before,
      step("gate", "approve", { approves: ["drop"], ...gate }),
      action("drop", "rm data", { risk: "destructive" }),
    ],
    { capabilities: ["exec:rm", "fs:write"] },
  );

test('the allowlist is asked about, "y" approves nothing destructive, and the code does', async () => {
  const { place, at, status, terminal, code } = atTerminal(gated(), []);
  await at("(yes or no): ", "yes\r");
  await at(PROMPT, "y\r");
  await at("only the code");
  await at(PROMPT);
  expect(place.has("data")).toBe(true);
  terminal.write(`${code()}\r`);
  expect(await status).toBe(0);
  expect(place.has("data")).toBe(false);
});

test.each([
  ["refusing the capabilities", [], "(yes or no): ", "no\r", 2],
  ["a denial", ALLOW_ALL, PROMPT, "deny\r", 1],
  ["Ctrl-C", ALLOW_ALL, PROMPT, "\x03", 3],
])("%s changes nothing", async (_name, args, prompt, keys, expected) => {
  const { place, at, status, screen } = atTerminal(gated(), args);
  await at(prompt, keys);
  expect(await status).toBe(expected);
  expect(screen().split('Step "drop"').length).toBeLessThan(3);
  expect(place.has("data")).toBe(true);
});

test('"skip" passes over a step that offers it, as does the command that is printed for it', async () => {
  const offering = { risk: "destructive", requires_approval: true, on_fail: "ask" };
  const steps = [action("drop", "rm data", offering), action("drop-again", "rm data", offering)];
  const { place, at, status, screen, run } = atTerminal(book(steps, { capabilities: ["exec:rm", "fs:write"] }));
  await at('or "skip" or "deny": ', "skip\r");
  await at('or "skip" or "deny": ', "\x03");
  expect(await status).toBe(3);
  expect(place.rbk(/rbk (answer .* skip)/.exec(screen())?.[1]?.split(" ") ?? []).status).toBe(0);
  expect(place.rbk(["resume", run()]).status).toBe(0);
  expect(place.has("data")).toBe(true);
});

test("an answer from another process ends the prompt", async () => {
  const { place, at, status, code, run } = atTerminal(gated());
  await at(PROMPT);
  expect(place.rbk(["approve", run(), "--code", code()]).status).toBe(0);
  expect(await status).toBe(0);
});

test("a question expires at the prompt", async () => {
  const { place, at, status } = atTerminal(gated({ timeout: "1s" }));
  await at("the question expired");
  expect(await status).toBe(1);
  expect(place.has("data")).toBe(true);
});

test("a secret is typed unseen, and a value that does not fit is asked for again", async () => {
  const use = check("use", 'echo "$W"', {
    env: { W: "{{inputs.word}}" },
    assert: { path: "$.stdout", matches: "^plum" },
  });
  const inputs = { count: { type: "integer" }, word: { type: "string", secret: true } };
  const { place, at, status, screen } = atTerminal(book([use], { inputs }));
  await at("count (integer): ", "many\r");
  await at("count (integer): ", "2\r");
  await at("not shown): ", "plum-tree\r");
  expect(await status).toBe(0);
  expect(screen() + place.stored()).not.toContain("plum-tree");
});

test("a prompt works after an interactive step", async () => {
  const talk = action("talk", 'read -r -p "Na""me? " name; echo "hello $name"', { interactive: true });
  const { at, status } = atTerminal(gated({}, [talk]));
  await at("Name? ", "there\r");
  await at("hello there");
  await at(PROMPT, "deny\r");
  expect(await status).toBe(1);
});

test("a mistyped capture is asked for again, and its correction is not taken for a choice", async () => {
  const ticket = step("manual", "ticket", { instruction: "Open one.", capture: { n: { type: "integer" } } });
  const { at, status } = atTerminal(book([ticket]));
  await at("2) failed: ", "1\r");
  await at("n (integer): ", "two\r");
  await at("n (integer): ", "2\r");
  expect(await status).toBe(0);
});
