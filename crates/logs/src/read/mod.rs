//! From a stream of bytes in any format to replays.

mod detect;
mod source;

use std::io::{Cursor, Read, Seek};
use std::ops::Range;

use std::sync::Arc;

pub use source::{Part, Source};

use self::detect::Games;
use crate::ReadOptions;
use crate::decoder::{Decoder, OnLine};
use crate::decoders;
#[cfg(feature = "numpy")]
use crate::parse::arrays;
use crate::stream::input::Input;
use tileproof_record::fields::Field;
use tileproof_record::{Format, Note, ReadError, Replay};

/// One game of an input, or the reason why it cannot be read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Where it was found.
    pub source: Source,
    /// What was found.
    pub replay: Result<Replay, ReadError>,
}

impl Entry {
    /// The only entry of an input called `name`, for a replay that no [`Reader`] made.
    pub fn new(name: &str, replay: Result<Replay, ReadError>) -> Self {
        Self {
            source: Source {
                name: name.into(),
                line: None,
                number: 1,
                is_only: true,
                format: None,
                part: None,
            },
            replay,
        }
    }
}

/// Reads the games of an input in bounded memory, whatever its format.
///
/// It yields [`Batch`]es, so that the costly part can run on other threads.
///
/// ```
/// use tileproof_logs::{ReadOptions, Reader};
///
/// let log = "{\"seed\": \"1\", \"moves\": \"LR\"}\n{\"seed\": \"2\", \"moves\": \"L?\"}\n";
/// let entries: Vec<_> = Reader::new(log.as_bytes(), "log", &ReadOptions::default()).entries().collect();
/// assert!(entries[0].replay.is_ok() && entries[1].replay.is_err());
/// assert_eq!(entries[1].source.to_string(), "log:2");
/// ```
pub struct Reader<'a> {
    name: Arc<str>,
    games: Games<'a>,
    /// Whether a line that is in another format than the first is read as that.
    mixed: bool,
    /// For the first game.
    note: Option<Note>,
    count: u64,
    /// Whether the games are parts of one whole, and the one that was read to see that more follow.
    has_parts: bool,
    next_part: Option<OnLine<Replay>>,
}

impl<'a> Reader<'a> {
    /// Detects the format of `input`, which reports will call `name`.
    pub fn new(input: impl Read + Send + 'a, name: &str, options: &ReadOptions) -> Self {
        Self::of(detect::open(Input::new(input), name, options), name, options)
    }

    /// Reads a file that can seek, so that its arrays may be of any size.
    pub fn seekable(
        mut file: impl Read + Seek + Send + 'static,
        name: &str,
        options: &ReadOptions,
    ) -> Self {
        let mut magic = Vec::new();
        // A failure comes again when the rest is read.
        let _ = file.by_ref().take(8).read_to_end(&mut magic);
        #[cfg(feature = "numpy")]
        if arrays::recognises(&magic) {
            return Self::of(detect::open_arrays(file, name, options), name, options);
        }
        Self::new(Cursor::new(magic).chain(file), name, options)
    }

    /// Reads arrays in memory as those of an `.npz` file.
    #[cfg(feature = "numpy")]
    pub fn of_arrays(arrays: Vec<crate::Array<'a>>, name: &str, options: &ReadOptions) -> Self {
        Self::of(
            detect::of_arrays(arrays::of_arrays(arrays, options), name, options),
            name,
            options,
        )
    }

    /// Reads `.npy` files as the fields of one log. Each comes with the name of its field.
    #[cfg(feature = "numpy")]
    pub fn of_field_files(
        files: Vec<(String, std::io::Result<std::fs::File>)>,
        name: &str,
        options: &ReadOptions,
    ) -> Self {
        let files = files.into_iter().map(|(field, file)| Ok((field, arrays::Window::new(file?)?)));
        let table = files
            .collect::<Result<_, ReadError>>()
            .and_then(|files| arrays::of_field_files(files, options));
        Self::of(detect::of_arrays(table, name, options), name, options)
    }

    fn of(games: Games<'a>, name: &str, options: &ReadOptions) -> Self {
        if let Games::Cut(_, decoder, _) = &games {
            options.explain(name, || format!("\n[reading]\nfrom = \"{}\"\n", decoder.format));
        }
        let format = match &games {
            Games::Cut(_, decoder, _) => Some(decoder.format),
            Games::Imported(format, _) => *format,
            Games::Cells(_) => Some(Format::Steps),
        };
        let unused = format
            .map(|format| options.reading.unused_by(format))
            .filter(|unused| !unused.is_empty());
        Self {
            note: unused.map(Note::UnusedSettings),
            name: name.into(),
            games,
            mixed: options.reading.format.is_none(),
            count: 0,
            has_parts: options.reading.transitions && format == Some(Format::Steps),
            next_part: None,
        }
    }

    /// The games one by one.
    pub fn entries(self) -> impl Iterator<Item = Entry> {
        self.flat_map(Batch::into_entries)
    }

    /// The game of an input that must hold exactly one.
    pub fn single(self) -> Result<Replay, ReadError> {
        match self.entries().next() {
            Some(entry) if entry.source.is_only() && entry.source.part() != Some(Part::Inner) => {
                entry.replay
            }
            Some(entry) => {
                entry.replay.and(Err(ReadError::malformed("found several games, expected one")))
            }
            None => Err(ReadError::malformed("found no game")),
        }
    }
}

/// Some consecutive games of an input, cut apart but not yet read.
pub struct Batch {
    /// The source of the first game, but for its line.
    source: Source,
    decoder: Option<&'static Decoder>,
    mixed: bool,
    bytes: Vec<u8>,
    pieces: Vec<OnLine<Range<usize>>>,
    imported: Vec<OnLine<Replay>>,
    titles: Vec<String>,
    note: Option<Note>,
}

/// Enough games to fill SIMD lanes many times over, and few enough to stay in a core's cache.
const BATCH_GAMES: usize = 1024;
const BATCH_BYTES: usize = 1 << 19;
const BATCH_EVENTS: usize = 1 << 14;

impl Iterator for Reader<'_> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let mut batch = Batch {
            source: Source {
                name: self.name.clone(),
                line: None,
                number: self.count + 1,
                is_only: false,
                format: None,
                part: None,
            },
            decoder: None,
            mixed: self.mixed,
            bytes: Vec::new(),
            pieces: Vec::new(),
            imported: Vec::new(),
            titles: Vec::new(),
            note: self.note.take(),
        };
        // The first batch takes two games if there are two, to know whether the first is alone.
        let least = if self.count == 0 { 2 } else { 1 };
        match &mut self.games {
            Games::Cut(splitter, decoder, titles_left) => {
                batch.decoder = Some(*decoder);
                batch.source.format = Some(decoder.format);
                while (batch.len() < least
                    || batch.len() < BATCH_GAMES && batch.bytes.len() < BATCH_BYTES)
                    && let Some(piece) = splitter.next()
                {
                    if *titles_left > 0 {
                        *titles_left -= 1;
                        if let Some(title) =
                            piece.bytes.as_ref().ok().filter(|line| decoders::is_title(line))
                        {
                            batch.titles.push(
                                String::from_utf8_lossy(title.trim_ascii())
                                    .chars()
                                    .take(64)
                                    .collect(),
                            );
                            continue;
                        }
                    }
                    let start = batch.bytes.len();
                    let range = piece.bytes.map(|bytes| {
                        batch.bytes.extend_from_slice(bytes);
                        start..batch.bytes.len()
                    });
                    batch.pieces.push((piece.line, range));
                }
            }
            Games::Cells(cells) => {
                let (cell, games) = cells.next()?;
                batch.source.name = format!("{}, cell {cell}", self.name).into();
                batch.source.number = 1;
                batch.source.format = Some(Format::Steps);
                batch.source.is_only = games.len() == 1;
                batch.imported = games;
                return Some(batch);
            }
            Games::Imported(format, games) => {
                batch.source.format = *format;
                batch.imported.extend(self.next_part.take());
                let mut events = 0;
                while (batch.len() < least || batch.len() < BATCH_GAMES && events < BATCH_EVENTS)
                    && let Some(game) = games.next()
                {
                    events += game.1.as_ref().map_or(0, |replay| replay.events.len());
                    batch.imported.push(game);
                }
                if self.has_parts {
                    self.next_part = games.next();
                    batch.source.part =
                        Some(if self.next_part.is_some() { Part::Inner } else { Part::Last });
                }
            }
        }
        self.count += batch.len() as u64;
        batch.source.is_only = self.count == 1 || self.has_parts;
        (batch.len() > 0).then_some(batch)
    }
}

impl Batch {
    fn len(&self) -> usize {
        self.pieces.len() + self.imported.len()
    }

    /// Reads the games.
    pub fn into_entries(self) -> Vec<Entry> {
        let mut entries = Vec::with_capacity(self.len());
        // A name of its own spares threads from contending for one reference count.
        let name: Arc<str> = Arc::from(&*self.source.name);
        let count = self.len();
        let source = |index: usize, line, format| Source {
            part: self.source.part.map(|part| if index + 1 == count { part } else { Part::Inner }),
            name: name.clone(),
            line,
            number: self.source.number + index as u64,
            is_only: self.source.is_only,
            format,
        };
        for (index, (line, replay)) in self.imported.into_iter().enumerate() {
            let replay = replay.map_err(|error| error.on_line(line));
            entries.push(Entry { source: source(index, line, self.source.format), replay });
        }
        if let Some(usual) = self.decoder {
            entries.extend(self.pieces.into_iter().enumerate().map(|(index, (line, range))| {
                let bytes = range.map(|range| &self.bytes[range]);
                let decoder = match bytes {
                    Ok(bytes) if self.mixed && line.is_some() && !(usual.recognises)(bytes) => {
                        decoders::recognise(bytes).unwrap_or(usual)
                    }
                    _ => usual,
                };
                Entry {
                    source: source(index, line, Some(decoder.format)),
                    replay: bytes
                        .and_then(|bytes| (decoder.decode)(bytes, &name))
                        .map_err(|error| error.on_line(line)),
                }
            }));
        }
        if let Some(Entry { replay: Ok(first), .. }) = entries.first_mut() {
            first.notes.extend(self.note);
            for title in self.titles {
                // A line such as `Score: 99999` is a claim that was not checked.
                match title.split_once([':', '=']).and_then(|(key, _)| Field::named(key)) {
                    Some(_) => first.add_unknown_key(title),
                    None => first.notes.push(Note::Title(title)),
                }
            }
        }
        entries
    }
}
