// The scores to beat, beside the board.

/** @import {Kind, Standing} from "./api.js" */
import { get, leaderboardQuery } from "./api.js";
import { find, Latest, make, nameOf } from "./dom.js";
import { withRetry } from "./notice.js";
import { figure } from "./words.js";

const fetching = new Latest();

/** @param {Kind} kind */
export const showLeaders = (kind) => withRetry(find("p", "leaders-status"), () => loadLeaders(kind), "");

/** @param {Kind} kind */
async function loadLeaders(kind) {
  const [box, query] = [find("div", "leaders"), leaderboardQuery(kind)];
  box.hidden = true;
  /** @type {{standings: Standing[]}} */
  const { standings } = await get(`leaderboard?${query}&limit=3`, { signal: fetching.begin(), isSlow: true });
  const items = standings.map(({ player, score }) =>
    make("li", {}, nameOf(player), make("b", {}, figure(score))),
  );
  find("ol", "leaders-list").replaceChildren(...items);
  find("a", "leaders-link").href = `#leaderboard/${query}`;
  box.hidden = items.length === 0;
}
