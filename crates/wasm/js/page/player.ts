// Chooses the moves.

import { DIRECTIONS, slide } from "../slide.js";
import type { Board, Direction } from "../types.js";

/** The share of moves that are chosen to change nothing, where one can. */
const NO_OP_SHARE = 0.15;
const LOOKAHEAD = 3;

export type Random = () => number;
/** Chooses one of the directions that have not been `tried` on a board. */
export type Player = (board: Board, tried: readonly Direction[]) => Direction | undefined;

/** Numbers from 0 up to 1, from Park and Miller's generator. */
export function seededRandom(seed: number): Random {
  const modulus = 2 ** 31 - 1;
  let state = ((seed * 7919) % (modulus - 1)) + 1;
  return () => (state = (state * 48271) % modulus) / modulus;
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  const ranked = items.map((item) => ({ item, rank: random() }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

/** The value of large tiles along a path from one corner, after the best next slides. */
function cornerValue(board: Board, depth: number): number {
  const path = board.flatMap((row, index) => (index % 2 === 0 ? row : row.toReversed()));
  const value =
    path.reduce((sum, tile, index) => sum + tile * 0.5 ** index, 0) +
    path.filter((tile) => !tile).length;
  if (depth === 0) return value;
  const slides = DIRECTIONS.map((move) => slide(board, move)).filter(({ moved }) => moved);
  return value + Math.max(0, ...slides.map((next) => cornerValue(next.board, depth - 1))) / 2;
}

/** How much each style of play likes a move: at random, for large tiles, and twice for a quick end. */
const avoidMerges = (board: Board, move: Direction): number => -slide(board, move).points;
const STYLES: ((board: Board, move: Direction) => number)[] = [
  () => 0,
  (board, move) => cornerValue(slide(board, move).board, LOOKAHEAD - 1),
  avoidMerges,
  avoidMerges,
];

/** The player of one game of a run. */
export function playerOf(seed: number, game: number): Player {
  const random = seededRandom(seed * 1000 + game);
  const liking = STYLES[game % STYLES.length] ?? avoidMerges;
  return (board, tried) => {
    const moves = shuffled(DIRECTIONS, random).filter((move) => !tried.includes(move));
    const legal = moves.filter((move) => slide(board, move).moved);
    const noOp = moves.find((move) => !legal.includes(move));
    if (noOp && random() < NO_OP_SHARE) return noOp;
    const liked = legal.map((move) => ({ move, value: liking(board, move) }));
    return liked.sort((a, b) => b.value - a.value)[0]?.move ?? noOp;
  };
}
