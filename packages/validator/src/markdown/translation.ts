import type { Runbook } from "../generated/runbook-types.js";
import type { Callee } from "../model/draft.js";
import type { Catalog } from "../shell/index.js";
import type { SourceFile } from "../source/source-file.js";
import type { Format, Note, Origin, OutlinePart } from "./outline.js";

/** What a page became. */
export interface Translation {
  format: Format;
  /** Plain data, with its keys in the order in which a person would write them. */
  runbook: Runbook;
  /** The same as JSON. It is what a run pins. */
  text: string;
  /** The reader's and the assembler's, in the order of the page. */
  notes: Note[];
  /** The part of the page behind each step, by the step's id. Its `at` is the block. A step that rbk added has none. */
  parts: Map<string, OutlinePart>;
  /** Where each input is declared or first used. */
  inputs: Map<string, Origin>;
  /** The file that was named, and then each other one that a place points into. */
  sources: SourceFile[];
}

/** What the validator lends to a translation. */
export interface Surroundings {
  catalog: Catalog;
  callee(reference: string): Callee;
}
