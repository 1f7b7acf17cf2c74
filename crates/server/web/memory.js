// What the browser keeps between visits.

/**
 * @typedef {object} Memory
 * @property {string} [player]
 * @property {string} [playerKey]
 * @property {string} [game] The id of the last game.
 * @property {string} [seedHash] The hash that the server published when that game began.
 * @property {Record<string, number>} [best] The best score on each size of board.
 */

/** @type {Memory} */
let memory = {};

export function recall() {
  try {
    memory = JSON.parse(localStorage.getItem("tileproof") ?? "") ?? memory;
  } catch {
    // Storage is empty or forbidden, so this visit's memory is all there is.
  }
  return memory;
}

/** @param {Memory} changes */
export function remember(changes) {
  memory = { ...recall(), ...changes };
  try {
    localStorage.setItem("tileproof", JSON.stringify(memory));
  } catch {
    // As above.
  }
}
