// A board on the page, with sliding tiles.

/** @import {Board, Spawn} from "./api.js" */
/** @import {Cell, slide} from "./slide.js" */
import { make } from "./dom.js";

/** Larger tiles glow, each more than the last, up to 2048. */
const LAST_COOL_TILE = 64;
const MAX_HEAT = 5;

export class BoardView {
  #element;
  /** @type {Map<string, HTMLElement>} */
  #tiles = new Map();
  /** @type {HTMLElement[]} Marks, and the tiles that slid under a merged one. */
  #covered = [];

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /** @param {Board} board */
  show(board) {
    this.#element.style.setProperty("--rows", `${board.length}`);
    this.#element.style.setProperty("--cols", `${board[0].length}`);
    const cells = board.flatMap((values, row) => values.map((value, col) => ({ row, col, value })));
    this.#element.replaceChildren(
      ...cells.map(({ row, col }) => put(make("div", { className: "cell" }), [row, col])),
    );
    this.#tiles.clear();
    for (const { row, col, value } of cells) if (value) this.#add([row, col, value], "");
    this.#describe(board);
  }

  /** @param {ReturnType<typeof slide>} slid */
  slide({ board, motions, merges }) {
    for (const tile of this.#covered.splice(0)) tile.remove();
    const before = this.#tiles;
    this.#tiles = new Map();
    for (const { from, to } of motions) {
      const tile = before.get(`${from}`);
      if (!tile) continue;
      tile.className = "tile";
      this.#tiles.set(`${to}`, put(tile, to));
      if (merges.includes(to)) this.#covered.push(tile);
    }
    for (const [row, col] of merges) this.#add([row, col, board[row][col]], "merged");
  }

  /**
   * Ends a move.
   * @param {Spawn | null} spawn
   * @param {Board} board The board with that spawn.
   */
  spawn(spawn, board) {
    if (spawn) this.#add(spawn, "spawned");
    this.#describe(board);
  }

  /** @param {Cell} cell Has its tile, or its empty place, pointed out until the next move. */
  mark(cell) {
    const mark = put(make("div", { className: "cell marked" }), cell);
    this.#covered.push(mark);
    this.#element.append(mark);
  }

  /**
   * @param {Spawn} spawn
   * @param {string} arrival
   */
  #add([row, col, value], arrival) {
    const tile = make("div", { className: `tile ${arrival}` }, `${value}`);
    tile.dataset.value = `${value}`;
    const heat = Math.min(Math.log2(value / LAST_COOL_TILE), MAX_HEAT);
    if (heat > 0) tile.style.setProperty("--heat", `${heat}`);
    tile.style.setProperty("--digits", `${String(value).length}`);
    this.#tiles.set(`${[row, col]}`, put(tile, [row, col]));
    this.#element.append(tile);
  }

  /** @param {Board} board */
  #describe(board) {
    this.#element.ariaLabel = board.map((row) => row.map((value) => value || "empty").join(" ")).join("; ");
  }
}

/**
 * @param {HTMLElement} element
 * @param {Cell} cell
 */
function put(element, [row, col]) {
  element.style.setProperty("--row", `${row}`);
  element.style.setProperty("--col", `${col}`);
  return element;
}

/**
 * @param {Board} board
 * @param {Board} [other] The cells in which this differs are marked.
 */
export function picture(board, other) {
  const element = make("div", { className: "board small", role: "img" });
  const view = new BoardView(element);
  view.show(board);
  for (const [row, values] of (other?.length === board.length ? board : []).entries()) {
    for (const [col, value] of values.entries()) if (other?.[row][col] !== value) view.mark([row, col]);
  }
  return element;
}
