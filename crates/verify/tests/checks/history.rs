//! A game's steps, its compact form and its id.

use sha2::{Digest, Sha256};
use tileproof_record::Replay;
use tileproof_verify::{CompactError, History};

use crate::common::{board, judge};
use crate::{SPAWNS, listed, resumed, seeded, verify};

fn replay(log: &str) -> Replay {
    log.parse().unwrap()
}

#[test]
fn steps_follow_the_game() {
    let history =
        History::of(&resumed("8 . 8 / 2 . .", Some(20), "LD", &[(0, 2, 4), (0, 1, 2)])).unwrap();
    assert_eq!(
        Vec::from_iter(history.steps().map(|step| (
            step.number,
            step.slid,
            step.after,
            step.score
        ))),
        [
            (1, board("16 . . / 2 . ."), board("16 . 4 / 2 . ."), 36),
            (2, board("16 . . / 2 . 4"), board("16 2 . / 2 . 4"), 36)
        ]
    );
    assert!(history.is_partial() && history.has_last_spawn() && history.first_fault().is_none());
    assert_eq!((history.rules().size(), history.end().score()), (history.opening().size(), 36));
    assert!(!History::of(&replay(&seeded("D", ""))).unwrap().is_partial());
}

#[test]
fn the_first_fault_comes_with_the_steps_before_it() {
    let spawns = [(0, 2, 2), (1, 1, 2), (0, 0, 8)];
    let history = History::of(&resumed("2 . . / . . 4", None, "LLRR", &spawns)).unwrap();
    let (steps, fault) = history.first_fault().unwrap();
    assert_eq!((steps, fault.move_number()), (2, Some(3)));
}

#[test]
fn an_undo_takes_a_faulty_board_out_of_the_history() {
    let spawns = [(0, 2, 8), (0, 1, 16), (0, 0, 2), (1, 0, 2)];
    let history = History::of(&resumed("2 . . / . . 4", None, "LDZRR", &spawns)).unwrap();
    assert_eq!(
        Vec::from_iter(history.steps().map(|step| step.after)),
        ["2 . 8 / 4 . .", "2 2 8 / . . 4", ". 4 8 / 2 . 4"].map(board)
    );
}

#[test]
fn a_compact_game_has_only_its_effective_moves() {
    let compact = History::compact(&replay(&seeded("UDLUZDR", ""))).unwrap();
    assert_eq!(
        (&compact.events, compact.undos, &compact.spawns.list()),
        (&"DLDR".parse().unwrap(), 1, &None)
    );
    let game = replay(&listed("DLDR", SPAWNS, ""));
    assert_eq!(History::compact(&replay(&listed("UDLDR", SPAWNS, ""))), Ok(game));
}

#[test]
fn only_a_whole_legal_game_is_compacted() {
    let error = |replay: Replay| History::compact(&replay).unwrap_err();
    assert_eq!(error(replay(r#"{"board": "2 2 / . .", "score": 0}"#)), CompactError::NoPlay);
    assert_eq!(error(resumed("8 2 / . .", None, "", &[])), CompactError::Partial);
    assert_eq!(error(resumed("2 2 / . .", None, "L", &[])), CompactError::LastSpawnUnknown);
    assert!(matches!(error(replay(&listed("D", SPAWNS, ""))), CompactError::Fault(_)));
}

#[test]
fn an_id_is_the_hash_that_the_manual_defines() {
    let hash = |rest: &[u8]| {
        Sha256::new_with_prefix("tileproof/id/1:classic\0").chain_update(rest).finalize()
    };
    let id = judge(seeded("DLDR", "")).id().unwrap();
    assert_eq!(id.as_bytes()[..], hash(b"\x04\x04\x0as\x0242\x04\0\0\0\x6e")[..]);
    assert_eq!(id.to_string(), String::from_iter(id.as_bytes().map(|byte| format!("{byte:02x}"))));

    let id = verify(&resumed("2 2 / . .", None, "L", &[(1, 0, 4)])).id().unwrap();
    assert_eq!(
        id.as_bytes()[..],
        hash(b"\x02\x02\x0ab\x04\x01\x01\0\0\x01\0\0\0\x03\x01\0\x02")[..]
    );
}
