//! Every position of a replay, reachable at once without keeping them all.

use tileproof_core::{Board, Cell, Direction, Tile};
use tileproof_verify::History;

/// A seek replays at most this many moves.
const CHECKPOINT_GAP: usize = 256;

/// The game after some move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    /// The moves made so far.
    pub(crate) number: usize,
    pub(crate) board: Board,
    pub(crate) score: u64,
    pub(crate) direction: Option<Direction>,
    pub(crate) spawned: Option<Cell>,
    /// The sum of the times logged so far.
    pub(crate) millis: Option<u64>,
}

pub(crate) struct Timeline<'a> {
    history: &'a History,
    seek: Box<dyn Fn(usize) -> Option<Moment> + 'a>,
}

fn opening(history: &History) -> Moment {
    let board = *history.opening();
    let score = history.opening_score();
    Moment { number: 0, board, score, direction: None, spawned: None, millis: None }
}

fn moments(history: &History) -> impl Iterator<Item = Moment> + Clone {
    let later = history.steps().scan(None, |millis, step| {
        if let Some(taken) = step.millis {
            *millis.get_or_insert(0) += u64::from(taken);
        }
        Some(Moment {
            number: step.number,
            board: step.after,
            score: step.score,
            direction: Some(step.direction),
            spawned: step.spawn.map(|spawn| spawn.cell),
            millis: *millis,
        })
    });
    std::iter::once(opening(history)).chain(later)
}

impl<'a> Timeline<'a> {
    pub(crate) fn new(history: &'a History) -> Self {
        let mut rest = moments(history);
        let mut checkpoints = vec![rest.clone()];
        while rest.nth(CHECKPOINT_GAP - 1).is_some() {
            checkpoints.push(rest.clone());
        }
        let seek = move |number: usize| {
            checkpoints.get(number / CHECKPOINT_GAP)?.clone().nth(number % CHECKPOINT_GAP)
        };
        Self { history, seek: Box::new(seek) }
    }

    pub(crate) fn moves(&self) -> usize {
        self.history.steps().len()
    }

    /// The game after move `number`, or after its last move if it has fewer.
    pub(crate) fn at(&self, number: usize) -> Moment {
        (self.seek)(number.min(self.moves())).unwrap_or_else(|| opening(self.history))
    }

    /// The first move after which the board holds `tile` or a larger one.
    pub(crate) fn first_with(&self, tile: Tile) -> Option<usize> {
        moments(self.history).position(|moment| moment.board.max_tile() >= Some(tile))
    }
}

#[cfg(test)]
mod tests {
    use tileproof_core::{Game, RuleSet, Rules};
    use tileproof_record::Replay;

    use super::*;

    #[test]
    fn a_seek_lands_where_playing_does() {
        let mut game = Game::new(Rules::new(RuleSet::Classic, "8x8".parse().unwrap()), 1.into());
        let mut positions = vec![*game.position()];
        for direction in Direction::ALL.into_iter().cycle().take(40_000) {
            positions.extend(game.play(direction).ok().map(|_| *game.position()));
        }
        let history = History::of(&Replay::from(&game)).unwrap();
        let timeline = Timeline::new(&history);
        for number in [0, 1, 255, 256, 257, 512, 30_000, positions.len() - 1] {
            let moment = timeline.at(number);
            let position = positions[number];
            assert_eq!((moment.number, &moment.board), (number, position.board()));
            assert_eq!(moment.score, position.score());
        }
        assert_eq!(timeline.at(usize::MAX).number, positions.len() - 1);
        assert_eq!(timeline.first_with(Tile::WINNING), positions.iter().position(|p| p.is_won()));
    }
}
