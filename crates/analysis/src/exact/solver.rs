//! A slide keeps the sum of the tiles and a spawn adds 2 or 4, so boards fall into layers by that
//! sum. The solver lists the layers going forward, and values them going backward.

use std::collections::VecDeque;
use std::thread;

use foldhash::HashMap;
use tileproof_core::{Bitboard, Rules, Tile};

use super::small_size::{SmallSize, largest_exponent};
use super::table::ValueTable;
use super::worth::Worth;

/// Fewer boards than this are not worth another thread.
const LEAST_SHARE: usize = 2000;

/// The boards after a slide, as sorted least images. Each layer has 2 more on it than the last.
pub(super) struct Layers {
    pub(super) slid: Vec<Vec<Bitboard>>,
    /// The number of boards before a slide.
    pub(super) states: u64,
}

/// A layer's boards with their values.
#[derive(Default)]
pub(super) struct ValuedLayer {
    pub(super) boards: Vec<Bitboard>,
    pub(super) worths: Vec<Worth>,
    places: HashMap<Bitboard, usize>,
}

pub(super) struct Solver<'a> {
    small: SmallSize,
    /// The tiles that can spawn, with their chances.
    tiles: Vec<(Tile, f64)>,
    /// Boards that are solved already, where the search stops.
    known: &'a ValueTable,
}

impl<'a> Solver<'a> {
    pub(super) fn new(small: SmallSize, rules: Rules, known: &'a ValueTable) -> Self {
        Self { small, tiles: rules.tile_chances().collect(), known }
    }

    /// Each board that a spawn makes of `slid`, with the tile's exponent and the spawn's chance.
    #[inline]
    fn spawns(&self, slid: Bitboard) -> impl Iterator<Item = (Bitboard, usize, f64)> {
        let cells = slid.empty_cells(self.small.size());
        let share = 1.0 / cells.len() as f64;
        cells.flat_map(move |cell| {
            let spawned = move |&(tile, chance): &(Tile, f64)| {
                (slid.with(cell, tile), usize::from(tile.exponent()), chance * share)
            };
            self.tiles.iter().map(spawned)
        })
    }

    /// The openings, in layers from a sum of 4.
    pub(super) fn openings(&self) -> [Vec<Bitboard>; 3] {
        let mut layers = [const { Vec::new() }; 3];
        for (one_tile, first, _) in self.spawns(Bitboard::default()) {
            for (opening, second, _) in self.spawns(one_tile) {
                layers[first + second - 2].push(self.small.least_image(opening));
            }
        }
        layers
    }

    /// Lists all that can follow from three layers of boards, for as long as `goes_on` agrees.
    pub(super) fn list(
        &self,
        starts: [Vec<Bitboard>; 3],
        mut goes_on: impl FnMut(&Layers) -> bool,
    ) -> Layers {
        let mut layers = Layers { slid: Vec::new(), states: 0 };
        let mut coming = VecDeque::from(starts);
        while coming.iter().any(|boards| !boards.is_empty()) && goes_on(&layers) {
            let boards = distinct(coming.pop_front().unwrap_or_default());
            coming.push_back(Vec::new());
            let moves = boards.iter().flat_map(|&board| self.small.moves(board));
            let mut slid = distinct(moves.map(|(slid, _)| slid).collect());
            slid.retain(|&slid| self.known.get(slid).is_none());
            slid.shrink_to_fit();
            for (board, tile, _) in slid.iter().flat_map(|&slid| self.spawns(slid)) {
                coming[tile - 1].push(self.small.least_image(board));
            }
            layers.states += boards.len() as u64;
            layers.slid.push(slid);
        }
        layers
    }

    /// Values the layers from the last to the first, shows each to `keep`, and returns the first.
    pub(super) fn value(&self, layers: Layers, mut keep: impl FnMut(&ValuedLayer)) -> ValuedLayer {
        let mut later = [ValuedLayer::default(), ValuedLayer::default()];
        for boards in layers.slid.into_iter().rev() {
            let worths = self.worths(&boards, &later);
            later.swap(0, 1);
            let layer = &mut later[0];
            layer.places.clear();
            layer.places.extend(boards.iter().copied().zip(0..));
            layer.boards = boards;
            layer.worths = worths;
            keep(layer);
        }
        let [first, _] = later;
        first
    }

    /// Values a layer on all cores.
    fn worths(&self, boards: &[Bitboard], later: &[ValuedLayer; 2]) -> Vec<Worth> {
        let mut worths = vec![Worth::default(); boards.len()];
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let share = boards.len().div_ceil(cores).max(LEAST_SHARE);
        thread::scope(|scope| {
            for (boards, worths) in boards.chunks(share).zip(worths.chunks_mut(share)) {
                scope.spawn(move || {
                    for (&slid, worth) in boards.iter().zip(worths) {
                        *worth = self.mean_over_spawns(slid, later);
                    }
                });
            }
        });
        worths
    }

    fn mean_over_spawns(&self, slid: Bitboard, later: &[ValuedLayer; 2]) -> Worth {
        let mut mean = Worth::default();
        for (board, tile, chance) in self.spawns(slid) {
            let mut best = Worth::default();
            for (next, points) in self.small.moves(board) {
                let worth = later[tile - 1].get(next).or_else(|| self.known.get(next));
                best.raise_to(&worth.expect("every slide was listed").plus(points.into()));
            }
            mean.add(chance, &best);
        }
        mean.having(largest_exponent(slid))
    }
}

impl ValuedLayer {
    #[inline]
    pub(super) fn get(&self, slid: Bitboard) -> Option<Worth> {
        self.places.get(&slid).map(|&place| self.worths[place])
    }
}

fn distinct(mut boards: Vec<Bitboard>) -> Vec<Bitboard> {
    boards.sort_unstable();
    boards.dedup();
    boards
}
