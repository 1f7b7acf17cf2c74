// An entry as a moderator sees it: its evidence, and what can be done about it.

/** @import {Entry} from "./api.js" */
import { get } from "./api.js";
import { luckChart } from "./curve.js";
import { make, nameOf } from "./dom.js";
import {
  actionButton,
  asOperator,
  banOrLift,
  onChange,
  playerAddress,
  PUBLIC_REASON,
  redraw,
} from "./moderation.js";
import { withRetry } from "./notice.js";
import { Viewer } from "./viewer.js";
import { counted, figure, moment, sentence, titleOf } from "./words.js";

/**
 * @typedef {{p: number, flagged: boolean, message: string, key_moves: {move: number}[]}} Luck
 * @typedef {Entry & {flagged: boolean, luck: Luck | null, pace: number | null, cleared: boolean,
 *   hidden: boolean, reason: string | null, banned: boolean}} Reviewed
 */

/**
 * @param {Reviewed} entry
 * @param {AbortSignal} signal
 */
export function entryCard(entry, signal) {
  const { luck, pace, player } = entry;
  const about = `${titleOf(entry)}. ${counted(entry.score, "point")} in ${counted(entry.moves, "move")}, ${moment(entry.received_at)}.`;
  const [evidence, actions, trouble] = [make("div", {}), make("div", {}), make("p", { role: "status" })];
  void withRetry(evidence, () => showEvidence(evidence, entry, signal));
  showActions(actions, entry, signal);
  const refresh = async () =>
    showActions(actions, await get(`entries/${entry.entry}`, asOperator(signal)), signal);
  onChange(player, () => withRetry(trouble, refresh, ""), signal);
  return make(
    "article",
    { className: "card" },
    make("h2", {}, `Entry ${entry.entry}: `, make("a", { href: playerAddress(player) }, nameOf(player))),
    make("p", { className: "hint" }, about),
    pace
      ? make(
          "p",
          {},
          `It was played at ${figure(Math.floor(pace))} moves a second or more, which is too fast for a person.`,
        )
      : "",
    make("p", {}, luck ? findingOf(luck) : "The luck audit has not reached it yet."),
    evidence,
    actions,
    trouble,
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
  const replay = make("div", {});
  const details = make("details", {}, make("summary", {}, "Replay"), replay);
  place.append(chart.element, details);
  const showReplay = async () => {
    const viewer = new Viewer(await fetchPart("history"), chart.pointAt);
    const jumps = (luck?.flagged ? luck.key_moves : []).map(({ move }) =>
      make("button", { onclick: () => viewer.pointOut(move) }, `Lucky move ${figure(move)}`),
    );
    replay.append(viewer.element, make("div", { className: "row" }, ...jumps));
  };
  details.addEventListener("toggle", () => withRetry(replay, showReplay), { once: true });
}

/**
 * The card stays after each action, so that it can be undone.
 * @param {HTMLElement} place
 * @param {Reviewed} entry
 * @param {AbortSignal} signal
 */
function showActions(place, { entry, player, flagged, hidden, reason, cleared, banned }, signal) {
  /** @type {(change: object) => [string, string, object]} */
  const patch = (change) => ["PATCH", `entries/${entry}`, change];
  const hide = {
    label: "Hide",
    player,
    request: (/** @type {string} */ reason) => patch({ hidden: true, reason }),
    warning:
      "The player's next best game takes its place. To take a name off the boards, rename or ban its player.",
    input: PUBLIC_REASON,
  };
  const actions = [
    hidden ? { label: "Restore", player, request: () => patch({ hidden: false }) } : hide,
    ...(flagged
      ? [
          {
            label: cleared ? "Flag again" : "Clear flag",
            player,
            request: () => patch({ cleared: !cleared }),
          },
        ]
      : []),
    banOrLift(player, banned),
  ];
  const states = [hidden && `Hidden: ${reason}`, cleared && "Flag cleared", banned && "Player banned"];
  redraw(
    place,
    make("p", { className: "state", role: "status" }, states.filter(Boolean).join(" · ")),
    make("div", { className: "row" }, ...actions.map((action) => actionButton(action, signal))),
  );
}
