export { type Evidence, evaluate, type Lookup, matchesOf, type Verdict } from "./asserts/evaluate.js";
export { type Output as CommandOutput, observe, Unavailable } from "./asserts/observation.js";
export { lineIsLike } from "./asserts/operators.js";
export { parsePath, select } from "./asserts/path.js";
export { walkAssert } from "./asserts/walk.js";
export { covers, isWithin, isWrite, programOf, WRITE, writePath } from "./capabilities.js";
export type { SortedWords } from "./catalog/sort-words.js";
export type { DataPath, Finding, Place } from "./diagnostic.js";
export { type Diagnostic, InvalidFileError, type Location, summarize } from "./diagnostic.js";
export {
  type Area,
  type Change,
  type Difference,
  type DiffOptions,
  type Direction,
  diffRunbooks,
} from "./diff/index.js";
export type { Effect, Risk } from "./effect.js";
export { CheckedData } from "./files/checked-data.js";
export { readDataFile } from "./files/data-file.js";
export { importedName } from "./files/discovery.js";
export { findRunbooks, identityOf, packageRoot, pathOf } from "./files/find.js";
export { spawnGit } from "./files/git.js";
export { isFolder } from "./files/is-folder.js";
export {
  FileValidator,
  fileAt,
  type LoadOptions,
  loadRunbook,
  resolveFile,
  sourcesOf,
  validateFile,
} from "./files/load.js";
export { libraryNameOf, nameOf } from "./files/names.js";
export { neighboursOf } from "./files/neighbours.js";
export { repositoryOf } from "./files/project.js";
export { putFile } from "./files/put-file.js";
export { readSource } from "./files/read-source.js";
export { replaceFile } from "./files/replace-file.js";
export type { Assert, Runbook } from "./generated/runbook-types.js";
export { type Copy, planCopy } from "./library/copy.js";
export {
  type Entry,
  type Health,
  type Hit,
  isLookedUp,
  type Library,
  openLibrary,
  resolveRunbook,
  type SearchOptions,
  type Snippet,
  summarizeStd,
} from "./library/index.js";
export { relocate, tieToFolder } from "./library/relocate.js";
export { LIMITS } from "./limits.js";
export type { SequencePart } from "./markdown/assemble/sequence.js";
export type { StepData } from "./markdown/assemble/workshop.js";
export { clearOutputs, FORMATS, isMarkdownName, loadAssembly, needsTranslation, pageOf } from "./markdown/on-demand.js";
export type { Format, Neighbours, Note, Origin, OutlinePart } from "./markdown/outline.js";
export { HISTORY_END, historyStart, OUTPUT_END, OUTPUT_START } from "./markdown/output-markers.js";
export type { OutputBlock } from "./markdown/stored-output.js";
export type { Translation } from "./markdown/translation.js";
export { matchAt } from "./match-at.js";
export { checksOf } from "./model/checks-only.js";
export type { Profile } from "./model/draft.js";
export { locatorOf } from "./model/locate.js";
export { COMMAND_TIMEOUT_MS } from "./model/read-step.js";
export {
  type Call,
  type Capture,
  type Command,
  copyAt,
  type Edge,
  type Ending,
  findStep,
  type Input,
  isEnding,
  isValidRunbook,
  type Output,
  type Step,
  type StepKind,
  stepOf,
  type ValidRunbook,
  withCallees,
} from "./model/runbook.js";
export { STAND_IN, withStandIn } from "./model/stand-in.js";
export { isMapping, keyOf } from "./plain-data.js";
export { RULES, type RuleId } from "./rules/registry.js";
export { type ApprovalLimit, checkPatterns, type Settings, SettingsLoader, xdgFolder } from "./settings.js";
export type { Checker } from "./shape/schema-errors.js";
export {
  analyzeCommand,
  bindCommand,
  builtinCatalog,
  type Catalog,
  type CommandAnalysis,
  type CommandUse,
  catalogOf,
  type FileChange,
  type Footprint,
  type Programs,
  showCommand,
} from "./shell/index.js";
export { quote as shellWord } from "./shell/quote.js";
export { dataOf, rewriteText } from "./source/edit.js";
export * as yamlScalars from "./source/edit-scalars.js";
export { SourceFile } from "./source/source-file.js";
export { causeOf, errorCode, placeAndCauseOf, UsageError } from "./usage-error.js";
export { type Resolver, type Validation, Validator, type ValidatorOptions, validateRunbook } from "./validator.js";
export { isCredentialName, mentionsCredential } from "./values/credentials.js";
export { formatDuration, parseDuration } from "./values/duration.js";
export { fillPlaceholders, findPlaceholders, solePlaceholder } from "./values/placeholders.js";
export { compileRegex, type Regex } from "./values/regex.js";
export {
  isNumeric,
  parseValue,
  type Scalar,
  shapeOf,
  typeName,
  type Value,
  type ValueSpec,
  valueText,
  valueWords,
} from "./values/value.js";
export { closest, count, didYouMean, fenceFor, printable, quote, series } from "./wording.js";
