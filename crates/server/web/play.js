// The Play page: who is playing, and which game.

/** @import {Challenge} from "./api.js" */
import { get, post, Refusal } from "./api.js";
import { find, make, onSubmit } from "./dom.js";
import { finishGame, isUnderWay, showGame } from "./game.js";
import { recall, remember } from "./memory.js";

const variant = find("select", "variant");
const newGame = find("form", "new-game");

/** @param {string} invitation The id of a game that the operator started, or nothing. */
export async function openPlay(invitation) {
  const [{ open }, { challenges }] = await Promise.all([get("server"), get("challenges")]);
  const { playerKey, game } = recall();
  const canStart = open && playerKey !== undefined;
  offerStart(canStart);
  listVariants(challenges);

  if (invitation) history.replaceState(null, "", "#play");
  const id = invitation || game;
  const known =
    id && (await get(`games/${encodeURIComponent(id)}`).catch(invitation ? undefined : forgotten));
  if (known) {
    showOnly("table");
    showGame(known);
  } else if (canStart) await start();
  else showOnly(open ? "join" : "closed");
}

/** @param {unknown} error */
function forgotten(error) {
  if (!(error instanceof Refusal && error.code === "not_found")) throw error;
}

/** @param {boolean} canStart */
function offerStart(canStart) {
  variant.hidden = find("button", "start").hidden = find("button", "again").hidden = !canStart;
}

/** @param {"table" | "join" | "closed"} part */
function showOnly(part) {
  for (const element of [find("div", "table"), find("form", "join"), find("div", "closed")]) {
    element.hidden = element.id !== part;
  }
  if (part === "join") find("input", "nickname").focus();
}

/** @param {Challenge[]} challenges */
function listVariants(challenges) {
  const option = (/** @type {string} */ label, /** @type {object} */ request) =>
    make(
      "option",
      { value: JSON.stringify(request), selected: JSON.stringify(request) === variant.value },
      label,
    );
  variant.replaceChildren(
    ...["4x4", "3x3", "5x5", "6x6"].map((size) => option(`Classic ${size}`, { size })),
    ...challenges
      .filter(({ mode, state }) => mode === "refereed" && state === "open")
      .map(({ name }) =>
        name.startsWith("daily-")
          ? option("Daily challenge", { challenge: "daily" })
          : option(name, { challenge: name }),
      ),
  );
}

async function start() {
  if (isUnderWay() && !confirm("Finish this game and start another?")) return;
  const request_id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  try {
    // The old game ends only once there is a new one, which a challenge may refuse.
    const next = await post("games", { ...JSON.parse(variant.value), request_id }, recall().playerKey);
    await finishGame().catch(forgotten);
    showOnly("table");
    showGame(next);
  } catch (error) {
    if (error instanceof Refusal && error.code === "unauthorized") {
      remember({ playerKey: undefined });
      showOnly("join");
    }
    throw error;
  }
}

onSubmit(find("form", "join"), async () => {
  const { player, player_key } = await post("players", { player: find("input", "nickname").value });
  remember({ player, playerKey: player_key });
  offerStart(true);
  await start();
});
onSubmit(newGame, start);
find("button", "again").addEventListener("click", () => newGame.requestSubmit());
