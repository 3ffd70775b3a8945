// The table of work on a small and a large input. A case is `{ title, sizes, make(count), rounds?, targets? }`.
import { scratch } from "./scratch.mjs";
import { memory, ratio, time, verdicts } from "./table.mjs";
import { emptyNode, inTurn } from "./timing.mjs";

export const columns = ["work", "inputs", "small", "large", "÷ `node -e 0`", "MiB", "target"];

/** A target is told the largest input's measure, and Node's. */
export async function rows({ title, sizes, make, rounds = 3, targets }, { isSmall }) {
  const counts = sizes.counts.slice(0, isSmall ? 1 : 2);
  const entries = [{ side: emptyNode(scratch()), rounds: Math.max(rounds, 3) }];
  for (const count of counts) entries.push({ side: await make(count) });
  const [floor, ...results] = await inTurn(entries, rounds);
  const [small, large = ""] = results.map(({ ms }) => time(ms));
  const each = (show) => results.map(show).filter(Boolean).join(", ");
  const inputs = sizes.unit ? `${counts.map((count) => count.toLocaleString("en")).join(" and ")} ${sizes.unit}` : "";
  const verdict = isSmall ? "" : verdicts(targets, results.at(-1), floor);
  // Beside the start of a process, microseconds say nothing.
  const ratios = each(({ ms }) => ms >= 1 && ratio(ms, floor.ms));
  return [[title, inputs, small, large, ratios, each(({ mib }) => memory(mib)), verdict]];
}
