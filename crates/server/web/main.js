// Shows the page that the address names: #play, #leaderboard, #watch/ENTRY or #verify.

import { run } from "./dom.js";
import { openLeaderboard } from "./leaderboard.js";
import { openPlay } from "./play.js";
import { openWatch } from "./watch.js";
import "./verify.js";

/** @type {Map<string, (rest: string) => Promise<void>>} */
const PAGES = new Map([
  ["play", openPlay],
  ["leaderboard", openLeaderboard],
  ["watch", openWatch],
  ["verify", async () => {}],
]);

async function route() {
  const [asked, rest = ""] = location.hash.slice(1).split("/");
  const name = PAGES.has(asked) ? asked : "play";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
  }
  // The Watch page shows itself, once it has a game.
  for (const section of document.querySelectorAll("section")) {
    section.hidden = section.id !== `${name}-page` || name === "watch";
  }
  await PAGES.get(name)?.(rest);
}

addEventListener("hashchange", () => run(route));
void run(route);
