//! A live environment, whose steps are accepted at once when their reading is settled.

use tileproof_core::{Direction, Game, Rules};
use tileproof_verify::monitor::{Failure, Monitor, Transition};

use crate::common::{codes, policy, turns};

/// By this step each action has had its examples.
const SETTLED: usize = 150;

/// What an environment answers, and whether the move changed anything.
struct Answer {
    cells: Vec<u8>,
    reward: f64,
    terminated: bool,
    has_moved: bool,
}

fn monitor(settings: &str) -> Monitor {
    Monitor::new(policy(settings), "|u1", vec![4, 4])
}

/// Plays five games with each action in turn, and gives the codes of the first failure. Once the
/// reading is settled, `fault` may change each answer.
fn watch(settings: &str, four_percent: u64, fault: impl Fn(&mut Answer)) -> Vec<&'static str> {
    let mut monitor = monitor(settings);
    let rules = Rules::default().with_four_percent(four_percent).unwrap();
    let mut play = || -> Result<(), Failure> {
        let mut steps = 0..;
        for seed in 1..=5 {
            let mut game = Game::new(rules, seed.into());
            monitor.reset(0, game.board().exponents())?;
            while let Some(step) = steps.next().filter(|_| !game.is_over()) {
                let direction = Direction::ALL[step % 4];
                if step < SETTLED && !game.legal_moves().contains(direction) {
                    continue;
                }
                let turn = game.play(direction).ok();
                let mut answer = Answer {
                    cells: game.board().exponents().into(),
                    reward: turn.map_or(0.0, |turn| turn.points as f64),
                    terminated: game.is_over(),
                    has_moved: turn.is_some(),
                };
                if step >= SETTLED {
                    fault(&mut answer);
                }
                let Answer { ref cells, reward, terminated, .. } = answer;
                let action = direction as i64;
                monitor.step(
                    0,
                    Transition { action, board: cells, reward, terminated, truncated: false },
                )?;
            }
        }
        Ok(())
    };
    let Err(failure) = play() else { return Vec::new() };
    let (run, verdicts) = *failure;
    let of_run = Vec::from_iter(run.problems().iter().map(|problem| problem.code().name()));
    verdicts.iter().flat_map(codes).chain(of_run).collect()
}

#[test]
fn an_honest_environment_passes_unless_the_policy_forbids_its_idle_moves() {
    assert_eq!(watch("check_rewards", 10, |_| {}), [""; 0]);
    for settings in ["forbid_skipped", "strict"] {
        assert_eq!(watch(settings, 10, |_| {}), ["skipped_moves"], "{settings}");
    }
}

#[test]
fn a_wrong_board_fails_whether_or_not_the_move_counts() {
    for has_moved in [true, false] {
        let fault = |answer: &mut Answer| {
            if answer.has_moved == has_moved {
                answer.cells[0] = 12;
            }
        };
        assert_ne!(watch("", 10, fault), [""; 0], "{has_moved}");
    }
}

#[test]
fn the_end_and_checked_rewards_must_be_true() {
    assert_eq!(watch("", 10, |answer| answer.terminated = false), ["game_over_late"]);
    assert_eq!(watch("", 10, |answer| answer.terminated |= answer.has_moved), ["game_over_early"]);
    assert_eq!(watch("", 10, |answer| answer.reward += 1.0), [""; 0]);
    assert_eq!(watch("check_rewards", 10, |answer| answer.reward += 1.0), ["reward_mismatch"]);
}

#[test]
fn spawns_are_tested_over_the_steps_that_were_accepted() {
    assert_eq!(watch("", 35, |_| {}), ["four_rate_mismatch"]);
    assert_eq!(watch("allow=four_rate_mismatch", 35, |_| {}), [""; 0]);
}

#[test]
fn under_strict_a_reset_must_give_an_opening() {
    let game = turns(1);
    for (settings, may_resume) in [("", true), ("strict", false)] {
        let mut monitor = monitor(settings);
        assert!(monitor.reset(0, game[0].before.exponents()).is_ok());
        for turn in &game {
            let action = turn.direction as i64;
            let board = turn.after.exponents();
            let step =
                Transition { action, board, reward: 0.0, terminated: turn.over, truncated: false };
            assert!(monitor.step(0, step).is_ok());
        }
        assert!(monitor.reset(0, game[0].before.exponents()).is_ok());
        assert_eq!(monitor.reset(0, game[50].before.exponents()).is_ok(), may_resume);
    }
}
