// A classic 4x4 replay in plain JavaScript, written from docs/formats.md as a back end would.

import { createHash } from "node:crypto";

// prettier-ignore
const QUARTER_ROUNDS = [
  [0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15],
  [0, 5, 10, 15], [1, 6, 11, 12], [2, 7, 8, 13], [3, 4, 9, 14],
];

/** @type {(word: number, bits: number) => number} */
const rotate = (word, bits) => (word << bits) | (word >>> (32 - bits));

/**
 * A function that gives the next word of the seed's ChaCha8 stream.
 * @param {string} seed
 */
function stream(seed) {
  const key = createHash("sha256").update(`tileproof/1:${seed}`).digest();
  const state = new Int32Array(16);
  state.set([0x61707865, 0x3320646e, 0x79622d32, 0x6b206574]);
  for (let i = 0; i < 8; i++) state[4 + i] = key.readInt32LE(4 * i);
  const x = new Int32Array(16);
  let used = 16;
  return () => {
    if (used === 16) {
      x.set(state);
      for (let round = 0; round < 4; round++) {
        for (const [a, b, c, d] of QUARTER_ROUNDS) {
          x[d] = rotate(x[d] ^ (x[a] += x[b]), 16);
          x[b] = rotate(x[b] ^ (x[c] += x[d]), 12);
          x[d] = rotate(x[d] ^ (x[a] += x[b]), 8);
          x[b] = rotate(x[b] ^ (x[c] += x[d]), 7);
        }
      }
      for (let i = 0; i < 16; i++) x[i] += state[i];
      state[12]++;
      used = 0;
    }
    return x[used++] >>> 0;
  };
}

/**
 * For each move, the first cell at the wall, and the steps to the next line and along a line.
 * @type {Record<string, number[]>}
 */
const WALKS = { U: [0, 1, 4], R: [3, 4, -1], D: [12, 1, -4], L: [0, 4, 1] };

/**
 * The score of a game.
 * @param {{seed: string, moves: string}} game
 */
export function replay({ seed, moves }) {
  const nextWord = stream(seed);
  const cells = Array(16).fill(0);
  let score = 0;

  function spawn() {
    const empty = [];
    for (let i = 0; i < 16; i++) if (cells[i] === 0) empty.push(i);
    const scaled = (nextWord() * 100) / 2 ** 32;
    cells[empty[Math.floor((scaled - Math.floor(scaled)) * empty.length)]] = scaled < 10 ? 4 : 2;
  }

  spawn();
  spawn();
  for (const move of moves) {
    const [first, across, along] = WALKS[move];
    let changed = false;
    for (let line = 0; line < 4; line++) {
      const wall = first + line * across;
      let free = wall;
      let open = 0;
      for (let from = wall; from !== wall + 4 * along; from += along) {
        const value = cells[from];
        if (value === 0) continue;
        cells[from] = 0;
        if (value === open) {
          score += cells[free - along] = 2 * value;
          open = 0;
          changed = true;
        } else {
          cells[free] = open = value;
          changed ||= free !== from;
          free += along;
        }
      }
    }
    if (changed) spawn();
  }
  return score;
}
