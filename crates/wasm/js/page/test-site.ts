// A whole test of a page: find its board, play until the budget is spent, and have the log judged.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { count, knownKeys, optional, text, unexpected } from "../check.js";
import type { PageOptions, PageVerdict } from "../page-options.js";
import { type Open, explore, startGame } from "./explore.js";
import { type Game, type Session, playGame } from "./game.js";
import { playerOf } from "./player.js";
import { Unreadable } from "./tab.js";
import { type ScriptTroubles, newJudge, unreadableVerdict, verdictOn } from "./verdict.js";

/** About 1,100 of them spawn a tile, which is enough to tell 20% 4s from 10%. */
const DEFAULT_MOVES = 1300;
const DEFAULT_SECONDS = 45;
const MOST_MOVES = 100_000;
/** A page on which this many games fail before their first move is given up. */
const MOST_EMPTY_GAMES = 3;

const TEXT_OPTIONS = ["board", "score", "rules", "log", "screenshots"] as const;
const OTHER_OPTIONS = [
  "start",
  "keys",
  "moves",
  "seconds",
  "seed",
  "four_percent",
  "allow",
  "on_progress",
];

/** Throws for a wrong option, before any time is spent on play. */
export function checkOptions(options: PageOptions): void {
  knownKeys(options, [...TEXT_OPTIONS, ...OTHER_OPTIONS]);
  for (const name of TEXT_OPTIONS) optional(text, name, options[name]);
  for (const name of ["seconds", "seed", "four_percent"] as const)
    optional(count, name, options[name]);
  count("moves", options.moves ?? DEFAULT_MOVES, MOST_MOVES);
  const { keys } = options;
  if (
    keys !== undefined &&
    !(Array.isArray(keys) && new Set(keys).size === 4 && keys.length === 4)
  ) {
    throw unexpected("keys", keys, "four different keys, for up, left, down and right");
  }
  newJudge(options).free();
}

/** Tests the page `name`, on as many pages at once as there are `openers`. */
export async function testSite(
  name: string,
  openers: [Open, ...Open[]],
  options: PageOptions,
): Promise<PageVerdict> {
  const scratch = options.screenshots && fs.mkdtempSync(path.join(os.tmpdir(), "tileproof-"));
  let moves = 0;
  let screenshots = 0;

  const games: Game[] = [];
  const troubles: ScriptTroubles = { scriptErrors: new Set(), missingScripts: new Set() };
  try {
    const setup = await explore(openers[0], options);
    const deadline = Date.now() + 1000 * (options.seconds ?? DEFAULT_SECONDS);
    const hasBudget = (): boolean =>
      moves < (options.moves ?? DEFAULT_MOVES) && Date.now() < deadline;
    const session: Session = {
      setup,
      takeMove() {
        if (!hasBudget()) return false;
        moves++;
        options.on_progress?.(moves);
        return true;
      },
      nextScreenshot: () => scratch && path.join(scratch, `${screenshots++}.jpg`),
      isSlow: false,
      needlessLooks: 0,
    };
    const playOn = async (open: Open): Promise<void> => {
      for (let empty = 0; empty < MOST_EMPTY_GAMES && hasBudget();) {
        const game: Game = { steps: [], trouble: undefined };
        const player = playerOf(options.seed ?? 0, games.push(game) - 1);
        try {
          const tab = await startGame(open, setup.start);
          Object.assign(game, await playGame(tab, session, player));
          for (const error of tab.scriptErrors) troubles.scriptErrors.add(error);
          for (const script of tab.missingScripts) troubles.missingScripts.add(script);
        } catch (error) {
          if (!(error instanceof Unreadable)) throw error;
          game.trouble = error.message;
        }
        empty = game.steps.length > 0 ? 0 : empty + 1;
      }
    };
    await Promise.all(openers.map(playOn));
    return verdictOn(name, games, troubles, options);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return unreadableVerdict(name, error.message);
  } finally {
    if (scratch) fs.rmSync(scratch, { recursive: true, force: true });
  }
}
