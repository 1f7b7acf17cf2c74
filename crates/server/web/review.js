// The operator's Review page: flagged entries with their evidence, and what can be done about them.

/** @import {Entry} from "./api.js" */
import { allChallenges, get, Refusal, send } from "./api.js";
import { luckChart } from "./curve.js";
import { find, Latest, make, nameOf } from "./dom.js";
import { tab } from "./memory.js";
import { ask, run, tell } from "./notice.js";
import { Viewer } from "./viewer.js";
import { counted, figure, moment, sentence, titleOf } from "./words.js";

/**
 * @typedef {{p: number, flagged: boolean, message: string, key_moves: {move: number}[]}} Luck
 * @typedef {Entry & {luck: Luck | null, cleared: boolean, hidden: boolean, reason: string | null,
 *   banned: boolean}} Reviewed
 */

const [kinds, cups] = [find("select", "review-kind"), find("select", "review-challenge")];
const [list, more] = [find("div", "review-list"), find("button", "review-more")];
const status = find("p", "review-status");
const listing = new Latest();
let visit = AbortSignal.abort();

/** @param {AbortSignal} signal */
const asOperator = (signal) => ({ key: tab.recall().token, signal });

/** @param {AbortSignal} signal */
export async function openReview(signal) {
  visit = signal;
  const loading = listing.begin(signal);
  const hasToken = tab.recall().token !== undefined;
  find("form", "token-form").hidden = hasToken;
  find("div", "review").hidden = !hasToken;
  list.replaceChildren();
  more.hidden = true;
  if (!hasToken) return find("input", "token").focus();
  status.textContent = "Loading…";
  try {
    await Promise.all([showPage("", loading), showChallenges(loading)]);
  } catch (error) {
    const isRefused = error instanceof Refusal && ["unauthorized", "forbidden"].includes(error.code);
    if (!isRefused) throw error;
    signOut();
    throw new Error("That is not an operator's token, or it was revoked.", { cause: error });
  }
}

/** @param {AbortSignal} signal */
async function showChallenges(signal) {
  if (cups.length > 1) return;
  for (const cup of await allChallenges({}, signal)) {
    cups.append(
      make("option", { value: `&challenge=${cup.name}` }, titleOf({ ...cup, challenge: cup.name })),
    );
  }
}

/**
 * @param {string} after
 * @param {AbortSignal} signal
 */
async function showPage(after, signal) {
  more.hidden = true;
  /** @type {{entries: Reviewed[], next: string | null}} */
  const { entries, next } = await get(
    `entries?limit=10${kinds.value}${cups.value}${after}`,
    asOperator(signal),
  );
  list.append(...entries.map((entry) => entryCard(entry, signal)));
  status.textContent = list.childElementCount === 0 ? "There is nothing to review here." : "";
  more.hidden = next === null;
  more.onclick = () => run(() => showPage(`&after=${next}`, signal));
}

/**
 * @param {Reviewed} entry
 * @param {AbortSignal} signal
 */
function entryCard(entry, signal) {
  const { luck } = entry;
  const about = `${titleOf(entry)}. ${counted(entry.score, "point")} in ${counted(entry.moves, "move")}, ${moment(entry.received_at)}.`;
  const [evidence, actions] = [make("div", {}), make("div", {})];
  void run(() => showEvidence(evidence, entry, signal));
  showActions(actions, entry, signal);
  return make(
    "article",
    { className: "card" },
    make("h2", {}, `Entry ${entry.entry}: `, nameOf(entry.player)),
    make("p", { className: "hint" }, about),
    make("p", {}, luck ? findingOf(luck) : "The luck audit has not reached it yet."),
    evidence,
    actions,
  );
}

/** @param {Luck} luck */
function findingOf({ p, flagged, message }) {
  if (!flagged) return sentence(message);
  const games = p > 1e-12 ? figure(Math.floor(1 / p)) : "a trillion";
  return `${sentence(message)} With fair tiles, at most 1 game in ${games} looks this lucky.`;
}

/**
 * @param {HTMLElement} place
 * @param {Reviewed} entry
 * @param {AbortSignal} signal
 */
async function showEvidence(place, { entry, moves, luck }, signal) {
  const fetchPart = (/** @type {string} */ part) =>
    get(`entries/${entry}/${part}`, { ...asOperator(signal), isSlow: true });
  const chart = luckChart(await fetchPart("luck"), moves);
  const replay = make("details", {}, make("summary", {}, "Replay"));
  place.append(chart.element, replay);
  const showReplay = async () => {
    const viewer = new Viewer(await fetchPart("history"), chart.pointAt);
    const jumps = (luck?.key_moves ?? []).map(({ move }) =>
      make("button", { onclick: () => viewer.jump(move) }, `Lucky move ${figure(move)}`),
    );
    replay.append(viewer.element, make("div", { className: "row" }, ...jumps));
  };
  replay.addEventListener("toggle", () => run(showReplay), { once: true });
}

/**
 * The card stays after each action, so that it can be undone.
 * @param {HTMLElement} place
 * @param {Reviewed} entry
 * @param {AbortSignal} signal
 */
function showActions(place, { entry, player, luck, hidden, reason, cleared, banned }, signal) {
  /**
   * @param {string} label
   * @param {string} path
   * @param {object} change
   * @param {string} [warning] If given, a reason is asked for.
   */
  const action = (label, path, change, warning) => {
    const apply = (/** @type {string=} */ reason) =>
      send("PATCH", path, { ...change, reason }, asOperator(signal));
    const act = async () => {
      if (warning) {
        const question = { title: `${label}?`, text: warning, yes: label, input: { label: "Reason" } };
        if (!(await ask({ ...question, accept: apply }))) return;
      } else await apply(undefined);
      showActions(place, await get(`entries/${entry}`, asOperator(signal)), signal);
      place.querySelector("button")?.focus();
    };
    return make("button", { onclick: () => run(act) }, label);
  };
  const [ofEntry, ofPlayer] = [`entries/${entry}`, `players/${encodeURIComponent(player)}`];
  const buttons = [
    hidden
      ? action("Restore", ofEntry, { hidden: false })
      : action("Hide", ofEntry, { hidden: true }, "The entry leaves the leaderboards until it is restored."),
    luck?.flagged ? action(cleared ? "Flag again" : "Clear flag", ofEntry, { cleared: !cleared }) : "",
    banned
      ? action("Lift ban", ofPlayer, { banned: false })
      : action(
          "Ban",
          ofPlayer,
          { banned: true },
          `${player} leaves every leaderboard, and their open games are closed for good.`,
        ),
  ];
  const states = [hidden && `Hidden: ${reason}`, cleared && "Flag cleared", banned && "Player banned"];
  place.replaceChildren(
    make("p", { className: "state", role: "status" }, states.filter(Boolean).join(" · ")),
    make("div", { className: "row" }, ...buttons),
  );
}

function signOut() {
  tab.remember({ token: undefined });
  void openReview(visit);
}

find("form", "token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = find("input", "token");
  // Anything else could not go in a header.
  tab.remember({ token: field.value.match(/tp\w+/)?.[0] ?? "none" });
  field.value = "";
  tell("");
  void run(() => openReview(visit));
});
find("button", "review-sign-out").addEventListener("click", signOut);
for (const filter of [kinds, cups]) filter.addEventListener("change", () => run(() => openReview(visit)));
