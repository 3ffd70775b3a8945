// What the hook adds to each call that an agent makes.
import { atTask, hookCall, PIPELINE } from "../hook.mjs";
import { scratch } from "../scratch.mjs";
import { beyond } from "../table.mjs";
import { emptyNode } from "../timing.mjs";

export default {
  call: {
    title: "one hook call, in a task",
    rounds: 31,
    rbk: async () => hookCall(await atTask(10), PIPELINE),
    peers: [{ name: "`node -e 0`", make: () => emptyNode(scratch()), targets: { "+40 ms": beyond(40) } }],
  },
};
