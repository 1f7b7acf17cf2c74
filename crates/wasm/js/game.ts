import { Engine } from "../build/game.js";
import { count, knownKeys, optional, text, textOrDigits, unexpected } from "./check.js";
import type { Board, Cell, Direction, Move, RuleSet, Rules, Spawn } from "./types.js";

/** How a game starts. What `toJSON` gives is such an object, and resumes the game. */
export interface GameOptions extends Rules {
  /** 1 to 128 printable ASCII characters. Random by default. */
  seed?: string | number | bigint | undefined;
  /** An operator's ticket, which sets the seed and rules, and which the token will carry. */
  ticket?: string | undefined;
  /** The player's name, which the token will carry. */
  player?: string | undefined;
  /** Moves already played, such as `"DLDR"`. */
  moves?: string | undefined;
  /** Undos already made that are not among `moves`. */
  undos?: number | undefined;
}

/** What a token says besides the game itself. */
export interface TokenOptions {
  /** The score that your own engine kept, to be claimed in place of the computed one. */
  score?: number | undefined;
  /** The player's name, in place of the one that the game started with. */
  player?: string | undefined;
}

/** Where one tile goes in a slide. A tile that stays has `from` equal to `to`. */
export interface Motion {
  /** The tile's value before the slide. */
  value: number;
  from: Cell;
  to: Cell;
  /** Whether it is one of two tiles that merge in `to`. */
  merged: boolean;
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
export const GAME_OPTIONS = [
  "seed",
  "rules",
  "size",
  "four_percent",
  "ticket",
  "player",
  "moves",
  "undos",
];
const DIRECTIONS = ["up", "right", "down", "left"] as const;
// No small letters, since the `d` of a WASD handler would silently be down.
const SPELLINGS: readonly unknown[] = [
  ...DIRECTIONS,
  ...["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"],
  ...["U", "R", "D", "L"],
  ...[0, 1, 2, 3],
];

/** A whole seeded game, for pages that want an engine. */
export class Game {
  /** The text that decides every spawn. */
  readonly seed: string;
  readonly #options: GameOptions;
  readonly #engine: Engine;

  constructor(options: GameOptions = {}) {
    knownKeys(options, GAME_OPTIONS);
    const ticket = optional(text, "ticket", options.ticket);
    const issued: Partial<Terms> = ticket === undefined ? {} : terms(Engine.of_ticket(ticket));
    this.#engine = new Engine(
      optional(textOrDigits, "seed", options.seed) ?? issued.seed ?? randomSeed(),
      optional(text, "rules", options.rules) ?? issued.rules,
      optional(textOrDigits, "size", options.size) ?? issued.size,
      optional(count, "four_percent", options.four_percent) ?? issued.four_percent,
    );
    const played = terms(this.#engine);
    for (const key of Object.keys(issued) as (keyof Terms)[]) {
      if (played[key] !== issued[key]) {
        throw unexpected(key, played[key], `the ticket's ${JSON.stringify(issued[key])}`);
      }
    }
    this.seed = played.seed;
    this.#options = { ...played, ticket, player: optional(text, "player", options.player) };
    this.#engine.resume(
      optional(text, "moves", options.moves) ?? "",
      optional(count, "undos", options.undos) ?? 0,
    );
  }

  /** Slides the tiles and spawns the next one. Gives null if the move does not count. */
  move(move: Move): Turn | null {
    const index = SPELLINGS.indexOf(move) % 4;
    const direction = DIRECTIONS[index];
    if (direction === undefined) {
      throw unexpected(
        "move",
        move,
        "up, right, down, left, an arrow key's name, U, R, D, L or 0-3",
      );
    }
    const [before, slide] = [this.score, this.#engine.motions(index)];
    const spawned = this.#engine.play(index);
    if (spawned === undefined) return null;
    const motions = chunks(slide, 6).map(([row = 0, col = 0, value = 0, ...after]) => ({
      value,
      from: { row, col },
      to: { row: after[0] ?? 0, col: after[1] ?? 0 },
      merged: after[2] === 1,
    }));
    return { direction, points: this.score - before, motions, spawn: spawns(spawned)[0] ?? null };
  }

  /** Takes back the last move and its spawn. Gives false if there is none. */
  undo(): boolean {
    return this.#engine.undo();
  }

  /** The tiles that the game started with, in the order dealt. */
  get opening(): Spawn[] {
    return spawns(this.#engine.opening());
  }

  get board(): Board {
    return chunks(this.#engine.cells(), this.#engine.cols());
  }

  get score(): number {
    return this.#engine.score();
  }

  /** Whether a 2048 tile has been made. A won game goes on, and may be over too. */
  get won(): boolean {
    return this.#engine.won();
  }

  get over(): boolean {
    return this.#engine.over();
  }

  /** The moves that stand, as `UDLR` letters. */
  get moves(): string {
    return this.#engine.moves();
  }

  /** The directions that would count as a move. */
  legalMoves(): Direction[] {
    const legal = this.#engine.legal_moves();
    return DIRECTIONS.filter((_, index) => legal.includes(index));
  }

  /** The replay as one line of URL-safe text, with its claims and the number of undos. */
  token(options: TokenOptions = {}): string {
    knownKeys(options, ["score", "player"]);
    return this.#engine.token(
      optional(
        (name, value) => count(name, value, Number.MAX_SAFE_INTEGER),
        "score",
        options.score,
      ),
      optional(text, "player", options.player) ?? this.#options.player,
      this.#options.ticket,
    );
  }

  /** The game so far. The constructor resumes from it, and `verify` reads it. */
  toJSON(): GameOptions {
    return { ...this.#options, moves: this.moves, undos: this.#engine.undos() };
  }
}

interface Terms {
  seed: string;
  rules: RuleSet;
  size: string;
  four_percent: number;
}

function terms(engine: Engine): Terms {
  const [seed = "", rules, size = "", percent] = engine.terms();
  return { seed, rules: rules as RuleSet, size, four_percent: Number(percent) };
}

function randomSeed(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function chunks(numbers: Float64Array, length: number): number[][] {
  return Array.from({ length: numbers.length / length }, (_, index) => [
    ...numbers.subarray(index * length, (index + 1) * length),
  ]);
}

function spawns(numbers: Float64Array): Spawn[] {
  return chunks(numbers, 3).map(([row = 0, col = 0, value = 0]) => ({ row, col, value }));
}
