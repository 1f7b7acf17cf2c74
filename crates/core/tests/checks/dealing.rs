use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tileproof_core::{Dealer, Seed};

use crate::{board, cell, classic, spawn, tutorial};

#[test]
fn each_word_of_the_stream_picks_a_value_and_then_a_cell() {
    let seed = Seed::from(7);
    let start = board("2 . . / . 8 . / 4 . 2");
    let empty = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 1)];
    for percent in [0, 10, 100] {
        let mut dealer = Dealer::new(classic("3x3").with_four_percent(percent).unwrap(), &seed);
        let mut words = ChaCha8Rng::from_seed(seed.key());
        for _ in 0..500 {
            let hundredths = f64::from(words.next_u32()) * 100.0 / 2f64.powi(32);
            let (row, col) = empty[(hundredths.fract() * 5.0) as usize];
            let value = if hundredths < percent as f64 { 4 } else { 2 };
            assert_eq!(dealer.deal(&start), Some(spawn(row, col, value)));
        }
    }
}

#[test]
fn a_full_board_uses_no_word_and_a_seek_deals_the_same_again() {
    let mut dealer = Dealer::new(classic("2x3"), &7.into());
    let start = board(". . . / . . .");
    assert_eq!((dealer.deal(&board("2 4 2 / 4 2 4")), dealer.dealt()), (None, 0));
    let dealt = [(); 9].map(|()| dealer.deal(&start));
    assert_eq!(dealer.dealt(), 9);
    dealer.seek(2);
    assert_eq!(dealer.dealt(), 2);
    assert_eq!([(); 7].map(|()| dealer.deal(&start)), dealt[2..]);
}

#[test]
fn the_tutorial_deals_its_opening_anywhere_and_then_leftmost_in_the_drawn_row() {
    let start = board("2 . . . / . . 4 .");
    for seed in (0..20).map(Seed::from) {
        let mut anywhere = Dealer::new(classic("2x4").with_four_percent(0).unwrap(), &seed);
        let mut dealer = Dealer::new(tutorial("2x4"), &seed);
        assert_eq!(dealer.deal(&start), anywhere.deal(&start));
        for _ in 0..3 {
            let row = anywhere.deal(&start).unwrap().cell.row;
            assert_eq!(dealer.deal(&start).unwrap().cell, [cell(0, 1), cell(1, 0)][row as usize]);
        }
    }
}
