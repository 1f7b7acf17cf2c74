//! A replay allocates nothing for each move.

use crate::common;
use tileproof_core::{RuleSet, Rules};
use tileproof_record::Replay;
use tileproof_verify::Verifier;

#[test]
fn a_long_game_takes_as_many_allocations_as_a_short_one() {
    for (size, more) in [("4x4", ""), ("4x4", "UUUU"), ("6x6", ""), ("3x4", "")] {
        let turns = common::game_under(Rules::new(RuleSet::Classic, size.parse().unwrap()), 1).1;
        let allocations = |length: usize| {
            let moves =
                String::from_iter(turns[..length].iter().map(|turn| turn.direction.letter()));
            let replay: Replay =
                format!(r#"{{"seed": 1, "size": "{size}", "moves": "{more}{moves}"}}"#)
                    .parse()
                    .unwrap();
            allocation_counter::measure(|| drop(Verifier::default().without_ids().verify(&replay)))
                .count_total
        };
        assert!(allocations(turns.len().min(5000) / 2) <= allocations(4) + 2, "{size}");
    }
}
