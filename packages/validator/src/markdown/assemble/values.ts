// The inputs and captures of a page. Each starts with the widest type, and is narrowed where a command needs it.
import type { GivenCapture, Input } from "../../generated/runbook-types.js";
import type { ValueShape } from "../../shell/types.js";
import { readValueSpec } from "../../values/spec.js";
import { parseValue, shapeOf, type ValueSpec } from "../../values/value.js";
import type { Origin, OutlineInput } from "../outline.js";

type Type = Pick<GivenCapture, "type" | "pattern">;

const ANY_TEXT: Type = { type: "string", pattern: "(?s).*" };
const TYPES: Type[] = [{ type: "string" }, { type: "word" }, { type: "name" }, { type: "integer" }];
/** A secret may start with a dash unless its pattern says otherwise. */
const SECRET_TYPES: Type[] = [
  { type: "string" },
  ...TYPES.slice(0, -1).map(({ type }) => ({ type, pattern: "[^-][\\s\\S]*" })),
  { type: "integer", pattern: "\\d+" },
];

export class Value {
  /** Widest first. The first is the one that it has. */
  #types: Type[];
  #spec: ValueSpec | undefined;

  constructor(
    private readonly declared: Partial<Input>,
    /** What a command computed may be empty, or start with a dash. What a person gives may not, unless its default does. */
    isComputed = false,
  ) {
    const { type, pattern, secret, default: given } = declared;
    const types = [ANY_TEXT, ...(secret ? SECRET_TYPES : TYPES)].filter(
      (each) => given === undefined || parseValue({ secret: false, ...each } as ValueSpec, given).fault === undefined,
    );
    this.#types = type ? [{ type, pattern }] : isComputed || types.length < 2 ? types : types.slice(1);
    if (this.#types.length === 0) this.#types = [ANY_TEXT];
  }

  get isSecret(): boolean {
    return this.declared.secret === true;
  }

  get written(): Input {
    const { type: _, pattern: __, description, ...rest } = this.declared;
    const { type, pattern } = this.#types[0] as Type;
    return { type, description, pattern, ...rest, secret: this.isSecret || undefined };
  }

  /** Undefined if the page's own declaration has a fault, which the validator reports. */
  get spec(): ValueSpec | undefined {
    this.#spec ??= readValueSpec(this.written, [], []);
    return this.#spec;
  }

  /** Takes the next narrower type, and gives the way back. Undefined if there is none. */
  narrow(): (() => void) | undefined {
    const before = this.#types;
    const become = (types: Type[]) => {
      this.#types = types;
      this.#spec = undefined;
    };
    if (before.length < 2) return undefined;
    become(before.slice(1));
    return () => become(before);
  }
}

export class Values {
  readonly inputs = new Map<string, { value: Value; at: Origin }>();
  readonly #byRef = new Map<string, Value>();

  /** Gives its placeholder. The first declaration of a name holds. */
  addInput({ name, at, isVariable: _, ...declared }: OutlineInput): string {
    if (!this.inputs.has(name)) this.inputs.set(name, { value: this.add(`inputs.${name}`, new Value(declared)), at });
    return `{{inputs.${name}}}`;
  }

  add(ref: string, value: Value): Value {
    this.#byRef.set(ref, value);
    return value;
  }

  get(ref: string): Value | undefined {
    return this.#byRef.get(ref);
  }

  readonly shapeOf = (ref: string): ValueShape | undefined => {
    const spec = this.get(ref)?.spec;
    return spec && shapeOf(spec);
  };
}
