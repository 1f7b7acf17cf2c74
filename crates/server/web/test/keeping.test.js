// No game and no name is lost: not to a reload, another tab, another browser or a lost answer.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  agree,
  answered,
  claim,
  follow,
  hold,
  launch,
  move,
  photograph,
  playAgain,
  says,
  serve,
  shows,
} from "./site.js";

const browser = await launch();
after(() => browser.close());

const mode = (page, name) => page.locator("#modes button", { hasText: name }).click();

async function startDaily(page) {
  await mode(page, "Daily");
  await says(page, "#question", "one attempt today");
  return answered(page, "**/v1/games", () => agree(page));
}

test("a private link brings name, best and open games to another browser, until signing out", async (t) => {
  const site = await serve(t, browser, "--open");
  const page = await site.visit();
  let game = await claim(page, "ada");
  while (game.score === 0) game = await move(page, game);
  await page.click("#start");
  const next = await move(page, await answered(page, "**/v1/games", () => agree(page)));
  await page.click("#who");
  const link = await page.inputValue("#private-link");
  await photograph(page, "account");

  const other = await site.visit(new URL(link).hash);
  await shows(other, "#play-board", next.board);
  await says(other, "#best", `${Math.max(game.score, next.score)}`);
  assert.equal(await other.textContent("#who"), "ada");
  assert.ok(!other.url().includes("tpplayer"));
  await other.click("#who");
  await other.click("#sign-out");
  await agree(other);
  await other.locator("#join").waitFor();
  await other.reload();
  await other.click("#join");
  await agree(other, "ADA");
  await says(other, "#question-fault", "paste your private link");
  await agree(other, link);
  await shows(other, "#play-board", next.board);
});

test("a claim whose answer is lost is made good, even after a reload", async (t) => {
  const site = await serve(t, browser, "--open");
  const page = await site.visit();
  const answer = await hold(page, "**/v1/players");
  await page.click("#join");
  await agree(page, "ada");
  await answer.reached;
  assert.equal((await answered(page, "**/v1/games", () => page.reload())).player, "ada");
});

test("the daily is named, outlives a reload as it starts, and is not ended unasked", async (t) => {
  const site = await serve(t, browser, "--open");
  const page = await site.visit();
  await claim(page, "ada");
  const answer = await hold(page, "**/v1/games");
  await mode(page, "Daily");
  await says(page, "#question", "one attempt today");
  await photograph(page, "daily");
  await agree(page);
  const opening = await answer.reached;
  await page.reload();
  await says(page, "#game-title", "Daily challenge");
  const daily = await move(page, opening);

  await says(page, "#start", "Play Classic 4×4");
  await page.click("#start");
  await says(page, "#game-title", "Classic 4×4");
  await says(page, "#open-games", "Daily challenge");
  await mode(page, "Daily");
  await shows(page, "#play-board", daily.board);
  await page.click("#finish");
  await says(page, "#question", "uses up this attempt");
  await agree(page);
  await says(page, "#finished", /The next daily opens in \d+ (h|min)/);
  await says(page, "#again", "Play Classic 4×4");
  await mode(page, "Daily");
  await says(page, "#question", /You have played this one.*next daily opens/);
});

test("nothing in an older tab, and no invitation, puts the game in play out of reach", async (t) => {
  const site = await serve(t, browser, "--open");
  const older = await site.visit();
  const first = await claim(older, "ada");
  const newer = await site.openTab(older.context());
  await shows(newer, "#play-board", first.board);
  const daily = await move(newer, await startDaily(newer));

  await move(older, first);
  await older.click("#finish");
  await agree(older);
  await playAgain(older);
  await newer.reload();
  await shows(newer, "#play-board", daily.board);

  const invitation = await site.start({ player: "staff", size: "3x3" }, 1);
  await follow(newer, `#play/${invitation.game}`);
  await says(newer, "#game-title", "staff");
  await newer.locator("#open-games button", { hasText: "Daily" }).click();
  await shows(newer, "#play-board", daily.board);
  await newer.locator("#open-games button", { hasText: "staff" }).click();
  await shows(newer, "#play-board", invitation.board);
});

test("a late answer for one game is not drawn on another", async (t) => {
  const site = await serve(t, browser);
  const [first, second] = [
    await site.start({ player: "ada" }),
    await site.start({ player: "bob", size: "3x3" }),
  ];
  const page = await site.visit(`#play/${first.game}`);
  await shows(page, "#play-board", first.board);
  const answer = await hold(page, "**/moves");
  for (const key of "asd") await page.keyboard.press(key);
  await answer.reached;
  await follow(page, `#play/${second.game}`);
  await shows(page, "#play-board", second.board);
  answer.release();
  await move(page, second);
  await says(page, "#game-title", "bob");
});

test("an invited browser can pick a name, whose best and size are its own", async (t) => {
  const site = await serve(t, browser, "--open");
  const invitation = await site.start({ player: "staff", size: "5x5" }, 9);
  await site.enter({ player: "rival", size: "5x5" }, 9);
  const page = await site.visit(`#play/${invitation.game}`);
  await shows(page, "#play-board", invitation.board);
  await mode(page, "5×5");
  const game = await answered(page, "**/v1/games", () => agree(page, "ada"));
  assert.deepEqual([game.player, await page.textContent("#best")], ["ada", "0"]);

  for (const { game: id } of [game, invitation]) await site.api(`games/${id}/finish`, {});
  const later = await site.openTab(page.context());
  await says(later, "#game-title", "Classic 5×5");
  await says(later, '#modes [aria-pressed="true"]', "5×5");
});
