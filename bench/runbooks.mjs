// Valid runbooks of twelve steps, the same for the same seed. Commands and titles differ from file to file.

function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const NOUNS = "billing search ledger mailer gateway orders catalog reports uploads sessions".split(" ");
const KUBECTL = ["exec:kubectl", "net"];

/** Each gives the capabilities that it needs, a command and an assert. */
const CHECKS = [
  (name, n) => [
    KUBECTL,
    `kubectl -n {{inputs.scope}} get deployment ${name} -o json`,
    `{ path: "$.json.status.readyReplicas", gte: ${n} }`,
  ],
  (name, n) => [
    [...KUBECTL, "exec:grep"],
    `kubectl -n {{inputs.scope}} logs deploy/${name} --tail=${n} | grep -c ready`,
    `{ path: "$.stdout", gt: 0 }`,
  ],
  (name, n) => [
    ["exec:df", "exec:awk"],
    `df -P /srv/${name} | awk 'NR == 2 { print $5 + 0 }'`,
    `{ path: "$.stdout", lt: ${n} }`,
  ],
  (name, n) => [
    ["exec:curl", "exec:jq", "net"],
    `curl -fsS --max-time ${n} "https://${name}.example.com/health" | jq -r '.checks[0].status'`,
    `{ path: "$.stdout", eq: ok }`,
  ],
  (name) => [
    ["exec:systemctl", "net"],
    `systemctl is-active ${name}.service`,
    `{ path: "$.stdout", in: [active, reloading] }`,
  ],
  (name, n) => [
    ["exec:psql", "net"],
    `psql -At -d ${name} -c "select count(*) from pg_stat_activity where backend_start < now() - interval '${n} minutes'"`,
    `{ path: "$.stdout", lte: ${n} }`,
  ],
  (name, n) => [
    ["exec:find", "exec:wc"],
    `total=$(find /var/log/${name} -name '*.log' -mtime +${n} | wc -l)\nif [ "$total" -gt ${n} ]; then echo many; else echo few; fi`,
    `{ path: "$.lines[0]", eq: few }`,
  ],
  (name) => [
    ["exec:aws", "net"],
    `aws ec2 describe-instances --filters Name=tag:Name,Values=${name} --output json`,
    `{ path: "$.json.Reservations.length", gt: 0 }`,
  ],
  (name, n) => [
    ["exec:du", "exec:sort", "exec:head"],
    `du -xk /data/${name} | sort -rn | head -n ${n}`,
    `{ path: "$.stdout", contains: ${name} }`,
  ],
];

/** Each gives the capabilities that it needs, a change and its undoing. */
const CHANGES = [
  (name) => [
    KUBECTL,
    `kubectl -n {{inputs.scope}} scale deployment ${name} --replicas=0`,
    `kubectl -n {{inputs.scope}} scale deployment ${name} --replicas={{steps.size.replicas}}`,
  ],
  (name) => [["exec:systemctl", "net"], `systemctl stop ${name}.service`, `systemctl start ${name}.service`],
  (name) => [["exec:docker", "net"], `docker stop ${name}`, `docker start ${name}`],
];

const block = (command) => `|\n${command.replace(/^/gm, "      ")}`;

/** The build makes its code cache from lower seeds. */
export const FIRST_SEED = 1000;

/** With `repeats`, commands name one of ten services and one of four numbers, as those of one team would. */
export function runbookText(seed, { repeats = false } = {}) {
  const random = randomFrom(seed);
  const capabilities = new Set(KUBECTL);
  const name = () => `${NOUNS[random(NOUNS.length)]}-${random(100_000)}`;
  const subject = repeats ? () => NOUNS[random(NOUNS.length)] : name;
  const number = repeats ? () => [5, 10, 30, 90][random(4)] : () => 2 + random(90);
  const pick = (templates) => {
    const [needs, ...rest] = templates[random(templates.length)](subject(), number());
    for (const capability of needs) capabilities.add(capability);
    return rest;
  };
  const check = (id, onFail) => {
    const [command, assert] = pick(CHECKS);
    return `  - id: ${id}
    kind: check
    title: Check ${name()}
    run: ${block(command)}
    expect: What ${name()} reports is within its usual range.
    assert: ${assert}
    on_fail: ${onFail}`;
  };
  const [change, undo] = pick(CHANGES);
  const steps = `  - id: size
    kind: check
    title: Read the size of ${name()}
    run: kubectl -n {{inputs.scope}} get statefulset ${subject()} -o json
    expect: It has replicas.
    assert: { path: "$.json.spec.replicas", gt: 0 }
    capture:
      replicas: { path: "$.json.spec.replicas", type: integer }
    on_fail: abort
${[1, 2, 3, 4, 5].map((n) => check(`before-${n}`, ["abort", "escalate", `retry(${n})`][random(3)])).join("\n")}
  - id: choose
    kind: decision
    title: Decide whether ${name()} must stop
    cases:
      - { label: small, when: { path: "$.steps.size.replicas", lte: "{{inputs.limit}}" }, next: done }
    else: approve
  - id: approve
    kind: gate
    title: Approve stopping ${name()}
    approves: [stop]
  - id: stop
    kind: action
    title: Stop ${name()}
    risk: destructive
    run: ${change}
    rollback_ref: restore
    on_fail: rollback
${[1, 2].map((n) => check(`after-${n}`, `{ retry: ${1 + random(30)}, delay: 2s, then: rollback }`)).join("\n")}
  - id: restore
    kind: rollback
    title: Restore ${name()}
    run: ${undo}
    leaves: Requests that were in flight are lost.`;
  return `rbk: 1
id: stop-${name()}
title: Stop ${name()} safely
summary: Checks what depends on ${name()}, stops it, and starts it again if anything suffers.
inputs:
  scope: { type: name, default: ${name()} }
  limit: { type: integer, default: ${random(10)} }
capabilities: [${[...capabilities].join(", ")}]
escalation: Page the owners of ${name()}.
steps:
${steps}
`;
}

/** A runbook of `count` steps that are all alike, as data. */
export function chainRunbook(id, count, step, more) {
  const steps = Array.from({ length: count }, (_, n) => ({
    id: `step-${n}`,
    title: "Print",
    on_fail: "abort",
    ...step,
  }));
  return { rbk: 1, id, title: "Measure a run", steps, ...more };
}

export const PRINT = { kind: "action", run: "echo ok" };
export const CHECK = { kind: "check", run: "echo ok", expect: "It prints ok.", assert: { path: "$.stdout", eq: "ok" } };

export const flood = (bytes) =>
  `yes '2031-04-05T06:07:08Z INFO request served path=/api/items status=200 ms=12' | head -c ${bytes}`;
export const floodRunbook = (bytes) =>
  chainRunbook("flood", 1, { kind: "action", run: flood(bytes) }, { capabilities: ["exec:yes", "exec:head"] });
