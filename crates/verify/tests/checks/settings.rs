//! A policy from named settings.

use tileproof_verify::Policy;

use crate::common::policy;

#[test]
fn each_setting_changes_its_own_field() {
    let flags = "ranked strict require_finished require_score require_seeded forbid_undo \
        forbid_skipped single check_rewards check_legal_moves check_four_rate";
    for name in flags.split(' ') {
        let fields = format!("{:?}", policy(name));
        assert!(fields.contains(&format!(" {name}: true")) && fields.matches("true").count() == 1);
        assert_eq!(policy(&format!("{name} {name}=FALSE")), Policy::default());
    }
    let values = "seed=7 rules=tutorial size=3 four_percent=25% cells=exponents \
        numbering=left,down,right,up board_timing=after board_field=a move_field=a score_field=a \
        reward_field=a done_field=a next_board_field=a legal_moves_field=a layout=columns order=newest-first";
    for setting in values.split(' ') {
        let name = setting.split('=').next().unwrap();
        let fields = format!("{:?}", policy(setting));
        assert!(fields.contains(&format!(" {name}: Some")) && fields.matches("Some").count() == 1);
    }
    assert_eq!(policy("Reading.From=json").read_options().reading.format, "json".parse().ok());
}

#[test]
fn a_wrong_setting_is_refused_with_its_reason() {
    for (json, reason) in [
        (r#"{"rankd": true}"#, r#""rankd": no such setting"#),
        (r#"{"ranked": "yes"}"#, r#"found "yes", expected true or false"#),
        (r#"{"four_percent": 101}"#, "found 101, expected a percentage"),
        (r#"{"four_percent": -1}"#, "expected a whole percentage"),
        (r#"{"forbid-undo": true, "Forbid_Undo": false}"#, "is stated twice"),
        (r#"{"seed": ["1", "2"]}"#, "found a list"),
        (r#"{"allow": ["score_mismatch"]}"#, "expected a problem that can be allowed"),
        (r#"{"allow": "game_over_early", "ranked": true}"#, "nothing can be allowed"),
        (r#"{"seed": {"ranked": true}}"#, "found a table"),
    ] {
        let error = serde_json::from_str::<Policy>(json).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
#[cfg(feature = "toml")]
fn a_policy_file_is_read_and_its_errors_have_lines() {
    let file = b"ranked = true\nsize = 5\n[reading]\ncells = \"exponents\"\n";
    assert_eq!(Policy::from_toml(file), Ok(policy("ranked size=5x5 cells=exponents")));
    let error = Policy::from_toml(b"ranked = true\n\nsize = 9\n").unwrap_err().to_string();
    assert!(error.starts_with("line 3: \"size\": found 9x9"), "{error}");
}
