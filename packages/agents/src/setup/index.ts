import type { Harness } from "../harness/events.js";

export interface SetupOptions {
  /** For every project of this user, in place of the one in the current folder. */
  user?: boolean;
  /** Names Node and rbk by their paths on this machine, even in a project's files. */
  absolute?: boolean;
  /** Capabilities for the MCP server to allow. With none, it keeps those that it has. */
  allow?: readonly string[];
  /** Limits the MCP server to approved versions. Without it, the server keeps any such limit that it has. */
  onlyApproved?: boolean;
  undo?: boolean;
}

export interface Setup {
  /** Whether the harness finds rbk among the project's dependencies, on its PATH, or by a path of this machine. */
  launch: "dependency" | "path" | "absolute";
  /** A file to `keep` is not as rbk wrote it, and so is the user's. */
  files: {
    file: string;
    part: "hook" | "MCP server" | "skill";
    action: "create" | "change" | "remove" | "keep" | "none";
  }[];
  warnings: string[];
  /** Makes all of the changes, or throws and makes none. */
  apply(): void;
}

/** Works out how to install rbk's hook, MCP server and skill in a harness, or to take them out. It changes nothing. */
export async function planSetup(harness: Harness, options: SetupOptions = {}): Promise<Setup> {
  const { plan } = await import("./plan.part.js");
  return plan(harness, options);
}
