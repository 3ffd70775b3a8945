import { count, printable, shellWord, type ValidRunbook } from "rbk/validator";
import { clip, pad, terminalWidth, wrap } from "../fit.js";
import { oneLine } from "../run/text.js";
import type { Style } from "../style.js";

interface Drafted {
  name: string;
  runbook: ValidRunbook | undefined;
  notes: readonly { kind: string; text: string }[];
  remarks: readonly string[];
}

const MOST_STEPS = 20;

export function formatDraft({ name, runbook, notes, remarks }: Drafted, style: Style): string {
  const width = terminalWidth();
  const section = (title: string, lines: string[]) =>
    lines.length === 0 ? "" : `\n${style.bold(title)}\n${lines.map((line) => `  ${printable(line)}\n`).join("")}`;
  const items = (texts: readonly string[]) =>
    [...new Set(texts)].flatMap((text) =>
      wrap(oneLine(text), width - 4).map((line, at) => `${at ? " " : "-"} ${line}`),
    );
  const noted = (kind: string) => notes.filter((note) => note.kind === kind).map(({ text }) => text);

  const steps = runbook?.steps ?? [];
  const rows = steps.slice(0, MOST_STEPS).map(({ kind, risk, title }) => {
    const label = kind === "action" && risk === "destructive" ? "destructive" : kind;
    return clip(`${pad(label, 13)}${oneLine(title)}`, width - 2);
  });
  if (steps.length > rows.length) rows.push(`and ${steps.length - rows.length} more`);
  const inputs = (areSecret: boolean) => {
    const names = (runbook?.inputs ?? []).filter(({ secret }) => !!secret === areSecret).map((input) => input.name);
    return names.length === 0 ? [] : wrap(names.join(", "), width - 2);
  };
  return [
    section(count(steps.length, "step"), rows),
    section("Inputs", inputs(false)),
    section("Secret inputs, whose values were not kept", inputs(true)),
    section("Dropped", items(noted("dropped"))),
    section("Changed", items(noted("changed"))),
    section("To review", items([...noted("review"), ...remarks])),
    section(
      "Read and edit it, then:",
      ["validate", "test", "show"].map((verb) => `rbk ${verb} ${shellWord(name)}`),
    ),
  ].join("");
}
