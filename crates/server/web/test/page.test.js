import assert from "node:assert/strict";
import { after, test } from "node:test";
import { slide } from "../slide.js";
import { launch, photograph, serve, shows } from "./site.js";

const browser = await launch();
after(() => browser.close());

const ARROWS = { down: "ArrowDown", left: "ArrowLeft", right: "ArrowRight", up: "ArrowUp" };
const WASD = { down: "s", left: "a", right: "d", up: "w" };
const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
const MARKUP = "<img src=x onerror=a()>";

const legal = (game) => Object.keys(ARROWS).filter((direction) => slide(game.board, direction).changed);

/** Does something on the page, and returns the server's answer once the page shows it. */
async function answered(page, route, action) {
  const [response] = await Promise.all([page.waitForResponse(route), action()]);
  const game = await response.json();
  await shows(page, "#play-board", game.board);
  return game;
}

const press = (page, key) => answered(page, "**/moves", () => page.keyboard.press(key));

async function join(page, name) {
  await page.locator("#nickname:focus").waitFor();
  await page.keyboard.type(name);
  return answered(page, "**/v1/games", () => page.keyboard.press("Enter"));
}

async function tabTo(page, selector) {
  await page.locator(selector).waitFor();
  for (let tabs = 0; (await page.locator(`${selector}:focus`).count()) === 0; tabs++) {
    assert.ok(tabs < 30, `the keyboard cannot reach ${selector}`);
    await page.keyboard.press("Tab");
  }
}

test("by keyboard alone: join, play to the end, find the entry and watch it", async (t) => {
  const site = await serve(t, browser, "--open");
  const page = await site.visit();
  await join(page, MARKUP);
  await tabTo(page, "#variant");
  await page.keyboard.press("ArrowDown");
  await tabTo(page, "#start");
  const states = [await answered(page, "**/v1/games", () => page.keyboard.press("Enter"))];
  assert.equal(states[0].size, "3x3");
  while (!states.at(-1).over) {
    states.push(await press(page, (states.length % 2 ? ARROWS : WASD)[legal(states.at(-1))[0]]));
  }
  await page.getByText("Game over").waitFor();
  await page.getByText("(it has that hash)").waitFor({ state: "attached" });
  assert.equal(await page.textContent("#player"), MARKUP);
  assert.equal(await page.textContent("#best"), states.at(-1).score.toLocaleString("en"));
  await photograph(page, "over");

  await tabTo(page, "#finished-leaderboard");
  await page.keyboard.press("Enter");
  await tabTo(page, "#standings a");
  assert.equal(await page.textContent("#standings a"), MARKUP);
  await page.keyboard.press("Enter");
  await page.locator("#scrubber:focus").waitFor();
  for (const [key, move] of [
    ["ArrowRight", 1],
    ["ArrowRight", 2],
    ["End", -1],
    ["ArrowLeft", -2],
    ["Home", 0],
  ]) {
    await page.keyboard.press(key);
    await shows(page, "#watch-board", states.at(move).board);
    assert.equal(await page.textContent("#watch-score"), states.at(move).score.toLocaleString("en"));
  }
  await page.selectOption("#speed", "30");
  await tabTo(page, "#run");
  await page.keyboard.press("Enter");
  await shows(page, "#watch-board", states.at(-1).board);
  assert.equal(await page.locator("img").count(), 0);
  await photograph(page, "watch");
});

test("on a phone: swipes move, tiles slide, and every page fits", async (t) => {
  const site = await serve(t, browser, "--open");
  const page = await site.visit("", PHONE);
  await photograph(page, "phone-join");
  let game = await join(page, "W".repeat(32));
  const touch = await page.context().newCDPSession(page);
  const slid = page.evaluate(
    () => new Promise((done) => addEventListener("transitionrun", (e) => done(e.propertyName))),
  );
  for (let move = 0; move < 12; move++) {
    const direction = legal(game).at(move % legal(game).length);
    const [dx, dy] = { down: [9, 70], left: [-70, 9], right: [70, 9], up: [9, -70] }[direction];
    const sent = page.waitForRequest("**/moves");
    game = await answered(page, "**/moves", async () => {
      await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 160, y: 280 }] });
      await touch.send("Input.dispatchTouchEvent", {
        type: "touchMove",
        touchPoints: [{ x: 160 + dx, y: 280 + dy }],
      });
      await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    });
    assert.equal((await sent).postDataJSON().direction, direction);
  }
  assert.equal(await slid, "translate");
  await photograph(page, "phone-play");
  await answered(page, "**/finish", () => page.tap("#finish"));
  for (const [hash, ready] of [
    ["play", "#finished"],
    ["leaderboard", "#standings a"],
    ["watch/1", "#run"],
    ["verify", "#log"],
  ]) {
    await page.goto(`${site.url}/#${hash}`);
    await page.locator(ready).waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, hash);
    await photograph(page, `phone-${hash[0]}`);
  }
});

test("an invited player keeps going at 2048", async (t) => {
  const site = await serve(t, browser);
  await (await site.visit()).getByText("by invitation").waitFor();

  let game = await site.api("games", { player: "ada", size: "8x8", four_percent: 100 });
  const winning = () =>
    legal(game).find((direction) => slide(game.board, direction).board.flat().includes(2048));
  while (!winning()) {
    const direction = legal(game)[game.moves % Math.min(3, legal(game).length)];
    game = await site.api(`games/${game.game}/moves`, { move: game.moves + 1, direction });
  }
  const page = await site.visit(`#play/${game.game}`, { colorScheme: "dark" });
  await shows(page, "#play-board", game.board);
  assert.ok(!page.url().includes(game.game));
  game = await press(page, ARROWS[winning()]);
  await page.locator("#keep-going:focus").waitFor();
  await page.keyboard.press("Enter");
  assert.equal((await press(page, ARROWS[legal(game)[0]])).moves, game.moves + 1);
  assert.ok(await page.isHidden("#won"));
  await photograph(page, "dark");

  game = await site.api(`games/${game.game}/finish`, {});
  await page.goto(`${site.url}/#watch/${game.entry}`);
  await page.locator("#scrubber:focus").press("End");
  await shows(page, "#watch-board", game.board);
});

test("a lost answer, a reload and a move from elsewhere all leave the true board", async (t) => {
  const site = await serve(t, browser, "--open");
  const page = await site.visit();
  let game = await join(page, "ada");
  await page.route("**/moves", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  game = await press(page, ARROWS[legal(game)[0]]);
  assert.equal(game.moves, 1);
  await page.reload();
  await shows(page, "#play-board", game.board);

  const [elsewhere, here] = legal(game);
  game = await site.api(`games/${game.game}/moves`, { move: 2, direction: elsewhere });
  await page.keyboard.press(ARROWS[here]);
  await page.getByText("Move 2 was already made").waitFor();
  await shows(page, "#play-board", game.board);

  const rival = await site.visit();
  await rival.fill("#nickname", "ADA");
  await rival.keyboard.press("Enter");
  await rival.getByText("is taken").waitFor();
});

test("the daily challenge has one attempt, and its games cannot be watched yet", async (t) => {
  const site = await serve(t, browser, "--open");
  const page = await site.visit();
  await join(page, "ada");
  await page.selectOption("#variant", { label: "Daily challenge" });
  const game = await answered(page, "**/v1/games", () => page.click("#start"));
  await press(page, ARROWS[legal(game)[0]]);
  await answered(page, "**/finish", () => page.click("#finish"));
  await page.click("#again");
  await page.getByText("No attempt is left").waitFor();
  await page.click("#finished-leaderboard");
  await page.locator("#standings").getByText("ada").waitFor();
  assert.equal(await page.locator("#standings a").count(), 0);
});

test("the leaderboard comes in pages", async (t) => {
  const site = await serve(t, browser);
  for (let player = 1; player <= 27; player++) {
    const { game } = await site.api("games", { player: `player ${player}` });
    await site.api(`games/${game}/finish`, {});
  }
  const page = await site.visit("#leaderboard");
  await page.click("#more");
  await page.getByText("player 27").waitFor();
  assert.equal(await page.locator("#standings tr").count(), 27);
  assert.ok(await page.isHidden("#more"));
});

test("a pasted, dropped or chosen log gets its verdict", async (t) => {
  const page = await (await serve(t, browser)).visit("#verify");
  const log = (score) => JSON.stringify({ seed: "42", moves: "DLDR", score, [MARKUP]: 1 });
  await page.fill("#log", `${log(8)}\n${log(80)}`);
  await page.click("#verify button");
  await page.getByText("1 valid, 1 invalid.").waitFor();
  assert.match(await page.textContent(".card.invalid li"), /80.*8/);
  assert.equal(await page.locator("img").count(), 0);
  await page.fill("#log", '{"seed": "42", "moves": "D", "board": [[2,0,0,0],[0,0,0,0],[0,0,0,0],[0,0,0,4]]}');
  await page.click("#verify button");
  await page.locator("figcaption").getByText("logged").scrollIntoViewIfNeeded();
  await photograph(page, "verify");

  await page.setInputFiles("#file", { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("hello") });
  await page.getByText("1 unreadable.").waitFor();

  await page.click("nav >> text=Leaderboard");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "game.json"));
    return transfer;
  }, log(8));
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await page.getByText("1 valid.").waitFor();
});
