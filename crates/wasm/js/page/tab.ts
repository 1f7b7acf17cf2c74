// One browser page: pressing its keys, reading its numbers, and noticing its troubles.

import { setTimeout as sleep } from "node:timers/promises";
import type { Dialog, Page, Request, Response } from "playwright-core";
import type { Probe, Selectors, View } from "./view.js";

/** The bundled source of `probe/`, which the build puts in. */
declare const PROBE_SCRIPT: string;

/** How much of the page's own time passes after each key. */
const SETTLE_MILLIS = 800;
const REQUEST_MILLIS = 3000;
/** A page that has sent no request for this long is not in a chain of them. */
const QUIET_MILLIS = 100;
const RESPONSE_MILLIS = 6000;
const LOAD_MILLIS = 30_000;
const MOST_RELOADS = 3;
const MOST_TROUBLES = 3;

/** Why a page cannot be read, or a game cannot go on. */
export class Unreadable extends Error {}

/** The first line of an error, without the name of Playwright's function. */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^\w+\.\w+: |\n.*/gs, "").slice(0, 200);
}

export class Tab {
  /** The first uncaught errors, and the scripts that did not load. */
  readonly scriptErrors = new Set<string>();
  readonly missingScripts = new Set<string>();
  /** The page's own server failed to answer since the last key. */
  serverFailure: string | undefined;
  #dialogs = 0;
  readonly #requests = new Set<Request>();
  #hasRequested = false;
  readonly #listeners = Object.entries({
    dialog: (dialog: Dialog) => {
      this.#dialogs++;
      dialog.accept(dialog.defaultValue()).catch(() => undefined);
    },
    pageerror: (error: Error) => {
      if (this.scriptErrors.size < MOST_TROUBLES) this.scriptErrors.add(causeOf(error));
    },
    request: (request: Request) => {
      if (!["fetch", "xhr", "script", "document"].includes(request.resourceType())) return;
      this.#requests.add(request);
      this.#hasRequested = true;
    },
    response: (response: Response) => {
      if (response.status() >= 400)
        this.#noteFailure(response.request(), `status ${response.status()}`);
    },
    requestfinished: (request: Request) => this.#requests.delete(request),
    requestfailed: (request: Request) => {
      this.#requests.delete(request);
      const reason = request.failure()?.errorText ?? "";
      if (!reason.includes("ABORTED")) this.#noteFailure(request, reason);
    },
  }) as ["close", () => void][];

  private constructor(
    readonly page: Page,
    private readonly selectors: Selectors,
  ) {}

  /** Prepares a page. The probe is there from the next load on. */
  static async attach(page: Page, { board, score }: Selectors): Promise<Tab> {
    const tab = new Tab(page, { board, score });
    await page.addInitScript(PROBE_SCRIPT);
    for (const [event, listener] of tab.#listeners) page.on(event, listener);
    return tab;
  }

  detach(): void {
    for (const [event, listener] of this.#listeners) this.page.off(event, listener);
  }

  #noteFailure(request: Request, reason: string): void {
    const failure = `${request.url().slice(0, 200)} (${reason})`;
    const isOwn = new URL(request.url()).origin === new URL(this.page.url()).origin;
    if (request.resourceType() === "script") {
      if (this.missingScripts.size < MOST_TROUBLES) this.missingScripts.add(failure);
    } else if (isOwn && ["fetch", "xhr"].includes(request.resourceType())) {
      this.serverFailure = failure;
    }
  }

  async forgetSavedGame(): Promise<void> {
    const forget = this.page.evaluate(() => {
      localStorage.clear();
      sessionStorage.clear();
      // A game may save itself as it unloads.
      Storage.prototype.setItem = () => undefined;
    });
    await inTime(forget);
  }

  async load(url: string): Promise<void> {
    // An address that differs only after its # would not load again.
    await inTime(this.page.goto("about:blank"));
    const loading = this.page.goto(url, { waitUntil: "domcontentloaded", timeout: LOAD_MILLIS });
    const response = await loading.catch((error: unknown) => {
      throw new Unreadable(`the page did not load: ${causeOf(error)}`);
    });
    if (response && !response.ok()) {
      throw new Unreadable(`the page did not load: status ${response.status()}`);
    }
    // An advertisement that never loads must not stop the test.
    await this.page.waitForLoadState("load", { timeout: RESPONSE_MILLIS }).catch(() => undefined);
  }

  async press(key: string): Promise<View> {
    this.serverFailure = undefined;
    this.#requests.clear();
    await inTime(this.page.keyboard.press(key));
    return this.look();
  }

  /** The view once the page has settled, and its server has answered. */
  async look(millis = SETTLE_MILLIS): Promise<View> {
    const view = await this.#read(millis);
    if (!this.#hasRequested) return view;
    const deadline = Date.now() + REQUEST_MILLIS;
    while (this.#requests.size > 0 && Date.now() < deadline) await sleep(2);
    this.#requests.clear();
    this.#hasRequested = false;
    return this.#read(millis);
  }

  /** Waits for a chain of requests to end. Starting a game may take several, with a placeholder on show. */
  async waitUntilQuiet(): Promise<void> {
    const deadline = Date.now() + REQUEST_MILLIS;
    do {
      this.#hasRequested = false;
      await sleep(QUIET_MILLIS);
    } while (this.#isBusy() && Date.now() < deadline);
  }

  #isBusy(): boolean {
    return this.#hasRequested || this.#requests.size > 0;
  }

  async #read(millis: number): Promise<View> {
    for (let reloads = 0; ; reloads++) {
      const looking = this.page.evaluate(
        (asked) => (window as unknown as Probe).tileproofLook(asked.selectors, asked.millis),
        { selectors: this.selectors, millis },
      );
      try {
        const view = JSON.parse(await inTime(looking)) as View;
        return { ...view, outline: `${view.outline} ${this.#dialogs}` };
      } catch (error) {
        // A game may start again by reloading itself.
        if (reloads === MOST_RELOADS || !/context was destroyed/.test(String(error))) throw error;
        await inTime(this.page.waitForLoadState());
      }
    }
  }

  screenshot(path: string): Promise<unknown> {
    return inTime(this.page.screenshot({ path, caret: "initial" }));
  }
}

/** Ends the wait for a page that hangs. */
async function inTime<T>(work: Promise<T>): Promise<T> {
  const finished = new AbortController();
  const timeout = sleep(RESPONSE_MILLIS, null, { signal: finished.signal }).then(() => {
    throw new Unreadable("the page stopped responding");
  });
  try {
    return await Promise.race([work, timeout]);
  } catch (error) {
    throw error instanceof Unreadable ? error : new Unreadable(causeOf(error));
  } finally {
    finished.abort();
  }
}
