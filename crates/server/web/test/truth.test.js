// The page does what the player chose, and shows what the server has, on a bad line too.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  ARROWS,
  agree,
  answered,
  claim,
  follow,
  launch,
  legal,
  move,
  photograph,
  playAgain,
  says,
  serve,
  shows,
  takesKeys,
} from "./site.js";

const browser = await launch();
after(() => browser.close());

const DEFAULT_LIMIT = ["--rate-limit", "50"];
const mode = (page, name) => page.locator("#modes button", { hasText: name }).click();
const slowDown = (page, ms) =>
  page.route("**/v1/**", (route) =>
    sleep(ms)
      .then(() => route.continue())
      .catch(() => {}),
  );
const names = (page) => page.locator("#standings a").allTextContents();

async function startDaily(page) {
  await mode(page, "Daily");
  await says(page, "#question", "one attempt today");
  return answered(page, "**/v1/games", () => agree(page));
}

test("looking is no try, keys go to no game while one loads, and the last game played is kept", async (t) => {
  const site = await serve(t, browser, "--open", ...DEFAULT_LIMIT);
  const page = await site.visit();
  await claim(page, "ada");
  const daily = await move(page, await startDaily(page));
  await says(page, "#expiry", "This game ends on");
  await slowDown(page, 300);
  await mode(page, "5×5");
  for (const direction of legal(daily)) await page.keyboard.press(ARROWS[direction]);
  await page.locator("#loading").waitFor();
  await says(page, "#game-title", "5×5");
  await takesKeys(page);

  const { games, attempts } = await site.api("players/ada");
  assert.deepEqual([games.map(({ moves }) => moves), attempts.map(({ size }) => size)], [[0, 1, 0], ["4x4"]]);
  await shows(await site.openTab(page.context()), "#play-board", daily.board);
});

test("a slow line drops no key, and after a dropped key none is played until a pause", async (t) => {
  const site = await serve(t, browser, ...DEFAULT_LIMIT);
  const game = await site.start({ player: "ada", rules: "tutorial", size: "8x8" });
  const page = await site.visit(`#play/${game.game}`);
  await shows(page, "#play-board", game.board);
  const type = async (count) => {
    for (let index = 0; index < count; index++)
      await sleep(100).then(() => page.keyboard.press("asdw"[index % 4]));
  };
  const played = async () => (await site.api(`games/${game.game}`)).moves;
  await slowDown(page, 1000);
  await type(20);
  for (let tries = 0; tries < 100 && (await played()) < 20; tries++) await sleep(100);
  assert.equal(await played(), 20);
  await page.unrouteAll();

  await sleep(300);
  await page.route(
    "**/moves",
    (route) => route.fulfill({ status: 500, json: { error: { code: "internal", message: "" } } }),
    { times: 1 },
  );
  await type(12);
  await says(page, "#connection", "Keys were not played");
  assert.equal(await played(), 20);
  await takesKeys(page);
  assert.equal((await answered(page, "**/moves", () => type(1))).moves, 21);
});

test("a move that is lost to a reload is owned up to", async (t) => {
  const site = await serve(t, browser);
  const game = await site.start({ player: "ada" });
  const page = await site.visit(`#play/${game.game}`);
  await shows(page, "#play-board", game.board);
  await page.route("**/moves", (route) => route.abort());
  await page.keyboard.press(ARROWS[legal(game)[0]]);
  await says(page, "#connection", "Reconnecting");
  await page.reload();
  await says(page, "#alert", "were not played");
});

test("a hidden daily offers no attempt, and a renamed player is still themselves", async (t) => {
  const site = await serve(t, browser, "--open");
  const page = await site.visit();
  await site.api(`games/${(await move(page, await claim(page, "ada"))).game}/finish`, {});
  await site.api(`games/${(await move(page, await startDaily(page))).game}/finish`, {});
  await site.api("entries/2", { hidden: true, reason: "a bot" }, "PATCH");
  await mode(page, "Daily");
  await says(page, "#question", "no attempt left");
  await page.click("#no");
  await says(page, "#finished-text", "a bot");
  await move(page, await playAgain(page));

  await site.api("players/ada", { player: "player 7" }, "PATCH");
  await page.click("nav >> text=Leaderboard");
  await says(page, "#own-place", "Your place: rank 1");
  await page.click("#who");
  await page.click("#sign-out");
  await agree(page);
  await page.click("nav >> text=Play");
  await page.locator("#join").waitFor();
});

test("the scores fit, and leave the name button free, on the smallest screens", async (t) => {
  const site = await serve(t, browser, "--open");
  const page = await site.visit();
  const game = await claim(page, "ada");
  await page.route(`**/games/${game.game}`, (route) => route.fulfill({ json: { ...game, score: 888_888 } }));
  await page.reload();
  await says(page, "#best", "888,888");
  for (const [width, height] of [
    [320, 568],
    [667, 320],
  ]) {
    await page.setViewportSize({ width, height });
    await photograph(page, `small-${width}`);
    const overflowing = () =>
      [...document.querySelectorAll("html, .scores div")].filter((it) => it.scrollWidth > it.clientWidth)
        .length;
    assert.equal(await page.evaluate(overflowing), 0);
    const [name, scores] = [
      await page.locator("#who").boundingBox(),
      await page.locator(".scores").boundingBox(),
    ];
    assert.ok(name.y + name.height <= scores.y);
  }
});

test("more rows come with current ranks, and only one's own row is marked as such", async (t) => {
  const site = await serve(t, browser, ...DEFAULT_LIMIT);
  for (let player = 1; player <= 30; player++) await site.enter({ player: `player ${player}` }, 2);
  const game = await site.start({ player: "guest\u2069\u202e" }, 1);
  const page = await site.visit(`#play/${game.game}`);
  await shows(page, "#play-board", game.board);
  await site.api(`games/${game.game}/finish`, {});
  await follow(page, "#leaderboard");
  await says(page, "#own-place", /^Your place as guest: rank/);
  await site.enter({ player: "newcomer" }, 12);
  await page.click("#more");
  await page.locator("#standings tr").nth(31).waitFor();
  assert.deepEqual([(await names(page))[0], new Set(await names(page)).size], ["newcomer", 32]);

  await page.click("text=newcomer");
  await says(page, ".result", "rank 1 of all time");
  await page.click(".run");
  await page.keyboard.press("ArrowRight");
  await says(page, ".run", "Play");
  await page.click(".result a");
  await says(page, "tr.found:not(.own)", "newcomer");
  await page.click("text=This month");
  await page.fill("#name-search", "GUEST");
  await page.keyboard.press("Enter");
  await says(page, "#standings:not(:has(tr + tr)) tr.own", "guest");
});

test("a challenge shows its state, and its results once it has closed", async (t) => {
  const site = await serve(t, browser);
  const page = await site.visit();
  for (const [year, terms, status] of [
    [2020, /^Closed on.*5×5.*signed results or a CSV/, "has closed"],
    [2999, /^Opens on/, "not opened"],
  ]) {
    const window = { opens_at: `${year}-01-01T00:00:00Z`, closes_at: `${year}-02-01T00:00:00Z` };
    await site.api(`challenges/c${year}`, { size: "5x5", ...window }, "PUT");
    await follow(page, `#leaderboard/challenge=c${year}`);
    await says(page, "#terms", terms);
    await says(page, "#standings-status", status);
    await photograph(page, `challenge-${year}`);
  }
});

test("every view offers to try again after a failure, and a link to its address refreshes it", async (t) => {
  const site = await serve(t, browser, "--open", ...DEFAULT_LIMIT);
  await site.enter({ player: "ada" });
  const { token } = await site.api("tokens", { name: "kim" });
  const page = await site.visit("#review");
  await page.fill("#token", token);
  await page.keyboard.press("Enter");
  await says(page, "#review-status", "nothing to review");
  const fail = (route) => route.fulfill({ status: 500, json: { error: { code: "internal", message: "" } } });
  const views = {
    play: "#join",
    "watch/1": ".viewer",
    "review/entry/1": ".curve",
    verify: ".valid",
    leaderboard: "#standings a",
  };
  for (const [hash, ready] of Object.entries(views)) {
    await page.route("**/v1/**", fail);
    await follow(page, `#${hash}`);
    if (hash === "verify")
      await page.fill("#log", '{"seed": "42", "moves": "D"}').then(() => page.click("#verify .primary"));
    const retry = page.locator(".retry:visible");
    await retry.waitFor();
    await page.unroute("**/v1/**", fail);
    await retry.click();
    await page.locator(ready).waitFor();
  }
  await site.enter({ player: "bob" });
  await page.click("nav >> text=Leaderboard");
  await says(page, "#standings", "bob");
});
