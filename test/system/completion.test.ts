import { expect, test } from "vitest";
import { CLI } from "../support/cli.js";
import { blocks } from "../support/docs.js";
import { book, step, workplace } from "../support/runs.js";
import { atTerminal } from "../support/terminal.js";

const ODD = `odd $(touch ran) \`touch ran\`; it's "a:b" \\ * é!`;
const inputs = { zone: { type: "enum", values: ["eu:west 1", "us"], default: "us" } };

/** Completion reaches the real program. Any other line only shows the words that the shell made of it. */
const RBK = `#!/bin/sh
case $1 in completion | __complete) exec '${process.execPath}' '${CLI}' "$@" ;; esac
printf 'GOT'; printf '<%s>' "$@"; echo END
`;

/** How to start each shell, and the line of the guide that installs completion in it. */
const SHELLS = [
  { shell: "bash", args: ["--norc"], first: "" },
  { shell: "zsh", args: ["-f"], first: "autoload -U compinit; compinit -u -D; " },
  { shell: "fish", args: ["--private"], first: "mkdir -p ~/.config/fish/completions; " },
];

test.each(SHELLS)("$shell completes lines, and names stay text", async ({ shell, args, first }) => {
  const place = workplace(
    {
      "bin/rbk": RBK,
      "runbook.yaml": book([step("gate", "review")], { inputs }),
      [`${ODD}.yaml`]: "",
      "my folder/inner.yaml": "",
      // Without this folder, fish starts to read every manual page.
      ".local/share/fish/generated_completions/none": "",
    },
    { TERM: "xterm", LANG: "C.UTF-8" },
  );
  const { run } = place.run().summary;
  const env = { ...place.env, HOME: place.folder };
  const { at, terminal } = atTerminal({ folder: place.folder, env }, shell, args);
  const install = blocks("docs/commands.md", "sh")
    .join("")
    .split("\n")
    .find((line) => line.includes(`completion ${shell}`));
  terminal.write(`${first}${install?.replace(/ *#.*/, "")}; rbk ready\r`);
  await at("GOT<ready>END");

  for (const [keys, ...words] of [
    ["valid\t--form\t\b=sa\t", "validate", "--format=sarif"],
    ["run trial --input z\te\t", "run", "trial", "--input", "zone=eu:west 1"],
    ["show odd\t", "show", `${ODD}.yaml`],
    ["show 'odd\t", "show", `${ODD}.yaml`],
    ['show "odd\t', "show", `${ODD}.yaml`],
    ["show my\t\t", "show", "my folder/inner.yaml"],
    ["show ~/runb\t", "show", `${place.folder}/runbook.yaml`],
    ["approve \t--code \t", "approve", run, "--code"],
  ]) {
    terminal.write(`rbk ${keys}\r`);
    await at(`GOT${words.map((word) => `<${word}>`).join("")}END`);
  }
  expect(place.has("ran")).toBe(false);
});
