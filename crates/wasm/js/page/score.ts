// Picks the score from the numbers beside the board, by how they behave and what they are called.

import type { Step } from "./game.js";
import type { ShownNumber } from "./view.js";

const SCORE_WORDS = /score|point|punt|pont|punkt|сч[её]т|очк|分|점수|スコア/i;
const OTHER_WORDS = /best|high|record|max|top|move|step|turn|time|最|步|최고|лучш|рекорд/i;

export interface Score {
  slot: string;
  /**
   * The log's name for it. `verify` checks a `score` on every row. It checks `points` only if they
   * nearly always agree, so a number that merely looks like the score accuses nobody.
   */
  field: "score" | "points";
}

interface Candidate {
  number: ShownNumber;
  rises: number;
  falls: number;
  isEven: boolean;
}

export function findScore(steps: Step[], selector: string | undefined): Score | undefined {
  if (selector === "none") return undefined;
  const candidates = new Map<string, Candidate>();
  for (const { before, after, end } of steps) {
    for (const number of end ? [] : after.others) {
      if (selector !== undefined && !number.isNamedScore) continue;
      const candidate = candidates.get(number.slot) ?? { number, rises: 0, falls: 0, isEven: true };
      const earlier = before.others.find(({ slot }) => slot === number.slot) ?? number;
      candidate.rises += Number(number.value > earlier.value);
      candidate.falls += Number(number.value < earlier.value);
      candidate.isEven &&= number.value % 2 === 0;
      candidates.set(number.slot, candidate);
    }
  }
  const ranked = [...candidates.values()]
    .filter(
      (it) =>
        selector !== undefined || (it.rises > 10 * it.falls && (it.isEven || isCalledScore(it))),
    )
    .sort(
      (a, b) =>
        Number(b.isEven) - Number(a.isEven) ||
        Number(isCalledScore(b)) - Number(isCalledScore(a)) ||
        b.rises - a.rises,
    );
  const [best] = ranked;
  if (!best) return undefined;
  return {
    slot: best.number.slot,
    field: selector !== undefined || isCalledScore(best) ? "score" : "points",
  };
}

/** A caption may belong to the number before, so it counts only for a number that could be a score. */
function isCalledScore({ number: { name, caption }, isEven }: Candidate): boolean {
  return SCORE_WORDS.test(isEven ? name + caption : name) && !OTHER_WORDS.test(name + caption);
}
