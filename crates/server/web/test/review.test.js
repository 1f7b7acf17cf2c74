// A moderator deals with a report.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { agree, claim, follow, launch, move, photograph, says, serve } from "./site.js";

const browser = await launch();
after(() => browser.close());

const press = (place, name) => place.getByRole("button", { name, exact: true }).first().click();

async function signedIn(site, hash = "#review") {
  const { token } = await site.api("tokens", { name: "kim" });
  const page = await site.visit(hash);
  await page.fill("#token", token);
  await page.keyboard.press("Enter");
  await page.locator("#review").waitFor();
  return page;
}

async function search(page, text) {
  await page.fill("#review-search", text);
  await page.keyboard.press("Enter");
}

test("a reported name is found by name, number or link, and is renamed, reserved and erased", async (t) => {
  const site = await serve(t, browser, "--open");
  for (const player of ["ada", "Rude/Name", "Rude/Name", "bob"]) await site.enter({ player }, 3);
  const page = await signedIn(site);
  await says(page, "#review-status", "nothing to review");
  for (const [text, entry] of [
    ["2", 2],
    [`${site.url}/#watch/4/7`, 4],
  ]) {
    await search(page, text);
    await says(page, "#review-list h2", `Entry ${entry}:`);
  }
  await follow(page, "#watch/3");
  await page.click("text=Review this entry");
  await says(page, "#review-list h2", "Entry 3:");

  await search(page, "rUDe");
  await page.click(".matches a");
  await says(page, ".player", /Classic 4×4: rank \d with \d+ points, 2 attempts/);
  await photograph(page, "player");
  await press(page, "Rename");
  await agree(page, "player 7");
  await says(page, "#question", "Reserve the old name?");
  await agree(page);
  await says(page, ".player h2", "player 7");
  assert.deepEqual((await site.api("reserved-names")).names, ["Rude/Name"]);

  await press(page, "Erase");
  await agree(page);
  await says(page, "#question", "Reserve the old name?");
  await page.click("#no");
  await says(page, "#alert", "erased");
  assert.deepEqual((await site.api("leaderboard")).standings.map(({ player }) => player).sort(), [
    "ada",
    "bob",
  ]);
});

test("a ban that is cancelled while offline is never made, and a real one shows on every card", async (t) => {
  const site = await serve(t, browser);
  for (let game = 0; game < 2; game++) await site.enter({ player: "eve" });
  const page = await signedIn(site, "#review/player/eve");
  await page.locator(".curve").nth(1).waitFor();
  const cut = (route) => route.abort();
  await page.route("**/v1/**", cut);
  await press(page, "Ban");
  await agree(page, "a bot");
  await says(page, "#connection", "Reconnecting");
  await page.click("#no");
  await page.unroute("**/v1/**", cut);
  await page.locator("#connection:empty").waitFor({ state: "attached" });
  await sleep(1200);
  assert.deepEqual((await site.api("bans")).players, []);

  await press(page.locator("article").last(), "Ban");
  await agree(page, "a bot");
  await says(page, ".player .state", "Banned: a bot");
  await page.locator(".state", { hasText: "Player banned" }).nth(1).waitFor();
  await press(page, "Lift ban");
  await page.locator(".state:empty").nth(2).waitFor({ state: "attached" });
});

test("only a flagged game has lucky moves, which mark their tile, and a double click clears once", async (t) => {
  const site = await serve(t, browser);
  for (const player of ["eve", "ada"]) await site.enter({ player }, 12);
  await site.flag(1);
  const page = await signedIn(site);
  await page.click("#review-list summary");
  await press(page, "Lucky move 5");
  const [row, col] = (await site.api("entries/1/history")).spawns[4];
  assert.match(await page.getAttribute(".marked", "style"), new RegExp(`--row: ${row}; --col: ${col}`));

  await page.getByRole("button", { name: "Clear flag" }).dblclick({ delay: 150 });
  await says(page, ".state", "Flag cleared");
  await sleep(300);
  assert.equal((await site.api("entries/1")).cleared, true);

  await search(page, "2");
  await says(page, "#review-list h2", "ada");
  await page.click("#review-list summary");
  await page.locator(".viewer").waitFor();
  assert.equal(await page.getByText("Lucky move").count(), 0);
});

test("a player's key is no sign-in, and shows its player why an entry is gone", async (t) => {
  const site = await serve(t, browser, "--open");
  const page = await site.visit();
  await site.api(`games/${(await move(page, await claim(page, "eve"))).game}/finish`, {});
  await site.api("entries/1", { hidden: true, reason: "too lucky" }, "PATCH");
  await page.click("#who");
  await says(page, "#not-counted", "Hidden: too lucky.");
  const link = await page.inputValue("#private-link");

  await follow(page, "#review/entry/1");
  await page.fill("#token", link);
  await page.keyboard.press("Enter");
  await says(page, "#alert", "not an operator's token");
  assert.ok(await page.isHidden("#review"));
});
