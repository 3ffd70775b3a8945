// Writes packages/*/src/generated/ from schemas/ and the catalog.
import { writeChecker, writeTypes } from "./codegen.mjs";
import "./generate-catalog.mjs";

writeChecker("validator", "runbook");
await writeTypes("validator", "runbook");
writeChecker("validator", "settings", ["catalog"]);
await writeTypes("validator", "settings");
writeChecker("supervisor", "journal", [], { explains: false });
await writeTypes("supervisor", "journal");
writeChecker("supervisor", "test");
await writeTypes("supervisor", "test");
writeChecker("supervisor", "versions", [], { explains: false });
await writeTypes("supervisor", "versions");
