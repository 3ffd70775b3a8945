import type { Question } from "rbk/supervisor";
import { causeOf, InvalidFileError, UsageError } from "rbk/validator";
import { type Arguments, checkArguments, type Parameters } from "./arguments.js";
import type { Escort } from "./escort.js";
import { type ObjectSchema, object } from "./schema.js";
import type { AgentSession } from "./session.js";
import { clip, quoted } from "./text.js";

export interface ToolResult {
  /** The call was refused or could not be made. A command that ran and failed is no error. */
  isError: boolean;
  /** For the model. It says all that `data` does. */
  text: string;
  /** Fits the tool's `outputSchema`. An error may have none. */
  data?: Record<string, unknown>;
}

export interface CallOptions {
  /** Ends the wait, and never the work: `rbk_advance` tells what came of it. */
  signal?: AbortSignal;
  /**
   * For a host that asks a person itself. It is told of the question that the call has come to. If it returns true,
   * it will drop the call's result, so the call does not wait and nothing counts as told to the agent.
   */
  takesOver?(escort: Escort, question: Question): boolean;
}

export interface AgentTool {
  name: string;
  title: string;
  description: string;
  inputSchema: ObjectSchema;
  outputSchema: ObjectSchema;
  annotations: { readOnlyHint: boolean; destructiveHint: boolean; idempotentHint: boolean; openWorldHint: boolean };
  /** Checks its input, and never rejects. */
  call(session: AgentSession, input?: unknown, options?: CallOptions): Promise<ToolResult>;
}

export interface Reply {
  data: object;
  lines: (string | false | undefined)[];
  isError?: boolean;
}

interface Definition<P extends Parameters, Required extends keyof P & string> {
  name: string;
  title: string;
  description: string;
  /** Whether it can lead to a command being run. */
  acts: boolean;
  /** Whether it leaves something in rbk's state, although it runs nothing. */
  stores?: boolean;
  input: P;
  required?: Required[];
  output: ObjectSchema;
  handle(session: AgentSession, input: Arguments<P, Required>, options: CallOptions): Promise<Reply>;
}

export function defineTool<const P extends Parameters, Required extends keyof P & string = never>(
  definition: Definition<P, Required>,
): AgentTool {
  const { name, title, description, acts, stores, input, required = [], output, handle } = definition;
  return {
    name,
    title,
    description,
    inputSchema: { ...object(input, required), additionalProperties: false },
    outputSchema: output,
    annotations: { readOnlyHint: !acts && !stores, destructiveHint: acts, idempotentHint: !acts, openWorldHint: acts },
    async call(session, given, options = {}) {
      try {
        const reply = await handle(session, checkArguments(name, input, required, given), options);
        const text = reply.lines.filter((line) => typeof line === "string").join("\n");
        return { isError: reply.isError ?? false, text, data: JSON.parse(JSON.stringify(reply.data)) };
      } catch (error) {
        return { isError: true, text: explain(error) };
      }
    },
  };
}

/** A message may cite a file or a value, so only its first line stands as rbk's own. */
export function explain(error: unknown): string {
  const isForeseen = error instanceof UsageError || error instanceof InvalidFileError;
  const message = isForeseen ? error.message : `rbk could not do this; tell the user: ${causeOf(error)}`;
  const [first, ...rest] = clip(message, 6000).split("\n");
  return rest.length === 0 ? (first as string) : `${first}\n${quoted(rest.join("\n"))}`;
}
