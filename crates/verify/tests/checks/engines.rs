//! The test of a live engine, on a right one and on one with each of many bugs.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};
use tileproof_verify::{EngineTest, Policy, RuleSet, Rules, Run, Status, Tile, Verdict, Verifier};

/// An engine that shares no code with tileproof's, and has the named bug.
struct Toy {
    bug: &'static str,
    test: EngineTest,
    random: ChaCha8Rng,
    /// What a game object keeps between moves: its board, the tiles that merges made, and its end.
    cells: Vec<i64>,
    merged: Vec<i64>,
    has_ended: bool,
}

impl Toy {
    fn below(&mut self, end: usize) -> usize {
        self.random.next_u32() as usize % end
    }

    /// A line after its slide toward its start, and the tiles that merges made.
    fn slide_line(&self, line: &[i64], way: &str, number: usize) -> (Vec<i64>, Vec<i64>) {
        let bug = self.bug;
        let mut tiles = Vec::from_iter(line.iter().copied().filter(|&tile| tile != 0));
        let is_reversed =
            bug == "far pair going right and down" && ["right", "down"].contains(&way);
        if is_reversed {
            tiles.reverse();
        }
        let mut slid = Vec::<i64>::new();
        let mut made = Vec::new();
        let mut is_open = false;
        for tile in tiles {
            let is_barred = (bug == "one merge a line" && !made.is_empty())
                || (bug == "no merge of 4096s" && tile >= 4096)
                || (bug.starts_with("stale") && self.merged.contains(&tile))
                || (bug == "no merge in the last line going down" && way == "down" && number == 3);
            match slid.last_mut() {
                Some(last)
                    if *last == tile && (is_open || bug.starts_with("chain")) && !is_barred =>
                {
                    *last = match bug {
                        "four bits" => (2 * tile).min(32768.max(tile)),
                        "sixteen bits" if tile == 32768 => 0,
                        _ => 2 * tile,
                    };
                    made.push(2 * tile);
                    is_open = false;
                }
                _ => {
                    slid.push(tile);
                    is_open = true;
                }
            }
        }
        if is_reversed {
            slid.reverse();
        }
        if bug == "gap after a merge" && made.len() == 1 && slid[0] == made[0] {
            slid.insert(1, 0);
        }
        slid.resize(line.len(), 0);
        (slid, made)
    }

    fn slide(&self, cells: &[i64], way: &str) -> (Vec<i64>, Vec<i64>) {
        let rows = self.test.rules.size().rows();
        let cols = self.test.rules.size().cols();
        let mut slid = cells.to_vec();
        let mut made = Vec::new();
        let is_along_rows = ["left", "right"].contains(&way);
        for number in 0..if is_along_rows { rows } else { cols } {
            let is_in_line =
                |cell: &usize| if is_along_rows { cell / cols } else { cell % cols } == number;
            let mut places = Vec::from_iter((0..cells.len()).filter(is_in_line));
            if ["right", "down"].contains(&way) {
                places.reverse();
            }
            let line = Vec::from_iter(places.iter().map(|&place| cells[place]));
            let (line, merges) = self.slide_line(&line, way, number);
            made.extend(merges);
            for (place, tile) in places.into_iter().zip(line) {
                slid[place] = tile;
            }
        }
        (slid, made)
    }

    fn spawn(&mut self, cells: &mut [i64], is_opening: bool) {
        let empty = Vec::from_iter((0..cells.len()).filter(|&cell| cells[cell] == 0));
        if empty.is_empty() {
            return;
        }
        let anywhere = self.below(cells.len());
        let cols = self.test.rules.size().cols();
        let fair = empty[self.below(empty.len())];
        let cell = match self.bug {
            "spawn anywhere" if !is_opening => anywhere,
            "opening anywhere" if is_opening => anywhere,
            "never the corner" if empty.len() > 1 && empty[0] == 0 => {
                empty[1 + self.below(empty.len() - 1)]
            }
            "never the last cell" => empty[self.below((empty.len() - 1).max(1))],
            "next empty cell" => *empty.iter().find(|&&cell| cell >= anywhere).unwrap_or(&empty[0]),
            _ if self.test.rules.set() == RuleSet::Tutorial && !is_opening => {
                *empty.iter().find(|&&cell| cell / cols == fair / cols).unwrap()
            }
            _ => fair,
        };
        let percent = match self.bug {
            "13% 4s" => 13,
            "chain and 50% 4s" => 50,
            "no 4 in openings" if is_opening => 0,
            _ => self.test.rules.four_percent().into(),
        };
        cells[cell] = if self.below(100) < percent { 4 } else { 2 };
        if self.bug == "an 8 now and then" && !is_opening && self.below(500) == 0 {
            cells[cell] = 8;
        }
    }

    fn is_over(&self, cells: &[i64]) -> bool {
        let cols = self.test.rules.size().cols();
        let is_pair = |a: usize, b: usize| cells.get(b) == Some(&cells[a]);
        let can_merge = |cell: usize| match self.bug {
            "over when full" => false,
            "over misses the last column" if cell % cols == cols - 1 => false,
            "over misses 1024s in a corner" if cell == 0 && cells[0] == 1024 => false,
            "over wraps around" => is_pair(cell, cell + 1) || is_pair(cell, cell + cols),
            _ => (cell % cols < cols - 1 && is_pair(cell, cell + 1)) || is_pair(cell, cell + cols),
        };
        !cells.contains(&0) && !(0..cells.len()).any(can_merge)
    }

    fn answer(&mut self, request: &Value) -> Value {
        let bug = self.bug;
        let rules = self.test.rules;
        let rows = |cells: &[i64]| json!(Vec::from_iter(cells.chunks(rules.size().cols())));
        let Some(way) = request["move"].as_str() else {
            let mut cells = vec![0; rules.size().area()];
            for _ in 0..rules.opening_tiles() {
                self.spawn(&mut cells, true);
            }
            self.cells.clone_from(&cells);
            self.merged.clear();
            self.has_ended = false;
            return json!({"board": rows(&cells)});
        };
        let before =
            serde_json::from_value::<Vec<Vec<i64>>>(request["board"].clone()).unwrap().concat();
        if request["continues"] == true {
            assert_eq!(before, self.cells);
        } else if bug == "stale tiles" {
            self.merged.clear();
        }
        let way = match (bug, way) {
            ("up is down", "up") => "down",
            _ => way,
        };
        let (slid, made) = self.slide(&before, way);
        self.merged.clone_from(&made);
        let is_tutorial = rules.set() == RuleSet::Tutorial;
        let spawns = match bug {
            _ if self.test.slides_only => 0,
            "stops at 2048" if made.contains(&2048) => 0,
            "no spawn on a full board" if !before.contains(&0) => 0,
            "two spawns after a merge" if !made.is_empty() => 2,
            _ => usize::from(slid != before || is_tutorial || bug == "spawn after any move"),
        };
        let mut cells = slid.clone();
        for _ in 0..spawns {
            self.spawn(&mut cells, false);
        }
        let earlier = request["score"].as_i64().unwrap();
        let points = made.iter().sum::<i64>();
        let score = match bug {
            "last merge scored" => earlier + made.last().unwrap_or(&0),
            "half scored" => earlier + points / 2,
            "tile sum" => cells.iter().sum(),
            "16-bit score" => (earlier + points) % 65536,
            "32-bit score" => i64::from((earlier + points) as i32),
            _ => earlier + points,
        };
        let over = match bug {
            _ if is_tutorial => !slid.contains(&0),
            "over before the spawn" => self.is_over(&slid),
            "stops at 2048" => self.is_over(&cells) || cells.iter().any(|&tile| tile >= 2048),
            "ends at a no-op" => self.is_over(&cells) || slid == before,
            // As the original game does, it looks for the end only after a move, and keeps the flag.
            "as the original" => self.has_ended || slid != before && self.is_over(&cells),
            _ => self.is_over(&cells),
        };
        self.has_ended = over;
        self.cells.clone_from(&cells);
        let mut answer = json!({"board": rows(&cells), "score": score, "over": over});
        match bug {
            "a loss hides a win" => answer["won"] = json!(made.contains(&2048) && !over),
            "all moves legal" => answer["legal"] = json!(["up", "right", "down", "left"]),
            "silent" => answer = json!({"board": answer["board"], "info": 1}),
            _ => {}
        }
        answer
    }
}

fn tested(bug: &'static str, test: EngineTest) -> Verdict {
    tested_under(Policy::default(), bug, test)
}

fn tested_under(policy: Policy, bug: &'static str, test: EngineTest) -> Verdict {
    let mut toy = Toy {
        bug,
        test,
        random: ChaCha8Rng::seed_from_u64(1),
        cells: Vec::new(),
        merged: Vec::new(),
        has_ended: false,
    };
    let mut engine = |request: &str| {
        let request: Value = serde_json::from_str(request).unwrap();
        if bug == "chain and a crash" && request["score"].as_u64() > Some(30_000) {
            return Err("it crashed".into());
        }
        Ok(toy.answer(&request).to_string())
    };
    Run::new(Verifier::new(policy)).test_engine(&mut engine, "toy", &test)
}

fn test_of(set: RuleSet, size: &str, four_percent: u64) -> EngineTest {
    let mut test = EngineTest::default();
    test.rules = Rules::new(set, size.parse().unwrap()).with_four_percent(four_percent).unwrap();
    test
}

/// Each bug must give one problem, with this code, these words, and an example of this many tiles.
fn assert_found(test: EngineTest, cases: &[(&'static str, &str, &str, Option<usize>)]) {
    let mut misses = String::new();
    for &(bug, code, words, tiles) in cases {
        let verdict = tested(bug, test);
        let is_named = matches!(verdict.problems(), [problem] if problem.code().name() == code
            && problem.message().contains(words)
            && tiles.is_none_or(|tiles| problem.boards().unwrap().before.unwrap().tiles().count() == tiles));
        if !is_named {
            misses += &format!("{bug}: {verdict}\n");
        }
    }
    assert!(misses.is_empty(), "{misses}");
}

/// Three by three has a fifth of the requests, and with tiles beyond its own shows most bugs as well.
fn small() -> EngineTest {
    let mut test = test_of(RuleSet::Classic, "3x3", 10);
    test.max_tile = Tile::from_value(1 << 34).ok();
    test
}

#[test]
fn by_default_only_states_that_play_reaches_are_judged() {
    for bug in ["as the original", "32-bit score"] {
        let verdict = tested(bug, EngineTest::default());
        assert!(verdict.is_valid() && verdict.unchecked().is_empty(), "{verdict}");
    }
    assert_found(EngineTest::default(), &[("four bits", "tile_overflow", "from 32768", Some(2))]);
    assert!(tested("four bits", test_of(RuleSet::Classic, "3x3", 10)).is_valid());
}

#[test]
fn state_that_is_kept_between_moves_is_tested() {
    let stale = |bug| (bug, "missed_merge", "only after earlier moves", None);
    assert_found(small(), &[stale("stale flags"), stale("stale tiles")]);
}

#[test]
fn a_game_that_is_meant_to_end_early_can_be_allowed() {
    let mut policy = Policy::default();
    policy.set("allow", "game_over_early").unwrap();
    for bug in ["stops at 2048", "ends at a no-op"] {
        assert_found(small(), &[(bug, "game_over_early", "pass --allow game_over_early", None)]);
        assert!(tested_under(policy.clone(), bug, small()).is_valid(), "{bug}");
    }
    assert!(!tested("over when full", small()).to_string().contains("--allow"));
    assert!(!tested_under(policy, "chain", small()).is_valid());
}

#[test]
fn one_bug_or_crash_hides_no_other() {
    let codes =
        |bug| Vec::from_iter(tested(bug, small()).problems().iter().map(|it| it.code().name()));
    assert_eq!(codes("chain and 50% 4s"), ["double_merge", "four_rate_mismatch"]);
    assert_eq!(codes("chain and a crash"), ["engine_failure", "double_merge"]);
    let verdict = tested("chain and a crash", small());
    assert!(verdict.to_string().contains("the rest of the large scores"), "{verdict}");
    assert!(verdict.to_string().contains("and the fairness of the spawns"), "{verdict}");
}

#[test]
fn a_right_engine_passes_under_any_rules() {
    for test in [
        EngineTest::default(),
        test_of(RuleSet::Classic, "2x2", 100),
        test_of(RuleSet::Classic, "2x5", 35),
        test_of(RuleSet::Tutorial, "3x3", 0),
    ] {
        let verdict = tested("", test);
        assert!(verdict.is_valid() && verdict.unchecked().is_empty(), "{verdict}");
    }
    assert_eq!(tested("silent", small()).unchecked(), ["score", "over", "info"]);
}

#[test]
fn bugs_of_the_slide_are_named_and_shrunk() {
    assert_found(
        small(),
        &[
            ("chain", "double_merge", "times)", Some(3)),
            (
                "far pair going right and down",
                "wrong_pair_merged",
                "only going right, down",
                Some(3),
            ),
            ("gap after a merge", "incomplete_slide", "times)", Some(3)),
            ("up is down", "wrong_direction", "only going up)", Some(1)),
            ("no merge of 4096s", "missed_merge", "only from 4096)", Some(2)),
            ("four bits", "tile_overflow", "only from 32768)", Some(2)),
            ("sixteen bits", "tile_overflow", "only from 32768)", Some(2)),
        ],
    );
    assert_found(
        EngineTest::default(),
        &[
            ("one merge a line", "missed_merge", "times)", Some(4)),
            (
                "no merge in the last line going down",
                "missed_merge",
                "down; only in column 3)",
                Some(2),
            ),
        ],
    );
}

#[test]
fn bugs_of_the_spawn_are_named() {
    assert_found(
        small(),
        &[
            ("spawn after any move", "spawn_after_no_op", "times)", Some(1)),
            ("no spawn on a full board", "missing_spawn", "only on a full board", Some(9)),
            ("two spawns after a merge", "double_spawn", "times)", Some(2)),
            ("spawn anywhere", "spawn_on_occupied_cell", "times)", None),
            ("an 8 now and then", "odd_spawn_value", "times)", None),
            ("opening anywhere", "missing_spawn", "an opening has 1 tile", None),
            ("no 4 in openings", "four_rate_mismatch", "opening tiles", None),
            ("never the last cell", "spawn_cell_bias", "last empty cell", None),
            ("next empty cell", "spawn_cell_bias", "", None),
            ("never the corner", "spawn_cell_bias", "row 0, column 0 never gets a tile", None),
        ],
    );
    assert_found(
        EngineTest::default(),
        &[("13% 4s", "four_rate_mismatch", "--four-percent", None)],
    );
}

#[test]
fn bugs_of_the_score_and_the_end_are_named() {
    assert_found(
        small(),
        &[
            ("last merge scored", "score_misses_merge", "times)", Some(4)),
            ("half scored", "score_mismatch", "times)", Some(2)),
            ("tile sum", "score_is_tile_sum", "times)", Some(1)),
            ("16-bit score", "score_mismatch", "16 bits", None),
            ("32-bit score", "score_mismatch", "only from a score of 2147483648", None),
            ("over when full", "game_over_early", "", None),
            ("over misses the last column", "game_over_early", "", None),
            ("over misses 1024s in a corner", "game_over_early", "", None),
            ("over wraps around", "game_over_late", "", None),
            ("over before the spawn", "game_over_late", "", None),
            ("a loss hides a win", "end_state_mismatch", "given as not won", None),
            ("all moves legal", "legal_moves_mismatch", "", None),
        ],
    );
}

#[test]
fn a_stated_limit_and_slides_alone_narrow_the_test_and_say_so() {
    let mut test = EngineTest::default();
    test.max_tile = Tile::from_value(32768).ok();
    test.slides_only = true;
    let verdict = tested("four bits", test);
    assert_eq!(verdict.status(), Status::Valid, "{verdict}");
    assert_eq!(verdict.unchecked(), ["spawns and openings", "tiles above 32768"]);
    assert_found(
        test,
        &[
            ("chain", "double_merge", "", Some(3)),
            ("up is down", "wrong_direction", "only going up", Some(1)),
            ("16-bit score", "score_mismatch", "16 bits", None),
        ],
    );
}

#[test]
fn only_an_opening_with_a_1_is_taken_for_exponents() {
    let told = |tile: u8| {
        let opening = json!({"board": [[tile, 2, 0], [0, 0, 0], [0, 0, 0]]});
        let mut engine = |_: &str| Ok(opening.to_string());
        Run::default().test_engine(&mut engine, "toy", &small()).to_string()
    };
    assert!(told(1).contains("not exponents"), "{}", told(1));
    assert!(told(8).contains("an opening has a 8") && !told(8).contains("not exponents"));
}
