// The luck audit's evidence, move by move, as a chart.

import { figure } from "./words.js";

const [WIDTH, HEIGHT, MARGIN] = [400, 130, 16];

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * @param {{curve: [move: number, height: number][], flag: number}} luck Heights are powers of ten.
 * @param {number} moves
 */
export function luckChart({ curve, flag }, moves) {
  const heights = [0, flag, ...curve.map(([, height]) => height)];
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const x = (/** @type {number} */ move) => (move / Math.max(moves, 1)) * WIDTH;
  const y = (/** @type {number} */ height) =>
    MARGIN + ((high - height) / (high - low)) * (HEIGHT - 2 * MARGIN);
  const points = [[0, 0], ...curve].map(([move, height]) => `${x(move)},${y(height)}`).join(" ");
  const cursor = shape("line", { class: "cursor", y1: 0, y2: HEIGHT - MARGIN });
  const element = shape(
    "svg",
    { class: "curve", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Luck, move by move" },
    shape("line", { class: "flag", x2: WIDTH, y1: y(flag), y2: y(flag) }),
    shape("text", { x: 4, y: y(flag) - 4 }, `flagged above 1 in ${figure(Math.round(10 ** flag))}`),
    shape("polyline", { points }),
    shape("text", { x: WIDTH, y: HEIGHT - 2, "text-anchor": "end" }, `move ${figure(moves)}`),
    cursor,
  );
  const pointAt = (/** @type {number} */ move) => cursor.setAttribute("transform", `translate(${x(move)})`);
  return { element, pointAt };
}
