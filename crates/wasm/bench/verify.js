// Times the package beside a plain JavaScript replay, from JSON text to a checked score.
// Usage: npm run bench [-- GAMES.jsonl], for seeded classic 4x4 games that claim their scores.

import assert from "node:assert";
import fs from "node:fs";
import { Game } from "tileproof";
import { verify, verifyAll } from "tileproof/verify";
import { replay } from "./plain.js";

const ROUNDS = 9;
const ROUTINE = /** @type {const} */ (["down", "left", "right", "up"]);

/** @param {number} seed */
function routineGame(seed) {
  const game = new Game({ seed });
  while (ROUTINE.some((direction) => game.move(direction)));
  return JSON.stringify({ seed: game.seed, moves: game.moves, score: game.score });
}

const [file] = process.argv.slice(2);
const lines = file
  ? fs.readFileSync(file, "utf8").trim().split("\n")
  : Array.from({ length: 2000 }, (_, index) => routineGame(index + 1));
const log = lines.join("\n");
const moves = lines.reduce((sum, line) => sum + JSON.parse(line).moves.length, 0);

/** @param {import("tileproof/verify").Verdict} verdict */
const isValid = (verdict) => verdict.verdict === "valid";
const contenders = Object.entries({
  "plain JavaScript": () =>
    lines.map((line) => JSON.parse(line)).filter((game) => replay(game) === game.score),
  verify: () => lines.map((line) => verify(line)).filter(isValid),
  verifyAll: () => verifyAll(log).filter(isValid),
}).map(([name, run]) => ({ name, run, times: /** @type {number[]} */ ([]) }));

// They take turns, so that a busy moment of the machine falls on all alike.
for (let round = 0; round < ROUNDS; round++) {
  for (const { run, times } of contenders) {
    const start = process.cpuUsage();
    assert.equal(run().length, lines.length);
    const { user, system } = process.cpuUsage(start);
    times.push(user + system);
  }
}

const medians = contenders.map(({ times }) => times.sort((a, b) => a - b)[ROUNDS >> 1]);
console.log(`${lines.length} games, ${moves} moves, Node ${process.version}`);
for (const [index, { name }] of contenders.entries()) {
  const nanos = ((medians[index] * 1e3) / moves).toFixed(1);
  const ratio = (medians[0] / medians[index]).toFixed(1);
  console.log(`${name.padEnd(18)}${nanos.padStart(7)} ns of CPU time a move ${ratio.padStart(6)}x`);
}
