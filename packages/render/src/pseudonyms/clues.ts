// Names that have no form of their own, and are known by what stands around them.
import type { Kind } from "./aliases.js";
import { isDistinctive, isFileName, isPublicName } from "./domains.js";

export type Clue = [name: string, kind: Kind];

/** These tell nothing of anyone, and hiding them would hide ordinary words. */
const COMMON = new Set(
  `localhost ip6-localhost ip6-loopback default kube-system kube-public kube-node-lease root admin administrator nobody daemon ubuntu debian
   centos ec2-user postgres mysql redis nginx www-data git guest user users shared system host hostname name node server
   namespace cluster local true false null nil none unknown undefined empty all any yes no not is the a an this that each
   every same its in of to for and or on with from was has found error failed invalid redacted
   tcp udp sshd syslog chrony systemd dbus messagebus rabbitmq kafka etcd http https key flag option
   network mount pid own right wrong other another current target given which whose one new your our their`.split(
    /\s+/,
  ),
);

const NAME = String.raw`(?<name>[\p{L}\d](?:[\p{L}\d_.-]{0,251}[\p{L}\d])?)(?![\p{L}\d])`;
const QUOTE = String.raw`\\?["'‘“]`;
const HOST_KEYS = `host|host_?name|node|node_?name|fqdn|server_?name|instance|(?:master|primary|remote|db|pg|redis)_?host`;

/** `key=value`, a quoted value, or a line that is only `key: value`. Prose such as "host: not found" is none of them. */
const keyed = (keys: string) => [
  `(?<![a-z])(?:${keys})(?:=|(?:${QUOTE})?(?: ?[:=] ?| )${QUOTE})${NAME}`,
  String.raw`^[ \t>|*-]{0,40}(?:static )?(?:${keys})[ \t]{0,40}[:|][ \t]{0,40}${NAME}(?=[ \t]*$|[/:])`,
  `--(?:${keys}) ${NAME}`,
];
/** An option of one of these programs, within the same command. */
const option = (programs: string, flag: string) =>
  String.raw`\b(?:${programs}) (?:(?! -- )[^\n|;&]){0,400}?(?<= )${flag}[ =]?["']?${NAME}`;

const DATABASE_CLIENTS = "psql|pg_\\w+|mysql\\w*|mariadb|redis-cli";

/** A weak clue counts only for a name that could be no ordinary word. Write `\p{L}` only within brackets. */
const RULES: [kind: Kind, strength: "sure" | "weak", flags: string, sources: string[]][] = [
  ["namespace", "sure", "", [option("kubectl|oc|helm|stern|istioctl|flux|velero", "-n")]],
  [
    "namespace",
    "sure",
    "i",
    [
      ...keyed("namespaces?"),
      String.raw`(?<![\w-])ns=["']?${NAME}`,
      String.raw`\bnamespaces?/${NAME}`,
      String.raw`\b(?:in|from) namespace ${NAME}`,
      String.raw`\bin (?:the )?${NAME} namespace\b`,
      String.raw`\b(?:kubectl|oc) \w+ (?:ns|namespace) ${NAME}`,
      String.raw`\bsystem:serviceaccounts?:${NAME}`,
      `Successfully assigned ${NAME}/`,
      String.raw`\b(?:pod|controller|deployment|service|ingress)="${NAME}/`,
      String.raw`\.(?<name>[a-z\d-]{1,63})\.(?:svc\b|pod\.cluster)`,
    ],
  ],
  ["namespace", "weak", "i", [String.raw`\bnamespace:? ${NAME}`]],
  ["host", "sure", "", [option(DATABASE_CLIENTS, "-h")]],
  [
    "host",
    "sure",
    "i",
    [
      ...keyed(HOST_KEYS),
      String.raw`(?<!file|unix|containerd|docker|cri-o)://(?:[^\s/@]{0,200}@)?${NAME}`,
      // The lines of syslog and of the journal.
      String.raw`^(?:[\p{L}]{3} [ \d]\d \d\d:\d\d:\d\d(?:\.\d+)?|\d{4}-\d\d-\d\dT[\d:.]{8,18}[+-]\d\d:?\d\d) ${NAME} [\w./@()-]{1,60}(?:\[\d+\])?: `,
      `(?:resolve host(?:name)?:?|unknown ?host(?:exception)?:?|ENOTFOUND|EAI_AGAIN) (?:${QUOTE})?${NAME}`,
      `(?:host name|server at) ${QUOTE}${NAME}`,
      String.raw`\blookup ${NAME}(?: on \S{1,50}:53|: no such)`,
      String.raw`\b(?:connect(?:ion|ing|ed)? to|host) ${NAME} port \d`,
      `(?:^|[ '"])rabbit@${NAME}`,
      String.raw`Successfully assigned \S{1,320} to ${NAME}`,
      String.raw`\bkubectl (?:cordon|uncordon|drain|\w+ nodes?) ${NAME}`,
      `(?:^| )node/${NAME}`,
      `upstream "${NAME}`,
      String.raw`(?<=^[ \t]{0,40}server_name(?: +[^\s;]{1,255}){0,20} {1,9})${NAME}`,
      String.raw`\b(?:ssh|scp) (?:[^\n|;&@]{0,200} )?[\w.-]{1,64}@${NAME}`,
      String.raw`^Linux ${NAME} \d`,
      String.raw`^[\w.-]{1,32}@${NAME}:[~/]\S{0,200}[$#]`,
      // A name beside its address, as ping, traceroute and curl print it.
      String.raw`(?:\bPING|\bfrom|\bto|^ *\d+ ) ${NAME} \(\d{1,3}(?:\.\d{1,3}){3}\)`,
    ],
  ],
  [
    "host",
    "weak",
    "i",
    [
      String.raw`(?<![\w-])(?:host|hostname|node|server|upstream|peer|primary|replica|master|leader)(?:: |[ =/])(?:${QUOTE})?${NAME}`,
      String.raw`\b(?:ssh|ping|dig|nslookup|traceroute|mtr|telnet|nc)(?: +[-+]\S{1,40}(?: (?:\d+|\S{0,80}[=/]\S{0,80}))?){0,8} +["']?(?:[\w.-]{1,64}@)?${NAME}`,
      String.raw`(?<![^\s'"])${NAME}:/[a-z]`,
      String.raw`\bconnect(?:ion|ing|ed)? to ${NAME}`,
      // A line of /etc/hosts.
      String.raw`(?<=^\d{1,3}(?:\.\d{1,3}){3}(?:[ \t]{1,20}[a-z][\w.-]{0,252}){0,4}[ \t]{1,20})${NAME}(?=[\w \t.-]{0,500}$)`,
      String.raw`(?<![\w./:-])${NAME}:(?:22|80|443|\d{4,5})(?![\w.:-])`,
      String.raw`(?<![\w/-])(?!(?:eth|veth|vlan|bond|getty|systemd))[a-z][\w.-]{0,31}@(?!if\d|sha\d|v\d|eth\d|en[ops]|tty)${NAME}`,
    ],
  ],
  [
    "user",
    "sure",
    "",
    [option(DATABASE_CLIENTS, "-U"), String.raw`(?<![\w.])(?:/home/|/Users/|:\\{1,2}Users\\{1,2})${NAME}`],
  ],
  [
    "user",
    "sure",
    "i",
    [
      ...keyed("user|user_?name|usename"),
      `(?:Accepted|Failed) (?:publickey|password) for ${NAME} from`,
      `session (?:opened|closed) for user ${NAME}`,
      String.raw`sudo(?:\[\d+\])?: +${NAME} : `,
      // An access log's user, and a file's owner.
      String.raw`^\S{1,100} - ${NAME} \[\d\d/`,
      String.raw`^[-dlsbc][-rwxsStT]{9}[.+@]? +\d+ +${NAME}`,
      String.raw`\(sudo from ${NAME}`,
      String.raw`\barn:aws:iam::\d+:user/${NAME}`,
      String.raw`\b(?:ssh|scp) (?:[^\n|;&@]{0,200} )?${NAME}@`,
      String.raw`://${NAME}(?::[^\s/@]{0,200})?@`,
    ],
  ],
  [
    "cluster",
    "sure",
    "i",
    [
      `--(?:kube-)?(?:context|cluster)[ =]${NAME}`,
      ...keyed("cluster_?name|current-context"),
      String.raw`^ +target +[^\n:]{0,40}(?:cluster|context): ${NAME}`,
    ],
  ],
];

/** Anything but ASCII, and the punctuation, arrows and boxes that programs print. */
const MAY_BE_FOREIGN = /[^\0-\x7f\xa0\xb7\u2010-\u2027\u2190-\u21ff\u2500-\u25ff]/;

function compile(forAnyScript: boolean) {
  const inAscii = (source: string) => source.replaceAll(String.raw`\p{L}`, "a-zA-Z");
  return RULES.flatMap(([kind, strength, flags, sources]) =>
    sources.map((source) => ({
      kind,
      isWeak: strength === "weak",
      pattern: forAnyScript ? new RegExp(source, `gmu${flags}`) : new RegExp(inAscii(source), `gm${flags}`),
    })),
  );
}

/** To compile the rules for every script takes longer than all the rest of a short report. */
const compiled: { any?: ReturnType<typeof compile>; ascii?: ReturnType<typeof compile> } = {};

export function isWorthHiding(name: string): boolean {
  return (
    name.length > 1 &&
    /^[\p{L}\d][\p{L}\d_.@+-]*$/u.test(name) &&
    /\p{L}/u.test(name) &&
    !COMMON.has(name.toLowerCase()) &&
    !isPublicName(name)
  );
}

export function* cluesIn(text: string): Iterable<Clue> {
  const script = MAY_BE_FOREIGN.test(text) ? "any" : "ascii";
  compiled[script] ??= compile(script === "any");
  for (const { kind, isWeak, pattern } of compiled[script]) {
    for (const { groups } of text.matchAll(pattern)) {
      const name = groups?.name as string;
      const isDoubtful =
        isWeak && (!(isDistinctive(name) || name.includes(".")) || isFileName(name) || /^v?\d/.test(name));
      if (!isDoubtful && isWorthHiding(name)) yield [name, kind];
    }
  }
  yield* variablesIn(text);
  yield* columnsIn(text.split("\n"));
}

/** As `env` prints them. */
function* variablesIn(text: string): Iterable<Clue> {
  for (const [, variable = "", value = ""] of text.matchAll(/^(?:export )?([A-Z][A-Z\d_]{0,99})="?([\w.,:-]+)"?$/gm)) {
    const kind = kindByName(variable);
    const names = value.split(",").map((item) => item.replace(/:\d+$/, ""));
    if (kind) for (const name of names) if (isWorthHiding(name)) yield [name, kind];
  }
}

const KINDS_BY_NAME: [RegExp, Kind][] = [
  [/(?:namespace|(?:^|_)ns)s?(?:_name)?$/, "namespace"],
  [
    /(?:(?<!g)host|(?<!i)node|server|fqdn|domain|machine|broker|(?:^|_)(?:primary|standby|leader))s?(?:_?names?)?$/,
    "host",
  ],
  [/(?:user|(?:^|_)(?:owner|login))s?(?:_?names?)?$|^usename$/, "user"],
  [/(?:cluster|context)s?(?:_name)?$|^aws_profile$|^cloudsdk_core_project$/, "cluster"],
];

/** What an input, a capture, a variable or a column plainly holds, going by its name. */
export function kindByName(name: string): Kind | undefined {
  const words = name.toLowerCase().replace(/[-. ]/g, "_");
  return KINDS_BY_NAME.find(([pattern]) => pattern.test(words))?.[1];
}

/** The columns of a table, as kubectl, ps, psql and mysql print one. */
function* columnsIn(lines: string[]): Iterable<Clue> {
  let columns: { kind: Kind; cellOf(line: string): string | undefined }[] = [];
  for (const [at, line] of lines.entries()) {
    const isRuled =
      /^\+?-{3}[-+]*$/.test(lines[at + 1] ?? "") &&
      !/^\+-/.test(lines[at + 1] ?? "") !== /^\+-/.test(lines[at - 1] ?? "");
    if (isRuled || /^ *[A-Z][A-Z\d%()/_ -]+$/.test(line))
      columns = isRuled ? barredColumns(line) : alignedColumns(line);
    else if (line.trim() === "" || /^\(\d+ rows?\)/.test(line)) columns = [];
    else
      for (const { kind, cellOf } of columns)
        for (const name of cellOf(line)?.trim().split(",") ?? [])
          if (isWorthHiding(name) && !name.endsWith("+")) yield [name, kind];
  }
}

const barredColumns = (header: string) =>
  header.split("|").flatMap((name, at) => {
    const kind = kindByName(name.trim());
    return kind ? [{ kind, cellOf: (line: string) => line.split("|")[at] }] : [];
  });

function alignedColumns(header: string) {
  const named = /^NAME +STATUS +ROLES/.test(header)
    ? "host"
    : /^NAME +STATUS +AGE *$/.test(header)
      ? "namespace"
      : undefined;
  return Array.from(header.matchAll(/\S+/g)).flatMap(({ 0: name, index }) => {
    const kind = name === "NAME" ? named : kindByName(name);
    // Any line after the table has a first word too, so in the first of several columns a cell must have a neighbour.
    const cell = index === 0 && header.trim() !== name ? /^\S+(?= {2}| \d+ +\d)/ : /^\S+(?= {2}|$| \S* *\d)/;
    const cellOf = (line: string) =>
      /\S/.test(line.charAt(index - 1)) ? undefined : cell.exec(line.slice(index))?.[0];
    return kind ? [{ kind, cellOf }] : [];
  });
}
