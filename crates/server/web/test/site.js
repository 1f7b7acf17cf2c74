// A server and a browser to try it in. TILEPROOF names the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
}

export async function serve(t, browser, ...flags) {
  const cwd = mkdtempSync(join(tmpdir(), "tileproof-"));
  const child = spawn(process.env.TILEPROOF, ["serve", "--port", "0", ...flags], { cwd });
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

  return {
    url,
    cwd,
    /** Calls the API as the operator. */
    async api(path, body) {
      const request = {
        method: body ? "POST" : "GET",
        headers: { authorization },
        body: JSON.stringify(body),
      };
      const response = await fetch(`${url}/v1/${path}`, request);
      assert.ok(response.ok, `${path}: ${response.status}`);
      return response.json();
    },
    /** A new visitor, whose page must throw nothing and fetch nothing from elsewhere. */
    async visit(hash = "", options = {}) {
      const context = await browser.newContext(options);
      contexts.push(context);
      const page = await context.newPage();
      page.on("dialog", (dialog) => dialog.accept());
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("request", (request) => request.url().startsWith(`${url}/`) || faults.push(request.url()));
      page.on("console", (message) => /Content.Security/.test(message.text()) && faults.push(message.text()));
      await page.goto(`${url}/${hash}`);
      return page;
    },
  };
}

/** Waits until the tiles drawn on a board are these rows. */
export async function shows(page, selector, rows) {
  const drawn = ([selector, rows]) => {
    const seen = rows.map((row) => row.map(() => 0));
    for (const { style, textContent } of document.querySelectorAll(`${selector} .tile`)) {
      seen[style.getPropertyValue("--row")][style.getPropertyValue("--col")] = Number(textContent);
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
