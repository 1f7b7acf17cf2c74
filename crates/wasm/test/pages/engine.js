// The engine of the test pages. The address chooses its size, and a bug or a habit.

const query = new URLSearchParams(location.search);
export const has = (habit) => query.has(habit);
export const [rows, cols] = (query.get("size") ?? "4x4").split("x").map(Number);

// A cookie counts the games, so that they differ from each other and repeat from run to run.
const game = Number(/game=(\d+)/.exec(document.cookie)?.[1] ?? 0) + 1;
document.cookie = `game=${game}`;
let state = game * 7919;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;

const KEYS = [...(query.get("keys") ?? ["ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"])];
const range = (length) => Array.from({ length }, (_, index) => index);

function linesFor(direction) {
  const lines =
    direction % 2 === 0
      ? range(cols).map((col) => range(rows).map((row) => row * cols + col))
      : range(rows).map((row) => range(cols).map((col) => row * cols + col));
  return direction < 2 ? lines : lines.map((line) => line.reverse());
}

function mergeLine(tiles) {
  const line = [];
  let points = 0;
  let isNew = false;
  for (const tile of tiles) {
    isNew = line.at(-1) === tile && (!isNew || has("double-merge"));
    if (isNew) points += line[line.length - 1] *= 2;
    else line.push(tile);
  }
  return { line, points };
}

function slid(cells, direction) {
  const next = cells.map(() => 0);
  let points = 0;
  for (const places of linesFor(direction)) {
    const tiles = places.map((cell) => cells[cell]).filter(Boolean);
    const merged = mergeLine(has("wrong-pair") ? tiles.reverse() : tiles);
    if (has("wrong-pair")) merged.line.reverse();
    merged.line.forEach((tile, index) => (next[places[index]] = tile));
    points += has("points-per-merge") ? 10 * (tiles.length - merged.line.length) : merged.points;
  }
  return { cells: next, points, moved: String(next) !== String(cells) };
}

function spawn(cells) {
  const empty = range(cells.length).filter((cell) => !cells[cell]);
  const value = random() < (has("many-fours") ? 0.5 : 0.1) ? 4 : 2;
  return empty.length > 0 ? cells.with(empty[Math.floor(random() * empty.length)], value) : cells;
}

export function newGame() {
  return { cells: spawn(spawn(Array(rows * cols).fill(0))), score: 0, moves: 0, over: false };
}

export function play(game, key) {
  const direction = KEYS.indexOf(key);
  if (direction < 0 || game.over) return game;
  const slide = slid(game.cells, direction);
  if (!slide.moved && !has("no-op-spawn")) return game;
  const cells = spawn(slide.cells);
  const over = has("early-end")
    ? !cells.includes(0)
    : range(4).every((other) => !slid(cells, other).moved);
  return { cells, score: game.score + slide.points, moves: game.moves + 1, over };
}
