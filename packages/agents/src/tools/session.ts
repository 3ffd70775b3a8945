import { resolve } from "node:path";
import {
  type Decision,
  NoSuchRunError,
  type Run,
  type StartOptions,
  Supervisor,
  type SupervisorOptions,
  type ToolCall,
} from "rbk/supervisor";
import { quote, SettingsLoader, UsageError, type ValidRunbook } from "rbk/validator";
import { activeRun, asOnlyStarter, markActive } from "../active-run.js";
import { Escort } from "./escort.js";
import { explain } from "./tool.js";

export interface SessionOptions extends Omit<SupervisorOptions, "actor"> {
  /** What the journal calls the agent, and the way that it reaches rbk. */
  actor?: { name?: string; via?: string };
  /** A run that is already started, or its id. It must be in this session's store. Once it has ended, `admit` denies. */
  run?: Run | string;
  /** The longest that a tool waits before it answers `running`. Default: 40 seconds. */
  patienceMs?: number;
  /** Holds the run until `close`, so that it goes on as soon as a person answers or a question expires. */
  stayAttached?: boolean;
  /** Where the user would add `--allow`, if the host has such an option. */
  allowCommand?: string;
}

/** One agent in one folder, and the run that it follows. The tools hang on it. */
export class AgentSession {
  /** Its actor is the agent, so whoever answers for a person through it must name that person. */
  readonly supervisor: Supervisor;
  readonly folder: string;
  readonly #escorts = new Map<string, Escort>();
  #current: Escort | undefined;
  #given: Run | string | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(readonly options: SessionOptions = {}) {
    this.folder = resolve(options.cwd ?? "");
    this.supervisor = new Supervisor({ ...options, actor: { ...options.actor, kind: "agent" } });
    this.#given = options.run;
  }

  get patienceMs(): number {
    return this.options.patienceMs ?? 40_000;
  }

  /** Read afresh, so that a change to the settings needs no restart. */
  get settings(): SettingsLoader {
    return new SettingsLoader(this.options.env);
  }

  /** The run that the agent follows, or else the last that it followed. */
  run(): Promise<Run | undefined> {
    return this.#inTurn(async () => (await this.#find())?.run);
  }

  /** For a call that the harness makes itself, right after. It never rejects. */
  async admit(call: ToolCall): Promise<Decision> {
    try {
      // An agent that was given its run must not free itself by failing it.
      const run = await (this.options.run === undefined ? this.#inTurn(() => this.#active()) : this.run());
      return run ? await run.admit(call) : { decision: "allow", reason: "No run is active." };
    } catch (error) {
      return { decision: "deny", reason: `Denied, since rbk cannot judge this call: ${explain(error)}` };
    }
  }

  /** Lets a change that is under way finish, stops all else, and leaves the run to be resumed. */
  async close({ interrupt = false } = {}): Promise<void> {
    this.#isClosed = true;
    await this.#queue;
    await Promise.all([...this.#escorts.values()].map((escort) => escort.close(interrupt)));
  }

  /** For the tools. Rejects unless the run is the agent's own. */
  escort(id?: string): Promise<Escort> {
    return this.#inTurn(async () => {
      const current = await this.#find();
      if (id !== undefined) return this.#escorts.get(id) ?? this.#earlier(id, current);
      if (current) return current;
      throw new UsageError("No run is active. Find a runbook with rbk_search, and start it with rbk_start.");
    });
  }

  /** For the tools. No step runs yet. */
  start(runbook: ValidRunbook, options: Pick<StartOptions, "inputs" | "reason">): Promise<Escort> {
    const start = async () => {
      const active = await this.#active();
      if (active)
        throw new UsageError(
          `Run ${active.id} of ${active.runbook.id} is still active here, so no other can start. Go on with it: call rbk_current_step. Only the user can give it up, with \`rbk abort ${active.id}\`.`,
        );
      const run = await this.supervisor.start(runbook, options);
      markActive(this.supervisor, this.folder, run.id);
      this.#current = await this.#take(run);
      return this.#current;
    };
    return this.#inTurn(() => asOnlyStarter(this.supervisor, this.folder, start));
  }

  async #active(): Promise<Run | undefined> {
    const escort = await this.#find();
    return escort && !(await escort.hasEnded()) ? escort.run : undefined;
  }

  async #find(): Promise<Escort | undefined> {
    if (this.#given !== undefined) this.#current = await this.#take(this.#given);
    this.#given = undefined;
    if (this.#current && !(await this.#current.hasEnded())) return this.#current;
    const active = await activeRun(this.supervisor, this.folder);
    if (active !== undefined) this.#current = this.#escorts.get(active) ?? (await this.#take(active));
    return this.#current;
  }

  /** An agent's run in this folder may have ended while no session followed it. */
  async #earlier(id: string, current: Escort | undefined): Promise<Escort> {
    const transcript = await this.supervisor.transcript(id).catch((error) => {
      if (!(error instanceof NoSuchRunError)) throw error;
    });
    const start = transcript?.history.start;
    const known = start && this.#escorts.get(start.run);
    if (known) return known;
    if (start?.actor.kind === "agent" && start.folder === this.folder && (await transcript?.summary())?.ending)
      return this.#take(start.run);
    const own = current ? `Yours is ${current.run.id}: leave \`run\` out.` : "You have none.";
    throw new UsageError(
      `${quote(id)} is not a run of yours. ${own} Only the user can hand a run over, as with \`rbk mcp --run <run>\`.`,
    );
  }

  async #take(given: Run | string): Promise<Escort> {
    if (typeof given !== "string") await this.supervisor.checkHandOver(given.id);
    const run = typeof given === "string" ? await this.supervisor.open(given) : given;
    const escort = new Escort(run, await this.supervisor.transcript(run.id), this.options.stayAttached ?? false);
    this.#escorts.set(run.id, escort);
    return escort;
  }

  /** Calls that a model makes at once reach the run in the order that it gave. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (this.#isClosed) return Promise.reject(new UsageError("This session with rbk has been closed."));
    const turn = this.#queue.then(work);
    this.#queue = turn.catch(() => {});
    return turn;
  }
}
