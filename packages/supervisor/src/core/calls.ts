import { type Call, parseValue, type ValidRunbook } from "rbk/validator";
import { fill, type Held, isPlain, type Values } from "./held.js";
import { tableOf } from "./table.js";

/** The inputs of one round of a call, by name. */
export function callInputs(
  { runbook, with: given, forEach }: Call,
  values: Values,
  index: number,
): Record<string, Held> {
  const inputs: Record<string, Held> = {};
  for (const input of runbook.inputs) {
    const { name } = input;
    const template = Object.hasOwn(given, name) ? given[name] : undefined;
    let held: Held | undefined = template === undefined ? input.default : fill(template, values);
    if (name === forEach?.as) held = itemOf(fill(forEach.in, values), index);
    inputs[name] = (held !== undefined && isPlain(held) ? parseValue(input, held).value : undefined) ?? (held as Held);
  }
  return inputs;
}

function itemOf(list: Held, index: number): Held {
  return Array.isArray(list) ? (list[index] as Held) : { secret: (list as { secret: string }).secret, item: index };
}

export function inputValues(inputs: Record<string, Held>): Values {
  return tableOf(Object.entries(inputs).map(([name, held]) => [`inputs.${name}`, held]));
}

export function outputsOf({ outputs }: ValidRunbook, values: Values): Record<string, Held> {
  return Object.fromEntries(outputs.map(({ name, template }) => [name, fill(template, values)]));
}

export const firstStep = ({ steps }: ValidRunbook): string =>
  steps.find(({ kind }) => kind !== "rollback")?.id as string;
