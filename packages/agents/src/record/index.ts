export { noteStart } from "./hook-place.js";
export type { Gathered } from "./recorder.part.js";

/** Recording from a shell, an agent or a run, and drafting a runbook from that. */
export const loadRecorder = () => import("./recorder.part.js");
