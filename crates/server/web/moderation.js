// What a moderator does to a player or an entry. All that shows that player is then fetched again.

import { send } from "./api.js";
import { isolated, make } from "./dom.js";
import { tab } from "./memory.js";
import { ask, run } from "./notice.js";

export const PUBLIC_REASON = { label: "Reason, which will be public" };
const changes = new EventTarget();

/** @param {AbortSignal} signal */
export const asOperator = (signal) => ({ key: tab.recall().token, signal });

/** @param {string} name */
export const playerPath = (name) => `players/${encodeURIComponent(name)}`;

/** @param {string} name */
export const playerAddress = (name) => `#review/player/${encodeURIComponent(name)}`;

/**
 * Calls `refresh` whenever something may have changed about a player.
 * @param {string} player
 * @param {() => unknown} refresh
 * @param {AbortSignal} signal
 */
export const onChange = (player, refresh, signal) => changes.addEventListener(player, refresh, { signal });

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string} player
 * @property {(answer: string) => [method: string, path: string, body?: object]} request
 * @property {string} [warning] If given, the moderator is asked first.
 * @property {{label: string}} [input] What they are asked for.
 * @property {(answer: any) => Promise<void>} [afterwards] Takes the place of the refresh, once the action is done.
 */

/**
 * @param {Action} action
 * @param {AbortSignal} signal
 */
export function actionButton({ label, player, request, warning, input, afterwards }, signal) {
  /** @type {unknown} */
  let answer;
  const accept = async (/** @type {string} */ text, /** @type {AbortSignal} */ asking) => {
    const [method, path, body] = request(text);
    answer = await send(method, path, body, asOperator(asking));
  };
  const act = async () => {
    const isDone = warning
      ? await ask({ title: `${label}?`, text: warning, yes: label, input, accept })
      : await accept("", signal).then(() => true);
    if (isDone && afterwards) await afterwards(answer);
    // A request that was cancelled may have arrived all the same.
    else changes.dispatchEvent(new Event(player));
  };
  let isBusy = false;
  const onclick = async (/** @type {MouseEvent} */ { detail: clicks }) => {
    // The second click of a double click may land on the button that undoes the first.
    if (isBusy || clicks > 1) return;
    isBusy = true;
    await run(act);
    isBusy = false;
  };
  return make("button", { onclick }, label);
}

/**
 * @param {string} player
 * @param {boolean} isBanned
 * @returns {Action}
 */
export function banOrLift(player, isBanned) {
  const path = playerPath(player);
  if (isBanned) return { label: "Lift ban", player, request: () => ["PATCH", path, { banned: false }] };
  return {
    label: "Ban",
    player,
    request: (reason) => ["PATCH", path, { banned: true, reason }],
    warning: `${isolated(player)} leaves every leaderboard, and their open games are closed for good.`,
    input: PUBLIC_REASON,
  };
}

/**
 * Replaces what an element holds. The focus stays in it, if it was there.
 * @param {HTMLElement} place
 * @param {(Node | string)[]} contents
 */
export function redraw(place, ...contents) {
  const hadFocus = place.contains(document.activeElement);
  place.replaceChildren(...contents);
  if (hadFocus) place.querySelector("button")?.focus();
}
