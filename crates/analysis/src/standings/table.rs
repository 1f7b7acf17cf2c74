//! The ranks under one set of rules.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use tileproof_core::Rules;
use tileproof_verify::Evidence;

use super::intervals::mean;
use super::submission::Figures;
use super::{CountedGame, Estimate, RankBy};

/// Two players are compared seed by seed if each has at least this share of their games on common seeds.
const SHARE_FOR_PAIRING: f64 = 0.5;

/// The players who have a game under one set of rules.
#[derive(Debug)]
#[non_exhaustive]
pub struct Table {
    /// The rules.
    pub rules: Rules,
    /// Whether its games have OispaHalla's paid breaks.
    pub has_breaks: bool,
    /// The players, in order of rank.
    pub rows: Vec<Row>,
}

/// One player's place.
#[derive(Debug)]
#[non_exhaustive]
pub struct Row {
    /// Counted from 1. Equal scores share a rank, unless one is known to have come first.
    pub rank: usize,
    /// Their name.
    pub player: String,
    /// Their games that count.
    pub games: usize,
    /// Their highest score.
    pub best_score: u64,
    /// The game with that score.
    pub best: CountedGame,
    /// The largest tile of the games that decide the rank.
    pub max_tile: u64,
    /// The weakest evidence among those games.
    pub evidence: Evidence,
    /// What else a reader should know of those games: `unfinished`, `with undo` or `AI-assisted`.
    pub remarks: Vec<String>,
    /// None unless the rank is by the mean.
    pub averages: Option<Averages>,
}

/// The figures of all of a player's games.
#[derive(Debug)]
#[non_exhaustive]
pub struct Averages {
    /// The mean score.
    pub mean: Estimate,
    /// How often each tile is reached.
    pub tiles: Vec<TileRate>,
    /// The share of all moves that changed nothing.
    pub no_op_share: f64,
    /// The lead over the next row.
    pub lead: Option<Lead>,
}

/// The share of games that reach a tile.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct TileRate {
    /// The tile's value.
    pub tile: u64,
    /// The share.
    #[serde(flatten)]
    pub rate: Estimate,
}

/// By how much a player's mean score is above another's.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Lead {
    /// The other player.
    pub over: String,
    /// The difference.
    #[serde(flatten)]
    pub points: Estimate,
    /// The number of seeds on which the two were compared. None if the games are not paired.
    pub pairs: Option<usize>,
}

impl Table {
    /// Each player has at least one game, and their games are in order of receipt.
    pub(super) fn new(
        rules: Rules,
        has_breaks: bool,
        players: impl Iterator<Item = (String, Vec<CountedGame>)>,
        by: RankBy,
    ) -> Self {
        let mut ranked = Vec::from_iter(
            players.filter_map(|(name, games)| Some((Row::new(name, &games, by)?, games))),
        );
        ranked.sort_by(|(a, _), (b, _)| {
            let by_order = |row: &Row| row.order().unwrap_or(u64::MAX);
            b.score().total_cmp(&a.score()).then(by_order(a).cmp(&by_order(b)))
        });
        let max_tiles =
            || ranked.iter().flat_map(|(_, games)| games).map(|game| game.figures.max_tile);
        let range = max_tiles().min().unwrap_or(0)..=max_tiles().max().unwrap_or(0);
        let tiles = Vec::from_iter(
            (1..u64::BITS).map(|exponent| 1 << exponent).filter(|tile| range.contains(tile)),
        );

        let mut rows = Vec::<Row>::new();
        let mut ranked = ranked.into_iter().peekable();
        while let Some((mut row, games)) = ranked.next() {
            row.rank = rows
                .last()
                .filter(|above| above.is_tied_with(&row))
                .map_or(rows.len() + 1, |above| above.rank);
            if let Some(averages) = &mut row.averages {
                averages.tiles = tiles.iter().map(|&tile| TileRate::of(tile, &games)).collect();
                averages.lead =
                    ranked.peek().map(|(next, theirs)| Lead::of(&games, theirs, &next.player));
            }
            rows.push(row);
        }
        Self { rules, has_breaks, rows }
    }
}

impl Row {
    fn new(player: String, games: &[CountedGame], by: RankBy) -> Option<Self> {
        let best = games.iter().min_by_key(|game| Reverse(game.figures.score))?;
        let deciding = if by == RankBy::Best { std::slice::from_ref(best) } else { games };
        let figures = || deciding.iter().map(|game| &game.figures);
        let remark = |words: &str, applies: fn(&Figures) -> bool| match figures()
            .filter(|it| applies(it))
            .count()
        {
            0 => None,
            _ if by == RankBy::Best => Some(words.to_owned()),
            count => Some(format!("{count} {words}")),
        };
        let remarks = [
            remark("unfinished", |game| game.is_unfinished),
            remark("with undo", |game| game.has_undo),
            remark("AI-assisted", |game| game.is_ai_assisted),
        ];
        Some(Self {
            rank: 0,
            player,
            games: games.len(),
            best_score: best.figures.score,
            best: best.clone(),
            max_tile: figures().map(|game| game.max_tile).max()?,
            evidence: figures().map(|game| game.evidence).max_by_key(|&evidence| evidence as u8)?,
            remarks: remarks.into_iter().flatten().collect(),
            averages: (by == RankBy::Mean).then(|| Averages::of(games)),
        })
    }

    fn score(&self) -> f64 {
        self.averages.as_ref().map_or(self.best_score as f64, |averages| averages.mean.value)
    }

    fn order(&self) -> Option<u64> {
        self.best.figures.order.filter(|_| self.averages.is_none())
    }

    fn is_tied_with(&self, below: &Self) -> bool {
        let came_first = self.order().zip(below.order()).is_some_and(|(own, other)| own < other);
        self.score() == below.score() && !came_first
    }
}

fn scores(games: &[CountedGame]) -> Vec<f64> {
    games.iter().map(|game| game.figures.score as f64).collect()
}

impl Averages {
    fn of(games: &[CountedGame]) -> Self {
        let no_ops: u64 = games.iter().map(|game| game.figures.no_op_moves).sum();
        let moves: u64 = games.iter().map(|game| game.moves).sum();
        Self {
            mean: Estimate::of_mean(&scores(games)),
            tiles: Vec::new(),
            no_op_share: no_ops as f64 / (no_ops + moves) as f64,
            lead: None,
        }
    }
}

impl TileRate {
    fn of(tile: u64, games: &[CountedGame]) -> Self {
        let hits = games.iter().filter(|game| game.figures.max_tile >= tile).count();
        Self { tile, rate: Estimate::of_rate(hits, games.len()) }
    }
}

impl Lead {
    fn of(ours: &[CountedGame], theirs: &[CountedGame], name: &str) -> Self {
        let [our_seeds, their_seeds] = [ours, theirs].map(scores_by_seed);
        let pairs = Vec::from_iter(
            our_seeds.iter().filter_map(|(seed, own)| Some([own, their_seeds.get(seed)?])),
        );
        let is_covered = |side: usize, games: usize| {
            pairs.iter().map(|pair| pair[side].len()).sum::<usize>() as f64
                >= SHARE_FOR_PAIRING * games as f64
        };
        let is_paired = pairs.len() > 1 && is_covered(0, ours.len()) && is_covered(1, theirs.len());
        let points = if is_paired {
            Estimate::of_mean(&Vec::from_iter(
                pairs.iter().map(|&[own, other]| mean(own) - mean(other)),
            ))
        } else {
            Estimate::of_difference(&scores(ours), &scores(theirs))
        };
        Self { over: name.into(), points, pairs: is_paired.then_some(pairs.len()) }
    }
}

fn scores_by_seed(games: &[CountedGame]) -> BTreeMap<&str, Vec<f64>> {
    let mut by_seed = BTreeMap::<_, Vec<_>>::new();
    for Figures { seed, score, .. } in games.iter().map(|game| &game.figures) {
        if let Some(seed) = seed {
            by_seed.entry(seed.as_str()).or_default().push(*score as f64);
        }
    }
    by_seed
}
