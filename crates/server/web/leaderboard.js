// The Leaderboard page. All that it shows follows from the address, so Back and links keep the place.

/** @import {Challenge, Kind, Standing} from "./api.js" */
import { fetchPlayer } from "./account.js";
import { allChallenges, classic, get, leaderboardQuery, standingOf, unless } from "./api.js";
import { find, make, nameOf } from "./dom.js";
import { browser } from "./memory.js";
import { withRetry } from "./notice.js";
import { figure, isDaily, moment, titleOf } from "./words.js";

const PERIODS = { day: "Today", week: "This week", month: "This month", all: "All time" };
const ROWS_AT_ONCE = 25;
const MOST_ROWS_A_REQUEST = 100;
/** What an empty table says, by the state of its challenge. */
const NO_ROWS = {
  open: "No finished game here yet. Be the first!",
  coming: "This challenge has not opened yet.",
  closed: "This challenge has closed, and no game counts here.",
};

const [choice, rows] = [find("select", "leaderboard-choice"), find("tbody", "standings")];
const [more, status] = [find("button", "more"), find("p", "standings-status")];

/**
 * @typedef {object} Listing
 * @property {string} board The API's query for the leaderboard.
 * @property {string} query The same with the period.
 * @property {string | null} around A player to show.
 * @property {string | null} search A part of the names to show.
 * @property {AbortSignal} signal
 */

/**
 * @param {string} address The API's query for the leaderboard, with any `period`, `around` and `search`.
 * @param {AbortSignal} signal
 */
export async function openLeaderboard(address, signal) {
  const asked = new URLSearchParams(address || leaderboardQuery(classic(browser.recall().size ?? "4x4")));
  const [period, around, search] = [asked.get("period") ?? "all", asked.get("around"), asked.get("search")];
  for (const name of ["period", "around", "search"]) asked.delete(name);
  const [board, query] = [`${asked}`, `${asked}&period=${encodeURIComponent(period)}`];
  const listing = { board, query, around, search, signal };

  rows.replaceChildren();
  for (const part of [more, find("p", "own-place"), find("a", "to-top")]) part.hidden = true;
  find("p", "terms").textContent = "";
  select(board);
  const who = `${new URLSearchParams({ ...(around && { around }), ...(search && { search }) })}`;
  showPeriods(board, period, who && `&${who}`);
  choice.onchange = () => (location.hash = `leaderboard/${choice.value}&period=${period}`);
  const field = Object.assign(find("input", "name-search"), { value: search ?? "" });
  find("form", "name-form").onsubmit = (event) => {
    event.preventDefault();
    const text = field.value.trim();
    location.hash = `leaderboard/${query}${text && `&search=${encodeURIComponent(text)}`}`;
  };

  const kept = history.state;
  const keepPlace = () => history.replaceState({ rows: rows.rows.length, scroll: scrollY }, "");
  document.addEventListener("click", keepPlace, { signal });
  more.onclick = () => {
    const shown = rows.rows.length;
    more.disabled = true;
    void withRetry(status, async () => {
      await showTable(listing, shown + ROWS_AT_ONCE).finally(() => (more.disabled = false));
      rows.rows[shown]?.querySelector("a")?.focus();
      keepPlace();
    });
  };
  await withRetry(status, async () => {
    await Promise.all([showTable(listing, kept?.rows || ROWS_AT_ONCE), showMenu(board, signal)]);
    if (kept) scrollTo(0, kept.scroll);
    else rows.querySelector(".found")?.scrollIntoView({ block: "nearest" });
  });
}

/** @param {string} board */
function select(board) {
  choice.value = board;
  if (choice.value === board) return;
  const label = [...new URLSearchParams(board).values()].join(" ");
  choice.append(make("option", { value: board, selected: true }, label));
}

/**
 * @param {string} board
 * @param {string} chosen
 * @param {string} who The rest of the address.
 */
function showPeriods(board, chosen, who) {
  const links = find("nav", "periods");
  if (links.childElementCount === 0)
    links.append(...Object.values(PERIODS).map((text) => make("a", {}, text)));
  for (const [index, period] of Object.keys(PERIODS).entries()) {
    const href = `#leaderboard/${board}&period=${period}${who}`;
    Object.assign(links.children[index], { href, ariaCurrent: period === chosen ? "page" : null });
  }
}

/**
 * @param {string} board
 * @param {AbortSignal} signal
 */
async function showMenu(board, signal) {
  const [challenges, { leaderboards }] = await Promise.all([
    allChallenges({}, signal),
    get("leaderboards", { signal }),
  ]);
  const cups = challenges.map((challenge) => ({ ...challenge, challenge: challenge.name }));
  const past = cups.filter(({ state }) => state === "closed");
  /** @type {Record<string, Kind[]>} */
  const groups = {
    Boards: [classic("4x4"), classic(browser.recall().size ?? "4x4"), ...leaderboards],
    Challenges: cups.filter(({ state }) => state !== "closed").reverse(),
    "Past challenges": past.filter(({ name }) => !isDaily(name)),
    "Past dailies": past.filter(({ name }) => isDaily(name)),
  };
  const menu = Object.entries(groups).flatMap(([label, kinds]) => {
    const titles = new Map(kinds.map((kind) => [leaderboardQuery(kind), titleOf(kind)]));
    const options = Array.from(titles, ([value, title]) => make("option", { value }, title));
    return options.length > 0 ? make("optgroup", { label }, ...options) : [];
  });
  // Replacing the options would close the menu under the user's hand.
  if (menu.map((group) => group.textContent).join("") !== choice.textContent) choice.replaceChildren(...menu);
  select(board);
}

/**
 * Shows at least `count` rows. All are fetched anew, since the ranks of those on show may have changed.
 * @param {Listing} listing
 * @param {number} count
 */
async function showTable(listing, count) {
  const { board, query, around, search, signal } = listing;
  const name = new URLSearchParams(board).get("challenge");
  const [{ standings, next }, challenge, own] = await Promise.all([
    fetchRows(listing, count),
    name ? get(`challenges/${encodeURIComponent(name)}`, { signal }) : null,
    findOwn(query, signal),
  ]);
  rows.replaceChildren(...standings.map((standing) => row(standing, own?.player, around)));
  more.hidden = next === null;
  Object.assign(find("a", "to-top"), {
    hidden: !search && !(standings[0]?.rank > 1),
    href: `#leaderboard/${query}`,
  });
  if (challenge) showTerms(challenge);
  if (own) showOwnPlace(query, own);
  const state = /** @type {keyof typeof NO_ROWS} */ (challenge?.state ?? "open");
  if (standings.length === 0)
    status.textContent = search ? "Nobody here has a name like that." : NO_ROWS[state];
}

/**
 * @param {Listing} listing
 * @param {number} count
 * @returns {Promise<{standings: Standing[], next: string | null}>}
 */
async function fetchRows({ query, around, search, signal }, count) {
  const fetchPage = (from = "", limit = count) =>
    get(`leaderboard?${query}${from}&limit=${Math.min(limit, MOST_ROWS_A_REQUEST)}`, { signal });
  if (search) return fetchPage(`&search=${encodeURIComponent(search)}`, MOST_ROWS_A_REQUEST);
  const found =
    around &&
    (await fetchPage(`&around=${encodeURIComponent(around)}`, ROWS_AT_ONCE).catch(unless("not_found")));
  let { standings, next } = found || (await fetchPage());
  while (next !== null && standings.length < count) {
    const page = await fetchPage(`&after=${next}`, count - standings.length);
    [standings, next] = [[...standings, ...page.standings], page.next];
  }
  return { standings, next };
}

/**
 * This browser's player, or the one whom the operator invited in it, with their place if they have one.
 * @param {string} query
 * @param {AbortSignal} signal
 */
async function findOwn(query, signal) {
  const names = [(await fetchPlayer(signal))?.player, browser.recall().guest];
  const places = await Promise.all(
    names.flatMap((player) =>
      player ? standingOf(query, player, signal).then((standing) => ({ player, standing })) : [],
    ),
  );
  return places.find(({ standing }) => standing) ?? places.at(0);
}

/**
 * @param {string} query
 * @param {{player: string, standing: Standing | undefined}} own
 */
function showOwnPlace(query, { player, standing }) {
  const href = `#leaderboard/${query}&around=${encodeURIComponent(player)}`;
  const where = standing
    ? make("a", { href }, `rank ${figure(standing.rank)}, with ${figure(standing.score)}`)
    : "none yet";
  const name = player === browser.recall().player ? [] : [" as ", nameOf(player)];
  find("p", "own-place").replaceChildren("Your place", ...name, ": ", where);
  find("p", "own-place").hidden = false;
}

/** @param {Challenge} challenge */
function showTerms(challenge) {
  const { name, state, opens_at, closes_at, bots } = challenge;
  const when =
    {
      coming: `Opens on ${moment(opens_at)}, and closes on ${moment(closes_at)}.`,
      open: `Open until ${moment(closes_at)}.`,
    }[state] ?? `Closed on ${moment(closes_at)}.`;
  const href = `v1/challenges/${name}/results`;
  const results = [
    " Download the ",
    make("a", { href }, "signed results"),
    " or a ",
    make("a", { href: `${href}?format=csv` }, "CSV"),
    ".",
  ];
  const rules = ` ${titleOf({ ...challenge, challenge: null })}.${bots ? " Bots may play." : ""}`;
  find("p", "terms").replaceChildren(make("b", {}, when), rules, ...(state === "closed" ? results : []));
}

/**
 * @param {Standing} standing
 * @param {string | undefined} own
 * @param {string | null} found The player that the address asks for.
 */
function row({ rank, player, entry, score, max_tile, attempts }, own, found) {
  const tile = make("span", { className: "chip" }, `${max_tile}`);
  tile.dataset.value = `${max_tile}`;
  const name = make("a", { href: `#watch/${entry}` }, nameOf(player));
  const cells = [figure(rank), name, figure(score), tile, figure(attempts)];
  const line = make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
  line.classList.toggle("own", player === own);
  line.classList.toggle("found", player === found);
  return line;
}
