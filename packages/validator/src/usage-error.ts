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
  return SYSTEM_ERRORS[errorCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
}

/** As `causeOf`, for a caller that does not know which file was at fault. */
export function placeAndCauseOf(error: unknown): string {
  const { path } = (error ?? {}) as { path?: unknown };
  return errorCode(error) && typeof path === "string" ? `cannot use ${path}: ${causeOf(error)}` : causeOf(error);
}
