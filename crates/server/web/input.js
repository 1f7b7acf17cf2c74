// Keys and swipes as directions.

/** @import {Direction} from "./api.js" */

/** @type {Record<string, Direction | undefined>} By position, so that WASD works on any layout. */
const KEYS = {
  ArrowUp: "up",
  ArrowRight: "right",
  ArrowDown: "down",
  ArrowLeft: "left",
  KeyW: "up",
  KeyD: "right",
  KeyS: "down",
  KeyA: "left",
};
const SWIPE_PIXELS = 24;

/**
 * @param {HTMLElement} board Takes swipes; keys count whenever it is visible.
 * @param {(direction: Direction, isHeld: boolean) => void} move
 */
export function onDirection(board, move) {
  document.addEventListener("keydown", (event) => {
    const direction = KEYS[event.key] ?? KEYS[event.code];
    const isCovered = !board.offsetParent || document.querySelector("dialog[open]");
    if (!direction || isCovered || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move(direction, event.repeat);
  });

  // Otherwise Chromium takes a swipe for a fling, and spends the next tap on stopping it.
  board.addEventListener("touchmove", (event) => event.touches.length === 1 && event.preventDefault(), {
    passive: false,
  });
  /** @type {PointerEvent | undefined} */
  let start;
  // A second finger, wherever it lands, makes a pinch of it.
  document.addEventListener("pointerdown", (event) => {
    const isOnBoard = event.target instanceof Node && board.contains(event.target);
    start = event.isPrimary && event.button === 0 && isOnBoard ? event : undefined;
    if (start) board.setPointerCapture(event.pointerId);
  });
  board.addEventListener("pointerup", (event) => {
    if (start?.pointerId !== event.pointerId) return;
    const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
    start = undefined;
    if (Math.hypot(x, y) < SWIPE_PIXELS) return;
    if (Math.abs(x) > Math.abs(y)) move(x > 0 ? "right" : "left", false);
    else move(y > 0 ? "down" : "up", false);
  });
}
