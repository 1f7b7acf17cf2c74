// What the server says that this browser can play.

/** @import {Challenge, Game, Kind, Player} from "./api.js" */
import { fetchPlayer } from "./account.js";
import { allChallenges, get, leaderboardQuery, unless } from "./api.js";
import { isOpen } from "./match.js";
import { browser, tab } from "./memory.js";

/** What the server last said. */
export const lobby = {
  takesVisitors: false,
  me: /** @type {Player | null} */ (null),
  /** The open games, oldest first. */
  games: /** @type {Game[]} */ ([]),
  /** The challenges that a visitor can enter now. */
  challenges: /** @type {Challenge[]} */ ([]),
};

/**
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<Game | null>}
 */
export const fetchGame = (id, signal) =>
  get(`games/${encodeURIComponent(id)}`, { signal }).catch(unless("not_found"));

/** @param {AbortSignal} signal */
export async function refreshLobby(signal) {
  const [{ open }, all, me] = await Promise.all([
    get("server", { signal }),
    allChallenges({ state: "open" }, signal),
    fetchPlayer(signal),
  ]);
  const own = me?.games ?? [];
  const invited = await fetchInvited(own, signal);
  const challenges = all.filter(({ mode, visitors }) => mode === "refereed" && visitors);
  Object.assign(lobby, { takesVisitors: open, me, games: [...invited, ...own], challenges });
}

/**
 * The open games that were shown in this browser, and are not among its player's.
 * @param {Game[]} own
 * @param {AbortSignal} signal
 */
async function fetchInvited(own, signal) {
  const { begun = {}, game: kept } = browser.recall();
  const ids = [...new Set([...Object.keys(begun), ...(kept ? [kept] : [])])];
  const others = ids.filter((id) => !own.some(({ game }) => game === id));
  const games = await Promise.all(others.map((id) => fetchGame(id, signal)));
  const open = games.flatMap((game) => (game && isOpen(game) ? game : []));
  const isDone = (/** @type {string} */ id) =>
    others.includes(id) && id !== tab.recall().game && !open.some(({ game }) => game === id);
  // Another tab may have begun a game meanwhile.
  const left = Object.entries(browser.recall().begun ?? {}).filter(([id]) => !isDone(id));
  browser.remember({ begun: Object.fromEntries(left), game: kept && !isDone(kept) ? kept : undefined });
  return open;
}

/** @param {Game} ended */
export function dropFromLobby(ended) {
  lobby.games = lobby.games.filter(({ game }) => game !== ended.game);
}

/** @param {Game} game */
export const isOwn = (game) => game.player === lobby.me?.player;

/**
 * Whether it is this player's, and costs no attempt at a challenge.
 * @param {Game} game
 */
export const isOrdinary = (game) => isOwn(game) && !game.challenge;

/**
 * The player's open game of a kind.
 * @param {Kind} kind
 */
export const openGameOf = (kind) =>
  lobby.games.findLast((game) => isOwn(game) && leaderboardQuery(game) === leaderboardQuery(kind));

/**
 * Whether there is anything to lose in a game: a move, an attempt or an invitation.
 * @param {Game} game
 */
export const isBegun = (game) => game.moves > 0 || !isOrdinary(game);

/**
 * Every attempt counts, even one whose entry is hidden.
 * @param {Challenge} challenge
 */
export function attemptsLeft({ name, max_attempts }) {
  const used = lobby.me?.attempts.find(({ challenge }) => challenge === name)?.attempts ?? 0;
  return (max_attempts ?? Infinity) - used;
}
