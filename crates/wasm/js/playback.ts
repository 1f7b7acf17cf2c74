import { count } from "./check.js";
import { type Turn, chunks, directionOf, slide } from "./slide.js";
import type { Board } from "./types.js";

/** One move of a replay, and the game after it. */
export interface Step extends Turn {
  board: Board;
  score: number;
  /** The milliseconds since the move before, if the replay has them. */
  millis: number | null;
}

/** The moves of a replay that stand after undos, in order or by number. */
export interface Playback extends Iterable<Step> {
  readonly opening: Board;
  /** The number of moves. */
  readonly length: number;
  /** The move with this number, counting from 1. Null for 0 and past the end. */
  step(number: number): Step | null;
}

/** @internal */
export function playback(frames: Float64Array): Playback {
  const [rows = 0, cols = 0] = frames;
  const area = rows * cols;
  const [head, stride] = [2 + area, 3 + 2 * area];
  const length = (frames.length - head) / stride;
  const boardAt = (start: number): Board => chunks(frames.subarray(start, start + area), cols);

  function stepAt(index: number): Step {
    const start = head + index * stride;
    const [move, millis = -1, score = 0] = frames.subarray(start);
    const [direction, board] = [directionOf(move), boardAt(start + 3 + area)];
    const slid = slide(boardAt(start + 3), direction);
    const tiles = board.flatMap((cells, row) => cells.map((value, col) => ({ row, col, value })));
    const spawn = tiles.find(({ row, col, value }) => value !== slid.board[row]?.[col]) ?? null;
    const { points, motions } = slid;
    return { direction, points, motions, spawn, board, score, millis: millis < 0 ? null : millis };
  }

  return {
    opening: boardAt(2),
    length,
    step: (number) =>
      count("number", number) >= 1 && number <= length ? stepAt(number - 1) : null,
    *[Symbol.iterator]() {
      for (let index = 0; index < length; index++) yield stepAt(index);
    },
  };
}
