// Finds where in a command's output the value lay that an agent reported.

import { type Capture, compileRegex, matchesOf, observe, type Value, valueText } from "rbk/validator";
import { escaped } from "../record/draft/printed.js";

export interface Reading {
  path: string;
  match?: string;
}

export interface Report {
  stdout: string;
  value: Value;
}

const MOST_READINGS = 50;
const PLAIN_NAME = /^[A-Za-z_][\w-]*$/;

const observed = (stdout: string) => observe({ exitCode: 0, stdout, stderr: "", durationMs: 0 });

/** The one place that gives the reported value in every run. */
export function readingOf(capture: Capture, reports: readonly Report[]): Reading | undefined {
  const { stdout, value } = reports[0] as Report;
  const fits = (reading: Reading) => reports.every((report) => gives(reading, capture, report));
  const whole = (capture.list ? ["$.lines[*]"] : ["$.stdout"]).map((path) => ({ path })).find(fits);
  if (whole) return whole;
  const isConstant = reports.every((report) => valueText(report.value) === valueText(value));
  // A value that never varied may stand in a long output by chance, so only its name can vouch for the place.
  const isVouched = ({ path, match = "" }: Reading) =>
    !isConstant || simple(path.split(".").at(-1) + match).includes(simple(capture.name));
  const json = (observed(stdout) as { json: unknown }).json;
  const readings = [
    ...inJson(json, "$.json", valueText(value)),
    ...(capture.list ? [] : inText(stdout, valueText(value))),
  ];
  const fitting = readings.slice(0, MOST_READINGS).filter((reading) => isVouched(reading) && fits(reading));
  const inData = fitting.filter(({ path }) => path.startsWith("$.json"));
  return inData.length > 1 ? undefined : fitting[0];
}

const simple = (text: string) => text.toLowerCase().replace(/[^a-z0-9]/g, "");

export function gives({ path, match }: Reading, { list, type }: Capture, { stdout, value }: Report): boolean {
  const matches = matchesOf(path, observed(stdout));
  if (!Array.isArray(matches)) return false;
  const found = (list ? matches.flat() : matches).map((item) => {
    const text = typeof item === "object" ? undefined : String(item);
    const part = match === undefined || text === undefined ? text : compileRegex(match).firstGroup(text);
    return type === "integer" || type === "number" || type === "boolean" ? part?.trim() : part;
  });
  const wanted = [value].flat().map(String);
  return (
    (list || matches.length === 1) && found.length === wanted.length && found.every((text, at) => text === wanted[at])
  );
}

function* inJson(node: unknown, path: string, wanted: string, depth = 0): Iterable<Reading> {
  if (node === null || depth > 20) return;
  if (typeof node !== "object") {
    if (String(node) === wanted) yield { path };
    return;
  }
  if (Array.isArray(node) && valueText(node) === wanted) yield { path };
  for (const [key, member] of Object.entries(node)) {
    const selector = Array.isArray(node) ? `[${key}]` : PLAIN_NAME.test(key) ? `.${key}` : undefined;
    if (selector) yield* inJson(member, path + selector, wanted, depth + 1);
  }
}

/** After a label, as in `version: 3`; or a whole line, or the first word, of the first or the last line. */
function* inText(stdout: string, wanted: string): Iterable<Reading> {
  for (const line of stdout.split("\n").filter((text) => text.includes(wanted))) {
    const label = /[A-Za-z][\w -]{0,40}[:=]?$/.exec(line.slice(0, line.indexOf(wanted)).trimEnd().slice(-50))?.[0];
    if (label) yield { path: "$.stdout", match: `${escaped(label)}\\s*(\\S+)` };
  }
  for (const path of ["$.lines[0]", "$.lines[-1]"]) {
    yield { path };
    yield { path, match: "^\\s*(\\S+)" };
  }
}
