//! Why a text is not read as a step log.

use crate::error::quote;
use crate::{ReadError, ReadErrorKind};

pub(crate) enum Mismatch {
    NoBoards,
    /// It has moves, and nothing that can be read as boards.
    OnlyMoves,
    /// It has far more moves than boards.
    FewBoards {
        moves: usize,
        boards: usize,
    },
    /// Each board is the one after a slide and before its spawn.
    OnlySlides,
    /// Tiles are drawn on their way.
    Animated,
    /// The boards follow from each other backwards.
    NewestFirst,
    /// The boards of a step, or all boards, are the same.
    Uncopied,
    Unjoined {
        joined: usize,
        links: usize,
        has_moves: bool,
    },
    /// Each row has a step, and they do not follow from each other.
    Shuffled {
        joined: usize,
        links: usize,
    },
    /// Rows that are to stand alone have one board each.
    NoPairs,
    /// A pin names none of these columns.
    NoField(String, Vec<String>),
    Refused(ReadError),
}

impl From<Mismatch> for ReadError {
    fn from(mismatch: Mismatch) -> Self {
        let no_game = |why: &str| {
            Self::new(ReadErrorKind::NotAGameLog, format_args!("not a game log: {why}"))
        };
        match mismatch {
            Mismatch::NoBoards => Self::malformed("found no sequence of boards"),
            Mismatch::OnlyMoves => Self::unsupported(
                "found moves, but no sequence of boards as lists of whole numbers; a flat board that is not square needs --size",
            ),
            Mismatch::FewBoards { moves, boards } => Self::unsupported(format_args!(
                "found {moves} moves and only {boards} boards, expected a board for each move"
            )),
            Mismatch::OnlySlides => Self::unsupported(
                "in each step a tile appears before the slide, not after it: either the log shows boards before their spawns, or the engine spawns too early",
            ),
            Mismatch::Animated => Self::unsupported(
                "the log shows tiles part of the way through their slides, as an animation does; log one board for each move",
            ),
            Mismatch::NewestFirst => {
                no_game("its newest board comes first, and it is too long to be read backwards")
            }
            Mismatch::Uncopied => no_game(
                "no move changes the board; was it logged without a copy, so that each record shows it as it was later?",
            ),
            Mismatch::Unjoined { joined, links, .. } if joined == links => {
                no_game("it shows no move from one board to the next")
            }
            Mismatch::Unjoined { joined, links, .. } => no_game(&format!(
                "only {joined} of {links} boards follow from the one before, as when rows are shuffled or left out; \
                --game-field or --environments tells parallel games apart, and --size gives the size of a board"
            )),
            Mismatch::Shuffled { joined, links } => no_game(&format!(
                "only {joined} of {links} rows start from the board that the one before left; \
                --transitions judges each row of a replay buffer by itself, and --game-field or --environments tells parallel games apart"
            )),
            Mismatch::NoPairs => Self::malformed(
                "found one board in each row, expected those before and after the move for --transitions",
            ),
            Mismatch::NoField(name, columns) => {
                let columns = Vec::from_iter(columns.iter().take(40).map(quote)).join(", ");
                Self::malformed(format_args!("the log has no such field; it has {columns}"))
                    .in_field(&name)
            }
            Mismatch::Refused(error) => error,
        }
    }
}
