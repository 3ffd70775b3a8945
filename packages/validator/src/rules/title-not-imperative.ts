import { placeIn } from "../model/draft.js";
import type { Rule } from "./rule.js";

const words = (list: string) => new Set(list.split(" "));

const VERBS = words(
  "check verify restart delete remove create deploy update read wait scale drain rotate list find capture confirm stop start " +
    "restore inspect measure apply run get set drop clear clean fetch test validate approve notify show look reload kill",
);

/** Words that no order opens with. */
const OPENERS = words(
  "the a an this these that those it its we our my there they their is are was were has disk memory cpu database " +
    "deployment replication certificate configuration verification deletion creation current",
);

/** These can be verbs, though not before one of the `TROUBLES`. */
const SUBJECTS = words("lag network service server node pod cluster health space status error");
const TROUBLES = words("problem problems issue issues failure failures error errors usage alert status");

export const titleNotImperative: Rule = {
  severity: "warning",
  summary: "A step's title plainly does not start with a verb in the imperative.",

  *check({ nodes }) {
    for (const node of nodes) {
      // A decision is often best put as a question.
      if (node.step.kind === "decision") continue;
      const title = node.step.title.toLowerCase();
      const space = title.indexOf(" ");
      const first = space < 0 ? title : title.slice(0, space);
      const verb = plainVerb(first);
      const isLabel = SUBJECTS.has(first) && TROUBLES.has(title.slice(first.length + 1));
      if (!verb && !OPENERS.has(first) && !isLabel) continue;
      yield {
        at: placeIn(node, "title"),
        message: "this title does not say what to do",
        help: verb
          ? `start it with "${verb[0]?.toUpperCase()}${verb.slice(1)}"`
          : 'start it with a verb, as in "Measure the lag"',
      };
    }
  },
};

/** `restart` for `restarting`, `restarts` or `restarted`. */
function plainVerb(word: string): string | undefined {
  const stem = VERBS.has(word) ? undefined : /^(.{2,30}?)(?:ing|ed|es|s)$/.exec(word)?.[1];
  if (stem === undefined) return undefined;
  return [stem, `${stem}e`, stem.replace(/(.)\1$/, "$1"), stem.replace(/i$/, "y")].find((verb) => VERBS.has(verb));
}
