import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startBrowser } from "../support/browser.js";
import { serve } from "../support/console.js";
import { mcpClient } from "../support/mcp.js";
import { action, book, check, manual, step, workplace } from "../support/runs.js";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const MARKUP = '<img src=x onerror="alert(1)"><script>alert(1)</script>';
const SECRET = "line-one-of-a-key\nline-two-of-a-key";
/** Prints until the test lets it end. */
const TICKING = "for ((n = 1; n < 1200; n++)); do echo tick $n; [[ ! -e go ]] || break; sleep 0.05; done";

const CLEAR = book(
  [
    check("look", `echo '${MARKUP}' {{inputs.queue}}; echo {{inputs.key}} | wc -l`, { description: MARKUP }),
    step("gate", "confirm", { approves: ["clear"] }),
    action("clear", `rm jobs; ${TICKING}`, { rollback_ref: "restore" }),
    check("verify", "echo 3", { expect: "No job is left.", assert: { path: "$.stdout", eq: 0 }, on_fail: "ask" }),
    step("rollback", "restore", { run: "echo {{inputs.queue}} > jobs" }),
  ],
  {
    id: "clear-queue",
    title: "Clear a stuck queue",
    summary: MARKUP,
    inputs: {
      queue: { type: "name" },
      key: { type: "string", secret: true },
      dry: { type: "boolean", default: false },
    },
    capabilities: ["exec:rm", "exec:sleep", "exec:wc", "fs:write"],
  },
);

let browser: Browser;
beforeAll(async () => {
  browser = await startBrowser();
});
afterAll(() => browser?.close());

/** Any dialog, script error, breach of the content policy or request to another origin fails the test. */
async function open(files: Record<string, string>) {
  const place = workplace(files);
  const server = await serve(place);
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  const faults: string[] = [];
  const page = await context.newPage();
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security") && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(`${server.origin}/`) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(server.address);
  return { place, server, context, page };
}

const sees = (page: Page, text: string | RegExp) => page.getByText(text).filter({ visible: true }).first().waitFor();
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const follow = (page: Page, name: string) => page.getByRole("link", { name }).first().click();
const hasStatus = (page: Page, status: string) => page.locator("#status", { hasText: status }).waitFor();

async function approve(page: Page) {
  await page.getByLabel("to approve").fill((await page.locator(".code code").innerText()).toLowerCase());
  await page.keyboard.press("Enter");
}

/** In dark on a phone, for the rules that depend on that, and in light on a desktop for all. */
async function expectAccessible(page: Page) {
  await page.waitForLoadState();
  await page.evaluate(AXE);
  for (const [colorScheme, width, runOnly] of [
    ["dark", 390, ["color-contrast", "scrollable-region-focusable", "link-in-text-block"]],
    ["light", 1280, undefined],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const found = await page.evaluate(
      async (options) => ({
        overflow: document.documentElement.scrollWidth - innerWidth,
        violations: (await axe.run(options)).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      }),
      { runOnly, resultTypes: ["violations"] },
    );
    expect({ url: page.url(), ...found }).toEqual({ url: page.url(), overflow: 0, violations: [] });
  }
}

test("search, start, approve, watch, fail and roll back", async () => {
  const { place, server, page } = await open({ "queues/clear.runbook.yaml": CLEAR, "queues/jobs": "3" });
  expect(page.url().replace(server.origin, "")).toMatch(/^\/\w{32}\/$/);
  await sees(page, "std/disk-pressure-triage");
  await page.keyboard.press("/");
  await page.keyboard.type("clear stuck queu");
  await page.locator(".rows li:first-child", { hasText: "Clear a stuck queue" }).waitFor();
  await sees(page, /^Results$/);
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await page.locator(".rows a:focus").waitFor();
  await page.keyboard.press("Enter");
  await page.locator('[data-step="verify"]').waitFor();
  await expectAccessible(page);

  await follow(page, "Run…");
  await page.getByLabel("queue").fill("two words");
  await page.evaluate((text) => navigator.clipboard.writeText(text), SECRET);
  await page.getByLabel("key").press("ControlOrMeta+V");
  await page.getByLabel("Reason").fill(MARKUP);
  await page.getByLabel("Allow these").check();
  await press(page, "Start run");
  await sees(page, 'The input "queue" does not fit');
  const marked = page.locator(".field:has([aria-invalid]:focus) .fault");
  expect(await marked.textContent()).toContain('The input "queue" does not fit');
  await expectAccessible(page);
  await page.getByLabel("queue").fill("mail");
  expect(await page.locator("[aria-invalid], .fault:not(:empty)").count()).toBe(0);
  await press(page, "Dry run");
  await sees(page, "echo mail > jobs");
  await expectAccessible(page);
  await page.getByLabel("dry").selectOption("true");
  expect(await page.locator("#plan").count()).toBe(0);
  await press(page, "Start run");

  await page.locator('.rbk-waiting[data-step="confirm"]').waitFor();
  expect(await page.locator("#output-1-stdout pre").innerText()).toBe(`${MARKUP} mail\n2`);
  expect(await page.locator(".question").innerText()).toMatch(/rm jobs.*rollback\s+echo mail > jobs.*passed\s+look/s);
  await expectAccessible(page);
  await page.getByLabel("to approve").fill("WRONG");
  await press(page, "Approve");
  await sees(page, "not the code");
  await approve(page);
  await page.locator('.rbk-running[data-step="clear"]').waitFor();

  const ticks = async () => (await page.locator(".now .tail").innerText()).length;
  const nextOutput = async () => expect.poll(ticks, { timeout: 20_000 }).toBeGreaterThan(await ticks());
  await page.getByLabel("Add a note").fill("half a tho");
  await nextOutput();
  await page.keyboard.type("ught");
  await press(page, "Add note");
  await sees(page, /note by .*: half a thought/);
  await page.locator(".now .tail code").selectText();
  const selected = await page.evaluate(() => String(getSelection()));
  writeFileSync(join(place.folder, "queues/go"), "");
  await page.locator(".evidence").waitFor();
  expect(selected).toContain("tick 1");
  expect(await page.evaluate(() => String(getSelection()))).toBe(selected);

  await follow(page, "Inbox");
  await page.locator("h1", { hasText: "Inbox" }).waitFor();
  expect(await page.locator(".evidence > div").allInnerTexts()).toEqual([
    expect.stringMatching(/No job is left\.\s+\$\.stdout to equal 0/),
    expect.stringMatching(/Seen\s+"3"/),
  ]);
  await expectAccessible(page);
  await press(page, "Abort");
  await sees(page, "Nothing waits for you");
  await follow(page, "History");
  await sees(page, "aborted");
  await expectAccessible(page);
  await page.locator("td a").click();
  await page.getByText("Roll back…").click();
  expect(await page.locator("#rollback").innerText()).toContain("echo mail > jobs");
  await expectAccessible(page);
  expect(place.has("queues/jobs")).toBe(false);
  await press(page, "Roll back");
  await hasStatus(page, "rolled back");
  expect(place.read("queues/jobs")).toBe("mail\n");
  expect((await page.content()) + place.stored()).not.toContain("of-a-key");
});

test("an agent's run appears in every tab and is approved, and another port's server can neither read nor act", async () => {
  const steps = [action("remove", "rm old", { requires_approval: true })];
  const { place, server, context, page } = await open({
    "runbook.yaml": book(steps, { capabilities: ["exec:rm", "fs:write"] }),
    old: "",
  });
  const tabs: Page[] = [];
  for (let count = 0; count < 8; count++) {
    tabs.push(await context.newPage());
    await tabs[count].goto(`${server.origin}/inbox`);
  }
  // It held the stream.
  await page.close();
  const agent = await mcpClient(place);
  await agent.call("start", { runbook: "runbook.yaml", reason: "asked to" });
  for (const tab of tabs) await sees(tab, "rm old");
  const [{ run, waiting }] = JSON.parse(place.rbk(["status", "--json"]).stdout);

  const overheard: unknown[] = [];
  const neighbour = createServer(({ headers: { cookie, referer } }, response) => {
    overheard.push(cookie, referer?.includes(`:${server.port}`) ? referer : undefined);
    response.end("another server");
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void neighbour.close().closeAllConnections());
  await once(neighbour, "listening");
  const elsewhere = `http://127.0.0.1:${(neighbour.address() as AddressInfo).port}/`;
  await tabs[0].evaluate((url) => location.assign(url), elsewhere);
  await tabs[0].waitForURL(elsewhere);
  expect(new Set(overheard)).toEqual(new Set([undefined]));
  const [url, body] = [`${server.origin}/runs/${run}/answer`, `question=1&choice=0&code=${waiting.code}`];
  const held = await tabs[0].evaluate(
    async ([url, body]) => {
      await fetch(url, { method: "POST", mode: "no-cors", credentials: "include", body }).catch(() => {});
      return localStorage.length + document.cookie.length;
    },
    [url, body],
  );
  expect([held, place.records(run).at(-1)?.type]).toEqual([0, "asked"]);

  await approve(tabs[7]);
  await sees(tabs[3], "Nothing waits for you");
  await expect.poll(() => place.has("old"), { timeout: 20_000 }).toBe(false);
  expect((await agent.call("current_step")).status).toBe("succeeded");
  expect(place.records(run)).toContainEqual(
    expect.objectContaining({ type: "answered", actor: expect.objectContaining({ kind: "person", via: "page" }) }),
  );
});

test("a runbook's page follows edits, in Markdown too, and two runs are compared", async () => {
  const markdown = (word: string) => `# Say a word\n\n## Say it\n\n\`\`\`sh\necho ${word}\n\`\`\`\n`;
  const { place, server, page } = await open({
    "runbooks/say.md": markdown("one"),
    "runbook.yaml": book([manual("a")]),
  });
  const save = (name: string, text: string) => writeFileSync(join(place.folder, name), text);
  await follow(page, "Try it");
  await sees(page, "Do a");
  save("runbook.yaml", book([manual("a", { next: "nowhere" })]));
  await sees(page, "unknown-target");
  await expectAccessible(page);
  save("runbook.yaml", book([manual("mended")]));
  await page.locator('[data-step="mended"]').waitFor();

  await follow(page, "Library");
  await follow(page, "Say a word");
  await sees(page, "echo one");
  const first = await server.start({ accept: "on" }, "runbooks/say.md");
  save("runbooks/say.md", markdown("two"));
  await sees(page, "echo two");
  await server.start({ accept: "on" }, "runbooks/say.md");
  await follow(page, "2 runs");
  await page.getByRole("checkbox").nth(1).check();
  await page.getByRole("checkbox").nth(0).check();
  await press(page, "Compare");
  await sees(page, "+ two");
  await expectAccessible(page);
  await page.goto(`${server.origin}/runs/${first.run}`);
  await follow(page, "Has the runbook changed?");
  await page.locator("ins", { hasText: "echo two" }).waitFor();
});

test("a step that prints 100 MB is shown by its end, and can be interrupted, resumed and stopped", async () => {
  const flood = "yes 'a line of a log, of which there are many' | head -c 100000000; echo; echo the end; sleep 60";
  const { place, server, context, page } = await open({
    "runbook.yaml": book([action("flood", flood)], { capabilities: ["exec:yes", "exec:head", "exec:sleep"] }),
  });
  const { run } = await server.start();
  await page.goto(`${server.origin}/runs/${run}`);
  await page.locator(".now .tail pre", { hasText: /the end$/ }).waitFor({ timeout: 120_000 });
  expect((await page.content()).length).toBeLessThan(100_000);
  const [download] = await Promise.all([page.waitForEvent("download"), follow(page, "Download all")]);
  expect(statSync(await download.path()).size).toBe(100_000_009);

  await press(page, "Interrupt");
  await sees(page, "cannot tell whether it took effect");
  await press(page, "Retry");
  await hasStatus(page, "running");
  await page.getByText("Stop…").click();
  await press(page, "Stop the run");
  await hasStatus(page, "aborted");
  await server.stop();
  await page.getByText("Not connected").waitFor();

  const later = await serve(place, ["--port", server.port]);
  await (await context.newPage()).goto(later.address);
  await page.getByText("Not connected").waitFor({ state: "hidden" });
  await follow(page, "History");
  await page.locator("h1", { hasText: "History" }).waitFor();
});
