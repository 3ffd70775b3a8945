import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { causeOf, UsageError } from "../usage-error.js";

/**
 * Swaps a file in whole, so that a crash or a full disk leaves the old one. It keeps its owner and its mode, and a link
 * to it stays a link. It must still hold `before`; without that it must not exist, and is made with `mode`.
 * Someone else's file, which only root could give back to them, is written in place, with a copy of the old text beside it meanwhile.
 */
export function replaceFile(path: string, before: string | undefined, after: string, mode = 0o666): void {
  const stats = before === undefined ? undefined : fs.statSync(path);
  const file = stats ? fs.realpathSync(path) : path;
  if (stats) fs.accessSync(file, fs.constants.W_OK);
  const temporary = join(dirname(file), `.rbk-${crypto.randomUUID()}.tmp`);
  const descriptor = fs.openSync(temporary, "wx", stats ? 0o600 : mode);
  try {
    fs.writeFileSync(descriptor, after);
    const canSwap = !stats || takeOwnerAndMode(descriptor, stats);
    fs.fsyncSync(descriptor);
    const now = fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
    if (now !== before) throw new UsageError("it has changed since rbk read it");
    if (canSwap) fs.renameSync(temporary, file);
    else {
      // Its room on the disk is needed for a copy of the old text.
      fs.ftruncateSync(descriptor);
      overwrite(file, Buffer.from(before as string), Buffer.from(after));
    }
  } finally {
    fs.closeSync(descriptor);
    fs.rmSync(temporary, { force: true });
  }
}

function takeOwnerAndMode(descriptor: number, stats: fs.Stats): boolean {
  const { uid, gid } = fs.fstatSync(descriptor);
  try {
    if (uid !== stats.uid || gid !== stats.gid) fs.fchownSync(descriptor, stats.uid, stats.gid);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EPERM") return false;
    throw error;
  }
  fs.fchmodSync(descriptor, stats.mode);
  return true;
}

/** The copy goes only once the file is whole, so a crash leaves it too. */
function overwrite(file: string, before: Buffer, after: Buffer): void {
  const copy = join(dirname(file), `${basename(file).slice(0, 50)}.${crypto.randomUUID().slice(0, 8)}.rbk-old`);
  const descriptor = fs.openSync(file, "r+");
  const put = (bytes: Buffer, from = 0) => {
    for (let at = from; at < bytes.length; ) at += fs.writeSync(descriptor, bytes, at, bytes.length - at, at);
    fs.fsyncSync(descriptor);
  };
  let isTouched = false;
  let isWhole = true;
  try {
    writeSynced(copy, before);
    // The file grows first: a full disk then shows before any old byte is written over.
    put(after, before.length);
    isTouched = true;
    put(after);
    fs.ftruncateSync(descriptor, after.length);
    fs.fsyncSync(descriptor);
  } catch (error) {
    try {
      fs.ftruncateSync(descriptor, before.length);
      if (isTouched) put(before);
    } catch {
      isWhole = false;
      throw new UsageError(`${causeOf(error)}, and the file is half written; its old text is in ${copy}`);
    }
    throw error;
  } finally {
    fs.closeSync(descriptor);
    if (isWhole) fs.rmSync(copy, { force: true });
  }
}

function writeSynced(file: string, bytes: Buffer): void {
  const descriptor = fs.openSync(file, "wx", 0o600);
  try {
    fs.writeFileSync(descriptor, bytes);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
