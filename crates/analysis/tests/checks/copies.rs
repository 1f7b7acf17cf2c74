//! Copies, shared openings and the comparison of two games.

use crate::common::{history, logged, played};
use tileproof_analysis::{Comparison, Copies, Fingerprint, Strategy};
use tileproof_core::{Cell, Direction, RuleSet, Rules, Size};
use tileproof_record::{Action, Replay};

/// What each game repeats: a whole game, an opening of some length, and a seed.
type Found = (Option<usize>, Option<(usize, usize)>, Option<usize>);

fn repeats(games: &[Replay]) -> Vec<Found> {
    let mut copies = Copies::default();
    let add = |(label, replay)| {
        let found = copies.add(&Fingerprint::of(replay, &history(replay)), label);
        let opening = found.shared_opening.map(|(&label, moves)| (label, moves));
        (found.duplicate_of.copied(), opening, found.same_seed_as.copied())
    };
    games.iter().enumerate().map(add).collect()
}

fn directions(replay: &Replay) -> Vec<Direction> {
    history(replay).steps().map(|step| step.direction).collect()
}

fn turned(
    replay: &Replay,
    size: Size,
    cell: impl Fn(Cell) -> Cell,
    turn: fn(Direction) -> Direction,
) -> Replay {
    let mut image = logged(replay);
    image.rules = Rules::new(RuleSet::Classic, size);
    image.events = directions(replay).into_iter().map(turn).collect();
    let mut spawns = image.spawns.list().unwrap().to_vec();
    spawns.iter_mut().for_each(|spawn| spawn.cell = cell(spawn.cell));
    image.spawns = spawns.into();
    assert!(history(&image).first_fault().is_none());
    image
}

fn mirrored(replay: &Replay) -> Replay {
    let size = replay.rules.size();
    let cell = |cell: Cell| Cell { col: size.cols() as u8 - 1 - cell.col, ..cell };
    turned(replay, size, cell, Direction::mirrored)
}

fn transposed(replay: &Replay) -> Replay {
    let size = Size::new(replay.rules.size().cols(), replay.rules.size().rows()).unwrap();
    turned(replay, size, |Cell { row, col }| Cell { row: col, col: row }, Direction::transposed)
}

fn cut(replay: &Replay, moves: usize) -> Replay {
    let mut cut = replay.clone();
    cut.events = directions(replay).into_iter().take(moves).collect();
    cut
}

#[test]
fn different_games_repeat_nothing() {
    let games: Vec<_> = (1..=300).map(played).collect();
    assert!(repeats(&games).iter().all(|found| *found == (None, None, None)));
}

#[test]
fn a_copy_is_found_under_any_name_padding_or_evidence() {
    let mut padded = played(1);
    padded.player = Some("thief".into());
    let last = *directions(&padded).last().unwrap();
    padded.events.push(Action::Undo, Some(5));
    padded.events.push(Action::Move(last), None);
    let found = repeats(&[played(2), played(1), padded, logged(&played(1))]);
    assert_eq!(found[2..], [(Some(1), None, Some(1)), (Some(1), None, None)]);
}

#[test]
fn all_eight_images_of_a_game_are_copies() {
    for size in ["4x4", "3x5"] {
        let rules = Rules::new(RuleSet::Classic, size.parse().unwrap());
        let mut images = vec![Replay::from(&Strategy::Random.play(rules, 1.into(), 500))];
        for turn in [mirrored, transposed].into_iter().cycle().take(7) {
            images.push(turn(images.last().unwrap()));
        }
        assert!(repeats(&images)[1..].iter().all(|found| found.0 == Some(0)));
        let mut names = std::collections::HashSet::new();
        for image in &images {
            let comparison = Comparison::of(&history(&images[0]), &history(image));
            assert_eq!(comparison.shared_moves, Some(image.events.len()));
            names.insert(comparison.symmetry.to_string());
        }
        assert_eq!(names.len(), 8);
    }
}

#[test]
fn a_rotation_is_named_by_its_sense() {
    // Transposing and then mirroring takes the top left corner to the top right.
    let comparison =
        Comparison::of(&history(&played(1)), &history(&mirrored(&transposed(&played(1)))));
    assert_eq!(comparison.symmetry.to_string(), "rotated a quarter turn clockwise");
}

#[test]
fn a_changed_ending_shares_an_opening() {
    let game = played(1);
    let found = repeats(&[game.clone(), mirrored(&cut(&game, 100)), cut(&game, 15)]);
    assert_eq!(found[1..], [(None, Some((0, 64)), None), (None, None, Some(0))]);
    assert_eq!(Comparison::of(&history(&game), &history(&cut(&game, 100))).shared_moves, Some(100));
    assert_eq!(Comparison::of(&history(&game), &history(&played(2))).shared_moves, None);
}

#[test]
fn two_seeds_that_deal_the_same_short_game_are_not_copies() {
    let rules = Rules::new(RuleSet::Classic, "2x2".parse().unwrap());
    let game = |seed: u64| Replay::from(&Strategy::Routine.play(rules, seed.into(), 1));
    let games: Vec<_> = (1..=100).chain(1..=100).map(game).collect();
    let originals: Vec<_> = repeats(&games).into_iter().map(|found| found.0).collect();
    assert_eq!(originals[..100], [None; 100]);
    assert!(originals[100..].iter().copied().eq((0..100).map(Some)));
}
