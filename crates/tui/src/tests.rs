//! Both screens, driven by keys and drawn to a terminal in memory.

use std::io;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use insta::assert_snapshot;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{KeyCode, KeyEvent};
use ratatui::style::Color;
use tileproof_analysis::Strategy;
use tileproof_core::{Game, RuleSet, Rules};
use tileproof_record::Replay;
use tileproof_render::{Colors, palette};
use tileproof_verify::{History, Verifier};

use crate::play::PlayScreen;
use crate::terminal::{KeyPress, Screen};
use crate::{Session, Store, Viewer, play_lines};

#[derive(Default)]
struct Memory {
    saves: Vec<Replay>,
    is_full: bool,
}

impl Store for Memory {
    fn best_score(&self) -> u64 {
        self.saves.iter().filter_map(|replay| replay.claims.score).max().unwrap_or(0)
    }

    fn save(&mut self, session: &Session) -> io::Result<()> {
        if self.is_full {
            return Err(io::Error::other("the disk is full"));
        }
        self.saves.push(session.replay());
        Ok(())
    }

    fn start_over(&mut self, session: &mut Session) -> io::Result<()> {
        self.save(session)?;
        *session = new_session();
        Ok(())
    }
}

fn new_session() -> Session {
    Session::new(Rules::default(), 42.into(), None)
}

/// A session one move before the end of `game`, and the key of that move.
fn before_last_move(mut game: Game) -> (Session, &'static str) {
    let key = ["w", "d", "s", "a"][game.undo().unwrap() as usize];
    (Session::resume(Replay::from(&game)).unwrap(), key)
}

fn lost_game() -> Game {
    Strategy::Routine.play(Rules::default(), 1.into(), usize::MAX)
}

/// A game whose last move made 2048.
fn won_game() -> Game {
    let long = Strategy::Expectimax { depth: 2 }.play(Rules::default(), 1.into(), 1100);
    let mut game = Game::new(long.rules(), long.seed().clone());
    long.moves().iter().find(|&&direction| game.play(direction).is_ok() && game.is_won()).unwrap();
    game
}

/// Presses each character's key; `>` and `<` are the right and left arrows.
fn press(screen: &mut impl Screen, keys: &str) {
    for key in keys.chars() {
        let code = match key {
            '\n' => KeyCode::Enter,
            '>' => KeyCode::Right,
            '<' => KeyCode::Left,
            _ => KeyCode::Char(key),
        };
        assert!(screen.press(KeyEvent::from(code).into()).is_continue());
    }
}

fn drawn_at(screen: &impl Screen, width: u16, height: u16) -> TestBackend {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| screen.draw(frame)).unwrap();
    terminal.backend().clone()
}

fn drawn(screen: &impl Screen) -> String {
    drawn_at(screen, 80, 24).to_string()
}

fn watching(replay: &Replay, act: impl FnOnce(&mut Viewer)) {
    let history = History::of(replay).unwrap();
    let verdict = Verifier::default().verify(replay);
    act(&mut Viewer::new(&history, &verdict, 10, Colors::Rgb));
}

fn typed(session: &mut Session, lines: &'static str) -> (u64, String) {
    let mut output = Vec::new();
    let stop = AtomicBool::new(false);
    let refused = play_lines(session, &mut Memory::default(), lines.as_bytes(), &mut output, &stop);
    (refused.unwrap(), String::from_utf8(output).unwrap())
}

#[test]
fn arrows_and_wasd_move_and_the_log_keeps_times_and_undos() {
    let mut session = new_session();
    let mut store = Memory::default();
    let mut screen = PlayScreen::new(&mut session, &mut store, Colors::Rgb);
    screen.tick(Duration::from_millis(120));
    press(&mut screen, "zws<Swz>");
    assert_snapshot!(drawn(&screen));
    let json = session.replay().to_json().unwrap();
    assert!(json.contains(r#""moves":"DLDUZR""#) && json.contains(r#""times":[120,0,"#), "{json}");
    assert!(Verifier::default().verify_submission(json.as_bytes()).is_valid());
}

#[test]
fn a_lost_game_offers_undo_and_a_new_game_keeps_the_best_score() {
    let (mut session, last) = before_last_move(lost_game());
    let mut store = Memory::default();
    let mut screen = PlayScreen::new(&mut session, &mut store, Colors::Rgb);
    let before = drawn(&screen);
    press(&mut screen, last);
    assert_snapshot!(drawn(&screen));
    assert!(screen.press(KeyPress::Control('z')).is_continue());
    assert_eq!(
        drawn(&screen).lines().skip(4).collect::<String>(),
        before.lines().skip(4).collect::<String>()
    );
    press(&mut screen, &format!("{last}n"));
    assert!(drawn(&screen).contains(&format!("score 0   best {}", lost_game().score())));
}

#[test]
fn swipes_do_nothing_at_2048_until_the_player_keeps_going() {
    let (mut session, last) = before_last_move(won_game());
    let mut store = Memory::default();
    let mut screen = PlayScreen::new(&mut session, &mut store, Colors::Rgb);
    press(&mut screen, &format!("k{last}"));
    let paused = drawn(&screen);
    assert_snapshot!(paused);
    press(&mut screen, "wasd");
    assert_eq!(drawn(&screen), paused);
    press(&mut screen, "kwasd");
    assert!(!drawn(&screen).contains("You made"));
    assert!(session.game().moves().len() > won_game().moves().len());
}

#[test]
fn a_game_is_saved_after_a_while_and_kept_if_it_cannot_be() {
    let mut session = new_session();
    let mut store = Memory::default();
    let mut screen = PlayScreen::new(&mut session, &mut store, Colors::Rgb);
    press(&mut screen, "s");
    assert_eq!(
        [1, 1, 9].map(|seconds| screen.tick(Duration::from_secs(seconds))),
        [false, true, false]
    );
    assert_eq!(store.saves.len(), 1);

    store.is_full = true;
    let mut screen = PlayScreen::new(&mut session, &mut store, Colors::Rgb);
    press(&mut screen, "n");
    assert!(drawn(&screen).contains("Not saved: the disk is full"));
    assert_eq!(session.game().moves().len(), 1);
}

#[test]
fn the_board_shrinks_to_fit_any_window() {
    let rules = Rules::new(RuleSet::Tutorial, "8x8".parse().unwrap());
    let mut session = Session::new(rules, 1.into(), None);
    let mut store = Memory::default();
    let screen = PlayScreen::new(&mut session, &mut store, Colors::None);
    assert_snapshot!(
        [(80, 24), (60, 12), (24, 4)].map(|(w, h)| drawn_at(&screen, w, h).to_string()).join("\n")
    );
    for (width, height) in (0..40).flat_map(|width| (0..16).map(move |height| (width, height))) {
        assert!(
            drawn_at(&screen, width, height).buffer().content.iter().all(|c| c.bg == Color::Reset)
        );
    }
}

#[test]
fn tiles_have_the_palettes_colours() {
    watching(&Replay::from(&lost_game()), |viewer| {
        let palette::Rgb(red, green, blue) = palette::Theme::Dark.fill(tileproof_core::Tile::TWO);
        let screen = drawn_at(viewer, 80, 24);
        assert!(
            screen
                .buffer()
                .content
                .iter()
                .any(|c| c.symbol() == "2" && c.bg == Color::Rgb(red, green, blue))
        );
    });
}

#[test]
fn lines_are_played_and_a_bad_one_is_refused_whole() {
    let mut session = new_session();
    let (refused, output) = typed(&mut session, "\u{feff}d\r\n\nLEFT\nd r x\nd r\nz\nl l\nq\nu\n");
    assert_eq!(refused, 1);
    assert_snapshot!(output);
}

#[test]
fn d_is_right_once_a_wasd_key_is_typed() {
    let mut session = new_session();
    let (_, output) = typed(&mut session, "s\na\ndown\nd\n");
    assert_eq!(session.game().board().to_string(), ". . . 2 / . . 2 . / . . . 4 / . . . 4");
    assert!(!output.contains("From here on"));
    assert!(
        typed(&mut session, "d\nw\n").1.contains("From here on d is right. Until now it was down.")
    );
}

#[test]
fn the_viewer_steps_jumps_and_plays() {
    let game = won_game();
    watching(&Replay::from(&game), |viewer| {
        let mut after = |keys: &str, millis| {
            press(viewer, keys);
            viewer.tick(Duration::from_millis(millis));
            viewer.to_string().split(' ').nth(1).unwrap().parse::<usize>().unwrap()
        };
        assert_eq!(after("<>>><", 1000), 2);
        assert_eq!(after("g500\n", 0), 500);
        assert_eq!(after(" ", 1050), 510);
        assert_eq!(after("++", 1000), 560);
        assert_eq!(after(" ", 1000), 560);
        assert_eq!(after("w", 0), game.moves().len());
        assert_eq!(after(" ", 100), 5);
        assert_eq!(after("", 1_000_000), game.moves().len());
        press(viewer, "t512\n");
        assert_snapshot!(drawn(viewer));
        for (keys, complaint) in [
            ("t4096\n", "the game never reaches 4096"),
            ("t100\n", "found 100, expected a tile"),
            ("g99999\n", "there is no move 99999"),
            ("f", "the game has no fault"),
            ("g12", "Go to move: 12_"),
        ] {
            press(viewer, keys);
            assert!(drawn(viewer).contains(complaint), "{complaint}");
        }
    });
}

#[test]
fn the_viewer_stops_at_a_fault_and_shows_names_as_text() {
    let log = r#"{"player": "a\u001b[2Jb", "moves": "DLD", "times": [900, 61000, 5],
        "spawns": [[0, 0, 2], [0, 1, 2], [0, 0, 2], [1, 1, 2], [3, 0, 2]]}"#;
    watching(&log.parse().unwrap(), |viewer| {
        press(viewer, " ");
        viewer.tick(Duration::from_secs(60));
        let stopped = drawn(viewer);
        assert!(!stopped.contains('\x1b'));
        assert_snapshot!(stopped);
        press(viewer, "<<f");
        assert_eq!(drawn(viewer), stopped);
    });
    watching(&r#"{"seed": "42", "moves": "DLDR", "score": 80}"#.parse().unwrap(), |viewer| {
        press(viewer, "f");
        assert!(viewer.to_string().starts_with("move 4 of 4") && viewer.to_string().contains("80"));
    });
}
