// One refereed game on the screen: sends the moves and shows the answers.

/** @import {Direction, Game} from "./api.js" */
import { get, leaderboardQuery, post, Refusal } from "./api.js";
import { BoardView } from "./board.js";
import { figure, find, run, warn } from "./dom.js";
import { onDirection } from "./input.js";
import { recall, remember } from "./memory.js";
import { slide } from "./slide.js";

/** More keys than this ahead of the server are dropped, since a move is for good. */
const MAX_WAITING = 4;

const board = find("div", "play-board");
const wonOverlay = find("div", "won");
const view = new BoardView(board);
/** @type {Game | undefined} */
let game;
/** @type {Direction[]} The first is on its way to the server. */
const waiting = [];

/** @param {Game} next */
export function showGame(next) {
  if (recall().game !== next.game) remember({ game: next.game, seedHash: next.seed_hash });
  wonOverlay.hidden = true;
  waiting.splice(1);
  view.show(next.board);
  if (next.entry === null) board.focus({ preventScroll: true });
  update(next);
}

/** Ends the game in play, which enters its score. */
export async function finishGame() {
  if (game?.entry === null) showGame(await post(`games/${game.game}/finish`, {}));
}

/** Whether the player has moved in a game that is not finished. */
export const isUnderWay = () => game?.entry === null && game.moves > 0;

/** @param {Direction} direction */
async function play(direction) {
  if (game?.entry !== null || !wonOverlay.hidden) return;
  const before = game;
  const slid = slide(before.board, direction);
  if (!slid.changed && before.rules === "classic") return;
  view.slide(slid);
  try {
    /** @type {Game} */
    const after = await post(`games/${before.game}/moves`, { move: before.moves + 1, direction });
    if (game !== before) return;
    view.spawn(after.spawn, after.board);
    update(after);
    if (after.won && !before.won && after.entry === null) {
      wonOverlay.hidden = false;
      find("button", "keep-going").focus();
    }
  } catch (error) {
    // The game went on in another tab or ran out of time, or the server is away.
    if (game === before) showGame(error instanceof Refusal ? await get(`games/${before.game}`) : before);
    throw error;
  }
}

/** @param {Game} next */
function update(next) {
  game = next;
  const { best = {}, seedHash = next.seed_hash } = recall();
  best[next.size] = Math.max(best[next.size] ?? 0, next.score);
  remember({ best });
  find("dd", "player").textContent = next.player;
  find("dd", "score").textContent = figure(next.score);
  find("dd", "best").textContent = figure(best[next.size]);
  find("p", "announcer").textContent = `Score ${next.score}. ${board.ariaLabel}`;
  find("code", "seed-hash").textContent = seedHash;
  find("code", "seed").textContent =
    next.seed ?? `secret until the ${next.entry === null ? "end" : "challenge closes"}`;
  find("button", "finish").disabled = next.entry !== null;
  find("div", "finished").hidden = next.entry === null;
  const [replay, watch] = [find("a", "play-replay"), find("a", "finished-watch")];
  replay.hidden = watch.hidden = next.seed === null;
  if (next.entry === null) return;

  replay.href = `v1/entries/${next.entry}/replay`;
  watch.href = `#watch/${next.entry}`;
  find("a", "finished-leaderboard").href = `#leaderboard/${leaderboardQuery(next)}`;
  find("h2", "finished-title").textContent = next.over ? "Game over" : "Game finished";
  find("p", "finished-text").textContent = `${figure(next.score)} points in ${figure(next.moves)} moves`;
  const again = find("button", "again");
  (again.hidden ? find("a", "finished-leaderboard") : again).focus({ preventScroll: true });
  if (next.seed !== null) void checkSeed(next.seed, seedHash);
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
  if (hash === published) find("code", "seed").textContent = `${seed} (it has that hash)`;
  else warn("The seed that the server revealed does not have the hash that it published at the start.");
}

onDirection(board, async (direction) => {
  if (waiting.length > MAX_WAITING || waiting.push(direction) > 1) return;
  for (; waiting.length > 0; waiting.shift()) await run(() => play(waiting[0]));
});
find("button", "finish").addEventListener("click", () => {
  if (confirm("Finish this game and enter its score?")) void run(finishGame);
});
find("button", "keep-going").addEventListener("click", () => {
  wonOverlay.hidden = true;
  board.focus();
});
