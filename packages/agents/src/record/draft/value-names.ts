// What a word of a command stands for, told from its option or its program.
import type { Invocation } from "./desk.js";
import type { Literal } from "./literals.js";

/** Some characters of a word that could be a value. */
export interface Place {
  word: Literal;
  from: number;
  to: number;
  /** Absent if nothing says what it is. */
  name?: string;
}

const table = (rows: [string, Record<string, string>][]) =>
  rows.map(([programs, names]) => [new RegExp(`^(?:${programs})$`), new Map(Object.entries(names))] as const);

const SHORT_OPTIONS = table([
  ["kubectl|oc|helm|flux|istioctl|velero|stern|kubens", { "-n": "namespace", "-c": "container", "-l": "selector" }],
  ["psql|pg_\\w+|createdb|dropdb|vacuumdb|reindexdb", { "-h": "host", "-p": "port", "-U": "user", "-d": "database" }],
  ["mysql\\w*|mariadb[\\w-]*", { "-h": "host", "-P": "port", "-u": "user", "-D": "database" }],
  ["(?:redis|valkey)-cli", { "-h": "host", "-p": "port", "-n": "database" }],
  ["mongo\\w*", { "-u": "user", "-d": "database" }],
  ["ssh", { "-p": "port", "-l": "user", "-i": "identity" }],
  ["scp", { "-P": "port", "-i": "identity" }],
  ["journalctl", { "-u": "service" }],
  ["az", { "-g": "resource_group", "-n": "name" }],
  ["ps|lsof|strace", { "-p": "pid" }],
  ["gh", { "-R": "repo" }],
  ["heroku|fly|flyctl", { "-a": "app" }],
  ["rabbitmqctl", { "-p": "vhost", "-n": "node" }],
]);
const LONG_OPTION =
  /(?:^|-)(?:namespace|context|cluster|region|zone|project|profile|host|port|user(?:name)?|database|db(?:name)?|name|ids?|identifier|bucket|queue|topic|group|service|container|selector|version|tag|image|url|server|env(?:ironment)?|app|repo|branch|node|instance|volume|table|key|arn|domain|account|subscription|unit|replicas|release|revision|stage|tenant|target|path|dir|file)$/;
const SYNONYMS = new Map(
  Object.entries({
    dbname: "database",
    db: "database",
    username: "user",
    unit: "service",
    kube_context: "context",
    po: "pod",
    deploy: "deployment",
    svc: "service",
    sts: "statefulset",
    ds: "daemonset",
    ns: "namespace",
    no: "node",
    cm: "configmap",
    ing: "ingress",
    rs: "replicaset",
    cj: "cronjob",
    secret: "resource",
  }),
);
/** By the program with its subcommands: what the first operand is. */
const OPERANDS: [RegExp, string][] = [
  [/^(?:systemctl \S+|service\b|supervisorctl \S+)/, "service"],
  [
    /^(?:docker|podman|nerdctl) (?:container )?(?:logs|restart|stop|start|rm|inspect|exec|kill|top|stats|pause|unpause)$/,
    "container",
  ],
  [/^(?:docker|podman|nerdctl) (?:image )?(?:pull|push|rmi|run)$/, "image"],
  [/^(?:kubectl|oc) (?:logs|exec|attach)$/, "pod"],
  [/^(?:kubectl|oc) (?:adm )?(?:cordon|uncordon|drain)$/, "node"],
  [/^helm (?:status|history|rollback|upgrade|install|uninstall|get \w+)$/, "release"],
  [/^(?:ssh|ping|dig|host|nslookup|traceroute|nc)$/, "host"],
  [/^(?:kill)$/, "pid"],
  [/^(?:pgrep|pkill|killall|pidof)$/, "process"],
  [/^git (?:checkout|switch|merge|rebase)$/, "branch"],
  [/^(?:apt(?:-get)?|dnf|yum) \w+$/, "package"],
];
const KINDS =
  /^(?:pods?|po|deploy(?:ments?)?|s(?:ervices?|vc)|statefulsets?|sts|daemonsets?|ds|namespaces?|ns|nodes?|no|configmaps?|cm|ingress|ing|replicasets?|rs|(?:cron)?jobs?|cj|pvc?|hpa|pdb|secrets?)(?=$|\/|\.apps|\.batch)/;

const tidy = (name: string) => {
  const plain = name.replace(/^-+/, "").replaceAll("-", "_");
  return SYNONYMS.get(plain) ?? plain;
};

/** `deployment` for `deploy`, `deployments` and `deploy/api`. */
export function kindOf(text: string): string | undefined {
  const kind = KINDS.exec(text)?.[0];
  return kind && tidy(kind.length > 3 ? kind.replace(/(?<!s)s$/, "") : kind);
}

export const SQL_CLIENT = /psql|mysql|mariadb|sqlite|clickhouse|duckdb/;
export const isKubernetes = (program: string): boolean => program === "kubectl" || program === "oc";

/** The option values and the operands of one program. Never the program, a subcommand or an option. */
export function placesIn({ program, path, operands, options, words, isKnown }: Invocation): Place[] {
  const places: Place[] = [];
  const add = (word: Literal, from: number, name?: string) => {
    const value = word.text.slice(from);
    const origin = /^https?:\/\/[\w.:-]+(?=[/?]|$)/.exec(value)?.[0];
    const login = name === "host" ? /^[\w.-]+@/.exec(value)?.[0] : undefined;
    if (origin) places.push({ word, from, to: from + origin.length, name: name ?? "url" });
    else if (!word.isPattern) places.push({ word, from: from + (login?.length ?? 0), to: word.text.length, name });
  };
  const named = (option: string) =>
    option.startsWith("--")
      ? LONG_OPTION.test(option)
        ? tidy(option)
        : undefined
      : SHORT_OPTIONS.find(([name]) => name.test(program))?.[1].get(option);

  for (const [index, option] of options) {
    const word = words[index] as Literal;
    const from = word.text.startsWith(option) ? option.length + Number(word.text[option.length] === "=") : 0;
    if (named(option) || /^(?:\/|https?:)/.test(word.text.slice(from))) add(word, from, named(option));
  }
  const operation = [program, ...path].join(" ");
  let name =
    OPERANDS.find(([pattern]) => pattern.test(operation))?.[1] ??
    (isKubernetes(program) ? kindOf(path.at(-1) ?? "") : undefined);
  for (const [position, index] of operands.entries()) {
    const word = words[index] as Literal;
    // The catalog does not list every option, so an operand may be the value of the word before it.
    const before = options.has(index - 1) || operands.includes(index - 1) ? "" : (words[index - 1]?.text ?? "");
    const kind = isKubernetes(program) ? kindOf(word.text) : undefined;
    const slash = word.text.indexOf("/");
    if (/^-[^=]+$/.test(before) && named(before)) add(word, 0, named(before));
    else if (kind && slash > 0) add(word, slash + 1, kind);
    else if (kind && position === 0) name = kind;
    else if (isKnown || position > 0 || /[\d/.]/.test(word.text)) {
      add(word, 0, name);
      name = undefined;
    }
  }
  return places;
}
