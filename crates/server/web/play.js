// The Play page: which game is on the board. The server says which are open, and none is ever
// ended but by its player.

/** @import {Challenge, Game, Kind, Player} from "./api.js" */
import { askForName, fetchPlayer } from "./account.js";
import {
  allChallenges,
  classic,
  get,
  isLineLost,
  leaderboardQuery,
  newRequestId,
  post,
  unless,
} from "./api.js";
import { find, Latest, make, nameOf } from "./dom.js";
import { onDirection } from "./input.js";
import { showLeaders } from "./leaders.js";
import { isOpen } from "./match.js";
import { browser, tab } from "./memory.js";
import { ask, run, tell } from "./notice.js";
import { currentMatch, showGame, showNoGame } from "./table.js";
import { counted, isDaily, moment, nextDaily, titleOf } from "./words.js";

const SIZES = ["4x4", "3x3", "5x5", "6x6"];

/**
 * @typedef {object} Lobby What the server last said.
 * @property {boolean} takesVisitors
 * @property {Player | null} me
 * @property {Game[]} games The open ones, oldest first.
 * @property {Challenge[]} challenges Those that a visitor can enter now.
 */

/** @type {Lobby} */
let lobby = { takesVisitors: false, me: null, games: [], challenges: [] };
/** Lasts while the page is shown. */
let visit = AbortSignal.abort();
const choosing = new Latest();

const usualKind = () => classic(SIZES.find((size) => size === browser.recall().size) ?? SIZES[0]);

/**
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<Game | null>}
 */
const fetchGame = (id, signal) =>
  get(`games/${encodeURIComponent(id)}`, { signal }).catch(unless("not_found"));

/**
 * @param {string} invitation The id of a game that the operator started, or nothing.
 * @param {AbortSignal} signal
 */
export async function openPlay(invitation, signal) {
  visit = signal;
  if (invitation) history.replaceState(null, "", "#play");
  const id = invitation || tab.recall().game;
  if (invitation) tab.remember({ game: invitation });
  const choice = choosing.begin(signal);
  const match = currentMatch();
  if (match && match.game.game === id) {
    await Promise.all([match.refresh(), refreshLobby(choice)]);
    return;
  }
  showNoGame(false);
  find("div", "welcome").hidden = find("div", "closed").hidden = true;
  const [asked] = await Promise.all([id ? fetchGame(id, choice) : null, refreshLobby(choice)]);
  if (invitation && !asked) tell("That link leads to no game on this server.");
  const game = asked ?? lobby.games.at(-1);
  if (game) return show(game);
  if (lobby.takesVisitors && lobby.me && !lobby.me.banned) return start(usualKind(), choice);
  showNoGame(true);
  find("div", lobby.takesVisitors ? "welcome" : "closed").hidden = false;
  await showLeaders(usualKind());
}

/** @param {AbortSignal} signal */
async function refreshLobby(signal) {
  const [{ open }, all, me] = await Promise.all([
    get("server", { signal }),
    allChallenges({ state: "open" }, signal),
    fetchPlayer(signal),
  ]);
  const own = me?.games ?? [];
  const invited = await fetchInvited(own, signal);
  const challenges = all.filter(({ mode, visitors }) => mode === "refereed" && visitors);
  lobby = { takesVisitors: open, me, games: [...invited, ...own], challenges };
  showLobby();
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

function showLobby() {
  const current = currentMatch()?.game;
  const kinds = [...SIZES.map(classic), ...lobby.challenges.map((cup) => ({ ...cup, challenge: cup.name }))];
  const modes = find("div", "modes");
  const focused = modes.querySelector(":focus")?.textContent;
  modes.replaceChildren(...kinds.map((kind) => modeButton(kind, current)));
  for (const button of modes.querySelectorAll("button")) if (button.textContent === focused) button.focus();
  modes.hidden = find("button", "again").hidden = !lobby.takesVisitors;
  find("button", "start").hidden = !lobby.takesVisitors || !current;
  find("button", "finish").hidden = !current || !isOpen(current);

  const others = lobby.games.filter(({ game }) => game !== current?.game);
  find("div", "open-games").hidden = others.length === 0;
  find("ul", "open-games-list").replaceChildren(...others.map(openGameItem));
}

/**
 * @param {Kind} kind
 * @param {Game | undefined} current
 */
function modeButton(kind, current) {
  const label = isDaily(kind.challenge) ? "Daily" : (kind.challenge ?? kind.size.replace("x", "×"));
  const isCurrent = current !== undefined && leaderboardQuery(current) === leaderboardQuery(kind);
  const onclick = () => change((signal) => choose(kind, signal));
  return make("button", { ariaPressed: `${isCurrent}`, onclick }, label);
}

/** @param {Game} game */
function openGameItem(game) {
  const owner = isOwn(game) ? [] : [" as ", nameOf(game.player)];
  const points = make("small", {}, counted(game.score, "point"), ...owner);
  const onclick = () => change(async (signal) => show((await fetchGame(game.game, signal)) ?? game));
  return make("li", {}, make("button", { onclick }, titleOf(game), points));
}

/**
 * Changes the game on the board, going by what the server knows now and not by what this tab saw.
 * @param {(signal: AbortSignal) => Promise<void>} action
 */
function change(action) {
  const signal = choosing.begin(visit);
  return run(async () => {
    await currentMatch()?.settled();
    await Promise.all([currentMatch()?.refresh().catch(unless("not_found")), refreshLobby(signal)]);
    signal.throwIfAborted();
    await action(signal);
  });
}

/** @param {Game} game */
function show(game) {
  tab.remember({ game: game.game });
  if (isOrdinary(game)) browser.remember({ size: game.size });
  find("div", "welcome").hidden = find("div", "closed").hidden = true;
  const showAround = () => {
    showLobby();
    void run(() => showLeaders(game));
  };
  showGame(game, () => {
    dropFromLobby(game);
    showAround();
  });
  showAround();
}

/** @param {Game} ended */
function dropFromLobby(ended) {
  lobby.games = lobby.games.filter(({ game }) => game !== ended.game);
}

/** @param {Game} game */
const isOwn = (game) => game.player === lobby.me?.player;

/**
 * Whether it is this player's, and costs no attempt at a challenge.
 * @param {Game} game
 */
const isOrdinary = (game) => isOwn(game) && !game.challenge;

/**
 * Goes on with the player's open game of this kind, or begins one.
 * @param {Kind} kind
 * @param {AbortSignal} signal
 */
async function choose(kind, signal) {
  if (!lobby.me) {
    if (!(await askForName())) return;
    await refreshLobby(signal);
  }
  // The day may have turned since the button was made.
  const isChosen = (/** @type {Challenge} */ { name }) =>
    name === kind.challenge || (isDaily(name) && isDaily(kind.challenge));
  const challenge = lobby.challenges.find(isChosen);
  const query = leaderboardQuery(challenge ? { ...kind, challenge: challenge.name } : kind);
  const open = lobby.games.findLast((game) => isOwn(game) && leaderboardQuery(game) === query);
  if (open) return show(open);
  if (!challenge) return start(kind, signal);
  if (await agreeTo(challenge)) await start({ ...kind, challenge: challenge.name }, signal);
}

/**
 * Says what an attempt costs before it is spent.
 * @param {Challenge} challenge
 */
async function agreeTo(challenge) {
  const { name, max_attempts: most, closes_at } = challenge;
  const title = titleOf({ ...challenge, challenge: name });
  const best = lobby.me?.best.find((standing) => standing.challenge === name);
  const used = best?.attempts ?? 0;
  if (best && most !== null && used >= most) {
    const result = `You have played this one: ${counted(best.score, "point")}, rank ${best.rank}.`;
    const text = isDaily(name) ? `${result} ${nextDaily(name)}` : result;
    if (await ask({ title, text, yes: "Leaderboard" })) location.hash = `leaderboard/challenge=${name}`;
    return false;
  }
  const left =
    most === null ? "as many attempts as you like" : counted(most - used, "attempt").replace(/^1 /, "one ");
  const text = `You have ${left}${isDaily(name) ? " today" : ""}. It closes on ${moment(closes_at)}, and until then you can leave your game and come back.`;
  return ask({ title, text, yes: "Start" });
}

/**
 * @param {Kind} kind
 * @param {AbortSignal} signal
 */
async function start({ challenge, size }, signal) {
  const request = { ...(challenge ? { challenge } : { size }), request_id: newRequestId() };
  // A reload before the answer then shows the newest open game, which is this one.
  tab.remember({ game: undefined });
  try {
    const game = await post("games", request, { key: browser.recall().playerKey, signal });
    lobby.games.push(game);
    show(game);
  } finally {
    tab.remember({ game: tab.recall().game ?? currentMatch()?.game.game });
  }
}

/**
 * Ends the game on the board, if its player agrees, and says whether it has ended.
 * @param {string} yes
 */
async function endCurrent(yes) {
  const match = currentMatch();
  if (!match || !isOpen(match.game)) return true;
  const { game } = match;
  if (game.moves > 0 || !isOrdinary(game)) {
    const cost = game.challenge ? " That uses up this attempt." : "";
    const text = `${titleOf(game)} goes on the leaderboard with ${counted(game.score, "point")}.${cost}`;
    if (!(await ask({ title: "End this game?", text, yes }))) return false;
  }
  await match.finish();
  dropFromLobby(game);
  return true;
}

/** The kind of the game on the board, if it is an ordinary one of this player's. */
function againKind() {
  const game = currentMatch()?.game;
  return game && isOrdinary(game) ? classic(game.size) : usualKind();
}

const playAgain = () => change((signal) => choose(againKind(), signal));

find("button", "again").addEventListener("click", playAgain);
find("button", "join").addEventListener("click", playAgain);
find("button", "finish").addEventListener("click", () =>
  change(async () => void (await endCurrent("End game"))),
);
find("button", "start").addEventListener("click", () =>
  change(async (signal) => {
    const game = currentMatch()?.game;
    // A game that is a challenge's or an invitation's stays open for later.
    if (game && isOrdinary(game) && !(await endCurrent("New game"))) return;
    await choose(againKind(), signal);
  }),
);

onDirection(find("div", "play-board"), (direction, isHeld) => {
  const match = currentMatch();
  // Moves are for good, so none is made blind: not offline, and not by a key that is merely held.
  if (isLineLost() || (isHeld && (!match || match.isBusy))) return;
  if (match) match.press(direction);
  else if (!find("div", "welcome").hidden) void playAgain();
});

document.addEventListener("visibilitychange", () => {
  if (!document.hidden && !visit.aborted) void run(() => currentMatch()?.refresh());
});
