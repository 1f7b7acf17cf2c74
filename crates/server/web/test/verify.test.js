// The Verify page never shows a verdict for anything but the input that it shows.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { hold, launch, MARKUP, photograph, says, serve } from "./site.js";

const browser = await launch();
after(() => browser.close());

const log = (score, more) => JSON.stringify({ seed: "42", moves: "DLDR", score, ...more });
const headings = (page) => page.locator("#verdicts h2").allTextContents();
const summed = (page, text) => says(page, "#verify-summary", new RegExp(`^${text}$`));

/** Drops real files on the page. One with no contents is a folder. */
async function drop(site, page, contents) {
  const files = Object.entries(contents).map(([name, text]) => {
    const path = join(site.cwd, name);
    if (text === undefined) mkdirSync(path);
    else writeFileSync(path, text);
    return path;
  });
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 200,
      y: 200,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

async function paste(page, text) {
  await page.fill("#log", text);
  await page.click("#verify .primary");
}

test("a dropped forgery is not passed for the text that was in the box", async (t) => {
  const site = await serve(t, browser);
  const page = await site.visit("#verify");
  const late = await hold(page, "**/verify?*");
  await paste(page, log(8));
  await late.reached;
  await drop(site, page, { "forged.json": log(80) });
  await summed(page, "1 invalid.");
  late.release();
  await page.check("#ranked");
  await page.click("#verify .primary");
  await summed(page, "1 invalid.");
  assert.deepEqual(await headings(page), ["invalid forged.json"]);

  await page.click("#use-text");
  await page.click("#verify .primary");
  await summed(page, "1 valid.");
  await page.fill("#log", log(80));
  assert.deepEqual(await headings(page), []);
});

test("each of several files gets its verdicts, or the true reason why not", async (t) => {
  const site = await serve(t, browser, "--max-body-bytes", "50000");
  const page = await site.visit("#leaderboard");
  const two = `${log(8)}\n${log(80)}\n`;
  await drop(site, page, {
    "two.jsonl": two,
    folder: undefined,
    empty: "",
    large: " ".repeat(60_000),
    "a.txt": "hello",
  });
  await summed(page, "1 valid, 1 invalid, 3 not checked, 1 unreadable.");
  assert.deepEqual((await headings(page)).slice(0, 2), ["valid two.jsonl:1", "invalid two.jsonl:2"]);
  for (const text of [/folderThis is a folder/, /emptyIt is empty/, /largeIt is too large/])
    await says(page, ".not-checked", text);
  await page.setInputFiles("#file", {
    name: "many.jsonl",
    mimeType: "text/plain",
    buffer: Buffer.from(`${log(8)}\n`.repeat(60) + log(80)),
  });
  await summed(page, "60 valid, 1 invalid.");
  assert.equal((await headings(page))[0], "invalid many.jsonl:61");
});

test("a verdict says what the command line does", async (t) => {
  const site = await serve(t, browser);
  const page = await site.visit("#verify");
  await paste(page, log(8, { player: MARKUP, level: 3 }));
  for (const text of [`Player${MARKUP}`, "classic 4x4, 10% 4s", "Checkedscore", "Uncheckedlevel"])
    await says(page, ".valid", text);
  assert.equal(await page.locator("img").count(), 0);

  const steps = readFileSync(new URL("../../../../fixtures/steps.jsonl", import.meta.url), "utf8").split(
    "\n",
  );
  steps[5] = steps[5].replace("2", "64");
  await paste(page, steps.join("\n"));
  await says(page, ".invalid li", /^line \d+, move \d+: /);
  await photograph(page, "verify");
});

test("this server's own replay is known as refereed", async (t) => {
  const site = await serve(t, browser);
  await site.enter({ player: "ada" }, 2);
  const page = await site.visit("#verify");
  await page.check("#ranked");
  await paste(page, `${JSON.stringify(await site.api("entries/1/replay"))}\n${log(8)}`);
  await summed(page, "2 valid.");
  const [ours, other] = await page.locator(".valid").allTextContents();
  assert.ok(ours.includes("refereed") && !ours.includes("chose the seed"), ours);
  assert.ok(other.includes("chose the seed"), other);
});

test("a signature that fails is shown as failed", async (t) => {
  const site = await serve(t, browser);
  await site.enter({ player: "ada" }, 2);
  const page = await site.visit("#verify");
  await paste(page, JSON.stringify({ ...(await site.api("entries/1/replay")), player: "eve" }));
  await summed(page, "1 invalid.");
  await says(page, ".invalid li", "did not sign this game for this player");
});

test("advice leads to a control, faults mark their cells, and repeats and pictures are named", async (t) => {
  const site = await serve(t, browser);
  const page = await site.visit("#verify");
  const choose = (name, buffer, mimeType = "text/plain") =>
    page.setInputFiles("#file", { name, mimeType, buffer });
  const fixture = (name) => readFileSync(new URL(`../../../../fixtures/${name}`, import.meta.url));

  await choose("sheet.csv", Buffer.from("player,seed,moves\nZoë,42,DLDR\nbob,42,DLDR\n", "latin1"));
  await page.getByRole("button", { name: "Text encoding" }).first().click();
  assert.doesNotMatch(await page.textContent("#verdicts"), /--|`/);
  await page.selectOption("[name=encoding]:focus", "windows-1252");
  await summed(page, "2 valid.");
  await says(page, ".valid", /bob.*the same game as sheet.csv:2/);
  await photograph(page, "reading");
  await page.selectOption("[name=encoding]", "");

  await choose("steps.jsonl", fixture("faulty-steps.jsonl"));
  await summed(page, "1 invalid.");
  assert.equal(await page.locator(".problems .marked").count(), 6);
  assert.doesNotMatch(await page.textContent("#verdicts"), /`/);
  await photograph(page, "fault");
  await choose("padded.gz", fixture("cases/logs/zero-padded.gz"));
  await summed(page, "\\d+ valid.");
  await choose("score.jpg", Buffer.from([0xff, 0xd8, 0xff]), "image/jpeg");
  await says(page, ".not-checked", "This is a picture");
});
