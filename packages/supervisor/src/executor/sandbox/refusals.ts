import { dirname, resolve } from "node:path";
import { isFolder } from "rbk/validator";
import { isUnder } from "../../links.js";
import type { Mounts } from "./mounts.js";

interface Context {
  net: boolean;
  /** Absent if the script may have left it. */
  cwd: string | undefined;
  exitCode: number | null;
  mounts: Mounts;
}

const KILLED_BY_FILTER = 128 + 31;
const LONGEST_LINE = 2000;
const READ_ONLY = /read-only file system|EROFS/i;
const BUSY = /device or resource busy|EBUSY/i;
const WRONG_KIND = /is a directory|not a directory|file exists|EISDIR|ENOTDIR|EEXIST/i;
const NOT_PERMITTED = /operation not permitted|EPERM|permission denied|EACCES/i;
const NETWORK_WORD = /socket|connect|\bdial\b|\blisten\b|\bbind\b|\/dev\/(tcp|udp)\/|urlopen|\bbus\b/i;
const NETWORK_FAILURE =
  /(could ?n[o']t|failed to|unable to|cannot|can't) (resolve|connect|(create|open) (\w+ ){0,3}socket)|name resolution|name or service not known|getaddrinfo|EAI_AGAIN/i;
const SIGNAL = /kill.*(no such process|not permitted|ESRCH)|ProcessLookupError/i;
const PRIVILEGE = /^(sudo|su|runuser|doas|setpriv):|no new privileges|must be (super-?user|root)/i;
const DEVICE = /\/dev\/\w/;

/** Names the capability that a failed command seems to have lacked, judging by the end of what it printed. */
export function explainRefusal(output: string, context: Context): string | undefined {
  if (context.exitCode === KILLED_BY_FILTER) return needsHost("runs no 32-bit programs");
  const lines = output.split(/[\r\n]+/).map((line) => line.slice(-LONGEST_LINE));
  for (const line of lines.toReversed()) {
    const explanation = explainLine(line, context);
    if (explanation) return explanation;
  }
  return lines.some((line) => /operation not permitted|EPERM/i.test(line))
    ? `the sandbox may have refused this; ${context.net ? "" : "net would allow sockets, and "}host would lift it`
    : undefined;
}

function explainLine(line: string, { net, cwd, mounts }: Context): string | undefined {
  if (READ_ONLY.test(line)) return explainWrite(pathIn(line, READ_ONLY, cwd), mounts);
  const busy = BUSY.test(line) ? pathIn(line, BUSY, cwd) : undefined;
  if (busy && mounts.isMountPoint(busy)) {
    if (mounts.isProtected(busy)) return explainWrite(busy, mounts);
    return `the sandbox cannot remove or replace ${busy} itself; fs:write:${dirname(busy)} would allow it`;
  }
  const made = WRONG_KIND.test(line) ? pathIn(line, WRONG_KIND, cwd) : undefined;
  if (made && mounts.madePaths.includes(made)) {
    return `${made} did not exist, so rbk made it for the sandbox; fs:write:${dirname(made)} would let the command make it`;
  }
  if (PRIVILEGE.test(line)) return needsHost("does not let a command change its user or gain privileges");
  if (SIGNAL.test(line)) return needsHost("lets a command signal only its own processes");
  if (!net && (NETWORK_FAILURE.test(line) || (NOT_PERMITTED.test(line) && NETWORK_WORD.test(line)))) {
    return "the sandbox allows this step no sockets, local ones included; net would allow them";
  }
  return NOT_PERMITTED.test(line) && DEVICE.test(line) ? needsHost("opens no devices") : undefined;
}

function explainWrite(path: string | undefined, mounts: Mounts): string {
  if (path === undefined) return "the sandbox refused a write; fs:write:<path> would allow it";
  if (mounts.isProtected(path)) return needsHost(`keeps ${path} read-only under any fs:write`);
  // Making, removing or replacing an entry changes its folder, so the folder is what surely allows it.
  let folder = dirname(path);
  while (!isFolder(folder)) folder = dirname(folder);
  const grant = folder === "/" || isUnder(path, "/proc") || isUnder(path, "/sys") ? path : folder;
  return `the sandbox refused a write to ${path}; fs:write:${grant} would allow it`;
}

function needsHost(rule: string): string {
  return `the sandbox ${rule}; only host would allow it`;
}

/** The last quoted name, or else the word before the error, as in `sh: out.txt: Read-only file system`. */
function pathIn(line: string, error: RegExp, cwd: string | undefined): string | undefined {
  const quoted = [...line.matchAll(/(?<!\w)['"‘`]([^'"‘’`]+)['"’]/g)].at(-1)?.[1];
  const before = line.slice(0, line.search(error));
  const field = before.endsWith(": ") ? before.slice(0, -2).split(": ").at(-1) : undefined;
  const name = quoted ?? field?.replace(/^[\w' ]+ (?=\/)/, "");
  const isSentence = quoted === undefined && name?.includes(" ") && !name.includes("/");
  if (!name || isSentence || /\p{Cc}/u.test(name)) return undefined;
  return cwd === undefined && !name.startsWith("/") ? undefined : resolve(cwd ?? "/", name);
}
