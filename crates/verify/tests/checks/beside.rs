//! What a table's row or an object's other keys say of a game.

use tileproof_record::Replay;

use crate::common::{codes, judge, judge_under, policy, read_from};
use crate::{SPAWNS, assert_valid, listed, seeded};

fn token(game: String) -> String {
    game.parse::<Replay>().unwrap().to_token().unwrap()
}

#[test]
fn a_claim_under_another_name_is_checked() {
    for (key, honest, forged, code) in [
        ("points", "8", "80", "score_mismatch"),
        ("highest", "4", "64", "max_tile_mismatch"),
        ("best_tile", "4", "100", "max_tile_mismatch"),
        ("is_dead", "false", "true", "end_state_mismatch"),
        ("you_win", "false", "true", "end_state_mismatch"),
        ("moves_made", "4", "40", "move_count_mismatch"),
    ] {
        let with = |value| judge(seeded("DLDR", &format!(r#", "{key}": {value}"#)));
        assert!(with(honest).is_valid() && with(honest).unchecked().is_empty(), "{key}");
        assert_eq!(codes(&with(forged)), [code], "{key}");
    }
    assert_eq!(judge(seeded("DLDR", r#", "highest": 100"#)).unchecked(), ["highest"]);
}

#[test]
fn what_a_token_cannot_bear_out_is_named_and_what_it_contradicts_fails() {
    let beside = |token: &str, more: &str| judge(format!(r#"{{"token": "{token}", {more}}}"#));
    let of_seed = token(seeded("DLDR", ""));
    let of_list = token(listed("DLDR", SPAWNS, ""));
    assert_eq!(beside(&of_list, r#""seed": "42""#).unchecked(), ["seed"]);
    assert_eq!(beside(&of_seed, &format!(r#""spawns": {SPAWNS}"#)).unchecked(), ["spawns"]);
    assert_eq!(beside(&of_seed, r#""times": [1, 2, 3, 4]"#).unchecked(), ["times"]);
    assert_valid(&beside(&of_list, &format!(r#""spawns": {SPAWNS}"#)));
    assert_eq!(codes(&beside(&of_list, r#""spawns": [[0, 0, 4]]"#)), ["conflicting_claims"]);
    assert_eq!(judge(seeded("D", r#", "token": "abc""#)).unchecked(), ["token"]);
}

#[test]
fn an_index_a_remark_or_a_second_header_is_no_game_and_no_unknown_key() {
    let header = ",seed,moves,score\n";
    let verdicts = read_from(format!("{header}0,42,DLDR,8\n# page 2\n{header}1,42,DLDR,8\n"));
    assert_eq!(verdicts.len(), 2);
    assert!(verdicts.iter().all(|verdict| verdict.is_valid() && verdict.unchecked().is_empty()));
}

#[test]
fn a_player_called_total_has_a_game() {
    assert_eq!(codes(&judge("player,seed,moves,score\nTotal,42,DLDR,80\n")), ["score_mismatch"]);
}

#[test]
fn a_column_of_an_earlier_score_is_no_claim() {
    let verdict = judge("seed,moves,previous score\n42,DLDR,80\n");
    assert!(verdict.is_valid() && verdict.unchecked() == ["previous score"], "{verdict}");
}

#[test]
fn a_table_of_listed_spawns_has_games() {
    assert_valid(&judge(format!("moves,spawns,score\nDLDR,\"{SPAWNS}\",8\n")));
}

#[test]
fn a_table_takes_the_policys_rules_unless_it_has_its_own() {
    let size =
        |table| judge_under(policy("size=3x3"), table)[0].rules().unwrap().size().to_string();
    assert_eq!(size("seed,moves\n42,D\n"), "3x3");
    assert_eq!(size("seed,moves,size\n42,D,5x5\n"), "5x5");
}

#[test]
fn a_column_cannot_be_given_an_unknown_role() {
    let verdicts = judge_under(policy("field=x=colour"), "seed,moves,x\n42,D,1\n");
    assert!(verdicts[0].problems()[0].message().contains("a key of a game"), "{}", verdicts[0]);
}
