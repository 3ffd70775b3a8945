// `rbk graph`, on each shape.
import { SHAPES, shapedRunbook } from "../graph-runbooks.mjs";
import { command, STEPS } from "../inputs.mjs";
import { scratch } from "../scratch.mjs";

const drawing = (shape) => {
  const input = (count) => ({ ...scratch(), count });
  const draw = ({ save, count }) => ["graph", save("runbook.json", shapedRunbook(shape, count))];
  return command(`\`graph\`, ${shape}`, STEPS, input, draw, { expects: (count) => ({ shows: `step-${count - 1}` }) });
};

export default Object.fromEntries(Object.keys(SHAPES).map((shape) => [shape, drawing(shape)]));
