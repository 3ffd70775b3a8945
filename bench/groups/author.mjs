// Commands that work on one runbook.
import { ANY, command, oneRunbook, STEPS, shared, sizes } from "../inputs.mjs";
import { scratch } from "../scratch.mjs";
import { check, execute, program, rbk } from "../timing.mjs";

const FILE = "runbook.yaml";
const runbook = shared(oneRunbook);
const reading = (title, args, expects) => command(title, STEPS, runbook, () => args, { expects: () => expects });
const writing = (title, args) => command(title, STEPS, runbook, () => [...args, scratch().cwd]);

/** Runs `rbk versions` ahead of the command that is timed. */
function versions(place, args, status = 0) {
  const result = execute(rbk("versions", ...args, "--json"), place);
  check(args, result, { status });
  return JSON.parse(result.stdout);
}

const proposing = (place, round) => [
  "propose",
  FILE,
  place.save("changed.yaml", place.changed(`${round + 1}s`)),
  "--reason",
  "Sooner",
];
const proposed = (place, round) => versions(place, proposing(place, round)).id;

const WORK = [
  (n) => `mkdir -p out/${n}`,
  (n) => `echo ${n} > out/note-${n}`,
  (n) => `ls -l out | wc -l; echo ${n}`,
  (n) => `du -sk out/${n - 3}`,
];

export default {
  version: command("`--version`", ANY, scratch, () => ["--version"]),
  long: reading("`validate`", ["validate", FILE]),
  show: reading("`show`", ["show", FILE], { shows: /step-11/ }),
  plan: reading("`run --dry-run`", ["run", FILE, "--dry-run", "--allow", "*", "--ignore-missing"], {
    shows: /step-11/,
  }),
  test: reading("`test`", ["test"], { shows: /passed/ }),
  diff: reading("`diff`", ["diff", FILE, "changed.yaml"], { shows: /step-10/ }),
  export: writing("`export --skill`", ["export", FILE, "--skill", "--out"]),
  new: writing("`new --copy`", ["new", "copy", "--copy", FILE, "--out"]),
  propose: command(
    "`versions propose`",
    STEPS,
    oneRunbook,
    (place, round) => ["versions", ...proposing(place, round)],
    { rounds: 1 },
  ),
  promote: command(
    "`versions promote`",
    STEPS,
    oneRunbook,
    (place, round) => {
      const id = proposed(place, round);
      return ["versions", "promote", id, "--code", versions(place, ["promote", id], 3).code];
    },
    { rounds: 1 },
  ),
  versions: command("`versions`", STEPS, oneRunbook, (place, round) => {
    if (round === 0) proposed(place, round);
    return ["versions", FILE];
  }),
  record: {
    title: "`record`, with its draft",
    sizes: sizes("commands", 12, 400),
    rounds: 1,
    make(count) {
      const input = Array.from({ length: count }, (_, n) => `${WORK[n % WORK.length](n)}\n`).join("");
      return (isFirst) => program(rbk("record", "work"), scratch(), { input, shows: /runbook\.yaml/ })(isFirst);
    },
  },
};
