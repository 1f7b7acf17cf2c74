//! The step kernel accepts the steps that the plain rules accept, and no others.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tileproof_core::kernel::{BoardColumn, check_step, check_steps};
use tileproof_core::{Board, Direction, Position, RuleSet, Rules, Size, Spawn, Tile};

/// The spawn and the points of a legal step, by the plain rules.
fn plainly(
    rules: Rules,
    before: &Board,
    direction: Direction,
    after: &Board,
) -> Option<(Option<Spawn>, u64)> {
    let mut position = Position::resume(rules, *before, 0);
    let Ok(points) = position.slide(direction) else {
        return (before == after).then_some((None, 0));
    };
    let spawn = position.board().spawn_in(after)?;
    position.place(spawn).ok().map(|()| (Some(spawn), points))
}

#[test]
fn on_boards_of_every_size_with_right_and_wrong_results() {
    let mut random = ChaCha8Rng::seed_from_u64(30);
    let mut below = |count: usize| random.next_u32() as usize % count;
    let mut accepted = 0;
    for trial in 0..40_000 {
        let size = Size::new(2 + trial % 4, 2 + trial / 4 % 4).unwrap();
        let percent = [10, 10, 0, 100][below(4)];
        let rules = Rules::new(RuleSet::Classic, size).with_four_percent(percent).unwrap();
        let lowest = [0, 0, below(24)][below(3)];
        let exponents =
            (0..size.area()).map(|_| [0, 1, 2, 3].map(|e| e + lowest * e.min(1))[below(4)]);
        let before =
            Board::from_exponents(size, &Vec::from_iter(exponents.map(|e| e as u8))).unwrap();
        let direction = Direction::ALL[below(4)];
        let mut after = before.slide(direction).board;
        for _ in 0..[1, 1, 1, 0, 2][below(5)] {
            after.set(size.cell(below(size.area())), Tile::from_exponent(below(4) as u8).ok());
        }

        let mut column = BoardColumn::new(size);
        column.push(&before);
        column.push(&after);
        assert_eq!((column.get(0), column.get(1)), (Some(before), Some(after)));
        assert_eq!(column.legal_moves(), [before.legal_moves(), after.legal_moves()], "{before}");
        assert_eq!(column.max_tiles()[0], before.max_tile().map_or(0, Tile::value));

        let step = check_steps(rules, &column, &[Some(direction)])[0];
        let found = step.map(|step| (step.spawn, step.points.into()));
        assert_eq!(
            found,
            plainly(rules, &before, direction, &after),
            "{before} {direction} {after}"
        );
        assert_eq!(step, check_step(rules, &before, Some(direction), &after));
        let first_legal = Direction::ALL
            .into_iter()
            .find(|&each| plainly(rules, &before, each, &after).is_some());
        assert_eq!(check_steps(rules, &column, &[None])[0].map(|step| step.direction), first_legal);
        accepted += usize::from(step.is_some());
    }
    assert!((4000..36_000).contains(&accepted), "{accepted}");
}
