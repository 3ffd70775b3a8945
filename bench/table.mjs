// Figures as Markdown.
const digits = (value) => value.toLocaleString("en", { maximumSignificantDigits: value < 100 ? 2 : 3 });

export function time(ms) {
  if (ms < 1) return `${digits(ms * 1000)} µs`;
  return ms < 1000 ? `${digits(ms)} ms` : `${(ms / 1000).toFixed(2)} s`;
}

export const ratio = (ms, base) =>
  `${(ms / base).toLocaleString("en", { maximumSignificantDigits: ms < base ? 2 : 3 })}×`;
export const memory = (mib) => (mib === undefined ? "" : mib.toFixed(0));

export const under = (ms) => (ours) => ours.ms <= ms;
export const beyond = (ms) => (ours, theirs) => ours.ms - theirs.ms <= ms;
export const within = (factor) => (ours, theirs) => ours.ms <= factor * theirs.ms;

/** `targets` maps a target's words to a test of the measures. */
export const verdicts = (targets = {}, ...measures) =>
  Object.entries(targets)
    .map(([words, isMet]) => `${words}: ${isMet(...measures) ? "met" : "**missed**"}`)
    .join("; ");

export const row = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
export const head = (columns) => `${row(columns)}\n${row(columns.map(() => "---"))}`;
