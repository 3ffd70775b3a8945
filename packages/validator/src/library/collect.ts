import { identityOf } from "../files/find.js";
import { nameOf, pathFrom } from "../files/names.js";
import { findProject } from "../files/project.js";
import { LIMITS } from "../limits.js";
import { count } from "../wording.js";
import { readEntry, type Searchable } from "./entry.js";
import { shippedDescription, stdFiles } from "./shipped.js";

export interface Collection {
  /** The project's, then the standard library's. */
  runbooks: Searchable[];
  /** Why some of the project's runbooks may be missing, as a clause. */
  gap?: string;
}

/** Reads every runbook that can be named from an absolute folder. A file with several paths counts once. */
export function collect(folder: string): Collection {
  const project = findProject(folder);
  const std = stdFiles();
  const seen = new Set(std.map(identityOf));
  const own = project.files.filter((file) => seen.size < seen.add(identityOf(file)).size);
  return {
    runbooks: [
      ...own.map((file) => readEntry({ name: pathFrom(file, folder), origin: "project", file })),
      ...std.map((file) => readEntry({ name: nameOf(file, folder), origin: "std", file }, shippedDescription(file))),
    ],
    gap: project.isComplete
      ? undefined
      : `the search of ${project.root} stopped at the limit of ${count(LIMITS.projectFolders, "folder")}`,
  };
}
