//! The small parsers: boards, moves, policies, keys, tickets, receipts and Markdown pages.

#![no_main]

use tileproof_core::Board;
use tileproof_logs::decode_text;
use tileproof_record::{Events, Replay};
use tileproof_render::page::Page;
use tileproof_render::{Diagram, TileGrid};
use tileproof_verify::ticket::{Gate, Keys, RefereeKey, Ticket};
use tileproof_verify::{Policy, Verifier};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = decode_text(input);
    if let Ok(board) = text.parse::<Board>() {
        assert_eq!(board.to_string().parse(), Ok(board));
    }
    if let Ok(grid) = text.parse::<TileGrid>() {
        assert!(Diagram::board(grid).ascii().ends_with('\n'));
    }
    let _ = (text.parse::<Events>(), text.parse::<Keys>(), text.parse::<RefereeKey>());
    let _ = Policy::from_toml(input);

    let keys = Keys::new([7; 32]);
    if let Ok(ticket) = Ticket::read_unchecked(&text) {
        assert_eq!(Ticket::check(&ticket.sign(&keys), &keys).unwrap().seed(), ticket.seed());
    }
    let mut replay: Replay = r#"{"seed": "42", "moves": "D"}"#.parse().unwrap();
    replay.ticket = Some(text.clone());
    replay.receipt = Some(text.clone());
    for gate in [Gate::refereed(keys.referee_keys()), Gate::new(keys)] {
        assert!(!Verifier::default().with_gate(gate).verify(&replay).is_valid());
    }

    let page = Page::parse(&text);
    let filled = page.filled(page.markers().iter().map(|_| "new\n"));
    let again = Page::parse(&filled);
    assert_eq!(again.filled(again.markers().iter().map(|_| "new\n")), filled);
});
