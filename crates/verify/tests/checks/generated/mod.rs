//! Honest logs that are built from independent habits are valid, whatever else they hold. One false
//! value makes them not valid.

mod habits;
mod writing;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tileproof_core::{Direction, Game, RuleSet, Rules, Tile};
use tileproof_verify::{Status, Verdict};

use self::habits::{Habits, Timing, UNRELATED};
use crate::common::{Turn, read_from};

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// A game of random moves, to its end or for some dozens of moves.
fn random_game(dice: &mut Dice, habits: &Habits) -> Vec<Turn> {
    let rules = Rules::new(RuleSet::Classic, habits.size);
    let mut game = Game::new(rules, dice.0.next_u64().into());
    let most_moves = if dice.below(3) == 0 { 30 + dice.below(30) } else { 400 };
    let mut turns = Vec::new();
    while !game.is_over() && turns.len() < most_moves {
        let before = *game.board();
        let legal = Vec::from_iter(game.legal_moves().iter());
        let direction = dice.pick(&legal);
        let points = game.play(direction).unwrap().points;
        let after = *game.board();
        let score = game.score();
        let over = game.is_over();
        turns.push(Turn { number: turns.len() + 1, before, direction, points, after, score, over });
    }
    turns
}

/// The status and score of each game, in an order that does not depend on the log's.
fn outcomes(verdicts: &[Verdict]) -> Vec<(&'static str, Option<u64>)> {
    let mut outcomes =
        Vec::from_iter(verdicts.iter().map(|verdict| (verdict.status().name(), verdict.score())));
    outcomes.sort();
    outcomes
}

/// Makes one value false, in the middle of a game, and says which.
fn corrupt(dice: &mut Dice, habits: &Habits, turns: &mut [Turn]) -> &'static str {
    let at = 1 + dice.below(turns.len() - 3);
    let turn = turns[at];
    let explains =
        |other: &Direction| turn.before.slide(*other).board.spawn_in(&turn.after).is_some();
    match (dice.below(4), Direction::ALL.into_iter().find(|other| !explains(other))) {
        (0, Some(other)) if habits.move_name.is_some() => {
            turns[at].direction = other;
            "move"
        }
        (1, _) if habits.score_name.is_some() => {
            turns[at].score += 1000;
            "score"
        }
        (2, _) if habits.done_name.is_some() => {
            turns[at].over = true;
            "end flag"
        }
        _ => {
            let cell = turn.after.size().cell(dice.below(turn.after.size().area()));
            turns[at].after.set(cell, Some(Tile::WINNING));
            turns[at + 1].before = turns[at].after;
            "board"
        }
    }
}

/// Whether the log of one seed was read. The error says which property it breaks.
fn check(seed: u64) -> Result<bool, String> {
    let mut dice = Dice(ChaCha8Rng::seed_from_u64(seed));
    let mut habits = Habits::random(&mut dice);
    let mut games = Vec::from_iter((0..=dice.below(3)).map(|_| random_game(&mut dice, &habits)));
    let failure = |what: &str, habits: &Habits, log: &str, verdicts: &[Verdict]| {
        let first = verdicts.iter().find(|verdict| !verdict.is_valid()).unwrap_or(&verdicts[0]);
        format!(
            "seed {seed}: {what}\n{habits:?}\n{}\n{first}",
            &log[..log.floor_char_boundary(420)]
        )
    };

    let log = habits.write(&games);
    let verdicts = read_from(&log);
    if verdicts.iter().all(|verdict| verdict.status() == Status::Unreadable) {
        println!("{}", failure("refused", &habits, &log, &verdicts));
        return Ok(false);
    }
    // With no moves and no last board, nothing shows the points of the last move.
    let is_last_move_hidden =
        habits.timing == Timing::BeforeWithoutEnd && habits.move_name.is_none();
    let mut expected = Vec::from_iter(games.iter().map(|turns| {
        ("valid", Some(turns[turns.len() - 1 - usize::from(is_last_move_hidden)].score))
    }));
    expected.sort();
    if outcomes(&verdicts) != expected {
        return Err(failure(
            &format!("expected {expected:?}, found {:?}", outcomes(&verdicts)),
            &habits,
            &log,
            &verdicts,
        ));
    }

    habits.unrelated.push(dice.below(UNRELATED.len()));
    habits.field_order = dice.0.next_u64();
    dice.shuffle(&mut games);
    let log = habits.write(&games);
    let verdicts = read_from(&log);
    if outcomes(&verdicts) != expected {
        return Err(failure("another field and order changed a verdict", &habits, &log, &verdicts));
    }

    let Some(turns) = games.iter_mut().find(|turns| turns.len() > 20) else { return Ok(true) };
    let what = corrupt(&mut dice, &habits, turns);
    let log = habits.write(&games);
    let verdicts = read_from(&log);
    match verdicts.iter().all(Verdict::is_valid) {
        true => Err(failure(&format!("a false {what} passed"), &habits, &log, &verdicts)),
        false => Ok(true),
    }
}

fn check_all(seeds: impl Iterator<Item = u64>) {
    let results =
        Vec::from_iter(seeds.map(|seed| check(seed).map_err(|failure| println!("{failure}\n"))));
    let count = |wanted| results.iter().filter(|&&result| result == wanted).count();
    let logs = results.len();
    let refused = count(Ok(false));
    println!("{} of {logs} logs were read", logs - refused);
    assert_eq!(count(Err(())), 0, "some logs got a wrong verdict");
    assert!(refused * 100 <= 2 * logs, "{refused} of {logs} were refused");
}

#[test]
fn generated_logs_get_their_true_verdicts() {
    // The last two have a flag after a move that is not shown, and `prompt=off` before the board.
    check_all((0..300).chain([1465, 1614]));
}

#[test]
#[ignore = "takes minutes"]
fn twenty_thousand_generated_logs_get_their_true_verdicts() {
    check_all(0..20_000);
}
