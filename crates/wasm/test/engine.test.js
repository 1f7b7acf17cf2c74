import assert from "node:assert/strict";
import { test } from "node:test";
import { testEngine } from "tileproof/verify";

/** Slides on 2x2, where `merge` gives what two equal tiles make. */
function sliding(merge) {
  return ({ board, move }) => {
    const turn = (b) => (/up|down/.test(move) ? b.map((_, col) => b.map((row) => row[col])) : b);
    const way = (line) => (/right|down/.test(move) ? line.toReversed() : line);
    const slide = ([a, b]) => (a === b ? [merge(a), 0] : a ? [a, b] : [b, 0]);
    const rows = turn(turn(board).map((line) => way(slide(way(line)))));
    return { board: rows.map((row) => Float64Array.from(row)) };
  };
}

const options = { size: 2, slides_only: true };

test("a right engine passes, and a bug is named", () => {
  const right = sliding((tile) => 2 * tile);
  assert.equal(testEngine(right, options).verdict, "valid");
  const narrow = sliding((tile) => (2 * tile) & 0xffff);
  assert.equal(
    testEngine(narrow, { ...options, max_tile: 65536 }).problems[0].code,
    "tile_overflow",
  );
  assert.equal(testEngine(narrow, { ...options, max_tile: 32768 }).verdict, "valid");
});

test("an engine that fails is told why, and only a wrong argument throws", () => {
  for (const [engine, cause] of [
    [() => null.board, /threw TypeError.*The request was/],
    [async () => ({}), /a promise/],
    [() => undefined, /found "null"/],
  ]) {
    const { verdict, problems } = testEngine(engine);
    assert.equal(verdict, "unreadable");
    assert.match(problems[0].message, cause);
  }
  assert.throws(() => testEngine("node engine.js"), /expected a function/);
  assert.throws(() => testEngine(() => ({}), { maxTile: 4 }), /maxTile/);
});
