// The server's JSON API. The types are the parts of openapi.json that the page reads.

/**
 * @typedef {number[][]} Board
 * @typedef {[row: number, col: number, value: number]} Spawn
 * @typedef {"up" | "right" | "down" | "left"} Direction
 * @typedef {{mode: string, rules: string, size: string, four_percent: number}} Kind
 * @typedef {Kind & {game: string, player: string, challenge: string | null, moves: number,
 *   score: number, board: Board, spawn: Spawn | null, won: boolean, over: boolean,
 *   entry: number | null, seed_hash: string, seed: string | null}} Game
 * @typedef {Kind & {entry: number, player: string, challenge: string | null, score: number,
 *   max_tile: number, moves: number, received_at: string}} Entry
 * @typedef {Entry & {rank: number, attempts: number}} Standing
 * @typedef {Kind & {name: string, state: string, opens_at: string, closes_at: string,
 *   max_attempts: number | null, shared_seed: boolean}} Challenge
 * @typedef {{opening: Board, moves: string, spawns: (Spawn | null)[]}} History
 * @typedef {{message: string, move: number | null, before?: Board, expected?: Board,
 *   logged?: Board}} Problem
 * @typedef {{verdict: string, evidence: string | null, player?: string | null,
 *   score: number | null, max_tile: number | null, moves: number | null, board: Board | null,
 *   problems: Problem[], notes: string[]}} Verdict
 */

export class Refusal extends Error {
  /** @param {{code: string, message: string}} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/**
 * Tries again while the server is away or asks for a short wait, as every request may be repeated.
 * @param {string} path
 * @param {RequestInit} init
 * @returns {Promise<any>}
 */
async function request(path, init) {
  for (let wait = 250; wait <= 8000; wait *= 2) {
    const response = await fetch(`v1/${path}`, init).catch(() => null);
    const body = await response?.json().catch(() => null);
    if (response?.ok && body) return body;
    const passing = !response || response.status > 500 || response.headers.get("retry-after") === "1";
    if (!passing) {
      throw new Refusal(body?.error ?? { code: "", message: `the server answered ${response.status}` });
    }
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
  throw new Error("the server does not answer; a game in play is kept, so try again later");
}

/** @param {string} path */
export const get = (path) => request(path, {});

/**
 * @param {string} path
 * @param {object} body A file is sent as it is, and anything else as JSON.
 * @param {string} [key]
 */
export const post = (path, body, key) =>
  request(path, {
    method: "POST",
    headers: key ? { authorization: `Bearer ${key}` } : {},
    body: body instanceof Blob ? body : JSON.stringify(body),
  });

/**
 * The query that names the leaderboard of a game or an entry.
 * @param {Kind & {challenge?: string | null}} kind
 */
export function leaderboardQuery({ challenge, mode, rules, size, four_percent }) {
  return String(
    new URLSearchParams(challenge ? { challenge } : { mode, rules, size, four_percent: `${four_percent}` }),
  );
}

/** @param {Kind} kind */
export function describe({ mode, rules, size, four_percent }) {
  const odds = rules === "classic" && four_percent !== 10 ? `, ${four_percent}% 4s` : "";
  return `${size} ${rules}${odds}, ${mode}`;
}
