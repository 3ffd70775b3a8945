import type { Box, Figure, Point } from "./types.js";

const rightOf = ({ x, width }: Box): number => x + width;
export const bottomOf = ({ y, height }: Box): number => y + height;

export const overlap = (a: Box, b: Box): boolean =>
  a.x < rightOf(b) && b.x < rightOf(a) && a.y < bottomOf(b) && b.y < bottomOf(a);

export const boxAround = (a: Point, b: Point, margin: number): Box => ({
  x: Math.min(a.x, b.x) - margin,
  y: Math.min(a.y, b.y) - margin,
  width: Math.abs(a.x - b.x) + 2 * margin,
  height: Math.abs(a.y - b.y) + 2 * margin,
});

export const boxesOf = ({ cards, pills, links }: Figure): Box[] => [
  ...cards,
  ...pills,
  ...links.flatMap(({ label }) => label ?? []),
];

const pointsOf = ({ links }: Figure): Point[] => links.flatMap(({ points }) => points);

export function boundsOf(figure: Figure): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const box of [...boxesOf(figure), ...pointsOf(figure).map((point) => ({ ...point, width: 0, height: 0 }))]) {
    left = Math.min(left, box.x);
    top = Math.min(top, box.y);
    right = Math.max(right, rightOf(box));
    bottom = Math.max(bottom, bottomOf(box));
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function move(figure: Figure, by: Point): void {
  for (const point of [...boxesOf(figure), ...pointsOf(figure)]) {
    point.x += by.x;
    point.y += by.y;
  }
}

export const joinFigures = (figures: readonly Figure[]): Figure => ({
  cards: figures.flatMap(({ cards }) => cards),
  pills: figures.flatMap(({ pills }) => pills),
  links: figures.flatMap(({ links }) => links),
});

/** The same line without the points at which it does not turn. */
export function corners(points: readonly Point[]): Point[] {
  const kept: Point[] = [];
  for (const point of points) {
    const [before, last] = [kept.at(-2), kept.at(-1)];
    if (last?.x === point.x && last.y === point.y) continue;
    const isInLine = (axis: "x" | "y") => before?.[axis] === point[axis] && last?.[axis] === point[axis];
    if (isInLine("x") || isInLine("y")) kept.pop();
    kept.push(point);
  }
  return kept;
}
