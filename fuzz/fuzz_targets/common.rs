use tileproof_logs::{Entry, ReadOptions, Reader};
use tileproof_record::{Format, Replay};
use tileproof_verify::{History, Verifier};

/// Reads and judges an input, and checks that each legal game survives every format of ours.
pub fn check(input: &[u8], format: Option<Format>) -> Vec<Entry> {
    let mut options = ReadOptions::default();
    options.max_size = 1 << 18;
    options.reading.format = format;
    let entries = Vec::from_iter(Reader::new(input, "fuzz", &options).entries().take(64));
    let verifier = Verifier::default();
    for (entry, verdict) in entries.iter().zip(verifier.verify_batch(&entries)) {
        let problems = verdict.problems().iter().map(ToString::to_string);
        let said = problems.chain(verdict.notes().iter().map(ToString::to_string));
        assert!(!String::from_iter(said).contains(char::is_control), "{verdict:?}");
        let Ok(replay) = &entry.replay else { continue };
        let steps = History::of(replay).map(|history| history.steps().count() as u64);
        assert!(!verdict.is_valid() || steps == verdict.moves());
        // A site's adversary deals spawns that are not fair without its mark.
        let is_portable = verdict.is_valid() && replay.site_game().is_none();
        let Some(compact) = History::compact(replay).ok().filter(|_| is_portable) else {
            continue;
        };
        for text in [compact.to_json().unwrap(), compact.to_token().unwrap()] {
            let mut copy: Replay = text.parse().unwrap();
            // That claim may count skipped moves, which are gone.
            copy.claims.moves = None;
            let again = verifier.verify(&copy);
            assert_eq!((again.id(), again.score()), (verdict.id(), verdict.score()), "{text}");
        }
    }
    entries
}
