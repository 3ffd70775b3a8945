// The benchmark. It prints the tables of docs/performance.md, which also gives the method.
import { availableParallelism, cpus, loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import * as againstPeers from "./against-peers.mjs";
import * as bySize from "./by-size.mjs";
import { installPeers } from "./peers/install.mjs";
import { head, row } from "./table.mjs";
import { afterwards, settings } from "./timing.mjs";

const USAGE = `Usage: npm run bench -- [all | <group> | <case>]... [options]

  --list         name the groups and their cases
  --only <text>  only the peers whose name has this text; "none" for rbk alone
  --no-install   install no peer
  --small        leave the large inputs out
  --rounds <n>   at most so many rounds
  --cpu          for a busy machine: a process's least processor time, not its median elapsed time`;

const TABLES = [
  { layout: againstPeers, groups: ["validate", "run", "transition", "hook"] },
  { layout: bySize, groups: ["author", "search", "graph", "markdown", "history", "learn", "agents", "mcp", "console"] },
];

function refuse(reason) {
  console.error(`${reason}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  const [flag, text] = [{ type: "boolean" }, { type: "string" }];
  const options = { list: flag, help: flag, cpu: flag, small: flag, "no-install": flag, only: text, rounds: text };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    refuse(error.message);
  }
}

const { values: flags, positionals } = readArguments();
if (!/^\d+$/.test(flags.rounds ?? "0")) refuse("--rounds takes a whole number.");
Object.assign(settings, { cpu: flags.cpu, rounds: flags.rounds && Number(flags.rounds) });

const cases = [];
for (const { layout, groups } of TABLES)
  for (const group of groups)
    for (const [name, definition] of Object.entries((await import(`./groups/${group}.mjs`)).default))
      cases.push({ layout, group, name, definition });

const names = positionals.length > 0 ? positionals : flags.list ? ["all"] : TABLES[0].groups;
const isCalled = (entry, name) => ["all", entry.group, entry.name].includes(name);
const unknown = names.find((name) => !cases.some((entry) => isCalled(entry, name)));
if (unknown !== undefined) refuse(`There is no group or case "${unknown}".`);
const chosen = cases.filter((entry) => names.some((name) => isCalled(entry, name)));

async function measure() {
  const isWanted = ({ name }) => name.toLowerCase().includes(flags.only?.toLowerCase() ?? "");
  const needsPeers = chosen.some(({ definition }) => definition.peers?.some((peer) => peer.from && isWanted(peer)));
  const installed = installPeers(needsPeers && !flags["no-install"]);
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}`;
  const clock = flags.cpu ? " Processor time, but for MCP tools, pages and `authorize()`." : "";
  console.log(`Node ${process.version} on ${machine}, with a load of ${loadavg()[0].toFixed(1)} at the start.${clock}`);
  for (const [index, { layout, name, definition }] of chosen.entries()) {
    if (layout !== chosen[index - 1]?.layout) console.log(`\n${head(layout.columns)}`);
    try {
      for (const cells of await layout.rows(definition, { isWanted, installed, isSmall: flags.small }))
        console.log(row(cells));
    } catch (error) {
      // If the cause is Ctrl-C, its handler must get a turn.
      await sleep(50);
      console.error(`The case "${name}" failed: ${error.message}`);
      process.exitCode = 1;
    }
  }
  for (const stop of afterwards) await stop();
}

if (flags.help) console.log(USAGE);
else if (flags.list)
  for (const { group, name, definition } of chosen) console.log(group.padEnd(12) + name.padEnd(16) + definition.title);
else await measure();
