// The packed tarball in the tools and runtimes that web developers use.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Dealer, Game } from "tileproof";
import { repository, run, tool } from "./helpers.js";

const SCORE = `verify(new Game({ seed: 42, moves: "DLDR" }).token()).score`;
const REQUIRES = `const { Game } = require("tileproof"), { verify } = require("tileproof/verify");`;

test("publint and are-the-types-wrong find nothing", () => {
  run("publint", "--strict", process.env.TILEPROOF_TARBALL);
  run("attw", process.env.TILEPROOF_TARBALL);
});

test("Vue sees each change of a game or a dealer", () => {
  const { computed, reactive, ref } = tool("vue");
  const game = ref(new Game({ seed: "42" }));
  const shown = computed(() => `${game.value.moves} ${game.value.score} ${game.value.board[0][0]}`);
  assert.equal(shown.value, " 0 2");
  game.value.move("left");
  assert.equal(shown.value, "L 4 4");
  game.value.undo();
  assert.equal(shown.value, " 0 2");

  const dealer = reactive(new Dealer({ seed: "42", moves: "" }));
  const moves = computed(() => dealer.toJSON().moves);
  assert.deepEqual([moves.value, dealer.move("left"), moves.value], ["", true, "L"]);
});

test("CommonJS requires it, and TypeScript compiles that", () => {
  const imports = `import { Game } from "tileproof"; import { verify } from "tileproof/verify";`;
  fs.writeFileSync("common.cts", `${imports} console.log(${SCORE});`);
  run("tsc", "--strict", "--module", "node16", "--target", "es2022", "common.cts");
  assert.equal(run("node", "--no-experimental-require-module", "common.cjs"), "8\n");
});

test("Jest loads it with its defaults, in Node and in jsdom", () => {
  fs.mkdirSync("jest");
  fs.writeFileSync("jest/package.json", "{}");
  const body = `expect(${SCORE}).toBe(8);
    const bytes = new Uint8Array(Buffer.from(new Game({ player: "Zoë" }).token())).buffer;
    expect(verify(bytes).player).toBe("Zoë");`;
  fs.writeFileSync("jest/a.spec.js", `${REQUIRES} test("a", () => { ${body} });`);
  for (const environment of ["node", tool.resolve("jest-environment-jsdom")]) {
    run(
      "jest",
      "--config",
      "jest/package.json",
      "--env",
      environment,
      "--no-cache",
      "--no-watchman",
    );
  }
});

/** Plays against the manual's back end, as a worker's test handler. */
const WORKER = `
  import { Game } from "tileproof";
  import { newKey } from "tileproof/verify";

  export default {
    async test() {
      const { default: backEnd } = await import("./back-end.js");
      const env = { TILEPROOF_KEY: newKey() };
      const post = (path, player, body) =>
        backEnd.fetch(new Request("http://localhost" + path, { method: "POST", headers: { "x-player": player }, body }), env);
      const game = new Game({ ticket: await (await post("/tickets", "ada")).text() });
      while (game.score === 0) game.move(game.legalMoves().at(-1));
      const statuses = [];
      for (const [player, score] of [["", game.score], ["bob", game.score], ["ada", 9999], ["ada", game.score], ["ada", game.score]]) {
        statuses.push((await post("/scores", player, game.token({ score }))).status);
      }
      const [entry] = await (await backEnd.fetch(new Request("http://localhost/scores"), env)).json();
      const found = [...statuses, entry.player, entry.score === game.score, entry.replay.includes("tpr1.")].join();
      if (found !== "401,422,422,201,409,ada,true,true") throw new Error(found);
    },
  };`;

test("the manual's page and its back end keep a score together", async () => {
  const manual = fs.readFileSync(repository("docs", "javascript.md"), "utf8");
  const [, backEnd, , begin] = manual.split("### A whole back end")[1].split(/```\w*/);
  const send = manual.split("**Step 6.**")[1].split(/```\w*/)[1];
  fs.writeFileSync("own-back-end.js", backEnd);
  fs.writeFileSync(
    "page.js",
    `import { Dealer } from "tileproof";
    import { newKey } from "tileproof/verify";
    import backEnd from "./own-back-end.js";

    const env = { TILEPROOF_KEY: newKey() };
    const fetch = (path, init) =>
      backEnd.fetch(new Request("http://localhost" + path, { headers: { "x-player": "ada" }, ...init }), env);
    const alert = (message) => { throw new Error(message); };

    export async function play() {
      ${begin}
      const cells = Array.from({ length: 4 }, () => [0, 0, 0, 0]);
      for (const _ of [1, 2]) {
        const { row, col, value } = this.dealer.deal(cells);
        cells[col][row] = value;
      }
      await ${send.trim()}
      return (await fetch("/scores")).json();
    }`,
  );
  const scores = await (await import("./page.js")).play.call({ score: 0 });
  assert.deepEqual(
    scores.map(({ player, score }) => [player, score]),
    [["ada", 0]],
  );
});

test("the manual's back end runs in Node, and in workerd of an old and a recent date", async () => {
  const manual = fs.readFileSync(repository("docs", "javascript.md"), "utf8");
  fs.writeFileSync("back-end.js", manual.split("### A whole back end")[1].split(/```\w*/)[1]);
  fs.writeFileSync("worker.js", WORKER);
  await (await import("./worker.js")).default.test();

  // These are the conditions that Wrangler bundles with.
  const options = {
    conditions: ["workerd", "worker", "browser"],
    loader: { ".wasm": "copy" },
    assetNames: "[name]",
  };
  await tool("esbuild").build({
    entryPoints: ["worker.js"],
    bundle: true,
    format: "esm",
    outdir: "worker",
    ...options,
  });
  const modules = ["worker.js", "game.wasm", "verifier.wasm"].map(
    (name) => `(name = "${name}", ${name.endsWith(".js") ? "esModule" : "wasm"} = embed "${name}")`,
  );
  for (const date of ["2023-01-01", "2026-01-01"]) {
    fs.writeFileSync(
      "worker/config.capnp",
      `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (services = [
        (name = "main", worker = (modules = [${modules.join()}], compatibilityDate = "${date}"))
      ]);`,
    );
    run("workerd", "test", "worker/config.capnp");
  }
});
