// One refereed game: sends its keys in order, loses none, and says what to draw.

/** @import {Board, Direction, Game, Spawn} from "./api.js" */
import { get, post } from "./api.js";
import { tab } from "./memory.js";
import { slide } from "./slide.js";

/** The most that the server takes in one request. */
const MAX_DIRECTIONS = 64;
/** The time between moves that came in one answer. Together they take no longer than `CATCH_UP_MS`. */
const FRAME_MS = 60;
const CATCH_UP_MS = 240;
/** What another tab, the operator or the clock can change. */
const KEPT_CURRENT = /** @type {const} */ ([
  "moves",
  "entry",
  "closed",
  "player",
  "expires_at",
  "disqualified",
]);

/**
 * @typedef {object} Screen
 * @property {(slid: ReturnType<typeof slide>) => void} slide
 * @property {(spawn: Spawn | null, board: Board) => void} spawn
 * @property {(game: Game) => void} settle The moves drawn so far have led to this.
 * @property {(game: Game) => void} reset The game is not where the screen has it.
 * @property {(error: unknown) => void} fail
 */

/** @param {Game} game */
export const isOpen = ({ entry, closed }) => entry === null && closed === null;

/**
 * Whether this tab was reloaded while it had moves of a game that never reached the server.
 * @param {Game} game
 */
export function hasLostMoves(game) {
  const { unconfirmed } = tab.recall();
  if (unconfirmed?.game !== game.game) return false;
  tab.remember({ unconfirmed: undefined });
  return unconfirmed.hasMore || game.moves < unconfirmed.move;
}

export class Match {
  /** The server's latest word. */
  game;
  /** @type {Screen | undefined} */
  #screen;
  /** @type {Direction[]} Keys that are not yet sent. */
  #keys = [];
  /** @type {Promise<void> | undefined} */
  #sending;
  #drawing = Promise.resolve();

  /**
   * @param {Game} game
   * @param {Screen} screen
   */
  constructor(game, screen) {
    this.game = game;
    this.#screen = screen;
  }

  get isBusy() {
    return this.#sending !== undefined;
  }

  /** @param {Direction} direction */
  press(direction) {
    if (!isOpen(this.game)) return;
    this.#keys.push(direction);
    this.#sending ??= this.#sendAll().finally(() => (this.#sending = undefined));
    const { unconfirmed } = tab.recall();
    if (unconfirmed && this.#keys.length > 0)
      tab.remember({ unconfirmed: { ...unconfirmed, hasMore: true } });
  }

  /** Waits until every key has been answered. */
  async settled() {
    while (this.#sending) await this.#sending;
  }

  /** Keys that were pressed still go to the server, but nothing more is drawn. */
  leave() {
    this.#screen = undefined;
  }

  /** Catches up with what other tabs did. */
  async refresh() {
    await this.settled();
    const before = this.game;
    const now = await get(`games/${before.game}`);
    const hasChanged = KEPT_CURRENT.some((field) => now[field] !== before[field]);
    if (hasChanged && this.game === before && !this.isBusy) this.#reset(now);
  }

  async finish() {
    await this.settled();
    if (isOpen(this.game)) this.#reset(await post(`games/${this.game.game}/finish`, {}));
  }

  async #sendAll() {
    try {
      while (this.#keys.length > 0 && isOpen(this.game)) await this.#sendSome();
    } catch (error) {
      // The keys were meant for a board that the server does not have.
      this.#reset(await get(`games/${this.game.game}`).catch(() => this.game));
      this.#screen?.fail(error);
    }
    this.#keys = [];
    tab.remember({ unconfirmed: undefined });
  }

  async #sendSome() {
    const { game: id, board, moves, rules } = this.game;
    const first = slide(board, this.#keys[0]);
    if (!first.changed && rules === "classic") return void this.#keys.shift();
    // Only the first move can be drawn before the answer: the next depends on its tile.
    this.#draw((screen) => screen.slide(first));
    const directions = this.#keys.splice(0, MAX_DIRECTIONS);
    tab.remember({ unconfirmed: { game: id, move: moves + 1, hasMore: this.#keys.length > 0 } });
    /** @type {Game & {steps: {moved: boolean, spawn: Spawn | null}[]}} */
    const after = await post(`games/${id}/moves`, { move: moves + 1, directions });
    // The game may have been finished while this answer was on its way.
    if (!isOpen(this.game)) return;
    this.game = after;

    let drawn = board;
    for (const [index, { moved, spawn }] of after.steps.entries()) {
      if (!moved) continue;
      const slid = slide(drawn, directions[index]);
      const next = slid.board.map((row) => [...row]);
      if (spawn) next[spawn[0]][spawn[1]] = spawn[2];
      const pause = Math.min(FRAME_MS, CATCH_UP_MS / directions.length);
      if (index > 0) this.#draw((screen) => screen.slide(slid), pause);
      this.#draw((screen) => screen.spawn(spawn, next));
      drawn = next;
    }
    this.#draw((screen) => screen.settle(after));
  }

  /** @param {Game} game */
  #reset(game) {
    this.game = game;
    this.#draw((screen) => screen.reset(game));
  }

  /**
   * @param {(screen: Screen) => void} frame Is drawn after all before it.
   * @param {number} pause
   */
  #draw(frame, pause = 0) {
    this.#drawing = this.#drawing.then(async () => {
      if (pause > 0 && !document.hidden) await new Promise((resume) => setTimeout(resume, pause));
      if (this.#screen) frame(this.#screen);
    });
  }
}
