//! What stands between games is held against a game only if it is about that game.

use tileproof_verify::Verdict;

use crate::common::{Turn, codes, judge, nested, read_from, turns};

fn step(game: u64, turn: &Turn) -> String {
    let before = nested(&turn.before);
    let after = nested(&turn.after);
    let Turn { direction, score, over, .. } = turn;
    format!(
        r#"{{"game": {game}, "board": {before}, "move": "{direction}", "next_board": {after}, "score": {score}, "done": {over}}}"#
    ) + "\n"
}

/// Two games, each between the lines that `around` makes of its number and its score.
fn two_games(around: impl Fn(u64, u64) -> [String; 2]) -> String {
    String::from_iter([1, 2].map(|game| {
        let turns = turns(game);
        let [heading, closing] = around(game, turns[turns.len() - 1].score);
        let steps = String::from_iter(turns.iter().map(|turn| step(game, turn)));
        format!("{heading}\n{steps}{closing}\n")
    }))
}

fn all_codes(log: &str) -> Vec<String> {
    read_from(log).iter().map(|verdict| codes(verdict).join(" ")).collect()
}

fn lists(verdict: &Verdict, field: &str) -> bool {
    verdict.unchecked().iter().any(|name| name == field)
}

#[test]
fn a_heading_is_no_claim_about_the_game_before_it() {
    let opening = two_games(|_, _| [r#"{"event": "new", "score": 0}"#.into(), String::new()]);
    assert_eq!(all_codes(&opening), ["", ""]);
    let own = |game, score| [format!(r#"{{"game": {game}, "score": {score}}}"#), String::new()];
    assert_eq!(all_codes(&two_games(own)), ["", ""]);
    assert!(lists(&read_from(two_games(own))[0], "score"));
}

#[test]
fn a_summary_is_unchecked_and_a_closing_line_is_checked() {
    let closed =
        |added| two_games(|_, score| [String::new(), format!(r#"{{"score": {}}}"#, score + added)]);
    let summed = closed(0) + "{\"games\": 2, \"score\": 77776}\n";
    assert_eq!(all_codes(&summed), ["", ""]);
    assert!(lists(&read_from(&summed)[1], "score"));
    assert_eq!(all_codes(&closed(4)), ["score_mismatch", "score_mismatch"]);
}

#[test]
fn the_name_of_a_logger_is_no_part_of_a_field() {
    let mut turns = turns(1);
    turns[7].over = true;
    let log = String::from_iter(turns.iter().map(|turn| format!("INFO:root:{}", step(1, turn))));
    assert_eq!(all_codes(&log), ["game_over_early"]);
}

#[test]
fn the_value_of_a_search_is_no_score() {
    let lines = |turn: &Turn| {
        let Turn { direction, score, after, .. } = turn;
        format!("Best move: {direction} (score: 15.25)\nBoard: {}\nScore: {score}\n", nested(after))
    };
    let turns = turns(1);
    let opening = format!("Board: {}\nScore: 0\n", nested(&turns[0].before));
    let verdict = judge(opening + &String::from_iter(turns.iter().map(lines)));
    assert!(verdict.is_valid() && lists(&verdict, "score"), "{verdict}");
}

#[test]
fn a_board_with_points_under_the_same_id_is_no_new_game() {
    let row = |board, direction, score| {
        format!(r#"{{"game": 1, "board": {board}, "move": "{direction}", "score": {score}}}"#)
            + "\n"
    };
    let scores_at_once = |turns: &Vec<Turn>| turns[0].score > 0;
    let turns = (0..).map(turns).find(scores_at_once).unwrap();
    let rest =
        turns.windows(2).map(|two| row(nested(&two[1].before), two[1].direction, two[0].score));
    let first = row(nested(&turns[0].before).replacen('0', "512", 1), turns[0].direction, 0);
    let verdicts = read_from(first + &String::from_iter(rest));
    assert!(verdicts.len() == 1 && !verdicts[0].is_valid(), "{verdicts:?}");
}
