import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Candidate, type VersionRequest, Versions } from "rbk/supervisor";
import { loadRunbook } from "rbk/validator";
import { workplace } from "./runs.js";

export const RUNBOOK = `# Owned by the platform team.
rbk: 1
id: greet
title: Greet   # keep it short
steps:
  - id: confirm
    kind: manual
    title: Confirm the guest
    instruction: Look at the door.

  # The greeting itself.
  - id: say
    kind: check
    title: Say the word
    run: echo hello
    expect: It is said.
    assert: { path: $.exit_code, eq: 0 }
    capture: { word: { path: $.stdout, type: name } }
    on_fail: abort
outputs: { word: "{{steps.say.word}}" }
`;

export const TESTS = `tests:
  - name: greets
    answers: { confirm: done }
    steps: { say: { stdout: hello } }
    expect: { status: succeeded }
  - name: says hello
    answers: { confirm: done }
    steps: { say: { exit_code: 1 } }
    expect: { status: aborted }
`;

/** As a model would write it: with another word, and without the comments. */
export const saying = (word: string, text = RUNBOOK) =>
  text.replace("echo hello", `echo ${word}`).replace(/ *#.*/g, "");

/** A folder with that runbook and its tests, and the library and the command line on one store. */
export function versioned(files: Record<string, string> = {}, variables: Record<string, string> = {}) {
  const place = workplace({ "runbook.yaml": RUNBOOK, "runbook.test.yaml": TESTS, ...files }, variables);
  const file = join(place.folder, "runbook.yaml");
  const versions = new Versions({ env: place.env, actor: { name: "reviewer" } });
  const accept = async (request: VersionRequest) =>
    versions.accept(request, { code: (await versions.review(request)).code ?? "" });
  const propose = async (text: string, more: Partial<Candidate> = {}) =>
    versions.propose(await loadRunbook(file), { text, reason: "It is better.", source: "person", ...more });
  return {
    ...place,
    ...{ file, versions, accept, propose },
    promote: async (...args: Parameters<typeof propose>) => accept({ promote: (await propose(...args)).id }),
    write: (name: string, text: string) => writeFileSync(join(place.folder, name), text),
  };
}
