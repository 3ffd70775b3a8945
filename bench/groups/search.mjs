// Commands that go through a whole library.
import { command, library, RUNBOOKS, saveLibrary } from "../inputs.mjs";
import { scratch } from "../scratch.mjs";
import { under } from "../table.mjs";

const ALERT =
  '[FIRING:2] KubeDeploymentReplicasMismatch namespace="prod" deployment="biling" has not matchd the expected number of replicas for 15m';
const SEARCH = { targets: { "1.5 s": under(1500) }, expects: () => ({ shows: /stop-\w+-\d+/ }) };

/** Beside the library is a copy in which every tenth runbook has another route. */
function twoLibraries(count) {
  const place = scratch();
  let saved = 0;
  const changed = (text) => (saved++ % 10 ? text : text.replace("on_fail: abort", "on_fail: escalate"));
  saveLibrary(
    { save: (name, text) => [place.save(`old/${name}`, text), place.save(`new/${name}`, changed(text))] },
    count,
  );
  return place;
}

export default {
  list: command("`list`", RUNBOOKS, library, () => ["list"], { expects: SEARCH.expects }),
  words: command("`list`, two words", RUNBOOKS, library, () => ["list", "stop", "safely"], SEARCH),
  alert: command("`list`, a pasted alert", RUNBOOKS, library, () => ["list", ALERT], { targets: SEARCH.targets }),
  lookup: command("`show`, by number", RUNBOOKS, library, () => ["show", "5"], { expects: SEARCH.expects }),
  "diff-folders": command("`diff`, two folders", RUNBOOKS, twoLibraries, () => ["diff", "old", "new"], {
    expects: () => ({ shows: /escalate/ }),
    rounds: 1,
  }),
  site: command("`site`", RUNBOOKS, library, () => ["site", "--out", `${scratch().cwd}/site`], { rounds: 0 }),
};
