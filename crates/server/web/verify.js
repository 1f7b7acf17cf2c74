// The Verify page: logs in, verdicts out. The verdicts on show are always those of the input on show.

/** @import {Problem, Verdict} from "./verdict.js" */
import { get, post, Refusal } from "./api.js";
import { find, Latest, make, nameOf } from "./dom.js";
import { run } from "./notice.js";
import { card, problemList, verdictCard } from "./verdict.js";
import { counted, explain, figure } from "./words.js";

/** Of one log, no more cards than this are drawn at once. */
const CARDS_AT_ONCE = 50;

/**
 * @typedef {{file: File, isFolder?: boolean}} Source
 * @typedef {{status: string, problems: Problem[], verdicts: Verdict[]}} Report
 */

const [text, summary] = [find("textarea", "log"), find("p", "verify-summary")];
const cards = find("div", "verdicts");
const checking = new Latest();
/** @type {Source[]} While there are any, they take the place of the text. */
let files = [];

function clear() {
  summary.textContent = "";
  cards.replaceChildren();
  return checking.begin();
}

/** @param {Source[]} chosen */
function setFiles(chosen) {
  files = chosen;
  text.hidden = text.disabled = files.length > 0;
  find("div", "files").hidden = files.length === 0;
  find("ul", "file-names").replaceChildren(...files.map(({ file }) => make("li", {}, nameOf(file.name))));
  if (files.length > 0) void run(verifyAll);
  else clear();
}

async function verifyAll() {
  const signal = clear();
  summary.textContent = "Checking…";
  const sources = files.length > 0 ? files : [{ file: new File([text.value], "pasted text") }];
  const policy = ["ranked", "signed"].filter((option) => find("input", option).checked);
  const { max_body_bytes } = await get("server", { signal });
  /** @type {string[]} */
  const outcomes = [];
  for (const source of sources) {
    const report = await judge(source, policy, max_body_bytes, signal);
    signal.throwIfAborted();
    outcomes.push(...showReport(source.file.name, report));
  }
  const tally = (/** @type {string} */ word) => outcomes.filter((outcome) => outcome === word).length;
  summary.textContent = `${[...new Set(outcomes)].map((word) => `${figure(tally(word))} ${word}`).join(", ")}.`;
}

/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 2 ** 20).toLocaleString("en", { maximumSignificantDigits: 3 })} MB`;

/**
 * The server's report, or why there is none.
 * @param {Source} source
 * @param {string[]} policy
 * @param {number} mostBytes
 * @param {AbortSignal} signal
 * @returns {Promise<Report | string>}
 */
async function judge({ file, isFolder }, policy, mostBytes, signal) {
  const elsewhere = "The command `tileproof verify` has no such limit.";
  if (isFolder) return "This is a folder. Open it, and drop the files that are in it.";
  if (file.size > mostBytes) {
    return `It is too large: ${megabytes(file.size)}, and this server takes ${megabytes(mostBytes)}. ${elsewhere}`;
  }
  // Read first, so that a file that is gone is not taken for a lost connection.
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) return "The browser could not read it. It may be a folder, or have changed: choose it again.";
  if (bytes.byteLength === 0) return "It is empty.";

  /** @type {(options: string[]) => Promise<Report>} */
  const submit = (options) => {
    const query = new URLSearchParams([["name", file.name], ...options.map((option) => [option, "true"])]);
    return post(`verify?${query}`, new Blob([bytes]), { signal, isSlow: true });
  };
  try {
    const report = await submit(policy);
    const mayBeOurs = (/** @type {Verdict} */ { verdict, evidence }) =>
      verdict === "valid" && evidence === "seeded";
    if (policy.includes("signed") || !report.verdicts.some(mayBeOurs)) return report;
    // A game that this server signed proves more than its seed does.
    const { verdicts: signed } = await submit([...policy, "signed"]);
    const verdicts = report.verdicts.map((plain, index) =>
      signed[index]?.verdict === "valid" ? signed[index] : plain,
    );
    return { ...report, verdicts };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === "too_large") return `It is too large for this server: ${error.message}. ${elsewhere}`;
    return error.message === "the body holds no game" ? "It holds no game." : explain(error);
  }
}

/**
 * Adds a log's cards, and returns the word for each outcome.
 * @param {string} name
 * @param {Report | string} report
 */
function showReport(name, report) {
  if (typeof report === "string") {
    cards.append(card("not checked", name, make("p", {}, report)));
    return ["not checked"];
  }
  const { status, problems, verdicts } = report;
  const outcomes = verdicts.map(({ verdict }) => verdict);
  if (problems.length > 0) {
    cards.append(card(status, `${name}, as a whole`, problemList(problems)));
    outcomes.unshift(`${status} as a whole`);
  }
  const waiting = [...verdicts];
  // No problem may hide behind the button.
  if (waiting.length > CARDS_AT_ONCE)
    waiting.sort((a, b) => Math.sign(b.problems.length) - Math.sign(a.problems.length));
  const more = make("button", {});
  cards.append(more);
  const showSome = () => {
    more.before(...waiting.splice(0, CARDS_AT_ONCE).map(verdictCard));
    more.textContent = `${counted(waiting.length, "more game")} in ${name}`;
    if (waiting.length === 0) more.remove();
  };
  more.onclick = showSome;
  showSome();
  return outcomes;
}

find("form", "verify").addEventListener("submit", (event) => {
  event.preventDefault();
  void run(verifyAll);
});
text.addEventListener("input", clear);
for (const option of ["ranked", "signed"]) {
  find("input", option).addEventListener("change", () => summary.textContent && run(verifyAll));
}
find("button", "use-text").addEventListener("click", () => {
  setFiles([]);
  text.focus();
});

const picker = find("input", "file");
find("button", "choose-files").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  const chosen = Array.from(picker.files ?? [], (file) => ({ file }));
  picker.value = "";
  if (chosen.length > 0) setFiles(chosen);
});

document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  const dropped = Array.from(event.dataTransfer?.items ?? []).flatMap((item) => {
    const file = item.getAsFile();
    return file ? { file, isFolder: item.webkitGetAsEntry()?.isDirectory } : [];
  });
  if (dropped.length === 0) return;
  event.preventDefault();
  location.hash = "verify";
  setFiles(dropped);
});
