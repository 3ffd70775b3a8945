import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { cliEnvironment, ROOT } from "./cli.js";
import { scratch } from "./scratch.js";

export const pages = [
  ...readdirSync(ROOT),
  ...["docs", "skills", "spec", "std", "test/conformance"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name)),
  ),
].filter((name) => name.endsWith(".md"));

export const read = (page: string) => readFileSync(join(ROOT, page), "utf8");
export const blocks = (page: string, language: string) =>
  Array.from(read(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms")), ([, text]) => text);

const namesIn = (text = "") => Array.from(text.matchAll(/`(\w+)`/g), ([, name]) => name).sort();

/** What docs/library.md lists for each entry point. test/public-api.test.ts holds the package to it. */
export const publicNames = () =>
  Array.from(read("docs/library.md").matchAll(/^- \*\*`(rbk\/.*?)`:\*\*(.*(?:\n {2}.*)*)/gm), ([, entry, list]) => {
    const [values, types] = list.split("Types:").map(namesIn);
    return { entry, values, types: types ?? [] };
  });

/** Runs an example beside the package, and expects what the comment after each `console.log` says. */
export function expectExample(code: string) {
  const cwd = scratch({ "example.mjs": code });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules", "rbk"));
  const output = execFileSync(process.execPath, ["example.mjs"], { cwd, env: cliEnvironment(), encoding: "utf8" });
  expect(output.trimEnd().split("\n")).toEqual(
    Array.from(code.matchAll(/console\.log\(.*\); \/\/ (.*)/g), ([, said]) => said),
  );
}
