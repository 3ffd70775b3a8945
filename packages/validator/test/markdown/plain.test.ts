import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SourceFile, Validator } from "../../src/index.js";
import { plain } from "../../src/markdown/dialects/plain/index.js";

const read = (text: string) => plain.read(new SourceFile("page.md", text), { read: () => undefined, list: () => [] });
const fence = (code: string, tag = "") => `\`\`\`${tag}\n${code}\n\`\`\`\n`;

/** Each step as its command, with `?` if it waits for approval whatever it does, or as "manual". */
function steps(body: string): string[] {
  const { parts } = read(`# Page\n\n## Diagnosis\n\n${body}\n`);
  const found = parts.filter(({ title }) => title !== "Read the page and act on it");
  return found.map((part) =>
    part.kind === "command"
      ? (part.confirm ? "? " : "") + part.run.replace(/\{\{inputs\.(\w+)\}\}/g, "«$1»")
      : part.kind,
  );
}

test("a heading that was pasted with its colours gives a clean id and title", () => {
  const page = `# \x1b[1;31mFix\x1b[0m it\n\n## \x1b[32mCheck disk\x1b[0m\n\n${fence("df -h", "bash")}`;
  const { runbook } = new Validator({}).validate(new SourceFile("page.md", page));
  expect(runbook).toMatchObject({ title: "Fix it", steps: [{ id: "check-disk", title: "Check disk" }] });
});

describe("blocks", () => {
  test.each([
    ["$ df -h\nFilesystem  Size\n$ uptime\n 10:00 up", ["df -h\nuptime"]],
    ["% df -h\nrm is not installed", ["df -h"]],
    ["> df -h\n/dev/sda1  10G", ["df -h"]],
    ["# df -h\nFilesystem Size", ["? df -h"]],
    ["# rm -rf /srv\ndf -h", ["# rm -rf /srv\ndf -h"]],
    ["ops@web:~$ df -h", ["? df -h"]],
    ["[root@web ~]# df -h", ["? df -h"]],
    ["shop=# select 1;", ["manual"]],
    ["$ ls \\  \n>   -l /var\ntotal 0", ["ls \\\n  -l /var"]],
    ["kubectl delete pods\n  -l app=web", ["kubectl delete pods \\\n  -l app=web"]],
    ["kubectl get pods\nNAME   READY\nweb    1/1", ["kubectl get pods"]],
    ["$ cat <<EOF\n$ one\nEOF \none", ["cat <<EOF\n$ one\nEOF"]],
    ["grep\u00a0–r “a b” —color /etc", ['grep -r "a b" --color /etc']],
    ['echo "it’s — fine"', ['echo "it’s — fine"']],
    ["df -h\nsystemctl stop web\nsystemctl start web", ["df -h", "systemctl stop web", "systemctl start web"]],
    ["df -h\n# or\ndu -s /", ["df -h", "# or\ndu -s /"]],
    ["cd /srv\nrm old\nls", ["cd /srv\nrm old\nls"]],
    ["for f in *.log; do\n  gzip $f\ndone", ["for f in *.log; do\n  gzip $f\ndone"]],
    ["kubectl delete pod a ...", ["manual"]],
    ["shopctl drain --now", ["shopctl drain --now"]],
  ])("%j", (code, expected) => {
    for (const tag of ["", "console", "text"]) expect(steps(fence(code, tag))).toEqual(expected);
  });

  test.each([
    "apiVersion: v1\nkind: Pod",
    '{\n  "kill": true\n}',
    "select * from jobs;",
    'rate(errors_total{job="web"}[5m]) > 1',
    "2031-04-05 06:07:08 kill -9 sent",
    "[mysqld]\nport = 3306",
    "service is not running",
    "NAME   READY\nhost   1/1",
  ])("%j is no command, even in a bash fence", (code) => {
    expect(steps(fence(code, "bash")).filter((step) => step !== "manual")).toEqual([]);
  });

  test.each([
    "1. Look:\n\n   > ```sh\n   > df -h\n   > ```",
    "Look:\n\n    df -h",
    "<details><summary>More</summary>\n```\ndf -h\n```\n</details>",
    "<pre><code>df <b>-h</b>\n</code></pre>",
    '!!! note "Look"\n\n    ```sh\n    df -h\n    ```',
    '=== "Linux"\n    ```\n    df -h\n    ```',
    '{{< tabs >}}\n{{% tab name="Linux" %}}\n```\ndf -h\n```\n{{% /tab %}}',
    ":::tip\n```\ndf -h\n```\n:::",
    '<Tabs>\n  <TabItem value="a">\n    ```\n    df -h\n    ```\n  </TabItem>\n</Tabs>',
    ">>>\n```\ndf -h\n```\n>>>",
    "1. Look:\n   ```\ndf -h\n   ```",
    "```sh\ndf -h```\n\nreboot is next",
    "```sh\ndf -h\n\nuptime is next",
    "```df -h\n```",
    "Look: ```sh\ndf -h\n```",
    "<!--\n```\nreboot\n```\n-->\n\n```\ndf -h\n```",
    "- [ ] `df -h`",
    "| Job | Command |\n|--|--|\n| Look | `df -h` |",
  ])("finds the command in %j", (body) => {
    expect(steps(body)).toEqual(["df -h"]);
  });
});

describe("placeholders", () => {
  test.each([
    ["ls <dir> <Your Dir> {DIR} [dir] {{ $labels.dir }} ${<dir>} <<dir>>", `ls${" «dir»".repeat(7)}`],
    ["curl \"https://<host>:<port>/v1\" -d 'id=<job id>'", "curl \"https://«host»:«port»/v1\" -d 'id=«job_id»'"],
    [
      "kubectl logs <pod-name> -c <name of the app's container>",
      "kubectl logs «pod_name» -c «name_of_the_app_container»",
    ],
    ["kubectl get pod <name> -n <name>", "kubectl get pod «pod_name» -n «namespace»"],
    ["cat < pod-name > -n", "cat «pod_name» -n"],
    ["kubectl get svc/CLUSTER-NAME-rw -n NAMESPACE", "kubectl get svc/«cluster_name»-rw -n «namespace»"],
    ["kubectl delete pod my-pod web-7d9f8b6c5-x2k4j", "kubectl delete pod «my_pod» «web_pod»"],
    ["kill -9 4242", "kill -9 «pid»"],
    ["ls /path/to/logs", "ls «logs_path»"],
  ])("%s", (code, expected) => {
    expect(steps(fence(code))).toEqual([expected]);
  });

  test.each([
    "sort <in.txt >out.txt",
    "sort < in > out 2>&1",
    "diff <(ls a) <(ls b) > out",
    "cat <<EOF > out\n<b>bold</b>\nEOF",
    "kubectl get pods -o jsonpath='{range .items[*]}{.metadata.name}{end}'",
    "kubectl get pods -o go-template='{{range .items}}{{.metadata.name}}{{end}}'",
    "kubectl get pods -o custom-columns=NAME:.metadata.name | grep -v '<none>'",
    "awk '$1<5 && $2>3 {print}' f | jq '{name}'",
    "ls {a,b} ${HOME} [a-z]* # <dir>",
    "lsblk -o NAME,SIZE | grep NAME",
    "curl -X POST -H 'Host: a' localhost",
    "ls | xargs -I {f} wc {f}",
  ])("%s has none", (code) => {
    expect(steps(fence(code))).toEqual([code]);
  });

  test("a word that the prose says to replace is one, and a password is secret", () => {
    const { inputs } = read(
      `${fence("login-tool --db orders --pass <password>")}\nReplace \`orders\` with your database.`,
    );
    expect(inputs).toMatchObject([{ name: "orders" }, { name: "password", secret: true }]);
  });
});

describe("what must not run by itself", () => {
  test.each([
    "ssh -i key -p 22 <host>",
    "oc rsh -n shop <pod>",
    "oc debug node/<node>",
    "kubectl -n shop exec -it web -- /bin/bash",
    "docker exec -it -u root web sh",
    "chroot /host",
    "sudo -i",
    "sudo su - postgres",
    "gcloud compute ssh web --zone a",
  ])("what follows %s", (opener) => {
    expect(steps(`${fence(opener)}\n${fence("df -h")}\n## Mitigation\n${fence("rm -r /var/tmp/a")}`)).toEqual([
      "manual",
      "manual",
      "manual",
    ]);
    expect(steps(`${fence(`${opener}\ndf -h\nexit`)}\n${fence("uptime")}`)).toEqual(["manual", "uptime"]);
  });

  test("what may follow a session", () => {
    expect(steps(fence("ssh web") + fence("kubectl get pods"))).toEqual(["manual", "? kubectl get pods"]);
    expect(steps(fence("redis-cli -h cache") + fence("shutdown", "sh"))).toEqual(["manual", "manual"]);
    expect(steps(`SSH into the node.\n\n${fence("df -h")}`)).toEqual(["? df -h"]);
  });

  test.each([
    "tail -f a.log",
    "kubectl get pods -w",
    "kubectl logs -f web | grep a",
    "watch df",
    "top",
    "ping web",
    "kubectl edit cm a",
    "ssh web journalctl -fu a",
    "psql shop",
    "vmstat 1",
  ])("%s is manual", (code) => expect(steps(fence(code, "sh"))).toEqual(["manual"]));

  test.each([
    "tail -n 5 a.log",
    "top -bn1",
    "ping -c 1 web",
    "ssh web uptime",
    "psql -c 'select 1'",
    "psql shop < a.sql",
    "vmstat 1 5",
    "kubectl exec -it web -- ls",
  ])("%s ends", (code) => expect(steps(fence(code, "sh"))).toEqual([code]));

  test.each([
    "Do not run `du -sh /` here.",
    "Never use `du -sh /` or `find / -size +1G`.",
    "`du -sh /` should not be run on the primary.",
    `Do NOT run this:\n\n${fence("du -sh /")}`,
    "Never run these:\n\n- `du -sh /`\n- `ls -R /`",
    `### What not to do\n\n${fence("du -sh /")}`,
    "The alert fires when `df -h` hangs. Use `kubectl` or `kubectl logs`.",
  ])("%j gives no command", (body) => {
    expect(steps(body).filter((step) => step !== "manual")).toEqual([]);
  });

  test("an example with values of its own waits for a person", () => {
    expect(steps(`For example:\n\n${fence("du -sh /dev/sda1")}`)).toEqual(["? du -sh /dev/sda1"]);
  });

  test("a condition is no ban", () => {
    expect(steps("If the pods do not start, run `kubectl get events`.")).toEqual(["kubectl get events"]);
  });
});

test("a section of prose after the last step is about the page, and not about that step", () => {
  const { summary, parts } = read(
    `# Page\n## Diagnosis\n${fence("df -h")}\nHalf is normal.\n## Known quirks\nIt flaps.\n`,
  );
  expect(summary).toBe("Known quirks:\n\nIt flaps.");
  expect(parts.map(({ description }) => description)).toEqual(["Half is normal."]);
});

test("prose becomes fields, titles, descriptions and manual steps", () => {
  const outline = read(
    [
      "# QueueIsStuck\n## Meaning\nNo job ends.\n## Impact\nOrders wait.\n## Diagnosis",
      `To list the workers, run the following command:\n${fence("$ pgrep -a worker\n12 worker")}\nTwo is normal.`,
      "## Mitigation\n1. Page the owner.\n2. Add a worker.",
    ].join("\n"),
  );
  expect(outline).toMatchObject({ title: "QueueIsStuck", summary: "No job ends.", blast_radius: "Orders wait." });
  expect(outline.parts).toMatchObject([
    {
      kind: "command",
      title: "List the workers",
      description: expect.stringMatching(/^To list.*12 worker.*Two is normal\.$/s),
    },
    { kind: "manual", title: "Page the owner" },
    { kind: "manual", title: "Add a worker" },
  ]);
});

test("any page validates, and gives the same runbook with a BOM and CRLF", () => {
  const piece = fc.constantFrom(
    ...[
      "```",
      "```sh",
      "~~~",
      "<pre>",
      "</pre>",
      "<details>",
      "!!! note",
      "# ",
      "## Mitigation",
      "## Impact",
      "1. ",
      "- [ ] ",
      "> ",
      "    ",
      "$ ",
      "\n",
      "\n",
      "\n\n",
    ],
    ...[
      "df -h ",
      "rm <a b> ",
      "ssh web",
      "exit",
      "A=1",
      "cd /x",
      "$A ",
      "`ls -l`",
      "Run ",
      "'",
      '"',
      "\\",
      "<<EOF",
      "| ",
      "{x}",
      "{{inputs.y}}",
      "é",
      "“",
      "&",
    ],
  );
  const validator = new Validator({ from: "plain" });
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
      const text = pieces.join("");
      const clean = validator.validate(new SourceFile("page.md", text));
      expect(clean.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
      const saved = validator.validate(new SourceFile("page.md", `\ufeff${text.replaceAll("\n", "\r\n")}`));
      expect(saved.translation?.text).toBe(clean.translation?.text);
    }),
    { seed: 6, numRuns: 400 },
  );
});
