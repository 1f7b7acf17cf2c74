// The Watch page: an entry's game, with a scrubber.

/** @import {Board, Direction, Entry, History} from "./api.js" */
import { describe, get } from "./api.js";
import { BoardView } from "./board.js";
import { figure, find, moment } from "./dom.js";
import { slide } from "./slide.js";

/** @typedef {{board: Board, score: number}} Position */

/** @type {Record<string, Direction>} */
const DIRECTIONS = { U: "up", R: "right", D: "down", L: "left" };
/** One position in this many is kept, so that a long game scrubs quickly in little memory. */
const STRIDE = 64;

const view = new BoardView(find("div", "watch-board"));
const scrubber = find("input", "scrubber");
const runButton = find("button", "run");
/** @type {History} */
let game;
/** @type {Position[]} */
let kept = [];
let shown = 0;
/** @type {number | undefined} */
let timer;

/** @param {string} id */
export async function openWatch(id) {
  const path = `entries/${encodeURIComponent(id)}`;
  /** @type {[Entry, History]} */
  const [entry, history] = await Promise.all([get(path), get(`${path}/history`)]);
  game = history;
  kept = [{ board: history.opening, score: 0 }];
  find("dd", "watch-player").textContent = entry.player;
  find("span", "watch-about").textContent = `${describe(entry)}, ${moment(entry.received_at)}.`;
  find("a", "watch-replay").href = `v1/${path}/replay`;
  find("a", "watch-picture").href = `v1/${path}/picture`;
  scrubber.max = `${history.moves.length}`;
  pause();
  shown = 0;
  go(0);
  find("section", "watch-page").hidden = !location.hash.startsWith("#watch");
  scrubber.focus({ preventScroll: true });
}

/** @param {number} move */
function positionAt(move) {
  const stop = Math.min(Math.floor(move / STRIDE), kept.length - 1);
  let { board, score } = kept[stop];
  for (let index = stop * STRIDE; index < move; index++) {
    const slid = slide(board, DIRECTIONS[game.moves[index]]);
    const spawn = game.spawns[index];
    if (spawn) slid.board[spawn[0]][spawn[1]] = spawn[2];
    [board, score] = [slid.board, score + slid.points];
    if ((index + 1) % STRIDE === 0) kept[(index + 1) / STRIDE] = { board, score };
  }
  return { board, score };
}

/** @param {number} move */
function go(move) {
  if (move < 0 || move > game.moves.length) return;
  const { board, score } = positionAt(move);
  if (move === shown + 1) {
    view.slide(slide(positionAt(shown).board, DIRECTIONS[game.moves[shown]]));
    view.spawn(game.spawns[shown], board);
  } else view.show(board);
  shown = move;
  scrubber.value = `${move}`;
  find("dd", "watch-score").textContent = figure(score);
  find("dd", "watch-move").textContent = `${figure(move)} / ${figure(game.moves.length)}`;
}

function pause() {
  clearTimeout(timer);
  timer = undefined;
  runButton.textContent = "Play";
}

function advance() {
  go(shown + 1);
  if (shown === game.moves.length || !scrubber.offsetParent) return pause();
  timer = setTimeout(advance, 1000 / Number(find("select", "speed").value));
  runButton.textContent = "Pause";
}

/** @param {number} move */
function jump(move) {
  pause();
  go(move);
}

runButton.addEventListener("click", () => {
  if (timer !== undefined) return pause();
  if (shown === game.moves.length) go(0);
  advance();
});
scrubber.addEventListener("input", () => jump(scrubber.valueAsNumber));
find("button", "back").addEventListener("click", () => jump(shown - 1));
find("button", "forward").addEventListener("click", () => jump(shown + 1));
