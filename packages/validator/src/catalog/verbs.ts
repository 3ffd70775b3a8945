// For what the catalog lacks. A guess only ever raises an effect.
import type { Arg } from "../shell/text.js";

const DESTRUCTIVE =
  /^(delete|del|destroy|drop|remove|rm|rmi|purge|prune|kill|terminate|stop|restart|reboot|shutdown|halt|poweroff|wipe|erase|truncate|drain|evict|failover|switchover|uninstall|decommission|deregister|flushall|revoke|reinit|teardown|nuke|expunge|zap|mkfs|unregister)$/;
const READING = /^(get|list|ls|show|describe|status|check|verify|test|is|can|count|help|man|which|explain|search)$/;
const OPTION = /^--(delete|destroy|purge|prune|remove|wipe|erase|kill|stop|restart|uninstall|zap|mkfs)(-all)?$/;
const MAX_WORDS = 4;

/** The word that plainly says that a command is destructive, among its program's name and its first words. */
export function destructiveVerb(program: string | undefined, args: readonly Arg[]): string | undefined {
  if (program === undefined && args.length === 0) return undefined;
  const name = program?.slice(program.lastIndexOf("/") + 1).replace(/\.\w+$/, "");
  const words = [name ?? ""];
  for (const { text } of args) if (words.length <= MAX_WORDS && /^[a-zA-Z][\w:-]*$/.test(text)) words.push(text);
  for (const word of words) {
    const parts = word
      .replace(/([a-z])([A-Z])/g, "$1-$2")
      .toLowerCase()
      .split(/[-_:]/);
    const first = parts[0] as string;
    const last = parts.at(-1) as string;
    if (READING.test(first) || READING.test(last)) return undefined;
    if (DESTRUCTIVE.test(first) || DESTRUCTIVE.test(last)) return word;
  }
  return args.find((arg) => OPTION.test(arg.text))?.text;
}
