// Who is playing: claiming a name, carrying it to another browser, and signing out.

/** @import {Player} from "./api.js" */
import { get, newRequestId, post, Refusal, unless } from "./api.js";
import { find, isolated, make, withoutDirection } from "./dom.js";
import { browser, tab } from "./memory.js";
import { ask, run, share, withRetry } from "./notice.js";
import { counted, sentence, titleOf } from "./words.js";

const KEY = /tpplayer_[0-9a-f]{32}/;

const [button, dialog] = [find("button", "who"), find("dialog", "account")];
/** Sends `change` when this browser gets another player, or none. */
export const account = new EventTarget();
let shownKey = browser.recall().playerKey;

function showName() {
  const { player = "", playerKey } = browser.recall();
  button.hidden = !playerKey;
  find("bdi", "who-name").textContent = find("bdi", "account-name").textContent = withoutDirection(player);
  shownKey = playerKey;
}

/**
 * @param {string | undefined} player
 * @param {string | undefined} playerKey
 */
function become(player, playerKey) {
  const { player: former, playerKey: formerKey, begun = {} } = browser.recall();
  // The operator may have renamed this player, whose games are still theirs.
  for (const game of Object.values(begun)) {
    if (player && playerKey === formerKey && game.player === former) game.player = player;
  }
  browser.remember({ player, playerKey, begun, claim: undefined });
  showName();
}

/**
 * @param {{player: string, request_id: string}} request
 * @param {AbortSignal} [signal]
 */
async function claim(request, signal) {
  // If the answer is lost, the same request gets it again, even after a reload.
  browser.remember({ claim: request });
  try {
    const { player, player_key } = await post("players", request, { signal });
    become(player, player_key);
  } catch (error) {
    if (error instanceof Refusal && error.code !== "rate_limited") browser.remember({ claim: undefined });
    // A cancelled claim is not sent again unasked. Its id still gets the key, if it did arrive.
    if (signal?.aborted) browser.remember({ claim: { ...request, player: "" } });
    throw error;
  }
}

/**
 * What the server knows of this browser's player; null if there is none.
 * @param {AbortSignal} signal
 * @returns {Promise<Player | null>}
 */
export async function fetchPlayer(signal) {
  const unanswered = browser.recall().claim;
  if (unanswered?.player && !browser.recall().playerKey) await run(() => claim(unanswered));
  const key = browser.recall().playerKey;
  const me = key ? await get("me", { key, signal }).catch(unless("unauthorized")) : null;
  if (me && key === browser.recall().playerKey) become(me.player, key);
  button.hidden = !me;
  return me;
}

/** Whether the visitor now has a name. */
export function askForName() {
  return ask({
    title: "Pick a name",
    text: "It goes on the leaderboard with your scores. Played here before? Paste your private link.",
    yes: "Play",
    input: { label: "Nickname" },
    async accept(answer, signal) {
      const key = answer.match(KEY)?.[0];
      if (key) return become((await get("me", { key, signal })).player, key);
      return claim(
        { player: answer, request_id: browser.recall().claim?.request_id ?? newRequestId() },
        signal,
      );
    },
  });
}

/**
 * Follows a private link.
 * @param {string} link
 * @param {AbortSignal} signal
 */
export async function signIn(link, signal) {
  const key = link.match(KEY)?.[0];
  const me = key && (await get("me", { key, signal }).catch(unless("unauthorized")));
  if (!me) throw new Error("That private link does not work here. It may have been cut short.");
  const current = await fetchPlayer(signal);
  if (current && current.player !== me.player) {
    const text = `This browser plays as ${isolated(current.player)}. To get that name back, you will need its private link.`;
    if (!(await ask({ title: `Play as ${isolated(me.player)}?`, text, yes: "Switch" }))) return;
    forgetGamesOf(current.player);
  }
  become(me.player, key);
}

/** @param {string | undefined} player */
function forgetGamesOf(player) {
  const begun = Object.entries(browser.recall().begun ?? {}).filter(([, game]) => game.player !== player);
  browser.remember({ begun: Object.fromEntries(begun), game: undefined, last: undefined, guest: undefined });
  tab.remember({ game: undefined });
}

const privateLink = () => new URL(`#key/${browser.recall().playerKey}`, location.href).href;

button.addEventListener("click", () => {
  find("input", "private-link").value = privateLink();
  dialog.showModal();
  void withRetry(find("div", "not-counted"), showNotCounted, "");
});

/** Lists what the operator has taken off the leaderboards, and why. */
async function showNotCounted() {
  const key = browser.recall().playerKey;
  /** @type {Player} */
  const { banned, ban_reason, disqualified } = await get("me", { key });
  const items = disqualified.map((entry) => {
    const onclick = () =>
      run(
        async () => {
          const replay = JSON.stringify(await get(`entries/${entry.entry}/replay`, { key }));
          make("a", {
            href: URL.createObjectURL(new Blob([replay])),
            download: `entry-${entry.entry}.json`,
          }).click();
        },
        (reason) => item.append(` ${reason}`),
      );
    const text = `${titleOf(entry)}, ${counted(entry.score, "point")}. ${sentence(entry.reason)} `;
    /** @type {HTMLElement} */
    const item = make("p", {}, text, make("button", { className: "link", onclick }, "Download the replay"));
    return item;
  });
  if (banned)
    items.unshift(make("p", {}, sentence(`You are banned: ${ban_reason ?? "no reason was published"}`)));
  if (items.length > 0) find("div", "not-counted").replaceChildren(make("h3", {}, "Not counted"), ...items);
}
find("button", "copy-private-link").addEventListener("click", () => {
  dialog.close();
  void share(privateLink());
});
find("button", "close-account").addEventListener("click", () => dialog.close());
find("button", "sign-out").addEventListener("click", async () => {
  dialog.close();
  const text = "Only your private link brings back your name and your open games. Keep a copy first.";
  const input = { label: "Private link", value: privateLink() };
  if (!(await ask({ title: "Sign out?", text, input, yes: "Sign out" }))) return;
  forgetGamesOf(browser.recall().player);
  become(undefined, undefined);
  account.dispatchEvent(new Event("change"));
});
addEventListener("storage", () => {
  if (browser.recall().playerKey === shownKey) return;
  tab.remember({ game: undefined });
  showName();
  account.dispatchEvent(new Event("change"));
});
showName();
