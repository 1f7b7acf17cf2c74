// The Verify page: logs in, verdicts out. The verdicts on show are always those of the input on show.

/** @import {Problem, Verdict} from "./verdict.js" */
import { get, post, Refusal } from "./api.js";
import { find, Latest, make, nameOf } from "./dom.js";
import { withRetry } from "./notice.js";
import { forThePage, givenSettings } from "./reading.js";
import { card, problemList, verdictCard } from "./verdict.js";
import { counted, explain, figure } from "./words.js";

/** Of one log, no more cards than this are drawn at once. */
const CARDS_AT_ONCE = 50;
const SAME_GAME = "this is the same game as";
const OTHER_SERVER =
  "the signature was checked with this server's key; if another server issued the game, verify it there";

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
  if (files.length > 0) verifyAll();
  else clear();
}

function verifyAll() {
  const signal = clear();
  void withRetry(summary, () => showVerdicts(signal), "Checking…");
}

/** @param {AbortSignal} signal */
async function showVerdicts(signal) {
  cards.replaceChildren();
  const sources = files.length > 0 ? files : [{ file: new File([text.value], "pasted text") }];
  const switches = ["ranked", "signed"].filter((option) => find("input", option).checked);
  const policy = [...switches.map((option) => [option, "true"]), ...givenSettings()];
  /** @type {Map<string, string>} The source at which each game was first seen. */
  const firsts = new Map();
  const { max_body_bytes } = await get("server", { signal });
  /** @type {string[]} */
  const outcomes = [];
  for (const source of sources) {
    const report = await judge(source, policy, max_body_bytes, signal);
    signal.throwIfAborted();
    if (typeof report !== "string") noteRepeats(report.verdicts, firsts);
    outcomes.push(...showReport(source.file.name, report));
  }
  const tally = (/** @type {string} */ word) => outcomes.filter((outcome) => outcome === word).length;
  summary.textContent = `${[...new Set(outcomes)].map((word) => `${figure(tally(word))} ${word}`).join(", ")}.`;
}

/**
 * @param {Verdict[]} verdicts
 * @param {Map<string, string>} firsts
 */
function noteRepeats(verdicts, firsts) {
  for (const { id, source, notes } of verdicts) {
    if (id && firsts.has(id)) notes.unshift(`${SAME_GAME} ${firsts.get(id)}`);
    else if (id) firsts.set(id, source);
  }
}

/** @param {Verdict} verdict */
const hasUncheckedSignature = ({ verdict, unchecked }) =>
  verdict === "valid" && unchecked.some((name) => /^(ticket|receipt) signature$/.test(name));

/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 2 ** 20).toLocaleString("en", { maximumSignificantDigits: 3 })} MB`;

/**
 * The server's report, or why there is none.
 * @param {Source} source
 * @param {string[][]} policy
 * @param {number} mostBytes
 * @param {AbortSignal} signal
 * @returns {Promise<Report | string>}
 */
async function judge({ file, isFolder }, policy, mostBytes, signal) {
  const elsewhere = "The command `tileproof verify` has no such limit.";
  if (isFolder) return "This is a folder. Open it, and drop the files that are in it.";
  if (/^(image|video)\//.test(file.type)) {
    return "This is a picture, and a picture proves no score. Choose the game's replay or log.";
  }
  if (file.size > mostBytes) {
    return `It is too large: ${megabytes(file.size)}, and this server takes ${megabytes(mostBytes)}. ${elsewhere}`;
  }
  // Read first, so that a file that is gone is not taken for a lost connection.
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) return "The browser could not read it. It may be a folder, or have changed: choose it again.";
  if (bytes.byteLength === 0) return "It is empty.";

  /** @type {(settings: string[][]) => Promise<Report>} */
  const submit = (settings) => {
    const query = new URLSearchParams([["name", file.name], ...settings]);
    return post(`verify?${query}`, new Blob([bytes]), { signal, isSlow: true });
  };
  try {
    const report = await submit(policy);
    if (!report.verdicts.some(hasUncheckedSignature)) return report;
    const { verdicts: signed } = await submit([...policy, ["signed", "true"]]);
    const verdicts = report.verdicts.map((plain, index) =>
      hasUncheckedSignature(plain) ? signed[index] : plain,
    );
    for (const verdict of verdicts)
      if (signed.includes(verdict) && verdict.verdict !== "valid") verdict.notes.push(OTHER_SERVER);
    return { ...report, verdicts };
  } catch (error) {
    if (!(error instanceof Refusal) || ["internal", "rate_limited"].includes(error.code)) throw error;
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
  const urgency = (/** @type {Verdict} */ { problems, notes }) =>
    problems.length > 0 ? 2 : Number(notes[0]?.startsWith(SAME_GAME) === true);
  if (typeof report === "string") {
    cards.append(card("not checked", name, make("p", {}, ...forThePage(report))));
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
  if (waiting.length > CARDS_AT_ONCE) waiting.sort((a, b) => urgency(b) - urgency(a));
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
  verifyAll();
});
text.addEventListener("input", clear);
for (const id of ["ranked", "signed", "reading"]) {
  document.getElementById(id)?.addEventListener("change", () => summary.textContent && verifyAll());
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
