// A verdict as a card, with all that the command line prints of it.

/** @import {Board} from "./api.js" */
import { picture } from "./board.js";
import { make, nameOf } from "./dom.js";
import { forThePage } from "./reading.js";
import { counted, figure } from "./words.js";

/**
 * @typedef {{message: string, move?: number | null, line?: number | null, before?: Board,
 *   expected?: Board, logged?: Board}} Problem
 * @typedef {{source: string, verdict: string, evidence: string | null, rules: string | null,
 *   size: string | null, four_percent: number | null, player: string | null, score: number | null,
 *   max_tile: number | null, moves: number | null, over: boolean | null, skipped: number,
 *   undos: number, board: Board | null, id: string | null, ticket_id: string | null,
 *   checked: string[],
 *   unchecked: string[], problems: Problem[], notes: string[]}} Verdict
 */

/** @type {Record<string, string | undefined>} */
const EVIDENCE = {
  refereed: "refereed: this server revealed each after its move",
  seeded: "seeded: they follow from the seed",
  site: "site: they follow from the seed of the site that wrote the file",
  logged: "logged: they are as the log states them",
  board: "no moves to replay, so the claim may be true but is not proved",
};

/** @param {Verdict} verdict */
export function verdictCard(verdict) {
  const { source, evidence, rules, player, board, checked, unchecked, problems, notes } = verdict;
  const facts = {
    Player: player && nameOf(player),
    Result: figuresOf(verdict),
    Rules: rules && `${rules} ${verdict.size}, ${verdict.four_percent}% 4s`,
    Spawns: evidence && (problems.length > 0 ? evidence : (EVIDENCE[evidence] ?? evidence)),
    Ticket: verdict.ticket_id,
    Checked: evidence && (checked.join(", ") || "none"),
    Unchecked: unchecked.join(", "),
  };
  const rows = Object.entries(facts).flatMap(([name, value]) =>
    value ? [make("dt", {}, name), make("dd", {}, value)] : [],
  );
  const summary = make("div", { className: "result" }, make("dl", {}, ...rows), board ? picture(board) : "");
  const remarks = notes.map((note) => make("p", { className: "hint" }, "Note: ", ...forThePage(note)));
  return card(verdict.verdict, source, summary, problemList(problems), ...remarks);
}

/**
 * @param {string} word
 * @param {string} source
 * @param {(Node | string)[]} contents
 */
export const card = (word, source, ...contents) =>
  make(
    "article",
    { className: `card verdict ${word.replace(" ", "-")}` },
    make("h2", {}, make("strong", {}, word), " ", nameOf(source)),
    ...contents,
  );

/** @param {Verdict} verdict */
function figuresOf({ score, max_tile, moves, skipped, undos, over }) {
  const figures = [
    score !== null && `score ${figure(score)}`,
    max_tile !== null && `max tile ${max_tile}`,
    moves !== null && counted(moves, "move"),
    skipped > 0 && `${figure(skipped)} skipped`,
    undos > 0 && counted(undos, "undo"),
    over !== null && (over ? "game over" : "not over"),
  ];
  return figures.filter(Boolean).join(", ");
}

/** @param {Problem[]} problems */
export const problemList = (problems) =>
  make("ul", { className: "problems", hidden: problems.length === 0 }, ...problems.map(fault));

/** @param {Problem} problem */
function fault({ line, move, message, before, expected, logged }) {
  const place = [line && `line ${line}`, move && `move ${move}`].filter(Boolean).join(", ");
  const boards = Object.entries({ before, expected, logged }).flatMap(([caption, board]) =>
    board
      ? make(
          "figure",
          {},
          picture(board, { expected: logged, logged: expected }[caption]),
          make("figcaption", { className: "hint" }, caption),
        )
      : [],
  );
  return make(
    "li",
    {},
    place && make("b", {}, `${place}: `),
    ...forThePage(message),
    make("div", { className: "row" }, ...boards),
  );
}
