// The Verify page's controls for how a log is read, and messages that point to them.

import { find, make } from "./dom.js";

/** @type {[setting: string, label: string, choices?: string[]][]} */
const SETTINGS = [
  [
    "encoding",
    "Text encoding",
    ["windows-1252", "windows-1250", "windows-1251", "gbk", "big5", "shift_jis", "euc-kr", "utf-16le"],
  ],
  ["rules", "Rules", ["classic", "tutorial"]],
  ["size", "Board size"],
  ["four_percent", "Percentage of 4s"],
  ["cells", "Numbers on a board", ["values", "exponents", "log2-plus-1"]],
  ["layout", "Order of cells", ["rows", "columns", "reversed"]],
  ["board_timing", "Board before or after its move", ["before", "after"]],
  ["numbering", "Directions of move numbers"],
  ["environments", "Number of parallel games"],
  ["transitions", "Judge each row by itself", ["true"]],
  ["board_field", "Board field"],
  ["move_field", "Move field"],
  ["score_field", "Score field"],
  ["reward_field", "Reward field"],
  ["done_field", "End field"],
  ["game_field", "Game field"],
  ["ignore_field", "Field to ignore"],
  ["allow", "Problem to allow"],
];

const panel = find("details", "reading");
const controls = SETTINGS.map(([setting, label, choices]) => {
  const options = ["", ...(choices ?? [])].map((value) => make("option", { value }, value || "automatic"));
  const control = choices ? make("select", {}, ...options) : make("input", { placeholder: "automatic" });
  control.name = setting;
  find("div", "reading-controls").append(make("label", {}, label, control));
  return { flag: `--${setting.replaceAll("_", "-")}`, label, control };
});

/** The settings that the user has given. */
export const givenSettings = () =>
  controls.flatMap(({ control: { name, value } }) => (value.trim() ? [[name, value.trim()]] : []));

/**
 * A message of the command, with its code in `code` and each flag as a button that leads to its control.
 * @param {string} message
 */
export function forThePage(message) {
  const settable = new RegExp(
    `\\b(?:pass|give) (?=(?:${controls.map(({ flag }) => flag).join("|")})\\b)`,
    "g",
  );
  const parts = message.replace(settable, "set ").split(/(`[^`]+`|(?<![\w"-])--[a-z][a-z-]+)/);
  return parts.flatMap((part, index) => {
    if (index % 2 === 0) return part;
    const setting = controls.find(({ flag }) => flag === part.replaceAll("`", ""));
    if (!setting && part.startsWith("`")) return make("code", {}, part.slice(1, -1));
    if (!setting) return ["the tileproof command's ", make("code", {}, part)];
    const onclick = () => {
      panel.open = true;
      setting.control.focus();
    };
    return make("button", { className: "link", onclick }, setting.label);
  });
}
