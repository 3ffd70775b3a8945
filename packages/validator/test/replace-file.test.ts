import * as fs from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { scratch } from "../../../test/support/scratch.js";
import { replaceFile } from "../src/files/replace-file.js";

/** How many more bytes can be written in place. As on a disk that copies on write, old bytes need room too. */
const disk = vi.hoisted(() => ({ room: Number.POSITIVE_INFINITY }));

// Other test files share this worker's modules.
vi.hoisted(() => vi.resetModules());
afterAll(() => {
  vi.doUnmock("node:fs");
  vi.resetModules();
});

// Only root can make a file that is someone else's, so this plays a user who owns none and can give none away.
vi.mock("node:fs", async (original) => {
  const real = await original<typeof fs>();
  return {
    ...real,
    fstatSync: (descriptor: number) => ({ ...real.fstatSync(descriptor), uid: -1 }),
    writeSync: (descriptor: number, bytes: Buffer, offset: number, length: number, position: number) => {
      if (disk.room === 0) throw Object.assign(new Error("no space"), { code: "ENOSPC" });
      const written = real.writeSync(descriptor, bytes, offset, Math.min(length, disk.room), position);
      disk.room -= written;
      return written;
    },
    fchownSync: () => {
      throw Object.assign(new Error("operation not permitted"), { code: "EPERM" });
    },
  };
});

test.each(["é", "a text that is longer than the old"])("someone else's file is written in place: %s", (after) => {
  const folder = scratch({ shared: "the old text" });
  const file = join(folder, "shared");
  const { ino } = fs.statSync(file);
  expect(() => replaceFile(file, "another text", after)).toThrow("has changed");
  replaceFile(file, "the old text", after);
  expect(fs.readFileSync(file, "utf8")).toBe(after);
  expect(fs.statSync(file).ino).toBe(ino);
  expect(fs.readdirSync(folder)).toEqual(["shared"]);
});

test("wherever the disk fills, the old text is in the file or in the copy that the error names", () => {
  const [before, after] = ["the old text", "a text that is longer than the old"];
  const growth = after.length - before.length;
  for (let room = 0; room < after.length + growth; room++) {
    const folder = scratch({ shared: before });
    let message = "";
    disk.room = room;
    try {
      replaceFile(join(folder, "shared"), before, after);
    } catch (error) {
      message = (error as Error).message;
    }
    disk.room = Number.POSITIVE_INFINITY;
    const copy = /the disk is full.*old text is in (.*)/.exec(message)?.[1];
    expect(message).not.toBe("");
    expect(copy === undefined).toBe(room < growth);
    expect(fs.readFileSync(copy ?? join(folder, "shared"), "utf8")).toBe(before);
    expect(fs.readdirSync(folder)).toHaveLength(copy ? 2 : 1);
  }
});
