//! Ranks players by their valid games, and accounts for every other game.

mod intervals;
mod submission;
mod table;

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use tileproof_verify::{Evidence, Status};

pub use self::intervals::Estimate;
pub use self::submission::{CountedGame, Submission};
pub use self::table::{Averages, Lead, Row, Table, TileRate};

tileproof_core::named! {
    /// What decides a player's rank.
    pub enum RankBy {
        /// Their highest score.
        Best = "best",
        /// The mean of their scores.
        Mean = "mean",
    }
}

/// Gathers games for a [`Ranking`].
#[derive(Debug)]
pub struct Standings {
    by: RankBy,
    has_exact_names: bool,
    /// Each player's name as first seen, and its place in that list.
    names: Vec<String>,
    players: HashMap<String, usize>,
    games: Vec<CountedGame>,
    claims: Vec<Claim>,
    not_counted: Vec<NotCounted>,
}

/// The tables, and all that is in none of them.
#[derive(Debug)]
#[non_exhaustive]
pub struct Ranking {
    /// One for each set of rules.
    pub tables: Vec<Table>,
    /// The players of whom no game counts.
    pub unranked: Vec<String>,
    /// The boards and scores that came with no moves, the highest first.
    pub claims: Vec<Claim>,
    /// The games that do not count.
    pub not_counted: Vec<NotCounted>,
}

/// A board and a score that may be true, and are not proved.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Claim {
    /// Whose it is.
    #[serde(skip)]
    pub player: String,
    /// Where it was read.
    pub source: String,
    /// The claimed score.
    pub score: u64,
}

/// A game that does not count.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct NotCounted {
    /// Whose it is.
    #[serde(skip)]
    pub player: String,
    /// Where it was read.
    pub source: String,
    /// Why, for people.
    pub reason: String,
    /// The codes of its problems. A valid game has none.
    pub codes: Vec<&'static str>,
}

impl Standings {
    /// Without `has_exact_names`, names that differ only in letter case are one player's.
    pub fn new(by: RankBy, has_exact_names: bool) -> Self {
        Self {
            by,
            has_exact_names,
            names: Vec::new(),
            players: HashMap::new(),
            games: Vec::new(),
            claims: Vec::new(),
            not_counted: Vec::new(),
        }
    }

    /// Lists a player, even if they have no game.
    pub fn add_player(&mut self, name: &str) -> usize {
        let key = if self.has_exact_names { name.to_owned() } else { name.to_lowercase() };
        *self.players.entry(key).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    /// Takes the next game.
    pub fn add(&mut self, submission: &Submission) {
        let index = self.add_player(&submission.player);
        if let Some(game) = submission.counted(index) {
            return self.games.push(game);
        }
        let player = self.names[index].clone();
        let source = submission.source();
        let verdict = &submission.verdict;
        if let (Status::Consistent, Some(score)) = (verdict.status(), verdict.score()) {
            return self.claims.push(Claim { player, source, score });
        }
        let problems = verdict.problems();
        let reasons = problems.iter().map(|problem| format!("{problem:#}"));
        let reasons = Vec::from_iter(reasons.chain(submission.objection.clone()));
        let codes = problems.iter().map(|problem| problem.code().name()).collect();
        self.not_counted.push(NotCounted { player, source, reason: reasons.join("; "), codes });
    }

    /// The ranking of all games so far.
    pub fn ranking(mut self) -> Ranking {
        let mut by_rules = BTreeMap::<_, BTreeMap<usize, Vec<CountedGame>>>::new();
        let mut is_ranked = vec![false; self.names.len()];
        for game in self.without_repeats() {
            let figures = &game.figures;
            is_ranked[figures.player] = true;
            let players = by_rules.entry((figures.rules, figures.has_breaks)).or_default();
            players.entry(figures.player).or_default().push(game);
        }
        let mut tables =
            Vec::from_iter(by_rules.into_iter().map(|((rules, has_breaks), players)| {
                let players =
                    players.into_iter().map(|(index, games)| (self.names[index].clone(), games));
                Table::new(rules, has_breaks, players, self.by)
            }));
        tables.sort_by_key(|table| std::cmp::Reverse(table.rows.len()));
        self.claims.sort_by_key(|claim| std::cmp::Reverse(claim.score));
        let unranked = self.names.into_iter().zip(is_ranked).filter(|(_, is_ranked)| !is_ranked);
        Ranking {
            tables,
            unranked: unranked.map(|(name, _)| name).collect(),
            claims: self.claims,
            not_counted: self.not_counted,
        }
    }

    /// The games in order of receipt, with each repeat moved to those that do not count.
    fn without_repeats(&mut self) -> Vec<CountedGame> {
        let mut games = std::mem::take(&mut self.games);
        games.sort_by_key(|game| game.figures.order.unwrap_or(u64::MAX));
        let mut firsts = HashMap::<_, usize>::new();
        let mut kept = Vec::<CountedGame>::new();
        for game in games {
            let figures = &game.figures;
            // Two agents can play one seed alike, and a referee has seen each player make the moves.
            let is_own = self.by == RankBy::Mean || figures.evidence == Evidence::Refereed;
            let first = match firsts.entry((game.id, is_own.then_some(figures.player))) {
                Entry::Occupied(first) => &kept[*first.get()],
                Entry::Vacant(place) => {
                    place.insert(kept.len());
                    kept.push(game);
                    continue;
                }
            };
            let mut reason = format!("it is the same game as {}", first.source);
            if first.figures.player != figures.player {
                let is_known = figures.order.is_some() && first.figures.order < figures.order;
                let why = if is_known {
                    "was received first"
                } else {
                    "is listed first; nothing shows who played it"
                };
                reason += &format!(" of {}, which {why}", self.names[first.figures.player]);
            }
            let player = self.names[figures.player].clone();
            self.not_counted.push(NotCounted {
                player,
                source: game.source,
                reason,
                codes: Vec::new(),
            });
        }
        kept
    }
}
