// Builds dist/: each entry point as one ES module with its WebAssembly inside, and the types.
// With the WebAssembly inline there is nothing to await, fetch or configure in a bundler.

import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { buildSync } from "esbuild";

const TARGET = "wasm32-unknown-unknown";
const PROFILE = { lto: "'fat'", panic: "'abort'", "codegen-units": "1" };
const MODULES = [
  {
    // A game page pays for every byte, and must run on phones without SIMD.
    name: "game",
    entry: "index",
    flags: ["--no-default-features"],
    level: "'z'",
    rustflag: '--cfg=sha2_backend_soft="compact"',
  },
  {
    name: "verifier",
    entry: "verify",
    flags: [],
    level: "3",
    rustflag: "-Ctarget-feature=+simd128",
  },
];

/** @type {(program: string, ...args: string[]) => string} */
const run = (program, ...args) =>
  execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

/** @type {(script: string, ...args: string[]) => void} */
const runTool = (script, ...args) => {
  execFileSync(process.execPath, [path.join("node_modules", script), ...args], {
    stdio: "inherit",
  });
};

/**
 * The wasm-bindgen program, which must be of the library's version. Installs it if need be.
 * @param {string} root
 */
function wasmBindgen(root) {
  const version = run("cargo", "pkgid", "wasm-bindgen").replace(/.*@/, "");
  const installed = path.join(root, "bin", "wasm-bindgen");
  const fits = (/** @type {string} */ program) =>
    spawnSync(program, ["--version"], { encoding: "utf8" }).stdout?.split(/\s/)[1] === version;
  if (fits("wasm-bindgen")) return "wasm-bindgen";
  if (!fits(installed)) {
    const only = ["--bin", "wasm-bindgen", "--no-default-features", "--debug"];
    run("cargo", "install", `wasm-bindgen-cli@${version}`, "--root", root, ...only);
  }
  return installed;
}

/**
 * Its source goes into the package.
 * @param {string} hex
 */
function fromHex(hex) {
  const digit = (/** @type {number} */ at) => hex.charCodeAt(at) - (hex[at] < "a" ? 48 : 87);
  return new Uint8Array(hex.length / 2).map((_, at) => 16 * digit(2 * at) + digit(2 * at + 1));
}

process.chdir(import.meta.dirname);
if (!fs.existsSync(run("rustc", "--print", "target-libdir", "--target", TARGET))) {
  console.error(`This Rust has no ${TARGET} target. Add it with: rustup target add ${TARGET}`);
  process.exit(1);
}
const metadata = JSON.parse(run("cargo", "metadata", "--format-version=1", "--no-deps"));
const bindgen = wasmBindgen(path.join(metadata.target_directory, "tools"));
fs.rmSync("dist", { recursive: true, force: true });

for (const { name, entry, flags, level, rustflag } of MODULES) {
  const folder = path.join(metadata.target_directory, "js", name);
  const settings = Object.entries({ ...PROFILE, "opt-level": level })
    .map(([key, value]) => `--config=profile.release.${key}=${value}`)
    .concat(
      `--config=target.${TARGET}.rustflags=['${rustflag}', '--remap-path-prefix=${os.homedir()}=']`,
    );
  const where = ["--target", TARGET, "--target-dir", folder];
  run(
    "cargo",
    "rustc",
    "--lib",
    "--crate-type=cdylib",
    "--release",
    ...where,
    ...flags,
    ...settings,
  );

  const compiled = path.join(folder, TARGET, "release", "tileproof_wasm.wasm");
  const output = ["--out-dir=build", `--out-name=${name}`, "--omit-default-module-path"];
  run(bindgen, compiled, "--target=web", "--remove-name-section", ...output);
  // Hex keeps the bytes aligned, so it is smaller than base64 once gzipped.
  const hex = fs.readFileSync(`build/${name}_bg.wasm`, "hex");
  fs.appendFileSync(`build/${name}.js`, `${fromHex}\ninitSync({ module: fromHex("${hex}") });\n`);
  buildSync({
    entryPoints: [`js/${entry}.ts`],
    outdir: "dist",
    bundle: true,
    format: "esm",
    target: "es2022",
  });
}
runTool("typescript/bin/tsc", "--project", "js");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  fs.copyFileSync(path.join(metadata.workspace_root, licence), path.join("dist", licence));
}
