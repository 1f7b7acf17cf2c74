// The examples of the manual that need a running server or Python.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { test } from "node:test";
import { serve } from "./site.js";

function blocks(page, language) {
  const text = readFileSync(new URL(`../../../../docs/${page}`, import.meta.url), "utf8");
  return Array.from(
    text.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm")),
    (found) => found[1],
  );
}

test("the manual's shell and Python examples run", async (t) => {
  const { url, cwd } = await serve(t, null, "--open");
  const env = { ...process.env, PATH: dirname(process.env.TILEPROOF) + delimiter + process.env.PATH };
  const run = (program, script) =>
    execFileSync(program, ["-c", script.replaceAll("http://127.0.0.1:2048", url)], {
      cwd,
      env,
      encoding: "utf8",
    });

  assert.match(run("python3", blocks("api.md", "python")[0]), /^\d+\n$/);
  assert.match(run("sh", `set -e\n${blocks("api.md", "sh").join("")}`), /refereed spawns/);
  // The first block starts the server.
  assert.match(run("sh", `set -e\n${blocks("server.md", "sh").slice(1).join("")}`), /"entry": 2/);

  const use = `ticket, seed = issue(open("tileproof.key").read().strip(), "Zoë")
print('{"seed": "%s", "moves": "D", "ticket": "%s"}' % (seed, ticket))`;
  const game = run("python3", blocks("tickets.md", "python")[0] + use);
  assert.match(
    run("sh", `echo '${game}' | tileproof verify --key-file tileproof.key --player Zoë -`),
    /^valid/,
  );
});
