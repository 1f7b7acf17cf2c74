import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { slide } from "../slide.js";

const rows = (text) => text.split(" / ").map((row) => row.split(" ").map((cell) => Number(cell) || 0));

test("the page slides tiles as the conformance table says", () => {
  const table = readFileSync(new URL("../../../../fixtures/conformance/slides.txt", import.meta.url), "utf8");
  const lines = table.split(/\r?\n/).filter((line) => line && !line.startsWith("#"));
  assert.ok(lines.length > 0);
  for (const line of lines) {
    const [before, direction, after, points] = line.split(" | ");
    const slid = slide(rows(before), direction);
    assert.deepEqual(
      [slid.board, slid.points, slid.changed],
      [rows(after), Number(points), before !== after],
      line,
    );
    const moved = rows(before).map((row) => row.map(() => 0));
    for (const { from, to } of slid.motions) moved[to[0]][to[1]] += rows(before)[from[0]][from[1]];
    assert.deepEqual(moved, slid.board, line);
  }
});
