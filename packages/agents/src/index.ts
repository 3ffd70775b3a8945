export { activeRun, markActive } from "./active-run.js";
export * from "./harness/index.js";
export * from "./learn/index.js";
export * from "./mcp/index.js";
export * from "./record/index.js";
export * from "./setup/index.js";
export * from "./tools/index.js";
