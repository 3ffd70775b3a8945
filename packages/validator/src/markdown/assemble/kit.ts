// What the readers of pages know about commands, for those who make steps of commands that come from elsewhere.
export { sortWords } from "../../catalog/sort-words.js";
export { rememberedAnalysis } from "../../shell/index.js";
export { describeUse, terminalUse } from "../dialects/plain/terminal.js";
export { shortTitle, slug, stepIds, UniqueNames } from "./names.js";
export { readScript } from "./script.js";
export { assembleSequence } from "./sequence.js";
export { duration } from "./steps.js";
export { OPENING as PLACEHOLDER_OPENING } from "./workshop.js";
