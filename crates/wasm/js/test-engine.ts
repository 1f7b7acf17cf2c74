import { test_engine } from "../build/verifier.js";
import { count, flag, knownKeys, optional, text, textOrDigits, unexpected } from "./check.js";
import type { Code } from "./codes.js";
import type { Board, Direction, Rules } from "./types.js";
import type { Verdict } from "./verdict.js";

/** A request for a new opening, or for one move. A move that `continues` goes on from the last answer. */
export type EngineRequest =
  | { board?: undefined; rows: number; cols: number }
  | { board: Board; move: Direction; score: number; continues?: true };

/** The board after the slide and the spawn. What else is left out is reported as untested. */
export interface EngineAnswer {
  board: readonly ArrayLike<number>[];
  score?: number | undefined;
  over?: boolean | undefined;
  won?: boolean | undefined;
  legal?: readonly Direction[] | undefined;
}

export interface EngineOptions extends Rules {
  /** The problems to accept, for an engine that departs from the rules on purpose. */
  allow?: readonly Code[] | undefined;
  /** The largest tile to test. By default, the largest that a game of this size can make. */
  max_tile?: number | undefined;
  /** Whether it answers with the board before any spawn. */
  slides_only?: boolean | undefined;
  /** Whether to test ten times as many positions. */
  deep?: boolean | undefined;
}

/**
 * Tests an engine as `tileproof test-engine` does. An engine that throws, or answers in another
 * shape, gets an `unreadable` verdict that names the request. Only a wrong argument throws.
 */
export function testEngine(
  engine: (request: EngineRequest) => EngineAnswer,
  options: EngineOptions = {},
): Verdict {
  if (typeof engine !== "function") throw unexpected("engine", engine, "a function");
  knownKeys(options, ["rules", "size", "four_percent", "allow", "max_tile", "slides_only", "deep"]);
  const policy = {
    rules: optional(text, "rules", options.rules),
    size: optional(textOrDigits, "size", options.size),
    four_percent: optional(count, "four_percent", options.four_percent),
    allow: options.allow,
  };
  const verdict = test_engine(
    { ask: (request: string) => ask(engine, request) },
    JSON.stringify(policy),
    optional((name, value) => count(name, value, 2 ** 40), "max_tile", options.max_tile),
    optional(flag, "slides_only", options.slides_only) ?? false,
    optional(flag, "deep", options.deep) ?? false,
  );
  return JSON.parse(verdict) as Verdict;
}

function ask(engine: (request: EngineRequest) => unknown, request: string): string {
  let answer: unknown;
  try {
    answer = engine(JSON.parse(request) as EngineRequest);
    if (!(answer instanceof Promise)) return JSON.stringify(answer ?? null, asJson);
  } catch (error) {
    throw `the engine threw ${String(error)}`;
  }
  answer.catch(() => undefined);
  throw "the engine returned a promise, where the answer itself is expected";
}

/** Typed arrays and big integers are as good as lists and numbers. */
function asJson(_key: string, value: unknown): unknown {
  if (ArrayBuffer.isView(value)) return Array.from(value as Uint8Array);
  return typeof value === "bigint" ? Number(value) : value;
}
