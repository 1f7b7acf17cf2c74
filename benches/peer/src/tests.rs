use tileproof_verify::{Evidence, Policy, Verdict};

use super::*;

fn judge(text: impl AsRef<[u8]>) -> Verdict {
    Verifier::default().verify_submission(text.as_ref())
}

fn codes(verdict: &Verdict) -> Vec<&'static str> {
    verdict.problems().iter().map(|problem| problem.code().name()).collect()
}

#[test]
fn the_other_crates_games_get_its_scores() {
    for (seed, (cols, rows)) in
        (1..=18).zip([(4, 4), (3, 3), (5, 5), (2, 3), (4, 3), (6, 6)].into_iter().cycle())
    {
        let (seeded, boards) = peer_game(seed * 7919, cols, rows, 400);
        let text = String::from(&seeded);
        let verdict = judge(&text);
        let expected = unified::validate(&text).unwrap();
        assert_eq!(
            (verdict.is_valid(), verdict.score()),
            (true, Some(expected.score_end as u64)),
            "{text}"
        );
        assert_eq!(verdict.evidence(), Some(Evidence::Seeded));
        if (cols, rows) == (4, 4) {
            assert_eq!(judge(boards.to_string()).board(), verdict.board());
        }
    }
}

#[test]
fn a_paid_break_is_allowed_exactly_where_the_other_crate_allows_it() {
    let mut allowed = 0;
    let mut refused = 0;
    for (seed, side) in [(1, 4), (2, 4), (3, 3), (4, 5)] {
        let game = peer_game(seed, side, side, 400).0;
        for (length, breaks) in [
            (10, 1),
            (game.moves.len() - 3, 1),
            (game.moves.len() - 3, 3),
            (game.moves.len() - 3, 4),
            (game.moves.len(), 1),
        ] {
            let moves = [&game.moves[..length], &vec![PeerMove::BREAK; breaks]].concat();
            let text = String::from(&SeededRecording::new(seed, side, side, moves));
            match unified::validate(&text) {
                Ok(expected) => {
                    let claiming = |score| judge(format!("{text}\nScore: {score}\n"));
                    assert!(
                        claiming(expected.score).is_valid()
                            && claiming(expected.score_end).is_valid()
                    );
                    assert_eq!(codes(&claiming(expected.score + 4)), ["score_mismatch"]);
                    assert_eq!(judge(&text).score(), Some(expected.score_end as u64));
                    assert!(judge(&text).to_string().contains("paid break"));
                    let mut classic = Policy::default();
                    classic.set("rules", "classic").unwrap();
                    assert_eq!(
                        codes(&Verifier::new(classic).verify_submission(text.as_bytes())),
                        ["rules_mismatch"]
                    );
                    allowed += 1;
                }
                Err(_) => {
                    assert_eq!(codes(&judge(&text)), ["illegal_break"], "{text}");
                    refused += 1;
                }
            }
        }
    }
    assert!(allowed >= 3 && refused >= 3);
}
