import { hostname, userInfo } from "node:os";
import type { Actor } from "./core/events.js";

/** By default, the person whose account this is. */
export function actorOf(env: Readonly<Record<string, string | undefined>>, given?: Partial<Actor>): Actor {
  let user: string;
  try {
    user = userInfo().username;
  } catch {
    user = `uid ${process.getuid?.()}`;
  }
  const name = `${user}@${hostname()}${env.SUDO_USER ? ` (sudo from ${env.SUDO_USER})` : ""}`;
  return { kind: "person", name, via: "library", ...given };
}
