// In which folder each step runs. A draft has a folder of its own, which is not where the work was done.
import { dirname, isAbsolute, relative, resolve } from "node:path";
import { isWithin, shellWord } from "rbk/validator";
import type { Desk, Invocation, KeptCommand } from "./desk.js";
import { edited, UNKNOWN } from "./literals.js";

/** These do the same in any folder, unless a word names a file. */
const ANYWHERE =
  /^(?:kubectl|oc|systemctl|service|journalctl|psql|pg_isready|mysql|mysqladmin|mariadb|(?:redis|valkey)-cli|curl|dig|nslookup|ping|nc|ssh|df|free|uptime|ps|ss|pgrep|pkill|kill|sleep|echo|printf|date|hostname|uname|id|whoami|dmesg|sudo|timeout|export|true|aws|docker|nginx|dig|host|lsblk|vmstat|iostat|ip|lsof|netstat|mongosh)$/;
/** These work on what their operands name, or on their input. */
const ON_OPERANDS =
  /^(?:cat|ls|du|rm|mv|cp|mkdir|rmdir|touch|stat|head|tail|wc|sort|uniq|tee|truncate|gzip|diff|cmp|test|cut|tr|base64|column|find|vim?|nvim|nano|emacs|sudoedit)$/;
const AFTER_PROGRAM = /^(?:[ef]?grep|jq|awk|sed|chmod|chown)$/;
const NAMES_FILE =
  /^-[a-zA-Z]*[fkTKiF]$|^--?[\w-]*(?:file|cert|key|config|dir|kustomize)|^@|=@|file:\/\/|^\.|\\[io]|\\copy|^(?:cp|sync|build|compose|load|save)$|\.(?:ya?ml|json|sql|txt|pem|crt|sh|gz|csv|log|conf)$/;

function dependsOnFolder(
  command: string,
  desk: Desk,
  isAbsoluteWord: (text: string, start: number) => boolean,
): boolean {
  const { invocations, commands, isBroken } = desk.read(command);
  const isRooted = ({ text, places }: Invocation["words"][number]) => isAbsoluteWord(text, places[0]?.start ?? 0);
  const [first] = invocations;
  if (first?.program === "cd" && first.words[1] && isRooted(first.words[1]) && /^cd [^;|]*&&/.test(command))
    return false;
  const isPlaceless = ({ program, words, operands, simple }: Invocation) => {
    const files = operands
      .slice(AFTER_PROGRAM.test(program) ? 1 : 0)
      .map((index) => words[index] as Invocation["words"][number]);
    if (ANYWHERE.test(program))
      return (
        !(
          program === "curl" &&
          words.some(({ text }) => /^-\w*[oOcDb]$|^--(?:output|remote|upload)/.test(text)) &&
          !command.includes("-o /")
        ) &&
        words.every(
          (word) =>
            isRooted(word) ||
            !(
              word.isPattern ||
              (NAMES_FILE.test(word.text) && !(program === "curl" && /^-\w*[fki]$|:\/\//.test(word.text)))
            ),
        )
      );
    const hasFiles = files.length > 0 || (simple.isFed && !/^(?:ls|du|find)$/.test(program));
    return (
      (ON_OPERANDS.test(program) || AFTER_PROGRAM.test(program)) &&
      hasFiles &&
      files.every(isRooted) &&
      !words.some(
        ({ text }) =>
          /^-[eto]$|^--\w[\w-]*(?:file|from|directory)|^-(?:exec|newer)/.test(text) ||
          (text === "-f" && program !== "rm"),
      )
    );
  };
  return (
    isBroken ||
    /\$\{?PWD/.test(command) ||
    !invocations.every(isPlaceless) ||
    !commands.every(({ files }) => files.every(isRooted))
  );
}

/** A path as the runbook in `folder` names it. Within the project it is relative, so that both can move together. */
export function pathFrom(folder: string, path: string, project: string | undefined): string {
  return project !== undefined && isWithin(project, path) ? relative(folder, path) || "." : path;
}

/** The folder of the work that holds the runbook too, or else the runbook's own. */
export function projectOf(folder: string, folders: string[]): string {
  const holders = folders.filter((each) => dirname(each) !== each && isWithin(each, folder));
  return holders.sort((a, b) => b.length - a.length)[0] ?? folder;
}

export interface Folder {
  /** Absolute. Absent if it makes no difference. */
  cwd?: string;
  /** An earlier `cd` went to a folder that only a run can tell, and is repeated from `cwd`. */
  followsMoves: boolean;
}

export const readsFile = (command: string, desk: Desk): boolean =>
  desk.read(command).invocations.some(({ program }) => program === "source" || program === ".");

export function foldersOf(commands: KeptCommand[], desk: Desk): Map<KeptCommand, Folder> {
  const folders = new Map<KeptCommand, Folder>();
  let base: string | undefined;
  let hasReadFile = false;
  for (const kept of commands) {
    const { command, recorded } = kept;
    const moves = desk
      .read(command)
      .invocations.filter(({ program }) => /^(?:cd|pushd|popd)$/.test(program))
      .map(({ words }) => words[1]?.text ?? "~");
    const isComputed = moves.some((to) => to.includes(UNKNOWN)) && !recorded.hasOwnShell && !/^\(/.test(command);
    // Each later step reads that file again.
    hasReadFile ||= readsFile(command, desk);
    const matters = isComputed || hasReadFile || dependsOnFolder(command, desk, (text) => /^(?:\/|~\/|-$)/.test(text));
    folders.set(kept, { cwd: base ?? (matters ? recorded.cwd : undefined), followsMoves: base !== undefined });
    if (isComputed) base ??= recorded.cwd;
    else if (moves.some((to) => /^[/~-]/.test(to))) base = undefined;
  }
  return folders;
}

/** Each later step reads the file again, and may start in another folder. */
export function withRootedSource({ command, recorded }: KeptCommand, desk: Desk): string {
  const { invocations } = desk.read(command);
  const edits = invocations.flatMap(({ program, words: [, file] }) => {
    const isRelative =
      /^(?:source|\.)$/.test(program) && file && /^[\w./-]+$/.test(file.text) && !isAbsolute(file.text);
    const [start, end] = [file?.places[0]?.start ?? 0, file?.places.at(-1)?.end ?? 0];
    return isRelative && command.slice(start, end) === file.text
      ? [{ start, end, text: shellWord(resolve(recorded.cwd, file.text)) }]
      : [];
  });
  return invocations.some(({ program }) => program === "cd") ? command : edited(command, edits);
}
