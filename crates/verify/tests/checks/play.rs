//! Moves, spawns and undos in a log that shows no boards on the way.

use tileproof_core::Direction::{self, Down, Left, Up};
use tileproof_core::{Game, RuleSet, Rules};
use tileproof_record::{Action, Replay, Spawns};
use tileproof_verify::History;

use crate::common::{board, codes, judge};
use crate::{SPAWNS, assert_valid, listed, problems, resumed, seeded, verify};

#[test]
fn listed_spawns_must_be_as_many_as_the_moves_and_agree_with_the_seed() {
    let with_seed = |moves, spawns: &str| seeded(moves, &format!(", \"spawns\": {spawns}"));
    for (log, problem) in [
        (listed("DLD", SPAWNS, ""), "move 3: the log has 1 more spawn than moves"),
        (with_seed("DL", SPAWNS), "move 2: the log has 2 more spawns than moves"),
        (
            with_seed("D", "[[0, 0, 2], [0, 1, 2]]"),
            "move 1: the seed gives a 2 at row 2, column 1, but the log has no more spawns",
        ),
        // Spawns left over after a fault are no fault of their own.
        (
            with_seed("", &SPAWNS.replace("[0, 1, 2]", "[0, 1, 4]")),
            "move 0: the seed gives a 2 at row 0, column 1, but the log has a 4 at row 0, column 1",
        ),
    ] {
        assert_eq!(problems(&judge(log)), [format!("spawn_mismatch: {problem}")]);
    }
}

#[test]
fn the_replay_goes_on_from_an_odd_spawn_but_not_from_one_that_has_no_cell() {
    let replay = |spawn| resumed("2 . . / . . 2", None, "LU", &[spawn, (1, 0, 2)]);
    let verdict = verify(&replay((1, 2, 8)));
    assert_eq!(codes(&verdict), ["odd_spawn_value"]);
    assert_eq!((verdict.board(), verdict.moves()), (Some(&board("4 . 8 / 2 . .")), Some(1)));
    let history = History::of(&replay((1, 2, 8))).unwrap();
    assert_eq!(
        Vec::from_iter(history.steps().map(|step| (step.is_faulty, step.after))),
        [(true, board("2 . . / 2 . 8")), (false, board("4 . 8 / 2 . ."))]
    );
    for (spawn, code) in [((1, 0, 2), "spawn_on_occupied_cell"), ((2, 0, 2), "spawn_mismatch")] {
        let verdict = verify(&replay(spawn));
        assert_eq!((codes(&verdict), verdict.score()), (vec![code], Some(0)));
    }
}

#[test]
fn only_the_last_move_may_lack_its_spawn() {
    let verdict = |moves| verify(&resumed("2 . . / . . 2", None, moves, &[]));
    assert_eq!((verdict("L").is_valid(), verdict("L").moves()), (true, Some(1)));
    assert_eq!(
        problems(&verdict("LU")),
        ["malformed: move 1: the log shows no board or spawn after this move"]
    );
}

#[test]
fn a_move_that_changes_nothing_is_a_fault_in_a_compact_format() {
    let compact = |log: String| {
        let mut replay: Replay = log.parse().unwrap();
        if let Spawns::Seeded { compact, .. } | Spawns::Listed { compact, .. } = &mut replay.spawns
        {
            *compact = true;
        }
        replay
    };
    let verdict = verify(&compact(seeded("UD", "")));
    assert_eq!(codes(&verdict), ["no_op_move"]);
    let before = verdict.problems()[0].boards().unwrap().before;
    assert_eq!(before.as_ref(), judge(seeded("", "")).board());

    let mut replay =
        compact(listed("U", "[[0, 0, 2], [0, 1, 2], [1, 1, 4]]", r#", "size": "2x2""#));
    let verdict = verify(&replay);
    assert_eq!(
        (codes(&verdict), verdict.board()),
        (vec!["spawn_after_no_op"], Some(&board("2 2 / . 4")))
    );
    // Spawns that come from another program's seed are not tied to the logged moves.
    replay.spawns =
        Spawns::Generated { seed: "1".into(), spawns: replay.spawns.list().unwrap().into() };
    assert_eq!(codes(&verify(&replay)), ["no_op_move"]);
}

#[test]
fn the_last_move_of_a_tutorial_game_has_no_spawn() {
    let verdict = |moves| {
        let mut replay = resumed("4 8 / 16 .", None, moves, &[(1, 1, 2)]);
        replay.rules = Rules::new(RuleSet::Tutorial, replay.rules.size());
        verify(&replay)
    };
    assert_valid(&verdict("LL"));
    assert_eq!((verdict("LL").moves(), verdict("LL").over()), (Some(2), Some(true)));
    assert_eq!(
        problems(&verdict("LLL")),
        ["move_after_game_over: move 3: the game was already over"]
    );
}

#[test]
fn an_undo_takes_back_a_move_with_its_spawn() {
    let counts = |moves| {
        let verdict = verify(&resumed("2 . . / . . 4", None, moves, &[(0, 2, 4), (0, 0, 2)]));
        assert_valid(&verdict);
        (verdict.moves(), verdict.undos(), verdict.skipped(), verdict.fours())
    };
    assert_eq!(counts("LZR"), (Some(1), 1, 0, Some(1)));
    assert_eq!(counts("ZZZLR"), (Some(2), 0, 3, Some(2)));
    assert_eq!(judge(seeded("DLZZDLDR", "")).id(), judge(seeded("DLDR", "")).id());
}

#[test]
fn undos_that_a_log_admits_to_are_added_to_those_it_shows() {
    for (log, undos) in
        [(seeded("D", ""), 2), (seeded("DZ", ""), 3), (listed("DLDR", SPAWNS, ""), 2)]
    {
        let mut replay: Replay = log.parse().unwrap();
        replay.undos = 2;
        assert_eq!(verify(&replay).undos(), undos);
    }
}

#[test]
fn the_time_of_skipped_and_undone_moves_goes_to_the_next_that_counts() {
    let mut replay: Replay = seeded("", "").parse().unwrap();
    let [up, down, left] = [Up, Down, Left].map(Action::Move);
    for (action, millis) in [(up, 1), (down, 2), (down, 4), (Action::Undo, 8), (left, 16)] {
        replay.events.push(action, Some(millis));
    }
    let steps = Vec::from_iter(History::of(&replay).unwrap().steps());
    assert_eq!(
        Vec::from_iter(steps.iter().map(|step| (step.number, step.entry, step.millis))),
        [(1, 2, Some(3)), (2, 5, Some(28))]
    );
}

#[test]
fn at_most_100_000_moves_in_a_row_are_taken_back() {
    let mut game = Game::new(Rules::new(RuleSet::Classic, "8x8".parse().unwrap()), 1.into());
    for direction in Direction::ALL.into_iter().cycle().take(100_001) {
        game.play(direction).unwrap();
    }
    let mut replay = Replay::from(&game);
    for _ in 0..100_000 {
        replay.events.push(Action::Undo, None);
    }
    assert_eq!(verify(&replay).moves(), Some(1));
    replay.events.push(Action::Undo, None);
    assert_eq!(
        problems(&verify(&replay)),
        ["over_limit: move 200002: more than 100000 moves in a row are taken back"]
    );
}

#[test]
fn an_undo_of_nothing_is_skipped() {
    let verdict = judge(seeded("ZD", ""));
    assert_eq!((verdict.skipped(), verdict.undos(), verdict.moves()), (1, 0, Some(1)));
}
