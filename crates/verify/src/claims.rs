//! Compares a log's claims with what its replay found.

use tileproof_core::Tile;
use tileproof_record::{AnomalyKind, Claims, ReadErrorKind, Replay, quote};

use crate::game_end::{Ending, GameEnd};
use crate::problem::{ClaimValue, Faults};
use crate::{Boards, ClaimKind, Code, Note, Problem, Verdict};

impl Verdict {
    /// Reports the values that cannot be used, and those that contradict the replay.
    #[cold]
    pub(crate) fn report_anomalies(&mut self, replay: &Replay) {
        let mut unusable = Faults::default();
        for anomaly in &replay.anomalies {
            match &anomaly.kind {
                AnomalyKind::Unusable(error) => {
                    let message = || format!("{}: {error}", quote(&*anomaly.field));
                    let is_too_large = error.kind() == ReadErrorKind::OverLimit;
                    let code = if is_too_large { Code::OverLimit } else { Code::BadValue };
                    unusable.at(anomaly).add(code, || (message(), Boards::default()));
                }
                AnomalyKind::Contradicts(error) => {
                    self.refuse(
                        Code::ConflictingClaims,
                        format_args!("{}: {error}", anomaly.field),
                    );
                }
                // The replayer has met these at their entries.
                AnomalyKind::StartsFrom(_) | AnomalyKind::InvalidCell(_) => {}
            }
        }
        self.problems.splice(..0, unusable.into_problems());
        tiny_sort::stable::sort_by_key(&mut self.problems, |problem| {
            problem.move_number().unwrap_or(u64::MAX)
        });
    }

    /// Says so if a seeded game fails as one does whose tiles came from another generator.
    #[cold]
    pub(crate) fn note_other_generator(&mut self) {
        /// With other tiles, a longer game all but surely has a no-op move, or ends too soon.
        const MOST_MOVES_BY_CHANCE: u64 = 100;
        let has = |code| self.problems.iter().any(|problem| problem.code() == code);
        let is_derailed =
            has(Code::MoveAfterGameOver) || has(Code::NoOpMove) || has(Code::SpawnMismatch);
        let ends_otherwise =
            has(Code::ScoreMismatch) || has(Code::MaxTileMismatch) || has(Code::BoardMismatch);
        let has_true_board = self.checked.contains(ClaimKind::Board) && !has(Code::BoardMismatch);
        let may_differ =
            self.skipped() > 0 || self.moves().is_some_and(|moves| moves <= MOST_MOVES_BY_CHANCE);
        if !has_true_board && (is_derailed || ends_otherwise && may_differ) {
            self.notes.push(Note::OtherGenerator);
        }
    }

    /// Checks all claims of a game that was replayed.
    #[inline(always)]
    pub(crate) fn check_claims(&mut self, replay: &Replay, outcome: &GameEnd) {
        if outcome.ending != Ending::Lost {
            for claims in std::iter::once(&replay.claims).chain(&replay.differing_claims) {
                self.compare_claims(claims, outcome);
            }
        }
    }

    #[inline(always)]
    fn compare_claims(&mut self, claims: &Claims, outcome: &GameEnd) {
        if let Some(claimed) = claims.score {
            self.check_score(claimed, outcome);
        }
        self.check_board_facts(claims);
        match (claims.board, self.board) {
            (Some(claimed), Some(computed)) => {
                self.checked.insert(ClaimKind::Board);
                if claimed != computed {
                    let message = format_args!("board: claimed {claimed}, computed {computed}");
                    let boards =
                        Boards { before: None, expected: Some(computed), logged: Some(claimed) };
                    self.problems
                        .push(Problem::new(Code::BoardMismatch, message).with_boards(boards));
                }
            }
            (Some(_), None) => self.note_unchecked(ClaimKind::Board),
            (None, _) => {}
        }
        // Programs differ on whether a skipped move or a break counts as a move.
        let all_entries = outcome.moves + outcome.skipped + outcome.breaks;
        let moves = if claims.moves == Some(all_entries) { all_entries } else { outcome.moves };
        let moves = (!outcome.partial).then_some(moves);
        self.compare(
            ClaimKind::Moves,
            claims.moves.map(ClaimValue::Number),
            moves.map(ClaimValue::Number),
        );
    }

    /// Checks the claims that the last board settles.
    #[inline]
    pub(crate) fn check_board_facts(&mut self, claims: &Claims) {
        let max_tile = self.max_tile.map_or(0, Tile::value);
        let may_be_last_spawn = self.board.is_none() && (max_tile, claims.max_tile) == (2, Some(4));
        let max_tile = (!may_be_last_spawn).then_some(ClaimValue::Number(max_tile));
        self.compare(ClaimKind::MaxTile, claims.max_tile.map(ClaimValue::Number), max_tile);
        self.compare(
            ClaimKind::Over,
            claims.over.map(ClaimValue::Flag),
            self.over.map(ClaimValue::Flag),
        );
        self.compare(
            ClaimKind::Won,
            claims.won.map(ClaimValue::Flag),
            self.won.map(ClaimValue::Flag),
        );
    }

    #[inline]
    fn check_score(&mut self, claimed: u64, outcome: &GameEnd) {
        let computed = outcome.position.score();
        let unlogged = claimed
            .checked_sub(computed)
            .filter(|&gap| gap <= outcome.unlogged_points && gap % 4 == 0);
        if outcome.unlogged_points > 0 && unlogged.is_some() {
            return self.note_unchecked(ClaimKind::Score);
        }
        self.checked.insert(ClaimKind::Score);
        // OispaHalla reports the highest score ever held, which a paid break can put above the last.
        if claimed != computed && !(claimed == outcome.peak && claimed > computed) {
            self.mismatch(
                ClaimKind::Score,
                ClaimValue::Number(claimed),
                ClaimValue::Number(computed),
            );
        }
    }

    #[inline]
    pub(crate) fn compare(
        &mut self,
        claim: ClaimKind,
        claimed: Option<ClaimValue>,
        computed: Option<ClaimValue>,
    ) {
        match (claimed, computed) {
            (Some(claimed), Some(computed)) => {
                self.checked.insert(claim);
                if claimed != computed {
                    self.mismatch(claim, claimed, computed);
                }
            }
            (Some(_), None) => self.note_unchecked(claim),
            (None, _) => {}
        }
    }

    #[cold]
    fn mismatch(&mut self, claim: ClaimKind, claimed: ClaimValue, computed: ClaimValue) {
        let message = format_args!("{}: claimed {claimed}, computed {computed}", claim.name());
        self.problems.push(Problem::new(claim.code(), message).with_claim(claimed, computed));
    }

    #[cold]
    fn note_unchecked(&mut self, claim: ClaimKind) {
        if !self.notes.contains(&Note::NotShown(claim)) {
            self.unchecked.push(claim.name().into());
            self.notes.push(Note::NotShown(claim));
        }
    }
}
