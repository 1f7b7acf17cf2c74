//! Play without a terminal: moves come in as lines, and boards go out as text.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use tileproof_record::{Action, Events, ReadError};
use tileproof_render::Diagram;

use crate::session::{Session, Store};

const MAX_LINE_BYTES: u64 = 1 << 20;
/// How soon `stop` is noticed while no line comes.
const POLL: Duration = Duration::from_millis(50);

/// Plays the moves in `input`, and prints the board after each line, until the input ends, says
/// `q`, or `stop` is set. Returns the number of lines that it could not read.
///
/// The caller saves the last game, whatever is returned.
pub fn play_lines(
    session: &mut Session,
    store: &mut dyn Store,
    input: impl Read + Send + 'static,
    output: &mut dyn Write,
    stop: &AtomicBool,
) -> io::Result<u64> {
    let mut game = LineGame { session, store, output, keys: MoveKeys::default(), refused: 0 };
    writeln!(game.output, "Type u, d, l or r to move, z to undo, n for a new game, q to quit.")?;
    game.print_opening()?;
    let lines = read_lines(input);
    let mut last_line = Instant::now();
    while !stop.load(Ordering::Relaxed) {
        let line = match lines.recv_timeout(POLL) {
            Ok(line) => line?,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        game.session.pass_time(last_line.elapsed());
        last_line = Instant::now();
        if game.obey(line.trim_start_matches('\u{feff}').trim())?.is_break() {
            break;
        }
    }
    Ok(game.refused)
}

/// Reads on a thread of its own, so that a signal is noticed while no line comes.
fn read_lines(input: impl Read + Send + 'static) -> Receiver<io::Result<String>> {
    let (sender, receiver) = mpsc::sync_channel(0);
    let mut input = BufReader::new(input);
    std::thread::spawn(move || {
        loop {
            let mut bytes = Vec::new();
            let line = match input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
                Ok(0) => break,
                Ok(length) if length as u64 == MAX_LINE_BYTES => {
                    Err(io::Error::other("found a line of 1 MiB or more, expected a few moves"))
                }
                Ok(_) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
                Err(error) => Err(error),
            };
            if sender.send(line).is_err() {
                break;
            }
        }
    });
    receiver
}

/// Remembers across lines whether `d` is down, as in UDLR, or right, as in WASD.
#[derive(Default)]
struct MoveKeys {
    wasd: bool,
    has_seen_d: bool,
}

impl MoveKeys {
    /// The line's entries, and whether it changes what an earlier `d` meant.
    fn read(&mut self, line: &str) -> Result<(Vec<Action>, bool), ReadError> {
        let mut found = actions(line)?;
        let letters: String = line.to_lowercase().matches(char::is_alphabetic).collect();
        let is_made_of = |alphabet: &str| letters.chars().all(|letter| alphabet.contains(letter));
        let was_wasd = self.wasd;
        match (is_made_of("wasdz"), is_made_of("udlrz")) {
            // Words, such as `down`, say nothing of the letters.
            (false, false) => return Ok((found, false)),
            (true, false) => self.wasd = true,
            (false, true) => self.wasd = false,
            // A `w` in front makes the parser read the line as WASD.
            (true, true) if self.wasd && letters.contains('d') => {
                found = actions(&format!("w {line}"))?.split_off(1);
            }
            (true, true) => {}
        }
        let changed = self.wasd != was_wasd && self.has_seen_d;
        self.has_seen_d |= letters.contains('d');
        Ok((found, changed))
    }
}

fn actions(line: &str) -> Result<Vec<Action>, ReadError> {
    Ok(line.parse::<Events>()?.iter().map(|event| event.action).collect())
}

struct LineGame<'a> {
    session: &'a mut Session,
    store: &'a mut dyn Store,
    output: &'a mut dyn Write,
    keys: MoveKeys,
    refused: u64,
}

impl LineGame<'_> {
    fn obey(&mut self, line: &str) -> io::Result<ControlFlow<()>> {
        match line.to_lowercase().as_str() {
            "" => {}
            "q" | "quit" | "exit" => return Ok(ControlFlow::Break(())),
            "n" | "new" | "new game" => {
                self.store.start_over(self.session)?;
                self.print_opening()?;
            }
            "k" | "keep going" => {
                self.session.keep_going();
                self.print_board()?;
            }
            _ => self.play(line)?,
        }
        Ok(ControlFlow::Continue(()))
    }

    fn play(&mut self, line: &str) -> io::Result<()> {
        let (actions, d_changed) = match self.keys.read(line) {
            Ok(read) => read,
            Err(error) => {
                self.refused += 1;
                return writeln!(self.output, "\nLine not played: {error}");
            }
        };
        if d_changed {
            let [now, before] = if self.keys.wasd { ["right", "down"] } else { ["down", "right"] };
            writeln!(self.output, "\nFrom here on d is {now}. Until now it was {before}.")?;
        }
        let mut idle = 0;
        for action in actions {
            let counted = match action {
                Action::Move(direction) => self.session.play(direction),
                _ => self.session.undo(),
            };
            idle += usize::from(!counted);
        }
        self.print_board()?;
        match idle {
            0 => Ok(()),
            1 => writeln!(self.output, "1 move did nothing."),
            _ => writeln!(self.output, "{idle} moves did nothing."),
        }
    }

    fn print_opening(&mut self) -> io::Result<()> {
        let game = self.session.game();
        writeln!(self.output, "{}, seed {}", game.rules(), game.seed())?;
        self.print_board()
    }

    fn print_board(&mut self) -> io::Result<()> {
        let game = self.session.game();
        let best = self.store.best_score().max(self.session.best_score());
        let moves = game.moves().len();
        let score = game.score();
        writeln!(self.output, "\nmove {moves}, score {score}, best {best}")?;
        write!(self.output, "{}", Diagram::board(game.board()).ascii())?;
        if let Some(news) = self.session.news() {
            let choice = if game.is_over() { "z to undo the last move" } else { "k to keep going" };
            writeln!(self.output, "{news}\nType {choice}, or n for a new game.")?;
        }
        self.output.flush()
    }
}
