// Where a command line holds a secret. The Redactor knows shapes in any text; this adds what only the words can tell.
import type { Redactor } from "rbk/supervisor";
import { isCredentialName } from "rbk/validator";
import { indexesOf, type Line, type Literal, readLine, type SimpleCommand, UNKNOWN, unwrapped } from "./literals.js";
import { randomWordsIn } from "./random-words.js";

export interface FoundSecret {
  /** `UNKNOWN` for whatever `variable` holds. */
  value: string;
  /** What to call it. */
  name: string;
  /** The variable that held it. */
  variable?: string;
  /** Where it starts in the line. */
  start: number;
  /** Only its look speaks for it. */
  isGuess?: boolean;
}

/** Matched against a command's words, joined by spaces. The group is the secret. */
const ARGUMENTS = [
  /\b(?:mongo\w*|sshpass|(?:skopeo|oras|nerdctl|crane|argocd|vault|helm registry) login|cqlsh|cypher-shell|rabbitmqadmin|couchbase-cli|7za?)\b.*? -p ?(\S+)/d,
  /\b(?:sqlcmd|bcp|ipmitool|zip|unzip|mosquitto_\w+)\b.*? -P ?(\S+)/d,
  /\bldap\w+\b.*? -w ?(\S+)/d,
  /\b(?:valkey|keydb)-cli\b.*? -a (\S+)/d,
  /\bsnmp\w+\b.*? -[cAX] ?(\S+)/d,
  /\b(?:redis|valkey|keydb)-cli\b.*? (?:auth(?: \S+(?= \S))?|requirepass|masterauth) (\S+)/di,
  /\b(?:redis|valkey|keydb)-cli\b.* setuser .*? >(\S+)/di,
  /\b(?:https?|xh|etcdctl)\b.*? (?:-a|--auth|--user)[ =][^\s:]*:(\S+)/d,
  /\b(?:smbclient|rpcclient)\b.*? -U ?[^\s%]*%(\S+)/d,
  /\b(?:sqlplus|expdp|impdp|rman)\b.*? \w+\/([^\s@]+)/d,
  / -pass(?:in|out|word)? pass:(\S+)/d,
  /\bopenssl\b.*? -[kK] (\S+)/d,
  /\b(?:ssh-keygen\b.*? -[NP]|user(?:add|mod)\b.*? -p|(?:mc|mcli) alias set \S+ \S+ \S+|(?:nmcli|netsh|wpa_cli)\b.* (?:password|\S*psk)) (\S+)/d,
  // A password after a space, which the client would take for a database, was still meant as one.
  /\b(?:mysql|mariadb)\w*\b.*? -p (?=\S*\d)(?=\S*[A-Z!@#%])([^\s-]\S{5,})/d,
  /\bhtpasswd\b.* -\w*b.* (\S+)$/d,
  /\b(?:mysql|mariadb-)admin\b.* password (\S+)/d,
  /\brabbitmqctl\b.* (?:add_user|change_password|authenticate_user) \S+ (\S+)/d,
  /\b(?:vault|bao) (?:login|operator unseal|unwrap|token (?:lookup|revoke|renew))(?: -\S+)* ([^\s-][^\s=]*=*)$/d,
  /\b(?:put-parameter|keyvault secret set)\b.*? --value[ =](\S+)/d,
  /\bgh secret set\b.*? (?:-b|--body)[ =](\S+)/d,
  /\bcurl\b.*? (?:-b|--cookie)[ =](\S+=\S+)/d,
];
/** Matched against one word: a header, a token in place of a URL's user, and SQL. */
const WITHIN_WORDS = [
  /^[\w-]{0,40}(?:auth|-key|session)[\w-]{0,40}: +(\S.*)$/dgi,
  /\bhttps?:\/\/(?=[\w-]*\d)([\w-]{10,})@/dg,
  /\b(?:set password for [^=;]{1,200}=|pragma (?:re)?key ?=|encryption by password ?=?) *N?'((?:[^']|'')+)'/dgi,
];
/** In these, every `key=value` is a secret. */
const PAIRS: [command: RegExp, word: RegExp][] = [
  [/\bcreate secret\b/, /^(?:--from-literal=|(?!-))[\w.-]+=(.+)$/ds],
  [/\b(?:vault|bao) kv (?:put|patch)\b|\bsecrets set\b/, /^\w[\w.-]*=(.+)$/ds],
];
/** What is piped to one of these is a secret. */
const READS_SECRET =
  /--(?:password|passphrase|token)-(?:stdin|fd)|--with-token|\bchpasswd\b|\bpasswd\b|\bsudo -\w*S|\bsecrets? (?:create|set|versions add)\b|\blogin\b|\bkinit\b|\bcryptsetup\b|\bvault\b.*[= ]-$|^base64\b|\bstdin\b.*pass|pass.*\bstdin\b/i;
export const SECRET_FILE = /passw|secret|token|credential|pgpass|netrc|\.key$/i;
/** It says where a secret is, or that there is none. */
const REFERENCE =
  /^(?:-|true|false|yes|no|stdin|@.*|(?:file|env|fd):.*|(?:~|\.\.?)\/[\w./-]*|\/(?:etc|home|root|run|var|tmp|opt|srv|dev|usr|mnt|Users)\/[\w./-]*)$/;
const SCHEME = /^(?:bearer|basic|token|apikey) +/i;
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^\0]{1,16384}?-----END [A-Z ]{0,20}PRIVATE KEY-----/g;
const DEEPEST = 3;

export function findSecrets(
  command: string,
  redactor: Redactor,
  line: Line = readLine(command),
  depth = 0,
): FoundSecret[] {
  const found: FoundSecret[] = [];
  const take = (word: Literal, from: number, to: number, before = "", program = "", name?: string) => {
    const start = from + (SCHEME.exec(word.text.slice(from, to))?.[0].length ?? 0);
    // In a list of settings, it ends where the next one starts.
    const isSetting = /^(?:--set[\w-]*=)?[a-z][\w.-]*=/.test(word.text) && !before.includes("--from-literal");
    const next = word.text.slice(0, start).includes(",") ? /,.*/s : /[ ,&][a-z][\w.-]*=.*/s;
    const whole = word.text.slice(start, to).replace(isSetting ? next : /$^/, "");
    if (
      REFERENCE.test(whole) ||
      (SCHEME.exec(`${whole} `)?.[0].trim() === whole && /:\s*$/.test(before)) ||
      word.text.startsWith("--from-file")
    )
      return;
    const naming = name
      ? { name }
      : nameAfter(
          `${from === 0 ? before.slice(-100) : ""}   ${word.text.slice(Math.max(0, start - 100), start)}`,
          program,
        );
    for (const at of indexesOf(whole, UNKNOWN)) {
      const { start: from = 0, end = 0 } = word.places[start + at] ?? {};
      const variable = /^\$\{?(\w+)\}?$/.exec(command.slice(from, end))?.[1];
      if (variable) found.push({ value: UNKNOWN, name: variable, variable, start: from });
    }
    for (const { 0: value, index } of whole.matchAll(/[^\0]+/g))
      if (value === whole || /^[^/]*[A-Za-z\d]/.test(value))
        found.push({ value, ...naming, start: word.places[start + index]?.start ?? -1 });
  };

  for (const simple of line.commands) inCommand(simple, redactor, take);
  for (const word of line.literals) {
    const { text } = word;

    for (const [start, end] of redactor.shapesIn(text.replaceAll(UNKNOWN, "X"))) take(word, start, end);
    for (const pattern of WITHIN_WORDS) for (const match of text.matchAll(pattern)) take(word, ...groupOf(match));
    for (const { 0: key, index } of text.matchAll(PRIVATE_KEY))
      take(word, index, index + key.length, "", "", "private_key");
    // It may be a script for another shell.
    if (depth === DEEPEST || !/\s/.test(text)) continue;
    const script = text.replaceAll(UNKNOWN, "\x01");
    for (const inner of findSecrets(script, redactor, readLine(script), depth + 1))
      if (!inner.value.includes("\x01") && inner.value !== UNKNOWN)
        found.push({ ...inner, start: word.places[inner.start]?.start ?? -1 });
  }
  if (depth > 0) return found;
  found.push(...guessesIn(line, found));

  // Comments, and what does not parse.
  const inWords = new Set(line.literals.flatMap(({ places }) => places.map(({ start }) => start)));
  for (const [start, end] of redactor.shapesIn(command)) {
    const isRead = inWords.has(start) || inWords.has(end - 1) || inWords.has(end - 2);
    if (line.isBroken || !isRead)
      found.push({
        value: command.slice(start, end),
        ...nameAfter(command.slice(Math.max(0, start - 100), start), ""),
        start,
      });
  }
  return found;
}

const NAMES_NO_SECRET = /(?:(?:^|[\W_])(?:ids?|name|arn|version|hash|digest|etag|cursor)|ssh-\w+|SHA256)\W*$/i;

/** Words that look like keys, where no other rule found one and nothing calls them something else. */
function* guessesIn({ literals }: Line, found: FoundSecret[]): Generator<FoundSecret> {
  for (const [index, { text, places }] of literals.entries())
    for (const [from, to] of randomWordsIn(text)) {
      const value = text.slice(from, to);
      const before =
        from === 0 ? (literals[index - 1]?.text.slice(-100) ?? "") : text.slice(Math.max(0, from - 100), from);
      if (
        NAMES_NO_SECRET.test(before.replace(/(?<=[a-z])(?=[A-Z])/g, "_")) ||
        value.startsWith("-") ||
        found.some((each) => each.value.includes(value))
      )
        continue;
      const variable = /^([A-Za-z_]\w*)=$/.exec(before)?.[1];
      yield { value, name: variable ?? "secret", variable, start: places[from]?.start ?? -1, isGuess: true };
    }
}

const groupOf = (match: RegExpMatchArray) => match.indices?.[1] as [number, number];

type Take = (word: Literal, from: number, to: number, before?: string, program?: string) => void;

function inCommand(simple: SimpleCommand, redactor: Redactor, take: Take): void {
  const { words, inputs, files, feeds } = simple;
  const { program, args } = unwrapped(simple);
  const flat = flatten(words);
  const starts: number[] = [];
  for (const [index] of words.entries())
    starts.push(index === 0 ? 0 : (starts[index - 1] as number) + (words[index - 1] as Literal).text.length + 1);
  // Such a word is read as a command line of its own.
  const isScript = (word: Literal, before = "") =>
    /\s/.test(word.text) && /^\w+=/.test(word.text) && (/^-\w*c$/.test(before) || /^(?:ssh|eval|watch)$/.test(program));
  for (const [index, word] of [...words, ...simple.assignments].entries()) {
    const [head = "", name = ""] = /^([A-Za-z_]\w*)=(?!\d{0,3}$)/.exec(word.text) ?? [];
    if (isCredentialName(name) && !(index < words.length && isScript(word, words[index - 1]?.text)))
      take(word, head.length, word.text.length, words[index - 1]?.text);
  }
  const takeFlat = ([start, end]: [number, number]) => {
    const index = starts.findLastIndex((each) => each <= start);
    const [word, offset] = [words[index] as Literal, starts[index] as number];
    const before = words[index - 1]?.text ?? "";
    // Within a word that has spaces or quotes, the word's own text tells more.
    if (start > offset && /[\s"']/.test(word.text.slice(0, start - offset))) return;
    if (/^\s/.test(word.text.slice(start - offset)) || (!/^(?:echo|printf)$/.test(program) && /[:=]$/.test(before)))
      return;
    if (start === offset ? /^--\w/.test(word.text) : isScript(word, before)) return;
    take(word, start - offset, Math.min(end - offset, word.text.length), before, program);
  };
  for (const span of redactor.shapesIn(flat)) takeFlat(span);
  for (const pattern of ARGUMENTS) {
    const match = pattern.exec(flat.slice(0, 2000));
    if (match) takeFlat([groupOf(match)[0], groupOf(match)[1] === 2000 ? flat.length : groupOf(match)[1]]);
  }
  for (const [command, pair] of PAIRS)
    for (const word of command.test(flat) ? args : []) {
      const match = pair.exec(word.text);
      if (match) take(word, ...groupOf(match), "--from-literal");
    }
  // `aws configure set aws_secret_access_key x`, `npm config set _authToken x`
  const [key, value] = args.slice(-2);
  if (
    key &&
    value &&
    / (?:config|configure|set) /.test(flat) &&
    !/^-|=|^secrets?$/.test(key.text) &&
    !value.text.startsWith("-")
  )
    if (isCredentialName(key.text.replace(/\W/g, "_"))) take(value, 0, value.text.length, `${key.text}=`);

  const goesToSecretFile = [...files, ...(feeds && unwrapped(feeds).program === "tee" ? feeds.words : [])].some(
    ({ text }) => SECRET_FILE.test(text),
  );
  const isPassedOn = goesToSecretFile || (feeds !== undefined && READS_SECRET.test(flatten(feeds.words)));
  const printed =
    program === "echo" ? args : program === "printf" ? args.filter(({ text }) => !text.includes("%s")) : [];
  const given = [
    ...(isPassedOn ? [...printed.filter(({ text }) => !/^-[neE]+$/.test(text)), ...inputs] : []),
    ...(READS_SECRET.test(flat) ? inputs : []),
  ];
  for (const word of given) {
    const reader = feeds ? unwrapped(feeds).program : program;
    for (const { 0: row, index } of word.text.matchAll(/[^\n]+/g)) {
      // The last field of `user:password`, or of a line of .pgpass.
      const fields = reader === "chpasswd" ? /^[^:]*:/ : /^(?:[^:\s]+:){4}/;
      // The keys of a file of settings say themselves which of its values are secrets.
      const isSetting = word.text.trimEnd().includes("\n") && /[=:](?: |$)|^\W|^[\w.-]+=[^=]/.test(row);
      if (!isSetting) take(word, index + (fields.exec(row)?.[0].length ?? 0), index + row.length, "", reader);
    }
  }
}

/** The words on one line, each as long as it was and with nothing in it that would end it. */
const flatten = (words: Literal[]) => words.map(({ text }) => text.replace(/[\0- "'\\]/g, "X")).join(" ");

/** A name from the key or the option that stands before a secret. */
export function nameAfter(before: string, program: string): { name: string; variable?: string } {
  if (/authorization["']?: *(\w+ +)?$/i.test(before))
    return { name: /basic +$/i.test(before) ? "credentials" : "token" };
  if (/:\/\/[^/]*$/.test(before)) return { name: "password" };
  const [, key = "", joint = ""] = /([A-Za-z][\w.-]*)(\\?["']?\s*[=:]?\s*\\?["']?)$/.exec(before) ?? [];
  if (/^[A-Z][A-Z\d_]+$/.test(key) && joint.startsWith("=")) return { name: key, variable: key };
  const isKey = isCredentialName(key.replaceAll(".", "_")) || (key.length > 2 && joint.startsWith("="));
  const owner = /^[a-z]+/.exec(program)?.[0];
  if (!isKey) return { name: owner ? `${owner}_password` : "secret" };
  return { name: owner && /^(password|token|pass)$/.test(key) && owner !== "echo" ? `${owner}_${key}` : key };
}

/** Whether what a command prints is likely to be secrets, whatever their shape. */
export function printsSecrets({ commands }: Line, lifted: string): boolean {
  if (/\b(?:echo|printf)\b[^|;&]*\$\{?\w*(?:PASS|SECRET|TOKEN|KEY)/i.test(lifted)) return true;
  return commands.some((simple) => {
    const { program, args } = unwrapped(simple);
    const text = [
      program,
      ...args.map((word) => word.text).filter((word) => !/^--?[\w-]*(pass|token|secret)|[\0]/i.test(word)),
    ].join(" ");
    if (/^(?:env|printenv|export|declare(?: -\w+)?|set)$/.test(text)) return true;
    return /^(?:cat|head|tail|printenv|kubectl|oc|aws|az|gcloud|gh|op|jq|yq|grep|docker)$/.test(program)
      ? /passw|secret|token|credential|pgpass|netrc|\.key\b|\.env(?:rc)?\b|\/environ\b|api.?key|with-decryption/i.test(
          text,
        ) && !/ (?:create|delete|apply|describe|login|patch|annotate|label) /.test(text)
      : /^(?:openssl rand|pwgen|mkpasswd|pass |gopass |sops |op read|(?:vault|bao) (?:kv get|read|print|login|token create|operator init)|base64 (?:-d|--decode)|gpg .*(?:-d|--decrypt))/.test(
          text,
        );
  });
}
