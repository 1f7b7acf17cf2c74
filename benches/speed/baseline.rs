//! The textbook verifier that tileproof is measured against: a 64-bit board, tables of all 65,536
//! rows, rand_chacha word by word, and serde_json into borrowed fields.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

#[derive(serde::Deserialize)]
struct Submission<'a> {
    seed: &'a str,
    moves: &'a str,
    score: u64,
}

pub(crate) struct Baseline {
    /// Each row after a slide to the left, and after one to the right.
    slid: [Vec<u16>; 2],
    points: Vec<u32>,
}

impl Baseline {
    pub(crate) fn new() -> Self {
        let reversed =
            |row: u16| (row.swap_bytes() & 0x0f0f) << 4 | (row.swap_bytes() >> 4 & 0x0f0f);
        let (left, points): (Vec<u16>, _) = (0..=u16::MAX).map(slide_left).unzip();
        let right = (0..=u16::MAX).map(|row| reversed(left[usize::from(reversed(row))])).collect();
        Self { slid: [left, right], points }
    }

    /// The sum of the true score claims in some JSON Lines.
    pub(crate) fn verify(&self, lines: &str) -> u64 {
        let games = lines.lines().map(|line| serde_json::from_str::<Submission>(line).unwrap());
        games.filter_map(|game| self.score(&game).filter(|&score| score == game.score)).sum()
    }

    fn score(&self, game: &Submission) -> Option<u64> {
        let key = Sha256::new_with_prefix("tileproof/1:").chain_update(game.seed).finalize();
        let mut words = ChaCha8Rng::from_seed(key.into());
        let mut board = spawn(spawn(0, words.next_u32()), words.next_u32());
        let mut score = 0;
        for letter in game.moves.bytes() {
            let (slid, points) = self.slide(board, letter).filter(|(slid, _)| *slid != board)?;
            board = spawn(slid, words.next_u32());
            score += points;
        }
        Some(score)
    }

    /// The board after a move, and the points.
    #[inline]
    pub(crate) fn slide(&self, board: u64, letter: u8) -> Option<(u64, u64)> {
        let (is_vertical, table) = match letter {
            b'L' => (false, &self.slid[0]),
            b'R' => (false, &self.slid[1]),
            b'U' => (true, &self.slid[0]),
            b'D' => (true, &self.slid[1]),
            _ => return None,
        };
        let rows = if is_vertical { transposed(board) } else { board };
        let mut slid = 0;
        let mut points = 0;
        for shift in [0, 16, 32, 48] {
            let row = usize::from((rows >> shift) as u16);
            slid |= u64::from(table[row]) << shift;
            points += u64::from(self.points[row]);
        }
        Some((if is_vertical { transposed(slid) } else { slid }, points))
    }
}

fn slide_left(row: u16) -> (u16, u32) {
    let mut tiles = (0..4).map(|cell| row >> (4 * cell) & 15).filter(|&tile| tile != 0).peekable();
    let mut slid = 0;
    let mut points = 0;
    let mut shift = 0;
    while let Some(mut tile) = tiles.next() {
        if tile < 15 && tiles.next_if_eq(&tile).is_some() {
            tile += 1;
            points += 1 << tile;
        }
        slid |= tile << shift;
        shift += 4;
    }
    (slid, points)
}

fn transposed(board: u64) -> u64 {
    let swap = |bits: u64, mask: u64, distance: u32| {
        let differing = (bits ^ bits >> distance) & mask;
        bits ^ differing ^ differing << distance
    };
    swap(swap(board, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24)
}

fn spawn(board: u64, word: u32) -> u64 {
    let pairs = board | board >> 2;
    let mut empty = !(pairs | pairs >> 1) & 0x1111_1111_1111_1111;
    let scaled = u64::from(word) * 100;
    for _ in 0..((scaled & 0xffff_ffff) * u64::from(empty.count_ones())) >> 32 {
        empty &= empty - 1;
    }
    board | (1 + u64::from(scaled >> 32 < 10)) << empty.trailing_zeros()
}
