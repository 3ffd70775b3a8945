import type { Command } from "commander";
import { define, lazily } from "./define.js";
import { fromOption, profileOption, RUNBOOKS, withFormats } from "./options.js";

export function addValidateCommand(program: Command): void {
  const command = define(program, "validate", {
    summary: "check runbooks without running them",
    examples: ["rbk validate", "rbk validate std --profile R2 --strict --format sarif"],
    exits: { 0: "all are valid", 1: "one is not valid", 2: "a path or a setting could not be used" },
  })
    .argument("[runbooks...]", RUNBOOKS, ["."])
    .addOption(profileOption("the level to meet, where R2 requires an assert on every check"))
    .option("--strict", "fail on warnings too")
    .option("--fix", "rewrite `capabilities` to what the steps use")
    .addOption(fromOption());
  withFormats(command, ["pretty", "json", "sarif", "github"]).action(
    lazily(
      () => import("./commands/validate.js"),
      (m) => m.validate,
    ),
  );
}
