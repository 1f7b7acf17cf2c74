use tileproof_core::kernel::LegalStep;
use tileproof_core::{Board, Direction, Position, Rules, Spawn};
use tileproof_record::{Action, AnomalyKind, Events, Replay, Spawns};
use tileproof_render::{Diagram, DrawError, Film, Frame, Span, SpanError, Style};

use crate::Problem;
use crate::game_end::Ending;

/// A move as a history keeps it: without its boards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlayedMove {
    pub direction: Direction,
    pub spawn: Option<Spawn>,
    pub entry: u32,
    pub millis: Option<u32>,
    pub is_faulty: bool,
    /// The cells that the spawn could have taken, as in [`LegalStep::empty`].
    pub empty: u16,
}

impl PlayedMove {
    #[inline(always)]
    pub(crate) fn of(step: &LegalStep, entry: u32, millis: Option<u32>) -> Self {
        let &LegalStep { direction, spawn, empty, .. } = step;
        Self { direction, spawn, entry, millis, is_faulty: false, empty }
    }
}

/// The moves of a game that are left after undos, each with its boards, spawn and score.
///
/// ```
/// use tileproof_verify::History;
///
/// let history = History::of(&r#"{"seed": "42", "moves": "DLUZDR"}"#.parse()?).unwrap();
/// let scores: Vec<u64> = history.steps().map(|step| step.score).collect();
/// assert_eq!(scores, [0, 4, 8, 8]);
/// # Ok::<(), tileproof_record::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct History {
    pub(crate) opening: Position,
    pub(crate) played: Vec<PlayedMove>,
    /// Where the position is not what the moves give, after a fault or a paid break: the number of
    /// moves before the jump, and the position after it.
    pub(crate) jumps: Vec<(usize, Position)>,
    pub(crate) end: Position,
    pub(crate) ending: Ending,
    pub(crate) partial: bool,
    pub(crate) undos: u64,
    pub(crate) first_fault: Option<(usize, Problem)>,
    /// A score, flag or mask along the way that is false.
    pub(crate) false_claim: Option<Problem>,
}

/// One effective move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Its place among the effective moves, counting from 1.
    pub number: usize,
    /// Its place among the log's entries, as [`Problem::move_number`] counts.
    pub entry: u64,
    /// The move.
    pub direction: Direction,
    /// The board that it was made on.
    pub before: Board,
    /// The board after the slide.
    pub slid: Board,
    /// The new tile; none if the rules deal none, the log lacks it, or the step is faulty.
    pub spawn: Option<Spawn>,
    /// The board after the spawn; of a faulty step, the one that the log goes on from.
    pub after: Board,
    /// The points that it scored.
    pub points: u64,
    /// The number of merges.
    pub merges: u8,
    /// The score after it.
    pub score: u64,
    /// The milliseconds since the effective move before it, with those of skipped and undone ones.
    pub millis: Option<u32>,
    /// Whether the log breaks the rules here.
    pub is_faulty: bool,
}

/// Why a game cannot be written as its seed or spawns and its effective moves.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CompactError {
    /// There are no moves.
    #[error("it is a board and a score, with no moves")]
    NoPlay,
    /// The game is not legal.
    #[error("it breaks the rules: {0}")]
    Fault(Box<Problem>),
    /// The log does not begin at an opening.
    #[error("it does not begin at an opening")]
    Partial,
    /// The log lacks its last spawn.
    #[error("it lacks its last spawn")]
    LastSpawnUnknown,
    /// The game has a paid break.
    #[error("it has a paid break, which only OispaHalla's formats hold")]
    PaidBreak,
}

impl History {
    /// The same legal game as a seed or spawns and effective moves, which all our formats hold.
    /// Its claims are carried over, true or false.
    pub fn compact(replay: &Replay) -> Result<Replay, CompactError> {
        let history = Self::of(replay).ok_or(CompactError::NoPlay)?;
        let fault = history.first_fault().map(|(_, fault)| fault);
        match fault.or(history.false_claim.as_ref()) {
            Some(fault) => return Err(CompactError::Fault(fault.clone().into())),
            None if history.partial => return Err(CompactError::Partial),
            None if !history.has_last_spawn() => return Err(CompactError::LastSpawnUnknown),
            None if !history.jumps.is_empty() => return Err(CompactError::PaidBreak),
            None => {}
        }
        let mut compact = replay.clone();
        compact.events = Events::default();
        compact.undos = history.undos;
        // What is said of single moves is true, and follows from them.
        compact.steps = None;
        compact.anomalies.retain(|found| {
            found.entry.is_none() || matches!(found.kind, AnomalyKind::Unusable(_))
        });
        for played in &history.played {
            compact.events.push(Action::Move(played.direction), played.millis);
        }
        let later = history.played.iter().filter_map(|played| played.spawn);
        compact.spawns = match replay.seed() {
            Some(seed) => seed.clone().into(),
            None => Spawns::from(Vec::from_iter(history.opening().tiles().chain(later))),
        };
        Ok(compact)
    }

    /// The rules in force.
    pub fn rules(&self) -> Rules {
        self.opening.rules()
    }

    /// The first board.
    pub fn opening(&self) -> &Board {
        self.opening.board()
    }

    /// The score with the first board, which is 0 unless the log is partial.
    pub fn opening_score(&self) -> u64 {
        self.opening.score()
    }

    /// The last position, without its spawn if the log lacks that.
    pub fn end(&self) -> &Position {
        &self.end
    }

    /// Whether the log does not begin at a legal opening.
    pub fn is_partial(&self) -> bool {
        self.partial
    }

    /// Whether the spawn after the last move is known.
    pub fn has_last_spawn(&self) -> bool {
        self.ending == Ending::Known
    }

    /// The first fault in play, and the number of steps before it.
    pub fn first_fault(&self) -> Option<(usize, &Problem)> {
        self.first_fault.as_ref().map(|(steps, fault)| (*steps, fault))
    }

    /// The moves in `span`, to be drawn.
    pub fn diagram(&self, span: Span) -> Result<Diagram, SpanError> {
        self.film().diagram(span, Style::Ascii.most_boards())
    }

    /// What can be drawn of a replay: its moves, or else the board that it claims.
    pub fn film_of(replay: &Replay) -> Result<Film, DrawError> {
        let played = Self::to_show(replay).map(|history| history.film());
        played.or(replay.claims.board.map(Film::still)).ok_or(DrawError::NoMoves)
    }

    fn film(&self) -> Film {
        let frame = |Step { before, direction, after, score, .. }| Frame {
            before,
            direction,
            after,
            score,
        };
        let mut film = Film::new(self.opening, self.steps().map(frame), self.end);
        // Some faults, such as a move after the end, leave every board true.
        let last_true = self.played.iter().position(|played| played.is_faulty);
        film.fault = self.first_fault().map(|(_, fault)| (fault.to_string(), last_true));
        film
    }

    /// The effective moves in order. Their boards are worked out on the way.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Step> + Clone {
        let mut board = *self.opening();
        let mut score = self.opening_score();
        let mut jumps = self.jumps.iter().peekable();
        self.played.iter().enumerate().map(move |(index, played)| {
            while let Some((_, to)) = jumps.next_if(|(moves, _)| *moves <= index) {
                board = *to.board();
                score = to.score();
            }
            let before = board;
            let slide = board.slide(played.direction);
            board = slide.board;
            score = score.saturating_add(slide.points);
            if let Some(spawn) = played.spawn {
                board.set(spawn.cell, Some(spawn.tile));
            }
            if let Some((_, to)) =
                jumps.next_if(|(moves, _)| played.is_faulty && *moves == index + 1)
            {
                board = *to.board();
            }
            Step {
                number: index + 1,
                entry: played.entry.into(),
                direction: played.direction,
                before,
                slid: slide.board,
                spawn: played.spawn,
                after: board,
                points: slide.points,
                merges: slide.merges,
                score,
                millis: played.millis,
                is_faulty: played.is_faulty,
            }
        })
    }
}
