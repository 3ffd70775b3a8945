// A short order that says what a command does.
import type { Desk, Invocation, KeptCommand } from "./desk.js";
import { type Literal, UNKNOWN } from "./literals.js";
import { isKubernetes, kindOf, SQL_CLIENT } from "./value-names.js";

const VERBS = new Set(
  `add annotate apply attach build cancel clean clone commit copy cordon create delete deploy describe destroy detach disable drain
  drop enable fetch flush import export install kill label list load merge migrate modify mount patch pause plan promote prune pull purge push put read
  reboot rebase reload remove renew reset resize restart restore resume revoke rotate run save scale send set show start stop switch sync tag taint
  terminate test truncate uncordon uninstall unmount update upgrade upload validate verify wait write insert alter grant vacuum reindex analyze`.split(
    /\s+/,
  ),
);
/** `%` is what the command acts on. By the program and its subcommands, or else by the last of those. */
const PHRASES = new Map(
  Object.entries({
    df: "Check the disk space",
    du: "Measure %",
    free: "Check the memory",
    uptime: "Check the load",
    ps: "List the processes",
    ss: "List the sockets",
    netstat: "List the sockets",
    lsof: "List the open files",
    ls: "List %",
    cat: "Read %",
    head: "Read the start of %",
    tail: "Read the end of %",
    grep: "Search for %",
    rg: "Search for %",
    find: "Find files in %",
    wc: "Count %",
    stat: "Inspect %",
    readlink: "Read the link %",
    diff: "Compare %",
    cmp: "Compare %",
    test: "Test %",
    "[": "Test %",
    pgrep: "Look for %",
    dig: "Look up %",
    nslookup: "Look up %",
    ping: "Ping %",
    journalctl: "Read the journal",
    dmesg: "Read the kernel's log",
    echo: "Print a message",
    printf: "Print a message",
    sleep: "Wait",
    rm: "Remove %",
    rmdir: "Remove %",
    mv: "Move %",
    cp: "Copy %",
    scp: "Copy %",
    rsync: "Copy %",
    mkdir: "Create %",
    touch: "Create %",
    ln: "Link %",
    chmod: "Change the mode of %",
    chown: "Change the owner of %",
    gzip: "Compress %",
    tee: "Write %",
    sed: "Edit %",
    truncate: "Truncate %",
    kill: "Signal %",
    pkill: "Signal %",
    killall: "Signal %",
    wget: "Download %",
    vi: "Edit %",
    vim: "Edit %",
    nvim: "Edit %",
    nano: "Edit %",
    emacs: "Edit %",
    sudoedit: "Edit %",
    ssh: "Work on %",
    edit: "Edit %",
    get: "Get %",
    wait: "Wait for %",
    logs: "Read the logs of %",
    log: "Read the log",
    status: "Check the status of %",
    "is-active": "Check that % is active",
    history: "Read the history of %",
    "rollout status": "Wait for the rollout of %",
    undo: "Roll back %",
    rollback: "Roll back %",
    inspect: "Inspect %",
    top: "Measure %",
    login: "Log in to %",
    checkout: "Check out %",
    "daemon-reload": "Reload the unit files",
    up: "Start the services",
    down: "Stop the services",
    "port-forward": "Forward a port to %",
  }),
);
/** Their file comes last. */
const ACTS_ON_LAST = /^(?:chmod|chown|sed|test|\[)$/;

const SQL =
  /^\s*(\w+)\s(?:.*?\b(?:from|into|table|database|index|user|role)\s+(?:if\s+(?:not\s+)?exists\s+)?)?([\w.]*)/is;

const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function titleOf({ command, title, outcome }: KeptCommand, desk: Desk): string {
  if (title) return capital(title.replace(/\.$/, ""));
  const { invocations, commands } = desk.read(command);
  const { effect, commands: uses } = desk.analyze(command);
  const assigned = /^(?:export )?(\w+)=["']?(?:\$\(|`)/.exec(command)?.[1];
  if (assigned && effect === "read") return `Find ${assigned}`;
  const worst = uses.filter((use) => use.effect === effect).map(({ program }) => program.replace(/^.*\//, ""));
  const innermost = invocations.filter(
    (each, index) => invocations[index + 1]?.simple !== each.simple || invocations[index + 1]?.program.includes(" "),
  );
  const working = innermost.filter(({ program }) => !/^(?:cd|export|sleep)$|\s/.test(program));
  if (assigned) return `Set ${assigned}`;
  const file = commands
    .flatMap(({ files }) => files)
    .find(
      ({ text, places }) => text !== "/dev/null" && !/<\s*["']?$/.test(command.slice(0, places[0]?.start).slice(-8)),
    );
  if (effect !== "read" && file && worst.every((program) => program.includes(">")))
    return `${effect === "destructive" ? "Empty" : "Write"} ${nounOf(file, command)}`;
  const main = working.find(({ program }) => worst.includes(program)) ?? working[0] ?? innermost[0];
  if (!main) return "Run the command";
  // What matters may be inside a script that it is given.
  const inner = uses.find((use) => use.effect === effect && /^\w/.test(use.program));
  if (inner && effect !== "read" && !worst.includes(main.program))
    return `Run ${[inner.program, inner.subcommand].filter(Boolean).join(" ")} with ${main.program}`;
  const phrase = phraseOf(main, command, effect === "read");
  return outcome === "fault" ? `Confirm the fault with ${main.program}` : phrase;
}

/** A word as a title names it: a value by its name, a file without its folder. */
function nounOf({ text: known, places }: Literal, command: string): string {
  const typed = command.slice(places[0]?.start, places.at(-1)?.end).replace(/["']/g, "");
  const named = typed.replace(/\0[^\0]*\.([\w-]+)\0|\$\{?(\w+)\}?/g, (_, ref, variable) => `<${ref ?? variable}>`);
  const text = known.includes(UNKNOWN) ? named : known;
  if (known.includes(UNKNOWN) && /[$`\0]/.test(named)) return "";
  const [, prefix, sole] = /^(?:([\w.]+)[/@])?<([\w-]+)>$/.exec(text) ?? [];
  if (sole && sole.length < 3) return prefix && !kindOf(prefix) ? text : "";
  if (sole && (!prefix || kindOf(prefix) || text.includes("@")))
    return `the ${sole.replace(/_\d+$/, "").replaceAll("_", " ").toLowerCase()}`;
  if (/^[*.]$|^\.\/\*?$/.test(text)) return "this folder";
  const short = /^\w+:\/\/(?:[^/@]*@)?([^/?]*)(\/[^?]*)?/.exec(text);
  if (short) return (short[2]?.length ?? 0) > 1 ? (short[2] as string) : (short[1] as string);
  return text.length > 24 && !/\s/.test(text) ? (text.split("/").findLast(Boolean) ?? text) : text;
}

function phraseOf(
  { program, path, operands, words, isKnown, simple }: Invocation,
  command: string,
  isRead: boolean,
): string {
  const nouns = operands.flatMap((index) => {
    const word = words[index];
    // It may be the value of an option that the catalog does not list.
    const isDoubtful =
      /^--?[a-z][\w-]*$/i.test(words[index - 1]?.text ?? "") &&
      (path.length > 0 || /^\d+$/.test(word?.text ?? "")) &&
      operands.length > 1;
    return !word || isDoubtful || word.text === "]" ? [] : [nounOf(word, command)];
  });
  const [first = isRead && simple.files[0] && program === "wc" ? nounOf(simple.files[0], command) : "", second] = nouns;
  const kind = isKubernetes(program) && kindOf(first) ? first : undefined;
  const target = ACTS_ON_LAST.test(program)
    ? (nouns.at(-1) ?? "")
    : kind && second
      ? second.startsWith("the ")
        ? second
        : `${kind} ${second}`
      : first;
  const fill = (phrase: string, object = target) =>
    phrase.replace(/( of| for)? %/, (_, joint = "") => {
      if (object) return `${joint} ${object}`;
      if (joint) return phrase.includes("status") ? `${joint} ${program}` : "";
      return PHRASES.has(program) ? " the files" : ` with ${program}`;
    });

  if (SQL_CLIENT.test(program)) {
    const [, verb = "", table = ""] = words.map(({ text }) => SQL.exec(text.slice(0, 500))).find(Boolean) ?? [];
    const called = isRead ? undefined : /\bselect\s+(\w+)\(/i.exec(command)?.[1];
    if (called) return `Call ${called}`;
    const action = isRead ? "query" : VERBS.has(verb.toLowerCase()) ? verb.toLowerCase() : "change";
    const object =
      (action === "query" && !words.some(({ text }) => /\bfrom\b/i.test(text))) || action === "change" || !table
        ? "the database"
        : table;
    return `${capital(action)}${{ delete: " from", insert: " into" }[action] ?? ""} ${object}`;
  }
  const line = words.map(({ text }) => text).join(" ");
  if (program === "curl") {
    const method = / (?:-[a-zA-Z]*X ?|--request[ =])([A-Z]+)\b/.exec(line)?.[1] ?? "a request";
    return `${isRead ? "Request" : `Send ${method} to`} ${nouns.find((noun) => noun !== "") ?? "the address"}`;
  }
  if (program === "find" && !isRead)
    return fill(/ -delete\b| rm /.test(line) ? "Remove files in %" : "Change files in %");
  const tarMode = program === "tar" ? /^\S+ -?[a-zA-Z]*?([cxt])[a-zA-Z]* /.exec(line)?.[1] : undefined;
  if (tarMode) return `${{ c: "Make", x: "Unpack", t: "List" }[tarMode]} an archive`;
  if (/-cli$/.test(program) && /^\w+$/.test(path[0] ?? first))
    return `Send ${(path[0] ?? first).toUpperCase()} to ${program.slice(0, -4)}`;
  if (program === "sed" && isRead) return fill("Read %");

  // A program that the catalog lacks may still have a plain verb.
  const selectors =
    path.length > 0 || isKnown || PHRASES.has(program)
      ? path
      : nouns.slice(0, 2).filter((noun) => /^[a-z-]+$/.test(noun));
  const rest = selectors === path ? target : (nouns[selectors.length] ?? "");
  for (const [index, word] of [...selectors.entries()].reverse()) {
    const [verb = "", ...object] = word.split("-");
    const phrase =
      PHRASES.get(selectors.slice(-2).join(" ")) ??
      PHRASES.get(word) ??
      (VERBS.has(verb) || verb === "get" ? `${capital(verb)} %` : undefined);
    const group = selectors
      .slice(0, index)
      .filter((each) => each !== "rollout")
      .at(-1);
    const named = [...object, ...selectors.slice(index + 1)].join(" ");
    if (phrase && word !== "run")
      return fill(
        phrase,
        object.length > 0 && !PHRASES.has(word)
          ? named
          : [rest.startsWith("the ") ? "" : named, rest].join(" ").trim() || group || "",
      );
  }
  const own = path.length === 0 ? PHRASES.get(program) : undefined;
  return own ? fill(own) : `${isRead ? "Check with" : "Run"} ${[program, ...selectors].join(" ")}`;
}
