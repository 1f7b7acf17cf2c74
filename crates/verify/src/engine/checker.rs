//! Checks one answer of an engine against the rules.

use tileproof_core::kernel::check_step;
use tileproof_core::{Board, Direction, Position, RuleSet, Rules, Spawn, Tile};

use super::protocol::{Answer, Request, Trial};
use crate::diagnosis::board::{diagnose, legal_step};
use crate::diagnosis::flags::{wrong_end, wrong_legal_moves, wrong_win};
use crate::diagnosis::score::{IS_TILE_SUM, WrongScore, merges};
use crate::diagnosis::{Author, Diagnosis};
use crate::{Boards, Code};
use tileproof_record::text::counted;

pub(super) const MERGE_BUGS: [Code; 4] =
    [Code::DoubleMerge, Code::MissedMerge, Code::WrongPairMerged, Code::IncompleteSlide];
const SCORE_BUGS: [Code; 3] = [Code::ScoreMismatch, Code::ScoreIsTileSum, Code::ScoreMissesMerge];

/// One wrong thing in one answer.
#[derive(Clone)]
pub(super) struct Fault {
    pub request: Request,
    pub code: Code,
    /// Whether the board is wrong, and not a figure beside it.
    pub is_of_board: bool,
    /// Other bugs that can give this very answer.
    pub also: Vec<Code>,
    pub is_doubtful: bool,
    pub message: String,
    pub boards: Boards,
}

impl Fault {
    /// The move, if this is a game that ends with moves left.
    fn early_end(&self) -> Option<Trial> {
        match self.request {
            Request::Move(trial) if self.code == Code::GameOverEarly => Some(trial),
            _ => None,
        }
    }

    /// Whether the engine ends its game with the move that makes 2048.
    pub(super) fn is_stop_at_win(&self) -> bool {
        self.early_end().is_some_and(|trial| makes_2048(&trial.board, trial.direction))
    }

    /// Whether the engine ends its game at a move that changes nothing.
    pub(super) fn is_stop_at_no_op(&self) -> bool {
        self.early_end().is_some_and(|trial| !trial.board.slide(trial.direction).changed)
    }
}

fn makes_2048(board: &Board, direction: Direction) -> bool {
    board.max_tile() < Some(Tile::WINNING)
        && board.slide(direction).board.max_tile() == Some(Tile::WINNING)
}

#[derive(Clone, Copy)]
pub(super) struct AnswerChecker {
    pub rules: Rules,
    pub slides_only: bool,
}

impl AnswerChecker {
    /// A wrong board is one fault, and hides any others, which may only follow from it.
    pub(super) fn faults(self, request: Request, answer: &Answer) -> Vec<Fault> {
        let fault = |code, also, message, before, expected| {
            let boards = Boards { before, expected, logged: Some(answer.board) };
            Fault { request, code, is_of_board: true, is_doubtful: false, also, message, boards }
        };
        let Request::Move(trial) = request else {
            let wrong = self.wrong_opening(answer);
            return Vec::from_iter(
                wrong.map(|(code, why)| fault(code, Vec::new(), why, None, None)),
            );
        };
        let before = Position::resume(self.rules, trial.board, trial.score);
        let mut after = before;
        let is_move = after.slide(trial.direction).is_ok();
        let slid = *after.board();
        let Some(spawn) = self.spawn_of(&before, trial.direction, answer) else {
            let (code, message) = self.wrong_board(&before, trial.direction, answer);
            let also = self.other_causes(code, &before, &slid, answer);
            let is_doubtful = is_doubtful(code, trial, &answer.board);
            return vec![Fault {
                is_doubtful,
                ..fault(code, also, message, Some(trial.board), Some(slid))
            }];
        };
        if let Some(spawn) = spawn {
            let _ = after.place(spawn);
        }
        // Engines differ on whether a game stays won, so moves after the winning one do not count.
        let was_won = before.is_won();
        let largest = after.board().max_tile().map_or(0, Tile::value);
        let legal = after.legal_moves();
        let wrong_figures = [
            answer.score.and_then(|score| wrong_score(trial, &after, score)),
            answer.over.and_then(|over| wrong_end(over, legal)),
            answer.won.filter(|_| !was_won).and_then(|won| wrong_win(Author::ENGINE, won, largest)),
            answer.legal.and_then(|listed| wrong_legal_moves(Author::ENGINE, listed, legal)),
        ];
        let describe = |Diagnosis { code, message }| {
            let no_op = if is_move { "" } else { ", which changes nothing" };
            let message = format!("after {}{no_op}, {message}", trial.direction);
            // A wrong score can be a named one by chance, but a named one is never unnamed.
            let is_named = code != Code::ScoreMismatch && SCORE_BUGS.contains(&code);
            let also = if is_named { SCORE_BUGS.into() } else { Vec::new() };
            Fault {
                is_of_board: false,
                ..fault(code, also, message, Some(trial.board), Some(answer.board))
            }
        };
        wrong_figures.into_iter().flatten().map(describe).collect()
    }

    /// The spawn, if any is due, with which the answer's board is right.
    fn spawn_of(
        self,
        before: &Position,
        direction: Direction,
        answer: &Answer,
    ) -> Option<Option<Spawn>> {
        let mut after = *before;
        if answer.invalid_cell.is_some() {
            None
        } else if after.slide(direction).is_err() || self.slides_only {
            (answer.board == *after.board()).then_some(None)
        } else if answer.board == *after.board()
            && [answer.over, answer.won].contains(&Some(true))
            && makes_2048(before.board(), direction)
        {
            // A game may stop at its goal before the next tile spawns.
            Some(None)
        } else {
            // The kernel knows neither the tutorial's rules nor points of over 32 bits.
            let step = self
                .rules
                .is_classic()
                .then(|| check_step(self.rules, before.board(), Some(direction), &answer.board));
            step.flatten()
                .map(|step| step.spawn)
                .or_else(|| legal_step(before, direction, &answer.board))
        }
    }

    fn wrong_opening(self, answer: &Answer) -> Option<(Code, String)> {
        let mut odd = answer.board.tiles().filter(|found| !self.rules.can_spawn(found.tile));
        if let Some(number) =
            answer.invalid_cell.or(odd.next().map(|found| found.tile.value() as i64))
        {
            let hint = if number == 1 { "; boards hold tile values, not exponents" } else { "" };
            let message = format!("an opening has a {number}, which these rules never spawn{hint}");
            return Some((Code::OddSpawnValue, message));
        }
        let tiles = answer.board.tiles().count();
        let due = self.rules.opening_tiles();
        let code = if tiles < due { Code::MissingSpawn } else { Code::DoubleSpawn };
        if tiles != due {
            return Some((code, format!("an opening has {}, not {due}", counted(tiles, "tile"))));
        }
        match (answer.score.filter(|&score| score != 0.0), answer.over, answer.won) {
            (Some(score), ..) => {
                Some((Code::ScoreMismatch, format!("an opening has the score {score}, not 0")))
            }
            (_, Some(true), _) => Some((Code::GameOverEarly, "an opening is declared over".into())),
            (.., Some(true)) => Some((Code::EndStateMismatch, "an opening is declared won".into())),
            _ => None,
        }
    }

    fn wrong_board(
        self,
        before: &Position,
        direction: Direction,
        answer: &Answer,
    ) -> (Code, String) {
        let board = before.board();
        let got = &answer.board;
        let slide = board.slide(direction);
        let mut before = *before;
        if self.slides_only {
            if let Some(spawn) = slide.board.spawn_in(got).filter(|spawn| spawn.tile <= Tile::FOUR)
            {
                return (
                    Code::SpawnMismatch,
                    format!("{spawn} appeared, though slides alone are tested"),
                );
            }
            before = Position::resume(Rules::new(RuleSet::Classic, board.size()), *board, 0);
        }
        let diagnosis = diagnose(Author::ENGINE, &before, direction, got, answer.invalid_cell);
        let is_vague = matches!(diagnosis.code, Code::BoardMismatch | Code::IncompleteSlide);
        match self.direction_taken(&before, answer).filter(|_| is_vague && got != board) {
            Some(other) => (
                Code::WrongDirection,
                format!("the move is {direction}, but the tiles slid {other}"),
            ),
            None => (diagnosis.code, diagnosis.message),
        }
    }

    fn direction_taken(self, before: &Position, answer: &Answer) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&other| self.spawn_of(before, other, answer).is_some())
    }

    fn other_causes(
        self,
        code: Code,
        before: &Position,
        slid: &Board,
        answer: &Answer,
    ) -> Vec<Code> {
        let board = before.board();
        let got = &answer.board;
        let differing = Vec::from_iter(slid.differences(got));
        let is_spawned = |cell: &_| got.get(*cell).is_some_and(|tile| tile <= Tile::FOUR);
        let causes = [
            (Code::WrongDirection, self.direction_taken(before, answer).is_some()),
            (Code::MoveIgnored, got == board || board.spawn_in(got).is_some()),
            (Code::SpawnOnOccupiedCell, differing.len() <= 1 && differing.iter().all(is_spawned)),
            (Code::TileOverflow, slid.max_tile().is_some_and(|tile| tile.value() > 32768)),
            (Code::OddSpawnValue, answer.invalid_cell.is_some() || slid.spawn_in(got).is_some()),
        ];
        let may_be_merge_bug = got.tile_sum() >= board.tile_sum()
            && [Code::WrongDirection, Code::MoveIgnored, Code::TileOverflow].contains(&code);
        let merge_bugs = MERGE_BUGS.map(|bug| (bug, may_be_merge_bug));
        causes
            .into_iter()
            .chain(merge_bugs)
            .filter_map(|(code, fits)| fits.then_some(code))
            .collect()
    }
}

/// Whether a diagnosis rests on too little to count against any other that fits.
fn is_doubtful(code: Code, Trial { board, direction, .. }: Trial, got: &Board) -> bool {
    let is_packed =
        |line| Vec::from_iter(line).is_sorted_by_key(|&cell: &usize| board.exponents()[cell] == 0);
    match code {
        Code::BoardMismatch => true,
        // No tile was lost.
        Code::TileOverflow => got.tile_sum() >= board.tile_sum(),
        // An engine that misses the only merge sees no change.
        Code::MoveIgnored => board.size().lines(direction).all(is_packed),
        _ => false,
    }
}

fn wrong_score(trial: Trial, after: &Position, score: f64) -> Option<Diagnosis> {
    let due = after.score();
    let slid = trial.board.slide(trial.direction).board;
    if score == due as f64 {
        return None;
    }
    let is_tile_sum = [after.board(), &slid].iter().any(|board| score == board.tile_sum() as f64);
    let step = WrongScore {
        earlier: trial.score as f64,
        due: due as f64,
        found: score,
        merges: merges(&trial.board, trial.direction),
        is_no_op: slid == trial.board,
        is_undo: false,
    };
    Some(step.describe(Author::ENGINE, if is_tile_sum { IS_TILE_SUM } else { step.bug() }))
}
