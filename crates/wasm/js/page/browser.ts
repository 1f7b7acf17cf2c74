// Starts a browser that is already installed.

import fs from "node:fs";
import path from "node:path";
import type { Browser, LaunchOptions } from "playwright-core";
import { causeOf } from "./tab.js";

const NO_PLAYWRIGHT =
  "Playwright is needed to drive the browser. Install it with: npm install --save-dev playwright-core";
const NO_BROWSER = `found no Chrome, Edge or Chromium. Install one of them, or run: npx playwright-core install chromium
If yours is in an unusual place, give its path with --browser.`;

/** Nobody sees the frames, and without a real GPU they are far quicker to draw this way. */
const ARGUMENTS = ["--disable-gpu"];

/** The places to look, in order. No options at all means Playwright's own download. */
function installedBrowsers(): LaunchOptions[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const chromiums = folders
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => path.join(folder, name)))
    .concat("/Applications/Chromium.app/Contents/MacOS/Chromium")
    .filter((file) => fs.existsSync(file));
  return [
    { channel: "chrome" },
    { channel: "msedge" },
    ...chromiums.map((executablePath) => ({ executablePath })),
    {},
  ];
}

export async function launchBrowser(executablePath: string | undefined): Promise<Browser> {
  const { chromium } = await import("playwright-core").catch(() => {
    throw new Error(NO_PLAYWRIGHT);
  });
  let failure: unknown;
  for (const browser of executablePath === undefined ? installedBrowsers() : [{ executablePath }]) {
    // The sandbox cannot start as root, or in most containers.
    for (const chromiumSandbox of [true, false]) {
      try {
        return await chromium.launch({ ...browser, chromiumSandbox, args: ARGUMENTS });
      } catch (error) {
        if (!/not found|doesn't exist/.test(causeOf(error))) failure = error;
      }
    }
  }
  throw new Error(failure ? `the browser did not start: ${causeOf(failure)}` : NO_BROWSER);
}
