// The server's JSON API, over a line that may be slow or cut. The types are the parts of
// openapi.json that the page reads.

/**
 * @typedef {number[][]} Board
 * @typedef {[row: number, col: number, value: number]} Spawn
 * @typedef {"up" | "right" | "down" | "left"} Direction
 * @typedef {{mode: string, rules: string, size: string, four_percent: number,
 *   challenge?: string | null}} Kind
 * @typedef {Kind & {game: string, player: string, moves: number, score: number, board: Board,
 *   won: boolean, over: boolean, entry: number | null, closed: string | null, seed_hash: string,
 *   seed: string | null, expires_at: string, disqualified: string | null}} Game
 * @typedef {Kind & {entry: number, player: string, score: number, max_tile: number, moves: number,
 *   board: Board, rank: number | null, received_at: string, sealed_until: string | null}} Entry
 * @typedef {Entry & {rank: number, attempts: number}} Standing
 * @typedef {{player: string, visitor: boolean, banned: boolean, ban_reason: string | null,
 *   best: Standing[], games: Game[], attempts: (Kind & {attempts: number})[],
 *   disqualified: (Entry & {reason: string})[]}} Player
 * @typedef {Kind & {name: string, state: string, opens_at: string, closes_at: string,
 *   max_attempts: number | null, visitors: boolean, bots: boolean}} Challenge
 * @typedef {{opening: Board, moves: string, spawns: (Spawn | null)[]}} History
 */

/**
 * @typedef {object} Options
 * @property {string} [key]
 * @property {AbortSignal} [signal] Once it is aborted the request is not sent again, and throws.
 * @property {boolean} [isSlow] Whether a long wait is no sign of trouble.
 */

/** With no answer for this long, the line counts as lost. */
const LOST_MS = 2500;
/** A request is sent again after this long, and each time it is given twice as long. */
const TIMEOUT_MS = 4000;
const SLOW_TIMEOUT_MS = 60_000;
const LONGEST_PAUSE_MS = 1000;
/** The longest `Retry-After` that is sat out without a word. */
const PATIENCE_SECONDS = 10;

export class Refusal extends Error {
  /** @param {{code: string, message: string}} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** @type {Set<symbol>} */
const stuck = new Set();
/** Sends `change` when the line is lost or back. */
export const line = new EventTarget();
export const isLineLost = () => stuck.size > 0;

/**
 * @param {symbol} request
 * @param {boolean} isStuck
 */
function mark(request, isStuck) {
  if (isStuck) stuck.add(request);
  else stuck.delete(request);
  line.dispatchEvent(new Event("change"));
}

/**
 * One try, which gives nothing if the line fails.
 * @param {string} path
 * @param {RequestInit} init
 */
async function attempt(path, init) {
  try {
    const response = await fetch(`v1/${path}`, init);
    const text = await response.text();
    // A page in place of JSON is a proxy's or a captive portal's.
    const isJson = response.headers.get("content-type") === "application/json";
    const hasNoContent = [202, 204].includes(response.status);
    if (response.status > 500 || (response.ok && !isJson && !hasNoContent)) return undefined;
    return { response, body: isJson && text ? JSON.parse(text) : null };
  } catch {
    return undefined;
  }
}

/**
 * Tries until the server answers. Every request that the page makes is safe to repeat.
 * @param {string} method
 * @param {string} path
 * @param {object | undefined} body A blob is sent as it is, and anything else as JSON.
 * @param {Options} options
 * @returns {Promise<any>}
 */
export async function send(method, path, body, { key, signal, isSlow = false } = {}) {
  const init = {
    method,
    headers: new Headers(key ? { authorization: `Bearer ${key}` } : {}),
    body: body instanceof Blob ? body : JSON.stringify(body),
  };
  const request = Symbol();
  const doubt = isSlow ? undefined : setTimeout(() => mark(request, true), LOST_MS);
  try {
    for (let tries = 1, timeoutMs = isSlow ? SLOW_TIMEOUT_MS : TIMEOUT_MS; ; tries++) {
      const timeout = AbortSignal.timeout(timeoutMs);
      const answer = await attempt(path, { ...init, signal: AbortSignal.any([timeout, signal ?? timeout]) });
      signal?.throwIfAborted();
      if (answer?.response.ok) return answer.body;
      const seconds = Number(answer?.response.headers.get("retry-after") ?? Infinity);
      if (answer && !(seconds <= PATIENCE_SECONDS)) {
        const { status } = answer.response;
        const code = status === 413 ? "too_large" : "";
        throw new Refusal(answer.body?.error ?? { code, message: `the server answered ${status}` });
      }
      // One quick try more hides a single lost answer.
      if (!answer && tries > 1) mark(request, true);
      if (timeout.aborted) timeoutMs = Math.min(timeoutMs * 2, isSlow ? Infinity : 4 * TIMEOUT_MS);
      const pause = answer ? seconds * 1000 : Math.min(100 * tries, LONGEST_PAUSE_MS);
      await new Promise((resume) => setTimeout(resume, pause));
    }
  } finally {
    clearTimeout(doubt);
    mark(request, false);
  }
}

/**
 * @param {string} path
 * @param {Options} [options]
 */
export const get = (path, options) => send("GET", path, undefined, options);

/**
 * @param {string} path
 * @param {object} body
 * @param {Options} [options]
 */
export const post = (path, body, options) => send("POST", path, body, options);

/**
 * A handler for `catch` that turns one refusal into null.
 * @param {string} code
 */
export const unless = (code) => (/** @type {unknown} */ error) => {
  if (error instanceof Refusal && error.code === code) return null;
  throw error;
};

/**
 * Every page of challenges.
 * @param {Record<string, string>} filter
 * @param {AbortSignal} signal
 */
export async function allChallenges(filter, signal) {
  const query = new URLSearchParams({ ...filter, limit: "100" });
  /** @type {Challenge[]} */
  const all = [];
  for (;;) {
    const { challenges, next } = await get(`challenges?${query}`, { signal });
    all.push(...challenges);
    if (next === null) return all;
    query.set("after", next);
  }
}

/**
 * The query that names the leaderboard of a game or an entry.
 * @param {Kind} kind
 */
export function leaderboardQuery({ challenge, mode, rules, size, four_percent }) {
  return String(
    new URLSearchParams(challenge ? { challenge } : { mode, rules, size, four_percent: `${four_percent}` }),
  );
}

/**
 * A player's row on a leaderboard, if they have one.
 * @param {string} query
 * @param {string} player
 * @param {AbortSignal} signal
 * @returns {Promise<Standing | undefined>}
 */
export async function standingOf(query, player, signal) {
  const path = `leaderboard?${query}&limit=1&around=${encodeURIComponent(player)}`;
  return (await get(path, { signal, isSlow: true }).catch(unless("not_found")))?.standings[0];
}

/** A `request_id` that nobody can guess. */
export const newRequestId = () => crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "-");

/** @param {string} size */
export const classic = (size) => ({ mode: "refereed", rules: "classic", size, four_percent: 10 });
