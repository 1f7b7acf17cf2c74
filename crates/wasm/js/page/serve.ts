// Serves a game's folder on loopback.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { unescape } from "node:querystring";

/** The types that a browser insists on. It works out the others. */
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".htm": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

const isFile = (file: string): boolean => fs.existsSync(file) && fs.statSync(file).isFile();

/** The page that a path stands for: itself, a folder's index.html, or its only HTML file. */
function pageAt(target: string): string {
  if (isFile(target)) return target;
  if (!fs.existsSync(target))
    throw new Error(`${target}: found no such file or folder, expected one or an http address`);
  const pages = fs.readdirSync(target).filter((name) => /\.html?$/i.test(name));
  const page = pages.length === 1 ? pages[0] : pages.find((name) => /^index\./i.test(name));
  if (page !== undefined) return path.join(target, page);
  const found = pages.length > 0 ? pages.join(", ") : "no HTML file";
  throw new Error(
    `${target}: found ${found}, expected an index.html; name the page, or the folder of a build`,
  );
}

/** Serves the folder of the page at `target` until the process ends, and gives the page's address. */
export async function serve(target: string): Promise<string> {
  const page = pageAt(target);
  const server = http.createServer((request, response) => {
    const file = fileFor(path.dirname(page), request.url ?? "");
    if (file === undefined) return void response.writeHead(404).end();
    const type = TYPES[path.extname(file).toLowerCase()];
    if (type) response.setHeader("content-type", type);
    fs.createReadStream(file)
      .on("error", () => response.destroy())
      .pipe(response);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = server.address() as AddressInfo;
  const name = path.basename(page);
  // A router may know the folder's address, and not that of its index.
  return `http://127.0.0.1:${port}/${name === "index.html" ? "" : encodeURIComponent(name)}`;
}

function fileFor(folder: string, url: string): string | undefined {
  const parts = unescape(url.replace(/\?.*/, "").replace(/\/$/, "/index.html")).split(/[/\\]/);
  // This keeps out `..`, and files such as `.env`, from any script that the page loads.
  if (parts.some((part) => part.startsWith("."))) return undefined;
  const file = path.join(folder, ...parts);
  return isFile(file) ? file : undefined;
}
