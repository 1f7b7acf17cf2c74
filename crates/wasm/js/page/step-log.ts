// The games as a step log in the recommended schema.

import type { Game } from "./game.js";
import type { Score } from "./score.js";

/** One line for each step. The page's last frame claims no score, since it often lacks the last points. */
export function stepLog(games: Game[], score: Score | undefined): string {
  const rows = games.flatMap(({ steps }, game) =>
    steps.map(({ before, move, after, end }) => {
      const shown = end ? undefined : after.others.find(({ slot }) => slot === score?.slot);
      return {
        game: game + 1,
        board: before.board,
        move,
        next_board: end === "not shown" ? undefined : after.board,
        [score?.field ?? "score"]: shown?.value,
        over: end ? true : undefined,
      };
    }),
  );
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}
