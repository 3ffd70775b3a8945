import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { agentPlace } from "../../../test/support/agent-place.js";
import { rbk } from "../../../test/support/cli.js";
import { blocks } from "../../../test/support/docs.js";
import { recordingPlace } from "../../../test/support/recording.js";

test("the guide's example gives a draft that validates and passes its test", () => {
  const place = recordingPlace();
  const [, commands] = /<<'END'\n(.*)\nEND/s.exec(blocks("docs/recording.md", "sh").join("\n")) as RegExpExecArray;
  const { status, stdout, stderr } = place.cli(["record", "archive-log"], commands);
  expect({ status, stdout }, stderr).toEqual({
    status: 0,
    stdout: "Created archive-log/runbook.yaml\nCreated archive-log/runbook.test.yaml\n",
  });
  expect(stderr).toMatch(/gate.*destructive.*ap\.log` failed.*rbk test archive-log/s);
  expect(place.all()).not.toContain("project/logs/app.log");
  for (const verb of ["validate", "test"]) expect(place.cli([verb, "archive-log"])).toMatchObject({ status: 0 });
});

test.each([
  ["Latin-1", Buffer.from("touch before\ntouch café\ntouch after\n", "latin1"), ["before"]],
  ["UTF-16", Buffer.from("touch before\n", "utf16le"), []],
])("no command runs from the first line that is %s and not UTF-8", (_, bytes, made) => {
  const place = recordingPlace();
  expect(place.cli(["record", "work"], bytes).stderr).toContain("save it as UTF-8");
  expect(readdirSync(join(place.root, "project")).filter((name) => /before|caf|after/.test(name))).toEqual(made);
});

test("a script with a BOM, CRLF, tabs and no last newline is read as a clean one, in any locale", () => {
  const script = "cat > note <<-END\n\tcafé!!\n\n\tEND\n  grep -c\tERROR \\\n logs/app.log\necho done > /dev/stderr";
  const drafts = [script, `\ufeff${script.replaceAll("\n", "\r\n")}\r\n`].map((text, index) => {
    const place = recordingPlace({}, { LANG: ["C.UTF-8", "C"][index] });
    expect(place.cli(["record", "work"], text)).toMatchObject({ status: 0 });
    expect(place.read("project/note")).toBe("café!!\n\n");
    return place.read("project/work/runbook.yaml").replaceAll(place.root, "");
  });
  expect(drafts[0]).toContain("café!!");
  expect(drafts[1]).toBe(drafts[0]);
});

test("a secret in a script is neither written nor shown", () => {
  const place = recordingPlace({ "project/.env": "DB_PASSWORD=hush-in-file\n" }, { CLOUD_TOKEN: "hush-inherited" });
  const script = [
    ...["read -s word", "hush-read", 'echo "$word $CLOUD_TOKEN"', "sh -c 'read x; echo $x'", "hush-for-a-child"],
    ...[". ./.env", 'echo "it is $DB_PASSWORD"', "export API_KEY=hush-exported", "wrong hush-exported", "ls logs"],
  ];
  const { status, stdout, stderr } = place.cli(["record", "work"], script.join("\n"));
  expect(status, stderr).toBe(0);
  expect(stdout + stderr).not.toContain("hush-");
  expect(place.holding(/hush-/)).toEqual(["project/.env"]);
});

test.each([
  [["Bad_Id"], "such as bad-id"],
  [[], "give the new runbook an id"],
  [["logs"], "logs already exists"],
  [["work", "--out", "logs/app.log/sub"], "is not a folder"],
  [["work", "--run", "none"], "none"],
  [["work", "--hook", "--stop"], "cannot go with"],
  [["--stop"], "no agent is being recorded here"],
])("record %j is refused before any command runs", (args, message) => {
  const place = recordingPlace();
  expect(place.cli(["record", ...args], "touch ran\n")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(place.all()).not.toContain("project/ran");
});

test("with no command there is no draft", () => {
  const place = recordingPlace();
  expect(place.cli(["record", "work"], "exit\n")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no command"),
  });
  expect(place.all()).not.toContain("project/work");
});

test("a finished run's task becomes steps, and a masked value a secret input", async () => {
  const place = agentPlace();
  const cli = (...args: string[]) => rbk(args, { cwd: place.folder, env: place.env });
  const run = await place.start();
  const token = `ghp_${"aB3d".repeat(9)}`;
  for (const command of ["ls missing", "grep -c ERROR logs/app.log", `echo --token=${token} ${token} > out/report`])
    await run.exec(command);
  expect(cli("record", "again", "--run", run.id)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("once it has ended"),
  });
  await run.finishTask({ captures: { errors: 2 } });
  await run.advance();
  cli("abort", run.id);

  const { status, stderr } = cli("record", "again", "--run", run.id);
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/action.*Secret inputs.*\n {2}token, \w+\n.*Dropped.*ls missing/s);
  expect(cli("test", "again")).toMatchObject({ status: 0 });
  expect(cli("show", "again").stdout).toContain("grep -c ERROR");
});

test.each(['echo "open', "if true; then", "fi"])(
  "a script's line %j, which bash refuses, is not lost in silence",
  (line) => {
    const { stderr } = recordingPlace().cli(["record", "work"], `ls\n${line}\n`);
    expect(stderr).toContain("Bash refused 1 line");
  },
);
