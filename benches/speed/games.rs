//! Games of the down, left, right, up routine, with their right answers.

use tileproof_core::Direction::{Down, Left, Right, Up};
use tileproof_core::{Game, Rules, Seed};
use tileproof_logs::Entry;
use tileproof_record::{Action, Events, Replay, Spawns};

/// What a log holds beside its moves and score.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Log {
    Seed,
    Spawns,
    /// A seed, and every key that the routine tried.
    SkippedMoves,
}

#[derive(Default)]
pub(crate) struct Games {
    pub entries: Vec<Entry>,
    pub moves: u64,
    pub points: u64,
}

impl Games {
    pub(crate) fn play(count: u64, rules: Rules, log: Log) -> Self {
        let mut games = Self::default();
        for seed in (1..=count).map(Seed::from) {
            let mut game = Game::new(rules, seed.clone());
            let mut events = Events::default();
            let mut spawns = Vec::from_iter(game.board().tiles());
            while !game.is_over() {
                for direction in [Down, Left, Right, Up] {
                    let turn = game.play(direction).ok();
                    if turn.is_some() || log == Log::SkippedMoves {
                        events.push(Action::Move(direction), None);
                    }
                    if let Some(turn) = turn {
                        spawns.extend(turn.spawn);
                        break;
                    }
                }
            }
            let spawns = if log == Log::Spawns { Spawns::from(spawns) } else { seed.into() };
            let mut replay = Replay::new(rules, spawns);
            replay.events = events;
            replay.claims.score = Some(game.score());
            games.moves += replay.events.len() as u64;
            games.points += game.score();
            games.entries.push(Entry::new("benchmark", Ok(replay)));
        }
        games
    }

    pub(crate) fn replays(&self) -> impl Iterator<Item = &Replay> {
        self.entries.iter().flat_map(|entry| &entry.replay)
    }

    pub(crate) fn json_lines(&self) -> String {
        self.replays().map(|replay| replay.to_json().unwrap() + "\n").collect()
    }

    pub(crate) fn binary(&self) -> Vec<u8> {
        self.replays().flat_map(|replay| replay.to_binary().unwrap()).collect()
    }
}
