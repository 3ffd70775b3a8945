export { builtinCatalog, Catalog, catalogOf, extendCatalog, type Programs } from "../catalog/catalog.js";
export { type AnalyzeOptions, analyzeCommand } from "./analyze.js";
export { type BoundCommand, bindCommand } from "./bind.js";
export type { FileChange, Footprint } from "./footprint.js";
export { EARLIER_STAGE_FAILED } from "./pipelines.js";
export { rememberedAnalysis } from "./remembered.js";
export { showCommand } from "./show.js";
export type * from "./types.js";
