import { Painter, frames_of_log } from "../build/verifier.js";
import { count, knownKeys, optional, text, textOrDigits, unexpected } from "./check.js";
import { type Log, logBytes } from "./log.js";
import { type Playback, playback } from "./playback.js";

export interface StyleOptions {
  /** `ascii` by default. `table` is Markdown, and `animated` an SVG picture that plays. */
  style?: "ascii" | "table" | "svg" | "animated" | undefined;
  /** How many boards stand side by side: by default 1 in text and 4 in a picture. */
  columns?: number | undefined;
  /** The milliseconds that each move of an animation takes. 400 by default. */
  delay?: number | undefined;
}

export interface BoardOptions extends StyleOptions {
  /** Rows of tile values, or text such as `"2 2 . 4"` with `/` between rows. */
  board: string | readonly (readonly number[])[];
  /** Slides to show, such as `"left, up"`. No tile spawns. */
  moves?: string | undefined;
}

export interface ReplayOptions extends StyleOptions {
  /** One game in any format. */
  replay: Log;
  /** A move, or a range such as `"10..12"`. By default the last, or all in an animation. */
  at?: number | string | undefined;
}

const STYLES = ["ascii", "table", "svg", "animated"];
const STYLE_OPTIONS = ["style", "columns", "delay"];

/** Opens one game in any format, to be stepped through. Its claims are not checked. */
export function openReplay(replay: Log): Playback {
  return playback(frames_of_log(logBytes(replay)));
}

/** Draws a board or a replay, as `tileproof render` does. */
export function render(options: BoardOptions | ReplayOptions): string {
  knownKeys(options, ["board", "moves", "replay", "at", ...STYLE_OPTIONS]);
  const style = options.style ?? "ascii";
  if (!STYLES.includes(style)) throw unexpected("style", style, STYLES.join(", "));
  const columns = optional(count, "columns", options.columns);
  const delay = optional(count, "delay", options.delay);
  if ("replay" in options) {
    knownKeys(options, ["replay", "at", ...STYLE_OPTIONS]);
    const at = optional(textOrDigits, "at", options.at);
    return new Painter(style, columns, delay).replay(logBytes(options.replay), at);
  }
  knownKeys(options, ["board", "moves", ...STYLE_OPTIONS]);
  const board = Array.isArray(options.board)
    ? options.board.join("/")
    : text("board", options.board);
  const moves = optional(text, "moves", options.moves) ?? "";
  return new Painter(style, columns, delay).board(board, moves);
}
