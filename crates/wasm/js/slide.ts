import { slide as motionsOf } from "../build/game.js";
import { count, unexpected } from "./check.js";
import type { Board, Cell, Direction, Move, Spawn } from "./types.js";

/** Where one tile goes in a slide. A tile that stays has `from` equal to `to`. */
export interface Motion {
  /** The tile's value before the slide. */
  value: number;
  from: Cell;
  to: Cell;
  /** Whether it is one of two tiles that merge in `to`. */
  merged: boolean;
}

/** What a move does to a board, before any tile spawns. */
export interface Slide {
  board: Board;
  points: number;
  /** Whether any tile moves. Under the classic rules, only then does the move count. */
  moved: boolean;
  motions: Motion[];
}

/** What one move did. */
export interface Turn {
  direction: Direction;
  points: number;
  motions: Motion[];
  /** Null after the last move of a tutorial game. */
  spawn: Spawn | null;
}

/** @internal */
export const DIRECTIONS = ["up", "right", "down", "left"] as const;
// No small letters, since the `d` of a WASD handler would silently be down.
const SPELLINGS: readonly unknown[] = [
  ...DIRECTIONS,
  ...["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"],
  ...["U", "R", "D", "L"],
  ...[0, 1, 2, 3],
];
const LONGEST_SIDE = 8;

/** @internal */
export function directionOf(move: unknown): Direction {
  const direction = DIRECTIONS[SPELLINGS.indexOf(move) % 4];
  if (direction !== undefined) return direction;
  throw unexpected("move", move, "up, right, down, left, an arrow key's name, U, R, D, L or 0-3");
}

/** Slides any board, such as one of a refereed game, whose seed the page lacks. */
export function slide(board: readonly (readonly number[])[], move: Move): Slide {
  const isShort = (list: unknown): boolean => Array.isArray(list) && list.length <= LONGEST_SIDE;
  const cols = isShort(board) ? board[0]?.length : undefined;
  if (cols === undefined || !board.every((row) => isShort(row) && row.length === cols)) {
    throw unexpected("board", board, "2 to 8 rows of one length");
  }
  const cells = Float64Array.from(board.flat(), (cell) => count("board", cell, 2 ** 40));
  const flat = motionsOf(cells, cols, DIRECTIONS.indexOf(directionOf(move)));

  const slid: Slide = {
    board: board.map((row) => row.map(() => 0)),
    points: 0,
    moved: false,
    motions: [],
  };
  for (const [row = 0, col = 0, value = 0, toRow = 0, toCol = 0, merged] of chunks(flat, 6)) {
    const to = { row: toRow, col: toCol };
    slid.motions.push({ value, from: { row, col }, to, merged: merged === 1 });
    slid.board[toRow]?.splice(toCol, 1, merged ? 2 * value : value);
    slid.points += merged ? value : 0;
    slid.moved ||= row !== toRow || col !== toCol;
  }
  return slid;
}

/** @internal */
export function chunks(numbers: Float64Array, length: number): number[][] {
  return Array.from({ length: numbers.length / length }, (_, index) => [
    ...numbers.subarray(index * length, (index + 1) * length),
  ]);
}
