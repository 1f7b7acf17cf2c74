// The entry point for tests of a game's web page. It runs in Node, with Playwright.

import type { Page } from "playwright-core";
import { unexpected } from "./check.js";
import type { PageOptions, PageVerdict } from "./page-options.js";
import { Tab } from "./page/tab.js";
import { checkOptions, testSite } from "./page/test-site.js";

export type { PageOptions, PageVerdict, Start } from "./page-options.js";

/**
 * Plays the game that `page` shows, and judges every move. Before each game it empties the page's local
 * and session storage, and loads its address again. Only a wrong argument throws.
 */
export async function testPage(page: Page, options: PageOptions = {}): Promise<PageVerdict> {
  const url = (page as Page | undefined)?.url?.();
  if (url === undefined) throw unexpected("page", page, "a Playwright page");
  if (url === "about:blank") throw unexpected("page", url, "a game that was opened with page.goto");
  checkOptions(options);
  const tab = await Tab.attach(page, options);
  const open = async (): Promise<Tab> => {
    await tab.forgetSavedGame();
    await tab.load(url);
    return tab;
  };
  try {
    return await testSite(url, [open], options);
  } finally {
    tab.detach();
  }
}
