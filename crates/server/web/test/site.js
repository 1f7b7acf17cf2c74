// A server and a browser to try it in. TILEPROOF names the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";
import { slide } from "../slide.js";

export const PHONE = {
  viewport: { width: 320, height: 640 },
  hasTouch: true,
  isMobile: true,
  deviceScaleFactor: 2,
};
export const MARKUP = "<img src=x onerror=a()>";
export const ARROWS = { down: "ArrowDown", left: "ArrowLeft", right: "ArrowRight", up: "ArrowUp" };

export const legal = (game) =>
  Object.keys(ARROWS).filter((direction) => slide(game.board, direction).changed);

/** FIREFOX names a Firefox to use in place of Chromium. */
export function launch() {
  if (process.env.FIREFOX)
    return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX });
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
}

export async function serve(t, browser, ...flags) {
  const cwd = mkdtempSync(join(tmpdir(), "tileproof-"));
  const limit = flags.includes("--rate-limit") ? [] : ["--rate-limit", "0"];
  const child = spawn(process.env.TILEPROOF, ["serve", "--port", "0", ...limit, ...flags], {
    cwd,
  });
  const [contexts, faults] = [[], []];
  t.after(async () => {
    await Promise.all(contexts.map((context) => context.close()));
    child.kill();
    await once(child, "exit");
    rmSync(cwd, { recursive: true });
    assert.deepEqual(faults, []);
  });
  let url;
  for await (const line of createInterface(child.stderr)) if ((url = line.match(/http:\S+/)?.[0])) break;
  const authorization = `Bearer ${readFileSync(join(cwd, "tileproof.key"), "utf8").trim()}`;

  /** Calls the API as the operator. */
  async function api(path, body, method = body ? "POST" : "GET") {
    const request = { method, headers: { authorization }, body: JSON.stringify(body) };
    const response = await fetch(`${url}/v1/${path}`, request);
    assert.ok(response.ok, `${path}: ${response.status}`);
    return response.json();
  }

  /** Another tab, which must throw nothing and fetch nothing from elsewhere. */
  async function openTab(context, hash = "") {
    const page = await context.newPage();
    page.setDefaultTimeout(Number(process.env.TIMEOUT ?? 30_000));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url().startsWith(`${url}/`) || faults.push(request.url()));
    page.on("console", (message) => /Content.Security/.test(message.text()) && faults.push(message.text()));
    await page.goto(`${url}/${hash}`);
    return page;
  }

  return {
    url,
    cwd,
    api,
    openTab,
    /** A new browser. */
    async visit(hash = "", options = {}) {
      const context = await browser.newContext(options);
      contexts.push(context);
      // A page's first route takes effect late in Chromium, so a request could slip past it.
      if (!process.env.FIREFOX) await context.route("**/unused", (route) => route.abort());
      return openTab(context, hash);
    },
    /** Starts a game as the operator, and makes some rounds of moves in it. */
    async start(request, rounds = 0) {
      let game = await api("games", request);
      for (let round = 0; round < rounds && !game.over; round++) {
        const directions = ["down", "left", "right", "up"];
        game = await api(`games/${game.game}/moves`, { move: game.moves + 1, directions });
      }
      return game;
    },
    /** The server deals fairly, so a flag has to be written into its database. */
    async flag(entry) {
      while ((await api("health")).pending_audits > 0) await sleep(50);
      const luck =
        "json_set(luck, '$.flagged', json('true'), '$.p', 0.0001, '$.key_moves', json('[{\"move\": 5}]'), '$.message', 'spawns that suit the board')";
      const sql = `UPDATE audits SET flagged = 1, luck = ${luck} WHERE entry = ${entry}`;
      const script = "import sqlite3, sys; sqlite3.connect('tileproof.db').executescript(sys.argv[1])";
      execFileSync("python3", ["-c", script, sql], { cwd });
    },
    async enter(request, rounds = 1) {
      return api(`games/${(await this.start(request, rounds)).game}/finish`, {});
    },
  };
}

/** Does something on the Play page, and returns the game in the server's answer once it is shown. */
export async function answered(page, route, action) {
  const [response] = await Promise.all([page.waitForResponse(route), action()]);
  const game = await response.json();
  await shows(page, "#play-board", game.board);
  return game;
}

/**
 * Goes to another address of the open page, as a link does. In Firefox, `page.goto` waits forever if
 * the page rewrites its address at that moment.
 */
export function follow(page, hash) {
  const change = (hash) =>
    new Promise((resolve) => {
      if (location.hash === hash) resolve();
      addEventListener("hashchange", () => resolve(), { once: true });
      location.hash = hash;
    });
  return page.evaluate(change, hash);
}

export async function takesKeys(page) {
  await page.locator("#play-board:not([aria-busy])").waitFor();
  await page.locator("#connection:empty").waitFor({ state: "attached" });
}

/** Makes a move that counts, once the page takes keys. */
export async function move(page, game) {
  await takesKeys(page);
  return answered(page, `**/${game.game}/moves`, () => page.keyboard.press(ARROWS[legal(game)[0]]));
}

/** Answers the page's question, with a text if it asks for one. */
export async function agree(page, text) {
  await page.locator("#question[open]").waitFor();
  if (text) await page.fill("#answer", text);
  await page.keyboard.press("Enter");
}

export async function claim(page, name) {
  await page.click("#join");
  return answered(page, "**/v1/games", () => agree(page, name));
}

/** Presses the main button of the game-over card, and returns the game that it starts. */
export async function playAgain(page) {
  // The card holds still at a small size before it grows, so an early click can miss.
  const card = page.locator("#finished .card");
  await card.waitFor();
  await card.evaluate((card) => Promise.all(card.getAnimations().map(({ finished }) => finished)));
  return answered(page, "**/v1/games", () => page.click("#again"));
}

/** Holds back the answer to the next such request. It is `reached` once the server has answered. */
export async function hold(page, pattern) {
  const held = {};
  const released = new Promise((resolve) => (held.release = resolve));
  let reach;
  held.reached = new Promise((resolve) => (reach = resolve));
  const handle = async (route) => {
    const response = await route.fetch();
    reach(await response.json());
    await released;
    // The page may have given up on it.
    await route.fulfill({ response }).catch(() => {});
  };
  await page.route(pattern, handle, { times: 1 });
  return held;
}

export const says = (page, selector, text) =>
  page.locator(selector).filter({ hasText: text }).first().waitFor();

/** Waits until the tiles drawn on a board are these rows. */
export async function shows(page, selector, rows) {
  const drawn = ([selector, rows]) => {
    const seen = rows.map((row) => row.map(() => 0));
    for (const { style, textContent } of document.querySelectorAll(`${selector} .tile`)) {
      (seen[style.getPropertyValue("--row")] ??= [])[style.getPropertyValue("--col")] = Number(textContent);
    }
    return JSON.stringify(seen) === JSON.stringify(rows);
  };
  await page.locator(selector).waitFor();
  for (let tries = 0; !(await page.evaluate(drawn, [selector, rows])); tries++) {
    assert.ok(tries < 500, `${selector} does not show ${JSON.stringify(rows)}`);
    await page.waitForTimeout(20);
  }
}

/** Saves a picture in the folder SCREENSHOTS, if that is set. */
export async function photograph(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), animations: "disabled" });
}
