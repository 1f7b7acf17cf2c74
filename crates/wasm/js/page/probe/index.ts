// Runs in the page, before the page's own scripts.

import type { Probe, View } from "../view.js";
import { watchCanvases } from "./canvas.js";
import { installClock } from "./clock.js";
import { readPage } from "./elements.js";

/** The page has settled once its numbers stay the same for this long. */
const STILL_MILLIS = 300;
const MOST_READINGS = 10;

const placesIn = (view: View): string =>
  view.numbers.map(({ value, x, y }) => [value, Math.round(x), Math.round(y)]).join();

function install(): Probe {
  const fastForward = installClock();
  const textsOn = watchCanvases();
  return {
    async tileproofLook(selectors, millis) {
      await fastForward(millis);
      let view = readPage(selectors, textsOn);
      let earlier = view;
      for (let readings = 0; readings < MOST_READINGS; readings++) {
        await fastForward(STILL_MILLIS);
        [earlier, view] = [view, readPage(selectors, textsOn)];
        if (placesIn(view) === placesIn(earlier)) break;
      }
      // A number that never stops changing, such as a score that still counts up, claims nothing.
      const values = new Map(earlier.numbers.map(({ slot, value }) => [slot, value]));
      const numbers = view.numbers.filter(
        ({ slot, value }) => (values.get(slot) ?? value) === value,
      );
      return JSON.stringify({ ...view, numbers });
    },
  };
}

if (window === window.top && !("tileproofLook" in window)) Object.assign(window, install());
