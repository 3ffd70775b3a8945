import { expect, test } from "vitest";
import { agentPlace, agentRunbook } from "../../../../test/support/agent-place.js";
import { commandsOfTasks } from "../../src/record/run.js";

test("a task's commands come with their folder, result and output, whoever ran them", async () => {
  const place = agentPlace();
  const run = await place.start();
  await run.exec("grep -c ERROR app.log", { cwd: "logs" });
  await run.exec("ls missing");
  await run.exec("rm -r logs");
  await place.supervisor().admit(run.id, { tool: "write", path: "out/report" });
  await place.supervisor().admit(run.id, { tool: "shell", command: "wc -l keep" });

  const transcript = await place.supervisor().transcript(run.id);
  expect(await commandsOfTasks(transcript)).toMatchObject([
    {
      step: "investigate",
      denied: 1,
      commands: [
        { cwd: `${place.folder}/logs`, exitCode: 0, stdout: "2\n", durationMs: expect.any(Number) },
        { command: "ls missing", exitCode: 2, stderr: expect.stringContaining("missing"), isOutputKnown: true },
        { command: "wc -l keep", cwd: place.folder, exitCode: undefined, isOutputKnown: false },
      ],
      tools: [{ tool: "write", subject: "out/report", after: 2 }],
    },
  ]);
  const [quick] = await commandsOfTasks(transcript, { output: false });
  expect(quick.commands[0]).toMatchObject({ exitCode: 0, stdout: "", isOutputKnown: false });
});

test("output that was withheld is not taken for none", async () => {
  const place = agentPlace(
    agentRunbook({ capture: { errors: { type: "integer" }, key: { type: "string", secret: true } } }),
  );
  const run = await place.start();
  await run.exec("cat keep");
  const [task] = await commandsOfTasks(await place.supervisor().transcript(run.id));
  expect(task.commands).toMatchObject([{ exitCode: 0, isOutputKnown: false }]);
});
