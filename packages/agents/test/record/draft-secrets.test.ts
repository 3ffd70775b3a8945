import { describe, expect, it } from "vitest";
import { Recording } from "../../src/record/work.js";
import { drafted, entryOf, recordingOf, type Typed } from "./drafting.js";

const SECRET = "Zq7wombatK2";
const fill = (text: string) => text.replaceAll("§", SECRET);
const base64 = (text: string) => Buffer.from(text).toString("base64");

const AS_INPUT = [
  "export API_TOKEN=§; ./deploy.sh",
  "PGPASSWORD=§ psql -c 'select 1'",
  "sudo env DB_AUTH='§' ./migrate",
  "./tool --password §",
  "./tool --api-key=§",
  "mysql -uroot -p§ -e 'select 1'",
  "curl -u admin:§ https://example.com",
  'curl -H "Authorization: Bearer §" https://example.com',
  "curl -H 'X-Auth-Key: §' https://example.com",
  "curl 'https://example.com/?a=1&access_token=§&b=2'",
  "git clone https://me:§@example.com/a.git",
  "redis-cli -a § ping",
  "redis-cli config set requirepass §",
  "sshpass -p § ssh host uptime",
  "mongosh -u me -p § --eval 'db.stats()'",
  "ldapsearch -x -w § -b dc=a",
  "kubectl create secret generic a --from-literal=password=§",
  "kubectl create secret generic a --from-literal dsn=§",
  "echo § | docker login -u me --password-stdin",
  "docker login -u me --password-stdin <<< §",
  "echo 'me:§' | sudo chpasswd",
  "echo § > /root/.vault-token",
  `curl -d '{"user":"me","password":"§"}' https://example.com`,
  'curl -d "{\\"password\\": \\"§\\"}" https://example.com',
  "cat > app.yaml <<'E'\nuser: me\npassword: §\nE",
  "cat > app.env <<E\nSTRIPE_KEY=§\nE",
  "cat > a.pem <<E\n-----BEGIN PRIVATE KEY-----\n§\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n-----END PRIVATE KEY-----\nE",
  "cat > secret.yaml <<E\napiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  dsn: §\nE",
  `X=§; mysql -p"$X" -e 'select 1'`,
  "git remote set-url origin https://§@example.com/a",
  "ssh-keygen -N § -f a",
  "nmcli dev wifi connect a password §",
  "vault login §",
  "vault kv put kv/a value=§",
  "aws configure set aws_secret_access_key §",
  "helm upgrade a b --set db.password=§,size=2",
  "openssl rsa -in a.pem -passin pass:§",
  "docker run -e MYSQL_ROOT_PASSWORD=§ mysql",
  `mysql -p'Zq7w'"ombat"K\\2 -e 'select 1'`,
];
const BY_HAND = [
  `psql -c "alter user me password '§'"`,
  `mysql -e "create user me identified by '§'"`,
  "psql <<E\nALTER ROLE me WITH PASSWORD '§';\nE",
  "ssh host 'mysql -p§ -e \"select 1\"'",
  "sh -c 'PGPASSWORD=§ psql -l'",
  'ssh host "echo § | sudo -S reboot"',
  `mysql -e "set password for me = '§'"`,
  "mysql -p§ -e 'unclosed",
  "df # password: §",
];

describe("a secret in a command", () => {
  it.each(AS_INPUT)("is an input: %s", async (command) => {
    const { everything, data, steps } = await drafted([
      { command: "cat /a", stdout: fill("it is § here\n") },
      fill(command),
    ]);
    expect(everything).not.toMatch(/wombat/i);
    expect(Object.values(data.inputs)).toEqual([expect.objectContaining({ secret: true, env: expect.any(String) })]);
    expect(steps.at(-1).kind).not.toBe("manual");
  });

  it.each(BY_HAND)("makes a manual step: %s", async (command) => {
    const { everything, steps } = await drafted([fill(command)]);
    expect(everything).not.toMatch(/wombat/i);
    expect(steps.at(-1).kind).toBe("manual");
  });

  it.each([...AS_INPUT, ...BY_HAND])("is not written though the command failed: %s", async (command) => {
    const { everything } = await drafted([{ command: fill(command), exitCode: 1, stderr: fill("bad: §") }, "df"]);
    expect(everything).not.toMatch(/wombat/i);
  });

  it("is taken out even if it is short", async () => {
    expect((await drafted(["mysql -px -e 'select x'"])).steps[0].run).toBe(
      "mysql -p{{inputs.mysql_password}} -e 'select x'",
    );
  });

  it.each([
    ["helm upgrade a b --set db.password=§,size=2", "db.password={{inputs.db_password}},size=2"],
    ["mount //h/s /m -o user=a,password=§,ro", "password={{inputs.mount_password}},ro"],
    ["psql 'password=§ host=a' -l", "'password={{inputs.password}} host=a'"],
    ["sh -c 'PGPASSWORD=§ psql -l'", "'PGPASSWORD=<pgpassword> psql -l'"],
    ["docker run -e 'DB_PASSWORD=§ b=c' a", "'DB_PASSWORD={{inputs.db_password}}' a"],
  ])("ends where its program sees it end: %s", async (command, expected) => {
    expect((await drafted([fill(command)])).runbook).toContain(expected);
  });

  it("is an input if it was masked before it was recorded", async () => {
    expect((await drafted(["PGPASSWORD=[REDACTED] psql -l"])).steps[0].run).toBe(
      "PGPASSWORD={{inputs.pgpassword}} psql -l",
    );
  });

  it.each([
    "kubectl get secret db -o name",
    "mkdir -p a; ssh -p 22 host uptime",
    "./tool --password-file /etc/pw",
    "export GOOGLE_APPLICATION_CREDENTIALS=/etc/key.json; ./tool",
    "grep -c password: /etc/app.yaml",
    "kubectl create secret generic a --from-file=password=./pw",
  ])("is not seen in %s", async (command) => {
    expect((await drafted([command])).runbook).not.toContain("secret: true");
  });

  it("is read from the variable that the command named", async () => {
    const { data, steps } = await drafted(['curl -H "Authorization: Bearer $API_TOKEN" https://example.com']);
    expect(Object.keys(data.inputs)).toEqual(["api_token"]);
    expect(steps[0].env).toEqual({ API_TOKEN: "{{inputs.api_token}}" });
  });
});

describe("a word that looks like a key", () => {
  const KEY = "Xk9fQ2mZp7Lw4Rt8Vb3N";

  it.each([`./tool a ${KEY}`, `X=${KEY} ./tool`, `curl -H 'X-Thing: ${KEY}' https://example.com`])(
    "is a secret in %s",
    async (command) => {
      const { everything, data } = await drafted([command, { command: "cat /a", stdout: `${KEY}\n` }]);
      expect(everything).not.toContain(KEY);
      expect(Object.values(data.inputs)).toMatchObject([{ secret: true }]);
    },
  );

  it.each([
    [[`./tool --customer-id ${KEY}`]],
    [[`ls /tmp/${KEY}`]],
    [["./tool 0123456789abcdef0123456789abcdef"]],
    [[{ command: "cat /a", stdout: `${KEY}\nother\n` }, `./tool ${KEY}`]],
  ])("is kept and pointed out where it may be an id: %j", async (work) => {
    const { runbook, said } = await drafted(work);
    expect(runbook).not.toContain("secret: true");
    expect(said).toMatch(/review .* looks random/);
  });

  it.each([
    "AmazonEC2ReadOnlyAccess",
    "api-7d9f8b6c5d-x2k4p",
    "ELBSecurityPolicy-TLS13-1-2-2021-06",
    "2027-01-04T15:00:00Z",
    "Prod2EastUsBackup01",
  ])("is not %s", async (word) => {
    const { runbook, said } = await drafted([`./tool ${word}`]);
    expect(runbook).toContain(word);
    expect(said).not.toContain("random");
  });

  it("is not in the test's output", async () => {
    expect((await drafted([{ command: "cat /a", stdout: `dsn ${KEY}\n` }])).test).not.toContain(KEY);
  });
});

describe("a secret in a variable", () => {
  it.each([
    [[fill("export API_TOKEN=§"), "./tool $API_TOKEN"], './tool "$API_TOKEN"'],
    [[fill("Y=§"), "curl -u me:$Y https://example.com"], 'curl -u me:"$Y"'],
    [["./tool --token=${API_TOKEN}"], '--token="${API_TOKEN}"'],
  ])("needs no person for want of quotes: %j", async (work, run) => {
    expect((await drafted(work)).steps.at(-1).run).toContain(run);
  });

  it("among other words is left to a person, with the folder and a gate", async () => {
    const { steps } = await drafted([fill('OPTS="--token § -v"'), "./tool $OPTS"]);
    expect(steps).toMatchObject([
      { kind: "gate" },
      { kind: "manual", instruction: expect.stringContaining("in `/project`") },
    ]);
  });

  it("is not asked for if a file sets it", async () => {
    expect(
      (await drafted(["source .env", 'curl -u "me:$DB_PASSWORD" https://example.com'])).data.inputs,
    ).toBeUndefined();
  });

  it("is also what replaces it", async () => {
    const { everything } = await drafted([fill("export API_TOKEN=§"), fill("sed -i 's/§/newwombat/' a.conf")]);
    expect(everything).not.toMatch(/wombat/);
  });
});

describe("a secret from elsewhere", () => {
  const uses: Typed[] = [
    {
      command: "cat /a",
      stdout: `${SECRET} ${base64(SECRET)} ${Buffer.from(SECRET).toString("hex")} Zq7\x1b[1mwombatK2\n`,
    },
    fill("./tool §"),
    `./tool ${base64(SECRET)}`,
    fill("# use §"),
    { command: "ls", cwd: fill("/tmp/§") },
    { tool: "write", cwd: "/project", paths: ["a"], content: fill("x = §") },
  ];
  const isAbsent = (text: string) =>
    expect(text).not.toMatch(new RegExp(`wombat|${base64(SECRET).slice(0, 12)}|5a7137776f`, "i"));

  it("is the value of a credential in the environment", async () => {
    const { everything, data } = await drafted(recordingOf(uses, { env: { DEPLOY_TOKEN: SECRET } }));
    isAbsent(everything);
    expect(data.inputs.deploy_token.env).toBe("DEPLOY_TOKEN");
  });

  it("was typed with echo off, later on", async () => {
    const recording = recordingOf(uses);
    recording.addSecret(SECRET);
    isAbsent((await drafted(recording)).everything);
  });

  it.each([
    ["kubectl get secret db -o jsonpath={.data.x}", base64(SECRET)],
    ["cat /etc/app.conf", fill("password = §\n")],
    ["cat /etc/default/app", fill("PORT=80\nSTRIPE_KEY=§\n")],
    ["grep STRIPE .env | cut -d= -f2", fill("§\n")],
    ["openssl rand -hex 8", fill("§\n")],
  ])("was printed by %s", async (command, stdout) => {
    isAbsent((await drafted([{ command, stdout }, ...uses])).everything);
  });

  it("was put in a variable that a later command used as one", async () => {
    isAbsent(
      (await drafted([fill("K=§"), ...uses, 'curl -H "Authorization: Bearer $K" https://example.com'])).everything,
    );
  });

  it("was typed at the prompt by mistake", async () => {
    isAbsent(
      (await drafted([{ command: SECRET, exitCode: 127, stdout: fill("bash: §: command not found") }, "df"]))
        .everything,
    );
  });

  it.each(uses.map((use) => [use]))("is known again after the recording was stored: %j", async (use) => {
    let stored = JSON.stringify(recordingOf([{ command: "cat /b", stdout: SECRET }]).toStored());
    for (const typed of [fill("mysql -p§ -e 'select 1'"), use, "df"]) {
      const recording = Recording.fromStored(JSON.parse(stored));
      recording.add(entryOf(typed));
      stored = JSON.stringify(recording.toStored());
      isAbsent(stored);
    }
    const { everything, data } = await drafted(Recording.fromStored(JSON.parse(stored)));
    isAbsent(everything);
    expect(Object.keys(data.inputs)).toEqual(["mysql_password"]);
  });
});

it.each([
  null,
  {},
  { version: 2 },
  { version: 1, salt: "", secrets: [], entries: [null] },
  { version: 1, salt: "", secrets: [], entries: [{ tool: "read", cwd: "/", paths: 1 }] },
  { version: 1, salt: "", secrets: [{ name: "a", env: "A", fingerprint: {} }], entries: [] },
])("refuses the stored form %j", (stored) => {
  expect(() => Recording.fromStored(stored)).toThrow(/damaged/);
});
