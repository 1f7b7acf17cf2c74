// Finds out how a page starts a game, which keys move it, and where its board is.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "playwright-core";
import type { PageOptions } from "../page-options.js";
import { type Grid, findGrid, isTile, newTiles, readBoard, sightingsIn } from "./grid.js";
import { seededRandom, shuffled } from "./player.js";
import { type Tab, Unreadable, causeOf } from "./tab.js";
import type { View } from "./view.js";

/** The keys for up, left, down and right. */
const ARROWS = ["ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"];
const USUAL_KEYS = [ARROWS, ["w", "a", "s", "d"], ["z", "q", "s", "d"]];
const START_WORDS =
  /^\W*(start|play|new|begin|classic|4\s*[x×]\s*4|jouer|nouvelle|commencer|jugar|jogar|iniciar|nuev|novo|spiel|neues|начать|играть|новая|старт|开始|新游戏|開始|スタート|시작|새 게임).{0,12}$/i;
const CLICK_MILLIS = 2000;
/** Real time for a page whose work no timer and no request shows. */
const PAUSE_MILLIS = 200;
/** The grid is looked for after this many moves, and again after as many more. */
const MOVES_TO_LOOK = 32;
const MOST_MOVES = 5 * MOVES_TO_LOOK;
/** A clock passes through 2 and 4 too, but in one spot. */
const FEWEST_SPOTS = 3;
const MOST_MILLIS = 40_000;
const IDLE_MILLIS = 15_000;

const NO_TILES =
  "no board found: the page shows no tiles as text, and pictures or WebGL cannot be read; if a button starts the game, name it with --start";
const NO_GRID =
  "no board found: the numbers that change lie on no even grid of 2x2 to 8x8; if the tiles are text, name their element with --board";
const NO_KEYS =
  "no key moves the board; name its keys with --keys, or its start button with --start";

/** Gives a page that has just loaded, with no saved game. */
export type Open = () => Promise<Tab>;
type Starter = (page: Page) => Promise<unknown>;

export interface Setup {
  start: Starter;
  keys: readonly string[];
  grid: Grid;
}

const doNothing = (): Promise<void> => Promise.resolve();

/** Clicks the element that is `nth` of those shown, if there is one. */
async function tryClick(elements: Locator, nth = 0): Promise<void> {
  const element = elements.filter({ visible: true }).nth(nth);
  if ((await element.count()) > 0) await element.click({ timeout: CLICK_MILLIS }).catch(doNothing);
}

/** Clicks the `nth` button that says "start" or the like. Plain text counts if no real button does. */
async function clickStart(page: Page, nth = 0): Promise<void> {
  const buttons = page.getByRole("button", { name: START_WORDS });
  await tryClick((await buttons.count()) > nth ? buttons : page.getByText(START_WORDS), nth);
}

/** Answers a form that asks for nothing but a player's name, and says whether there was one. */
async function enterName(page: Page): Promise<boolean> {
  const fields = page
    .locator("input:not([type]), [type=text], [type=password]")
    .filter({ visible: true });
  if ((await fields.count()) !== 1 || !/name/i.test(await fields.evaluate((it) => it.outerHTML)))
    return false;
  await fields
    .fill(`tester-${randomUUID().slice(0, 8)}`, { timeout: CLICK_MILLIS })
    .catch(doNothing);
  await page.keyboard.press("Enter");
  return true;
}

const USUAL_STARTERS: Starter[] = [
  (page) => clickStart(page),
  (page) => clickStart(page, 1),
  async (page) => {
    await clickStart(page);
    await sleep(2 * PAUSE_MILLIS);
    if (!(await enterName(page))) await clickStart(page);
  },
  (page) => page.keyboard.press("Enter").then(() => page.keyboard.press("Space")),
  // A canvas may take keys only once it has the focus.
  (page) => tryClick(page.locator("canvas, [tabindex]")),
];

function starterOf(start: NonNullable<PageOptions["start"]>): Starter {
  if (typeof start === "function") return start;
  return async (page) => {
    for (const selector of [start].flat()) {
      await page.click(selector, { timeout: CLICK_MILLIS }).catch((error: unknown) => {
        throw new Unreadable(
          `the start button ${selector} could not be clicked: ${causeOf(error)}`,
        );
      });
    }
  };
}

export async function startGame(open: Open, start: Starter): Promise<Tab> {
  const tab = await open();
  await tab.look();
  await start(tab.page);
  await tab.waitUntilQuiet();
  return tab;
}

/** Tries each way to start with each set of keys, until tiles move on a grid or the time is up. */
export async function explore(open: Open, options: PageOptions): Promise<Setup> {
  const deadline = Date.now() + MOST_MILLIS;
  let tab = await open();
  await sleep(PAUSE_MILLIS);
  let hasShownTiles = showsTiles(await tab.look());
  // Keys may work on the empty board behind a start button, but that is not how the game is played.
  const guesses = hasShownTiles ? [doNothing, ...USUAL_STARTERS] : [...USUAL_STARTERS, doNothing];
  for (const start of options.start ? [starterOf(options.start)] : guesses) {
    if (Date.now() > deadline) break;
    if (start !== doNothing || !hasShownTiles) tab = await startGame(open, start);
    hasShownTiles ||= showsTiles(await tab.look());
    for (const keys of options.keys ? [options.keys] : USUAL_KEYS) {
      const { views, movers } = await wander(tab, keys, deadline);

      if (!hasMovingTiles(views)) continue;
      // A letter that does nothing means another keyboard layout. Only an arrow that does nothing is a fault.
      if (movers.size < keys.length && keys !== ARROWS && !options.keys) {
        tab = await startGame(open, start);
        continue;
      }
      // A large board takes more moves to show all its lines, and a small one more games.
      let grid = findGrid(views);
      while (views.length < (grid ? MOVES_TO_LOOK : MOST_MOVES) && Date.now() < deadline) {
        views.push(...(await wander(await startGame(open, start), keys, deadline)).views);
        grid = findGrid(views);
      }
      if (!grid) throw new Unreadable(NO_GRID);
      await refuseSelfPlay(await startGame(open, start), grid);
      return { start, keys, grid };
    }
  }
  const [missing] = tab.missingScripts;
  const [error] = tab.scriptErrors;
  if (missing && (error || !hasShownTiles))
    throw new Unreadable(`script error: ${missing} did not load`);
  if (error) throw new Unreadable(`script error: ${error}`);
  throw new Unreadable(hasShownTiles ? NO_KEYS : NO_TILES);
}

function showsTiles(view: View): boolean {
  return view.numbers.some((number) => isTile(number) && number.value <= 4);
}

/** Presses keys at random, and gives the first view, each that has new tiles, and the keys that led to those. */
async function wander(
  tab: Tab,
  keys: readonly string[],
  deadline: number,
): Promise<{ views: View[]; movers: Set<string> }> {
  const random = seededRandom(0);
  let view = await tab.look();
  const views = [view];
  const movers = new Set<string>();
  const keep = (next: View, key?: string): void => {
    if (newTiles(view, next).length > 0) {
      views.push(next);
      if (key) movers.add(key);
    }
    view = next;
  };
  try {
    for (
      let count = 0;
      count < views.length && views.length < MOVES_TO_LOOK && Date.now() < deadline;
    ) {
      count = views.length;
      for (const key of shuffled(keys, random)) keep(await tab.press(key), key);
      if (views.length === count) keep(await sleep(PAUSE_MILLIS).then(() => tab.look()));
    }
  } catch (error) {
    // A game may hang once its board is full, and by then it has shown that board.
    if (!hasMovingTiles(views)) throw error;
  }
  return { views, movers };
}

function hasMovingTiles(views: View[]): boolean {
  const tiles = sightingsIn(views).map(({ tile }) => tile);
  const spots = tiles.map(({ x, y, height }) => [x, y].map((it) => Math.round(it / height)).join());
  return new Set(spots).size >= FEWEST_SPOTS;
}

async function refuseSelfPlay(tab: Tab, grid: Grid): Promise<void> {
  // The first wait lets a slow opening finish.
  const before = readBoard(grid, await tab.look(IDLE_MILLIS / 5)).board;
  await sleep(PAUSE_MILLIS);
  const middle = readBoard(grid, await tab.look()).board;
  const after = readBoard(grid, await tab.look(IDLE_MILLIS)).board;
  // An empty board is a game that has yet to load.
  const loaded = [before, middle, after].filter((board) => board.flat().some(Boolean));
  if (new Set(loaded.map(String)).size > 1) {
    throw new Unreadable("the page plays itself: its board changes when no key is pressed");
  }
}
