import { expect, test } from "vitest";
import { rbkAtTerminal } from "../support/terminal.js";
import { RUNBOOK, saying, TESTS, versioned } from "../support/versions.js";

test("a plain change takes a yes, and shows its lines on request", async () => {
  const place = versioned();
  const text = RUNBOOK.replace("Say the word", "Speak up");
  await place.propose(text);
  for (const [answer, status, file] of [
    ["no", 1, RUNBOOK],
    ["yes", 0, text],
  ]) {
    const terminal = rbkAtTerminal(place, ["versions", "promote", "."]);
    await terminal.at("to see the lines): ", "text\r");
    await terminal.at("+     title: Speak up");
    await terminal.at("to see the lines): ", `${answer}\r`);
    expect([await terminal.status, place.read("runbook.yaml")]).toEqual([status, file]);
  }
});

test("one that alters the tests takes the code, and is refused if the file changes while the question is open", async () => {
  const place = versioned();
  await place.propose(saying("hi"), { tests: TESTS.replace("greets", "waves") });
  const { at, code, status, terminal } = rbkAtTerminal(place, ["versions", "promote", "."]);
  await at('or "no": ', "yes\r");
  await at("only the code approves it");
  await at('or "no": ');
  place.write("runbook.yaml", `${RUNBOOK}# mine\n`);
  terminal.write(`${code()}\r`);
  await at("is outdated");
  expect([await status, place.read("runbook.yaml")]).toEqual([2, `${RUNBOOK}# mine\n`]);
});
