//! Checks the spawns of a site's game against the seed in its file.

use tileproof_core::{Board, Spawn};
use tileproof_record::{NotFromSeed, Replay, SiteDealer, SiteGame};

use crate::problem::Faults;
use crate::{Boards, Code, Evidence, Note, Problem, Verdict};

/// Follows a replay with the site's generator, up to the first spawn that differs.
pub(crate) struct SiteCheck {
    dealer: SiteDealer,
    opening: Board,
    mismatch: Option<Problem>,
}

impl SiteCheck {
    #[inline]
    pub(crate) fn of(replay: &Replay) -> Option<Box<Self>> {
        let mut dealer = replay.site_game()?.dealer.as_ref().ok()?.clone();
        let opening = dealer.open(replay.rules.size());
        Some(Box::new(Self { dealer, opening, mismatch: None }))
    }

    /// Takes the spawn that is `logged` after the log's `entry` slid the tiles to `slid`.
    pub(crate) fn observe(&mut self, entry: u64, before: &Board, slid: &Board, logged: Spawn) {
        if self.mismatch.is_some() {
            return;
        }
        let Some(dealt) = self.dealer.deal(slid, logged).filter(|&dealt| dealt != logged) else {
            return;
        };
        let [expected, shown] = [dealt, logged].map(|Spawn { cell, tile }| {
            let mut board = *slid;
            board.set(cell, Some(tile));
            Some(board)
        });
        let message = format!(
            "{}'s seed gives {dealt}, but the file has {logged}; it was edited, or the site has \
             changed its rules",
            self.dealer.site()
        );
        let mut faults = Faults::default();
        faults.entry = entry;
        faults.add(Code::SpawnMismatch, || {
            (message, Boards { before: Some(*before), expected, logged: shown })
        });
        self.mismatch = faults.into_problems().pop();
    }

    /// Why the game does not follow from the seed. `opening` is the one that the file has.
    fn into_problem(self, opening: &Board) -> Option<Problem> {
        if self.opening == *opening {
            return self.mismatch;
        }
        let message = format_args!(
            "the opening is not the one that {}'s seed gives, as in a file from an older build, \
             which states a seed and does not use it; --allow spawn_mismatch reads the game as logged",
            self.dealer.site()
        );
        let boards = Boards { before: None, expected: Some(self.opening), logged: Some(*opening) };
        Some(Problem::new(Code::Unsupported, message).with_boards(boards))
    }
}

/// Whether the tests of chance that logged spawns get are out of place for this game.
pub(crate) fn is_dealt_by_site(game: &SiteGame) -> bool {
    matches!(game.dealer, Ok(_) | Err(NotFromSeed::Adversary))
}

impl Verdict {
    /// States what the site's seed and mode show. `is_allowed` makes a note of a mismatch.
    pub(crate) fn check_site(
        &mut self,
        game: &SiteGame,
        check: Option<Box<SiteCheck>>,
        opening: &Board,
        is_allowed: bool,
    ) {
        if game.forbids_undo && self.undos > 0 {
            let message = format!("the game's mode has no undo, and the game has {}", self.undos);
            self.refuse(Code::UndoUsed, message);
        }
        let is_checked = match (&game.dealer, check.and_then(|check| check.into_problem(opening))) {
            (Err(reason), _) => {
                if game.seed.is_some() || *reason == NotFromSeed::Adversary {
                    self.notes.push(Note::SeedNotChecked(*reason));
                }
                // No rate of 4s holds for an adversary, so its 4s count toward none.
                self.fours = self.fours.filter(|_| *reason != NotFromSeed::Adversary);
                false
            }
            (_, Some(problem)) if is_allowed => {
                self.notes.push(Note::Allowed(problem.into()));
                false
            }
            (_, Some(problem)) => {
                let is_of_a_move = problem.code() == Code::SpawnMismatch;
                self.problems.insert(0, problem);
                is_of_a_move
            }
            (Ok(dealer), None) => {
                if self.problems.is_empty() {
                    let site = dealer.site();
                    let seed = game.seed.clone().unwrap_or_default();
                    self.notes.push(Note::SiteSeed { site, seed });
                    self.notes.extend(dealer.rates().map(Note::SiteRates));
                }
                true
            }
        };
        if !is_checked {
            self.evidence = Some(Evidence::Logged);
            if game.seed.is_some() {
                self.unchecked.push("seed".into());
            }
        }
    }
}

/// Whether a game that does not state its rate of 4s fits `percent`.
pub(crate) fn fits_rate(replay: &Replay, percent: u8) -> bool {
    let rates = replay.site_game().and_then(|game| game.dealer.as_ref().ok()?.rates());
    rates.is_some_and(|[least, most]| (least..=most).contains(&(10 * u32::from(percent))))
}
