//! What a gate changes in the rest of a verifier. `tickets.rs` tests the gate's own checks.

use tileproof_record::Replay;
use tileproof_verify::ticket::{Gate, Keys};
use tileproof_verify::{Evidence, Policy, Verifier};

use crate::common::{codes, notes};
use crate::{assert_valid, seeded, verify};

#[test]
fn a_gate_keeps_the_policy_gets_its_ids_and_vouches_for_the_seed() {
    let keys = Keys::new([1; 32]);
    let gate = Gate::refereed(keys.referee_keys());
    let verifier = Verifier::new(Policy::ranked()).without_ids().with_gate(gate);
    let mut replay: Replay = seeded("DLDR", r#", "score": 8, "player": "ada""#).parse().unwrap();
    assert_eq!(codes(&verifier.verify(&replay)), ["receipt_missing"]);

    let id = verify(&replay).id().unwrap();
    replay.receipt = Some(keys.referee_receipt("ada", &42.into(), false, id));
    let verdict = verifier.verify(&replay);
    assert_valid(&verdict);
    assert_eq!((verdict.evidence(), notes(&verdict)), (Some(Evidence::Refereed), String::new()));

    replay.claims.score = None;
    assert_eq!(codes(&verifier.verify(&replay)), ["no_score_claim"]);
}
