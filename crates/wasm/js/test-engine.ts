import { test_engine } from "../build/verifier.js";
import { count, flag, knownKeys, optional, text, textOrDigits, unexpected } from "./check.js";
import type { Board, Direction, Rules } from "./types.js";
import type { Verdict } from "./verdict.js";

/** A request for a new opening, or for one move. */
export type EngineRequest =
  | { board?: undefined; rows: number; cols: number }
  | { board: Board; move: Direction; score: number };

/** The board after the slide and the spawn. What else is left out is reported as untested. */
export interface EngineAnswer {
  board: readonly ArrayLike<number>[];
  score?: number | undefined;
  over?: boolean | undefined;
  won?: boolean | undefined;
  legal?: readonly Direction[] | undefined;
}

export interface EngineOptions extends Rules {
  /** The largest tile that the engine can hold. */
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
  knownKeys(options, ["rules", "size", "four_percent", "max_tile", "slides_only", "deep"]);
  const verdict = test_engine(
    { ask: (request: string) => ask(engine, request) },
    optional(text, "rules", options.rules),
    optional(textOrDigits, "size", options.size),
    optional(count, "four_percent", options.four_percent),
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
