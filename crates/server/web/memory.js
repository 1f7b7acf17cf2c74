// What the browser keeps. The server knows the games and the scores; this holds the way to them.

/**
 * @typedef {object} Lasting Shared by all tabs, between visits.
 * @property {string} [player]
 * @property {string} [playerKey]
 * @property {{player: string, request_id: string}} [claim] A claim whose answer has not come. It has
 *   no name if it was cancelled.
 * @property {string} [guest] The name in the last game that the operator started for this browser.
 * @property {string} [last] The game in which the last move was made.
 * @property {string} [size] The size of board last chosen.
 * @property {Record<string, {player: string, seed_hash: string}>} [begun] The open games that were
 *   shown here, as first seen. For an invited player it is the only list of them.
 * @property {string} [game] The one game that an earlier version of the page kept.
 */

/**
 * @typedef {object} OfTab
 * @property {string} [game] The game on this tab's board.
 * @property {{game: string, move: number, hasMore: boolean}} [unconfirmed] The move that is drawn and
 *   not yet answered, and whether more keys wait behind it.
 * @property {string} [token] The operator's.
 */

/** @template {object} Contents */
class Memory {
  #storage;
  #copy = /** @type {Contents} */ ({});

  /** @param {() => Storage} storage */
  constructor(storage) {
    this.#storage = storage;
  }

  recall() {
    try {
      this.#copy = JSON.parse(this.#storage().getItem("tileproof") ?? "") ?? this.#copy;
    } catch {
      // Storage is empty or forbidden, so this visit's copy is all there is.
    }
    return this.#copy;
  }

  /** @param {Contents} changes */
  remember(changes) {
    this.#copy = { ...this.recall(), ...changes };
    try {
      this.#storage().setItem("tileproof", JSON.stringify(this.#copy));
    } catch {
      // As above.
    }
  }
}

/** @type {Memory<Lasting>} */
export const browser = new Memory(() => localStorage);
/** @type {Memory<OfTab>} */
export const tab = new Memory(() => sessionStorage);
