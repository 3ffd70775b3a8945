import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, ROOT } from "../support/cli.js";
import { recordingPlace } from "../support/recording.js";
import { rbkAtTerminal } from "../support/terminal.js";

const PROMPT = "(rec) ready> ";
const BASHRC = `PS1='ready> '
HISTCONTROL=ignoreboth
HISTTIMEFORMAT='%F '
HISTFILE=~/.bash_history
PROMPT_COMMAND='history -a; history 1 >> ~/.every-command; LAST=$?'
trap 'echo "$BASH_COMMAND" >> ~/.traced' DEBUG
alias ls='ls --color=auto' count='wc -l' rm='rm -i' quietly='nice '
greet() { echo hello; }
`;
const SLEEP = "sh -c 'echo sleep$((1)); exec sleep 60'";
const HOME_FILES = { "home/.bashrc": BASHRC, "home/.bash_history": "echo from-yesterday\n" };

/** Gives what the shell gathered, before it is made into steps. */
const GATHER = `const { loadRecorder } = await import(${JSON.stringify(join(ROOT, "dist/lib/agents.js"))});
const { fromShell } = await loadRecorder();
const { recording, remarks } = await fromShell({ badge: "(rec) ", signal: new AbortController().signal, onStart() {} });
(await import("node:fs")).writeFileSync("../gathered.json", JSON.stringify({ ...recording.toStored(), remarks }));`;

function shell(args: string[], files = {}) {
  const place = recordingPlace({ ...HOME_FILES, ...files });
  const session = rbkAtTerminal(place, [], args);
  const type = async (...lines: string[]) => {
    for (const line of lines) await session.at(PROMPT, `${line}\r`);
  };
  const gathered = async () => {
    await session.at(PROMPT, "\x04");
    expect(await session.status, session.screen()).toBe(0);
    return JSON.parse(place.read("gathered.json"));
  };
  return { ...session, place, type, gathered };
}
const gathering = () => shell(["--input-type=module", "-e", GATHER]);
const recording = (files = {}) => shell([CLI, "record", "work"], files);

test("each command is as bash read it, however it was typed", async () => {
  const { at, type, gathered, place } = gathering();
  const document = "cat <<'END'\none; 100%\n\n# é ! $HOME\nEND";
  const loop = "for n in 1 2; do\n  echo $n\ndone";
  await type(
    "\x1b[A",
    "echo same",
    "echo same",
    "echo again !$",
    "cho edtied\x7f\x7f\x7f\x7fited\x01e",
    "",
    "# a remark",
  );
  await type(document.replaceAll("\n", "\r"), loop.replaceAll("\n", "\r"), "echo a \\\rb");
  await at(PROMPT, "echo never\x03");
  await type("\x1b[200~cd logs\n(exit 3)\nls\x1b[201~", "fi", "quietly count app.log | count", " echo private");
  await type(". ~/.bashrc", "greet", "greet", `echo ${"long ".repeat(600)}| wc -w`);
  const { entries, remarks } = await gathered();

  const logs = join(place.folder, "logs");
  expect(entries).toMatchObject([
    { command: "echo from-yesterday", stdout: "from-yesterday\n", cwd: place.folder, exitCode: 0 },
    { command: "echo same" },
    { command: "echo same" },
    { command: "echo again same", stdout: "again same\n" },
    { command: "echo edited" },
    { command: document, stdout: "one; 100%\n\n# é ! $HOME\n" },
    { command: loop, stdout: "1\n2\n" },
    { command: "echo a b", stdout: "a b\n" },
    { command: "cd logs", cwd: place.folder, exitCode: 0, stdout: "" },
    { command: "(exit 3)", cwd: logs, exitCode: 3 },
    { command: "ls", cwd: logs, exitCode: 0, stdout: "app.log\n" },
    { command: "nice wc -l app.log | wc -l", stdout: "1\n" },
    { command: ". ~/.bashrc" },
    { command: "greet", stdout: "hello\n" },
    { command: "greet", stdout: "hello\n" },
    { stdout: "600\n" },
  ]);
  expect(remarks).toEqual([
    "1 command ran off the record, and may be missing here.",
    "Bash refused 1 line for a syntax error.",
    "A step will not have your shell's functions: greet.",
  ]);
});

test("it is a whole terminal, and what is printed there cannot pass for a command", async () => {
  const { at, type, gathered, terminal } = gathering();
  await type(SLEEP);
  await at("sleep1", "\x03");
  terminal.resize(71, 23);
  await type('until [ "$(stty size)" = "23 71" ]; do sleep 0.05; done');
  await type(String.raw`printf '\e[?1049hdrawn\e[?1049l'`, String.raw`printf '10%%\r\e[K\e[32m100%%\e[0m\n'`);
  await type(String.raw`printf '\e]133;D;0\a\e]%032d;0;17;start;/;1  rm x;\aafter\n' 0; false`);
  await type(
    "declare -f __rbk_send; cat /proc/$$/environ /proc/$$/cmdline",
    "sleep 0.2 &",
    "wait",
    "yes | head -n 200000",
  );
  await type("sh -c 'echo stop$((1)); read x; exit 4'");
  await at("stop1", "\x1a");
  await type("fg");
  await at("exit 4", "\r");
  const { entries } = await gathered();

  expect(entries).toMatchObject([
    { exitCode: 130 },
    { exitCode: 0 },
    { stdout: "", isOutputKnown: false },
    { stdout: "100%\n" },
    { stdout: "after\n", exitCode: 1 },
    { exitCode: 0 },
    { command: "sleep 0.2 &", stdout: "" },
    { command: "wait", stdout: "" },
    { isOutputCut: true },
    { command: expect.stringContaining("exit 4"), exitCode: 4 },
  ]);
});

test("a secret appears in no file, whichever way it was typed", async () => {
  const { at, type, status, place, screen } = recording({
    "project/login": 'stty -echo; printf "Who goes there? "; read word; stty echo; echo "$word"\n',
    "project/confirm": 'read -n1 -p "Sure? " key; echo; read -sp "Then? " word; echo; echo "$word"\n',
    "project/remote": 'stty raw -echo; printf "Word? "; word=$(head -c 13); stty sane; echo; echo "$word"\n',
  });
  await type("export API_TOKEN=hush-exported", 'echo "$API_TOKEN"', " plain=hush-private", 'echo "is $plain"');
  await type("read -rsp Say: word");
  await at("Say: word");
  await at("Say:", "hush-readd\x7f\r");
  await type('echo "$word" | base64; echo "$word"', "sh login");
  await at("there? ", "hush-prompted\r");
  await type("bash confirm");
  await at("Sure? ", "y");
  await at("Then? ", "hush-second\r");
  await type("sh remote");
  await at("Word? ", "hush-far-off\r");
  await at(PROMPT, "sh login\nhush-typed-ahead\n");
  await type("echo hush-prompted hush-typed-ahead");
  await type("true --password hush-option postgres://app:hush-in-url@db/app", "mistyped --token=hush-failed");
  await type("bash --norc -i <<< 'true hush-exported'", "history -w; grep -c ERROR logs/app.log");
  await at(PROMPT);
  const anywhere = /hush-|aHVzaC1/;
  expect(place.holding(anywhere)).toEqual([]);
  await at("", "exit\r");

  expect(await status, screen()).toBe(0);
  expect(place.holding(anywhere), place.holding(anywhere).map(place.read).join("\n")).toEqual([]);
  expect(screen().slice(screen().indexOf("Created work"))).not.toMatch(anywhere);
  expect(place.read("project/work/runbook.yaml")).toContain("grep -c ERROR");
  expect(place.read("home/.bash_history")).toBe(HOME_FILES["home/.bash_history"]);
  expect(place.cli(["test", "work"])).toMatchObject({ status: 0 });
});

test.each(["SIGHUP", "SIGTERM", "a closed window"])("after %s the draft so far is written", async (ending) => {
  const { at, type, status, place, terminal } = recording();
  await type("grep -c ERROR logs/app.log", SLEEP);
  await at("sleep1");
  if (ending.startsWith("SIG")) terminal.kill(ending);
  else terminal.destroy();
  await status;
  await expect.poll(place.all, { timeout: 15_000 }).toContain("project/work/runbook.test.yaml");
  expect(place.read("project/work/runbook.yaml")).toContain("grep -c ERROR");
});

test("a draft whose folder was taken meanwhile is put elsewhere", async () => {
  const { type, status, place, screen } = recording();
  await type("grep -c ERROR logs/app.log");
  mkdirSync(join(place.folder, "work"));
  await type("exit");
  expect(await status).toBe(1);
  const [, kept] = /The draft is in \S+\/(state\/\S+)\./.exec(screen()) ?? [];
  expect(place.read(`${kept}/runbook.yaml`)).toContain("grep -c ERROR");
});
