//! Where one game of a step log ends and the next begins, and how much one may hold.

use tileproof_core::{Board, RuleSet, Rules};
use tileproof_logs::Reader;
use tileproof_verify::{Policy, Verdict, Verifier};

use crate::common::{Turn, codes, game_under, judge, nested, read_from, turns, validity};

fn row(board: &Board, action: impl std::fmt::Display, more: &str) -> String {
    format!("{{\"board\": {}, \"move\": \"{action}\"{more}}}\n", nested(board))
}

/// A row for each move, with the board before it.
fn rows(turns: &[Turn], more: impl Fn(&Turn) -> String) -> String {
    turns.iter().map(|turn| row(&turn.before, turn.direction, &more(turn))).collect()
}

fn plain(turns: &[Turn]) -> String {
    rows(turns, |_| String::new())
}

#[test]
fn another_size_begins_another_game() {
    let small = game_under(Rules::new(RuleSet::Classic, "3x3".parse().unwrap()), 1).1;
    let verdicts = read_from(plain(&turns(1)[..40]) + &plain(&small));
    assert!(verdicts.iter().all(Verdict::is_valid), "{}", verdicts[0]);
    assert_eq!(verdicts[1].rules().unwrap().size(), small[0].before.size());
}

#[test]
fn a_board_that_loses_its_tiles_is_a_fault_unless_a_new_game_explains_it() {
    let first = turns(1);
    let second = turns(2);
    assert_eq!(validity(plain(&first[..60]) + &plain(&second)), [true, true]);
    assert_eq!(validity(plain(&first[..60]) + &plain(&second[30..])), [false]);
}

#[test]
fn a_cleared_board_is_passed_over_only_after_the_end() {
    let game = turns(1);
    let last = game[game.len() - 1].after;
    let cleared = row(&Board::empty(last.size()), "", "");
    assert_eq!(validity(plain(&game) + &row(&last, "", "") + &cleared), [true]);
    assert!(validity(plain(&game[..60]) + &cleared).contains(&false));
}

#[test]
fn fields_past_those_that_are_named_are_counted() {
    let names = ('a'..='f').flat_map(|one| ('a'..='f').map(move |two| format!("note_{one}{two}")));
    let fields = String::from_iter(names.map(|name| format!(r#", "{name}": "x""#)));
    let verdict = judge(rows(&turns(1), |_| fields.clone()));
    assert_eq!(verdict.unchecked()[32..], ["4 more"]);
}

#[test]
fn a_game_that_is_too_long_is_refused_and_never_judged_in_part() {
    let game = turns(1);
    let stalled = row(&game[0].before, game[0].direction, "").repeat(3000);
    let mut options = Policy::default().read_options();
    options.max_size = 1 << 17;
    let log = plain(&game) + &stalled;
    let entries = Vec::from_iter(Reader::new(log.as_bytes(), "log", &options).entries());
    assert_eq!(codes(&Verifier::default().verify_batch(&entries)[1]), ["over_limit"]);
}

#[test]
fn a_plane_of_a_one_hot_board_holds_only_0_or_1() {
    let log = |hot_at_20: u8| {
        let line = |turn: &Turn| {
            let hot = if turn.number == 20 { hot_at_20 } else { 1 };
            let planes =
                |&cell: &u8| Vec::from_iter((0..16).map(|plane| hot * u8::from(plane == cell)));
            let cells = Vec::from_iter(turn.before.exponents().iter().map(planes));
            format!(
                "{{\"obs\": {:?}, \"action\": \"{}\"}}\n",
                Vec::from_iter(cells.chunks(4)),
                turn.direction
            )
        };
        String::from_iter(turns(1).iter().map(line))
    };
    assert_eq!(validity(log(1)), [true]);
    assert!(validity(log(2)).contains(&false));
}

#[test]
fn a_second_field_of_moves_must_agree_with_the_first() {
    let with_key_at = |wrong| {
        judge(rows(&turns(1), |turn| {
            let shift = u8::from(turn.number == wrong);
            format!(r#", "action": {}"#, (turn.direction as u8 + shift) % 4)
        }))
    };
    assert!(with_key_at(0).is_valid() && with_key_at(0).unchecked().is_empty());
    let verdict = with_key_at(50);
    assert!(!verdict.is_valid() && verdict.to_string().contains("other field"), "{verdict}");
}
