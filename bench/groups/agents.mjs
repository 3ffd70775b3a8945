// The hook, `authorize` in process, and `rbk setup`.
import { atTask, hookCall, PIPELINE } from "../hook.mjs";
import { ANY, sizes } from "../inputs.mjs";
import { scratch } from "../scratch.mjs";
import { beyond, under } from "../table.mjs";
import { program, rbk, timed } from "../timing.mjs";

const CALLS = sizes("earlier calls", 10, 10_000);
const BATCH = 2000;

const hook = (title, sizes, input, call) => ({
  ...{ title, sizes, rounds: 11, targets: { "+40 ms": beyond(40) } },
  make: async (count) => hookCall(await input(count), call),
});

/** No two calls have the same text, so that a cache of verdicts would gain nothing. */
const authorizing = (title, commandFor) => ({
  ...{ title, sizes: CALLS, targets: { "100 µs": under(0.1) } },
  async make(count) {
    const { run } = await atTask(count);
    let calls = 0;
    return async () => {
      const { ms } = await timed(() => {
        for (let n = 0; n < BATCH; n++) {
          const { decision, reason } = run.authorize({ tool: "shell", command: commandFor(calls++) });
          if (decision !== "allow") throw new Error(reason);
        }
      });
      return { ms: ms / BATCH };
    };
  },
});

export default {
  "no-run": hook("`hook`, with no run", ANY, scratch, PIPELINE),
  "hook-shell": hook("`hook`, a command", CALLS, atTask, PIPELINE),
  "hook-write": hook("`hook`, a file to write", CALLS, atTask, {
    tool_name: "Write",
    tool_input: { file_path: "out/report", content: "" },
  }),
  "authorize-read": authorizing("`authorize()`, a pipeline that reads", (n) => `du -sk logs/${n} | sort -rn | head -5`),
  "authorize-write": authorizing("`authorize()`, a command that writes", (n) => `tail -n 50 logs/${n}.log > out/tail`),
  setup: {
    title: "`setup`",
    sizes: ANY,
    make: () => (isFirst) => program(rbk("setup", "claude-code", "--absolute"), scratch())(isFirst),
  },
};
