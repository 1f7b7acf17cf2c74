// A browser, and a server on loopback for the test's folder.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after } from "node:test";
import { tool } from "./helpers.js";

const candidates = process.env.PATH.split(path.delimiter).flatMap((folder) =>
  ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(folder, name)),
);
export const executablePath =
  process.env.CHROMIUM ?? candidates.find((file) => fs.existsSync(file));
assert.ok(executablePath, "put chromium on the PATH, or its path in CHROMIUM");
const args = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"];
export const browser = await tool("playwright-core").chromium.launch({ executablePath, args });

const server = http.createServer((request, response) => {
  const file = `.${new URL(request.url, "http://localhost").pathname}`;
  response.setHeader("content-type", file.endsWith(".js") ? "text/javascript" : "text/html");
  fs.readFile(file, (error, bytes) => response.writeHead(error ? 404 : 200).end(bytes));
});
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => browser.close().then(() => server.close()));

export const origin = `http://127.0.0.1:${server.address().port}`;
