/** A request that rbk refuses, for a reason that the user can put right. Its message is for that user. */
export class UsageError extends Error {
  override readonly name: string = "UsageError";
}

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "a part of the path is not a folder",
  EISDIR: "it is a folder",
  EEXIST: "something else has that name",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  ELOOP: "its links form a loop",
  EMFILE: "this process has too many files open",
  EIO: "the disk reports an error",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is spent",
  EFBIG: "the file is past the size that this process may write",
  EROFS: "the file system is read-only",
};

export const errorCode = (error: unknown): string | undefined => (error as { code?: string } | undefined)?.code;

/** A failed system call, in words. */
export function causeOf(error: unknown): string {
  // Node's recursive mkdir gives this code for a read-only file system too.
  if (errorCode(error) === "ENOENT" && (error as NodeJS.ErrnoException).syscall === "mkdir")
    return "the place for a new folder is read-only or missing";
  return SYSTEM_ERRORS[errorCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
}

/** As `causeOf`, for a caller that does not know which file was at fault. */
export function placeAndCauseOf(error: unknown): string {
  // The `path` of a link that could not be made is what it was to hold.
  const { dest, path: source } = (error ?? {}) as { dest?: unknown; path?: unknown };
  const path = dest ?? source;
  return errorCode(error) && typeof path === "string" ? `cannot use ${path}: ${causeOf(error)}` : causeOf(error);
}
