import { extname } from "node:path";
import { quote, UsageError } from "rbk/validator";

/** The format that `--format` or the ending of `--out` asks for. They must agree. */
export function formatFor<Format extends string>(
  format: Format | undefined,
  out: string | undefined,
  byEnding: Record<string, Format>,
): Format | undefined {
  const named = byEnding[extname(out ?? "").toLowerCase()];
  if (format && named && format !== named)
    throw new UsageError(`${quote(out)} names a file of ${named}, but --format is ${format}; change one of them`);
  return format ?? named;
}
