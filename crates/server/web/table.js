// The board of the Play page, with its score and its game-over card.

/** @import {Game, Standing} from "./api.js" */
import { leaderboardQuery, standingOf } from "./api.js";
import { BoardView } from "./board.js";
import { find, Latest, make, nameOf } from "./dom.js";
import { dropKey } from "./key-gate.js";
import { isOpen, Match } from "./match.js";
import { browser } from "./memory.js";
import { share, tell, withRetry } from "./notice.js";
import { counted, explain, figure, isDaily, moment, nextDaily, sentence, titleOf } from "./words.js";

/** What a visitor sees before their first game. */
const SAMPLE = [
  [0, 0, 2, 0],
  [4, 0, 0, 8],
  [16, 32, 64, 128],
  [2048, 1024, 512, 256],
];

const board = find("div", "play-board");
const view = new BoardView(board);
const fetchingBest = new Latest();
/** @type {Match | undefined} */
let match;
let [score, best] = [0, 0];

/** The game on the board. */
export const currentMatch = () => match;

/** @param {boolean} isWelcome Whether no game is on its way, so that a sample may stand in for it. */
export function showNoGame(isWelcome) {
  match?.leave();
  match = undefined;
  fetchingBest.begin();
  view.show(SAMPLE.map((row) => row.map((value) => (isWelcome ? value : 0))));
  [score, best] = [0, 0];
  showScore();
  find("h2", "game-title").textContent = find("p", "expiry").textContent = "";
  find("div", "finished").hidden = find("details", "proof").hidden = true;
}

/**
 * @param {Game} game
 * @param {() => void} onEnd Is called when it ends, unless it has already.
 */
export function showGame(game, onEnd) {
  match?.leave();
  const begun = browser.recall().begun ?? {};
  const { seed_hash: published, player } = begun[game.game] ?? game;
  if (isOpen(game)) browser.remember({ begun: { ...begun, [game.game]: { player, seed_hash: published } } });
  let last = game;
  const settle = (/** @type {Game} */ next) => {
    if (next.won && !last.won && isOpen(next)) celebrate();
    showState(next, published);
    if (isOpen(last) && !isOpen(next)) onEnd();
    last = next;
  };
  const reset = (/** @type {Game} */ next) => {
    view.show(next.board);
    settle(next);
  };
  match = new Match(game, {
    slide(slid) {
      view.slide(slid);
      if (slid.points > 0) gain(slid.points);
    },
    spawn: (spawn, board) => view.spawn(spawn, board),
    settle,
    reset,
    fail(error) {
      dropKey();
      tell(explain(error));
    },
  });

  best = 0;
  reset(game);
  if (!isOpen(game)) return;
  showBest(game);
  board.focus({ preventScroll: true });
}

function showScore() {
  showFigure(find("span", "score"), score);
  showFigure(find("dd", "best"), Math.max(best, score));
}

/**
 * @param {HTMLElement} element Its style fits the figure to its box.
 * @param {number} number
 */
function showFigure(element, number) {
  element.textContent = figure(number);
  element.style.setProperty("--length", `${element.textContent.length}`);
}

/** @param {number} points */
function gain(points) {
  score += points;
  showScore();
  const rising = make("span", { className: "gain", ariaHidden: "true" }, `+${figure(points)}`);
  find("span", "score").after(rising);
  setTimeout(() => rising.remove(), 800);
}

/** Play goes on under it, so that no key is lost. */
function celebrate() {
  const banner = find("p", "won");
  banner.textContent = "You made 2048! Keep going.";
  setTimeout(() => (banner.textContent = ""), 5000);
}

/** @param {Game} game */
function showBest(game) {
  const place = isOpen(game) ? find("p", "best-status") : find("p", "finished-rank");
  const load = async () => {
    const standing = await standingOf(leaderboardQuery(game), game.player, fetchingBest.begin());
    best = standing?.score ?? 0;
    showScore();
    if (standing && game.entry !== null && !game.disqualified) place.textContent = placeOf(game, standing);
  };
  find("p", "best-status").textContent = "";
  void withRetry(place, load, "");
}

/**
 * @param {Game} game
 * @param {Standing} standing
 */
function placeOf(game, { entry, rank, score, attempts }) {
  if (entry !== game.entry) return `Your best, ${figure(score)}, holds rank ${figure(rank)}`;
  return `${attempts > 1 ? "New best! " : ""}Rank ${figure(rank)}`;
}

/**
 * @param {Game} game
 * @param {string} published The hash of its seed, as first seen.
 */
function showState(game, published) {
  score = game.score;
  showScore();
  const isGuest = game.player !== browser.recall().player;
  find("h2", "game-title").replaceChildren(titleOf(game), ...(isGuest ? [" · ", nameOf(game.player)] : []));
  find("p", "expiry").textContent = isOpen(game)
    ? `This game ends on ${moment(game.expires_at)}, and then counts as it stands.`
    : "";
  find("p", "announcer").textContent = `Score ${game.score}. ${board.ariaLabel}`;
  find("details", "proof").hidden = false;
  find("code", "seed-hash").textContent = published;
  find("code", "seed").textContent =
    game.seed ?? `secret until the ${game.entry === null ? "end" : "challenge closes"}`;
  const replay = find("a", "play-replay");
  Object.assign(replay, {
    hidden: game.seed === null,
    href: `v1/entries/${game.entry}/replay?attempt=${game.game}`,
  });
  find("div", "finished").hidden = isOpen(game);
  if (!isOpen(game)) showEnd(game);
  if (game.seed !== null) void checkSeed(game.seed, published);
}

/** @param {Game} game */
function showEnd(game) {
  const title = game.over ? "Game over" : "Game finished";
  find("h2", "finished-title").textContent = game.closed === null ? title : "Game closed";
  find("p", "finished-score").textContent = figure(game.score);
  find("p", "finished-rank").textContent = "";
  const objection = game.closed ?? game.disqualified;
  const next = game.challenge && isDaily(game.challenge) ? ` ${nextDaily(game.challenge)}` : "";
  find("p", "finished-text").textContent = objection
    ? sentence(`It does not count: ${objection}`)
    : `${counted(game.moves, "move")}, and a top tile of ${Math.max(...game.board.flat())}.${next}`;
  const around = `around=${encodeURIComponent(game.player)}`;
  find("a", "finished-leaderboard").href = `#leaderboard/${leaderboardQuery(game)}&${around}`;
  const [watch, sharing] = [find("a", "finished-watch"), find("button", "finished-share")];
  Object.assign(watch, { hidden: game.seed === null || !!objection, href: `#watch/${game.entry}` });
  sharing.hidden = !!objection;
  sharing.onclick = () => share(`${watch.href}/${game.moves}`);
  const again = find("button", "again");
  (again.hidden ? find("a", "finished-leaderboard") : again).focus({ preventScroll: true });
  showBest(game);
}

/**
 * @param {string} seed
 * @param {string} published
 */
async function checkSeed(seed, published) {
  // Browsers have no SHA-256 on plain HTTP, but for the local host.
  if (!isSecureContext) return;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(seed)));
  const hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const shown = find("code", "seed");
  if (hash !== published) tell("The server revealed a seed that is not the one it promised at the start.");
  else if (shown.textContent === seed) shown.textContent = `${seed} (it has that hash)`;
}
