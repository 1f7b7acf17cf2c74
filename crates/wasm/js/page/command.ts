#!/usr/bin/env node
// The command `tileproof-test-page`.

import { parseArgs } from "node:util";
import type { Browser, BrowserContext } from "playwright-core";
import type { PageOptions } from "../page-options.js";
import { launchBrowser } from "./browser.js";
import type { Open } from "./explore.js";
import { serve } from "./serve.js";
import { Tab } from "./tab.js";
import { checkOptions, testSite } from "./test-site.js";

const HELP = `Play a 2048 web page in a browser, and check every move against the rules.

Usage: tileproof-test-page [OPTIONS] URL-OR-PATH

A path is a folder or an HTML file.

Finding the game (each is detected if you leave it out):
  --board SELECTOR    The element that holds the tiles
  --score SELECTOR    The element that shows the score, or "none"
  --start SELECTOR    A button to click after each load; may be repeated
  --keys KEYS         The keys for up, left, down and right, such as i,j,k,l

Playing:
  --moves N           Stop after this many moves [default: 1300]
  --seconds N         Stop after this much time [default: 45]
  --seed N            The seed of the player [default: 0]
  --browser PATH      The browser to use [default: Chrome, Edge or Chromium]

Judging:
  --four-percent N    How many new tiles in 100 are 4s [default: 10]
  --rules NAME        classic or tutorial [default: classic]
  --allow CODE        Accept a problem that is by design; may be repeated

Output:
  --json              Print the verdict as JSON
  --log FILE          Save the moves as a step log for tileproof verify
  --screenshots DIR   Save a picture before and after each kind of fault

Exit status: 0 if no fault is found, 1 for a fault, 2 if the page cannot be run or read.`;

const FLAGS = {
  help: { type: "boolean", short: "h" },
  json: { type: "boolean" },
  board: { type: "string" },
  score: { type: "string" },
  start: { type: "string", multiple: true },
  keys: { type: "string" },
  moves: { type: "string" },
  seconds: { type: "string" },
  seed: { type: "string" },
  browser: { type: "string" },
  "four-percent": { type: "string" },
  rules: { type: "string" },
  allow: { type: "string", multiple: true },
  log: { type: "string" },
  screenshots: { type: "string" },
} as const;

/** A page spends much of each move waiting for a frame, so several play at once. */
const PAGES = 3;
const PROGRESS_MILLIS = process.stderr.isTTY ? 200 : 10_000;
const EXIT_STATUS = { valid: 0, invalid: 1, consistent: 2, unreadable: 2 };

/** Text that is no number is left as it is, for the check of options to quote. */
const toNumber = (text: string | undefined): unknown =>
  /^\d+$/.test(text ?? "") ? Number(text) : text;

/** Each game gets a new context, so that no saved game, cookie or hung script is left over. */
function opener(browser: Browser, url: string, options: PageOptions): Open {
  let context: BrowserContext | undefined;
  return async () => {
    await context?.close();
    context = await browser.newContext({ viewport: { width: 1024, height: 900 } });
    const tab = await Tab.attach(await context.newPage(), options);
    await tab.load(url);
    return tab;
  };
}

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({ options: FLAGS, allowPositionals: true });
  const { help, json, browser: browserPath, "four-percent": fourPercent, ...named } = values;
  if (help) {
    console.log(HELP);
    return 0;
  }
  const [target] = positionals;
  if (target === undefined || positionals.length > 1) {
    throw new Error(`found ${positionals.length} pages, expected one URL or path; see --help`);
  }
  let played = 0;
  const options = {
    ...named,
    keys: named.keys?.split(named.keys.includes(",") ? "," : "").map((key) => key.trim()),
    allow: named.allow?.flatMap((codes) => codes.split(",")),
    moves: toNumber(named.moves),
    seconds: toNumber(named.seconds),
    seed: toNumber(named.seed),
    four_percent: toNumber(fourPercent),
    on_progress: (moves: number) => (played = moves),
  } as PageOptions;
  checkOptions(options);

  const url = /^(https?|file):\/\//i.test(target) ? target : await serve(target);
  const browser = await launchBrowser(browserPath);
  const [lineStart, lineEnd] = process.stderr.isTTY ? ["\r\x1b[K", ""] : ["", "\n"];
  const progress = setInterval(() => {
    process.stderr.write(
      lineStart + (played ? `played ${played} moves` : "looking for the board") + lineEnd,
    );
  }, PROGRESS_MILLIS);
  const openers = Array.from({ length: PAGES }, () => opener(browser, url, options));
  const { report, ...verdict } = await testSite(target, openers as [Open], options).finally(() => {
    clearInterval(progress);
    process.stderr.write(lineStart);
    return browser.close();
  });
  console.log(json ? JSON.stringify(verdict) : report);
  return EXIT_STATUS[verdict.verdict];
}

main().then(
  (status) => (process.exitCode = status),
  (error: unknown) => {
    console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = 2;
  },
);
