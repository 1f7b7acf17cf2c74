//! The first rows of a log under one chain, as the steps on which readings are tried.

use tileproof_core::{Board, Direction, Position, RuleSet, Rules, Tile};

use crate::sort::Sort;
use crate::steps::chain::Chain;
use crate::steps::lanes::{Interval, Kind, Lanes};
use crate::steps::link::{Link, is_spawn_then_slide, is_young};
use crate::steps::mismatch::Mismatch;
use crate::steps::schema::Side;
use crate::steps::source::Sighting;
use crate::steps::table::{Columns, Field, Row, values};
use crate::steps::value::Value;

/// The fields above a game's first board, between two boards, or below its last board.
pub(super) struct Trial {
    pub fields: Vec<Field>,
    pub from: Option<Board>,
    pub to: Option<Board>,
    pub kind: Kind,
    pub link: Link,
}

impl Trial {
    /// Its boards, if it may hold a move.
    pub(super) fn step(&self) -> Option<(Board, Board)> {
        self.from.zip(self.to).filter(|_| self.kind != Kind::Seam)
    }

    /// Of a column's values, the one nearest to the board on `side`.
    pub(super) fn value(&self, column: usize, side: Side) -> Option<&Value> {
        let mut values = values(&self.fields, column);
        if side == Side::Before { values.next() } else { values.next_back() }
    }
}

/// The trials of each game in turn. Where games begin is only estimated here.
pub(super) struct Sample(pub Vec<Trial>);

impl Sample {
    pub(super) fn new(rows: &[Row], chain: &Chain, columns: &Columns) -> Self {
        let (mut lanes, mut intervals) = (Lanes::new(chain.clone()), Vec::new());
        for row in rows {
            lanes.push(row.clone(), &mut intervals);
        }
        lanes.close(&mut intervals);
        intervals.order_by(|interval| interval.lane);
        let (mut trials, mut final_board) = (Vec::new(), None);
        for Interval { from, to, mut fields, parts, kind, .. } in intervals {
            let is_final = |field: &&Field| {
                field.value.is_board()
                    && !field.value.is_padding()
                    && columns.list[field.column].words.is_final()
            };
            final_board = fields
                .iter()
                .rfind(is_final)
                .and_then(|field| chain.read(&field.value))
                .or(final_board);
            // The step to a board that stands apart may be the only one to show what a move's number means.
            let follows = |last: &Sighting| {
                from.is_some_and(|from| Link::between(&from, &last.board) == Link::Legal)
            };
            if let Some(last) = final_board.take_if(|_| to.is_none()).filter(follows) {
                trials.push(Trial {
                    fields,
                    from,
                    to: Some(last.board),
                    kind: Kind::Between,
                    link: Link::Legal,
                });
                trials.push(Trial {
                    fields: Vec::new(),
                    from: Some(last.board),
                    to: None,
                    kind,
                    link: Link::None,
                });
                continue;
            }
            let to = to.map(|to| to.board);
            let link = from.zip(to).map_or(Link::None, |(from, to)| Link::between(&from, &to));
            let is_restart = from.zip(to).is_some_and(|(from, to)| {
                let has_dropped = to.tile_sum() < from.tile_sum();
                let is_fresh = link < Link::Same
                    && to.tiles().count() <= 2
                    && (link == Link::None || kind == Kind::Seam);
                is_young(&to) && (has_dropped || is_fresh) && (kind != Kind::Pair || rows.len() > 2)
            });
            if is_restart {
                let opening = fields.split_off(parts[0]);
                trials.push(Trial { fields, from, to: None, kind, link });
                trials.push(Trial { fields: opening, from: None, to, kind, link });
            } else {
                trials.push(Trial { fields, from, to, kind, link });
            }
        }
        Self(trials)
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = (&Trial, Board, Board)> + Clone {
        self.0.iter().filter_map(|trial| trial.step().map(|(from, to)| (trial, from, to)))
    }

    pub(super) fn games(&self) -> impl Iterator<Item = &[Trial]> {
        self.0.chunk_by(|_, next| next.from.is_some())
    }

    pub(super) fn values(&self, column: usize) -> impl Iterator<Item = &Value> + Clone {
        self.0.iter().flat_map(move |trial| values(&trial.fields, column))
    }

    /// A log of events may show a board now and then, which says nothing of the moves between.
    pub(super) fn check_boards_keep_up(&self, move_column: usize) -> Result<(), Mismatch> {
        /// A player may try a few moves that a program refuses before each one that it makes.
        const MOST_MOVES_FOR_A_BOARD: usize = 8;
        let (moves, boards) = (
            self.values(move_column).count(),
            self.0.iter().filter(|trial| trial.to.is_some()).count(),
        );
        if moves > boards * MOST_MOVES_FOR_A_BOARD {
            Err(Mismatch::FewBoards { moves, boards })
        } else {
            Ok(())
        }
    }

    /// A faulty engine's boards still follow from each other, if badly; shuffled ones do not at all.
    /// `moves` gives the move of a trial.
    pub(super) fn check_joined(
        &self,
        has_moves: bool,
        moves: impl Fn(&Trial) -> Option<Direction>,
    ) -> Result<(), Mismatch> {
        /// With fewer steps than this, a pattern may be one fault.
        const FEWEST_FOR_PATTERN: usize = 8;
        let count = |is: &dyn Fn(&Trial, &Board, &Board) -> bool| {
            self.steps().filter(|(trial, from, to)| is(trial, from, to)).count()
        };
        let [broken, near, same, legal] = [Link::None, Link::Near, Link::Same, Link::Legal]
            .map(|link| count(&|trial, _, _| trial.link == link));
        let changes = legal + near + broken;
        let is_ignored = |trial: &Trial, from: &Board, _: &Board| {
            moves(trial).is_none_or(|played| from.slide(played).changed)
        };
        if changes == 0 && same > 2 && count(&is_ignored) * 2 > same {
            return Err(Mismatch::Uncopied);
        }
        if near + broken > legal.max(FEWEST_FOR_PATTERN) {
            if count(&|_, from, to| is_spawn_then_slide(from, to)) * 10 >= changes * 9 {
                return Err(Mismatch::OnlySlides);
            }
            let frames = count(&|_, from, to| from != to && from.tile_sum() == to.tile_sum());
            let spawns = count(&|_, from, to| from.spawn_in(to).is_some());
            if frames > spawns
                && spawns * 10 > changes
                && (frames + spawns + legal) * 10 >= changes * 9
            {
                return Err(Mismatch::Animated);
            }
        }
        // With both boards in each row every row is legal, and only the seams show a shuffle.
        let seams = self
            .0
            .iter()
            .filter(|trial| trial.kind == Kind::Seam && trial.from.is_some() && trial.to.is_some());
        let (torn, seams) =
            (seams.clone().filter(|seam| seam.link != Link::Same).count(), seams.count());
        let is_torn = torn > 2 && torn * 3 > seams;
        let (joined, links) = if is_torn { (seams - torn, seams) } else { (legal + near, changes) };
        let is_mostly_joined = joined * 3 >= links * 2;
        let is_joined = match has_moves {
            true => {
                changes + same > 0
                    && (is_mostly_joined || links - joined <= 1 + usize::from(joined > 1))
            }
            // A leaderboard's boards can be alike by chance.
            false => {
                is_mostly_joined && links > 0 && (legal * 2 >= links || near >= FEWEST_FOR_PATTERN)
            }
        };
        let is_one_open_step =
            links == 0 && self.0.iter().any(|trial| trial.to.is_none() && moves(trial).is_some());
        if is_joined || is_one_open_step {
            Ok(())
        } else if is_torn && (legal + near) * 3 >= changes * 2 {
            Err(Mismatch::Shuffled { joined, links })
        } else {
            Err(Mismatch::Unjoined { joined, links, has_moves })
        }
    }

    /// One opening 2, and enough spawns in a row's leftmost empty cell that chance is no explanation.
    pub(super) fn spawns_as_the_tutorial(&self) -> bool {
        const FEWEST_STEPS: usize = 10;
        let is_tutorial_step = |(_, from, to): &(_, Board, Board)| {
            Direction::ALL.into_iter().any(|direction| {
                let mut position =
                    Position::resume(Rules::new(RuleSet::Tutorial, from.size()), *from, 0);
                position.slide(direction).is_ok()
                    && position
                        .board()
                        .spawn_in(to)
                        .is_some_and(|spawn| position.place(spawn).is_ok())
            })
        };
        let steps = self.steps().count();
        self.0
            .iter()
            .find_map(|trial| trial.to)
            .is_some_and(|first| first.tile_sum() == Tile::TWO.value())
            && steps >= FEWEST_STEPS
            && self.steps().filter(is_tutorial_step).count() * 10 >= steps * 9
    }
}
