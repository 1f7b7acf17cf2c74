//! A replay buffer, whose rows are judged one by one and get one verdict.

use tileproof_logs::Reader;
use tileproof_verify::{Run, Status, Verdict, Verifier};

use crate::common::{Turn, codes, nested, policy, turns};
use crate::{problems, step, submit};

fn buffer<'a>(rows: impl Iterator<Item = &'a Turn>) -> String {
    let line = |turn: &Turn| {
        step(&turn.before.to_string(), &turn.direction.to_string(), &turn.after.to_string(), "")
    };
    rows.map(line).collect()
}

fn judged(log: &str) -> (Run, Verdict) {
    let mut run = Run::new(Verifier::new(policy("transitions")));
    let [verdict] = Vec::from_iter(run.read(log.as_bytes(), "buffer")).try_into().unwrap();
    (run, verdict)
}

#[test]
fn spawns_are_tested_on_the_distinct_rows() {
    let all = Vec::from_iter((1..=5).flat_map(turns));
    let fours = all.iter().filter(|turn| turn.after.tile_sum() - turn.before.tile_sum() == 4);

    let (resampled, _) = judged(&buffer(all.iter().chain(fours.clone().cycle().take(500))));
    assert_eq!(resampled.status(), Status::Valid, "{resampled:#}");
    assert_eq!(judged(&buffer(fours)).0.problems()[0].code().name(), "four_rate_mismatch");
}

#[test]
fn each_kind_of_fault_is_one_problem_that_counts_its_rows() {
    let row = |after| step("4 2 2 . / . . . . / . . . . / . . . .", "left", after, "");
    let merged_twice = row("8 . . . / . . . . / . . . . / . . . 2");
    let no_spawn = row("4 4 . . / . . . . / . . . . / . . . .");
    let (_, verdict) = judged(&(buffer(turns(1).iter()) + &merged_twice.repeat(3) + &no_spawn));
    assert_eq!(codes(&verdict), ["double_merge", "missing_spawn"]);
    assert!(problems(&verdict)[0].ends_with("(in 3 rows)"), "{verdict}");
    assert!(!problems(&verdict)[1].contains("rows)"), "{verdict}");
}

#[test]
fn a_buffer_is_no_submission() {
    assert_eq!(codes(&submit("transitions", &buffer(turns(1).iter()))), ["multiple_games"]);
}

#[test]
fn the_explained_reading_keeps_the_switch_and_the_numbering() {
    let line = |turn: &Turn| {
        let before = nested(&turn.before);
        let after = nested(&turn.after);
        let action = (turn.direction as u8 + 1) % 4;
        format!("{{\"obs\": {before}, \"action\": {action}, \"next_obs\": {after}}}\n")
    };
    let log = String::from_iter(turns(1).iter().map(line));
    let (sender, explanations) = std::sync::mpsc::channel();
    let mut options = policy("transitions").read_options();
    options.explanations = Some(sender);
    Reader::new(log.as_bytes(), "buffer", &options).count();
    let explanation = explanations.try_recv().unwrap();
    assert!(explanation.contains("transitions = true"), "{explanation}");
    assert!(explanation.contains(r#"numbering = "LURD""#), "{explanation}");
}
