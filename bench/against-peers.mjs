// The table of rbk beside its peers. A case is `{ title, rounds, rbk, peers: [{ name, make, from?, rounds?, targets? }] }`.
import { memory, ratio, time, verdicts } from "./table.mjs";
import { inTurn } from "./timing.mjs";

export const columns = ["work", "rbk", "peer", "its time", "rbk ÷ peer", "MiB: rbk, peer", "target"];

/** `isWanted` chooses among the peers, and `installed` tells which sources of them are there. */
export async function rows({ title, rounds, rbk, peers }, { isWanted, installed }) {
  const wanted = peers.filter(isWanted);
  const present = wanted.filter(({ from }) => !from || installed[from]);
  const entries = [{ side: await rbk() }];
  for (const peer of present) entries.push({ side: await peer.make(), rounds: peer.rounds });
  const [ours, ...others] = await inTurn(entries, rounds);
  const cells = wanted.map((peer) => {
    const theirs = others[present.indexOf(peer)];
    if (!theirs) return [peer.name, "not installed", "", memory(ours.mib), ""];
    const peaks = [ours, theirs].map(({ mib }) => memory(mib)).filter(Boolean);
    return [
      peer.name,
      time(theirs.ms),
      ratio(ours.ms, theirs.ms),
      peaks.join(", "),
      verdicts(peer.targets, ours, theirs),
    ];
  });
  if (cells.length === 0) cells.push(["", "", "", memory(ours.mib), ""]);
  return cells.map((rest, index) => [...(index === 0 ? [title, time(ours.ms)] : ["", ""]), ...rest]);
}
