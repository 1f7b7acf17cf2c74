import { Engine, frames_of_engine, frames_of_token } from "../build/game.js";
import { count, flag, knownKeys, optional, text, textOrDigits, unexpected } from "./check.js";
import { type Playback, playback } from "./playback.js";
import { DIRECTIONS, type Turn, chunks, directionOf, slide } from "./slide.js";
import { type Terms, readTicket, terms } from "./terms.js";
import type { Board, Direction, Move, Rules, Spawn } from "./types.js";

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
  /** The milliseconds that each of `moves` took, or null where that is not known. */
  times?: readonly (number | null)[] | undefined;
  /** Whether to record the time of each move, for the audit of pace. True by default. */
  timed?: boolean | undefined;
}

/** What a token says besides the game itself. */
export interface TokenOptions {
  /** The score that your own engine kept, to be claimed in place of the computed one. */
  score?: number | undefined;
  /** The player's name, in place of the one that the game started with. */
  player?: string | undefined;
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
  "times",
  "timed",
];
const MOST_MILLIS = 2 ** 32 - 1;

// The members are private to TypeScript alone, since `#` fields do not pass a proxy such as Vue's.

/** A whole seeded game, for pages that want an engine. */
export class Game {
  /** The seed: any text, which decides every new tile. */
  readonly seed: string;
  private readonly options: GameOptions;
  private readonly isTimed: boolean;
  /**
   * The engine, and the clock at the last move unless that is unknown. Each change replaces this
   * object, so that a framework that watches the game sees it.
   */
  private state: { engine: Engine; movedAt: number | undefined };

  constructor(options: GameOptions = {}) {
    knownKeys(options, GAME_OPTIONS);
    const ticket = optional(text, "ticket", options.ticket);
    const engine = engineOf(options, ticket === undefined ? undefined : readTicket(ticket));
    const played = terms(engine.terms());
    this.seed = played.seed;
    this.options = { ...played, ticket, player: optional(text, "player", options.player) };
    this.isTimed = optional(flag, "timed", options.timed) ?? true;
    this.state = { engine, movedAt: engine.moves() === "" ? this.now() : undefined };
  }

  /** Slides the tiles and spawns the next one. Gives null if the move does not count. */
  move(move: Move): Turn | null {
    const direction = directionOf(move);
    const [{ engine, movedAt }, before, now] = [this.state, this.board, this.now()];
    const isKnown = now !== undefined && movedAt !== undefined;
    const millis = isKnown ? Math.min(Math.max(now - movedAt, 0), MOST_MILLIS) : undefined;
    const spawned = engine.play(DIRECTIONS.indexOf(direction), millis);
    if (spawned === undefined) return null;
    this.state = { engine, movedAt: now };
    const { points, motions } = slide(before, direction);
    return { direction, points, motions, spawn: spawns(spawned)[0] ?? null };
  }

  /** Takes back the last move and its spawn. Gives false if there is none. */
  undo(): boolean {
    const undone = this.state.engine.undo();
    this.state = { ...this.state };
    return undone;
  }

  /** The tiles that the game started with, in the order dealt. */
  get opening(): Spawn[] {
    return spawns(this.state.engine.opening());
  }

  get board(): Board {
    return chunks(this.state.engine.cells(), this.state.engine.cols());
  }

  get score(): number {
    return this.state.engine.score();
  }

  /** Whether a 2048 tile has been made. A won game goes on, and may be over too. */
  get won(): boolean {
    return this.state.engine.won();
  }

  get over(): boolean {
    return this.state.engine.over();
  }

  /** The moves that stand, as `UDLR` letters. */
  get moves(): string {
    return this.state.engine.moves();
  }

  /** The directions that would count as a move. */
  legalMoves(): Direction[] {
    const legal = this.state.engine.legal_moves();
    return DIRECTIONS.filter((_, index) => legal.includes(index));
  }

  /** The replay as one line of URL-safe text, with its claims, times and number of undos. */
  token(options: TokenOptions = {}): string {
    knownKeys(options, ["score", "player"]);
    return this.state.engine.token(
      optional(
        (name, value) => count(name, value, Number.MAX_SAFE_INTEGER),
        "score",
        options.score,
      ),
      optional(text, "player", options.player) ?? this.options.player,
      this.options.ticket,
    );
  }

  /** The game so far. The constructor resumes from it, and `verify` reads it. */
  toJSON(): GameOptions {
    const { engine } = this.state;
    const times = Array.from(engine.times(), (millis) => (millis < 0 ? null : millis));
    const saved = { ...this.options, moves: this.moves, undos: engine.undos() };
    return times.some((millis) => millis !== null) ? { ...saved, times } : saved;
  }

  /** Whole milliseconds of a clock that nobody sets. */
  private now(): number | undefined {
    return this.isTimed ? Math.floor(performance.now()) : undefined;
  }
}

/**
 * Opens a seeded token, a game, or a game as JSON, to be stepped through. Claims are not checked.
 * `tileproof/verify` has an `openReplay` for every format.
 */
export function openReplay(replay: string | Game | GameOptions): Playback {
  if (typeof replay === "string" && !replay.trimStart().startsWith("{")) {
    return playback(frames_of_token(replay));
  }
  const saved: unknown = JSON.parse(
    typeof replay === "string" ? replay : JSON.stringify(replay ?? null),
  );
  if (typeof saved !== "object" || saved === null || !("seed" in saved && "moves" in saved)) {
    throw unexpected("replay", replay, "a token, or a game with a seed and moves");
  }
  const engine = engineOf(saved as GameOptions);
  try {
    return playback(frames_of_engine(engine));
  } finally {
    engine.free();
  }
}

/** The game that `options` describe, which must be on the terms that were `issued`. */
function engineOf(options: GameOptions, issued?: Terms): Engine {
  const engine = new Engine(
    optional(textOrDigits, "seed", options.seed) ?? issued?.seed ?? randomSeed(),
    optional(text, "rules", options.rules) ?? issued?.rules,
    optional(textOrDigits, "size", options.size) ?? issued?.size,
    optional(count, "four_percent", options.four_percent) ?? issued?.four_percent,
  );
  const played = terms(engine.terms());
  for (const key of Object.keys(played) as (keyof Terms)[]) {
    if (issued && played[key] !== issued[key]) {
      throw unexpected(key, played[key], `the ticket's ${JSON.stringify(issued[key])}`);
    }
  }
  const times: unknown = options.times ?? [];
  if (!Array.isArray(times)) throw unexpected("times", times, "a list of milliseconds");
  engine.resume(
    optional(text, "moves", options.moves) ?? "",
    optional(count, "undos", options.undos) ?? 0,
    Float64Array.from(times, (millis: unknown) => {
      const whole = typeof millis === "number" ? Math.floor(millis) : millis;
      return optional(count, "times", whole) ?? -1;
    }),
  );
  return engine;
}

function randomSeed(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function spawns(numbers: Float64Array): Spawn[] {
  return chunks(numbers, 3).map(([row = 0, col = 0, value = 0]) => ({ row, col, value }));
}
