// As in rbk, a step takes two events, and each event leaves a state that could be stored.
import { requirePeer } from "../peers/install.mjs";
import { report, STEPS } from "./harness.mjs";

const { assign, createActor, createMachine } = requirePeer("xstate");

const states = { done: { type: "final" }, aborted: { type: "final" } };
const count = assign({ executions: ({ context }) => context.executions + 1 });
const hasPassed = ({ event }) => event.outcome === "passed";
for (let n = 0; n < STEPS; n++) {
  const target = n + 1 < STEPS ? `starting-${n + 1}` : "done";
  states[`starting-${n}`] = { on: { started: { target: `running-${n}`, actions: count } } };
  states[`running-${n}`] = { on: { finished: [{ guard: hasPassed, target }, { target: "aborted" }] } };
}
const machine = createMachine({ initial: "starting-0", context: { executions: 0 }, states });
const events = Array.from({ length: STEPS }, () => [
  { type: "started" },
  { type: "finished", outcome: "passed" },
]).flat();

await report(events.length, () => {
  const actor = createActor(machine).start();
  let snapshot;
  for (const event of events) {
    actor.send(event);
    snapshot = actor.getPersistedSnapshot();
  }
  if (snapshot.value !== "done" || snapshot.context.executions !== STEPS) throw new Error("the machine did not end");
});
