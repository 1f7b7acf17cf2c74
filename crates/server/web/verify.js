// The Verify page: a log in, its verdicts out.

/** @import {Board, Problem, Verdict} from "./api.js" */
import { post } from "./api.js";
import { BoardView } from "./board.js";
import { figure, find, make, onSubmit, run } from "./dom.js";

const MAX_CARDS = 50;
/** @type {Record<string, string | undefined>} */
const EVIDENCE = {
  refereed: "This server dealt each tile after its move.",
  seeded: "The tiles follow from the seed.",
  logged: "The tiles are as the log states them.",
  board: "There are no moves, so the claim may be true but is not proved.",
};

/** @param {Blob} log */
async function verify(log) {
  const [summary, cards] = [find("p", "verify-summary"), find("div", "verdicts")];
  summary.textContent = "";
  cards.replaceChildren();
  const query = new URLSearchParams(log instanceof File ? { name: log.name } : {});
  for (const option of ["ranked", "signed"]) if (find("input", option).checked) query.set(option, "true");
  /** @type {{verdicts: Verdict[]}} */
  const { verdicts } = await post(`verify?${query}`, log);
  const counts = [...new Set(verdicts.map(({ verdict }) => verdict))].map(
    (word) => `${figure(verdicts.filter(({ verdict }) => verdict === word).length)} ${word}`,
  );
  const cut = verdicts.length > MAX_CARDS ? ` Showing ${MAX_CARDS}, those with problems first.` : "";
  summary.textContent = `${counts.join(", ")}.${cut}`;
  const numbered = verdicts.map((verdict, index) => ({
    verdict,
    label: verdicts.length > 1 ? `Game ${index + 1}: ` : "",
  }));
  if (cut)
    numbered.sort((a, b) => Math.sign(b.verdict.problems.length) - Math.sign(a.verdict.problems.length));
  cards.append(...numbered.slice(0, MAX_CARDS).map(({ verdict, label }) => card(verdict, label)));
}

/**
 * @param {Verdict} verdict
 * @param {string} label
 */
function card({ verdict, evidence, score, max_tile, moves, board, problems, notes }, label) {
  const facts = Object.entries({ Score: score, "Largest tile": max_tile, Moves: moves }).flatMap(
    ([name, value]) => (value === null ? [] : `${name}: ${figure(value)}.`),
  );
  return make(
    "article",
    { className: `card ${verdict}` },
    board ? picture(board) : "",
    make("h2", {}, label, verdict),
    make("p", {}, [...facts, problems.length > 0 ? "" : (EVIDENCE[evidence ?? ""] ?? "")].join(" ")),
    make("ul", { hidden: problems.length === 0 }, ...problems.map(fault)),
    ...notes.map((note) => make("p", { className: "hint" }, note)),
  );
}

/** @param {Problem} problem */
function fault({ move, message, before, expected, logged }) {
  const boards = Object.entries({ before, expected, logged }).flatMap(([caption, board]) =>
    board ? make("figure", {}, picture(board), make("figcaption", { className: "hint" }, caption)) : [],
  );
  return make("li", {}, move ? `Move ${move}: ` : "", message, make("div", { className: "row" }, ...boards));
}

/** @param {Board} board */
function picture(board) {
  const element = make("div", { className: "board", role: "img" });
  new BoardView(element).show(board);
  return element;
}

onSubmit(find("form", "verify"), () => verify(new Blob([find("textarea", "log").value])));

const picker = find("input", "file");
picker.addEventListener("change", () => {
  const file = picker.files?.[0];
  picker.value = "";
  if (file) void run(() => verify(file));
});

document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  location.hash = "verify";
  void run(() => verify(file));
});
