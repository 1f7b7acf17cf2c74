import type { Code } from "./codes.js";
import type { Board, RuleSet } from "./types.js";

/**
 * The object that `tileproof verify --json` prints. Its figures are as computed, never as claimed,
 * and null where the log cannot tell. A valid verdict proves a legal game, not fair play.
 */
export type Verdict = ValidVerdict | OtherVerdict;

interface Findings {
  source: string | null;
  /** Only `valid` is to be accepted. `consistent` is a board with no moves, which may be true. */
  verdict: "valid" | "invalid" | "consistent" | "unreadable";
  evidence: "refereed" | "seeded" | "site" | "logged" | "board" | "live" | null;
  format: Format | null;
  rules: RuleSet | null;
  size: string | null;
  four_percent: number | null;
  seed: string | null;
  player: string | null;
  /** The effective moves left after undos. */
  moves: number | null;
  score: number | null;
  max_tile: number | null;
  over: boolean | null;
  won: boolean | null;
  board: Board | null;
  partial: boolean;
  skipped: number;
  undos: number;
  fours: number | null;
  /** The fingerprint of a valid game, the same in every format. */
  id: string | null;
  /** To be stored, so that each ticket counts once. */
  ticket_id: string | null;
  /** The claims that were compared with the game. */
  checked: string[];
  /** The fields that the input states and that were not checked. */
  unchecked: string[];
  problems: Problem[];
  notes: string[];
}

/** The verdict on a game that was replayed, and found legal and true. */
export interface ValidVerdict extends Findings {
  verdict: "valid";
  evidence: "refereed" | "seeded" | "site" | "logged";
  rules: RuleSet;
  size: string;
  four_percent: number;
  moves: number;
  score: number;
  won: boolean;
  id: string;
}

export interface OtherVerdict extends Findings {
  verdict: "invalid" | "consistent" | "unreadable";
}

/** One thing that is wrong. Some codes have further fields, such as the boards of a fault. */
export interface Problem {
  /** Stable and in snake_case, such as `score_mismatch`. */
  code: Code;
  message: string;
  /** The entry of the log, counted from 1, if one applies. */
  move: number | null;
  [detail: string]: unknown;
}

export type Format =
  | "json"
  | "binary"
  | "token"
  | "table"
  | "verse-new"
  | "verse-old"
  | "next-rpl1"
  | "hpr"
  | "oispa-v1"
  | "oispa-v2"
  | "tcg"
  | "gamestate"
  | "steps";
