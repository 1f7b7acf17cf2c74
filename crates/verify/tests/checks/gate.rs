//! A gate together with a policy and other rules. `tickets.rs` tests its other checks.

use tileproof_core::{RuleSet, Rules};
use tileproof_record::Replay;
use tileproof_verify::ticket::{Gate, Keys, RefereeTerms, Ticket};
use tileproof_verify::{Evidence, Policy, Run, Verifier};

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
    replay.receipt = Some(keys.referee_receipt(
        &RefereeTerms { player: "ada", ..RefereeTerms::default() },
        &42.into(),
        id,
    ));
    let verdict = verifier.verify(&replay);
    assert_valid(&verdict);
    assert_eq!((verdict.evidence(), notes(&verdict)), (Some(Evidence::Refereed), String::new()));

    replay.claims.score = None;
    assert_eq!(codes(&verifier.verify(&replay)), ["no_score_claim"]);
}

#[test]
fn a_ticket_for_other_rules_admits_those_and_not_the_usual_ones() {
    let keys = Keys::new([1; 32]);
    let rules = Rules::new(RuleSet::Classic, "5x5".parse().unwrap());
    let ticket = Ticket::new("ada", rules, 1000, 60, [2; 32]).unwrap().with_seed(42.into());
    let judged = |more| {
        let mut replay: Replay = seeded("", more).parse().unwrap();
        replay.ticket = Some(ticket.sign(&keys));
        Run::new(Verifier::default().with_gate(Gate::new(keys.clone())))
            .received_at(1000)
            .verify(&replay)
    };
    let verdict = judged(r#", "size": "5x5""#);
    assert_valid(&verdict);
    assert_eq!((verdict.rules(), verdict.ticket_id()), (Some(rules), Some(ticket.id())));
    assert_eq!(codes(&judged("")), ["rules_mismatch"]);
}

#[test]
fn a_gate_reads_the_clock_for_each_game() {
    let keys = Keys::new([1; 32]);
    let verifier = Verifier::default().with_gate(Gate::new(keys.clone()));
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let judged = |seconds| {
        let ticket = Ticket::new("ada", Rules::default(), now - 600, seconds, [2; 32]).unwrap();
        let mut replay: Replay = seeded("D", r#", "times": [500000]"#).parse().unwrap();
        replay.ticket = Some(ticket.with_seed(42.into()).sign(&keys));
        codes(&verifier.verify(&replay))
    };
    assert_eq!([judged(600), judged(6000)], [vec!["ticket_expired"], vec![]]);
}

#[test]
fn a_challenge_needs_a_ticket_or_a_signature_that_names_it() {
    let keys = Keys::new([1; 32]);
    let verifier = Verifier::default().with_gate(Gate::new(keys.clone()).with_challenge("cup"));
    let judged = |ticket: Option<String>, receipt: Option<String>| {
        let mut replay: Replay = seeded("DLDR", r#", "player": "ada""#).parse().unwrap();
        (replay.ticket, replay.receipt) = (ticket, receipt);
        codes(&Run::new(verifier.clone()).received_at(1000).verify(&replay))
    };
    let practice =
        Ticket::new("ada", Rules::default(), 1000, 60, [2; 32]).unwrap().with_seed(42.into());
    let ticket = |name| practice.clone().with_challenge(name).unwrap().sign(&keys);
    assert!(judged(Some(ticket("cup")), None).is_empty());
    assert_eq!(judged(Some(practice.sign(&keys)), None), ["challenge_mismatch"]);
    assert_eq!(judged(Some(ticket("mug")), None), ["challenge_mismatch"]);
    assert_eq!(judged(Some(ticket("mug").replace(".mug.", ".cup.")), None), ["ticket_forged"]);
    assert!(practice.clone().with_challenge("a.b").is_err());

    let id = verify(&seeded("DLDR", "").parse().unwrap()).id().unwrap();
    let receipt = |challenge| {
        let terms = RefereeTerms {
            player: "ada",
            challenge,
            issued_at: 500,
            received_at: 900,
            is_shared: false,
        };
        keys.referee_receipt(&terms, &42.into(), id)
    };
    assert!(judged(None, Some(receipt(Some("cup")))).is_empty());
    assert_eq!(judged(None, Some(receipt(None))), ["challenge_mismatch"]);
    assert_eq!(judged(None, Some(receipt(None).replace("..", ".cup."))), ["receipt_forged"]);
    assert_eq!(
        judged(None, Some(receipt(Some("cup")).replace(".900.", ".800."))),
        ["receipt_forged"]
    );
}

#[test]
fn with_no_key_a_ticketed_game_is_not_said_to_have_chosen_its_seed() {
    let ticket =
        Ticket::new("ada", Rules::default(), 1000, 60, [2; 32]).unwrap().with_seed(42.into());
    let mut replay: Replay = seeded("DLDR", r#", "score": 8"#).parse().unwrap();
    replay.ticket = Some(ticket.sign(&Keys::new([1; 32])));
    let said = notes(&Verifier::new(Policy::ranked()).verify(&replay));
    assert!(said.contains("--key-file") && !said.contains("chose"), "{said}");
}
