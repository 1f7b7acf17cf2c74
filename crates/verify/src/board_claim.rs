//! Whether a board and a score can be the end of a classic game. The conditions are necessary and
//! not sufficient, so passing them makes a claim consistent, never valid.

use tileproof_core::{Board, Direction, Rules, Tile};
use tileproof_record::{Claims, Replay};

use crate::fairness::FourCount;
use crate::problem::ClaimValue;
use crate::{Boards, ClaimKind, Code, Note, Problem, Verdict};

/// A claim gets a note if its share of 4s has less than this chance.
const UNLIKELY: f64 = 1e-4;

/// The moves and the spawned 4s, opening tiles included, that a board and a score imply.
pub(crate) struct ImpliedPlay {
    moves: u64,
    fours: u64,
}

impl ImpliedPlay {
    /// Each 4 that is spawned, and not merged, takes 4 off the score that the board would have.
    pub(crate) fn by(board: &Board, score: u64, rules: Rules) -> Result<Self, String> {
        let ceiling = board.score_ceiling();
        let sum = board.tile_sum();
        let twos_shown = board.tiles().filter(|found| found.tile == Tile::TWO).count() as u64;
        let fewest_fours = match rules.can_spawn(Tile::TWO) {
            true => sums_to_jump(sum, board.size().area()),
            false => sum.div_ceil(4),
        };
        let most_fours = if rules.can_spawn(Tile::FOUR) { (sum - 2 * twos_shown) / 4 } else { 0 };
        // A game has its two opening tiles at least.
        let most_fours = most_fours.min((sum / 2).saturating_sub(2));
        let score_with = |fours: u64| ceiling.saturating_sub(4 * fours);
        match ceiling.checked_sub(score).map(|short| short / 4) {
            _ if !score.is_multiple_of(4) => Err("every score is a multiple of 4".into()),
            Some(fours) if fours > most_fours => {
                Err(format!("it gives at least {}", score_with(most_fours)))
            }
            Some(fours) if fours >= fewest_fours => {
                Ok(Self { moves: (sum / 2 - fours).saturating_sub(2), fours })
            }
            _ => Err(format!("it gives at most {}", score_with(fewest_fours))),
        }
    }
}

/// How many tile sums below `sum` need a different tile in every cell. Such a sum ends the game,
/// so a 4 has to jump it.
fn sums_to_jump(sum: u64, cells: usize) -> u64 {
    let choose =
        |n: u32, k: u32| (0..u64::from(k)).fold(1, |ways, i| ways * (u64::from(n) - i) / (i + 1));
    let half = sum / 2;
    let below_each_bit = (0..63).filter(|bit| half >> bit & 1 == 1).map(|bit| {
        let ones_needed = (cells as u32).saturating_sub((half >> bit >> 1).count_ones());
        (ones_needed..=bit).map(|ones| choose(bit, ones)).sum::<u64>()
    });
    below_each_bit.sum()
}

/// Why no game can reach `board`, whatever its score.
fn too_crowded(board: &Board) -> Option<String> {
    let cells = board.size().area();
    if board.tiles().count() < 2 {
        return Some("a game always has at least two tiles".into());
    }
    // Making a tile takes a cell for each smaller one down to a 4, beside the larger ones.
    let mut tiles = board.tiles().map(|found| found.tile).filter(|&tile| tile > Tile::FOUR);
    let crowded = tiles.find(|&tile| {
        let as_large = board.tiles().filter(|other| other.tile >= tile).count();
        as_large + usize::from(tile.exponent()) > cells + 2
    });
    crowded.map(|tile| format!("a {} board has no room to make its {tile}", board.size()))
}

/// Whether some move and spawn can have left `board`, so that it need not be an opening.
pub(crate) fn may_follow_a_move(board: &Board) -> bool {
    has_last_move(board, |tile| tile <= Tile::FOUR)
}

/// Whether taking off one tile that can be the last spawn leaves the result of a slide.
fn has_last_move(board: &Board, can_be_last: impl Fn(Tile) -> bool) -> bool {
    board.tiles().filter(|found| can_be_last(found.tile)).any(|spawn| {
        let mut slid = *board;
        slid.set(spawn.cell, None);
        Direction::ALL.into_iter().any(|direction| {
            let mut has_moved = false;
            let is_possible = slid.size().lines(direction).all(|line| {
                let cells = Vec::from_iter(line.map(|index| slid.exponents()[index]));
                let room = cells.iter().rev().take_while(|&&exponent| exponent == 0).count();
                has_moved |= (1..cells.len()).contains(&room);
                can_be_left(&cells[..cells.len() - room], room)
            });
            is_possible && has_moved
        })
    })
}

/// Whether a slide can leave these tiles, as exponents from the wall on, and `room` empty cells.
/// Of two equal neighbours one must be new from a merge, which emptied a cell. No merge makes a 2.
fn can_be_left(tiles: &[u8], room: usize) -> bool {
    let runs = tiles.chunk_by(|a, b| a == b);
    !tiles.contains(&0)
        && runs.clone().all(|run| run.len() == 1 || run[0] > Tile::TWO.exponent())
        && runs.map(|run| run.len() / 2).sum::<usize>() <= room
}

impl Verdict {
    /// Compares further claims with the board and the score that were checked.
    pub(crate) fn check_further_claim(&mut self, replay: &Replay, claims: &Claims) {
        let number = |number: Option<u64>| number.map(ClaimValue::Number);
        self.compare(ClaimKind::Score, number(claims.score), number(replay.claims.score));
        self.compare(ClaimKind::Moves, number(claims.moves), number(self.moves));
        self.check_board_facts(claims);
        if claims.board.is_some() {
            self.refuse(Code::BoardMismatch, "two different boards are claimed");
        }
    }

    /// Judges a replay that has claims and no play.
    pub(crate) fn check_board_claim(&mut self, replay: &Replay) {
        let rules = replay.rules;
        let claims = &replay.claims;
        let (Some(board), Some(score)) = (claims.board, claims.score) else {
            return self.refuse(Code::Malformed, "found no play, and no board and score to check");
        };
        if !rules.is_classic() {
            return self.refuse(
                Code::Unsupported,
                "a board and a score can be checked under classic rules only",
            );
        }
        self.board = Some(board);
        self.max_tile = board.max_tile();
        self.over = Some(board.is_stuck());
        self.won = Some(self.max_tile >= Some(Tile::WINNING));
        self.checked.insert(ClaimKind::Score);

        let implied = ImpliedPlay::by(&board, score, rules);
        let (fours, moves) =
            implied.as_ref().map_or((1, 1), |implied| (implied.fours, implied.moves));
        let can_be_last = |tile| tile == Tile::TWO || (tile == Tile::FOUR && fours > 0);
        let is_start = rules.is_opening(&board) && (moves == 0 || implied.is_err());
        let flaw = if board.size() != rules.size() {
            Some(format!("it is {}, and the game {}", board.size(), rules.size()))
        } else if let Some(flaw) = too_crowded(&board) {
            Some(flaw)
        } else {
            (!is_start && !has_last_move(&board, can_be_last))
                .then(|| "no slide and spawn can leave it".into())
        };
        let boards = Boards { logged: Some(board), ..Boards::default() };
        if let Err(reason) = &implied {
            let message = format_args!("this board cannot show a score of {score}: {reason}");
            self.problems.push(Problem::new(Code::ImpossibleScore, message).with_boards(boards));
        }
        if let Some(flaw) = &flaw {
            let message = format_args!("no game reaches this board: {flaw}");
            self.problems.push(Problem::new(Code::ImpossibleBoard, message).with_boards(boards));
        }
        if implied.is_ok() && flaw.is_none() {
            self.score = Some(score);
            self.moves = Some(moves);
            self.fours = Some(fours);
            let count = FourCount { fours, spawns: moves + rules.opening_tiles() as u64 };
            if count.p_value(rules) < UNLIKELY {
                self.notes.push(Note::UnlikelyFours(count, rules));
            }
            self.compare(
                ClaimKind::Moves,
                claims.moves.map(ClaimValue::Number),
                Some(ClaimValue::Number(moves)),
            );
        }
        self.check_board_facts(claims);
    }
}
