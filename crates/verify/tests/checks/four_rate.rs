//! The rate of 4s among logged spawns, in one game and over a run.

use tileproof_core::{Direction, Position, RuleSet, Rules, Spawn, Tile};
use tileproof_record::{Action, Replay, Spawns};
use tileproof_verify::{Run, Status, Verifier};

use crate::common::{codes, notes, policy};
use crate::{assert_valid, problems};

/// A game of `spawns` listed spawns, of which the first `fours` are 4s, that states `percent`.
/// Each lands in the last empty cell.
fn game(fours: usize, spawns: usize, percent: u64) -> Replay {
    let rules = Rules::new(RuleSet::Classic, "5x5".parse().unwrap());
    let mut position = Position::new(rules);
    let mut listed = Vec::new();
    let mut replay = Replay::new(rules.with_four_percent(percent).unwrap(), Spawns::Unknown);
    for n in 0..spawns {
        if n >= 2 {
            let direction = Direction::ALL.into_iter().find(|&d| position.slide(d).is_ok());
            replay.events.push(Action::Move(direction.unwrap()), None);
        }
        let cell = position.board().empty_cells().last().unwrap();
        listed.push(Spawn { cell, tile: if n < fours { Tile::FOUR } else { Tile::TWO } });
        position.place(listed[n]).unwrap();
    }
    replay.spawns = listed.into();
    replay
}

#[test]
fn a_game_is_doubted_past_the_bound_of_its_level() {
    let codes = |fours, spawns, percent| {
        codes(&Verifier::new(policy("allow=spawn_cell_bias")).verify(&game(fours, spawns, percent)))
    };
    for (spawns, percent, last_fair, first_unfair) in
        [(60, 10, 32, 33), (60, 50, 2, 1), (60, 50, 58, 59)]
    {
        assert!(codes(last_fair, spawns, percent).is_empty(), "{last_fair}");
        assert_eq!(codes(first_unfair, spawns, percent), ["four_rate_mismatch"], "{first_unfair}");
    }
    assert!(codes(0, 50, 50).is_empty());
    assert_eq!(codes(0, 51, 50), ["four_rate_mismatch"]);
}

#[test]
fn a_wrong_rate_can_be_allowed_unless_the_policy_checks_it() {
    let under = |settings| {
        Verifier::new(policy(&format!("allow=spawn_cell_bias {settings}")))
            .verify(&game(36, 60, 10))
    };
    let found = "36 of 60 spawns are 4s (60.0%), which a rate of 10% does not give; if that is meant, pass --four-percent 60";
    assert_eq!(problems(&under("")), [format!("four_rate_mismatch: {found}")]);
    let allowed = under("allow=four_rate_mismatch");
    assert_valid(&allowed);
    assert!(notes(&allowed).starts_with(&format!("allowed: {found} [four_rate_mismatch]")));
    assert_eq!(codes(&under("allow=four_rate_mismatch check_four_rate")), ["four_rate_mismatch"]);
    let mut ranked = policy("allow=four_rate_mismatch");
    ranked.ranked = true;
    assert!(
        codes(&Verifier::new(ranked).verify(&game(36, 60, 10))).contains(&"four_rate_mismatch")
    );
}

#[test]
fn short_games_that_each_pass_can_fail_together() {
    for (settings, status) in [("", Status::Invalid), ("allow=four_rate_mismatch", Status::Valid)] {
        let mut one = Run::new(Verifier::new(policy(&format!("allow=spawn_cell_bias {settings}"))));
        assert_valid(&one.verify(&game(10, 20, 10)));
        assert_eq!(one.status(), Status::Valid);
        let mut three = one.clone();
        three.verify(&game(10, 20, 10));
        three.merge(one);
        assert_eq!(three.status(), status);
        let is_told =
            format!("{three:#}").starts_with("problem: over all games, 30 of 60 spawns are 4s");
        assert_eq!(is_told, status == Status::Invalid);
    }
}
