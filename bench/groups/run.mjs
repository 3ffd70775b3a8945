// `rbk run` beside other runners. Every step of every side starts one `bash -c`, but where the peer's name says otherwise.
import { CONDA_BIN, condaProgram } from "../peers/install.mjs";
import { CHECK, chainRunbook, flood, floodRunbook, PRINT } from "../runbooks.mjs";
import { scratch } from "../scratch.mjs";
import { within } from "../table.mjs";
import { check, execute, near, node, program, rbk } from "../timing.mjs";

const SPAWN_LOOP = near("spawn-loop.cjs");
const ANSIBLE_ENV = {
  LC_ALL: "C.UTF-8",
  ANSIBLE_PIPELINING: "true",
  ANSIBLE_PYTHON_INTERPRETER: `${CONDA_BIN}/python`,
};

/** `commandFor` writes what runs these scripts. The runner must stop at a planted failure, with the status `fails`. */
const running =
  (count, { commandFor, fails = 1, shows, env }) =>
  () => {
    const place = scratch();
    Object.assign(place.env, env);
    const faulty = commandFor(["echo ok", "exit 1", "echo ok"], place);
    check(faulty, execute(faulty, place), { status: fails, shows, times: 1 });
    return program(commandFor(Array(count).fill("echo ok"), place), place, { shows, times: count });
  };

const rbkWith = (step) => ({
  commandFor(scripts, { save }) {
    const runbook = chainRunbook("steps", scripts.length, step);
    for (const [n, script] of scripts.entries()) runbook.steps[n].run = script;
    return rbk("run", save("runbook.json", runbook));
  },
  shows: /^[ |]*ok$/,
});

const goTask = (wrap) => ({
  commandFor: (scripts, { save }) => [
    ...condaProgram("task"),
    "--taskfile",
    save("Taskfile.yml", { version: "3", tasks: { default: { cmds: scripts.map(wrap) } } }),
  ],
  fails: 201,
  shows: /^ok$/,
});

const ANSIBLE = {
  commandFor(scripts, { save }) {
    const tasks = scripts.map((script) => ({ "ansible.builtin.command": { argv: ["bash", "-c", script] } }));
    const play = { hosts: "localhost", connection: "local", gather_facts: false, tasks };
    return [...condaProgram("ansible-playbook"), "-i", "localhost,", save("playbook.yml", [play])];
  },
  env: ANSIBLE_ENV,
  fails: 2,
  shows: /^changed:/,
};

const spawnLoop = (count, script, targets) => ({
  name: "a bare spawn loop in Node",
  make: () => program(node(SPAWN_LOOP, String(count), script), scratch()),
  targets,
});

const PEERS = [
  spawnLoop(200, "echo ok", { "1.5×": within(1.5) }),
  {
    name: "go-task",
    from: "conda",
    make: running(
      200,
      goTask((script) => `bash -c '${script}'`),
    ),
    targets: { level: within(1) },
  },
];

export default {
  actions: {
    title: "run 200 actions",
    rounds: 7,
    rbk: running(200, rbkWith(PRINT)),
    peers: [...PEERS, { name: "go-task's own `echo`, no process", from: "conda", make: running(200, goTask(String)) }],
  },
  checks: { title: "run 200 checks", rounds: 7, rbk: running(200, rbkWith(CHECK)), peers: PEERS },
  twenty: {
    title: "run 20 actions",
    rounds: 5,
    rbk: running(20, rbkWith(PRINT)),
    peers: [{ name: "Ansible", from: "conda", rounds: 1, make: running(20, ANSIBLE) }],
  },
  output: {
    title: "run a step that prints 1 GB",
    rounds: 0,
    rbk() {
      const place = scratch();
      const file = place.save("runbook.json", floodRunbook(1e9));
      return program(rbk("run", file, "--allow", "exec:*"), place, { isQuiet: true });
    },
    peers: [spawnLoop(1, flood(1e9), { "150 MiB": ({ mib }) => mib < 150 })],
  },
};
