// A 2048 game with an engine of its own. Like the original, it indexes its grid column first.
// The lines marked "tileproof" are all that recording adds.

import { Dealer } from "tileproof"; // tileproof

const SIZE = 4;
const RANGE = [...Array(SIZE).keys()];

/**
 * For each key, the cell at a distance from the wall along one of the lines that it slides.
 * @type {Record<string, (line: number, distance: number) => [x: number, y: number]>}
 */
const LINES = {
  ArrowUp: (line, distance) => [line, distance],
  ArrowDown: (line, distance) => [line, SIZE - 1 - distance],
  ArrowLeft: (line, distance) => [distance, line],
  ArrowRight: (line, distance) => [SIZE - 1 - distance, line],
};

const seed = new URLSearchParams(location.search).get("seed") ?? undefined;
const dealer = new Dealer({ seed, column_first: true }); // tileproof
let state = { cells: RANGE.map(() => RANGE.map(() => 0)), score: 0 };
/** @type {(typeof state)[]} */
const history = [];

function addTile() {
  const { row, col, value } = dealer.deal(state.cells); // tileproof
  state.cells[col][row] = value;
}

/**
 * The state after a slide, or null if nothing would move.
 * @param {string} key
 */
function slid(key) {
  const next = structuredClone(state);
  for (const line of RANGE) {
    const places = RANGE.map((distance) => LINES[key](line, distance));
    const tiles = places.map(([x, y]) => state.cells[x][y]).filter(Boolean);
    for (const [x, y] of places) {
      const merges = tiles.length > 1 && tiles[0] === tiles[1];
      next.cells[x][y] = tiles.splice(0, merges ? 2 : 1).reduce((sum, tile) => sum + tile, 0);
      if (merges) next.score += next.cells[x][y];
    }
  }
  return next.cells.join() === state.cells.join() ? null : next;
}

function show() {
  const element = (/** @type {string} */ id) =>
    /** @type {HTMLElement} */ (document.getElementById(id));
  const values = RANGE.flatMap((y) => RANGE.map((x) => state.cells[x][y] || ""));
  element("board").innerHTML = values.map((value) => `<div>${value}</div>`).join("");
  element("score").textContent = String(state.score);
  element("over").hidden = Object.keys(LINES).some(slid);
  element("token").textContent = dealer.token({ score: state.score }); // tileproof
}

addEventListener("keydown", (event) => {
  if (event.key === "z") {
    state = history.pop() ?? state;
    dealer.undo(); // tileproof
  } else if (event.key in LINES) {
    event.preventDefault();
    const next = slid(event.key);
    if (next === null) return;
    history.push(state);
    state = next;
    dealer.move(/** @type {import("tileproof").Move} */ (event.key)); // tileproof
    addTile();
  }
  show();
});

addTile();
addTile();
show();
