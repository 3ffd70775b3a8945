import { accessSync, constants, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";

const SYSTEM_PATH = "/usr/bin:/bin:/usr/local/bin:/usr/sbin:/sbin:/run/current-system/sw/bin";

/** The file that a shell would run for this name. */
export function findProgram(program: string, where: { cwd: string; path: string | undefined }): string | undefined {
  const folders = program.includes("/") ? [""] : (where.path ?? SYSTEM_PATH).split(":");
  return folders.map((folder) => resolve(where.cwd, folder, program)).find(isExecutableFile);
}

/** A program from the system's own folders, which no PATH can replace. */
export function findSystemProgram(program: string): string | undefined {
  return findProgram(program, { cwd: "/", path: SYSTEM_PATH });
}

let bash: string | undefined;

/** The bash on rbk's own PATH, so that a step's PATH neither replaces nor loses it. */
export function findBash(): string {
  bash ??= findProgram("bash", {
    cwd: "/",
    path: [...(process.env.PATH ?? "").split(":").filter(isAbsolute), SYSTEM_PATH].join(":"),
  });
  if (bash === undefined) throw new Error("bash was not found; install it or add its folder to PATH");
  return bash;
}

function isExecutableFile(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
