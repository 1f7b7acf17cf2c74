//! Tells an input's format, by its magic bytes and then by its first text.

#[cfg(feature = "numpy")]
use std::io::{Cursor, Read, Seek};

use crate::ReadOptions;
use crate::decoder::{Decoder, Imported, OnLine};
use crate::decoders::{self, BINARY, GamesStart};
#[cfg(feature = "numpy")]
use crate::parse::arrays;
use crate::stream::input::Input;
use crate::stream::split::Splitter;
#[cfg(feature = "importers")]
use crate::{
    import::site_files,
    notebook,
    parse::{Syntax, json},
    steps::{Detected, LayoutRefusal},
    stream::split::too_large,
    table, wrapped,
};
use tileproof_record::quote;
use tileproof_record::{Format, ReadError, Replay};

pub(super) enum Games<'a> {
    /// The number is that of the lines of prose above the first game.
    Cut(Splitter<'a>, &'static Decoder, usize),
    Imported(Option<Format>, Imported<'a>),
    /// The games of each cell of a notebook that has any, with the cell's number.
    #[cfg_attr(not(feature = "importers"), expect(dead_code))]
    Cells(std::vec::IntoIter<(usize, Vec<OnLine<Replay>>)>),
}

const PICKLE: &str = "a Python pickle, which is never loaded, since it can run code; save the arrays with numpy.savez, or the steps as JSON Lines";
const PACKED: &str = "compressed data; unpack it, or compress it with gzip alone";
const ARRAYS: &str =
    "arrays in a format that this build does not read; save the steps as JSON Lines or CSV";

/// How files start that hold no text, and what to say of each.
const MAGIC: [(&[u8], &str); 17] = [
    (b"\x80\x02", PICKLE),
    (b"\x80\x03", PICKLE),
    (b"\x80\x04", PICKLE),
    (b"\x80\x05", PICKLE),
    (b"(lp0\n", PICKLE),
    (b"(dp0\n", PICKLE),
    (b"]q\0", PICKLE),
    (b"}q\0", PICKLE),
    (b"PK\x03\x04", "a zip archive or a spreadsheet; unpack it, or save it as CSV"),
    (b"\x1f\x8b", PACKED),
    (b"\x28\xb5\x2f\xfd", PACKED),
    (b"\xfd7zXZ", PACKED),
    (b"BZh9", PACKED),
    (b"\x93NUMPY", ARRAYS),
    (b"PAR1", ARRAYS),
    (b"\x89HDF", "HDF5; save the arrays with numpy.savez"),
    (b"SQLite format 3", "a database; export the games as CSV or JSON"),
];

pub(super) fn open<'a>(input: Input<'a>, name: &str, options: &ReadOptions) -> Games<'a> {
    #[cfg(feature = "importers")]
    let input = input.decompressed();
    let mut input = input;
    let named = options.reading.format;
    #[cfg(feature = "importers")]
    if let Some((format, game)) = site_files::read(&mut input, options) {
        return Games::Imported(Some(format), Box::new(std::iter::once((None, game))));
    }
    let head = input.peek(Input::HEAD);
    #[cfg(feature = "numpy")]
    if arrays::recognises(head) {
        let file = input.peek(options.max_size.saturating_add(1)).to_vec();
        let what =
            "arrays that are piped in or gzipped are read whole; name a plain file, since this one";
        return match input.take_failure() {
            _ if file.len() > options.max_size => refused(too_large(what, options.max_size)),
            Some(failure) => refused(failure),
            None => open_arrays(Cursor::new(file), name, options),
        };
    }
    if let Some((_, kind)) = MAGIC.iter().find(|(magic, _)| head.starts_with(magic)) {
        return refused(ReadError::malformed(format_args!("found {kind}")));
    }
    if named.map_or_else(|| (BINARY.recognises)(head), |format| format == Format::Binary) {
        return Games::Cut(Splitter::new(input, BINARY.framing, options.max_size), &BINARY, 0);
    }
    let input = input.into_text(options.reading.encoding);
    if is_binary(input.rest()) {
        return refused(ReadError::malformed(
            "found binary data, or text that is not UTF-8, whose encoding --encoding names",
        ));
    }
    open_text(input, name, options)
}

#[cfg(feature = "numpy")]
pub(super) fn open_arrays<'a>(
    file: impl Read + Seek + Send + 'static,
    name: &str,
    options: &ReadOptions,
) -> Games<'a> {
    let file = arrays::Window::new(file).map_err(ReadError::from);
    of_arrays(file.and_then(|file| arrays::of_file(file, options)), name, options)
}

#[cfg(feature = "numpy")]
pub(super) fn of_arrays<'a>(
    table: Result<arrays::Table<'a>, ReadError>,
    name: &str,
    options: &ReadOptions,
) -> Games<'a> {
    if let Some(format) = options.reading.format.filter(|&format| format != Format::Steps) {
        return refused(ReadError::malformed(format_args!("found arrays, expected {format}")));
    }
    let games = table.and_then(|table| {
        if table.has_no_rows() {
            return Ok(Box::new(std::iter::empty()) as Imported);
        }
        let detected = Detected::of_arrays(|| table.open(), options)?;
        Ok(detected.read(table.open(), name, options))
    });
    games.map_or_else(refused, |games| Games::Imported(Some(Format::Steps), games))
}

/// A few stray bytes are damage, which hides no other game.
fn is_binary(head: &[u8]) -> bool {
    const MOST_CONTROLS_IN_100: usize = 2;
    let start = &head[..head.len().min(1024)];
    let is_control = |byte: &&u8| **byte < b' ' && !b"\t\n\r\x0c\x1a\x1b\x1e".contains(byte);
    start.iter().filter(is_control).count() > 1 + start.len() * MOST_CONTROLS_IN_100 / 100
}

fn refused<'a>(error: ReadError) -> Games<'a> {
    Games::Imported(None, Box::new(std::iter::once((None, Err(error)))))
}

#[cfg_attr(not(feature = "importers"), expect(unused_mut, unused_variables))]
fn open_text<'a>(mut input: Input<'a>, name: &str, options: &ReadOptions) -> Games<'a> {
    #[cfg(feature = "importers")]
    match shape_of(&mut input, options) {
        Ok(TextLayout::Notebook) => {
            return open_notebook(input, name, options).unwrap_or_else(refused);
        }
        Ok(TextLayout::Steps(detected, syntax)) => {
            return Games::Imported(
                Some(Format::Steps),
                detected.read(syntax.open(input, options), name, options),
            );
        }
        Ok(TextLayout::Table(header)) => {
            return Games::Imported(Some(Format::Table), header.read(input, name, options));
        }
        Ok(TextLayout::Wrapped(games)) => return Games::Imported(Some(Format::Json), games),
        Ok(TextLayout::Plain) => {}
        Err(error) => return refused(error),
    }
    let start = GamesStart::of(input.rest());
    let head = input.rest().trim_ascii();
    let found = options.reading.format.map_or(start.decoder, decoders::decoder_of);
    let Some(decoder) = found.or(head.is_empty().then_some(&decoders::JSON)) else {
        let line = head.split(|byte| b"\r\n".contains(byte)).next().unwrap_or(head);
        let expected = "a replay, a table of games or a log of boards";
        let unknown =
            ReadError::malformed(format_args!("found {}, expected {expected}", quote(line)));
        return refused(tileproof_record::bytes::text(line).err().unwrap_or(unknown));
    };
    let framing = start.framing(decoder);
    let titles = start.titles.len();
    Games::Cut(Splitter::new(input, framing, options.max_size), decoder, titles)
}

/// How the games of a text are laid out.
#[cfg(feature = "importers")]
enum TextLayout {
    /// One after another, for a decoder.
    Plain,
    Wrapped(Imported<'static>),
    Table(table::Header),
    Steps(Box<Detected>, Syntax),
    Notebook,
}

#[cfg(feature = "importers")]
fn shape_of(input: &mut Input, options: &ReadOptions) -> Result<TextLayout, ReadError> {
    match options.reading.format {
        None | Some(Format::Steps) if notebook::recognises(input.rest()) => {
            return Ok(TextLayout::Notebook);
        }
        Some(Format::Steps) => {
            let (detected, syntax) = Detected::of_text(input, options)?;
            return Ok(TextLayout::Steps(detected.into(), syntax));
        }
        Some(Format::Table) => {
            return table::Header::find(input.rest(), options)?
                .map(TextLayout::Table)
                .ok_or_else(table::no_header);
        }
        Some(_) => return Ok(TextLayout::Plain),
        None => {}
    }
    let start = GamesStart::of(input.rest());
    let format = start.decoder.map(|decoder| decoder.format);
    // The original game's states are a step log if they follow from each other.
    let is_json = matches!(format, Some(Format::Json | Format::GameState));
    let may_have_header =
        format.is_none() || format == Some(Format::Token) && !start.titles.is_empty();
    let header = if may_have_header { table::Header::find(input.rest(), options)? } else { None };
    let has_games = match &header {
        Some(header) => header.has_games(),
        None => format.is_some() && (!is_json || json::is_our_json(start.games)),
    };
    // Boards with no moves that do not follow from each other may be a list of claims.
    let may_be_claims = is_json || header.is_some();
    let mut final_boards = None;
    if !has_games {
        match Detected::of_text(input, options) {
            Ok((detected, syntax)) if detected.is_of_final_boards() && may_be_claims => {
                final_boards = Some(TextLayout::Steps(detected.into(), syntax))
            }
            Ok((detected, syntax)) => return Ok(TextLayout::Steps(detected.into(), syntax)),
            Err(LayoutRefusal::NoBoards) => {}
            Err(LayoutRefusal::Unjoined { has_moves: false, .. }) if may_be_claims => {}
            Err(refusal) => return Err(refusal.into()),
        }
    }
    if let Some(header) = header {
        return Ok(TextLayout::Table(header));
    }
    // Our own keys are read as strictly as in any submission.
    if format == Some(Format::Json)
        && !has_games
        && let Some(games) = wrapped::games(input, options)
    {
        let mut games = games.peekable();
        let is_ours = games.peek().is_some_and(|(_, game)| game.is_ok());
        return Ok(final_boards
            .filter(|_| !is_ours)
            .unwrap_or(TextLayout::Wrapped(Box::new(games))));
    }
    Ok(final_boards.filter(|_| !is_first_game_readable(input.rest())).unwrap_or(TextLayout::Plain))
}

#[cfg(feature = "importers")]
fn is_first_game_readable(head: &[u8]) -> bool {
    let start = GamesStart::of(head);
    start.decoder.is_some_and(|decoder| {
        let mut games = Splitter::new(Input::new(start.games), start.framing(decoder), usize::MAX);
        games
            .next()
            .is_some_and(|first| first.bytes.and_then(|game| (decoder.decode)(game, "")).is_ok())
    })
}

/// A cell whose output is no log is passed over, if another cell has one.
#[cfg(feature = "importers")]
fn open_notebook<'a>(
    mut input: Input,
    name: &str,
    options: &ReadOptions,
) -> Result<Games<'a>, ReadError> {
    let file = input.peek(options.max_size.saturating_add(1));
    if file.len() > options.max_size {
        return Err(too_large("the notebook", options.max_size));
    }
    let mut cells = Vec::new();
    let mut refusal = None;
    for (cell, output) in
        (1..).zip(notebook::outputs(file)?).filter(|(_, output)| !output.is_empty())
    {
        let mut output = Input::new(output.as_bytes());
        match Detected::of_text(&mut output, options) {
            Ok((detected, syntax)) => {
                let games = detected.read(
                    syntax.open(output, options),
                    &format!("{name}, cell {cell}"),
                    options,
                );
                cells.push((cell, games.collect()));
            }
            Err(LayoutRefusal::NoBoards) => {}
            Err(other) => {
                refusal = refusal.or(Some(ReadError::from(other).at(format_args!("cell {cell}"))))
            }
        }
    }
    cells.retain(|(_, games): &(_, Vec<_>)| !games.is_empty());
    if cells.is_empty() {
        return Err(refusal.unwrap_or_else(|| {
            ReadError::malformed(
                "found a notebook, and no sequence of boards in the output of any cell",
            )
        }));
    }
    Ok(Games::Cells(cells.into_iter()))
}
