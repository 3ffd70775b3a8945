/** It has `Searcher` and `runbooks` in scope. The list's own rows are copied to show the results. */
const SEARCH = `
const searcher = new Searcher(runbooks);
const [box, field, all, found, said] = ["search", "query", "all", "found", "said"].map((id) => document.getElementById(id));
const rows = new Map(Array.from(all.querySelectorAll(".rows a"), (link) => [link.getAttribute("href"), link.parentElement]));

function rowOf({ file, title, snippet }) {
  const row = rows.get(file).cloneNode(true);
  if (!snippet || snippet.text === title) return row;
  const line = row.querySelector("p") ?? row.appendChild(document.createElement("p"));
  line.replaceChildren();
  let at = 0;
  for (const { start, end } of snippet.marks) {
    const mark = Object.assign(document.createElement("mark"), { textContent: snippet.text.slice(start, end) });
    line.append(snippet.text.slice(at, start), mark);
    at = end;
  }
  line.append(snippet.text.slice(at));
  return row;
}

function show() {
  const query = field.value.trim();
  const { hits, total } = query ? searcher.search(query, { limit: 50 }) : { hits: [], total: 0 };
  all.hidden = query !== "";
  found.replaceChildren(...hits.map(rowOf));
  const number = total === 0 ? "No runbook matches." : total === 1 ? "1 runbook matches." : total + " runbooks match.";
  said.textContent = query && number + (total > hits.length ? " These are the best " + hits.length + "." : "");
}

field.addEventListener("input", () => {
  show();
  history.replaceState(null, "", "#" + new URLSearchParams({ q: field.value }));
});
field.addEventListener("keydown", ({ key, isComposing }) => key === "Enter" && !isComposing && found.querySelector("a")?.click());
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === field) return;
  event.preventDefault();
  field.focus();
});
field.value = new URLSearchParams(location.hash.slice(1)).get("q") ?? "";
box.hidden = false;
show();
`;

/** One plain script with its data in it, since a page from `file:` can neither fetch nor import. */
export function siteScript(searcherPart: string, runbooks: unknown): string {
  return `"use strict";{
const { Searcher } = ${searcherPart.trimEnd()}();
const runbooks = JSON.parse(${JSON.stringify(JSON.stringify(runbooks))});
${SEARCH}}
`;
}
