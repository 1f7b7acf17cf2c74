import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Dealer, Game, openReplay, slide } from "tileproof";
import { openReplay as openAny, verify } from "tileproof/verify";
import { codes, tileproof } from "./helpers.js";

const emptyBoard = (rows = 4, cols = 4) => Array.from({ length: rows }, () => Array(cols).fill(0));

function dealOnto(dealer, board) {
  const { row, col, value } = dealer.deal(board);
  board[row][col] = value;
  return board;
}

/** The board that the motions of a turn make, before its spawn. */
function slid(motions, rows, cols) {
  const board = emptyBoard(rows, cols);
  for (const { to, value } of motions) board[to.row][to.col] += value;
  return board;
}

test("a game page loads under 60 KB, and a back end under 700", (context) => {
  for (const [entry, limit] of Object.entries({ index: 60_000, verify: 700_000 })) {
    const { length } = gzipSync(fs.readFileSync(`node_modules/tileproof/dist/${entry}.js`));
    context.diagnostic(`${entry}: ${length} bytes gzipped`);
    assert.ok(length < limit);
  }
});

test("a game gives the token that the binary records, in any spelling of its moves", () => {
  const game = new Game({ seed: 42, timed: false });
  for (const move of ["down", "ArrowLeft", "D", 1]) game.move(move);
  assert.equal(game.score, 8);
  assert.equal(
    `${game.token()}\n`,
    tileproof(["record", "--seed", "42", "--moves", "DLDR"]).stdout,
  );
});

test("a token has the time of each move, which the audit holds to a human pace", (context) => {
  let now = 0.5;
  context.mock.method(performance, "now", () => now);
  const play = (game, millis) => {
    now += millis;
    game.move(game.legalMoves().at(-1));
  };
  const game = new Game({ seed: "42" });
  [100, 200, 300].forEach((millis) => play(game, millis));
  game.undo();
  play(game, 50);
  const resumed = new Game(game.toJSON());
  [9000, 70].forEach((millis) => play(resumed, millis));
  const { times } = JSON.parse(tileproof(["convert", "--to", "json"], resumed.token()).stdout);
  assert.deepEqual(times, [100, 200, 350, null, 70]);

  for (const [millis, status] of [
    [10, 1],
    [200, 0],
  ]) {
    const paced = new Game({ seed: "42", size: 5 });
    for (let move = 0; move < 150; move++) play(paced, millis);
    assert.equal(tileproof(["audit", "--fail-on", "pace"], paced.token()).status, status);
  }
});

test("a replay gives back each turn of its game, from any form of it", () => {
  const game = new Game({ seed: "b", size: "2x3", rules: "tutorial", timed: false });
  const [opening, steps] = [game.board, []];
  while (!game.over) {
    const turn = game.move(steps.length % 4);
    steps.push({ ...turn, board: game.board, score: game.score, millis: null });
  }
  const json = tileproof(["convert", "--to", "json"], game.token()).stdout;
  for (const form of [game.token(), game, json, JSON.parse(json)]) {
    for (const replay of [openReplay(form), openAny(form)]) {
      assert.deepEqual([replay.opening, [...replay]], [opening, steps]);
      assert.deepEqual([0, 2, replay.length + 1].map(replay.step), [null, steps[1], null]);
    }
  }
  const log = {
    size: 2,
    spawns: [
      [0, 0, 2],
      [0, 1, 2],
      [1, 1, 2],
    ],
    moves: "L",
  };
  assert.deepEqual(openAny(log).step(1).spawn, { row: 1, col: 1, value: 2 });
});

test("a turn tells where each tile goes", () => {
  const game = new Game({ seed: "42" });
  assert.deepEqual(game.legalMoves(), ["right", "down", "left"]);
  assert.equal(game.move("up"), null);
  const { points, motions } = game.move("right");
  const to = { row: 0, col: 3 };
  assert.equal(points, 4);
  assert.deepEqual(
    motions,
    [1, 0].map((col) => ({ value: 2, from: { row: 0, col }, to, merged: true })),
  );
});

test("an undo cannot re-roll, and the token admits to it, also after a reload", () => {
  const game = new Game();
  const [direction] = game.legalMoves();
  const turn = game.move(direction);
  assert.deepEqual([game.undo(), game.undo()], [true, false]);
  assert.deepEqual(game.move(direction), turn);
  const resumed = new Game(JSON.parse(JSON.stringify(game)));
  assert.equal(resumed.token(), game.token());
  assert.equal(verify(game).id, verify(game.token()).id);
  assert.deepEqual(codes(verify(resumed.token(), { policy: { ranked: true } })), ["undo_used"]);
  assert.notEqual(new Game().seed, game.seed);
});

test("a dealer deals whole games under any rules, through undos and reloads", () => {
  for (const [options, rows, cols] of [
    [{ seed: "a" }, 4, 4],
    [{ seed: "b", size: "2x5", four_percent: 50 }, 2, 5],
    [{ seed: "c", size: 3, rules: "tutorial" }, 3, 3],
  ]) {
    const game = new Game(options);
    let dealer = new Dealer(options);
    const opening = game.opening.reduce((board) => dealOnto(dealer, board), emptyBoard(rows, cols));
    assert.deepEqual(opening, game.board);
    for (let step = 1; !game.over; step++) {
      const turn = game.move(step % 4);
      assert.equal(dealer.move(step % 4), turn !== null);
      if (turn?.spawn)
        assert.deepEqual(dealOnto(dealer, slid(turn.motions, rows, cols)), game.board);
      if (step % 7 === 0) assert.equal(dealer.undo(), game.undo());
      if (step % 10 === 0) dealer = new Dealer(JSON.parse(JSON.stringify(dealer)));
    }
    assert.equal(verify(dealer.token()).id, verify(game.token()).id);
    assert.equal(verify(dealer.token(), { policy: { require_finished: true } }).verdict, "valid");
  }
});

test("a dealer reads tile objects and flat lists, and notices a board gone astray", () => {
  const dealer = new Dealer({ seed: "42", size: 2 });
  assert.deepEqual(dealer.deal(new Uint32Array(4)), { row: 0, col: 0, value: 2 });
  assert.throws(() => dealer.move("down"), /a tile is due/);
  assert.deepEqual(
    dealer.deal([
      [{ value: 2 }, null],
      [undefined, 0],
    ]),
    { row: 0, col: 1, value: 2 },
  );
  assert.throws(() => dealer.deal([2, 2, 0, 0]), /no tile is due/);
  dealer.move("down");
  assert.throws(() => dealer.deal([0, 0, 4, 0]), {
    message: "board after move 1: found . . / 4 ., expected . . / 2 2",
  });
  assert.throws(() => dealer.deal([0, 2, 0, 2]), /set column_first: true/);
  assert.equal(dealer.deal([0, 0, 2, 2]).row, 0);
  assert.deepEqual(codes(verify(dealer.token({ score: 4 }))), ["score_mismatch"]);
});

test("bad input throws an ordinary Error, however often, and the module goes on", () => {
  const game = new Game({ seed: "42" });
  const mistakes = [
    [() => new Game({ seed: "" }), /expected a seed of 1 to 128/],
    [() => new Game({ seed: 2 ** 53 }), /^seed: found 9007199254740992/],
    [() => new Game({ size: "9x9" }), /from 2x2 to 8x8/],
    [() => new Game({ rules: {} }), /^rules: found an object/],
    [() => new Game({ four_percent: 0.1 }), /whole number/],
    [() => new Game({ fourPercent: 20 }), /four_percent/],
    [() => new Game({ moves: "LX" }), /move 2/],
    [() => new Game({ size: 2, moves: "LURD".repeat(50) }), /after game over/],
    [() => new Game({ ticket: "x" }), /ticket is malformed/],
    [() => new Game({ moves: "L", times: [1, 2] }), /one for each/],
    [
      () =>
        slide(
          [
            [2, 3],
            [0, 0],
          ],
          "left",
        ),
      /found 3, expected a tile/,
    ],
    [() => slide([[2, 2], [0]], "left"), /rows of one length/],
    [() => openReplay("2048AAAAAAAAAAAA"), /token|record/],
    [() => openReplay({ moves: "L" }), /a seed and moves/],
    [() => new Dealer("42"), /expected an object/],
    [() => new Dealer().deal("2 2"), /^board: found "2 2"/],
    [() => game.move("d"), /^move: found "d"/],
    [() => game.token({ score: -1 }), /^score: found -1/],
    [() => game.token({ player: "x".repeat(300) }), /name.* that long/],
  ];
  for (let round = 0; round < 1000; round++) {
    for (const [mistake, message] of mistakes) assert.throws(mistake, { name: "Error", message });
  }
  assert.equal(game.move("left").points, 4);
});
