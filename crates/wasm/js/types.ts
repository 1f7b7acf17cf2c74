/** The way a move slides the tiles. */
export type Direction = "up" | "right" | "down" | "left";

/** A direction, its key name, its capital letter, or 0 to 3 for up, right, down and left. */
export type Move =
  Direction | `Arrow${Capitalize<Direction>}` | ("U" | "R" | "D" | "L") | (0 | 1 | 2 | 3);

/** Rows of tile values from the top, with 0 for an empty cell. */
export type Board = number[][];

/** A place on the board, counted from 0 at the top left. */
export interface Cell {
  row: number;
  col: number;
}

/** A new tile and the cell where it appears. */
export interface Spawn extends Cell {
  value: number;
}

export type RuleSet = "classic" | "tutorial";

/** All that decides how a game goes but its seed and moves. */
export interface Rules {
  /** `classic` by default. */
  rules?: RuleSet | undefined;
  /** `ROWSxCOLS` from `2x2` to `8x8`, or one number for a square. `4x4` by default. */
  size?: string | number | undefined;
  /** The percentage of new tiles that are 4s. 10 by default. */
  four_percent?: number | undefined;
}
