//! The screen on which a replay is watched.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{fmt, io};

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode::{self, Char};
use ratatui::style::Stylize;
use ratatui::text::Line;
use tileproof_core::{Tile, ValueError};
use tileproof_render::{Colors, Diagram};
use tileproof_verify::{History, Problem, Step, Verdict};

use crate::layout::{ScreenLayout, figures, keys};
use crate::terminal::{KeyPress, Screen, show};
use crate::timeline::{Moment, Timeline};

/// Moves a second.
const SPEEDS: [u32; 10] = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000];
const BAR_WIDTH: usize = 42;
const MOVES_A_PAGE: isize = 100;
/// Enough for any tile, and too few to overflow.
const MAX_DIGITS: usize = 15;

/// A place in a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// The board after this many moves.
    Move(usize),
    /// The first board with this tile or a larger one.
    Tile(Tile),
    /// The board on which the first faulty move was made; the last board if only a claim is false.
    Fault,
}

/// Why a replay has no such [`Target`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SeekError {
    /// The game is shorter.
    #[error("there is no move {0}: the game has {1}")]
    Move(usize, usize),
    /// The tile was never made.
    #[error("the game never reaches {0}")]
    Tile(Tile),
    /// Nothing is wrong with the game.
    #[error("the game has no fault")]
    Fault,
    /// What was typed is not a tile.
    #[error(transparent)]
    Value(#[from] ValueError),
}

/// What the number being typed is for.
#[derive(Clone, Copy)]
enum Question {
    Move,
    Tile,
}

/// Steps through a replay, legal or not. It displays as its current board in plain text.
pub struct Viewer<'a> {
    timeline: Timeline<'a>,
    title: String,
    fault: Option<(usize, &'a Problem)>,
    now: Moment,
    is_playing: bool,
    speed: u32,
    /// The part of a move that has passed since the last whole one.
    progress: f64,
    prompt: Option<(Question, String)>,
    seek_error: Option<SeekError>,
    colors: Colors,
}

impl<'a> Viewer<'a> {
    /// A viewer, paused at the opening, that plays `speed` moves a second.
    pub fn new(history: &'a History, verdict: &'a Verdict, speed: u32, colors: Colors) -> Self {
        let timeline = Timeline::new(history);
        let false_claim = verdict.problems().first().map(|problem| {
            let is_earlier =
                |step: &Step| problem.move_number().is_none_or(|entry| step.entry < entry);
            (history.steps().take_while(is_earlier).count(), problem)
        });
        let source = verdict.source().map_or_else(|| "replay".into(), ToString::to_string);
        let player = verdict.player().map_or_else(String::new, |name| format!(" by {name}"));
        Self {
            title: format!("{}: {source}{player}", verdict.status()),
            fault: history.first_fault().or(false_claim),
            now: timeline.at(0),
            timeline,
            is_playing: false,
            speed,
            progress: 0.0,
            prompt: None,
            seek_error: None,
            colors,
        }
    }

    /// Goes to `target`, and pauses there.
    pub fn seek(&mut self, target: Target) -> Result<(), SeekError> {
        let moves = self.timeline.moves();
        self.pause_at(match target {
            Target::Move(number) if number > moves => return Err(SeekError::Move(number, moves)),
            Target::Move(number) => number,
            Target::Tile(tile) => self.timeline.first_with(tile).ok_or(SeekError::Tile(tile))?,
            Target::Fault => self.fault.ok_or(SeekError::Fault)?.0,
        });
        Ok(())
    }

    /// Takes over the terminal until the user quits or `stop` is set.
    pub fn show(&mut self, stop: &AtomicBool) -> io::Result<()> {
        show(self, stop)
    }

    fn pause_at(&mut self, number: usize) {
        self.now = self.timeline.at(number);
        self.is_playing = false;
        self.progress = 0.0;
    }

    fn step(&mut self, moves: isize) {
        self.pause_at(self.now.number.saturating_add_signed(moves));
    }

    fn play_or_pause(&mut self) {
        let was_playing = self.is_playing;
        self.pause_at(if self.now.number == self.timeline.moves() { 0 } else { self.now.number });
        self.is_playing = !was_playing;
    }

    fn type_key(
        &mut self,
        question: Question,
        mut digits: String,
        key: KeyCode,
    ) -> Result<(), SeekError> {
        match key {
            Char(digit @ '0'..='9') if digits.len() < MAX_DIGITS => digits.push(digit),
            KeyCode::Backspace => drop(digits.pop()),
            KeyCode::Esc | Char('q') => return Ok(()),
            KeyCode::Enter => {
                return match (question, digits.parse::<u64>()) {
                    (Question::Move, Ok(number)) => self.seek(Target::Move(number as usize)),
                    (Question::Tile, Ok(value)) => {
                        self.seek(Target::Tile(Tile::from_value(value)?))
                    }
                    (_, Err(_)) => Ok(()),
                };
            }
            _ => {}
        }
        self.prompt = Some((question, digits));
        Ok(())
    }

    fn command(&mut self, key: KeyCode) -> Result<(), SeekError> {
        match key {
            Char(' ' | 'p') => self.play_or_pause(),
            KeyCode::Right | Char('l' | 'd') => self.step(1),
            KeyCode::Left | Char('h' | 'a') => self.step(-1),
            KeyCode::PageDown => self.step(MOVES_A_PAGE),
            KeyCode::PageUp => self.step(-MOVES_A_PAGE),
            KeyCode::Home => self.pause_at(0),
            KeyCode::End => self.pause_at(usize::MAX),
            KeyCode::Up | Char('+' | '=') => {
                self.speed = SPEEDS.into_iter().find(|&s| s > self.speed).unwrap_or(self.speed);
            }
            KeyCode::Down | Char('-') => {
                self.speed = SPEEDS.into_iter().rfind(|&s| s < self.speed).unwrap_or(self.speed);
            }
            Char('g') => self.prompt = Some((Question::Move, String::new())),
            Char('t') => self.prompt = Some((Question::Tile, String::new())),
            Char('w') => self.seek(Target::Tile(Tile::WINNING))?,
            Char('f') => self.seek(Target::Fault)?,
            _ => {}
        }
        Ok(())
    }

    fn figures(&self) -> Vec<(&'static str, String)> {
        let Moment { number, score, direction, millis, .. } = self.now;
        let direction = direction.map_or_else(String::new, |direction| format!(" ({direction})"));
        let place = format!("{number} of {}{direction}", self.timeline.moves());
        let time =
            millis.map(|ms| format!("{}:{:02}.{}", ms / 60_000, ms / 1000 % 60, ms / 100 % 10));
        let always = [("move", place), ("score", score.to_string())];
        always.into_iter().chain(time.map(|time| ("time", time))).collect()
    }

    /// The first fault, while the board before or after it is shown.
    fn fault_here(&self) -> Option<&Problem> {
        self.fault.filter(|&(at, _)| (at..=at + 1).contains(&self.now.number)).map(|fault| fault.1)
    }

    /// Two lines under the board: a question, a complaint or a fault, else the place in the game.
    fn status(&self, width: u16) -> [Line<'static>; 2] {
        let complaint = self.seek_error.as_ref().map(ToString::to_string);
        match (&self.prompt, complaint.or(self.fault_here().map(ToString::to_string))) {
            (Some((question, digits)), _) => {
                let wanted = if let Question::Move = question { "move" } else { "tile" };
                [
                    format!("Go to {wanted}: {digits}_").bold().into(),
                    keys(&[("enter", "go"), ("esc", "cancel")]),
                ]
            }
            (None, Some(message)) => {
                in_two_lines(&message, width.into()).map(|line| line.to_owned().red().into())
            }
            (None, None) => {
                let filled = BAR_WIDTH * self.now.number / self.timeline.moves().max(1);
                let bar = ["━".repeat(filled).bold(), "─".repeat(BAR_WIDTH - filled).dim()];
                let state = if self.is_playing { "playing" } else { "paused" };
                [
                    Line::from_iter(bar),
                    format!("{state}, {} moves a second", self.speed).dim().into(),
                ]
            }
        }
    }
}

/// Breaks a text that is wider than `width` at the last space that fits.
fn in_two_lines(text: &str, width: usize) -> [&str; 2] {
    let spaces = text.match_indices(' ').map(|(at, _)| at);
    match spaces.take_while(|&at| at <= width).last() {
        Some(cut) if text.len() > width => text.split_at(cut).into(),
        _ => [text, ""],
    }
}

impl Screen for Viewer<'_> {
    fn draw(&self, frame: &mut Frame) {
        let help = [
            keys(&[
                ("space", "play"),
                ("←→", "step"),
                ("↑↓", "speed"),
                ("pgup pgdn home end", "skip"),
            ]),
            keys(&[
                ("g", "go to move"),
                ("t", "to tile"),
                ("w", "to 2048"),
                ("f", "to fault"),
                ("q", "quit"),
            ]),
        ];
        ScreenLayout {
            header: vec![self.title.as_str().dim().into(), figures(self.figures())],
            board: &self.now.board,
            spawned: self.now.spawned,
            footer: [self.status(frame.area().width), help].concat(),
            colors: self.colors,
        }
        .draw(frame);
    }

    fn press(&mut self, key: KeyPress) -> ControlFlow<()> {
        let KeyPress::Plain(key) = key else { return ControlFlow::Continue(()) };
        let outcome = match self.prompt.take() {
            Some((question, digits)) => self.type_key(question, digits, key),
            None if matches!(key, KeyCode::Esc | Char('q')) => return ControlFlow::Break(()),
            None => self.command(key),
        };
        self.seek_error = outcome.err();
        ControlFlow::Continue(())
    }

    fn tick(&mut self, elapsed: Duration) -> bool {
        if !self.is_playing {
            return false;
        }
        self.progress += elapsed.as_secs_f64() * f64::from(self.speed);
        let moves = self.progress as usize;
        self.progress = self.progress.fract();
        // Playing stops at a fault that lies ahead, so that it is not missed.
        let ahead = self.fault.map(|(at, _)| at).filter(|&at| at > self.now.number);
        let stop = ahead.unwrap_or(self.timeline.moves());
        self.now = self.timeline.at(stop.min(self.now.number + moves));
        self.is_playing = self.now.number < stop;
        moves > 0 || !self.is_playing
    }
}

impl fmt::Display for Viewer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures = self.figures().into_iter().map(|(label, figure)| format!("{label} {figure}"));
        writeln!(f, "{}", figures.collect::<Vec<_>>().join(", "))?;
        f.write_str(&Diagram::board(self.now.board).ascii())?;
        self.fault_here().map_or(Ok(()), |fault| writeln!(f, "{fault}"))
    }
}
