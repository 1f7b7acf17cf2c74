// A finished game with a scrubber.

/** @import {Board, Direction, History} from "./api.js" */
import { BoardView } from "./board.js";
import { make } from "./dom.js";
import { slide } from "./slide.js";
import { figure } from "./words.js";

/** @type {Record<string, Direction>} */
const DIRECTIONS = { U: "up", R: "right", D: "down", L: "left" };
/** One position in this many is kept, so that a long game scrubs quickly in little memory. */
const STRIDE = 64;
const SPEEDS = [2, 6, 30];

export class Viewer {
  element;
  /** The number of the last move shown. */
  move = 0;
  #game;
  #onRest;
  /** @type {{board: Board, score: number}[]} */
  #kept;
  #board = make("div", { className: "board", role: "img" });
  #view = new BoardView(this.#board);
  #caption = make("p", { className: "caption" });
  #scrubber = make("input", { type: "range", min: "0", ariaLabel: "Move" });
  #run = make("button", { className: "primary run" }, "Play");
  #speed = make("select", { ariaLabel: "Speed" });
  /** @type {number | undefined} */
  #timer;

  /**
   * @param {History} game
   * @param {(move: number) => void} onRest Is told each move that it stops at.
   */
  constructor(game, onRest) {
    this.#game = game;
    this.#onRest = onRest;
    this.#kept = [{ board: game.opening, score: 0 }];
    this.#scrubber.max = `${game.moves.length}`;
    this.#scrubber.oninput = () => this.jump(this.#scrubber.valueAsNumber);
    this.#speed.append(...SPEEDS.map((speed) => make("option", { value: `${speed}` }, `${speed} a second`)));
    this.#speed.selectedIndex = 1;
    this.#run.onclick = () => this.#toggle();
    const step = (/** @type {number} */ by, /** @type {string} */ ariaLabel) =>
      make("button", { ariaLabel, onclick: () => this.jump(this.move + by) }, by < 0 ? "←" : "→");
    const controls = [step(-1, "Previous move"), this.#run, step(1, "Next move"), this.#speed];
    const parts = [
      this.#board,
      this.#caption,
      this.#scrubber,
      make("div", { className: "row" }, ...controls),
    ];
    this.element = make("div", { className: "viewer", tabIndex: -1 }, ...parts);
    this.element.onkeydown = (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!by || event.altKey || event.metaKey || event.target === this.#speed) return;
      event.preventDefault();
      this.jump(this.move + by);
    };
    this.#go(0);
  }

  focus() {
    this.#scrubber.focus({ preventScroll: true });
  }

  /** @param {number} move */
  jump(move) {
    this.#go(Math.max(0, Math.min(move, this.#game.moves.length)));
    this.#pause();
  }

  /** @param {number} move Is shown with its new tile marked. */
  pointOut(move) {
    this.jump(move);
    const spawn = this.#game.spawns[move - 1];
    if (spawn) this.#view.mark([spawn[0], spawn[1]]);
  }

  #toggle() {
    if (this.#timer !== undefined) return this.#pause();
    if (this.move === this.#game.moves.length) this.#go(0);
    this.#advance();
  }

  #advance() {
    if (this.move === this.#game.moves.length || !this.element.offsetParent) return this.#pause();
    this.#go(this.move + 1);
    this.#timer = setTimeout(() => this.#advance(), 1000 / Number(this.#speed.value));
    this.#run.textContent = "Pause";
  }

  #pause() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#run.textContent = "Play";
    this.#onRest(this.move);
  }

  /** @param {number} move */
  #go(move) {
    const { moves, spawns } = this.#game;
    const { board, score } = this.#positionAt(move);
    if (move === this.move + 1) {
      this.#view.slide(slide(this.#positionAt(this.move).board, DIRECTIONS[moves[this.move]]));
      this.#view.spawn(spawns[this.move], board);
    } else this.#view.show(board);
    this.move = move;
    this.#scrubber.value = `${move}`;
    this.#caption.replaceChildren(
      make("span", {}, `Move ${figure(move)} of ${figure(moves.length)}`),
      make("span", {}, `Score ${figure(score)}`),
    );
  }

  /** @param {number} move */
  #positionAt(move) {
    const stop = Math.min(Math.floor(move / STRIDE), this.#kept.length - 1);
    let { board, score } = this.#kept[stop];
    for (let index = stop * STRIDE; index < move; index++) {
      const slid = slide(board, DIRECTIONS[this.#game.moves[index]]);
      const spawn = this.#game.spawns[index];
      if (spawn) slid.board[spawn[0]][spawn[1]] = spawn[2];
      [board, score] = [slid.board, score + slid.points];
      if ((index + 1) % STRIDE === 0) this.#kept[(index + 1) / STRIDE] = { board, score };
    }
    return { board, score };
  }
}
