// The Leaderboard page. All that it shows follows from the address, so Back and links keep the place.

/** @import {Challenge, Kind, Standing} from "./api.js" */
import { allChallenges, classic, get, leaderboardQuery, standingOf, unless } from "./api.js";
import { find, make, nameOf } from "./dom.js";
import { browser } from "./memory.js";
import { run } from "./notice.js";
import { figure, isDaily, moment, titleOf } from "./words.js";

const PERIODS = { day: "Today", week: "This week", month: "This month", all: "All time" };

const [choice, rows] = [find("select", "leaderboard-choice"), find("tbody", "standings")];
const [more, status] = [find("button", "more"), find("p", "standings-status")];

/**
 * @param {string} address The API's query for the leaderboard, with any `period` and `around`.
 * @param {AbortSignal} signal
 */
export async function openLeaderboard(address, signal) {
  const asked = new URLSearchParams(address || leaderboardQuery(classic(browser.recall().size ?? "4x4")));
  const [period, around] = [asked.get("period") ?? "all", asked.get("around")];
  for (const name of ["period", "around"]) asked.delete(name);
  const [board, query] = [`${asked}`, `${asked}&period=${encodeURIComponent(period)}`];

  rows.replaceChildren();
  for (const part of [more, find("p", "own-place"), find("a", "to-top")]) part.hidden = true;
  find("p", "leaderboard-about").textContent = "";
  status.textContent = "Loading…";
  select(board);
  showPeriods(board, period);
  choice.onchange = () => (location.hash = `leaderboard/${choice.value}&period=${period}`);
  const fail = (/** @type {string} */ reason) => (status.textContent = reason);
  await Promise.all([
    run(() => showRows(query, around, signal), fail),
    run(() => showOwnPlace(query, browser.recall().player ?? around, signal), fail),
    showMenu(board, signal),
  ]);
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
 */
function showPeriods(board, chosen) {
  const links = find("nav", "periods");
  if (links.childElementCount === 0)
    links.append(...Object.values(PERIODS).map((text) => make("a", {}, text)));
  for (const [index, period] of Object.keys(PERIODS).entries()) {
    const href = `#leaderboard/${board}&period=${period}`;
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
  const challenge = cups.find((cup) => leaderboardQuery(cup) === board);
  const terms = challenge ? `${termsOf(challenge)} ` : "";
  find("p", "leaderboard-about").textContent =
    `${terms}Each player's best game; choose a name to watch it. Days begin at midnight UTC.`;
}

/** @param {Challenge} challenge */
const termsOf = (challenge) =>
  `${titleOf({ ...challenge, challenge: null })}, from ${moment(challenge.opens_at)} to ${moment(challenge.closes_at)}.`;

/**
 * @param {string} query
 * @param {string | null} around
 * @param {AbortSignal} signal
 */
async function showRows(query, around, signal) {
  /** @type {string | null} */
  let next = null;
  const append = (/** @type {{standings: Standing[], next: string | null}} */ page) => {
    const added = page.standings.map((standing) => row(standing, around ?? browser.recall().player));
    rows.append(...added);
    next = page.next;
    Object.assign(more, { hidden: next === null, disabled: false });
    return added;
  };
  const fetchPage = (from = "") => get(`leaderboard?${query}${from}`, { signal });
  const own = around && (await fetchPage(`&around=${encodeURIComponent(around)}`).catch(unless("not_found")));
  const first = own || (await fetchPage());
  append(first);
  status.textContent = first.standings.length === 0 ? "No finished game here yet. Be the first!" : "";
  Object.assign(find("a", "to-top"), {
    hidden: !(first.standings[0]?.rank > 1),
    href: `#leaderboard/${query}`,
  });

  const keepPlace = () => history.replaceState({ rows: rows.rows.length, scroll: scrollY }, "");
  more.onclick = () =>
    run(async () => {
      more.disabled = true;
      const page = await fetchPage(`&after=${next}`).finally(() => (more.disabled = false));
      append(page)[0]?.querySelector("a")?.focus();
      keepPlace();
    });
  document.addEventListener("click", keepPlace, { signal });

  const kept = history.state;
  while (next !== null && rows.rows.length < kept?.rows) append(await fetchPage(`&after=${next}`));
  if (kept) scrollTo(0, kept.scroll);
  else if (own) rows.querySelector(".own")?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {string} query
 * @param {string | null} player
 * @param {AbortSignal} signal
 */
async function showOwnPlace(query, player, signal) {
  if (!player) return;
  const standing = await standingOf(query, player, signal);
  const place = find("p", "own-place");
  const whose = player === browser.recall().player ? ["Your place: "] : [nameOf(player), ": "];
  const href = `#leaderboard/${query}&around=${encodeURIComponent(player)}`;
  const where = standing
    ? make("a", { href }, `rank ${figure(standing.rank)}, with ${figure(standing.score)}`)
    : "none yet";
  place.replaceChildren(...whose, where);
  place.hidden = false;
}

/**
 * @param {Standing} standing
 * @param {string | undefined} own
 */
function row({ rank, player, entry, score, max_tile, attempts }, own) {
  const tile = make("span", { className: "chip" }, `${max_tile}`);
  tile.dataset.value = `${max_tile}`;
  const name = make("a", { href: `#watch/${entry}` }, nameOf(player));
  const cells = [figure(rank), name, figure(score), tile, figure(attempts)];
  return make("tr", { className: player === own ? "own" : "" }, ...cells.map((cell) => make("td", {}, cell)));
}
