import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import path from "node:path";

export const repository = (...parts) => path.join(process.env.TILEPROOF_REPOSITORY, ...parts);

/** Loads a development tool, which is not installed beside the tarball. */
export const tool = createRequire(repository("crates", "wasm", "package.json"));

/** Runs the binary with `input` on its standard input. */
export function tileproof(args, input = "", env = {}) {
  const environment = { ...process.env, TILEPROOF_KEY: undefined, ...env };
  return spawnSync(process.env.TILEPROOF_BINARY, args, {
    input,
    env: environment,
    encoding: "utf8",
  });
}

/** Runs Node, or a tool of the package's `node_modules/.bin`, and gives what it prints. */
export function run(program, ...args) {
  const path =
    program === "node"
      ? process.execPath
      : repository("crates", "wasm", "node_modules", ".bin", program);
  const { status, stdout, stderr } = spawnSync(path, args, { encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

export const codes = (verdict) => verdict.problems.map((problem) => problem.code);
