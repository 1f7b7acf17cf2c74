use tileproof_core::Direction;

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

/// One entry of a log.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What it does.
    pub action: Action,
    /// The milliseconds since the entry before it.
    pub millis: Option<u32>,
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
    details: Option<Box<RareDetails>>,
}

/// What most replays lack. Each list ends at the last entry that needs it.
#[derive(Clone, Debug, Default, PartialEq)]
struct RareDetails {
    /// The entries that are not named moves.
    others: Vec<Option<Action>>,
    millis: Vec<Option<u32>>,
}

/// The entries of a log, any number of which are skipped at once.
#[derive(Clone)]
pub struct Entries<'a> {
    events: &'a Events,
    index: usize,
}

impl Iterator for Entries<'_> {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        let index = self.index;
        if index >= self.events.len {
            return None;
        }
        self.index += 1;
        let direction =
            Direction::ALL[usize::from(self.events.packed[index / 4] >> (index % 4 * 2) & 3)];
        let mut event = Event { action: Action::Move(direction), millis: None };
        if let Some(details) = self.events.details.as_deref() {
            event.action = details.others.get(index).copied().flatten().unwrap_or(event.action);
            event.millis = details.millis.get(index).copied().flatten();
        }
        Some(event)
    }

    fn nth(&mut self, skipped: usize) -> Option<Event> {
        self.index = self.index.saturating_add(skipped).min(self.events.len);

        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.events.len - self.index, Some(self.events.len - self.index))
    }
}

impl ExactSizeIterator for Entries<'_> {}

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
    pub fn iter(&self) -> Entries<'_> {
        Entries { events: self, index: 0 }
    }

    /// The entries as slides of a board, which fails if one is an undo.
    pub fn slides(&self) -> Result<Vec<Direction>, ReadError> {
        let slides: Option<_> = self.directions().into_iter().collect();
        slides.ok_or_else(|| ReadError::malformed("found an undo, expected slides of the board"))
    }

    /// Whether any entry is an undo.
    pub fn has_undo(&self) -> bool {
        self.details.as_ref().is_some_and(|details| details.others.contains(&Some(Action::Undo)))
    }

    /// The direction of each entry that is a named move.
    pub fn directions(&self) -> Vec<Option<Direction>> {
        let unpack = |&four: &u8| {
            [0, 2, 4, 6].map(|shift| Some(Direction::ALL[usize::from(four >> shift & 3)]))
        };
        let mut directions = Vec::from_iter(self.packed.iter().map(unpack)).into_flattened();
        directions.truncate(self.len);
        let others = self.details.iter().flat_map(|details| &details.others);
        for (direction, other) in directions.iter_mut().zip(others) {
            *direction = direction.filter(|_| other.is_none());
        }
        directions
    }

    /// The moves at two bits each, first move in the lowest bits, numbered as [`Direction::ALL`].
    /// None unless every entry is a named move .
    #[inline]
    pub fn packed(&self) -> Option<&[u8]> {
        let plain = |details: &RareDetails| details.others.is_empty();
        self.details.as_deref().is_none_or(plain).then_some(&self.packed)
    }

    /// Whether any entry has a time.
    #[inline]
    pub fn is_timed(&self) -> bool {
        self.details.as_ref().is_some_and(|details| !details.millis.is_empty())
    }

    /// `len` moves from their [`packed`](Self::packed) bytes.
    pub fn from_packed(packed: Vec<u8>, len: usize) -> Self {
        debug_assert_eq!(packed.len(), len.div_ceil(4));
        Self { len, packed, details: None }
    }

    /// Adds an entry of a log being read, which may be too long.
    pub fn log(&mut self, action: Action, millis: Option<u32>) -> Result<(), ReadError> {
        Self::check_len(self.len + 1)?;
        self.push(action, millis);
        Ok(())
    }

    /// Fails if a game of `len` entries is too long to read.
    pub fn check_len(len: usize) -> Result<(), ReadError> {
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

    fn details(&mut self) -> &mut RareDetails {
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
        for direction in moves {
            events.push(Action::Move(direction), None);
        }
        events
    }
}
