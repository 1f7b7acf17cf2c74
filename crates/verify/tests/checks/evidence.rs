//! Nobody is accused on a guess, nothing is excused without evidence, and the report says which it was.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tileproof_core::{Direction, Game, Rules};
use tileproof_verify::{Run, Status, Verifier};

use crate::common::{Turn, codes, game_under, judge, nested, notes, read_from, turns};

fn log(game: usize, turns: &[Turn], more: impl Fn(&Turn) -> String) -> String {
    let line = |turn: &Turn| {
        let before = nested(&turn.before);
        let after = nested(&turn.after);
        format!(
            "{{\"game\": {game}, \"board\": {before}, \"move\": \"{}\", \"next_board\": {after}{}}}\n",
            turn.direction,
            more(turn)
        )
    };
    turns.iter().map(line).collect()
}

fn scored(turn: &Turn) -> String {
    format!(", \"score\": {}", turn.score)
}

fn summary(log: &str) -> (Status, String) {
    let mut run = Run::new(Verifier::default());
    run.read(log.as_bytes(), "log").count();
    (run.status(), run.to_string())
}

#[test]
fn the_order_of_games_changes_no_verdict() {
    const LIMIT: usize = 150;
    // Most games end by themselves, and a few run into a time limit.
    let is_kept = |(seed, turns): &(u64, Vec<Turn>)| turns.len() < LIMIT || seed % 100 == 0;
    let mut games = Vec::from_iter(
        (0..1000).map(|seed| (seed, turns(seed))).filter(is_kept).map(|(_, turns)| turns),
    );
    games.iter_mut().for_each(|turns| turns.truncate(LIMIT));
    games[7][20].score += 4;
    games.sort_by_key(Vec::len);
    let verdicts = |games: &[Vec<Turn>]| {
        let more = |turn: &Turn| {
            format!("{}, \"done\": {}", scored(turn), turn.over || turn.number == LIMIT)
        };
        let all =
            String::from_iter(games.iter().enumerate().map(|(game, turns)| log(game, turns, more)));
        let mut verdicts = Vec::from_iter(
            read_from(all).iter().map(|verdict| (verdict.score(), verdict.moves(), codes(verdict))),
        );
        verdicts.sort();
        verdicts
    };
    let with_the_limit_last = verdicts(&games);
    assert_eq!(with_the_limit_last.iter().filter(|(.., codes)| !codes.is_empty()).count(), 1);
    let mut random = ChaCha8Rng::seed_from_u64(2048);
    games.reverse();
    for _ in 0..3 {
        assert_eq!(verdicts(&games), with_the_limit_last);
        games.sort_by_cached_key(|_| random.next_u32());
    }
}

#[test]
fn an_engine_that_is_reset_with_one_seed_is_not_called_unfair() {
    let mut random = ChaCha8Rng::seed_from_u64(2048);
    for seed in 0..6_u64 {
        let mut episode = |number| {
            let mut game = Game::new(Rules::default(), seed.into());
            let mut turns = Vec::new();
            while !game.is_over() && turns.len() < 60 {
                let before = *game.board();
                let direction = Direction::ALL[random.next_u32() as usize % 4];
                if game.play(direction).is_ok() {
                    turns.push(Turn {
                        number: 0,
                        before,
                        direction,
                        points: 0,
                        after: *game.board(),
                        score: 0,
                        over: false,
                    });
                }
            }
            log(number, &turns, |_| String::new())
        };
        let (status, summary) = summary(&String::from_iter((0..200).map(&mut episode)));
        assert!(status == Status::Valid && summary.contains("a seed repeats"), "{summary}");
    }
}

#[test]
fn the_last_line_says_why_a_run_of_valid_games_fails() {
    let rules = Rules::default().with_four_percent(25).unwrap();
    let games =
        (0..50).map(|seed| log(seed, &game_under(rules, seed as u64).1[..40], |_| String::new()));
    let (status, summary) = summary(&String::from_iter(games));
    assert_eq!(status, Status::Invalid);
    assert!(
        summary.starts_with(
            "50 games: 50 valid; the run fails: over all games, every move is legal, but"
        ),
        "{summary}"
    );
    assert!(summary.ends_with("--four-percent 25"), "{summary}");
}

#[test]
fn common_bugs_of_the_score_are_named() {
    let message = |log: String| read_from(log).last().unwrap().problems()[0].message().to_owned();
    let with_scores = |score: &dyn Fn(&Turn) -> u64| {
        log(1, &turns(1), |turn| scored(&Turn { score: score(turn), ..*turn }))
    };
    let steps = turns(1);
    let idle = steps
        .iter()
        .position(|turn| turn.number > 9 && !turn.after.slide(turn.direction).changed)
        .unwrap();
    let no_op = Turn { before: steps[idle].after, score: steps[idle].score + 4, ..steps[idle] };
    let undone = steps.iter().position(|turn| turn.number > 9 && turn.points > 0).unwrap();
    let undo = log(
        1,
        &[Turn {
            before: steps[undone].after,
            after: steps[undone].before,
            direction: Direction::Up,
            ..steps[undone]
        }],
        scored,
    );
    for (log, words) in [
        (log(1, &steps[..=idle], scored) + &log(1, &[no_op], scored), "changes nothing"),
        (
            log(0, &turns(2), scored) + &with_scores(&|turn| turn.score + 1880),
            "did not go back to 0",
        ),
        (log(1, &steps[..=undone], scored) + &undo.replace("\"up\"", "\"undo\""), "undo"),
    ] {
        let message = message(log);
        assert!(message.contains(words) && !message.contains("--score-field"), "{message}");
    }
    assert!(message(with_scores(&|turn| turn.points)).contains("only the last move's points"));
    assert!(message(with_scores(&|turn| turn.score % 256)).contains("8 bits"));
    assert!(
        message(with_scores(&|turn| turn.after.max_tile().unwrap().value()))
            .contains("the largest tile")
    );
}

#[test]
fn a_reward_that_fits_one_row_later_is_checked_there_with_a_note() {
    let steps = turns(1);
    let late = |turn: &Turn| {
        format!(
            ", \"reward\": {}, \"done\": {}",
            turn.number.checked_sub(2).map_or(0, |earlier| steps[earlier].points),
            turn.over
        )
    };
    let verdict = judge(log(1, &steps, late));
    assert!(
        verdict.is_valid() && notes(&verdict).contains("\"reward\" is logged one row away"),
        "{verdict}"
    );
    assert!(verdict.to_string().contains("claims checked: over, reward"), "{verdict}");
}

#[test]
fn a_refusal_shows_two_boards_and_only_a_cause_that_the_log_has() {
    let boards = |turns: Vec<Turn>| {
        String::from_iter(turns.iter().map(|turn| {
            format!("{{\"board\": {}, \"move\": \"{}\"}}\n", nested(&turn.before), turn.direction)
        }))
    };
    let mut shuffled = turns(1);
    let mut random = ChaCha8Rng::seed_from_u64(2048);
    shuffled.sort_by_cached_key(|_| random.next_u32());
    let thinned = turns(1).into_iter().step_by(5).collect();
    let unrelated = (0..30).map(|seed| turns(seed)[40 + seed as usize * 17 % 31]).collect();
    for (turns, cause) in [(shuffled, "shuffled"), (thinned, "left out"), (unrelated, "")] {
        let message = judge(boards(turns)).problems()[0].message().to_owned();
        assert!(message.contains("are read as `"), "{message}");
        assert!(
            ["shuffled", "left out"]
                .iter()
                .all(|other| message.contains(other) == (*other == cause)),
            "{message}"
        );
    }
}
