// Whether keys count. Moves are for good, so none is made blind. Once a key has been dropped, those
// after it were meant for another board, and are dropped too until the player pauses.

import { isLineLost, line } from "./api.js";
import { find } from "./dom.js";

const PAUSE_MS = 700;

/** @type {number | undefined} */
let waiting;

function showState() {
  const skipping = waiting === undefined ? "" : "Keys were not played. Pause, and check the board.";
  const status = isLineLost() ? "Reconnecting…" : skipping;
  document.body.classList.toggle("offline", status !== "");
  if (find("p", "connection").textContent !== status) find("p", "connection").textContent = status;
}

/** Says that a key was not played. */
export function dropKey() {
  clearTimeout(waiting);
  waiting = setTimeout(() => {
    waiting = undefined;
    if (isLineLost()) dropKey();
    showState();
  }, PAUSE_MS);
  showState();
}

/** @param {boolean} isReady Whether the board shows the game that the key would be played in. */
export function admitKey(isReady) {
  const isAdmitted = isReady && waiting === undefined && !isLineLost();
  if (!isAdmitted) dropKey();
  return isAdmitted;
}

line.addEventListener("change", showState);
