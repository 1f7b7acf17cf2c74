//! The rate of 4s among logged spawns, in one game and over a run.

use tileproof_core::{Direction, Position, RuleSet, Rules, Spawn, Tile};
use tileproof_record::{Action, Opening, Replay};
use tileproof_verify::{Summary, Verifier};

use crate::common::{codes, notes, policy};
use crate::{assert_valid, verify};

/// A game of `spawns` listed spawns, of which the first `fours` are 4s, that states `percent`.
fn game(fours: usize, spawns: usize, percent: u64) -> Replay {
    let rules = Rules::new(RuleSet::Classic, "5x5".parse().unwrap());
    let (mut position, mut listed) = (Position::new(rules), Vec::new());
    let mut replay = Replay::new(rules.with_four_percent(percent).unwrap(), Opening::Tiles);
    for n in 0..spawns {
        if n >= 2 {
            let direction = Direction::ALL.into_iter().find(|&d| position.slide(d).is_ok());
            replay.events.push(Action::Move(direction.unwrap()), None);
        }
        let cell = position.board().empty_cells().last().unwrap();
        listed.push(Spawn { cell, tile: if n < fours { Tile::FOUR } else { Tile::TWO } });
        position.place(listed[n]).unwrap();
    }
    replay.spawns = Some(listed);
    replay
}

#[test]
fn a_game_is_doubted_past_the_bound_of_one_in_a_billion() {
    let codes = |fours, spawns, percent| {
        codes(&Verifier::new(policy("check_four_rate")).verify(&game(fours, spawns, percent)))
    };
    for (spawns, percent, last_fair, first_unfair) in
        [(60, 10, 25, 26), (60, 50, 7, 6), (60, 50, 53, 54)]
    {
        assert!(codes(last_fair, spawns, percent).is_empty(), "{last_fair}");
        assert_eq!(codes(first_unfair, spawns, percent), ["four_rate_mismatch"], "{first_unfair}");
    }
    assert!(codes(0, 30, 50).is_empty());
    assert_eq!(codes(0, 31, 50), ["four_rate_mismatch"]);
}

#[test]
fn the_doubt_is_a_note_unless_the_policy_checks_the_rate() {
    let verdict = verify(&game(30, 60, 10));
    assert_valid(&verdict);
    assert_eq!(
        notes(&verdict),
        "30 of 60 spawns are 4s (50.0%), which a rate of 10% does not give"
    );
}

#[test]
fn short_games_that_each_pass_can_fail_together() {
    let (verdict, mut one) = (verify(&game(10, 20, 10)), Summary::default());
    one.add(&verdict);
    assert_eq!((notes(&verdict), one.four_rate_problem()), (String::new(), None));
    let mut three = one.clone();
    three.add(&verdict);
    three.merge(&one);
    assert_eq!(
        three.four_rate_problem().unwrap().message(),
        "over all games, 30 of 60 spawns are 4s (50.0%), which a rate of 10% does not give"
    );
}
