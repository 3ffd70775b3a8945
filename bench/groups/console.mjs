// `rbk serve` in Chromium: each page until it has been drawn. The large project has all the large sizes at once.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import {
  history,
  longRunbook,
  RUNBOOKS,
  RUNS,
  STEPS,
  saveLibrary,
  shared,
  sizes,
  starter,
  waitingRunbook,
  yaml,
} from "../inputs.mjs";
import { floodRunbook } from "../runbooks.mjs";
import { under } from "../table.mjs";
import { afterwards, RBK, timed } from "../timing.mjs";

const MEGABYTES = sizes("MB", 1, 100);

const browserPage = shared(async () => {
  const { chromium } = await import("playwright-core");
  const find = "command -v chromium || { echo 'The pages need chromium on the PATH.' >&2; exit 1; }";
  const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", find], { encoding: "utf8" }).trim(),
  });
  afterwards.push(() => browser.close());
  return browser.newPage();
});

/** 0 for the small sizes, 1 for the large. */
const project = shared(async (size) => {
  const place = saveLibrary(await history(RUNS.counts[size]), RUNBOOKS.counts[size]);
  place.save("long.runbook.yaml", yaml(longRunbook(STEPS.counts[size])));
  place.save("flood.runbook.json", floodRunbook(1e6 * MEGABYTES.counts[size]));
  const start = await starter(place, { ...waitingRunbook(STEPS.counts[size]), id: "long-run" });
  return { ...place, runs: [(await start()).id, (await start()).id] };
});

async function serve({ cwd, env }) {
  const args = [RBK, "serve", "--port", "0", "--allow", "exec:*"];
  const child = spawn(process.execPath, args, { cwd, env, stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const stop = () => child.kill() && exited;
  afterwards.push(stop);
  const [printed] = await Promise.race([once(child.stdout, "data"), exited]);
  const { origin, search } = new URL(String(printed));
  return { stop, at: (path) => `${origin}${path}${path.includes("?") ? search.replace("?", "&") : search}` };
}

/** A server that has finished checking its library. */
const settled = shared(async (size) => {
  const [server, page] = [await serve(await project(size)), await browserPage()];
  await page.goto(server.at("/"));
  await page.locator(".rows li:last-child .badge").last().waitFor({ timeout: 120_000 });
  return server;
});

async function open(url, status = 200) {
  const page = await browserPage();
  await page.goto("about:blank");
  return timed(async () => {
    const response = await page.goto(url, { timeout: 120_000 });
    if (response.status() !== status) throw new Error(`${new URL(url).pathname} gave ${response.status()}`);
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  });
}

const bySize = (title, sizes, make, more) => ({
  title,
  sizes,
  make: (count) => make(sizes.counts.indexOf(count)),
  ...more,
});

const page = (title, sizes, pathFor, { status, targets } = {}) =>
  bySize(
    `page: ${title}`,
    sizes,
    async (size) => {
      const url = (await settled(size)).at(pathFor((await project(size)).runs));
      return () => open(url, status);
    },
    { targets },
  );

/** `measure` is given a server that has just printed its address, and the time that this took. */
const fresh = (title, sizes, measure, targets) =>
  bySize(
    title,
    sizes,
    (size) => async () => {
      const [place] = [await project(size), await browserPage()];
      let server;
      const start = await timed(async () => (server = await serve(place)));
      const result = await measure(server, start);
      await server.stop();
      return result;
    },
    { rounds: 1, targets },
  );

/** The longest that the server took over a request, and that the page went without a turn. */
const flooded = shared(async (size) => {
  const [{ at }, page] = [await settled(size), await browserPage()];
  await page.goto(at("/start?name=flood.runbook.json"));
  await page.getByRole("button", { name: "Start run" }).click();
  await page.locator("#status").waitFor();
  let [isOver, reply] = [false, 0];
  const watching = page.evaluate(async () => {
    let worst = 0;
    do {
      const start = performance.now();
      await new Promise((resolve) => setTimeout(resolve, 10));
      worst = Math.max(worst, performance.now() - start - 10);
    } while (!document.getElementById("ending"));
    return worst;
  });
  async function ask() {
    for (; !isOver; await sleep(20))
      reply = Math.max(reply, (await timed(async () => (await fetch(at("/icon.svg"))).text())).ms);
  }
  const [stall] = await Promise.all([watching.finally(() => (isOver = true)), ask()]);
  return { reply, stall };
});
const inFlood = (title, key) => bySize(title, MEGABYTES, (size) => async () => ({ ms: (await flooded(size))[key] }));

const ONE_SECOND = { "1 s": under(1000) };

export default {
  serve: fresh("`serve`, until it prints its address", RUNS, (_, start) => start),
  "first-library": fresh("page: the library, at once", RUNBOOKS, ({ at }) => open(at("/")), ONE_SECOND),
  "first-history": fresh("page: history, at once", RUNS, ({ at }) => open(at("/history"))),
  "page-empty": page("not found, the browser's floor", RUNS, () => "/nothing", { status: 404 }),
  "page-library": page("the library", RUNBOOKS, () => "/", { targets: ONE_SECOND }),
  "page-search": page("a search", RUNBOOKS, () => "/?q=billing+deployment"),
  "page-runbook": page("a runbook", STEPS, () => "/runbook?name=long.runbook.yaml"),
  "page-start": page("start a run", STEPS, () => "/start?name=long.runbook.yaml"),
  "page-history": page("history", RUNS, () => "/history"),
  "page-inbox": page("the inbox", RUNS, () => "/inbox"),
  "page-run": page("a run", STEPS, ([run]) => `/runs/${run}`),
  "page-changes": page("changes since a run", STEPS, ([run]) => `/runs/${run}/changes`),
  "page-compare": page("two runs compared", STEPS, ([one, other]) => `/compare?run=${one}&run=${other}`),
  "flood-reply": inFlood("the slowest reply while a step prints", "reply"),
  "flood-stall": inFlood("the page's longest stall then", "stall"),
};
