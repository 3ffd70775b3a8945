// Markdown runbooks: the plain example, which has four commands, over and over.
import { readFileSync } from "node:fs";
import { command, sizes } from "../inputs.mjs";
import { scratch } from "../scratch.mjs";
import { check, execute, near, rbk } from "../timing.mjs";

const PAGE = readFileSync(near("../examples/plain/log-folder-full.runbook.md"), "utf8");
const BLOCKS = sizes("blocks", 4, 200);

const withPages = (texts) => (count) => {
  const place = scratch();
  for (const [n, text] of texts(count).entries()) place.save(`${n}.runbook.md`, text);
  return place;
};
const longPage = withPages((count) => [PAGE.repeat(count / 4)]);
const pages = withPages((count) => Array.from({ length: count }, (_, n) => PAGE.replaceAll(".log.1", `.log.${n}`)));

function notebook(count) {
  const place = scratch();
  const blocks = Array.from({ length: count }, (_, n) => `## Print ${n}\n\n\`\`\`bash\necho ${n}\n\`\`\`\n`);
  const run = rbk(
    "run",
    place.save("notes.runbook.md", `# Print\n\n${blocks.join("\n")}`),
    "--from",
    "md-runbook",
    "--write",
  );
  check(run, execute(run, place));
  return { ...place, written: readFileSync(`${place.cwd}/notes.runbook.md`, "utf8") };
}

export default {
  page: command("`validate`, a Markdown page", sizes("steps", 4, 800), longPage, () => ["validate"]),
  import: command("`import`", sizes("pages", 1, 200), pages, () => ["import", ".", "--out", scratch().cwd]),
  clear: command("`clear`", BLOCKS, notebook, ({ save, written }) => ["clear", save("notes.runbook.md", written)]),
};
