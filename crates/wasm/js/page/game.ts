// Plays one game, and records what the page shows after each key.

import { setTimeout as sleep } from "node:timers/promises";
import { DIRECTIONS, slide } from "../slide.js";
import type { Board, Direction } from "../types.js";
import type { Setup } from "./explore.js";
import { type Reading, readBoard } from "./grid.js";
import type { Player } from "./player.js";
import { type Tab, Unreadable } from "./tab.js";
import type { View } from "./view.js";

const KEY_ORDER: readonly Direction[] = ["up", "left", "down", "right"];
/** A second look waits in pauses of real time for the page to change. */
const PAUSE_MILLIS = 50;
const MOST_PAUSES = 20;

export interface Frame extends Reading {
  outline: string;
  screenshot: string | undefined;
}

export interface Step {
  before: Frame;
  move: Direction;
  after: Frame;
  /** Whether the game ended here, and if so whether `after` shows its last board. */
  end?: "shown" | "not shown";
}

export interface Game {
  steps: Step[];
  /** Why the game could not be followed to its end. */
  trouble: string | undefined;
}

/** What the games of a run share. */
export interface Session {
  setup: Setup;
  /** Counts a move, or says that the moves or the time are spent. */
  takeMove(): boolean;
  /** The file for the next screenshot, if any are wanted. */
  nextScreenshot(): string | undefined;
  isSlow: boolean;
  needlessLooks: number;
}

const tilesOf = (board: Board): number[] => board.flat().filter((value) => value > 0);
const sumOf = (board: Board): number => tilesOf(board).reduce((sum, value) => sum + value, 0);
const isSame = (a: Frame, b: Frame): boolean =>
  String([a.board, a.doubt]) === String([b.board, b.doubt]);
const isNearlyFull = (board: Board): boolean => board.flat().length - tilesOf(board).length <= 1;

/** Whether a step is plainly a slide and one new tile. Any other gets a second look before it is logged. */
function isOrdinary({ before, move, after }: Step): boolean {
  const slid = slide(before.board, move);
  const cells = after.board.flat();
  const changed = slid.board.flat().filter((value, cell) => value !== cells[cell]);
  return !after.doubt && String(changed) === (slid.moved ? "0" : "");
}

/** Whether the page has put the game away: it shows a new opening, or no tiles after a crowded board. */
function hasRestarted({ before, after }: Step): boolean {
  if (after.doubt) return false;
  const tiles = tilesOf(after.board);
  if (tiles.length === 0) return isNearlyFull(before.board);
  const wasUnderWay = tilesOf(before.board).length > 4 || isNearlyFull(before.board);
  return (
    wasUnderWay &&
    tiles.length <= 2 &&
    Math.max(...tiles) <= 4 &&
    sumOf(after.board) < sumOf(before.board)
  );
}

/** Whether a frame has one more tile's worth. A last frame often lacks its new tile, or is drawn over. */
function isWhole({ before, after }: Step): boolean {
  return !after.doubt && [2, 4].includes(sumOf(after.board) - sumOf(before.board));
}

export async function playGame(tab: Tab, session: Session, player: Player): Promise<Game> {
  const { grid, keys } = session.setup;
  const frameOf = (view: View): Frame => ({
    ...readBoard(grid, view),
    outline: view.outline,
    screenshot: undefined,
  });
  const press = async (move: Direction): Promise<Frame> =>
    frameOf(await tab.press(keys[KEY_ORDER.indexOf(move)] ?? ""));
  const lookLater = async (): Promise<Frame> =>
    frameOf(await sleep(PAUSE_MILLIS).then(() => tab.look()));

  /** The frame once the page has had real time to finish, whatever it then shows. */
  async function secondLook(first: Frame): Promise<Frame> {
    // Each look that sees nothing new is evidence that the page is prompt, so the next is shorter.
    const patience = session.isSlow
      ? MOST_PAUSES
      : Math.floor(MOST_PAUSES / ++session.needlessLooks);
    let frame = first;
    for (let pauses = 0; pauses < patience; pauses++) {
      const next = await lookLater();
      if (isSame(next, frame) && !isSame(next, first)) break;
      frame = next;
    }
    session.isSlow ||= !isSame(frame, first);
    return frame;
  }

  async function photographed(frame: Frame): Promise<Frame> {
    const screenshot = session.nextScreenshot();
    if (screenshot) await tab.screenshot(screenshot);
    return { ...frame, screenshot };
  }

  async function opening(): Promise<Frame> {
    let frame = await lookLater();
    if (frame.doubt || tilesOf(frame.board).length < 2) frame = await secondLook(frame);
    // Some games show their first tiles only at the first key.
    if (tilesOf(frame.board).length === 0) frame = await secondLook(await press("left"));
    if (tilesOf(frame.board).length === 0) throw new Unreadable("a new game showed no tiles");
    if (frame.doubt) throw new Unreadable(frame.doubt);
    return photographed(frame);
  }

  async function makeMove(before: Frame, move: Direction): Promise<Step> {
    const step = { before, move, after: await press(move) };
    if (!isOrdinary(step)) {
      step.after = await secondLook(step.after);
      // A page may drop a key that comes soon after the last.
      if (isSame(before, step.after) && !tab.serverFailure) {
        step.after = await press(move);
        if (!isOrdinary(step) && session.isSlow) step.after = await secondLook(step.after);
      }
    }
    if (!isOrdinary(step) && tab.serverFailure)
      throw new Unreadable(`a request failed: ${tab.serverFailure}`);
    // Only an end screen may be in doubt, and no key changes that.
    if (before.doubt && !isSame(before, step.after) && !hasRestarted(step))
      throw new Unreadable(before.doubt);
    if (tilesOf(step.after.board).length === 0 && !hasRestarted(step)) {
      throw new Unreadable(step.after.doubt ?? "the board disappeared");
    }
    return { ...step, after: await photographed(step.after) };
  }

  const steps: Step[] = [];
  // The keys that have changed nothing since the last move. If none ever does, they only found the end.
  let idle: Step[] = [];
  let trouble: string | undefined;
  try {
    let frame = await opening();
    while (session.takeMove()) {
      const isDead = DIRECTIONS.every((move) => !slide(frame.board, move).moved);
      const move = isDead
        ? undefined
        : player(
            frame.board,
            idle.map((step) => step.move),
          );
      if (move === undefined) return { steps: ended(steps, undrawnMove(idle)), trouble };
      const step = await makeMove(frame, move);
      if (hasRestarted(step)) return { steps: ended(steps, step), trouble };
      frame = step.after;
      idle.push(step);
      if (isSame(step.before, step.after)) continue;
      steps.push(...idle);
      idle = [];
    }
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    trouble = error.message;
  }
  // No later move has shown that the last frame is not the page's end screen.
  const last = steps.at(-1);
  return { steps: last && !isWhole(last) ? steps.slice(0, -1) : steps, trouble };
}

/** A page may make its last move without drawing it, and only show its message. */
function undrawnMove(idle: Step[]): Step | undefined {
  return idle.find(
    ({ before, after }) => before.outline !== after.outline && isNearlyFull(before.board),
  );
}

/** The steps of a game that has ended, perhaps with one more move whose board was `unseen`. */
function ended(steps: Step[], unseen: Step | undefined): Step[] {
  const last = steps.at(-1);
  if (!last) return [];
  if (unseen && isWhole(last)) return [...steps, { ...unseen, end: "not shown" }];
  return steps.with(-1, { ...last, end: isWhole(last) ? "shown" : "not shown" });
}
