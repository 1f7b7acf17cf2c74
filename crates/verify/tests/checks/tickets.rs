//! Tickets and receipts, through the verifier.
#![cfg(feature = "tickets")]

use tileproof_core::{Direction, Game, RuleSet, Rules, Seed};
use tileproof_record::{Action, Replay};
use tileproof_verify::ticket::{
    Gate, KeyError, Keys, RefereeKey, RefereeTerms, Ticket, TicketError, seed_hash,
};
use tileproof_verify::{Evidence, GameId, Run, Verdict, Verifier};

const NOW: u64 = 1_900_000_000;

fn keys() -> Keys {
    Keys::new([1; 32])
}

fn ticket() -> Ticket {
    Ticket::new("Zoë", Rules::default(), NOW, 60, [2; 32]).unwrap().with_seed(42.into())
}

fn game(moves: &str) -> Replay {
    format!(r#"{{"seed": "42", "moves": "{moves}"}}"#).parse().unwrap()
}

fn ticketed() -> Replay {
    changed(game("DLDR"), |replay| replay.ticket = Some(ticket().sign(&keys())))
}

fn id(replay: &Replay) -> GameId {
    Verifier::default().verify(replay).id().unwrap()
}

fn refereed(is_shared: bool) -> Replay {
    changed(game("DLDR"), |replay| {
        replay.receipt = Some(keys().referee_receipt(
            &RefereeTerms { player: "Zoë", is_shared, ..RefereeTerms::default() },
            &42.into(),
            id(replay),
        ));
        replay.player = Some("Zoë".into());
    })
}

fn changed(mut replay: Replay, change: impl FnOnce(&mut Replay)) -> Replay {
    change(&mut replay);
    replay
}

/// A gate, and when the game is received.
type Arrival = (Gate, u64);

fn verdict((gate, time): Arrival, replay: &Replay) -> Verdict {
    Run::new(Verifier::default().with_gate(gate)).received_at(time).verify(replay)
}

fn codes(gate: Arrival, replay: &Replay) -> String {
    Vec::from_iter(verdict(gate, replay).problems().iter().map(|p| p.code().name())).join(" ")
}

fn at(time: u64) -> Arrival {
    (Gate::new(keys()), time)
}

fn public() -> Arrival {
    (Gate::refereed(keys().referee_keys()), NOW)
}

/// These were made by another implementation, from docs/tickets.md, and must open for good.
#[test]
fn the_formats_are_frozen() {
    assert_eq!(keys().reveal_newest(), format!("tpkey_{}", "01".repeat(32)));
    assert_eq!(
        ticket().sign(&keys()),
        "tpt1.02020202020202020202020202020202.classic.4x4.10.1900000000.1900000060.NDI.Wm_Dqw.hNgB_A1ZbKXGeDMtpqApdQ"
    );
    let game_id = id(&game("DLDR"));
    assert_eq!(
        keys().ticket_receipt(ticket().id(), game_id, NOW + 30),
        "tpr1.1900000030.HVUAE7c2OssTsZyS7agQew"
    );
    assert_eq!(
        ticket().with_challenge("cup").unwrap().sign(&keys()),
        "tpt2.02020202020202020202020202020202.classic.4x4.10.1900000000.1900000060.NDI.Wm_Dqw.cup.erKAw-SnDOdcHDYFOvQH1g"
    );
    let terms = RefereeTerms {
        player: "Zoë",
        challenge: Some("cup"),
        issued_at: NOW,
        received_at: NOW + 30,
        is_shared: false,
    };
    assert_eq!(
        keys().referee_receipt(&terms, &42.into(), game_id),
        "tps2.own.73475cb40a568e8da8a045ced110137e159f890ac4da883b6b17dc651b3a8049.cup.1900000000.1900000030.n_u5HVgr_iUyO9XG4UlRmsuLT8tqtMT2Rt94aALT3fuS_tLQGFCSUglUuwMmsOQdOWfsf90KmLuIkppJDEo2DA"
    );
    let first_version = "tps1.own.73475cb40a568e8da8a045ced110137e159f890ac4da883b6b17dc651b3a8049.BCulPUVedzSqhpEetS6tIsOdXNT9BIC-Lv_Gy427-CNag-wwceS6KoQ9LVoreYM5e7B9TlSn6M-_Z3iJaChuDA";
    let earlier = changed(refereed(false), |replay| replay.receipt = Some(first_version.into()));
    let referee: RefereeKey =
        "tppub_46b4bef0c96cd3a86222dcf825db2a8a48da9856e6ac1dadd33fc4994261030a".parse().unwrap();
    assert_eq!(codes((Gate::refereed([referee]), NOW), &earlier), "");
    assert_eq!(
        Ticket::check(
            "tpt1.02020202020202020202020202020202.classic.4x4.10.1900000000.1900000060.NDI.Wm_Dqw.hNgB_A1ZbKXGeDMtpqApdQ",
            &keys()
        ),
        Ok(ticket())
    );
}

#[test]
fn a_ticket_gives_the_verdict_its_id_and_player_until_it_expires() {
    let valid = verdict(at(NOW + 59), &ticketed());
    assert!(valid.is_valid());
    assert_eq!((valid.ticket_id(), valid.player()), (Some(ticket().id()), Some("Zoë")));
    assert_eq!(valid.evidence(), Some(Evidence::Seeded));
    assert_eq!(codes(at(NOW + 60), &ticketed()), "ticket_expired");
    assert_eq!(verdict(at(NOW + 60), &ticketed()).id(), None);
}

#[test]
fn a_game_must_keep_its_tickets_terms() {
    let with = |change: fn(&mut Replay)| codes(at(NOW), &changed(ticketed(), change));
    assert_eq!(with(|r| r.ticket = None), "ticket_missing");
    assert_eq!(with(|r| r.player = Some("Zoë".into())), "");
    assert_eq!(with(|r| r.player = Some("eve".into())), "ticket_borrowed");
    assert_eq!(codes((at(NOW).0.with_player("Zoë"), NOW), &ticketed()), "");
    assert_eq!(codes((at(NOW).0.with_player("eve"), NOW), &ticketed()), "ticket_borrowed");
    assert_eq!(with(|r| r.rules = r.rules.with_four_percent(0).unwrap()), "rules_mismatch");
    assert_eq!(
        with(|r| r.rules = Rules::new(RuleSet::Classic, "4x5".parse().unwrap())),
        "rules_mismatch"
    );
    assert_eq!(
        with(|r| r.spawns = Replay::from(&Game::new(r.rules, 7.into())).spawns),
        "seed_mismatch"
    );

    let picked = r#"{"spawns": [[0, 0, 2], [0, 1, 2]], "moves": ""}"#.parse().unwrap();
    let picked = changed(picked, |replay| replay.ticket = ticketed().ticket);
    assert_eq!(codes(at(NOW), &picked), "seed_mismatch");
}

#[test]
fn no_character_of_a_ticket_or_a_receipt_can_be_changed() {
    let stamped =
        changed(ticketed(), |r| r.receipt = Some(keys().ticket_receipt(ticket().id(), id(r), NOW)));
    let edits = |text: Option<String>| {
        let text = text.unwrap();
        let edit = |(at, by): (usize, &str)| format!("{}{by}{}", &text[..at], &text[at + 1..]);
        let all =
            (0..text.len()).flat_map(|at| ["", "1", "B", ".", "é"].map(|by| (at, by))).map(edit);
        Vec::from_iter(all.filter(|edited| *edited != text))
    };
    for edited in edits(ticketed().ticket) {
        let verdict = verdict(at(NOW), &changed(ticketed(), |replay| replay.ticket = Some(edited)));
        assert_eq!(
            (verdict.problems()[0].code().name(), verdict.ticket_id()),
            ("ticket_forged", None)
        );
    }
    for replay in [stamped, refereed(false)] {
        // Checking a signature is slow in a debug build.
        for edited in edits(replay.receipt.clone()).into_iter().step_by(7) {
            assert_eq!(
                codes(at(NOW), &changed(replay.clone(), |r| r.receipt = Some(edited))),
                "receipt_forged"
            );
        }
    }
}

#[test]
fn a_receipt_fixes_the_time_for_one_game_on_one_ticket() {
    let stamped = |ticket_id, time| {
        changed(ticketed(), |r| r.receipt = Some(keys().ticket_receipt(ticket_id, id(r), time)))
    };
    let own = ticket();
    let much_later = NOW * 2;
    assert_eq!(codes(at(much_later), &stamped(own.id(), NOW + 59)), "");
    assert_eq!(codes(at(NOW), &stamped(own.id(), NOW + 60)), "ticket_expired");
    assert_eq!(codes(at(much_later), &stamped("another", NOW)), "receipt_forged");
    let longer = changed(stamped(own.id(), NOW), |replay| replay.events = game("DLDRU").events);
    assert_eq!(codes(at(much_later), &longer), "receipt_forged");
}

#[test]
fn the_moves_times_must_fit_between_issue_and_receipt() {
    let timed = changed(ticketed(), |replay| {
        replay.events = Default::default();
        for direction in [Direction::Down, Direction::Left] {
            replay.events.push(Action::Move(direction), Some(15_000));
        }
    });
    assert_eq!(codes(at(NOW + 25), &timed), "");
    assert_eq!(codes(at(NOW + 24), &timed), "ticket_time_exceeded");
}

#[test]
fn a_game_is_refereed_only_once_its_signature_is_checked() {
    assert_eq!(Verifier::default().verify(&refereed(false)).evidence(), Some(Evidence::Seeded));
    for gate in [
        public(),
        at(NOW),
        (public().0.with_player("Zoë").with_seed_hash(&seed_hash(&42.into())), NOW),
    ] {
        let verdict = verdict(gate, &refereed(false));
        assert_eq!((verdict.is_valid(), verdict.evidence()), (true, Some(Evidence::Refereed)));
        assert_eq!(verdict.notes().len(), 0);
    }
    assert!(
        verdict(public(), &refereed(true))
            .notes()
            .iter()
            .any(|note| note.to_string().contains("rehearsed"))
    );

    let with = |change: fn(&mut Replay)| {
        let replay = changed(refereed(false), change);
        assert_eq!(verdict(public(), &replay).evidence(), Some(Evidence::Seeded));
        codes(public(), &replay)
    };
    assert_eq!(with(|r| r.receipt = None), "receipt_missing");
    assert_eq!(with(|r| r.player = Some("eve".into())), "receipt_forged");
    assert_eq!(with(|r| r.player = None), "receipt_forged");
    assert_eq!(with(|r| r.events = game("DLD").events), "receipt_forged");
    assert_eq!(with(|r| r.claims.score = Some(80)), "score_mismatch");
    assert_eq!(
        with(|r| r.receipt = Some(keys().referee_receipt(
            &RefereeTerms { player: "Zoë", ..RefereeTerms::default() },
            &7.into(),
            id(r)
        ))),
        "seed_mismatch"
    );
    assert_eq!(
        codes((public().0.with_seed_hash(&seed_hash(&7.into())), NOW), &refereed(false)),
        "seed_mismatch"
    );
    assert_eq!(codes((public().0.with_player("eve"), NOW), &refereed(false)), "ticket_borrowed");
    assert_eq!(codes((Gate::new(Keys::new([9; 32])), NOW), &refereed(false)), "receipt_forged");
    assert_eq!(codes(public(), &ticketed()), "receipt_missing");

    let claim = r#"{"board": [[2, 2], [0, 0]], "score": 0}"#.parse().unwrap();
    let claim = changed(claim, |replay| replay.receipt = refereed(false).receipt);
    assert_eq!(codes(public(), &claim), "receipt_forged");
}

#[test]
fn after_a_rotation_the_new_key_signs_and_both_check() {
    let old = keys().reveal_newest();
    let new = Keys::new([9; 32]).reveal_newest();
    let both: Keys =
        format!("\u{feff}# new\r\n\r\n {} \r\n\"{old}\" # old\r\n", new.to_uppercase())
            .parse()
            .unwrap();
    assert_eq!(codes((Gate::new(both.clone()), NOW), &ticketed()), "");
    assert_eq!(codes((Gate::new(both.clone()), NOW), &refereed(false)), "");
    assert_eq!(Ticket::check(&ticket().sign(&both), &keys()), Err(TicketError::Forged));
    assert!(both.is_newest(&new) && !both.is_newest(&old) && !both.is_newest(""));
}

#[test]
fn no_message_shows_a_key() {
    let key = keys().reveal_newest();
    assert_eq!(format!("{:?}", keys()), "Keys { .. }");
    assert_eq!("# none".parse::<Keys>().err(), Some(KeyError::Empty));
    assert_eq!(format!("{key}\n{key}0").parse::<Keys>().err(), Some(KeyError::NotSecretKey(2)));
    assert_eq!(key.parse::<RefereeKey>(), Err(KeyError::NotRefereeKey));
    let public = keys().referee_keys().next().unwrap().to_string();
    assert_eq!(public.parse::<Keys>().err(), Some(KeyError::NotSecretKey(1)));
}

#[test]
fn a_ticket_that_could_not_be_used_is_not_made() {
    let new =
        |player: &str, now, seconds| Ticket::new(player, Rules::default(), now, seconds, [0; 32]);
    assert!(new(&"é".repeat(64), NOW, 1).is_ok());
    for player in ["", " ada", "a\nb", &"é".repeat(65)] {
        assert_eq!(new(player, NOW, 1), Err(TicketError::Player));
    }
    assert!(new("ada", NOW, 0).is_err());
    assert!(new("ada", NOW * 1000, 1).unwrap_err().to_string().contains("not milliseconds"));
    assert!(ticket().with_id("order-7_b").is_ok());
    assert!(["", "a.b", &"a".repeat(65)].iter().all(|id| ticket().with_id(id).is_err()));
}

#[test]
fn a_ticket_counts_once_in_a_run_and_across_merged_runs() {
    let blank = Run::new(Verifier::default().with_gate(Gate::new(keys()))).received_at(NOW);
    let mut one = blank.clone();
    let mut other = blank;
    assert!(one.verify(&ticketed()).is_valid() && other.verify(&ticketed()).is_valid());
    let again = one.clone().verify(&ticketed());
    assert_eq!((again.is_valid(), again.id(), again.has_failed_signature()), (false, None, true));

    one.merge(other);
    let restored = Run::restore(Verifier::default(), &one.save().unwrap()).unwrap();
    assert_eq!(restored.problems()[0].code().name(), "ticket_reused");
}

#[test]
fn a_stamp_names_the_tickets_player() {
    let stamped = keys().stamp(ticketed(), &verdict(at(NOW), &ticketed()), NOW).unwrap();
    assert_eq!(stamped.player.as_deref(), Some("Zoë"));
}

#[test]
fn without_a_key_a_receipt_is_read_and_its_signature_is_named_as_unchecked() {
    assert_eq!(Verifier::default().verify(&refereed(false)).unchecked(), ["receipt signature"]);
    let other_seed = changed(refereed(false), |replay| replay.spawns = Seed::from(43).into());
    assert!(!Verifier::default().verify(&other_seed).is_valid());
}

#[test]
fn a_signed_game_that_is_invalid_is_not_put_down_to_its_player() {
    let forged = changed(refereed(false), |replay| replay.claims.score = Some(4000));
    assert!(verdict(public(), &forged).has_failed_signature());
}
