// One transition, in process. Each side has a process of its own, in ../transitions/, which times itself.
import { PEERS_ENV } from "../peers/install.mjs";
import { scratch } from "../scratch.mjs";
import { under, within } from "../table.mjs";
import { near, node, program, settings } from "../timing.mjs";

const NO_TRACING = { LANGSMITH_TRACING: "false", LANGCHAIN_TRACING_V2: "false" };

const walking =
  (script, ...args) =>
  () => {
    const { cwd, env } = scratch();
    const command = node(near(`transitions/${script}.mjs`), ...args, ...(settings.cpu ? ["--cpu"] : []));
    const side = program(command, { cwd, env: { ...env, ...PEERS_ENV, ...NO_TRACING } });
    return async (isFirst) => {
      const { stdout, mib } = await side(isFirst);
      return { ms: Number(stdout), mib };
    };
  };

export default {
  core: {
    title: "one event, in the pure core",
    rounds: 3,
    rbk: walking("rbk", "core"),
    peers: [
      {
        name: "XState, with a snapshot",
        from: "npm",
        make: walking("xstate"),
        targets: { "6 µs": under(0.006) },
      },
    ],
  },
  journal: {
    title: "one step, with a journal in memory",
    rounds: 3,
    rbk: walking("rbk", "journal"),
    peers: [
      {
        name: "LangGraph, with checkpoints",
        from: "npm",
        make: walking("langgraph"),
        targets: { "0.05×": within(1 / 20) },
      },
    ],
  },
};
