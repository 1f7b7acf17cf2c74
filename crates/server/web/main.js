// Shows the page that the address names. To leave a page aborts its requests, so that no late answer
// is shown under another address.

import { account, signIn } from "./account.js";
import { Latest } from "./dom.js";
import { openLeaderboard } from "./leaderboard.js";
import { dismissAll, run } from "./notice.js";
import { openPlay } from "./play.js";
import { openReview } from "./review.js";
import { openWatch } from "./watch.js";
import "./verify.js";

/** @type {Map<string, (rest: string, signal: AbortSignal) => Promise<void>>} */
const PAGES = new Map([
  ["play", openPlay],
  ["leaderboard", openLeaderboard],
  ["watch", openWatch],
  ["verify", async () => {}],
  ["review", openReview],
]);

const TITLE = document.title;
const visits = new Latest();

async function route() {
  const signal = visits.begin();
  const [asked, ...parts] = location.hash.slice(1).split("/");
  const name = PAGES.has(asked) ? asked : "play";
  dismissAll();
  document.title = TITLE;
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
  }
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== `${name}-page`;
  scrollTo(0, 0);
  if (asked === "key") {
    history.replaceState(null, "", "#play");
    await run(() => signIn(parts.join("/"), signal));
    signal.throwIfAborted();
  }
  await PAGES.get(name)?.(name === asked ? parts.join("/") : "", signal);
}

// The leaderboard does it, once its rows are back.
history.scrollRestoration = "manual";
addEventListener("hashchange", () => run(route));
document.addEventListener("click", ({ target }) => {
  // A link to the current address changes nothing by itself.
  if (target instanceof Element && target.closest("a")?.href === location.href) void run(route);
});
account.addEventListener("change", () => run(route));
void run(route);
