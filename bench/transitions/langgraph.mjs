// A node is a step: it gives a scripted output, an edge tests it, and a checkpoint is kept in memory.
import { requirePeer } from "../peers/install.mjs";
import { report, STEPS } from "./harness.mjs";

const { Annotation, END, MemorySaver, START, StateGraph } = requirePeer("@langchain/langgraph");

const builder = new StateGraph(Annotation.Root({ stdout: Annotation(), executions: Annotation() }));
for (let n = 0; n < STEPS; n++) {
  const next = n + 1 < STEPS ? `step-${n + 1}` : END;
  builder.addNode(`step-${n}`, ({ executions }) => ({ stdout: "ok", executions: executions + 1 }));
  builder.addConditionalEdges(`step-${n}`, ({ stdout }) => (stdout === "ok" ? next : END), [next, END]);
}
const graph = builder.addEdge(START, "step-0").compile({ checkpointer: new MemorySaver() });
const options = { configurable: { thread_id: "run" }, recursionLimit: 2 * STEPS };

await report(STEPS, async () => {
  const { executions } = await graph.invoke({ executions: 0 }, options);
  const checkpoints = Object.keys(graph.checkpointer.storage.run[""]).length;
  if (executions !== STEPS || checkpoints < STEPS)
    throw new Error(`${executions} steps left ${checkpoints} checkpoints`);
  await graph.checkpointer.deleteThread("run");
});
