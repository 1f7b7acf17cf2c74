import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Game, slide } from "tileproof";
import { render, verify, verifyAll } from "tileproof/verify";
import { codes, repository, tileproof } from "./helpers.js";

function lines(name) {
  const found = fs.readFileSync(repository("fixtures", "conformance", name), "utf8").split("\n");
  const vectors = found.filter((line) => line !== "" && !line.startsWith("#"));
  assert.ok(vectors.length > 0);
  return vectors;
}

test("every slide", () => {
  for (const [board, moves, after, points] of lines("slides.txt").map((line) =>
    line.split(" | "),
  )) {
    const drawn = render({ board, moves }).split(moves)[1].trim().split("\n");
    assert.equal(drawn.map((row) => row.trim().replaceAll(/ +/g, " ")).join(" / "), after);
    const rows = (text) =>
      text.split(" / ").map((row) => row.split(" ").map((cell) => Number(cell) || 0));
    const slid = slide(rows(board), moves);
    assert.deepEqual(
      [slid.board, slid.points, slid.moved],
      [rows(after), Number(points), board !== after],
    );
  }
});

test("every seeded game, played by the engine and judged by the verifier", () => {
  const vectors = lines("seeded-games.jsonl").map((line) => JSON.parse(line));
  const verdicts = verifyAll(vectors);
  for (const [index, { seed, rules, size, four_percent, moves, ...end }] of vectors.entries()) {
    const game = new Game({ seed, rules, size, four_percent });
    const spawns = [...game.opening, ...[...moves].flatMap((move) => game.move(move)?.spawn ?? [])];
    assert.deepEqual(
      spawns.map(({ row, col, value }) => [row, col, value]),
      end.spawns,
    );
    assert.deepEqual([game.board, game.score, game.over], [end.board, end.score, end.over]);
    const { verdict, id } = verify(game.token());
    assert.deepEqual([verdict, id], ["valid", verdicts[index].id]);
  }
});

test("every verdict, which is the binary's but for its source", () => {
  for (const line of lines("verdicts.jsonl")) {
    const { name, input, policy = {}, expect } = JSON.parse(line);
    const verdict = verify(input, { policy });
    const facts = { ...verdict, codes: codes(verdict), move: verdict.problems[0]?.move ?? null };
    assert.deepEqual(facts, { ...facts, ...expect }, name);

    const settings = Object.entries(policy).map(
      ([key, value]) => `${key} = ${JSON.stringify(value)}`,
    );
    fs.writeFileSync("policy.toml", ["# A policy", ...settings].join("\n"));
    const printed = tileproof(["verify", "--json", "--policy", "policy.toml", "-"], input).stdout;
    assert.deepEqual(
      verdict,
      { ...JSON.parse(printed.split("\n")[0]), source: verdict.source },
      name,
    );
  }
});

test("the type of a verdict names each of its fields", () => {
  const types = fs.readFileSync("node_modules/tileproof/dist/verdict.d.ts", "utf8");
  const fields = types
    .slice(0, types.indexOf("interface ValidVerdict"))
    .match(/(?<=^ +)\w+(?=:)/gm);
  assert.deepEqual(fields, Object.keys(verify({ seed: "1", moves: "" })));
});
