import { changedLines, type Html, html } from "rbk/render";

const MOST_LINES = 2000;

/** The lines that differ, among those around them. Nothing, if the texts are the same. */
export function difference(before: string, after: string): Html | undefined {
  const lines = changedLines(before, after);
  if (lines.length === 0) return undefined;
  const rest = lines.length - MOST_LINES;
  const shown = [...lines.slice(0, MOST_LINES), ...(rest > 0 ? [`@ ${rest} more lines are not shown`] : [])];
  const rows = shown.map((line) => {
    const text = `${line[0]} ${line.slice(1)}`;
    if (line[0] === "-") return html`<del>${text}</del>`;
    if (line[0] === "+") return html`<ins>${text}</ins>`;
    return line[0] === "@" ? html`<span class="muted">⋯${line.slice(1)}</span>` : html`<span>${text}</span>`;
  });
  return html`<pre class="difference"><code>${rows}</code></pre>`;
}
