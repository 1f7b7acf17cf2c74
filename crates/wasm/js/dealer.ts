import { flag, knownKeys, optional, unexpected } from "./check.js";
import { GAME_OPTIONS, Game, type GameOptions, type TokenOptions } from "./game.js";
import type { Board, Move, Spawn } from "./types.js";

/** A cell of your own board: its value, a tile object with one, or nothing if it is empty. */
export type OwnCell = number | { readonly value: number } | null | undefined;

/** Your own board: a list of rows or of columns, or one flat list. */
export type OwnBoard = ArrayLike<ArrayLike<OwnCell>> | ArrayLike<OwnCell>;

export interface DealerOptions extends GameOptions {
  /** Whether your board is indexed `[col][row]`, as the original game's `cells[x][y]` is. */
  column_first?: boolean | undefined;
}

/**
 * Deals the tiles of a game that keeps its own engine, and records the moves.
 *
 * It plays the same game alongside, and so notices at once when your board has gone astray.
 */
export class Dealer {
  /** The seed: any text, which decides every new tile. */
  readonly seed: string;
  private readonly game: Game;
  private readonly columnFirst: boolean;
  /** The tiles that are on the board of `game` and not yet on the caller's. */
  private due: Spawn[];

  /** With `moves`, even none, it resumes a game whose tiles are on your board already. */
  constructor(options: DealerOptions = {}) {
    knownKeys(options, [...GAME_OPTIONS, "column_first"]);
    const { column_first, ...gameOptions } = options;
    this.columnFirst = optional(flag, "column_first", column_first) ?? false;
    this.game = new Game(gameOptions);
    this.due = options.moves === undefined ? this.game.opening : [];
    this.seed = this.game.seed;
  }

  /**
   * Says where the next tile goes, and its value. Call it for each opening tile, and after each
   * move that counts, with your board after the slide. Throws if that is not the rules' board.
   */
  deal(board: OwnBoard): Spawn {
    const [next, ...later] = this.due;
    if (next === undefined) {
      throw new Error("no tile is due: call deal once after each move for which move gave true");
    }
    const isDue = (row: number, col: number): boolean =>
      this.due.some((spawn) => spawn.row === row && spawn.col === col);
    const rows = this.game.board.map((cells, row) =>
      cells.map((value, col) => (isDue(row, col) ? 0 : value)),
    );
    this.compare(values(board), rows);
    this.due = later;
    return next;
  }

  /** Records a move, and tells whether it counts. One that changes nothing is not recorded. */
  move(move: Move): boolean {
    if (this.due.length > 0) throw new Error("a tile is due: call deal before the next move");
    const turn = this.game.move(move);
    if (turn?.spawn) this.due = [turn.spawn];
    return turn !== null;
  }

  /** Takes back the last move and its tile. Gives false if there is none. */
  undo(): boolean {
    const undone = this.game.undo();
    if (undone) this.due = [];
    return undone;
  }

  /** The replay as one line of URL-safe text, with its claims, times and number of undos. */
  token(options: TokenOptions = {}): string {
    return this.game.token(options);
  }

  /** The game so far, to be saved with your own board. The constructor resumes from it. */
  toJSON(): DealerOptions {
    return { ...this.game.toJSON(), column_first: this.columnFirst };
  }

  private compare(found: number[], rows: Board): void {
    const columns = (rows[0] ?? []).map((_, col) => rows.map((cells) => cells[col] ?? 0));
    const [expected, other] = this.columnFirst ? [columns, rows] : [rows, columns];
    const matches = (board: Board): boolean => board.flat().join() === found.join();
    if (matches(expected)) return;

    const length = expected[0]?.length ?? 1;
    const shown = (cells: number[]): string =>
      cells.map((value, i) => `${i > 0 && i % length === 0 ? "/ " : ""}${value || "."}`).join(" ");
    const hint = matches(other)
      ? `; its rows and columns are swapped, so set column_first: ${!this.columnFirst}`
      : "";
    throw new Error(
      `board after move ${this.game.moves.length}: ` +
        `found ${shown(found)}, expected ${shown(expected.flat())}${hint}`,
    );
  }
}

function values(board: unknown): number[] {
  const isList = (list: unknown): list is ArrayLike<unknown> =>
    (Array.isArray(list) || ArrayBuffer.isView(list)) && (list as unknown[]).length <= 64;
  if (!isList(board)) throw unexpected("board", board, "a list of rows, or of up to 64 cells");
  const cells = Array.from(board).flatMap((item) => (isList(item) ? Array.from(item) : [item]));
  return cells.map((cell) => {
    const value = typeof cell === "object" && cell !== null && "value" in cell ? cell.value : cell;
    if (value === null || value === undefined) return 0;
    if (typeof value === "number") return value;
    throw unexpected("board", cell, "a number, an object with a value, or null in each cell");
  });
}
