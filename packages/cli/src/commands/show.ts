import { renderMarkdown } from "rbk/render";
import { type Description, describeRunbook, LABEL_WIDTH, layOut } from "rbk/supervisor";
import { count, type Format, printable, validateFile } from "rbk/validator";
import { pad, terminalWidth, wrap } from "../fit.js";
import { refuseInvalid } from "../invalid.js";
import { resolveRunbook } from "../resolve.js";
import { givenValues } from "../run/given.js";
import { stepHeading } from "../run/plan.js";
import { oneLine, printJson } from "../run/text.js";
import { type Style, styleFor } from "../style.js";

interface ShowFlags {
  input?: string[];
  from?: Format;
  format: "text" | "json" | "markdown";
}

const WIDEST_PROSE = 110;

export async function show(name: string, flags: ShowFlags): Promise<number> {
  const validation = validateFile(await resolveRunbook(name), { from: flags.from });
  const { runbook } = validation;
  if (!runbook) return refuseInvalid(validation, "there is no telling what it would do");
  const inputs = givenValues("--input", flags.input, undefined, runbook.inputs, "leave it out");
  const isPage = flags.format === "markdown";
  const description = describeRunbook(runbook, { inputs, from: flags.from, env: isPage ? {} : process.env });
  if (flags.format === "json") printJson(description);
  else if (isPage) process.stdout.write(renderMarkdown(description));
  else process.stdout.write(formatDescription(description, styleFor(process.stdout), terminalWidth()));
  return 0;
}

/** What decides whether to run it comes last, where a terminal leaves it in view. */
export function formatDescription(runbook: Description, style: Style, width: number): string {
  const prose = (text = "", first = "  ", rest = first) =>
    text === ""
      ? []
      : wrap(oneLine(text), (Number.isFinite(width) ? Math.min(width, WIDEST_PROSE) : width) - rest.length).map(
          (line, at) => (at === 0 ? first : rest) + line,
        );
  const bullets = (texts: string[]) => texts.flatMap((text) => prose(text, "  - ", "    "));
  const section = (heading: string, lines: string[]) => (lines.length > 0 ? ["", style.bold(heading), ...lines] : []);
  const names = runbook.inputs.reduce((most, { name }) => Math.max(most, name.length), 0);

  const inputs = runbook.inputs.flatMap(({ name, type, description, notes }) => [
    ...prose([type, ...notes].join("; "), `  ${pad(name, names)}  `, " ".repeat(names + 4)),
    ...prose(description, " ".repeat(names + 4)),
  ]);
  const steps = runbook.steps.flatMap((step, at) => [
    ...(at === 0 ? [] : [""]),
    `  ${stepHeading(step, style)}`,
    ...prose(step.description, "    "),
    ...step.facts.flatMap(({ label, text, isProse }) =>
      isProse && !text.includes("\n")
        ? prose(text, `    ${pad(label, LABEL_WIDTH)}`, " ".repeat(4 + LABEL_WIDTH))
        : layOut([[label, text]]).map((line) => `  ${printable(line)}`),
    ),
  ]);
  const changes = runbook.changes.map(
    ({ step, risk, guards }) => `  ${step} (${risk === "destructive" ? style.red(risk) : risk}): ${guards}`,
  );
  const rights = runbook.capabilities.map(({ capability, builtIn }) => `${capability}${builtIn ? " (built in)" : ""}`);
  return `${[
    `${style.bold(runbook.id)}: ${oneLine(runbook.title)}`,
    ...prose(runbook.summary),
    ...prose(runbook.tags.length > 0 ? `Tags: ${runbook.tags.join(", ")}` : ""),
    ...section("When to use", bullets(runbook.whenToUse)),
    ...section("Prerequisites", bullets(runbook.prerequisites)),
    ...section(`Steps (a run makes at most ${count(runbook.maxExecutions, "execution")})`, steps),
    ...section("Outputs", prose(runbook.outputs.map(({ name, type }) => `${name} (${type})`).join(", "))),
    ...section("If it escalates", prose(runbook.escalation)),
    ...section("Risks", [
      ...(changes.length > 0 ? changes : ["  No step changes anything."]),
      ...prose(runbook.blastRadius && `Blast radius: ${runbook.blastRadius}`),
    ]),
    ...section("Rights", prose(rights.join(", ") || "none")),
    ...section("Inputs", inputs),
    ...section("Run it", [`  ${runbook.run.command}`]),
  ].join("\n")}\n`;
}
