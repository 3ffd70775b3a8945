// What the page's forms post. Each reply is JSON for the page's script: where to go, or what to show.
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { type Content, html } from "rbk/render";
import { MissingInputsError, MissingOnMachineError, NotAllowedError, RefusedError } from "rbk/supervisor";
import { UsageError, validateFile } from "rbk/validator";
import { explain, isExpected } from "./faults.js";
import { runLink } from "./links.js";
import { placeFaults, readFields, withoutSecrets } from "./pages/fields.js";
import { faultNotice } from "./pages/frame.js";
import { planReply } from "./pages/plan.js";
import { fieldsOfQuestion } from "./pages/question.js";
import { consentReply, fieldsOfInputs, revisionOf } from "./pages/start.js";
import type { Services } from "./services.js";

const LARGEST_BODY = 2 ** 20;

interface Reply {
  /** The page to open. */
  go?: string;
  /** A confirmation. The form is emptied. */
  said?: string;
  /** Shown in the form, which keeps what was typed. */
  shown?: Content;
  /** What is wrong with a field, by its name. */
  atFields?: Record<string, string>;
  isRefused?: boolean;
}

type Form = URLSearchParams;

const textOf = (form: Form, name: string) => form.get(name)?.replaceAll("\r\n", "\n").trim() || undefined;

async function start({ shelf, supervisor, runner, hasVariable }: Services, name: string, form: Form): Promise<Reply> {
  const entry = await shelf.find(name);
  const runbook = entry && validateFile(entry.file).runbook;
  if (!runbook) throw new UsageError("the runbook is gone or no longer valid, so nothing ran");
  const inputs = readFields(fieldsOfInputs(runbook, hasVariable), form);
  const options = { inputs, reason: textOf(form, "reason"), ignoreMissing: form.has("ignore-missing") };
  try {
    if (form.has("dry-run")) return { shown: planReply(await supervisor.plan(runbook, options)) };
    const rights = supervisor.rights(runbook);
    if (form.get("revision") !== revisionOf(runbook, rights))
      throw new UsageError("the runbook or its rights changed after this form was opened; look again, then start it");
    const { capabilities } = await supervisor.plan(runbook, options);
    const declared = form.has("accept") ? capabilities.map(({ capability }) => capability) : [];
    const allow = [...declared, ...(form.has("unconfined") ? ["host"] : [])];
    return { go: runLink(await runner.start(runbook, { ...options, allow })) };
  } catch (error) {
    if (error instanceof MissingInputsError) {
      throw new UsageError(error.inputs.map((input) => `give a value for "${input.name}"`).join("\n"));
    }
    if (!(error instanceof NotAllowedError || error instanceof MissingOnMachineError)) throw error;
    return { shown: consentReply(error, form), isRefused: true };
  }
}

async function answer({ runs, changes, runner }: Services, run: string, form: Form): Promise<Reply> {
  await changes.sync((id) => id === run);
  const { waiting: question, hasAgent = false } = runs.get(run) ?? {};
  if (!question || form.get("question") !== String(question.id))
    throw new RefusedError("that question is no longer open, so this answer was not recorded");
  const values = readFields(fieldsOfQuestion(question), form);
  if (question.for === "secret") {
    await runner.giveSecrets(run, { question: question.id, values });
    return { said: "The run goes on." };
  }
  // A label may hold what a page cannot carry unchanged, so a button gives its place.
  const choice = question.choices[Number(form.get("choice") || Number.NaN)];
  if (choice === undefined) throw new RefusedError("choose one of the answers");
  const given = { choice, code: textOf(form, "code"), note: textOf(form, "note") };
  const next = await runner.answer(
    run,
    { ...given, question: question.id, values: choice === question.choices[0] ? values : {} },
    hasAgent,
  );
  return { said: `Recorded "${choice}" for step "${question.step}". ${next}`.trimEnd() };
}

async function rollback({ supervisor, runner }: Services, run: string, form: Form): Promise<Reply> {
  const { owed = [], offered = [] } = (await supervisor.status(run)).ending ?? {};
  const chosen = form.getAll("undo");
  if (chosen.length === 0) throw new UsageError("choose at least one step to undo");
  const skip = [...new Set([...owed, ...offered].map(({ step }) => step))].filter((step) => !chosen.includes(step));
  await runner.rollback(run, { skip, note: textOf(form, "note") });
  return { said: "The rollback has begun." };
}

export function actionRoutes(services: Services): Hono {
  const { runner, supervisor, onFault } = services;
  const send = (c: Context, { shown, isRefused, ...rest }: Reply, status: 400 | 413 | 500 = 400) =>
    c.json({ ...rest, html: shown === undefined ? undefined : String(html`${shown}`) }, isRefused ? status : 200);
  const refusal = (text: string): Reply => ({ shown: faultNotice(text), isRefused: true });
  const limit = bodyLimit({
    maxSize: LARGEST_BODY,
    onError: (c) => send(c, refusal("the form holds more than 1 MiB, so nothing was done"), 413),
  });

  const routes = new Hono();
  const post = (path: string, act: (form: Form, c: Context) => Promise<Reply>) =>
    routes.post(path, limit, async (c) => {
      const form = new URLSearchParams(await c.req.text());
      try {
        return send(c, await act(form, c));
      } catch (error) {
        if (!isExpected(error)) onFault(error);
        const { atFields, rest } = placeFaults(withoutSecrets(explain(error), form), form);
        const atFoot = rest.join("\n") || "nothing was done; put right what is marked above";
        return send(c, { ...refusal(atFoot), atFields }, isExpected(error) ? 400 : 500);
      }
    });
  const onRun = (action: string, act: (run: string, form: Form) => Promise<Reply>) =>
    post(`/runs/:run/${action}`, async (form, c) => act((await supervisor.status(c.req.param("run") ?? "")).run, form));
  const saying = (said: string) => () => ({ said });

  post("/start", (form, c) => start(services, c.req.query("name") ?? "", form));
  onRun("answer", (run, form) => answer(services, run, form));
  onRun("rollback", (run, form) => rollback(services, run, form));
  onRun("note", (run, form) => runner.note(run, textOf(form, "note") ?? "").then(saying("Noted.")));
  onRun("abort", (run, form) => runner.abort(run, textOf(form, "note")).then(saying("The run was stopped.")));
  onRun("interrupt", (run) => runner.interrupt(run).then(saying("The run was interrupted, and can be resumed.")));
  onRun("resume", (run) => runner.resume(run).then(saying("The run goes on.")));
  return routes;
}
