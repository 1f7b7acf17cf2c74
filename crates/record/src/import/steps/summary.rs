//! What a log says about a game as a whole, beside its steps: its claims, player and seed.

use tileproof_core::{Board, Tile};

use super::infer::Layout;
use super::intervals::Interval;
use super::names::Words;
use super::rows::{HEADER, Value};
use crate::{Cells, Note, Replay};

#[derive(Default)]
pub(super) struct Summary {
    /// From above the game's first step.
    promised: Told,
    /// Since its last step. Another step shows that these were not about its end.
    latest: Told,
}

#[derive(Default)]
struct Told {
    scores: Vec<u64>,
    max_tiles: Vec<u64>,
    over: Option<bool>,
    won: Option<bool>,
}

/// A 0 is the next game's heading, or a field that was never filled in.
fn positive(value: &Value) -> Option<u64> {
    u64::try_from(value.whole()?).ok().filter(|&number| number > 0)
}

impl Summary {
    pub(super) fn forget_latest(&mut self) {
        self.latest = Told::default();
    }

    pub(super) fn read(&mut self, interval: &Interval, layout: &Layout) {
        for (name, value) in &interval.fields {
            let Some(words) = layout.summary_field(name) else { continue };
            let told = if name.starts_with(HEADER) { &mut self.promised } else { &mut self.latest };
            if words.is_any_score() && told.scores.len() < 16 {
                told.scores.extend(positive(value));
            } else if words.is_max_tile() && told.max_tiles.len() < 16 {
                told.max_tiles.extend(
                    positive(value).filter(|number| words.has("tile") || number.is_power_of_two()),
                );
            } else if words.is_won() && words.is_final() {
                told.won = value.flag();
            } else if words.is_final() && words.has("over gameover") {
                told.over = value.flag();
            }
        }
        // A closing line may repeat the running score's label.
        let repeats = layout
            .score
            .iter()
            .filter(|column| column.is_of_start)
            .flat_map(|column| interval.values(&column.name).skip(1));
        self.latest.scores.extend(repeats.filter_map(positive).take(16));
    }

    /// Sets the claims. `running` is the last running score, and `excused` are tiles that a field
    /// may hold without being about this game's end.
    pub(super) fn claim(
        self,
        replay: &mut Replay,
        running: Option<u64>,
        board: &Board,
        excused: [Option<Tile>; 2],
        cells: Cells,
    ) {
        let (promised, latest) = (self.promised, self.latest);
        // Of scores that differ one is false, so one goes to the last step and another to the end.
        let mut scores = running.into_iter().chain(promised.scores).chain(latest.scores);
        let first = scores.next();
        let other = scores.find(|&score| Some(score) != first);
        replay.claims.score = other.or(first);
        if let (None, Some(_), Some(seen)) = (running, other, replay.events.last_seen()) {
            seen.score = seen.score.or(first);
        }

        let largest = board.max_tile().map(Tile::value);
        let as_value = |number: u64| {
            if cells == Cells::Exponents && number < 20 && Some(number) != largest {
                1 << number
            } else {
                number
            }
        };
        let is_excused = |value: &u64| {
            Some(*value) != largest && excused.iter().flatten().any(|tile| tile.value() == *value)
        };
        let tiles = promised.max_tiles.into_iter().chain(latest.max_tiles).map(as_value);
        replay.claims.max_tile =
            tiles.filter(|value| !is_excused(value)).max_by_key(|&value| Some(value) != largest);
        replay.claims.won = latest.won.or(promised.won);
        // Some programs end the game at a win.
        let over = latest.over.or(promised.over).filter(|_| board.max_tile() < Some(Tile::WINNING));
        replay.claims.over = over.or(replay.claims.over);
    }
}

/// Takes the player's name, and notes the seed.
pub(super) fn read_names(replay: &mut Replay, interval: &Interval) {
    let texts =
        interval.fields.iter().filter_map(|(name, value)| Some((Words::of(name), value.symbol()?)));
    for (words, text) in texts {
        if words.is_player() {
            replay.player.get_or_insert(text);
        } else if words.is_seed()
            && !replay.notes.iter().any(|note| matches!(note, Note::ForeignSeed(_)))
        {
            replay.notes.push(Note::ForeignSeed(text));
        }
    }
}
