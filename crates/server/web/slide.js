// Where tiles go in a move. The page needs it to draw; only the server's boards count.

/** @import {Board, Direction} from "./api.js" */
/** @typedef {[row: number, col: number]} Cell */

/**
 * @param {Board} before
 * @param {Direction} direction
 */
export function slide(before, direction) {
  const board = before.map((row) => row.map(() => 0));
  /** @type {{from: Cell, to: Cell}[]} */
  const motions = [];
  /** @type {Cell[]} */
  const merges = [];
  for (const line of lines(before, direction)) {
    let filled = 0;
    let unmerged = 0;
    for (const from of line) {
      const value = before[from[0]][from[1]];
      if (!value) continue;
      const merging = value === unmerged;
      const to = line[merging ? filled - 1 : filled++];
      board[to[0]][to[1]] += value;
      motions.push({ from, to });
      if (merging) merges.push(to);
      unmerged = merging ? 0 : value;
    }
  }
  const points = merges.reduce((sum, [row, col]) => sum + board[row][col], 0);
  const changed = motions.some(({ from, to }) => from !== to);
  return { board, motions, merges, points, changed };
}

/**
 * The rows or columns of a move, each from the wall that the tiles move toward.
 * @param {Board} board
 * @param {Direction} direction
 */
function lines(board, direction) {
  const rows = board.map((values, row) => values.map((_, col) => /** @type {Cell} */ ([row, col])));
  const vertical = direction === "up" || direction === "down";
  const along = vertical ? rows[0].map((_, col) => rows.map((cells) => cells[col])) : rows;
  return direction === "right" || direction === "down" ? along.map((line) => line.reverse()) : along;
}
