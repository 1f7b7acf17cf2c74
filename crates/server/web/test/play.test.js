// Playing: keys, swipes and a bad line.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { slide } from "../slide.js";
import {
  ARROWS,
  MARKUP,
  PHONE,
  agree,
  answered,
  claim,
  follow,
  hold,
  launch,
  legal,
  move,
  photograph,
  says,
  serve,
  shows,
} from "./site.js";

const browser = await launch();
after(() => browser.close());

const WASD = { down: "s", left: "a", right: "d", up: "w" };

async function tabTo(page, selector) {
  await page.locator(selector).first().waitFor();
  for (let tabs = 0; (await page.locator(`${selector}:focus`).count()) === 0; tabs++) {
    assert.ok(tabs < 40, `the keyboard cannot reach ${selector}`);
    await page.keyboard.press("Tab");
  }
}

async function invited(site, request, options) {
  const game = await site.start({ player: "ada", ...request });
  const page = await site.visit(`#play/${game.game}`, options);
  await shows(page, "#play-board", game.board);
  return [page, game];
}

test("by keyboard alone: see the board, join, play to the end, find the entry and watch it", async (t) => {
  const site = await serve(t, browser, "--open");
  const page = await site.visit();
  await page.locator("#join").waitFor();
  assert.ok((await page.isVisible("#play-board")) && (await page.isHidden("#answer")));
  await photograph(page, "welcome");
  await page.keyboard.press("ArrowLeft");
  await answered(page, "**/v1/games", () => agree(page, MARKUP));
  await tabTo(page, "#modes button:nth-child(2)");
  const states = [await answered(page, "**/v1/games", () => page.keyboard.press("Enter"))];
  while (!states.at(-1).over) {
    const key = (states.length % 2 ? ARROWS : WASD)[legal(states.at(-1))[0]];
    states.push(await answered(page, "**/moves", () => page.keyboard.press(key)));
  }
  await says(page, "#finished", /Game over.*Rank 1/s);
  await page.getByText("(it has that hash)").waitFor({ state: "attached" });
  assert.equal(await page.textContent("#who"), MARKUP);
  assert.equal(await page.textContent("#best"), states.at(-1).score.toLocaleString("en"));
  await photograph(page, "over");

  await tabTo(page, "#finished-leaderboard");
  await page.keyboard.press("Enter");
  await tabTo(page, "#standings a");
  assert.equal(await page.textContent("#standings a"), MARKUP);
  await page.keyboard.press("Enter");
  await page.locator(".viewer input:focus").waitFor();
  for (const [key, index] of Object.entries({ ArrowRight: 1, End: -1, ArrowLeft: -2, Home: 0 })) {
    await page.keyboard.press(key);
    await shows(page, ".viewer .board", states.at(index).board);
    await says(page, ".caption", new RegExp(`Score ${states.at(index).score.toLocaleString("en")}$`));
  }
  await page.selectOption(".viewer select", "30");
  await tabTo(page, ".run");
  await page.keyboard.press("Enter");
  await shows(page, ".viewer .board", states.at(-1).board);
  assert.equal(await page.locator("img").count(), 0);
  await photograph(page, "watch");
});

test("on a phone: swipes move, a pinch does not, tiles slide, and every page fits", async (t) => {
  const site = await serve(t, browser, "--open");
  const page = await site.visit("", PHONE);
  let game = await claim(page, "W".repeat(32));
  const session = await page.context().newCDPSession(page);
  async function touch(from, to) {
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: from });
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: to });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }
  const finger = (dx, dy, id = 0) => ({ x: 160 + dx, y: 340 + dy, id });
  const slid = page.evaluate(
    () => new Promise((done) => addEventListener("transitionrun", (e) => done(e.propertyName))),
  );
  for (let count = 0; count < 12; count++) {
    await touch([finger(-90, 0), finger(90, 0, 1)], [finger(-20, 0), finger(20, 0, 1)]);
    const direction = legal(game).at(count % legal(game).length);
    const to = finger(...{ down: [9, 70], left: [-70, 9], right: [70, 9], up: [9, -70] }[direction]);
    const sent = page.waitForRequest("**/moves");
    game = await answered(page, "**/moves", () => touch([finger(0, 0)], [to]));
    assert.deepEqual((await sent).postDataJSON(), { move: count + 1, directions: [direction] });
  }
  assert.equal(await slid, "translate");
  await photograph(page, "phone-play");
  await page.tap("#finish");
  await answered(page, "**/finish", () => agree(page));
  const pages = { play: "#finished", leaderboard: "#standings a", "watch/1": ".run", verify: "#log" };
  for (const [hash, ready] of Object.entries(pages)) {
    await follow(page, `#${hash}`);
    await page.locator(ready).waitFor();
    const cutOff = () =>
      [...document.querySelectorAll("html, main :is(h2, td, .caption)")].filter(
        (e) => e.scrollWidth > e.clientWidth,
      ).length;
    assert.equal(await page.evaluate(cutOff), 0, hash);
    await photograph(page, `phone-${hash.split("/")[0]}`);
  }
});

test("a board of any shape fits the screen", async (t) => {
  const site = await serve(t, browser);
  for (const options of [PHONE, { ...PHONE, viewport: { width: 740, height: 360 } }, {}]) {
    const page = await site.visit("", options);
    for (const size of ["8x2", "2x8", "4x4"]) {
      const game = await site.start({ player: "ada", size });
      await follow(page, `#play/${game.game}`);
      await shows(page, "#play-board", game.board);
      const [box, screen] = [await page.locator("#play-board").boundingBox(), page.viewportSize()];
      assert.ok(box.y + box.height <= screen.height && box.x + box.width <= screen.width, size);
    }
  }
});

test("no key is lost or reordered at 10 a second, with answers that are slow or lost", async (t) => {
  const site = await serve(t, browser);
  // Under tutorial rules every key counts, so the entry must spell them all.
  const [page, game] = await invited(site, { rules: "tutorial", size: "8x8" });
  let requests = 0;
  await page.route("**/moves", async (route) => {
    const response = await route.fetch();
    if (++requests % 7 === 0) return route.abort();
    await sleep(300);
    await route.fulfill({ response });
  });
  const letters = Array.from({ length: 80 }, (_, index) => "LDRDULR"[((index * index + index) % 11) % 7]);
  await page.evaluate(async (letters) => {
    const keys = { U: "ArrowUp", R: "ArrowRight", D: "ArrowDown", L: "ArrowLeft" };
    for (const letter of letters) {
      // A stall of the machine looks like one of the line, and a player would wait it out.
      while (document.querySelector("#connection").textContent) await new Promise(requestAnimationFrame);
      document.dispatchEvent(new KeyboardEvent("keydown", { key: keys[letter] }));
      await new Promise((resume) => setTimeout(resume, 100));
    }
  }, letters);
  await page.click("#finish");
  const finished = await answered(page, "**/finish", () => agree(page));
  assert.equal(finished.game, game.game);
  assert.equal((await site.api("entries/1/history")).moves, letters.join(""));
  assert.ok(requests < 60, `${requests} requests`);
});

test("offline or hung, it says so, takes no keys, and goes on with the move that it had", async (t) => {
  const site = await serve(t, browser);
  let [page, game] = await invited(site, {});
  await page.context().setOffline(true);
  await page.keyboard.press(ARROWS[legal(game)[0]]);
  await says(page, "#connection", "Reconnecting");
  for (const key of Object.values(ARROWS)) await page.keyboard.press(key);
  await photograph(page, "offline");
  game = await answered(page, "**/moves", () => page.context().setOffline(false));
  assert.equal(game.moves, 1);

  // This answer never comes.
  await hold(page, "**/moves");
  [game] = await Promise.all([move(page, game), says(page, "#connection", "Reconnecting")]);
  assert.equal((await move(page, game)).moves, 3);
});

test("a message moves nothing, shows on the screen, and speaks plainly", async (t) => {
  const site = await serve(t, browser, "--open");
  const page = await site.visit("", PHONE);
  await page.click("#join");
  await agree(page, "ada 😀");
  await says(page, "#question-fault", "A name can't have 😀 in it");
  const game = await answered(page, "**/v1/games", () => agree(page, "ada"));
  const before = await page.locator("#play-board").boundingBox();
  const [elsewhere, here] = legal(game);
  const moved = await site.api(`games/${game.game}/moves`, { move: 1, direction: elsewhere });
  await page.keyboard.press(ARROWS[here]);
  await says(page, "#alert", "went on in another tab");
  await shows(page, "#play-board", moved.board);
  assert.deepEqual(await page.locator("#play-board").boundingBox(), before);
  const message = await page.locator("#alert").boundingBox();
  assert.ok(message.y > 0 && message.y + message.height < PHONE.viewport.height);
});

test("an invited player makes 2048 and plays on", async (t) => {
  const site = await serve(t, browser);
  await (await site.visit()).getByText("by invitation").waitFor();

  let game = await site.start({ player: "ada", size: "8x8", four_percent: 100 }, 120);
  const winning = () =>
    legal(game).find((direction) => slide(game.board, direction).board.flat().includes(2048));
  while (!winning()) {
    const direction = legal(game)[game.moves % Math.min(3, legal(game).length)];
    game = await site.api(`games/${game.game}/moves`, { move: game.moves + 1, direction });
  }
  const page = await site.visit(`#play/${game.game}`, { colorScheme: "dark" });
  await shows(page, "#play-board", game.board);
  assert.ok(!page.url().includes(game.game));
  game = await answered(page, "**/moves", () => page.keyboard.press(ARROWS[winning()]));
  await says(page, "#won", "2048");
  await photograph(page, "dark");
  assert.equal((await move(page, game)).moves, game.moves + 1);

  game = await site.api(`games/${game.game}/finish`, {});
  await follow(page, `#watch/${game.entry}/${game.moves}`);
  await shows(page, ".viewer .board", game.board);
});
