// One player as a moderator sees them: their places and attempts, and what can be done about the name.

/** @import {Player} from "./api.js" */
/** @import {Action} from "./moderation.js" */
import { get, leaderboardQuery, send } from "./api.js";
import { isolated, make, nameOf } from "./dom.js";
import {
  actionButton,
  asOperator,
  banOrLift,
  onChange,
  playerAddress,
  playerPath,
  redraw,
} from "./moderation.js";
import { ask, tell, withRetry } from "./notice.js";
import { counted, figure, titleOf } from "./words.js";

/** @param {string} name */
const reservationOf = (name) => `reserved-names/${encodeURIComponent(name)}`;

/**
 * @param {string} name
 * @param {AbortSignal} signal
 */
export async function playerCard(name, signal) {
  const [details, trouble] = [make("div", {}), make("p", { role: "status" })];
  const refresh = async () => {
    const [player, reserved] = await Promise.all([
      get(playerPath(name), asOperator(signal)),
      get("reserved-names", asOperator(signal)),
    ]);
    showPlayer(details, player, reserved.names.includes(name), signal);
  };
  await refresh();
  onChange(name, () => withRetry(trouble, refresh, ""), signal);
  return make("article", { className: "card player" }, make("h2", {}, nameOf(name)), details, trouble);
}

/**
 * @param {HTMLElement} place
 * @param {Player} player
 * @param {boolean} isReserved
 * @param {AbortSignal} signal
 */
function showPlayer(place, player, isReserved, signal) {
  const boards = player.attempts.map((tally) => {
    const best = player.best.find((standing) => leaderboardQuery(standing) === leaderboardQuery(tally));
    const rank = best ? `rank ${figure(best.rank)} with ${counted(best.score, "point")}` : "no rank";
    return make("li", {}, `${titleOf(tally)}: ${rank}, ${counted(tally.attempts, "attempt")}`);
  });
  const states = [
    player.banned && `Banned: ${player.ban_reason ?? "no reason was given"}`,
    isReserved && "Name reserved",
  ];
  const buttons = actionsOn(player, isReserved).map((action) => actionButton(action, signal));
  redraw(
    place,
    make(
      "p",
      { className: "hint" },
      player.visitor ? "A visitor, who chose this name." : "One of the operator's own users.",
    ),
    make("ul", {}, ...boards),
    make("p", { className: "state", role: "status" }, states.filter(Boolean).join(" · ")),
    make("div", { className: "row" }, ...buttons),
  );
}

/**
 * @param {Player} player
 * @param {boolean} isReserved
 * @returns {Action[]}
 */
function actionsOn({ player, banned }, isReserved) {
  /** Once a name is free, anyone can take it again. */
  const offerToReserve = () =>
    isReserved ||
    ask({
      title: "Reserve the old name?",
      text: `${isolated(player)} is free now. If you reserve it, no visitor can take it, or one like it.`,
      yes: "Reserve",
      accept: (_, signal) => send("PUT", reservationOf(player), undefined, asOperator(signal)),
    });
  return [
    banOrLift(player, banned),
    {
      label: "Rename",
      player,
      request: (name) => ["PATCH", playerPath(player), { player: name }],
      warning: "The player keeps their games and ranks under the new name.",
      input: { label: "New name" },
      async afterwards(renamed) {
        await offerToReserve();
        location.replace(playerAddress(renamed.player));
      },
    },
    {
      label: isReserved ? "Release name" : "Reserve name",
      player,
      request: () => [isReserved ? "DELETE" : "PUT", reservationOf(player)],
    },
    {
      label: "Erase",
      player,
      request: () => ["DELETE", playerPath(player)],
      warning: `${isolated(player)} and all their games are deleted. This cannot be undone.`,
      async afterwards() {
        await offerToReserve();
        addEventListener("hashchange", () => tell("The player is erased."), { once: true });
        location.replace("#review");
      },
    },
  ];
}
