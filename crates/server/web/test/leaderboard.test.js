// The Leaderboard, Watch and Review pages.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { MARKUP, agree, claim, follow, hold, launch, move, photograph, says, serve, shows } from "./site.js";

const browser = await launch();
after(() => browser.close());

test("every challenge is in the menus, however many there are", async (t) => {
  const site = await serve(t, browser, "--open");
  const create = (name, terms) => site.api(`challenges/${name}`, terms, "PUT");
  await create("old", { opens_at: "2020-01-01T00:00:00Z", closes_at: "2020-02-01T00:00:00Z" });
  for (let cup = 0; cup < 105; cup++)
    await create(`cup-${cup}`, { closes_at: "2999-01-01T00:00:00Z", visitors: false });
  const page = await site.visit();
  await says(page, "#modes", "Daily");
  await page.click("nav >> text=Leaderboard");
  for (const text of ["Daily challenge", "Challenge: old", "Challenge: cup-0"])
    await says(page, "#leaderboard-choice", text);
});

test("no board's rows show under another's name, when answers are late or fail", async (t) => {
  const site = await serve(t, browser);
  for (const size of ["4x4", "3x3", "5x5"]) await site.enter({ player: `on ${size}`, size });
  const page = await site.visit("#leaderboard");
  await says(page, "#standings", "on 4x4");
  const late = await hold(page, /leaderboard\?.*3x3/);
  await page.selectOption("#leaderboard-choice", { label: "Classic 3×3" });
  await late.reached;
  assert.equal(await page.textContent("#standings"), "");
  await page.selectOption("#leaderboard-choice", { label: "Classic 5×5" });
  await says(page, "#standings", "on 5x5");
  late.release();
  await page.waitForTimeout(300);
  assert.deepEqual(await page.locator("#standings a").allTextContents(), ["on 5x5"]);

  await page.route(/leaderboard\?/, (route) =>
    route.fulfill({ status: 500, json: { error: { code: "internal", message: "" } } }),
  );
  await page.selectOption("#leaderboard-choice", { label: "Classic 4×4" });
  await says(page, "#standings-status", "went wrong");
  assert.equal(await page.textContent("#standings"), "");
});

test("a player finds their place in each period, and Back keeps the place in the list", async (t) => {
  const site = await serve(t, browser, "--open");
  for (let player = 1; player <= 55; player++)
    await site.enter({ player: `player ${player}` }, 4 + (player % 9));
  const page = await site.visit();
  await site.api(`games/${(await move(page, await claim(page, "ada"))).game}/finish`, {});
  await page.click("nav >> text=Leaderboard");
  await says(page, "#own-place", "Your place: rank 56");
  await photograph(page, "leaderboard");
  await Promise.all([page.waitForRequest(/period=week/), page.click("text=This week")]);
  await page.click("#more");
  await page.locator("#standings a").nth(45).scrollIntoViewIfNeeded();
  const scroll = await page.evaluate(() => scrollY);
  await page.locator("#standings a").nth(45).click();
  await page.locator(".viewer").waitFor();
  await page.goBack();
  await page.locator("#standings tr").nth(49).waitFor();
  assert.ok(scroll > 500 && (await page.evaluate(() => scrollY)) === scroll);
  await says(page, "#periods [aria-current]", "This week");
  await page.click("#own-place a");
  await says(page, "tr.own", "56ada");
});

test("Watch shows the entry that its address names, and its link has the move", async (t) => {
  const site = await serve(t, browser);
  const [, bob] = [
    await site.enter({ player: "ada" }, 2),
    await site.enter({ player: "bob", size: "5x5" }, 5),
  ];
  const page = await site.visit("#verify", { permissions: ["clipboard-read", "clipboard-write"] });
  const late = await hold(page, "**/entries/1/history");
  await follow(page, "#watch/1");
  await late.reached;
  await follow(page, "#watch/2");
  await says(page, "#watch-player", "bob");
  late.release();
  await page.waitForTimeout(300);
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowRight");
  await page.waitForURL("**/#watch/2/3");
  await page.click("text=Share this move");
  await says(page, "#alert", "copied");
  const text = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(text, `${site.url}/#watch/2/3`);

  const friend = await site.visit("#watch/2/3");
  await says(friend, "#watch-page", new RegExp(`bob${bob.score} pointsClassic 5×5.*Move 3 of ${bob.moves}`));
  await shows(friend, ".result .board", bob.board);
  await site.enter({ player: "eve", challenge: "daily" }, 1);
  await follow(friend, "#watch/3");
  await says(friend, "#watch-page", /eve.*the moves are shown from/);
  await follow(friend, "#watch/9");
  await says(friend, "#watch-page", /^There is nothing here/);
});

test("Watch does not take back an address that the user has just gone to", async (t) => {
  const site = await serve(t, browser);
  await site.enter({ player: "ada" }, 2);
  await site.enter({ player: "bob" }, 2);
  const page = await site.visit("#watch/2");
  await says(page, ".caption", "Move 0");
  // The timer that writes the move into the address fires before the page hears of the new address.
  await page.evaluate(() => {
    const { setTimeout } = window;
    const timers = [];
    window.setTimeout = (callback) => timers.push(callback);
    document.querySelector("[aria-label='Next move']").click();
    window.setTimeout = setTimeout;
    location.hash = "#watch/1";
    for (const fire of timers) fire();
  });
  assert.equal(await page.evaluate(() => location.hash), "#watch/1");
  await says(page, "#watch-player", "ada");
});

test("the operator reviews a flag, and hides, clears and bans, and undoes each", async (t) => {
  const site = await serve(t, browser);
  const { token } = await site.api("tokens", { name: "kim" });
  const { entry, moves } = await site.enter({ player: MARKUP }, 12);
  await site.flag(entry);
  const page = await site.visit("#review");
  const signIn = (text) => page.fill("#token", text).then(() => page.keyboard.press("Enter"));
  await signIn("tptoken_0");
  await says(page, "#alert", "not an operator's token");
  await signIn(token);
  await says(page, "#review-list h2", MARKUP);
  assert.equal((await page.getAttribute(".curve polyline", "points")).split(" ").length, moves + 1);
  await page.click("#review-list summary");
  await says(page, ".caption", `Move 0 of ${moves}`);
  await photograph(page, "review");

  const state = async () => {
    const { hidden, cleared, banned } = await site.api(`entries/${entry}`);
    return [hidden, cleared, banned];
  };
  const press = (name) => page.locator("#review-list").getByRole("button", { name, exact: true }).click();
  await press("Hide");
  await agree(page, "undo");
  await says(page, ".state", "Hidden: undo");
  await press("Clear flag");
  await says(page, ".state", "Flag cleared");
  await press("Ban");
  await agree(page, "again");
  await says(page, ".state", "Player banned");
  assert.deepEqual(await state(), [true, true, true]);
  for (const [undo, left] of [
    ["Restore", /^Flag/],
    ["Flag again", /^Player/],
  ]) {
    await press(undo);
    await says(page, ".state", left);
  }
  await press("Lift ban");
  await page.locator(".state:empty").waitFor({ state: "attached" });
  assert.deepEqual(await state(), [false, false, false]);
});
