//! The values of boards after a slide, in memory and in a file.
//!
//! A file is a title line, the count of states (64 bits), the blocks, and a CRC-32 of all that. A
//! block has the boards with one sum and largest tile: a head of four words (those two, the number of
//! boards, and the figures that each has), the sorted keys, and the figures of each board. A head of
//! zeros ends the blocks. Words are 32 bits, little-endian.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Read, Write};

use flate2::{CrcReader, CrcWriter};
use tileproof_core::Bitboard;

use super::small_size::{SmallSize, largest_exponent, tile_sum};
use super::worth::Worth;

type Word = [u8; 4];
/// The sum of a board's tiles, and the exponent of the largest.
pub(super) type BlockId = (u32, u8);

/// Figures are kept as whole numbers of these parts of a point, and of certainty.
const SCORE_PARTS: f64 = 1e5;
const CHANCE_PARTS: f64 = 1e9;
/// About twice what the largest table has, so that a damaged length costs little.
const MOST_WORDS: usize = 200_000_000;

struct ValueBlock {
    boards: usize,
    /// The score, and the chances of the tiles above the largest that some board can make.
    figures: usize,
    words: Vec<Word>,
}

pub(super) struct ValueTable {
    small: SmallSize,
    pub(super) states: u64,
    blocks: BTreeMap<BlockId, ValueBlock>,
}

pub(super) fn block_of(board: Bitboard) -> BlockId {
    (tile_sum(board), largest_exponent(board))
}

impl ValueTable {
    pub(super) fn new(small: SmallSize) -> Self {
        Self { small, states: 0, blocks: BTreeMap::new() }
    }

    pub(super) fn len(&self) -> u64 {
        self.blocks.values().map(|block| block.boards as u64).sum()
    }

    /// Adds a layer: sorted least images with one sum, and their values.
    pub(super) fn add(&mut self, boards: &[Bitboard], worths: &[Worth]) {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (&board, worth) in boards.iter().zip(worths) {
            groups.entry(block_of(board)).or_default().push((board, worth));
        }
        for (id, group) in groups {
            let next = usize::from(id.1) + 1;
            let in_reach = |worth: &Worth| worth.0[next..].iter().filter(|&&p| p > 0.0).count();
            let tiles = group.iter().map(|(_, worth)| in_reach(worth)).max().unwrap_or(0);
            let mut words = Vec::with_capacity(group.len() * (2 + tiles));
            words.extend(group.iter().map(|&(board, _)| self.small.key(board).to_le_bytes()));
            for (_, worth) in &group {
                let chances = worth.0[next..next + tiles].iter().map(|p| p * CHANCE_PARTS);
                let figures = [worth.score() * SCORE_PARTS].into_iter().chain(chances);
                words.extend(figures.map(|parts| ((parts + 0.5) as u32).to_le_bytes()));
            }
            self.blocks.insert(id, ValueBlock { boards: group.len(), figures: 1 + tiles, words });
        }
    }

    /// The value of a least image.
    pub(super) fn get(&self, slid: Bitboard) -> Option<Worth> {
        if self.blocks.is_empty() {
            return None;
        }
        let id = block_of(slid);
        let block = self.blocks.get(&id)?;
        let (keys, figures) = block.words.split_at(block.boards);
        let key = self.small.key(slid);
        let place = keys.binary_search_by_key(&key, |&key| u32::from_le_bytes(key)).ok()?;
        let figures = figures.chunks(block.figures).nth(place)?;
        let mut parts = figures.iter().map(|&word| f64::from(u32::from_le_bytes(word)));
        let mut worth = Worth::default().having(id.1).plus(parts.next()? / SCORE_PARTS);
        for (chance, parts) in worth.0[usize::from(id.1) + 1..].iter_mut().zip(parts) {
            *chance = parts / CHANCE_PARTS;
        }
        Some(worth)
    }

    pub(super) fn write(&self, title: &str, out: impl Write) -> io::Result<()> {
        let mut out = CrcWriter::new(out);
        out.write_all(title.as_bytes())?;
        out.write_all(&self.states.to_le_bytes())?;
        for (&(sum, largest), block) in &self.blocks {
            let head = [sum, largest.into(), block.boards as u32, block.figures as u32];
            out.write_all(head.map(u32::to_le_bytes).as_flattened())?;
            out.write_all(block.words.as_flattened())?;
        }
        out.write_all(&[0; 16])?;
        let checksum = out.crc().sum();
        out.write_all(&checksum.to_le_bytes())
    }

    /// Checks the whole of a file, and keeps the `wanted` blocks. None if it is not what `write`
    /// wrote under this title.
    pub(super) fn read(
        small: SmallSize,
        title: &str,
        file: impl Read,
        wanted: impl Fn(BlockId) -> bool,
    ) -> Option<Self> {
        let mut file = CrcReader::new(BufReader::new(file));
        let mut found = vec![0; title.len()];
        file.read_exact(&mut found).ok().filter(|()| found == title.as_bytes())?;
        let mut table = Self { states: u64::from_le_bytes(next(&mut file)?), ..Self::new(small) };
        let mut words = Vec::new();
        let mut room = MOST_WORDS;
        loop {
            let mut word = || next(&mut file).map(u32::from_le_bytes);
            let id = (word()?, u8::try_from(word()?).ok()?);
            let boards = word()? as usize;
            let figures = word()? as usize;
            if boards == 0 || figures == 0 {
                break;
            }
            let length = boards.checked_mul(figures.checked_add(1)?)?;
            room = room.checked_sub(length)?;
            words.resize(length, [0; 4]);
            file.read_exact(words.as_flattened_mut()).ok()?;
            if wanted(id) {
                table.blocks.insert(id, ValueBlock { boards, figures, words: words.clone() });
            }
        }
        let checksum = file.crc().sum().to_le_bytes();
        (next(&mut file)? == checksum && next::<1>(&mut file).is_none()).then_some(table)
    }
}

fn next<const N: usize>(file: &mut impl Read) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).ok().map(|()| bytes)
}
