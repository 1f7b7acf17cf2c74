import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { repository, run } from "./helpers.js";

function examplesOf(path) {
  const blocks = fs.readFileSync(path, "utf8").matchAll(/^```js\n(.*?)^```/gms);
  return [...blocks].map(([, code]) => code).join("\n");
}

const examples = examplesOf(repository("docs", "javascript.md"));
const release = process.env.TILEPROOF_RELEASE;

function assertPrintsItsComments(code) {
  fs.writeFileSync("manual.js", code);
  const promised = [...code.matchAll(/^console\.log\(.*\); \/\/ (.*)$/gm)].map(([, line]) => line);
  assert.deepEqual(run("node", "manual.js").trimEnd().split("\n"), promised);
}

test("the manual's examples print what their comments say", () => {
  assertPrintsItsComments(examples);
});

test("so do those of the last release", { skip: !release }, () => {
  assertPrintsItsComments(examplesOf(`${release}/docs/javascript.md`));
});

test("the types accept the manual's examples and refuse mistakes", () => {
  const mistakes = [
    'game.move("north")',
    "game.score = 1",
    "verify(game, { ranked: true })",
    "verify(Promise.resolve(token))",
    "verdict.score.toFixed()",
    'verdict.problems[0]?.code === "score_mismach"',
  ];
  const accepted = `if (verdict.verdict === "valid") verdict.score.toFixed();
    verify({ seed: "42", moves: "L" }); verify(game); verify(game.toJSON()); verifyAll([game]);
    import { verifyAll } from "tileproof/verify";\n`;
  const refused = mistakes.map((code) => `// @ts-expect-error\n${code};\n`);
  fs.writeFileSync("manual-types.ts", examples + accepted + refused.join(""));
  for (const [module, resolution] of [
    ["nodenext", "nodenext"],
    ["esnext", "bundler"],
  ]) {
    const flags = ["--strict", "--noEmit", "--module", module, "--moduleResolution", resolution];
    run("tsc", ...flags, "--target", "es2022", "manual-types.ts");
  }
});
