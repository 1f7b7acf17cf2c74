// The Play page: which game is on the board. The server says which are open, and none is ever
// ended but by its player.

/** @import {Challenge, Game, Kind} from "./api.js" */
import { askForName } from "./account.js";
import { classic, leaderboardQuery, newRequestId, post, unless } from "./api.js";
import { find, Latest, make, nameOf } from "./dom.js";
import { onDirection } from "./input.js";
import { admitKey } from "./key-gate.js";
import { showLeaders } from "./leaders.js";
import {
  attemptsLeft,
  dropFromLobby,
  fetchGame,
  isBegun,
  isOrdinary,
  isOwn,
  lobby,
  openGameOf,
  refreshLobby,
} from "./lobby.js";
import { hasLostMoves, isOpen } from "./match.js";
import { browser, tab } from "./memory.js";
import { ask, run, tell, withRetry } from "./notice.js";
import { currentMatch, showGame, showNoGame } from "./table.js";
import { counted, isDaily, moment, nextDaily, titleOf } from "./words.js";

const SIZES = ["4x4", "3x3", "5x5", "6x6"];

const board = find("div", "play-board");
/** Lasts while the page is shown. */
let visit = AbortSignal.abort();
const choosing = new Latest();

const usualKind = () => classic(SIZES.find((size) => size === browser.recall().size) ?? SIZES[0]);

/**
 * @param {string} invitation The id of a game that the operator started, or nothing.
 * @param {AbortSignal} signal
 */
export function openPlay(invitation, signal) {
  visit = signal;
  if (invitation) {
    history.replaceState(null, "", "#play");
    tab.remember({ game: invitation });
  }
  return withRetry(
    find("p", "play-status"),
    () => whileLoading((signal) => resume(invitation !== "", signal)),
    "",
  );
}

/**
 * Runs a choice of game. Until it is done, the board shows that it is loading and takes no keys.
 * @param {(signal: AbortSignal) => Promise<void>} action
 */
async function whileLoading(action) {
  const signal = choosing.begin(visit);
  board.ariaBusy = "true";
  try {
    await action(signal);
  } finally {
    if (!signal.aborted) board.ariaBusy = null;
  }
}

/**
 * Shows this tab's game, or else the one that was played last.
 * @param {boolean} isInvited
 * @param {AbortSignal} signal
 */
async function resume(isInvited, signal) {
  const id = tab.recall().game;
  const match = currentMatch();
  if (match && match.game.game === id) {
    await Promise.all([match.refresh(), refreshLobby(signal)]);
    return showLobby();
  }
  showNoGame(false);
  find("div", "welcome").hidden = find("div", "closed").hidden = true;
  const [asked] = await Promise.all([id ? fetchGame(id, signal) : null, refreshLobby(signal)]);
  showLobby();
  if (isInvited && !asked) tell("That link leads to no game on this server.");
  const last = lobby.games.find(({ game }) => game === browser.recall().last);
  const own = asked && (isOpen(asked) || isBegun(asked)) ? asked : last;
  const game = own ?? lobby.games.findLast(isBegun) ?? openGameOf(usualKind());
  if (game && hasLostMoves(game)) tell("Your last keys did not reach the server, and were not played.");
  if (game) return show(game);
  if (lobby.takesVisitors && lobby.me && !lobby.me.banned) return start(usualKind(), signal);
  showNoGame(true);
  find("div", lobby.takesVisitors ? "welcome" : "closed").hidden = false;
  void showLeaders(usualKind());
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

  find("button", "start").textContent = current && isOrdinary(current) ? "New game" : labelOf(usualKind());
  find("button", "again").textContent = current && canRepeat(current) ? "Play again" : labelOf(usualKind());
  const others = lobby.games.filter((game) => game.game !== current?.game && isBegun(game));
  find("div", "open-games").hidden = others.length === 0;
  find("ul", "open-games-list").replaceChildren(...others.map(openGameItem));
}

/**
 * What it does to choose a kind of game.
 * @param {Kind} kind
 */
const labelOf = (kind) => `${openGameOf(kind)?.moves ? "Back to" : "Play"} ${titleOf(kind)}`;

/**
 * Whether the player can begin another game like this one.
 * @param {Game} game
 */
function canRepeat(game) {
  const challenge = lobby.challenges.find(({ name }) => name === game.challenge);
  return isOrdinary(game) || (isOwn(game) && challenge !== undefined && attemptsLeft(challenge) > 0);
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
  return run(() =>
    whileLoading(async (signal) => {
      await currentMatch()?.settled();
      await Promise.all([currentMatch()?.refresh().catch(unless("not_found")), refreshLobby(signal)]);
      signal.throwIfAborted();
      showLobby();
      await action(signal);
    }),
  );
}

/** @param {Game} game */
function show(game) {
  tab.remember({ game: game.game });
  if (isOrdinary(game)) browser.remember({ size: game.size });
  if (!isOwn(game)) browser.remember({ guest: game.player });
  find("p", "play-status").textContent = "";
  find("div", "welcome").hidden = find("div", "closed").hidden = true;
  const showAround = () => {
    showLobby();
    void showLeaders(game);
  };
  showGame(game, () => {
    dropFromLobby(game);
    showAround();
  });
  showAround();
}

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
  const current = { ...kind, challenge: lobby.challenges.find(isChosen)?.name ?? kind.challenge };
  const open = openGameOf(current);
  return open ? show(open) : start(current, signal);
}

/**
 * Says what an attempt costs before it is spent.
 * @param {Challenge} challenge
 */
async function agreeTo(challenge) {
  const { name, closes_at } = challenge;
  const title = titleOf({ ...challenge, challenge: name });
  const left = attemptsLeft(challenge);
  if (left <= 0) {
    const best = lobby.me?.best.find((standing) => standing.challenge === name);
    const result = best
      ? `You have played this one: ${counted(best.score, "point")}, rank ${best.rank}.`
      : "You have no attempt left, and none of your games here counts.";
    const text = isDaily(name) ? `${result} ${nextDaily(name)}` : result;
    if (await ask({ title, text, yes: "Leaderboard" })) location.hash = `leaderboard/challenge=${name}`;
    return false;
  }
  const attempts =
    left === Infinity ? "as many attempts as you like" : counted(left, "attempt").replace(/^1 /, "one ");
  const text = `You have ${attempts}${isDaily(name) ? " today" : ""}. It closes on ${moment(closes_at)}. You can leave your game and come back, until the time that is shown with it.`;
  return ask({ title, text, yes: "Start" });
}

/**
 * @param {Kind} kind
 * @param {AbortSignal} signal
 */
async function start({ challenge, size }, signal) {
  const terms = lobby.challenges.find(({ name }) => name === challenge);
  if (terms && !(await agreeTo(terms))) return;
  const request = { ...(challenge ? { challenge } : { size }), request_id: newRequestId() };
  // A reload before the answer then shows the newest attempt, which is this one.
  tab.remember({ game: undefined });
  if (challenge) browser.remember({ last: undefined });
  try {
    const game = await post("games", request, { key: browser.recall().playerKey, signal });
    lobby.games.push(game);
    const tally = lobby.me?.attempts.find((tally) => challenge && tally.challenge === challenge);
    if (tally) tally.attempts++;
    else if (challenge) lobby.me?.attempts.push({ ...game, attempts: 1 });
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
  if (isBegun(game)) {
    const cost = game.challenge ? " That uses up this attempt." : "";
    const fate =
      game.moves > 0
        ? `goes on the leaderboard with ${counted(game.score, "point")}`
        : "has no move, and will not count";
    const text = `${titleOf(game)} ${fate}.${cost}`;
    if (!(await ask({ title: "End this game?", text, yes }))) return false;
  }
  await match.finish();
  dropFromLobby(game);
  return true;
}

const playUsual = () => change((signal) => choose(usualKind(), signal));
find("button", "join").addEventListener("click", playUsual);
find("button", "again").addEventListener("click", () => {
  const game = currentMatch()?.game;
  void (game && canRepeat(game) ? change((signal) => start(game, signal)) : playUsual());
});
find("button", "finish").addEventListener("click", () =>
  change(async () => void (await endCurrent("End game"))),
);
find("button", "start").addEventListener("click", () => {
  const game = currentMatch()?.game;
  // A game that is a challenge's or an invitation's stays open for later.
  if (!game || !isOrdinary(game)) return void playUsual();
  void change(async (signal) => {
    if (await endCurrent("New game")) await start(game, signal);
  });
});

onDirection(board, (direction, isHeld) => {
  const match = currentMatch();
  // A key that is merely held repeats only as fast as the moves are seen.
  if (isHeld && (!match || match.isBusy)) return;
  if (!match) return void (find("div", "welcome").hidden || board.ariaBusy || playUsual());
  if (!isOpen(match.game) || !admitKey(!board.ariaBusy)) return;
  browser.remember({ last: match.game.game });
  match.press(direction);
});
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && !visit.aborted) void run(() => currentMatch()?.refresh());
});
