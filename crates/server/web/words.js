// Figures, times, games and refusals, as a visitor would say them.

/** @import {Kind} from "./api.js" */
import { Refusal } from "./api.js";

const DAY_MS = 24 * 60 * 60 * 1000;

/** @param {number} number */
export const figure = (number) => number.toLocaleString("en");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/** @param {string | number} time */
export const moment = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/**
 * When a daily challenge opened, in milliseconds; NaN for any other.
 * @param {string | null | undefined} challenge
 */
const dayOf = (challenge) => Date.parse(challenge?.match(/^daily-(.+)/)?.[1] ?? "");

/** @param {string | null | undefined} challenge */
export const isDaily = (challenge) => !Number.isNaN(dayOf(challenge));

/** @param {string} challenge A daily one. */
export function nextDaily(challenge) {
  const opens = dayOf(challenge) + DAY_MS;
  const minutes = Math.ceil((opens - Date.now()) / 60_000);
  if (minutes <= 0) return "A new daily challenge is open.";
  const wait = minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `The next daily opens in ${wait}, at ${new Date(opens).toLocaleTimeString([], { timeStyle: "short" })}.`;
}

/**
 * The name of a game, which is that of its leaderboard.
 * @param {Kind} kind
 */
export function titleOf({ challenge, mode, rules, size, four_percent }) {
  if (isDaily(challenge)) {
    const day = new Date(dayOf(challenge)).toLocaleDateString([], { dateStyle: "medium", timeZone: "UTC" });
    return `Daily challenge, ${day}`;
  }
  if (challenge) return `Challenge: ${challenge}`;
  const isClassic = rules === "classic";
  const odds = four_percent === (isClassic ? 10 : 0) ? "" : `, ${four_percent}% 4s`;
  const played = mode === "ticketed" ? ", ticketed" : "";
  return `${isClassic ? "Classic" : "Tutorial"} ${size.replace("x", "×")}${odds}${played}`;
}

/** @type {Record<string, string | undefined>} */
const REFUSALS = {
  attempt_closed: "This game was closed, so it will not count.",
  challenge_not_open: "That challenge is not open now.",
  entry_removed: "The operator took this game off the leaderboard.",
  forbidden: "That is only for players whom the operator invites.",
  game_finished: "This game has ended: its time ran out, or it was finished elsewhere.",
  internal: "Something went wrong on the server. Please try again.",
  move_out_of_order: "This game has changed on the server. Here is where it stands.",
  move_taken: "This game went on in another tab. Here is where it stands.",
  name_taken: "That name, or one very like it, is taken. If it is yours, paste your private link here.",
  no_attempts_left: "You have no attempt left at this challenge.",
  not_found: "There is nothing here. The link may be mistyped or out of date.",
  player_banned: "The operator has banned this player.",
  rate_limited: "That was too much at once. Please try again in a minute.",
  seed_sealed: "This game can be watched once its challenge has closed.",
  too_many_open_games: "You have too many games open. Finish one of them first.",
  unauthorized: "This server does not know that key.",
};

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal)) return error instanceof Error ? error.message : String(error);
  const code = error.message.match(/^found U\+(\w+), expected a nickname/)?.[1];
  if (code) {
    const character = String.fromCodePoint(parseInt(code, 16));
    const named = /\p{C}|\p{Default_Ignorable_Code_Point}/u.test(character) ? "hidden characters" : character;
    return `A name can't have ${named} in it. Use letters, digits and ordinary signs.`;
  }
  const fault = error.message.match(/^found (.+), expected (a nickname|a name|one that can be seen)/)?.[1];
  if (fault) return `That name won't do: it has ${fault}. Use up to 32 letters, digits and signs.`;
  return REFUSALS[error.code] ?? sentence(error.message);
}
