// Packs the package, installs the tarball in an empty folder, and runs the tests there.

import { execFileSync, execSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const crate = path.dirname(import.meta.dirname);
const repository = path.join(crate, "..", "..");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tileproof-"));
try {
  const built = execSync(
    "cargo build --quiet --bin tileproof --message-format json-render-diagnostics",
    {
      cwd: repository,
      maxBuffer: 2 ** 28,
    },
  );
  const messages = String(built)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const binary = messages.findLast((message) => message.executable).executable;

  const tarball = String(execSync(`npm pack --silent "${crate}"`, { cwd: folder })).trim();
  fs.writeFileSync(path.join(folder, "package.json"), '{ "type": "module" }');
  execSync(`npm install --offline --silent ./${tarball}`, { cwd: folder, stdio: "inherit" });
  const peer = path.join("node_modules", "playwright-core");
  fs.symlinkSync(path.join(crate, peer), path.join(folder, peer), "junction");
  for (const part of ["test", "example"])
    fs.cpSync(path.join(crate, part), folder, { recursive: true });

  const tests = fs.readdirSync(folder).filter((name) => name.endsWith(".test.js"));
  execFileSync(process.execPath, ["--test", "--test-reporter=spec", ...tests], {
    cwd: folder,
    stdio: "inherit",
    env: {
      ...process.env,
      TILEPROOF_BINARY: binary,
      TILEPROOF_REPOSITORY: repository,
      TILEPROOF_TARBALL: tarball,
    },
  });
} finally {
  fs.rmSync(folder, { recursive: true });
}
