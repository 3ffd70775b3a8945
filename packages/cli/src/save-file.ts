import * as fs from "node:fs";
import { errorCode, replaceFile } from "rbk/validator";

/** The folder takes no new file, or the file is mounted on its own. */
const CANNOT_SWAP = ["EACCES", "EPERM", "EROFS", "EBUSY"];

/** Writes a command's result whole, so that a full disk leaves the earlier one and no half of this. */
export function saveFile(file: string, text: string, mode?: number): void {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  // A device, a pipe, or a link to a file that is yet to be made.
  if (!stats?.isFile() && fs.lstatSync(file, { throwIfNoEntry: false })) fs.writeFileSync(file, text, { mode });
  else
    try {
      replaceFile(file, stats && fs.readFileSync(file, "utf8"), text, mode);
    } catch (error) {
      if (!stats || !CANNOT_SWAP.includes(errorCode(error) ?? "")) throw error;
      fs.writeFileSync(file, text);
    }
}
