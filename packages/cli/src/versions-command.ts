import type { Command } from "commander";

export function addVersionsCommand(_program: Command): void {}
