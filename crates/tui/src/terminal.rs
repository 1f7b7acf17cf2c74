//! Runs a screen in the terminal, and always gives the terminal back.

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};

/// How often a screen gets to act when no key is pressed.
const TICK: Duration = Duration::from_millis(30);

/// A key, with letters in lower case so that Caps Lock does no harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeyPress {
    Plain(KeyCode),
    Control(char),
}

impl From<KeyEvent> for KeyPress {
    fn from(event: KeyEvent) -> Self {
        match event.code {
            KeyCode::Char(letter) if event.modifiers.contains(KeyModifiers::CONTROL) => {
                Self::Control(letter.to_ascii_lowercase())
            }
            KeyCode::Char(letter) => Self::Plain(KeyCode::Char(letter.to_ascii_lowercase())),
            code => Self::Plain(code),
        }
    }
}

pub(crate) trait Screen {
    fn draw(&self, frame: &mut Frame);

    /// Acts on a key, or breaks to leave the screen.
    fn press(&mut self, key: KeyPress) -> ControlFlow<()>;

    /// Lets `elapsed` pass, and returns whether the screen has changed.
    fn tick(&mut self, elapsed: Duration) -> bool;
}

/// Leaves raw mode on every way out. ratatui's panic hook does the same before a panic prints.
struct Restore;

impl Drop for Restore {
    fn drop(&mut self) {
        // After a hang-up there is no terminal to restore, or to complain to.
        ratatui::try_restore().ok();
    }
}

/// Shows `screen` until it is left, Ctrl-C is pressed or `stop` is set.
pub(crate) fn show(screen: &mut impl Screen, stop: &AtomicBool) -> io::Result<()> {
    let _restore = Restore;
    let mut terminal = ratatui::try_init()?;
    let outcome = run(screen, stop, &mut terminal);
    if terminal.show_cursor().is_err() {
        // Dropping it would try again, report the failure to the same dead terminal, and panic.
        std::mem::forget(terminal);
    }
    outcome
}

/// Yields each event, and nothing after a [`TICK`] without one. It reads on a thread of its own,
/// because crossterm's poll never returns after a hang-up, and the game must still be saved.
fn read_events() -> Receiver<io::Result<Option<Event>>> {
    let (sender, receiver) = mpsc::sync_channel(0);
    let next = || event::poll(TICK)?.then(event::read).transpose();
    std::thread::spawn(move || while sender.send(next()).is_ok() {});
    receiver
}

fn run(
    screen: &mut impl Screen,
    stop: &AtomicBool,
    terminal: &mut ratatui::DefaultTerminal,
) -> io::Result<()> {
    let events = read_events();
    let mut last_tick = Instant::now();
    let mut changed = true;
    while !stop.load(Ordering::Relaxed) {
        if changed {
            terminal.draw(|frame| screen.draw(frame))?;
        }
        let event = events.recv_timeout(2 * TICK).unwrap_or(Ok(None))?;
        let now = Instant::now();
        changed = screen.tick(now - last_tick) || event.is_some();
        last_tick = now;
        if let Some(Event::Key(event)) = event
            && !event.is_release()
        {
            let key = KeyPress::from(event);
            if key == KeyPress::Control('c') || screen.press(key).is_break() {
                break;
            }
        }
    }
    Ok(())
}
