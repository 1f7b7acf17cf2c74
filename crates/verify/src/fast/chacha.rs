//! ChaCha8 with another key in each 32-bit lane, so that word `n` of every game comes out in
//! vector `n` and nothing has to be transposed.

use fearless_simd::prelude::*;

/// "expand 32-byte k"
const CONSTANTS: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];

/// Block number `counter` of each key's stream, with a zero nonce.
#[inline(always)]
pub(super) fn block<S: Simd>(simd: S, key: [S::u32s; 8], counter: S::u32s) -> [S::u32s; 16] {
    let mut start = [S::u32s::splat(simd, 0); 16];
    for (word, constant) in CONSTANTS.into_iter().enumerate() {
        start[word] = S::u32s::splat(simd, constant);
    }
    start[4..12].copy_from_slice(&key);
    start[12] = counter;

    let mut state = start;
    for _ in 0..4 {
        quarter_round::<S>(&mut state, [0, 4, 8, 12]);
        quarter_round::<S>(&mut state, [1, 5, 9, 13]);
        quarter_round::<S>(&mut state, [2, 6, 10, 14]);
        quarter_round::<S>(&mut state, [3, 7, 11, 15]);
        quarter_round::<S>(&mut state, [0, 5, 10, 15]);
        quarter_round::<S>(&mut state, [1, 6, 11, 12]);
        quarter_round::<S>(&mut state, [2, 7, 8, 13]);
        quarter_round::<S>(&mut state, [3, 4, 9, 14]);
    }
    for word in 0..16 {
        state[word] += start[word];
    }
    state
}

#[inline(always)]
fn quarter_round<S: Simd>(state: &mut [S::u32s; 16], [a, b, c, d]: [usize; 4]) {
    mix::<S>(state, [a, b, d], 16);
    mix::<S>(state, [c, d, b], 12);
    mix::<S>(state, [a, b, d], 8);
    mix::<S>(state, [c, d, b], 7);
}

#[inline(always)]
fn mix<S: Simd>(state: &mut [S::u32s; 16], [sum, addend, rotated]: [usize; 3], bits: u32) {
    state[sum] += state[addend];
    let mixed = state[rotated] ^ state[sum];
    state[rotated] = (mixed << bits) | (mixed >> (32 - bits));
}
