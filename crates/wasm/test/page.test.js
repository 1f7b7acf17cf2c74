import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import { createInterface } from "node:readline";
import { describe, test } from "node:test";
import { testPage } from "tileproof/page";
import { browser, executablePath, origin } from "./chromium.js";
import { codes, repository, tileproof, tool } from "./helpers.js";

await tool("esbuild").build({
  entryPoints: ["pages/react.jsx"],
  outfile: "pages/react.js",
  bundle: true,
  minify: true,
  jsx: "automatic",
  nodePaths: [repository("crates", "wasm", "node_modules")],
});
fs.writeFileSync("pages/react.html", '<div id="root"></div><script src="react.js"></script>');

async function tested(address, options) {
  const page = await browser.newPage({ viewport: { width: 500, height: 600 } });
  await page.goto(`${origin}/pages/${address}`);
  return testPage(page, { moves: 150, seconds: 300, ...options }).finally(() => page.close());
}

function command(...args) {
  const program = ["node_modules/.bin/tileproof-test-page", "--browser", executablePath];
  return spawnSync(process.execPath, [...program, ...args], { encoding: "utf8" });
}

describe("testPage", { concurrency: 3 }, () => {
  for (const address of [
    "table.html?size=3x3&keys=zqsd&start",
    "table.html?size=2x3&restart",
    "table.html?size=3x2&undrawn-end",
    "table.html?size=2x2&worker",
    "tiles.html?size=3x3",
    "canvas.html?size=3x4",
    "react.html?size=3x3",
  ]) {
    test(`${address} is valid, with its score and its ends checked`, async () => {
      const { verdict, size, checked, report } = await tested(address);
      assert.deepEqual(
        [verdict, size, checked],
        ["valid", /\dx\d/.exec(address)[0], ["score", "over"]],
        report,
      );
    });
  }

  test("every line of a large board is found", async () => {
    const { verdict, size, report } = await tested("react.html?size=8x7", { moves: 40 });
    assert.deepEqual([verdict, size], ["valid", "8x7"], report);
  });

  for (const [address, code] of [
    ["table.html?early-end&size=3x3", "game_over_early"],
    ["table.html?early-end&restart&size=3x3", "game_over_early"],
    ["table.html?points-per-merge", "score_mismatch"],
    ["tiles.html?no-op-spawn", "spawn_after_no_op"],
    ["canvas.html?double-merge", "double_merge"],
    ["react.html?wrong-pair", "wrong_pair_merged"],
  ]) {
    test(`${address} has ${code}, and its log is judged the same`, async () => {
      const log = `${address.replace(/\W/g, "-")}.jsonl`;
      const verdict = await tested(address, { log });
      assert.equal(codes(verdict)[0], code, verdict.report);
      const again = tileproof(["verify", log]);
      assert.equal(again.status, 1);
      assert.ok(again.stdout.includes(`[${code}]`));
    });
  }

  test("another share of 4s is told apart from broken rules, and can be accepted", async () => {
    const verdict = await tested("react.html?many-fours");
    assert.deepEqual(codes(verdict), ["four_rate_mismatch"]);
    assert.match(verdict.report, /--four-percent \d+.*only the odds of new tiles differ/s);
    assert.equal((await tested("react.html?many-fours", { four_percent: 50 })).verdict, "valid");
  });

  test("a number that is not called the score accuses nobody", async () => {
    const { verdict, checked } = await tested("react.html?points-per-merge");
    assert.deepEqual([verdict, checked.includes("score")], ["valid", false]);
    const named = await tested("react.html?points-per-merge", {
      score: "output",
      board: "main > div",
    });
    assert.equal(codes(named)[0], "score_mismatch");
  });

  for (const [address, cause, options] of [
    ["table.html?pictures", /^no board found/],
    ["table.html?deaf", /^no key moves the board/],
    ["table.html?self-play", /^the page plays itself/],
    ["table.html?error", /^script error: no tiles \\u\{1b\}/],
    ["table.html", /^no number was found in the score #none/, { score: "#none", moves: 30 }],
    ["table.html", /^no board found/, { board: "h1", start: "h1" }],
  ]) {
    test(`${address} is unreadable: ${cause.source}`, async () => {
      const { verdict, problems } = await tested(address, options);
      assert.equal(verdict, "unreadable");
      assert.match(problems[0].message, cause);
    });
  }

  test("the server's own page is valid, once a name is entered", async (context) => {
    const server = spawn(process.env.TILEPROOF_BINARY, ["serve", "--open", "--port", "0"]);
    context.after(() => server.kill());
    let url;
    for await (const line of createInterface(server.stderr))
      if ((url = line.match(/http:\S+/)?.[0])) break;
    const page = await browser.newPage();
    await page.goto(url);
    const { verdict, checked, report } = await testPage(page, { moves: 60 });
    assert.deepEqual([verdict, checked.includes("score")], ["valid", true], report);
  });

  test("a wrong option throws before any play", async () => {
    await assert.rejects(tested("table.html", { keys: ["w"] }), /expected four different keys/);
    await assert.rejects(tested("table.html", { allow: ["double_merge"] }), /double_merge/);
    await assert.rejects(testPage(await browser.newPage()), /opened with page.goto/);
  });
});

test("the command serves a folder, and saves pictures of a fault", () => {
  fs.cpSync("pages", "buggy", { recursive: true });
  const page = fs.readFileSync("pages/table.html", "utf8");
  const withBug = '<script>history.replaceState(0, "", "?no-op-spawn")</script>';
  fs.writeFileSync("buggy/index.html", page + withBug);
  const { status, stdout } = command("buggy", "--json", "--moves=90", "--screenshots=shots");
  assert.deepEqual([status, codes(JSON.parse(stdout))], [1, ["spawn_after_no_op"]]);
  const shots = fs.readdirSync("shots");
  assert.deepEqual(shots, ["spawn_after_no_op-after.jpg", "spawn_after_no_op-before.jpg"]);
  assert.notDeepEqual(...shots.map((name) => fs.readFileSync(`shots/${name}`)));
});

test("the command passes a correct file, and says why it cannot run", () => {
  const passed = command("pages/canvas.html", "--moves", "40");
  assert.equal(passed.status, 0);
  assert.match(passed.stdout, /^valid pages\/canvas.html/);
  for (const [args, message] of [
    [["pages"], /found canvas.html, .* expected an index.html/],
    [["pages/table.html", "--moves", "many"], /moves: found "many"/],
    [["pages/table.html", "--browser", "nowhere"], /found no Chrome, Edge or Chromium/],
  ]) {
    const { status, stderr } = command(...args);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
