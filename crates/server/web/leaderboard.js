// The Leaderboard page.

/** @import {Challenge, Kind, Standing} from "./api.js" */
import { describe, get, leaderboardQuery } from "./api.js";
import { figure, find, make, moment, run } from "./dom.js";
import { recall } from "./memory.js";

const USUAL = { mode: "refereed", rules: "classic", size: "4x4", four_percent: 10 };

const choice = find("select", "leaderboard-choice");
const rows = find("tbody", "standings");
const more = find("button", "more");
/** @type {Challenge[]} */
let challenges = [];
/** @type {string | null} */
let next = null;

/** @param {string} query Names the leaderboard, as the API does. */
export async function openLeaderboard(query) {
  const [named, unnamed] = await Promise.all([get("challenges"), get("leaderboards")]);
  challenges = named.challenges;
  /** @type {Kind[]} */
  const kinds = [USUAL, ...unnamed.leaderboards];
  const labels = new Map(kinds.map((kind) => [leaderboardQuery(kind), describe(kind)]));
  for (const { name } of challenges) labels.set(`challenge=${name}`, `Challenge: ${name}`);
  if (query && !labels.has(query)) labels.set(query, [...new URLSearchParams(query).values()].join(" "));
  choice.replaceChildren(...Array.from(labels, ([value, label]) => make("option", { value }, label)));
  choice.value = query || leaderboardQuery(USUAL);
  await load(null);
}

/** @param {string | null} after */
async function load(after) {
  const query = choice.value;
  /** @type {{standings: Standing[], next: string | null}} */
  const page = await get(`leaderboard?${query}${after ? `&after=${after}` : ""}`);
  if (query !== choice.value || (after && after !== next)) return;
  const challenge = challenges.find(({ name }) => query === `challenge=${name}`);
  const sealed = challenge?.shared_seed === true && challenge.state !== "closed";
  const added = page.standings.map((standing) => row(standing, sealed));
  if (after) rows.append(...added);
  else rows.replaceChildren(...added);
  if (after) added[0]?.querySelector("a")?.focus();
  next = page.next;
  more.hidden = next === null;
  find("table", "standings-table").hidden = rows.rows.length === 0;
  find("p", "no-standings").hidden = rows.rows.length > 0;
  find("p", "leaderboard-about").textContent = [
    challenge
      ? `${describe(challenge)}, ${moment(challenge.opens_at)} to ${moment(challenge.closes_at)}.`
      : "",
    "Each player's best game.",
    sealed ? "All play one seed, so games can be watched once it closes." : "Choose a name to watch it.",
  ].join(" ");
}

/**
 * @param {Standing} standing
 * @param {boolean} sealed
 */
function row({ rank, player, entry, score, max_tile, attempts }, sealed) {
  const name = make("bdi", {}, sealed ? player : make("a", { href: `#watch/${entry}` }, player));
  const cells = [figure(rank), name, figure(score), `${max_tile}`, figure(attempts)];
  const className = player === recall().player ? "own" : "";
  return make("tr", { className }, ...cells.map((cell) => make("td", {}, cell)));
}

choice.addEventListener("change", () => {
  history.replaceState(null, "", `#leaderboard/${choice.value}`);
  void run(() => load(null));
});
more.addEventListener("click", () => run(() => load(next)));
