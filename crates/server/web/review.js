// The operator's Review page: a list of entries, a search, one entry or one player.

/** @import {Reviewed} from "./entry-card.js" */
import { allChallenges, get, Refusal, unless } from "./api.js";
import { find, Latest, make, nameOf } from "./dom.js";
import { entryCard } from "./entry-card.js";
import { tab } from "./memory.js";
import { asOperator, playerAddress } from "./moderation.js";
import { tell, withRetry } from "./notice.js";
import { playerCard } from "./player-card.js";
import { titleOf } from "./words.js";

const [kinds, cups] = [find("select", "review-kind"), find("select", "review-challenge")];
const [list, more] = [find("div", "review-list"), find("button", "review-more")];
const [status, searchField] = [find("p", "review-status"), find("input", "review-search")];
const listing = new Latest();
let reopen = () => {};

/**
 * @param {string} address Nothing, `search/TEXT`, `entry/NUMBER` or `player/NAME`.
 * @param {AbortSignal} visit
 */
export async function openReview(address, visit) {
  reopen = () => void openReview(address, visit);
  const signal = listing.begin(visit);
  const hasToken = tab.recall().token !== undefined;
  find("form", "token-form").hidden = hasToken;
  find("div", "review").hidden = !hasToken;
  find("div", "review-filters").hidden = address !== "";
  find("a", "review-all").hidden = address === "";
  list.replaceChildren();
  more.hidden = true;
  if (!hasToken) return find("input", "token").focus();

  await withRetry(status, async () => {
    if (!(await isOperator(signal))) {
      signOut();
      return tell("That is not an operator's token, or it was revoked.");
    }
    const [view, ...rest] = address.split("/");
    const subject = decodeURIComponent(rest.join("/"));
    searchField.value = view === "search" ? subject : "";
    list.replaceChildren();
    if (view === "search") return showMatches(subject, signal);
    if (view === "entry") return list.append(entryCard(await fetchEntry(subject, signal), signal));
    if (view !== "player")
      return Promise.all([showEntries(kinds.value + cups.value, "", signal), showChallenges(signal)]);
    list.append(await playerCard(subject, signal));
    await showEntries(`&player=${encodeURIComponent(subject)}`, "", signal);
  });
}

/**
 * Asks for what only an operator gets. Anyone may list entries.
 * @param {AbortSignal} signal
 */
async function isOperator(signal) {
  try {
    return Boolean(await get("actions?limit=1", asOperator(signal)));
  } catch (error) {
    if (error instanceof Refusal && ["unauthorized", "forbidden"].includes(error.code)) return false;
    throw error;
  }
}

/** @type {(id: string, signal: AbortSignal) => Promise<Reviewed>} */
const fetchEntry = (id, signal) => get(`entries/${encodeURIComponent(id)}`, asOperator(signal));

/** @param {AbortSignal} signal */
async function showChallenges(signal) {
  if (cups.length > 1) return;
  for (const cup of await allChallenges({}, signal)) {
    cups.append(
      make("option", { value: `&challenge=${cup.name}` }, titleOf({ ...cup, challenge: cup.name })),
    );
  }
}

/**
 * @param {string} filter
 * @param {string} after
 * @param {AbortSignal} signal
 */
async function showEntries(filter, after, signal) {
  more.hidden = true;
  /** @type {{entries: Reviewed[], next: string | null}} */
  const { entries, next } = await get(`entries?limit=10${filter}${after}`, asOperator(signal));
  list.append(...entries.map((entry) => entryCard(entry, signal)));
  if (list.childElementCount === 0) status.textContent = "There is nothing to review here.";
  more.hidden = next === null;
  more.onclick = () => withRetry(status, () => showEntries(filter, `&after=${next}`, signal));
}

/**
 * Shows the entry that a number or a link stands for, and the players with such a name.
 * @param {string} text
 * @param {AbortSignal} signal
 */
async function showMatches(text, signal) {
  const number = text.match(/(?:^#?|^entry |watch\/|entr(?:y|ies)\/)(\d+)(?:$|\/)/i)?.[1];
  const name = (text.includes("#leaderboard/") && new URLSearchParams(text).get("around")) || text;
  /** @type {[Reviewed | null, {players: string[]}]} */
  const [entry, { players }] = await Promise.all([
    number ? fetchEntry(number, signal).catch(unless("not_found")) : null,
    get(`players?search=${encodeURIComponent(name)}`, asOperator(signal)),
  ]);
  const links = players.map((player) =>
    make("li", {}, make("a", { href: playerAddress(player) }, nameOf(player))),
  );
  if (links.length > 0)
    list.append(make("ul", { className: "card matches", ariaLabel: "Players" }, ...links));
  if (entry) list.append(entryCard(entry, signal));
  if (list.childElementCount === 0) status.textContent = "No player and no entry matches that.";
}

function signOut() {
  tab.remember({ token: undefined });
  reopen();
}

find("form", "token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = find("input", "token");
  // Anything else could not go in a header.
  tab.remember({ token: field.value.match(/tp\w+/)?.[0] ?? "none" });
  field.value = "";
  tell("");
  reopen();
});
find("form", "review-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = searchField.value.trim();
  const address = text ? `#review/search/${encodeURIComponent(text)}` : "#review";
  if (location.hash === address) reopen();
  else location.hash = address;
});
find("button", "review-sign-out").addEventListener("click", signOut);
for (const filter of [kinds, cups]) filter.addEventListener("change", () => reopen());
