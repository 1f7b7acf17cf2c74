// Has the kernel judge the games of a page, and saves the evidence.

import fs from "node:fs";
import path from "node:path";
import { Judge } from "../../build/page.js";
import type { Reading } from "../judge.js";
import type { PageOptions, PageVerdict } from "../page-options.js";
import type { Game, Step } from "./game.js";
import { findScore } from "./score.js";
import { stepLog } from "./step-log.js";
import type { Tab } from "./tab.js";

/** Fewer steps than this show too little to call a page valid. */
const FEWEST_STEPS = 20;
const MOST_REMARKS_OF_A_KIND = 3;

export type ScriptTroubles = Pick<Tab, "scriptErrors" | "missingScripts">;

export function newJudge(
  { rules, four_percent, allow }: PageOptions,
  reading: Reading = {},
): Judge {
  return new Judge(JSON.stringify({ rules, four_percent, allow, reading }), true);
}

function judged(judge: Judge, ask: (judge: Judge) => string[]): PageVerdict {
  try {
    const [json = "", report] = ask(judge);
    return { ...JSON.parse(json), report } as PageVerdict;
  } finally {
    judge.free();
  }
}

export function unreadableVerdict(
  name: string,
  cause: string,
  remarks: string[] = [],
): PageVerdict {
  return judged(newJudge({}), (judge) => judge.unplayable(name, cause, remarks));
}

export function verdictOn(
  name: string,
  games: Game[],
  scripts: ScriptTroubles,
  options: PageOptions,
): PageVerdict {
  const steps = games.flatMap((game) => game.steps);
  const score = findScore(steps, options.score);
  const log = stepLog(games, score);
  if (options.log !== undefined) replaceFile(options.log, log);

  const troubles = games.flatMap(({ trouble }) => trouble ?? []);
  const some = (items: Iterable<string>): string[] =>
    [...new Set(items)].slice(0, MOST_REMARKS_OF_A_KIND);
  const remarks = [
    ...some(troubles).map((trouble) => `a game could not be followed to its end: ${trouble}`),
    ...some(scripts.missingScripts).map((script) => `a script did not load: ${script}`),
    ...some(scripts.scriptErrors).map((error) => `script error: ${error}`),
  ];
  const unreadable = (cause: string): PageVerdict => unreadableVerdict(name, cause, remarks);
  if (steps.length < FEWEST_STEPS) {
    return unreadable(
      troubles[0] ?? `only ${steps.length} moves were played, and ${FEWEST_STEPS} are needed`,
    );
  }
  if (!score && options.score !== "none") {
    if (options.score !== undefined)
      return unreadable(`no number was found in the score ${options.score}`);
    remarks.push("no score was found; if the page shows one, name it with --score");
  }

  const reading = score?.field === "score" ? { score_field: score.field } : {};
  const verdict = judged(newJudge(options, reading), (judge) =>
    judge.test_play(log, name, remarks),
  );
  const [missing] = scripts.missingScripts;
  if (verdict.verdict === "invalid" && missing && scripts.scriptErrors.size > 0) {
    return unreadable(
      `script error: ${missing} did not load, which may be why the game goes wrong`,
    );
  }
  if (verdict.verdict === "valid" && troubles[0] && 4 * troubles.length > games.length) {
    return unreadable(
      `${troubles.length} of ${games.length} games could not be followed: ${troubles[0]}`,
    );
  }
  if (options.screenshots !== undefined) saveScreenshots(options.screenshots, verdict, steps);
  return verdict;
}

function replaceFile(file: string, content: string): void {
  const draft = `${file}.${process.pid}.tmp`;
  fs.writeFileSync(draft, content);
  fs.renameSync(draft, file);
}

function saveScreenshots(folder: string, verdict: PageVerdict, steps: Step[]): void {
  for (const { code, line } of verdict.problems) {
    const step = typeof line === "number" ? steps[line - 1] : undefined;
    for (const side of ["before", "after"] as const) {
      const taken = step?.[side].screenshot;
      if (taken) fs.cpSync(taken, path.join(folder, `${code}-${side}.jpg`));
    }
  }
}
