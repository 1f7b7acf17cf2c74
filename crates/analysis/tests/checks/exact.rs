//! The solver against an independent one's answers, and the reviews that rest on it.

use serde_json::Value;
use tileproof_analysis::{
    BoardReview, GameReview, Luck, Measure, Pool, Puzzle, ReviewError, Solution, Strategy,
};
use tileproof_core::{Board, Direction, Game, RuleSet, Rules, Size, Tile};
use tileproof_record::Replay;
use tileproof_verify::History;

fn rules(size: &str, four_percent: u64) -> Rules {
    Rules::new(RuleSet::Classic, size.parse().unwrap()).with_four_percent(four_percent).unwrap()
}

fn solved(rules: Rules) -> Solution {
    Puzzle::of(rules).unwrap().solve(|_| {})
}

fn history(game: &Game) -> History {
    History::of(&Replay::from(game)).unwrap()
}

fn assert_matches_vector(size: &str) {
    let path =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/conformance/solved-boards.jsonl");
    let vectors = std::fs::read_to_string(path).unwrap();
    let mut vectors = vectors.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let vector = vectors.find(|vector| vector["size"] == size).unwrap();
    let is_near =
        |found: f64, right: &Value, margin| (found - right.as_f64().unwrap()).abs() < margin;

    let solution = solved(rules(size, 10));
    assert_eq!(solution.states(), vector["states"]);
    assert_eq!(solution.afterstates(), vector["afterstates"]);
    let worth = solution.new_game().unwrap();
    assert!(is_near(worth.score(), &vector["expected_score"], 6e-5), "{worth:?}");
    for (tile, chance) in vector["chance_of_tile"].as_object().unwrap() {
        let tile = Tile::from_value(tile.parse().unwrap()).unwrap();
        assert!(is_near(worth.chance(tile), chance, 6e-8), "{tile}: {worth:?}");
    }
    for position in vector["positions"].as_array().unwrap() {
        let cells: Vec<u64> = serde_json::from_value(position["cells"].clone()).unwrap();
        let rows = Vec::from_iter(cells.chunks(size.parse::<Size>().unwrap().cols()));
        let moves = solution.moves(&Board::from_rows(&rows).unwrap()).unwrap();
        for (worth, right) in moves.iter().zip(position["up_right_down_left"].as_array().unwrap()) {
            assert!(worth.map_or(right.is_null(), |worth| is_near(worth.score(), right, 6e-5)));
        }
    }
}

#[test]
fn the_quick_boards_match_the_vectors() {
    assert_matches_vector("2x2");
    assert_matches_vector("2x3");
}

#[test]
#[ignore = "takes a minute"]
fn the_largest_boards_match_the_vectors() {
    assert_matches_vector("2x4");
    assert_matches_vector("3x3");
}

/// The value of a move by plain recursion on the rules.
fn plain_value(
    board: &Board,
    direction: Direction,
    fours: f64,
    seen: &mut std::collections::HashMap<Board, f64>,
) -> Option<f64> {
    let slide = Some(board.slide(direction)).filter(|slide| slide.changed)?;
    if !seen.contains_key(&slide.board) {
        let mut total = 0.0;
        for cell in slide.board.empty_cells() {
            for (tile, chance) in [(Tile::TWO, 1.0 - fours), (Tile::FOUR, fours)] {
                let mut next = slide.board;
                next.set(cell, Some(tile));
                let values = Direction::ALL.map(|to| plain_value(&next, to, fours, seen));
                total += chance * values.into_iter().flatten().fold(0.0, f64::max);
            }
        }
        seen.insert(slide.board, total / slide.board.empty_cells().count() as f64);
    }
    Some(slide.points as f64 + seen[&slide.board])
}

#[test]
fn any_board_at_any_rate_has_the_values_of_a_plain_search() {
    for (text, percent) in [
        ("2 . / . 4", 0),
        ("2 . / . 4", 100),
        ("2 8 / 4 . / 16 2", 35),
        // No game reaches these.
        ("2 . / . .", 10),
        ("1024 1024 2 / 4 . 8", 10),
        ("16384 16384 / 2 16384", 10),
    ] {
        let board: Board = text.parse().unwrap();
        let rules = rules(&board.size().to_string(), percent);
        let review = BoardReview::of(rules, &board, Some(&solved(rules))).unwrap();
        let mut seen = Default::default();
        for direction in Direction::ALL {
            let right = plain_value(&board, direction, percent as f64 / 100.0, &mut seen);
            let found = review.values.unwrap().get(direction);
            assert_eq!(found.is_some(), right.is_some());
            assert!(
                (found.unwrap_or(0.0) - right.unwrap_or(0.0)).abs() < 2e-5,
                "{text} {direction}"
            );
        }
    }
    let rules = rules("2x2", 10);
    let huge = "65536 2 / . .".parse().unwrap();
    let refusal = BoardReview::of(rules, &huge, Some(&solved(rules))).unwrap_err();
    assert_eq!(refusal, ReviewError::Unreachable);
}

#[test]
fn a_file_with_any_damage_is_refused() {
    let solution = solved(rules("2x2", 10));
    let puzzle = solution.puzzle();
    let mut file = Vec::new();
    solution.write(&mut file).unwrap();
    let read = |file: &[u8]| puzzle.read(file, Some(&[])).map(|read| read.new_game());
    assert_eq!(read(&file), Some(solution.new_game()));
    for place in 0..file.len() {
        let mut flipped = file.clone();
        flipped[place] ^= 0x80;
        assert_eq!((read(&flipped), read(&file[..place])), (None, None), "byte {place}");
    }
    assert_eq!(read(&[&file[..], b"\0"].concat()), None);
    assert!(Puzzle::of(rules("2x2", 11)).unwrap().read(&file[..], None).is_none());
}

#[test]
fn a_score_splits_exactly() {
    let rules = rules("3x2", 10);
    let solution = solved(rules);
    let mut file = Vec::new();
    solution.write(&mut file).unwrap();
    for seed in 0..60 {
        let most_moves = [usize::MAX, 5, 0][seed as usize % 3];
        let game = Strategy::Random.play(rules, seed.into(), most_moves);
        let history = history(&game);
        let part = solution.puzzle().read(&file[..], Some(&GameReview::boards(&history)));
        let review = GameReview::of(&history, part.as_ref()).unwrap();
        let split = review.split.unwrap();
        let sum = split.expected + split.luck - split.lost - split.left;
        assert!((sum - game.score() as f64).abs() < 1e-6, "{split:?}");
        assert!((split.expected - 480.2583).abs() < 1e-4);
        assert!(split.left == 0.0 || !game.is_over());
        let costs: f64 = review.mistakes.iter().map(|mistake| mistake.cost).sum();
        assert!((costs - split.lost).abs() < 1e-3);
        assert!(review.mistakes.is_sorted_by(|a, b| a.cost >= b.cost));
    }
}

#[test]
fn perfect_play_loses_nothing_and_earns_the_expected_score() {
    let rules = rules("2x3", 10);
    let solution = solved(rules);
    let games = (1..=10_000).map(|seed| solution.play(rules, seed.into(), usize::MAX));
    let games = Vec::from_iter(games);
    let mean = games.iter().map(Game::score).sum::<u64>() as f64 / 10_000.0;
    // Scores have a standard deviation of about 170, so this is three standard errors.
    assert!((mean - 480.2583).abs() < 5.0, "{mean}");
    for game in &games[..20] {
        let review = GameReview::of(&history(game), Some(&solution)).unwrap();
        assert_eq!((review.best_moves, review.split.unwrap().lost), (game.moves().len(), 0.0));
    }
}

#[test]
fn a_larger_board_gets_risks_and_no_values() {
    let board = "2 4 8 16 / 32 64 128 256 / 512 1024 16 32 / 8 16 64 .".parse().unwrap();
    let review = BoardReview::of(Rules::default(), &board, None).unwrap();
    assert!(review.values.is_none());
    // Right brings two 16s together. After down, either spawn ends the game.
    let [up, right, down, left] = Direction::ALL.map(|direction| review.risks.get(direction));
    assert_eq!((up, down, left, review.best), (None, Some(1.0), None, vec!["right"]));
    assert!(right.unwrap() < 0.1);

    let game = Strategy::Routine.play(Rules::default(), 1.into(), usize::MAX);
    let review = GameReview::of(&history(&game), None).unwrap();
    assert_eq!((review.measure, review.split), (Measure::Risk, None));
    let worst = review.mistakes[0];
    assert!(worst.options.get(worst.played) > worst.options.get(worst.better));
}

#[test]
fn exact_bets_join_a_pool_at_no_gain_and_make_escapes_count() {
    let rules = rules("2x3", 10);
    let solution = solved(rules);
    // Of many games, the best one has the luck of a player who undoes.
    let games = (1..=3000).map(|seed| Strategy::Routine.play(rules, seed.into(), usize::MAX));
    let lucky = history(&games.max_by_key(Game::score).unwrap());
    let plain = Luck::of(&lucky);
    let exact = Luck::with_solution(&lucky, Some(&solution));
    assert!(exact.p() < plain.p() / 2.0, "{} against {}", exact.p(), plain.p());

    let no_moves = history(&Game::new(rules, 1.into()));
    let mut pool = Pool::default();
    pool.add(&exact);
    assert!((pool.luck().p() / exact.p() - 1.0).abs() < 1e-9);
    let mut pool = Pool::default();
    pool.add(&plain);
    pool.add(&Luck::with_solution(&no_moves, Some(&solution)));
    assert!((pool.luck().p() / plain.p() - 1.0).abs() < 1e-9);
}
