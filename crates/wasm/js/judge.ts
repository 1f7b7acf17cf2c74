import { Judge } from "../build/verifier.js";
import { kindOf, knownKeys, optional, text, unexpected } from "./check.js";
import { type Log, logBytes, toJson } from "./log.js";
import type { Rules } from "./types.js";
import type { Format, OtherVerdict, ValidVerdict, Verdict } from "./verdict.js";

type Site = "2048next" | "tablebase";

/** What a game must meet beyond being legal and true: the settings of a policy file. */
export interface Policy extends Rules {
  /** Classic 4x4 with 10% 4s, our seeded spawns, a score claim, no undo and no unknown key. */
  ranked?: boolean;
  /** No skipped move, partial log or unknown key. */
  strict?: boolean;
  seed?: string | number | bigint;
  require_finished?: boolean;
  require_score?: boolean;
  require_seeded?: boolean;
  /** Spawns that follow from a seed of this site, or of one of these. */
  site?: Site | readonly Site[];
  forbid_ai?: boolean;
  forbid_undo?: boolean;
  forbid_skipped?: boolean;
  single?: boolean;
  check_rewards?: boolean;
  check_legal_moves?: boolean;
  check_four_rate?: boolean;
  /** Problems to make notes of, for a program that departs from the rules on purpose. */
  allow?: readonly string[];
  reading?: Reading;
}

/** How to read a log, where that is not to be worked out. */
export interface Reading {
  from?: Format;
  cells?: "values" | "exponents" | "log2-plus-1";
  layout?: "rows" | "columns" | "reversed";
  order?: "oldest-first" | "newest-first";
  environments?: number;
  numbering?: string;
  divisor?: number;
  planes?: "last" | "first" | "last-from-1" | "first-from-1" | "last-from-0" | "first-from-0";
  transitions?: boolean;
  board_timing?: "before" | "after";
  board_field?: string;
  next_board_field?: string;
  move_field?: string;
  score_field?: string;
  reward_field?: string;
  done_field?: string;
  legal_moves_field?: string;
  game_field?: string | string[];
  before_field?: string | string[];
  ignore_field?: string | string[];
  field?: string | string[];
}

/**
 * An option that is there must have a value: `key: process.env.KEY` throws if the variable is not
 * set, where it would otherwise turn the check off.
 */
export interface VerifyOptions {
  /** A policy, or the text of a TOML policy file. */
  policy?: Policy | string;
  /** The text of the operator's key file. With it, a game needs a ticket or a signature. */
  key?: string;
  /** The public keys of referees. With them, a game needs the signature of one. */
  referee_key?: string | readonly string[];
  /** Who sent the game in, and so whose ticket it must be. */
  player?: string;
  /** The challenge that the ticket or the signature must be for. */
  challenge?: string;
  /** When the game was received, which must be before its ticket expires. Now by default. */
  received_at?: Date;
  /** The hash of the seed that a referee published at the start. */
  seed_hash?: string;
}

const SIGNATURE_OPTIONS = [
  "key",
  "referee_key",
  "player",
  "challenge",
  "received_at",
  "seed_hash",
] as const;

/**
 * Judges what a player sent in, which must be exactly one game. A damaged or false one gives a
 * verdict that says so. Only a wrong argument throws.
 */
export function verify(submission: Log, options: VerifyOptions = {}): Verdict {
  return judged(options, (judge) => JSON.parse(judge.verify(logBytes(submission))) as Verdict);
}

export interface StampOptions extends Omit<VerifyOptions, "referee_key"> {
  key: string;
}

/** A verdict and, if it is valid, the game as one line of JSON with its receipt. */
export type Stamped = (ValidVerdict & { stamped: string }) | (OtherVerdict & { stamped: null });

/**
 * Verifies a game on a ticket and, as `tileproof ticket stamp` does, adds a receipt that says when it
 * came in. Store the stamped game: it still verifies after its ticket has expired. An undo is refused,
 * unless the policy is a file's text or has `forbid_undo: false`.
 */
export function stamp(submission: Log, options: StampOptions): Stamped {
  knownKeys(options, ["policy", ...SIGNATURE_OPTIONS]);
  const [bytes, key] = [logBytes(submission), text("key", options.key)];
  const fixed = { received_at: new Date(), policy: {} as Policy, ...options };
  if (kindOf(fixed.policy) === "Object") {
    fixed.policy = { forbid_undo: true, ...(fixed.policy as Policy) };
  }
  return judged(fixed, (judge) => {
    const stamped = judge.stamp(bytes, key, fixed.received_at.getTime() / 1000) ?? null;
    return { ...(JSON.parse(judge.verify(bytes)) as Verdict), stamped } as Stamped;
  });
}

/** Verdicts, with the answer for them all. */
export type Verdicts = Verdict[] & { readonly status: Verdict["verdict"] };

/**
 * Judges each game of a log that may hold many, in order. If they fail together, as by their share
 * of 4s, one more verdict with no source says so. Throws if the log holds no game.
 */
export function verifyAll(log: Log, options: VerifyOptions = {}): Verdicts {
  return judged(options, (judge) => {
    const verdicts = JSON.parse(judge.verify_all(logBytes(log))) as Verdicts;
    return Object.defineProperty(verdicts, "status", { value: judge.status() });
  });
}

function judged<T>(options: VerifyOptions, ask: (judge: Judge) => T): T {
  knownKeys(options, ["policy", ...SIGNATURE_OPTIONS]);
  const { policy = {} } = options;
  refuseUndefined(options);
  if (typeof policy !== "string") refuseUndefined(policy);
  const judge =
    typeof policy === "string" ? new Judge(policy, false) : new Judge(toJson(policy), true);
  try {
    if (SIGNATURE_OPTIONS.some((name) => name in options)) requireSignature(judge, options);
    return ask(judge);
  } finally {
    judge.free();
  }
}

function refuseUndefined(settings: object): void {
  for (const [name, value] of Object.entries(settings)) {
    if (value === undefined || value === null) throw unexpected(name, value, "a value");
  }
}

function requireSignature(judge: Judge, options: VerifyOptions): void {
  const { key, referee_key = [], received_at = new Date() } = options;
  const referees = [referee_key].flat().map((each) => text("referee_key", each));
  if ((key === undefined) === (referees.length === 0)) {
    const given = SIGNATURE_OPTIONS.filter((name) => name in options).join(" and ");
    throw new Error(
      `options: found ${given}, expected either key or referee_key to check signatures with`,
    );
  }
  if (!(kindOf(received_at) === "Date" && received_at.getTime() >= 0)) {
    throw unexpected("received_at", received_at, "a valid Date");
  }
  judge.require_signature(
    optional(text, "key", key),
    referees,
    received_at.getTime() / 1000,
    optional(text, "player", options.player),
    optional(text, "seed_hash", options.seed_hash),
    optional(text, "challenge", options.challenge),
  );
}
