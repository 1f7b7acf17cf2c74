import type { Page } from "playwright-core";
import type { Code } from "./codes.js";
import type { Rules } from "./types.js";
import type { Verdict } from "./verdict.js";

/** What to click, or do, to start a game once the page has loaded. */
export type Start = string | readonly string[] | ((page: Page) => Promise<unknown>);

export interface PageOptions extends Omit<Rules, "size"> {
  /** A CSS selector for the element that holds the tiles. */
  board?: string | undefined;
  /** A CSS selector for the score, or `none` to leave the score unchecked. */
  score?: string | undefined;
  /** The selectors to click in turn, or a function, to start a game after each load. */
  start?: Start | undefined;
  /** The keys for up, left, down and right, such as `["w", "a", "s", "d"]`. */
  keys?: readonly string[] | undefined;
  /** The most moves to play. 1,300 by default. */
  moves?: number | undefined;
  /** The most time to play for. 45 by default. */
  seconds?: number | undefined;
  /** The seed of the player. It does not decide the page's spawns. */
  seed?: number | undefined;
  /** The problems to accept, for a game that departs from the rules on purpose. */
  allow?: readonly Code[] | undefined;
  /** The file to save the step log in. */
  log?: string | undefined;
  /** The folder for a screenshot before and after each kind of fault. */
  screenshots?: string | undefined;
  /** Called after each move, with the number played so far. */
  on_progress?: ((moves: number) => void) | undefined;
}

/** The verdict on a page, with its report as the command prints it. */
export type PageVerdict = Verdict & { report: string };
