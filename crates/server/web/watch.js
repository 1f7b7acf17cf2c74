// The Watch page: an entry's result, and its game at the move that the address names.

/** @import {Entry, History} from "./api.js" */
import { get, leaderboardQuery, unless } from "./api.js";
import { picture } from "./board.js";
import { find, isolated, make, nameOf } from "./dom.js";
import { tab } from "./memory.js";
import { share, withRetry } from "./notice.js";
import { Viewer } from "./viewer.js";
import { counted, figure, moment, titleOf } from "./words.js";

/** Browsers refuse a page that rewrites its address too often. */
const ADDRESS_MS = 350;

/**
 * @param {string} address ENTRY, or ENTRY/MOVE.
 * @param {AbortSignal} signal
 */
export async function openWatch(address, signal) {
  const page = find("section", "watch-page");
  const status = make("p", { className: "card", role: "status" });
  const [id] = address.split("/");
  const path = `entries/${encodeURIComponent(id)}`;
  const review = tab.recall().token
    ? [make("p", {}, make("a", { href: `#review/entry/${id}` }, "Review this entry"))]
    : [];
  page.replaceChildren(status, ...review);
  await withRetry(status, async () => {
    /** @type {[Entry, History | null]} */
    const [entry, game] = await Promise.all([
      get(path, { signal }),
      get(`${path}/history`, { signal, isSlow: true }).catch(unless("seed_sealed")),
    ]);
    document.title = `${isolated(entry.player)}:  ${counted(entry.score, "point")} at 2048`;
    page.replaceChildren(result(entry), ...review);
    if (game) showGame(page, entry, game, address, signal);
    else {
      const when = `Others may still play these tiles, so the moves are shown from ${moment(entry.sealed_until ?? 0)}.`;
      page.append(make("p", { className: "hint" }, when));
    }
  });
}

/** @param {Entry} entry */
function result(entry) {
  const href = `#leaderboard/${leaderboardQuery(entry)}&around=${encodeURIComponent(entry.player)}`;
  const rank =
    entry.rank === null ? "" : `, where this player's best game has rank ${figure(entry.rank)} of all time`;
  const text = make(
    "div",
    {},
    make("h2", { id: "watch-player" }, nameOf(entry.player)),
    make("p", { className: "large" }, counted(entry.score, "point")),
    make(
      "p",
      { className: "hint" },
      make("a", { href }, titleOf(entry)),
      `${rank}. ${moment(entry.received_at)}.`,
    ),
  );
  return make("div", { className: "result" }, text, picture(entry.board));
}

/**
 * @param {HTMLElement} page
 * @param {Entry} entry
 * @param {History} game
 * @param {string} address
 * @param {AbortSignal} signal
 */
function showGame(page, { entry }, game, address, signal) {
  /** @type {number | undefined} */
  let writing;
  let ownHash = `#watch/${address}`;
  const link = () => new URL(`#watch/${entry}/${viewer.move}`, location.href).href;
  const writeAddress = () => {
    // When the user leaves, the address changes a moment before the signal aborts.
    if (signal.aborted || location.hash !== ownHash) return;
    history.replaceState(null, "", link());
    ownHash = location.hash;
  };
  const viewer = new Viewer(game, () => {
    clearTimeout(writing);
    writing = setTimeout(writeAddress, ADDRESS_MS);
  });
  const onclick = () => share(link());
  const extras = [
    make("button", { onclick }, "Share this move"),
    make("a", { href: `v1/entries/${entry}/replay` }, "Replay file"),
    make("a", { href: `v1/entries/${entry}/picture` }, "Picture"),
  ];
  page.append(viewer.element, make("div", { className: "row" }, ...extras));
  const move = Math.trunc(Number(address.split("/")[1]));
  if (move) viewer.jump(move);
  viewer.focus();
}
