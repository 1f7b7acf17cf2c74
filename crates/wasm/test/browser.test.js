import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { render } from "tileproof/verify";
import { browser, origin } from "./chromium.js";
import { tileproof, tool } from "./helpers.js";

async function open(address) {
  const page = await browser.newPage();
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(`${origin}/${address}`);
  return page;
}

async function verdictOn(page) {
  const run = tileproof(["verify", "--ranked", "--json", "-"], await page.inputValue("#token"));
  return { status: run.status, ...JSON.parse(run.stdout) };
}

test("the binary ranks a whole game of the example page, until a move is taken back", async () => {
  const page = await open("index.html?seed=example");
  while (await page.isHidden("#over")) {
    for (const key of ["Down", "Left", "Up", "Right"]) await page.keyboard.press(`Arrow${key}`);
  }
  const { status, over, score, board } = await verdictOn(page);
  assert.deepEqual([status, over, score], [0, true, Number(await page.textContent("#score"))]);
  assert.deepEqual(board.flat(), (await page.locator("#board > *").allTextContents()).map(Number));

  await page.keyboard.press("z");
  const undone = await verdictOn(page);
  assert.deepEqual([undone.status, undone.over, undone.undos], [1, false, 1]);
});

test("both entry points work from a minified bundle, with no loader", async () => {
  const contents = `import { Game } from "tileproof"; import { verify } from "tileproof/verify";
    document.title = verify(new Game({ seed: 42, moves: "DLDR" }).token()).score;`;
  const stdin = { contents, resolveDir: "." };
  await tool("esbuild").build({ stdin, bundle: true, minify: true, outfile: "bundle.js" });
  fs.writeFileSync("bundle.html", '<script src="bundle.js"></script>');
  assert.equal(await (await open("bundle.html")).title(), "8");
});

test("an animation slides its tiles and ends on the last board", async () => {
  const page = await browser.newPage();
  await page.setContent(
    render({ board: "2 . . 2", moves: "right", style: "animated", delay: 1000 }),
  );
  const tilesAt = (seconds) =>
    page.$eval(
      "svg",
      async (svg, time) => {
        svg.pauseAnimations();
        svg.setCurrentTime(time);
        await new Promise(requestAnimationFrame);
        const isShown = (text) =>
          /\d/.test(text.textContent) && text.getBoundingClientRect().width > 0;
        return [...svg.querySelectorAll("text")]
          .filter(isShown)
          .map((text) => [text.textContent, text.getCTM().e]);
      },
      seconds,
    );
  const [[, left], [, right]] = await tilesAt(0);
  const [[, halfway]] = await tilesAt(0.8);
  assert.equal(Math.round(halfway), (left + right) / 2);
  assert.deepEqual(await tilesAt(2), [["4", right]]);
});
