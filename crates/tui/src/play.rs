//! The screen on which a game is played.

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode::{self, Char};
use ratatui::style::Stylize;
use ratatui::text::Line;
use tileproof_core::Direction;
use tileproof_render::Colors;

use crate::layout::{ScreenLayout, figures, keys};
use crate::session::{Session, Store};
use crate::terminal::{KeyPress, Screen, show};

/// The most play that a crash or power cut can lose.
const AUTOSAVE: Duration = Duration::from_secs(2);

/// Lets the user play in the terminal until they quit or `stop` is set. A game is saved every few
/// seconds and before the next begins; the caller saves the last one, whatever is returned.
pub fn play(
    session: &mut Session,
    store: &mut dyn Store,
    colors: Colors,
    stop: &AtomicBool,
) -> io::Result<()> {
    show(&mut PlayScreen::new(session, store, colors), stop)
}

pub(crate) struct PlayScreen<'a> {
    session: &'a mut Session,
    store: &'a mut dyn Store,
    colors: Colors,
    /// How long there have been changes that are not saved.
    unsaved_for: Option<Duration>,
    save_error: Option<io::Error>,
}

impl<'a> PlayScreen<'a> {
    pub(crate) fn new(session: &'a mut Session, store: &'a mut dyn Store, colors: Colors) -> Self {
        Self { session, store, colors, unsaved_for: None, save_error: None }
    }

    fn banner(&self) -> Line<'static> {
        match &self.save_error {
            Some(error) => format!("Not saved: {error}").red().into(),
            None => self.session.news().unwrap_or_default().bold().yellow().into(),
        }
    }

    fn keys(&self) -> Line<'static> {
        keys(if self.session.game().is_over() {
            &[("n", "try again"), ("z", "undo last move"), ("q", "quit")]
        } else if self.session.is_paused() {
            &[("k", "keep going"), ("n", "new game"), ("z", "undo"), ("q", "quit")]
        } else {
            &[("arrows or wasd", "move"), ("z", "undo"), ("n", "new game"), ("q", "quit")]
        })
    }
}

impl Screen for PlayScreen<'_> {
    fn draw(&self, frame: &mut Frame) {
        let game = self.session.game();
        let best = self.store.best_score().max(self.session.best_score());
        let score = figures([
            ("score", game.score().to_string()),
            ("best", best.to_string()),
            ("moves", game.moves().len().to_string()),
        ]);
        let setting = format!("{}, seed {}", game.rules(), game.seed()).dim();
        ScreenLayout {
            header: vec![setting.into(), score],
            board: game.board(),
            spawned: self.session.spawned(),
            footer: vec![self.banner(), self.keys()],
            colors: self.colors,
        }
        .draw(frame);
    }

    fn press(&mut self, key: KeyPress) -> ControlFlow<()> {
        let changed = match key {
            KeyPress::Plain(KeyCode::Up | Char('w')) => self.session.play(Direction::Up),
            KeyPress::Plain(KeyCode::Left | Char('a')) => self.session.play(Direction::Left),
            KeyPress::Plain(KeyCode::Down | Char('s')) => self.session.play(Direction::Down),
            KeyPress::Plain(KeyCode::Right | Char('d')) => self.session.play(Direction::Right),
            KeyPress::Plain(KeyCode::Backspace | Char('z' | 'u')) | KeyPress::Control('z') => {
                self.session.undo()
            }
            KeyPress::Plain(KeyCode::Enter | Char('k')) => {
                self.session.keep_going();
                false
            }
            KeyPress::Plain(Char('n')) => {
                // A game that could not be saved stays, so that it is not lost.
                self.save_error = self.store.start_over(self.session).err();
                false
            }
            KeyPress::Plain(KeyCode::Esc | Char('q')) => return ControlFlow::Break(()),
            _ => false,
        };
        if changed {
            self.unsaved_for.get_or_insert_default();
        }
        ControlFlow::Continue(())
    }

    fn tick(&mut self, elapsed: Duration) -> bool {
        self.session.pass_time(elapsed);
        self.unsaved_for = self.unsaved_for.map(|time| time + elapsed);
        let is_due = self.unsaved_for.take_if(|time| *time >= AUTOSAVE).is_some();
        if is_due {
            self.save_error = self.store.save(self.session).err();
        }
        is_due
    }
}
