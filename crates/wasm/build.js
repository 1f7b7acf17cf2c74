// Builds dist/: each entry point as an ES module, as CommonJS and for workerd, and the types.
// With the WebAssembly inline there is nothing to await, fetch or configure in a bundler. Only
// workerd, which compiles nothing at run time, imports it as a file.

import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const TARGET = "wasm32-unknown-unknown";
const PROFILE = { lto: "'fat'", panic: "'abort'", "codegen-units": "1" };
// Jest's jsdom has neither class.
const TEXT_CODECS = `"use strict";
const { TextDecoder, TextEncoder } = globalThis.TextDecoder && globalThis.TextEncoder ? globalThis : require("util");`;
const GAME = {
  // A game page pays for every byte, and must run on phones without SIMD.
  name: "game",
  folder: "game",
  entry: "index",
  features: "",
  level: "'z'",
  fast: [],
  small: [],
  rustflags: ['--cfg=sha2_backend_soft="compact"'],
};
const VERIFIER = {
  name: "verifier",
  folder: "verifier",
  entry: "verify",
  features: "verifier",
  // Only the crates that replay moves are worth their size at full speed.
  level: "'s'",
  fast: ["tileproof-core", "tileproof-verify", "sha2", "rand_chacha", "ppv-lite86"],
  small: [
    "tileproof-logs",
    "miniz_oxide",
    "flate2",
    "tileproof-wasm",
    "tileproof-render",
    "num-bigint",
    "quick-xml",
    "toml",
    "toml_parser",
  ],
  // The hot loops ask to be inlined, and other inlining mostly adds bytes.
  rustflags: ["-Ctarget-feature=+simd128", "-Cllvm-args=-inline-threshold=5"],
};
// It shares the verifier's folder, and so all compiled crates but the last.
const PAGE = { ...VERIFIER, name: "page", entry: "page", features: "page" };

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
 * Bytes as ASCII: each is one of the 89 characters from `#` on, after `|` or `}` if it is 89 or 178
 * more. Equal bytes give equal text, so this gzips far better than base64, and better than hex.
 * @param {Uint8Array} bytes
 */
function toText(bytes) {
  const spell = (/** @type {number} */ byte) =>
    ["", "|", "}"][Math.floor(byte / 89)] + String.fromCharCode(35 + (byte % 89));
  return Array.from(bytes, spell).join("");
}

/**
 * The inverse of `toText`. Its source goes into the package.
 * @param {string} text
 */
function fromText(text) {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 35;
    if (digit < 89) bytes[length++] += digit;
    else bytes[length] = 89 * (digit - 88);
  }
  return bytes.subarray(0, length);
}

/**
 * Bundles an entry point, with `loader` to start the WebAssembly of the module `name`.
 * @param {{ name: string, entry: string }} module
 * @param {string} loader
 * @param {import("esbuild").BuildOptions} options
 */
async function bundle({ name, entry }, loader, options) {
  /** @type {import("esbuild").Plugin} */
  const bindings = {
    name: "bindings",
    setup(build) {
      // The verifier's module has the game's functions too, so each bundle takes one module.
      build.onResolve({ filter: /\/build\/\w+\.js$/ }, () => ({
        path: path.resolve(`build/${name}.js`),
      }));
      build.onLoad({ filter: /[\\/]build[\\/]\w+\.js$/ }, (file) => ({
        contents: `${fs.readFileSync(file.path, "utf8")}\n${loader}`,
      }));
    },
  };
  const common = {
    bundle: true,
    minify: true,
    keepNames: true,
    target: "es2022",
    plugins: [bindings],
    external: ["*.wasm"],
  };
  await build({ entryPoints: [`js/${entry}.ts`], format: "esm", ...common, ...options });
}

process.chdir(import.meta.dirname);
if (!fs.existsSync(run("rustc", "--print", "target-libdir", "--target", TARGET))) {
  console.error(`This Rust has no ${TARGET} target. Add it with: rustup target add ${TARGET}`);
  process.exit(1);
}
const metadata = JSON.parse(run("cargo", "metadata", "--format-version=1", "--no-deps"));
const bindgen = wasmBindgen(path.join(metadata.target_directory, "tools"));
fs.rmSync("dist", { recursive: true, force: true });

/**
 * Compiles a module, and writes its WebAssembly and bindings to build/.
 * @param {typeof GAME | typeof VERIFIER} module
 */
function compile(module) {
  const { name, features, level, fast, small, rustflags } = module;
  const folder = path.join(metadata.target_directory, "js", module.folder);
  const settings = Object.entries({ ...PROFILE, "opt-level": level })
    .map(([key, value]) => `--config=profile.release.${key}=${value}`)
    .concat(
      fast.map((crate) => `--config=profile.release.package.${crate}.opt-level=3`),
      small.map((crate) => `--config=profile.release.package.${crate}.opt-level='z'`),
      `--config=target.${TARGET}.rustflags=['${rustflags.join("', '")}', '--remap-path-prefix=${os.homedir()}=']`,
    );
  const where = ["--target", TARGET, "--target-dir", folder];
  run(
    "cargo",
    "rustc",
    "--lib",
    "--crate-type=cdylib",
    "--release",
    ...where,
    "--no-default-features",
    `--features=${features}`,
    ...settings,
  );

  const compiled = path.join(folder, TARGET, "release", "tileproof_wasm.wasm");
  const output = ["--out-dir=build", `--out-name=${name}`, "--omit-default-module-path"];
  run(
    bindgen,
    compiled,
    "--target=web",
    "--remove-name-section",
    "--remove-producers-section",
    ...output,
  );
  // Higher levels take twice as long, and save no more.
  const bound = `build/${name}_bg.wasm`;
  runTool("binaryen/bin/wasm-opt", "-O1", bound, "-o", bound);
}

for (const module of [GAME, VERIFIER]) {
  const { name } = module;
  compile(module);
  const text = JSON.stringify(toText(fs.readFileSync(`build/${name}_bg.wasm`)));
  const inline = `${fromText}\ninitSync({ module: fromText(${text}) });`;
  await bundle(module, inline, { outdir: "dist" });
  await bundle(module, inline, { outdir: "dist/cjs", format: "cjs", banner: { js: TEXT_CODECS } });
  const imported = `import compiled from "./${name}.wasm";\ninitSync({ module: compiled });`;
  await bundle(module, imported, { outdir: "dist/workerd" });
  fs.copyFileSync(`build/${name}_bg.wasm`, `dist/workerd/${name}.wasm`);
}

// The test of pages runs only in Node, which can import CommonJS and read the module from a file.
compile(PAGE);
fs.copyFileSync("build/page_bg.wasm", "dist/cjs/page.wasm");
const probe = await build({
  entryPoints: ["js/page/probe/index.ts"],
  bundle: true,
  minify: true,
  target: "es2022",
  write: false,
});
const fromFile = `initSync({ module: require("node:fs").readFileSync(__dirname + "/page.wasm") });`;
await bundle(PAGE, fromFile, {
  entryPoints: { page: "js/page.ts", "tileproof-test-page": "js/page/command.ts" },
  outdir: "dist/cjs",
  format: "cjs",
  platform: "node",
  external: ["playwright-core"],
  define: { PROBE_SCRIPT: JSON.stringify(probe.outputFiles[0]?.text) },
});

const verifier = await import(pathToFileURL("build/verifier.js").href);
verifier.initSync({ module: fs.readFileSync("build/verifier_bg.wasm") });
const codes = verifier.codes().map((/** @type {string} */ code) => `\n  | "${code}"`);
fs.writeFileSync(
  "js/codes.ts",
  `/** What is wrong. A later version may add codes. */\nexport type Code =${codes.join("")};\n`,
);
runTool("typescript/bin/tsc", "--project", "js");
fs.rmSync("dist/page", { recursive: true });
// Beside this package.json, the same declarations are CommonJS.
for (const file of fs.readdirSync("dist").filter((name) => name.endsWith(".d.ts"))) {
  fs.copyFileSync(`dist/${file}`, `dist/cjs/${file}`);
}
fs.writeFileSync("dist/cjs/package.json", '{ "type": "commonjs", "browser": { "util": false } }\n');
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  fs.copyFileSync(path.join(metadata.workspace_root, licence), path.join("dist", licence));
}
