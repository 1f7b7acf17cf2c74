//! A slide keeps the sum of the tiles and a spawn adds 2 or 4, so boards fall into layers by that
//! sum. The solver lists the layers going forward, and values them going backward.

use std::collections::VecDeque;
use std::thread;

use foldhash::HashMap;

use super::shape::{Shape, Slider, largest_exponent};
use super::table::Table;
use super::worth::Worth;
use crate::grid::tile_chances;

/// Fewer boards than this are not worth another thread.
const LEAST_SHARE: usize = 2000;

/// The boards after a slide, as sorted least images. Each layer has 2 more on it than the last.
pub(super) struct Layers {
    pub(super) slid: Vec<Vec<u64>>,
    /// The number of boards before a slide.
    pub(super) states: u64,
}

/// A layer's boards with their values.
#[derive(Default)]
pub(super) struct Valued {
    pub(super) boards: Vec<u64>,
    pub(super) worths: Vec<Worth>,
    places: HashMap<u64, usize>,
}

pub(super) struct Solver<'a> {
    shape: Shape,
    slider: Slider,
    /// The exponents that can spawn, with their chances.
    tiles: Vec<(usize, f64)>,
    /// Boards that are solved already, where the search stops.
    known: &'a Table,
}

impl<'a> Solver<'a> {
    pub(super) fn new(shape: Shape, four_chance: f64, known: &'a Table) -> Self {
        let tiles = tile_chances(four_chance).map(|(tile, p)| (usize::from(tile.exponent()), p));
        Self { shape, slider: Slider::new(shape), tiles: tiles.collect(), known }
    }

    /// Each board that a spawn makes of `slid`, with the tile's exponent and the spawn's chance.
    #[inline]
    fn spawns(&self, slid: u64) -> impl Iterator<Item = (u64, usize, f64)> {
        let gaps = self.shape.gaps(slid);
        let share = 1.0 / gaps.len() as f64;
        gaps.flat_map(move |gap| {
            let spawned =
                move |&(tile, p): &(usize, f64)| (slid | (gap * tile as u64), tile, p * share);
            self.tiles.iter().map(spawned)
        })
    }

    /// The openings, in layers from a sum of 4.
    pub(super) fn openings(&self) -> [Vec<u64>; 3] {
        let mut layers = [const { Vec::new() }; 3];
        for (one_tile, first, _) in self.spawns(0) {
            for (opening, second, _) in self.spawns(one_tile) {
                layers[first + second - 2].push(self.shape.least_image(opening));
            }
        }
        layers
    }

    /// Lists all that can follow from three layers of boards, for as long as `goes_on` agrees.
    pub(super) fn list(
        &self,
        starts: [Vec<u64>; 3],
        mut goes_on: impl FnMut(&Layers) -> bool,
    ) -> Layers {
        let mut layers = Layers { slid: Vec::new(), states: 0 };
        let mut coming = VecDeque::from(starts);
        while coming.iter().any(|boards| !boards.is_empty()) && goes_on(&layers) {
            let boards = distinct(coming.pop_front().unwrap_or_default());
            coming.push_back(Vec::new());
            let moves = boards.iter().flat_map(|&board| self.slider.moves(board));
            let mut slid = distinct(moves.map(|(slid, _)| slid).collect());
            slid.retain(|&slid| self.known.get(slid).is_none());
            slid.shrink_to_fit();
            for (board, tile, _) in slid.iter().flat_map(|&slid| self.spawns(slid)) {
                coming[tile - 1].push(self.shape.least_image(board));
            }
            layers.states += boards.len() as u64;
            layers.slid.push(slid);
        }
        layers
    }

    /// Values the layers from the last to the first, shows each to `keep`, and returns the first.
    pub(super) fn value(&self, layers: Layers, mut keep: impl FnMut(&Valued)) -> Valued {
        let mut later = [Valued::default(), Valued::default()];
        for boards in layers.slid.into_iter().rev() {
            let worths = self.worths(&boards, &later);
            later.swap(0, 1);
            let layer = &mut later[0];
            layer.places.clear();
            layer.places.extend(boards.iter().copied().zip(0..));
            (layer.boards, layer.worths) = (boards, worths);
            keep(layer);
        }
        let [first, _] = later;
        first
    }

    /// Values a layer on all cores.
    fn worths(&self, boards: &[u64], later: &[Valued; 2]) -> Vec<Worth> {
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

    fn mean_over_spawns(&self, slid: u64, later: &[Valued; 2]) -> Worth {
        let mut mean = Worth::default();
        for (board, tile, chance) in self.spawns(slid) {
            let mut best = Worth::default();
            for (next, points) in self.slider.moves(board) {
                let worth = later[tile - 1].get(next).or_else(|| self.known.get(next));
                best.raise_to(&worth.expect("every slide was listed").plus(points.into()));
            }
            mean.add(chance, &best);
        }
        mean.having(largest_exponent(slid))
    }
}

impl Valued {
    #[inline]
    pub(super) fn get(&self, slid: u64) -> Option<Worth> {
        self.places.get(&slid).map(|&place| self.worths[place])
    }
}

fn distinct(mut boards: Vec<u64>) -> Vec<u64> {
    boards.sort_unstable();
    boards.dedup();
    boards
}
