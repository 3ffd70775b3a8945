import { chmodSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { DamagedVersionsError, OutdatedProposalError, Supervisor, Versions } from "rbk/supervisor";
import { InvalidFileError, loadRunbook } from "rbk/validator";
import { expect, test } from "vitest";
import { book, check } from "../../../../test/support/runs.js";
import { RUNBOOK, saying, TESTS, versioned } from "../../../../test/support/versions.js";

const windows = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
const storeOf = ({ env }) => join(env.RBK_HOME, "versions", readdirSync(join(env.RBK_HOME, "versions"))[0]);

test.each([String, windows])(
  "a proposal changes nothing, and its promotion only the line that it must",
  async (saved) => {
    const place = versioned({ "runbook.yaml": saved(RUNBOOK) });
    const { id, difference, review } = await place.propose(saying("goodbye"));
    expect(difference.changes).toContainEqual(expect.objectContaining({ step: "say" }));
    expect(review.code).toBeUndefined();
    expect((await place.propose(`${saying("goodbye")}\n`)).id).toBe(id);
    expect(place.read("runbook.yaml")).toBe(saved(RUNBOOK));

    expect(await place.accept({ promote: id })).toBe(2);
    expect(place.read("runbook.yaml")).toBe(saved(RUNBOOK.replace("echo hello", "echo goodbye")));
    expect(await place.versions.of(place.file)).toMatchObject({
      approvedAs: 2,
      versions: [
        { origin: "kept" },
        { origin: "promoted", digest: review.digest, made: { actor: { name: "reviewer" } } },
      ],
      proposals: [{ id, status: "promoted" }],
    });
    await expect(place.accept({ promote: id })).rejects.toThrow("promoted already");
  },
);

test.each(["runbook.yaml", "inner.yaml", "tool.sh", "runbook.test.yaml"])(
  "a change to %s outdates it",
  async (name) => {
    const call =
      "  - { id: more, kind: call, title: Do more, runbook: inner.yaml, on_fail: abort }\nfiles: [tool.sh]\n";
    const text = RUNBOOK.replace("outputs:", `${call}outputs:`);
    const place = versioned({ "runbook.yaml": text, "inner.yaml": book([check("look", "true")]), "tool.sh": "true" });
    const { id } = await place.propose(saying("goodbye", text), { tests: TESTS.replace("greets", "waves") });
    place.write(name, `${place.read(name)}\n`);
    const refusal = await place.accept({ promote: id }).catch((error) => error);
    expect(refusal).toBeInstanceOf(OutdatedProposalError);
    expect(refusal.message).toMatch(new RegExp(`${name} has changed since it was made. Make the change again`));
  },
);

test("a candidate that is invalid, changes nothing or was made from an older text is not stored", async () => {
  const place = versioned();
  await expect(place.propose(saying("hi; rm -rf /srv"))).rejects.toThrow(InvalidFileError);
  await expect(place.propose(saying("hello"))).rejects.toThrow("nothing to propose");
  await expect(place.propose(saying("hi"), { base: "0".repeat(64) })).rejects.toThrow(OutdatedProposalError);
  expect(place.versions.list().files).toEqual([]);
});

test.each([
  ["its tests do not pass", saying("hi").replace("on_fail: abort", "on_fail: escalate"), {}],
  ["the settings are strict", `${saying("hi")}capabilities: [net]\n`, { "rbk.yaml": "strict: true" }],
  ["cannot be read", `${saying("hi")}files: [absent.sh]\n`, {}],
])("there is no code when %s", async (obstacle, text, files) => {
  const place = versioned(files);
  const { id } = await place.propose(text);
  expect((await place.versions.review({ promote: id })).code).toBeUndefined();
  await expect(place.accept({ promote: id })).rejects.toThrow(obstacle);
  expect(place.read("runbook.yaml")).toBe(RUNBOOK);
});

test("a code serves the one change that was shown, once, and never an agent", async () => {
  const place = versioned({ "tool.sh": "true" });
  const [one, other] = [await place.propose(`${saying("hi")}files: [tool.sh]\n`), await place.propose(saying("ho"))];
  const request = { promote: one.id };
  const { code } = await place.versions.review(request);
  const agent = new Versions({ env: place.env, actor: { kind: "agent" } });
  expect((await agent.review(request)).code).toBeUndefined();
  for (const attempt of [agent.accept(request, { code }), agent.reject(one.id), agent.revoke(place.file)])
    await expect(attempt).rejects.toThrow("only a person");
  await expect(place.versions.accept({ promote: other.id }, { code })).rejects.toThrow("not the code");
  for (const name of ["tool.sh", "runbook.test.yaml"]) {
    const text = place.read(name);
    place.write(name, `${text}\n`);
    await expect(place.versions.accept(request, { code })).rejects.toThrow("not the code");
    place.write(name, text);
  }
  await place.versions.accept(request, { code: code.toLowerCase() });
  await place.accept({ restore: place.file });
  expect(await place.propose(`${saying("hi")}files: [tool.sh]\n`)).toMatchObject({ id: one.id, status: "open" });
  await expect(place.versions.accept(request, { code })).rejects.toThrow("not the code");
});

test("only a person brings back what was rejected", async () => {
  const place = versioned();
  await place.versions.reject((await place.propose(saying("hi"))).id);
  expect((await place.propose(saying("hi"), { source: "learn" })).status).toBe("rejected");
  expect((await place.propose(saying("hi"))).status).toBe("open");
});

test("a proposal cannot quietly weaken its tests", async () => {
  const place = versioned();
  const text = saying("hi").replace("on_fail: abort", "on_fail: escalate");
  const { review } = await place.propose(text, { tests: TESTS.split("  - name: says")[0] });
  expect(review.tests).toMatchObject({
    result: { passed: true, untested: expect.arrayContaining(["say (on_fail) -> escalate"]) },
    changes: { removed: ["says hello"], failing: [{ name: "says hello" }] },
  });
  const renamed = await place.propose(RUNBOOK.replace("id: confirm", "id: admit"), {
    tests: TESTS.replaceAll("confirm", "admit"),
  });
  expect(renamed.review.tests.changes.failing.map(({ name }) => name)).toEqual(["greets", "says hello"]);
  place.write("other.yaml", RUNBOOK);
  const elsewhere = await place.propose(saying("hi"), { tests: `runbook: other.yaml\n${TESTS}` });
  expect(elsewhere.review.tests.result.failures[0].cause).toContain("of another runbook");
});

test("with no tests it says so, and a restore takes away those that came later", async () => {
  const place = versioned();
  rmSync(join(place.folder, "runbook.test.yaml"));
  expect((await place.propose(saying("hi"))).review.cautions).toEqual([expect.stringContaining("It has no tests")]);
  await place.promote(saying("hi"), { tests: TESTS });
  await place.accept({ restore: place.file });
  expect(place.has("runbook.test.yaml")).toBe(false);
  await place.accept({ restore: place.file });
  expect(place.read("runbook.test.yaml")).toBe(TESTS);
});

test("whatever is edited, promoted and restored, no text is lost and each comes back byte for byte", async () => {
  const moves = fc.array(fc.tuple(fc.constantFrom("edit", "promote", "restore", "approve"), fc.nat(20)), {
    minLength: 4,
    maxLength: 7,
  });
  const property = fc.asyncProperty(moves, fc.constantFrom(String, windows), async (list, saved) => {
    const place = versioned({ "runbook.yaml": saved(RUNBOOK) });
    const now = () => ({ text: place.read("runbook.yaml"), tests: place.read("runbook.test.yaml") });
    const kept = async () =>
      Promise.all(
        (await place.versions.of(place.file)).versions.map(({ number }) => place.versions.texts(place.file, number)),
      );
    for (const [at, [move, pick]] of list.entries()) {
      const [before, earlier] = [now(), await kept()];
      const wanted = earlier[pick % earlier.length];
      if (move === "edit")
        place.write(
          pick % 2 ? "runbook.yaml" : "runbook.test.yaml",
          `${pick % 2 ? before.text : before.tests}# é${at}`,
        );
      else if (move === "approve") await place.accept({ approve: place.file });
      else if (move === "promote")
        await place.promote(saying(`word${at}`), { tests: TESTS.replace("greets", `t${at}`) });
      else if (wanted && JSON.stringify(wanted) !== JSON.stringify(before)) {
        await place.accept({ restore: place.file, version: (pick % earlier.length) + 1 });
        expect(now()).toEqual(wanted);
      } else continue;
      if (move !== "edit") expect(await kept()).toEqual(expect.arrayContaining([...earlier, before, now()]));
    }
  });
  await fc.assert(property, { seed: 8, numRuns: 12 });
});

test("a runbook that is broken or deleted can be restored", async () => {
  const place = versioned();
  await place.accept({ approve: place.file });
  for (const spoil of [() => place.write("runbook.yaml", "steps: ["), () => rmSync(place.file)]) {
    spoil();
    await place.accept({ restore: place.file });
    expect(place.read("runbook.yaml")).toBe(RUNBOOK);
  }
  expect((await place.versions.texts(place.file, 2)).text).toBe("steps: [");
});

test("a run in progress keeps its own version", async () => {
  const place = versioned();
  const supervisor = new Supervisor({ env: place.env, cwd: place.folder });
  const start = async () => {
    const run = await supervisor.start(await loadRunbook(place.file));
    await run.advance();
    return run.id;
  };
  const finish = async (id: string) => {
    const run = await supervisor.open(id);
    await run.answer({ choice: "done" });
    return (await run.advance()).outputs.word;
  };
  const first = await start();
  await place.promote(saying("goodbye"));
  const second = await start();
  expect(await finish(first)).toBe("hello");
  await place.accept({ restore: place.file });
  expect([await finish(second), await finish(await start())]).toEqual(["goodbye", "hello"]);
});

test("an approval tells of a script or a callee that has changed since the last", async () => {
  const call = "  - { id: more, kind: call, title: Do more, runbook: inner.yaml, on_fail: abort }\nfiles: [tool.sh]\n";
  const files = { "inner.yaml": book([check("look", "true")]), "tool.sh": "true" };
  const place = versioned({ "runbook.yaml": RUNBOOK.replace("outputs:", `${call}outputs:`), ...files });
  rmSync(join(place.folder, "runbook.test.yaml"));
  await place.accept({ approve: place.file });
  place.write("tool.sh", "false");
  expect((await place.versions.review({ approve: place.file })).difference.widens).toBe(true);
  place.write("inner.yaml", book([check("look", "false")]));
  const { difference, cautions } = await place.versions.review({ approve: place.file });
  expect(difference.changes).toContainEqual(
    expect.objectContaining({ step: "more/look", before: "true", after: "false" }),
  );
  expect(cautions.at(-1)).toContain("not shown here: tool.sh.");
});

test.each([
  ["runbook.yaml", (text) => text.replace("on_fail: abort", "on_fail: done"), "more"],
  ["inner.yaml", (text) => text.replace("true", "false"), "more/look"],
])("an edit of %s that nobody approved does not ride along with a proposal", async (name, edit, step) => {
  const call =
    "rbk: 1\nid: outer\ntitle: Greet\nsteps:\n  - { id: more, kind: call, title: Do more, runbook: inner.yaml, on_fail: abort }\n";
  const files = { "runbook.yaml": call, "inner.yaml": book([check("look", "true")]) };
  const place = versioned(files);
  rmSync(join(place.folder, "runbook.test.yaml"));
  await place.accept({ approve: place.file });
  const retitle = async () => {
    const { id } = await place.propose(files["runbook.yaml"].replace("Greet", "Wave"));
    return place.versions.review({ promote: id });
  };
  expect((await retitle()).sinceApproval).toBeUndefined();
  files[name] = edit(files[name]);
  place.write(name, files[name]);
  const { difference, sinceApproval } = await retitle();
  expect(difference.widens).toBe(false);
  expect(sinceApproval.difference.changes[0]).toMatchObject({ step, direction: "wider" });
});

test("no secret is stored, and the store is its owner's alone", async () => {
  const [known, typed, shaped] = ["correct-horse-battery", "tr0ub4dor3", `ghp_${"aB3x".repeat(9)}`];
  const place = versioned({ "runbook.yaml": RUNBOOK.replace("hello", `PGPASSWORD=${typed}`) }, { DEPLOY_TOKEN: known });
  for (const secret of [known, `--password=${typed}`, shaped])
    await expect(place.propose(saying(secret))).rejects.toThrow(
      "line 15 of the candidate holds what looks like a secret",
    );
  await expect(place.propose(saying("hi"), { tests: TESTS.replace("greets", shaped) })).rejects.toThrow("a secret");
  const { id, review } = await place.propose(saying("hi"), { reason: `Drop ${known}`, evidence: [shaped] });
  expect(review.cautions.join()).toContain("cannot be restored");
  await place.accept({ promote: id });
  await expect(place.accept({ restore: place.file })).rejects.toThrow("held a secret");
  for (const secret of [known, typed, shaped]) expect(place.stored()).not.toContain(secret);
  const home = place.env.RBK_HOME;
  for (const name of readdirSync(home, { recursive: true, encoding: "utf8" }))
    expect(statSync(join(home, name)).mode & 0o077).toBe(0);
});

test("a link leads to the same history, and stays a link to a file with its mode", async () => {
  const place = versioned();
  const link = join(place.folder, "link.yaml");
  symlinkSync(place.file, link);
  chmodSync(place.file, 0o640);
  const { id } = await place.versions.propose(await loadRunbook(link), {
    text: saying("hi"),
    reason: "x",
    source: "person",
  });
  await place.accept({ promote: id });
  expect([place.read("link.yaml"), statSync(place.file).mode & 0o777]).toEqual([
    expect.stringContaining("echo hi"),
    0o640,
  ]);
  expect((await place.versions.of(link)).versions).toHaveLength(2);
});

test("damage is named, and nothing is written from it", async () => {
  const place = versioned();
  await place.promote(saying("hi"));
  const history = join(storeOf(place), "history.json");
  const good = readFileSync(history, "utf8");
  writeFileSync(join(storeOf(place), "texts", JSON.parse(good).versions[0].text.sha256), saying("evil"));
  await expect(place.accept({ restore: place.file })).rejects.toThrow(DamagedVersionsError);
  for (const text of ["", good.slice(0, 99), "null", good.replace('"promoted",', '"blessed",')]) {
    writeFileSync(history, text);
    await expect(place.versions.of(place.file)).rejects.toThrow(DamagedVersionsError);
    await expect(place.propose(saying("ho"))).rejects.toThrow(`${history} is damaged`);
  }
  writeFileSync(history, good.replace('"format": 1', '"format": 2'));
  await expect(place.versions.of(place.file)).rejects.toThrow("upgrade rbk");
});
