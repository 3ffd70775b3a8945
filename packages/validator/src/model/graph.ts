import type { Place } from "../diagnostic.js";
import { closest } from "../wording.js";
import { itemsOf, type Node, placeIn } from "./draft.js";
import { type Edge, ENDINGS, type Ending, isEnding } from "./runbook.js";

export type Target = Node | Ending | "ask";

export interface Link {
  from: Node;
  to: Target;
  kind: Edge["kind"];
  label?: string;
  /** Absent for a default. */
  at?: Place;
}

/** A name that is not a fit target for the key that holds it. */
export interface Dangling {
  from: Node;
  key: Edge["kind"] | "approves";
  name: string;
  at: Place;
  /** The step that has this name, but the wrong kind. */
  unfit?: Node;
  meant?: string;
}

/** For each target that can be reached, the last link of a shortest way to it. */
export type Reach = Map<Target, Link | undefined>;

const isRollback = ({ step }: Node) => step.kind === "rollback";
const isApprovable = ({ step }: Node) => step.kind === "action" || step.kind === "task" || step.kind === "manual";
const isRoutable = ({ step }: Node) => step.kind !== "rollback";

/** Every route of a runbook, defaults included. A misspelt target is read as what was meant, so faults do not cascade. */
export class Graph {
  readonly dangling: Dangling[] = [];
  readonly start: Node | undefined;
  readonly #links: Link[][];
  #reachable: Reach | undefined;

  constructor(
    readonly nodes: Node[],
    private readonly byId: Map<string, Node>,
  ) {
    this.start = nodes.find(isRoutable);
    this.#links = nodes.map(() => []);
    let following: Target = "done";
    for (const node of nodes.toReversed()) {
      if (!isRoutable(node)) continue;
      this.#linkStep(node, following);
      following = node;
    }
  }

  from(node: Node): Link[] {
    return this.#links[node.step.index] as Link[];
  }

  get edges(): Edge[] {
    const edges: Edge[] = [];
    for (const links of this.#links)
      for (const { from, to, kind, label } of links) edges.push({ from: from.step.id, to: nameOf(to), kind, label });
    return edges;
  }

  get reachable(): Reach {
    this.#reachable ??= this.reach(() => true);
    return this.#reachable;
  }

  reach(mayFollow: (link: Link) => boolean, origin = this.start): Reach {
    const reached: Reach = new Map();
    if (origin) reached.set(origin, undefined);
    // It visits what is added meanwhile, too.
    reached.forEach((_, target) => {
      if (typeof target === "string") return;
      for (const link of this.from(target)) if (!reached.has(link.to) && mayFollow(link)) reached.set(link.to, link);
    });
    return reached;
  }

  /** What can be reached although none of these steps has passed. */
  reachWithoutPassing(steps: ReadonlySet<Node>): Reach {
    return this.reach((link) => link.kind !== "next" || !steps.has(link.from));
  }

  #linkStep(node: Node, following: Target): void {
    const { step, declared } = node;
    const link = (kind: Link["kind"], name: string, at: Place | undefined, label?: string): Target | undefined => {
      const to = at ? this.#resolve(node, kind, name, at) : (name as Target);
      if (to) this.from(node).push({ from: node, to, kind, label, at });
      return to;
    };

    if (step.kind === "decision") {
      for (const [{ next, label }, index] of itemsOf(declared.cases)) {
        if (next !== undefined) link("case", next, placeIn(node, "cases", index, "next"), label);
      }
      if (declared.else !== undefined) link("else", declared.else, placeIn(node, "else"));
      step.next = declared.else ?? "escalate";
      return;
    }

    const next = declared.next === undefined ? undefined : link("next", declared.next, placeIn(node, "next"));
    if (!next) this.from(node).push({ from: node, to: following, kind: "next", label: undefined, at: undefined });
    step.next = nameOf(next ?? following);

    const { on_fail } = declared;
    const written = typeof on_fail === "object" ? on_fail.then : on_fail;
    const at = typeof on_fail === "object" ? placeIn(node, "on_fail", "then") : placeIn(node, "on_fail");
    const onFail = link("on_fail", step.onFail, written === step.onFail ? at : undefined);

    if (step.kind === "check") {
      step.onError = declared.on_error ?? (typeof onFail === "object" || onFail === "done" ? "escalate" : step.onFail);
      if (declared.on_error !== undefined) link("on_error", step.onError, placeIn(node, "on_error"));
      else if (step.onError !== step.onFail) link("on_error", step.onError, undefined);
    }
    if (step.rollback !== undefined)
      node.rollback = link("rollback_ref", step.rollback, placeIn(node, "rollback_ref")) as Node | undefined;
    if (!declared.approves) return;
    node.approves = itemsOf(declared.approves).flatMap(
      ([name, index]) => (this.#resolve(node, "approves", name, placeIn(node, "approves", index)) as Node) ?? [],
    );
    for (const approved of new Set(node.approves)) approved.gates.unshift(node);
  }

  #resolve(from: Node, key: Dangling["key"], name: string, at: Place): Target | undefined {
    const fits = key === "rollback_ref" ? isRollback : key === "approves" ? isApprovable : isRoutable;
    const mayAsk = (key === "on_fail" || key === "on_error") && from.step.kind !== "gate";
    if (fits === isRoutable && (isEnding(name) || (mayAsk && name === "ask"))) return name as Target;
    const node = this.byId.get(name);
    if (node && (node.opaque || fits(node))) return node;

    const words = fits === isRoutable ? [...ENDINGS, ...(mayAsk ? ["ask"] : [])] : [];
    const ids = () => this.nodes.filter((other) => other !== from && fits(other)).map(({ step }) => step.id);
    const meant = node || this.dangling.length > MOST_GUESSES ? undefined : closest(name, [...ids(), ...words]);
    this.dangling.push({ from, key, name, at, unfit: node, meant });
    return meant === undefined ? undefined : (this.byId.get(meant) ?? (meant as Target));
  }
}

const MOST_GUESSES = 200;

const nameOf = (target: Target): string => (typeof target === "string" ? target : target.step.id);

/** The way to a target, as a diagnostic prints it. */
export function routeTo(target: Target, reach: Reach): string[] {
  const route = [nameOf(target)];
  for (let link = reach.get(target); link; link = reach.get(link.from)) route.push(describeLink(link));
  return route.reverse();
}

export function describeLink({ from, kind, label }: Link): string {
  return kind === "next" ? from.step.id : `${from.step.id} (${kind === "case" ? label : kind})`;
}
