import { alg, Graph } from "@dagrejs/graphlib";
import { type Node, placeIn } from "../model/draft.js";
import { describeLink, type Link, type Reach, routeTo } from "../model/graph.js";
import type { Rule } from "./rule.js";

type StepLink = Link & { to: Node };

const isToStep = (link: Link): link is StepLink => typeof link.to !== "string" && link.kind !== "rollback_ref";
/** Defaults only go forward, so each cycle has a written route that does not. */
const goesBack = (link: Link) => isToStep(link) && link.to.step.index <= link.from.step.index;

export const cycle: Rule = {
  severity: "error",
  summary: "A route leads back to a step that has already run.",

  *check({ nodes, graph }) {
    if (!nodes.some((node) => graph.from(node).some(goesBack))) return;
    const links = nodes.flatMap((node) => graph.from(node)).filter(isToStep);

    const routes = new Graph();
    for (const { from, to } of links) routes.setEdge(String(from.step.index), String(to.step.index));
    const loopOf = new Map(alg.tarjan(routes).flatMap((loop) => loop.map((index) => [Number(index), loop] as const)));

    const reaches = new Map<Node, Reach>();
    for (const link of links.filter(goesBack)) {
      const { from, to } = link;
      if (loopOf.get(from.step.index) !== loopOf.get(to.step.index)) continue;
      const reach = reaches.get(to) ?? graph.reach(() => true, to);
      reaches.set(to, reach);
      const around = routeTo(from, reach).slice(0, -1);
      yield {
        at: link.at ?? placeIn(from, "id"),
        message: `this route leads back to "${to.step.id}", so the run might never end`,
        related: from === to ? [] : [{ at: placeIn(to, "id"), message: "the loop starts here" }],
        route: [...around, describeLink(link), to.step.id],
        help:
          from === to
            ? "repeat the step with `on_fail: retry(n)`"
            : "to repeat several steps, move them to a runbook of their own and retry a `call` of it",
      };
    }
  },
};
