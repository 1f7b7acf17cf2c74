use tileproof_core::{Board, Direction};

use crate::ReadError;

/// What a log's entry does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// A move, whether or not it changes the board.
    Move(Direction),
    /// A move whose direction only the boards show.
    Unnamed,
    /// Takes back the last effective move and its spawn.
    Undo,
    /// OispaHalla's paid break: for a price in points, every tile under 16 is removed.
    Break,
}

/// The board that a log shows after one entry and its spawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Seen {
    /// None if the log lacks it.
    pub board: Option<Board>,
    /// A number on that board that is no tile. Its cell is left empty.
    pub stray: Option<i64>,
    /// The entry's line in its file.
    pub line: Option<u32>,
}

/// One entry of a log.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// What it does.
    pub action: Action,
    /// The milliseconds since the entry before it.
    pub millis: Option<u32>,
    /// What the log observed.
    #[doc(hidden)]
    pub seen: Option<&'a Seen>,
}

/// A log's entries in order. Plain moves take two bits each.
///
/// ```
/// use tileproof_record::{Action, Events};
///
/// let events: Events = "left, up, undo".parse()?;
/// assert_eq!(events.iter().last().map(|event| event.action), Some(Action::Undo));
/// # Ok::<(), tileproof_record::ReadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Events {
    len: usize,
    packed: Vec<u8>,
    details: Option<Box<Details>>,
}

/// What most replays lack. Each list ends at the last entry that needs it.
#[derive(Clone, Debug, Default, PartialEq)]
struct Details {
    /// The entries that are not named moves.
    others: Vec<Option<Action>>,
    millis: Vec<Option<u32>>,
    seen: Vec<Seen>,
}

impl Events {
    /// The most entries that a reader accepts for one game.
    pub const MAX: usize = 10_000_000;

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds an entry that took `millis` since the one before it.
    #[inline]
    pub fn push(&mut self, action: Action, millis: Option<u32>) {
        let index = self.len;
        if index.is_multiple_of(4) {
            self.packed.push(0);
        }
        self.len += 1;
        match action {
            Action::Move(direction) => {
                self.packed[index / 4] |= (direction as u8) << (index % 4 * 2)
            }
            other => put(&mut self.details().others, index, Some(other)),
        }
        self.set_millis(index, millis);
    }

    /// The entries.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Event<'_>> + Clone {
        (0..self.len).map(|index| {
            let direction =
                Direction::ALL[usize::from(self.packed[index / 4] >> (index % 4 * 2) & 3)];
            let details = self.details.as_deref();
            let other = details.and_then(|details| *details.others.get(index)?);
            Event {
                action: other.unwrap_or(Action::Move(direction)),
                millis: details.and_then(|details| *details.millis.get(index)?),
                seen: details.and_then(|details| details.seen.get(index)),
            }
        })
    }

    /// The moves at two bits each, first move in the lowest bits, numbered as [`Direction::ALL`].
    /// None unless every entry is a named move with nothing seen.
    #[inline]
    #[doc(hidden)]
    pub fn packed(&self) -> Option<&[u8]> {
        let plain = |details: &Details| details.others.is_empty() && details.seen.is_empty();
        self.details.as_deref().is_none_or(plain).then_some(&self.packed)
    }

    /// Whether any entry has a time.
    #[doc(hidden)]
    #[inline]
    pub fn is_timed(&self) -> bool {
        self.details.as_ref().is_some_and(|details| !details.millis.is_empty())
    }

    /// `len` moves from their [`packed`](Self::packed) bytes.
    pub(crate) fn from_packed(packed: Vec<u8>, len: usize) -> Self {
        debug_assert_eq!(packed.len(), len.div_ceil(4));
        Self { len, packed, details: None }
    }

    /// Adds an entry of a log being read, which may be too long.
    pub(crate) fn log(&mut self, action: Action, millis: Option<u32>) -> Result<(), ReadError> {
        Self::check_len(self.len + 1)?;
        self.push(action, millis);
        Ok(())
    }

    pub(crate) fn check_len(len: usize) -> Result<(), ReadError> {
        if len > Self::MAX {
            return Err(ReadError::over_limit("the game has more than 10,000,000 moves"));
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn set_millis(&mut self, index: usize, millis: Option<u32>) {
        if millis.is_some() {
            put(&mut self.details().millis, index, millis);
        }
    }

    /// Adds an entry with what a log being read saw at it, which takes far more memory than a move.
    #[cfg(feature = "importers")]
    pub(crate) fn log_seen(
        &mut self,
        action: Action,
        millis: Option<u32>,
        seen: Seen,
    ) -> Result<(), ReadError> {
        if self.len >= 1 << 20 {
            return Err(ReadError::over_limit(
                "the game has more than 1,048,576 moves, the limit for this format",
            ));
        }
        self.push(action, millis);
        let index = self.len - 1;
        self.details().seen.resize(index, Seen::default());
        self.details().seen.push(seen);
        Ok(())
    }

    fn details(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }
}

fn put<T: Clone>(list: &mut Vec<Option<T>>, index: usize, value: Option<T>) {
    list.resize(list.len().max(index + 1), None);
    list[index] = value;
}

impl FromIterator<Direction> for Events {
    fn from_iter<I: IntoIterator<Item = Direction>>(moves: I) -> Self {
        let mut events = Self::default();
        moves.into_iter().for_each(|direction| events.push(Action::Move(direction), None));
        events
    }
}
