// Finds the board from the lines on which tiles come and go, and reads it. It knows no rule of play.

import type { Board } from "../types.js";
import type { Rect, ShownNumber, View } from "./view.js";

const [SHORTEST_SIDE, LONGEST_SIDE] = [2, 8];
/** The board is the smallest element in which this share of the tiles appears. */
const SHARE_IN_BOARD = 0.75;
/** Of the tiles in that element, this share must be on the grid. */
const SHARE_ON_GRID = 0.9;
/** How far a gap between lines, or a tile, may be off, as a share of one cell. */
const TOLERANCE = 0.3;
/** Stands for the board's element if no element holds the tiles in its box. */
const WHOLE_PAGE: Rect = { x: 0, y: 0, width: 1, height: 1 };

export interface Grid {
  /** The board's element, and its box when the lines were measured. */
  path: string;
  box: Rect;
  /** The centres of the columns and of the rows. */
  xs: number[];
  ys: number[];
  /** The numbers that never change, such as a title. */
  fixed: Set<string>;
}

/** A view as a board. If a number cannot be placed, `doubt` says so, and the board means nothing. */
export interface Reading {
  board: Board;
  doubt: string | undefined;
  /** The numbers that are no tiles. */
  others: ShownNumber[];
}

interface Point {
  x: number;
  y: number;
}

export const isTile = ({ mayBeTile, value }: ShownNumber): boolean =>
  mayBeTile && value >= 2 && value <= 2 ** 32 && Number.isInteger(Math.log2(value));

const keyOf = ({ slot, value }: ShownNumber): string => `${slot}=${value}`;
const isInside = (number: ShownNumber, path: string): boolean =>
  `${number.path}/`.startsWith(`${path}/`);
const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** The tiles of `view` that `earlier` does not show in the same spot. */
export function newTiles(earlier: View, view: View): ShownNumber[] {
  const isSame = (a: ShownNumber, b: ShownNumber): boolean =>
    a.value === b.value && Math.hypot(a.x - b.x, a.y - b.y) < a.height / 2;
  return view.numbers.filter((it) => isTile(it) && !earlier.numbers.some((old) => isSame(it, old)));
}

function fixedNumbers(views: View[]): Set<string> {
  const keys = views.map((view) => new Set(view.numbers.map(keyOf)));
  return new Set([...(keys[0] ?? [])].filter((key) => keys.every((all) => all.has(key))));
}

/** Each appearance of a tile, with the boxes of its view. */
export function sightingsIn(views: View[]): { tile: ShownNumber; boxes: View["boxes"] }[] {
  const fixed = fixedNumbers(views);
  // A score or a counter passes through powers of two, but not only through those.
  const numbers = views.flatMap((view) => view.numbers);
  const counters = new Set(
    numbers.filter((it) => it.value > 0 && !isTile(it)).map((it) => it.slot),
  );
  return views.flatMap((view, index) =>
    newTiles(views[index - 1] ?? view, view)
      .filter((tile) => !counters.has(tile.slot) && !fixed.has(keyOf(tile)))
      .map((tile) => ({ tile, boxes: view.boxes })),
  );
}

/** The grid on which the tiles of these views lie, if they show a whole one. */
export function findGrid(views: View[]): Grid | undefined {
  const sightings = sightingsIn(views);
  const paths = new Set(["", ...sightings.flatMap(({ boxes }) => Object.keys(boxes))]);
  for (const path of [...paths].sort((a, b) => b.length - a.length)) {
    const inside = sightings.flatMap(({ tile, boxes }) => {
      const box = path ? boxes[path] : WHOLE_PAGE;
      return box && isInside(tile, path) && (!path || covers(box, tile)) ? [{ tile, box }] : [];
    });
    const box = inside[0]?.box;
    if (!box || inside.length < SHARE_IN_BOARD * sightings.length) continue;
    const points = inside.map((it) => moved(it.tile, it.box, box));
    const reach = median(inside.map(({ tile }) => tile.height)) / 2;
    const xs = findLines(points, reach);
    const ys = findLines(
      points.map(({ x, y }) => ({ x: y, y: x })),
      reach,
    );
    if (xs && ys) return { path, box, xs, ys, fixed: fixedNumbers(views) };
  }
  return undefined;
}

const covers = (box: Rect, { x, y }: Point): boolean =>
  x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height;

/** Where a point would be if its box were `to`. A board may shift or shrink during a game. */
const moved = ({ x, y }: Point, from: Rect, to: Rect): Point => ({
  x: to.x + ((x - from.x) * to.width) / from.width,
  y: to.y + ((y - from.y) * to.height) / from.height,
});

/** The evenly spaced values of x at which nearly all points lie. */
function findLines(points: Point[], reach: number): number[] | undefined {
  const lines = groups(points, ({ x }) => x, reach)
    .filter((line) => groups(line, ({ y }) => y, reach).length >= SHORTEST_SIDE)
    .map((line) => ({ x: median(line.map(({ x }) => x)), count: line.length }));
  for (let length = Math.min(lines.length, LONGEST_SIDE); length >= SHORTEST_SIDE; length--) {
    for (let first = 0; first + length <= lines.length; first++) {
      const run = lines.slice(first, first + length);
      const xs = run.map(({ x }) => x);
      const isEven = xs.every((x, index) => Math.abs(position(xs, x) - index) < TOLERANCE / 2);
      const count = run.reduce((sum, line) => sum + line.count, 0);
      if (isEven && count >= SHARE_ON_GRID * points.length) return xs;
    }
  }
  return undefined;
}

/** Sorts points, and splits them at each gap that is wider than `reach`. */
function groups(points: Point[], along: (point: Point) => number, reach: number): Point[][] {
  const found: Point[][] = [];
  let last = -Infinity;
  for (const point of points.toSorted((a, b) => along(a) - along(b))) {
    if (along(point) - last > reach) found.push([]);
    found.at(-1)?.push(point);
    last = along(point);
  }
  return found;
}

/** A place in cells from the first line. */
function position(lines: number[], place: number): number {
  const [first = 0, last = 0] = [lines[0], lines.at(-1)];
  return ((place - first) * (lines.length - 1)) / (last - first);
}

export function readBoard(grid: Grid, view: View): Reading {
  const board = grid.ys.map(() => grid.xs.map(() => 0));
  const reading: Reading = { board, doubt: undefined, others: [] };
  // A message that appears before the board's element can change that element's path.
  const box = view.boxes[grid.path];
  const strays: { number: ShownNumber; cells: number[]; col: number }[] = [];
  for (const number of view.numbers) {
    if (grid.fixed.has(keyOf(number)) && number.value > 0) continue;
    const { x, y } = box ? moved(number, box, grid.box) : number;
    const place = [position(grid.ys, y), position(grid.xs, x)];
    const [row = 0, col = 0] = place.map(Math.round);
    const cells = board[row];
    const isOnLines = place.every((it) => Math.abs(it - Math.round(it)) < TOLERANCE);
    const isInBoard = number.mayBeTile && (!box || isInside(number, grid.path));
    if (!isInBoard || cells?.[col] === undefined) {
      reading.others.push(number);
    } else if (!isTile(number)) {
      if (isOnLines && number.value > 0) strays.push({ number, cells, col });
    } else if (isOnLines) {
      // The tiles that have merged may still lie under the new one.
      cells[col] = Math.max(cells[col], number.value);
    } else {
      reading.doubt = `a ${number.value} lies between the cells`;
    }
  }
  // A final score may be written over a tile.
  const stray = strays.find(({ cells, col }) => cells[col] === 0);
  if (stray) reading.doubt = `a cell shows ${stray.number.value}, which is no tile of 2048`;
  return reading;
}
