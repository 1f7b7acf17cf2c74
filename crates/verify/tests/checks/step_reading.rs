//! Where games begin and end in a step log, what its fields mean, and what overrides that.

use crate::common;
use crate::common::{
    Turn, board, codes, game_under, judge, judge_under, nested, notes, policy, read_from, turns,
};
use tileproof_core::{Direction, RuleSet, Rules, Size};
use tileproof_verify::{Status, Verdict};

/// A transition with `more` fields.
fn step(turn: &Turn, more: &str) -> String {
    let before = nested(&turn.before);
    let after = nested(&turn.after);
    format!(
        "{{\"state\": {before}, \"action\": {}, \"next_state\": {after}{more}}}\n",
        turn.direction as u8
    )
}

fn steps(turns: &[Turn], more: impl Fn(&Turn) -> String) -> String {
    turns.iter().map(|turn| step(turn, &more(turn))).collect()
}

/// A board before its move, with `more` fields.
fn before(turn: &Turn, more: &str) -> String {
    format!("{{\"board\": {}, \"move\": \"{}\"{more}}}\n", nested(&turn.before), turn.direction)
}

#[track_caller]
fn assert_valid(verdicts: &[Verdict], moves: &[usize]) {
    let found = Vec::from_iter(
        verdicts
            .iter()
            .map(|verdict| (verdict.status(), verdict.moves().map(|moves| moves as usize))),
    );
    let expected = Vec::from_iter(moves.iter().map(|&moves| (Status::Valid, Some(moves))));
    assert_eq!(found, expected, "{}", serde_json::to_string(verdicts).unwrap());
}

#[test]
fn the_reading_is_stated() {
    let verdict = judge(steps(&turns(1), |t| {
        format!(
            ", \"reward\": {}, \"info\": {{\"score\": {}}}, \"done\": {}",
            t.points, t.score, t.over
        )
    }));
    insta::assert_snapshot!(notes(&verdict), @r#"read as a step log: board "state" before the move and "next_state" after it, as values; move "action" (0 up, 1 right, 2 down, 3 left); score "info.score"; reward "reward"; done "done""#);
}

#[test]
fn a_log_that_starts_late_is_partial_and_counts_on_from_its_first_score() {
    let game = &turns(2)[50..];
    let log = steps(game, |t| format!(", \"score\": {}", t.score));
    let verdict = judge(&log);
    assert!(verdict.is_valid() && verdict.is_partial());
    assert_eq!(verdict.score(), game.last().map(|turn| turn.score));
    assert_eq!(codes(&judge_under(policy("strict"), &log)[0]), ["partial_log"]);
    assert_eq!(
        codes(&judge(steps(game, |t| format!(", \"score\": {}", t.score + 40_000)))),
        ["impossible_score"]
    );
}

#[test]
fn the_final_score_of_a_partial_log_is_bounded_but_not_confirmed() {
    let game = &turns(2)[50..];
    let claiming =
        |score| judge(steps(game, |_| String::new()) + &format!("{{\"final_score\": {score}}}"));
    let true_score = game.last().unwrap().score;
    let verdict = claiming(true_score);
    assert!(
        verdict.is_valid()
            && verdict.checked().next().is_none()
            && verdict.unchecked() == ["score"]
    );
    for false_score in [true_score + 40_000, true_score + 2, 4] {
        assert_eq!(codes(&claiming(false_score)), ["score_mismatch"]);
    }
}

#[test]
fn a_log_without_its_last_board_has_no_end_state() {
    let game = turns(3);
    let log: String = game.iter().map(|turn| before(turn, "")).collect();
    let verdict = judge(&log);
    assert_valid(std::slice::from_ref(&verdict), &[game.len()]);
    assert_eq!(
        (verdict.score(), verdict.over(), verdict.board()),
        (game.last().map(|turn| turn.score), None, None)
    );
    assert_eq!(codes(&judge_under(policy("require_finished"), &log)[0]), ["not_finished"]);
}

#[test]
fn truncation_is_a_boundary() {
    for flag in ["done", "truncated"] {
        let log: String = (1..=3)
            .map(|seed| steps(&turns(seed)[..60], |t| format!(", \"{flag}\": {}", t.number == 60)))
            .collect();
        assert_valid(&read_from(log), &[60; 3]);
    }
    let unflagged: String =
        (1..=3).map(|seed| steps(&turns(seed)[..60], |_| String::new())).collect();
    assert_valid(&read_from(unflagged), &[60; 3]);
}

#[test]
fn auto_reset_is_a_boundary() {
    let games = [turns(1), turns(2)];
    let lengths = games.each_ref().map(Vec::len);
    let done = |turn: &Turn| format!(", \"done\": {}", turn.over);
    let last = *games[0].last().unwrap();
    let opening = games[1][0].before;

    let mut same_step = games.concat();
    same_step[lengths[0] - 1].after = opening;
    assert_valid(&read_from(steps(&same_step, done)), &lengths);

    let mut next_step = games.concat();
    next_step.insert(lengths[0], Turn { before: last.after, after: opening, over: false, ..last });
    assert_valid(&read_from(steps(&next_step, done)), &lengths);

    let observed = |turn: &Turn| {
        format!(
            "{{\"action\": {}, \"obs\": {}{}}}\n",
            turn.direction as u8,
            nested(&turn.after),
            done(turn)
        )
    };
    let reset = format!("{{\"obs\": {}}}\n", nested(&games[0][0].before));
    for log in [same_step, next_step] {
        assert_valid(
            &read_from(reset.clone() + &log.iter().map(observed).collect::<String>()),
            &lengths,
        );
    }
}

#[test]
fn done_may_mean_a_win() {
    let before = board("1024 1024 4 2 / . . . 2 / . . . . / . . . .");
    let after = board("2048 4 2 . / 2 . . . / . . 2 . / . . . .");
    let verdict = judge(step(
        &Turn { before, after, direction: Direction::Left, ..turns(1)[0] },
        ", \"terminated\": true",
    ));
    assert!(verdict.is_valid() && notes(&verdict).contains("a win"));
}

#[test]
fn parallel_games_are_told_apart_by_an_id_or_by_their_turn() {
    let games = [turns(1), turns(2), turns(3)];
    for id in ["env_id", "w", ""] {
        let field = |env| if id.is_empty() { String::new() } else { format!(", \"{id}\": {env}") };
        let log: String = (0..80)
            .flat_map(|at| (0..3).map(move |env| (at, env)))
            .map(|(at, env)| step(&games[env][at], &field(env)))
            .collect();
        assert_valid(&read_from(log), &[80; 3]);
    }
    let batch = |at: usize| {
        let all =
            |part: fn(&Turn) -> String| games.each_ref().map(|game| part(&game[at])).join(", ");
        format!(
            "{{\"obs\": [{}], \"actions\": [{}]}}\n",
            all(|t| nested(&t.before)),
            all(|t| (t.direction as u8).to_string())
        )
    };
    assert_valid(&read_from((0..80).map(batch).collect::<String>()), &[80; 3]);
}

#[test]
fn a_jump_to_another_board_is_a_fault_and_not_a_new_game() {
    let spliced = [&turns(1)[..60], &turns(2)[20..70]].concat();
    for log in
        [steps(&spliced, |_| String::new()), spliced.iter().map(|turn| before(turn, "")).collect()]
    {
        assert_eq!(codes(&judge(log)), ["board_mismatch"]);
    }
}

#[test]
fn shuffled_or_sampled_rows_are_not_a_game_log() {
    let all = [turns(1), turns(2), turns(3)].concat();
    let mut shuffled = all.clone();
    shuffled.sort_by_key(|turn| crc32fast::hash(turn.after.exponents()));
    let sampled = Vec::from_iter(all.iter().copied().step_by(3));
    for rows in [shuffled, sampled] {
        for log in [
            steps(&rows, |_| String::new()),
            rows.iter().map(|t| before(t, &format!(", \"score\": {}", t.score))).collect(),
        ] {
            assert_eq!(codes(&judge(log)), ["not_a_game_log"]);
        }
    }
}

#[test]
fn a_shaped_reward_is_a_note_and_a_score_that_never_moves_is_false() {
    let log = steps(&turns(1), |t| {
        format!(", \"reward\": {}, \"score\": 0", t.points as f64 / 8.0 - 0.1)
    });
    assert_eq!(codes(&judge(&log))[0], "score_mismatch");
    let verdict = &judge_under(policy("score_field=none"), &log)[0];
    assert!(verdict.is_valid() && notes(verdict).contains("but the move scores"));
    let checked = &judge_under(policy("check_rewards score_field=none"), &log)[0];
    assert_eq!(codes(checked), ["reward_mismatch"]);
}

#[test]
fn a_check_with_nothing_to_check_fails() {
    let verdicts =
        judge_under(policy("check_rewards check_legal_moves"), steps(&turns(1), |_| String::new()));
    assert_eq!(codes(&verdicts[0]), ["reward_mismatch", "legal_moves_mismatch"]);
}

#[test]
fn legal_moves_are_read_as_flags_names_or_numbers() {
    let spellings: [fn(&Turn) -> String; 4] = [
        |t| {
            format!(
                ", \"action_mask\": {:?}",
                Direction::ALL.map(|d| t.before.legal_moves().contains(d))
            )
        },
        |t| {
            format!(
                ", \"action_mask\": {:?}",
                Direction::ALL.map(|d| u8::from(t.after.legal_moves().contains(d)))
            )
        },
        |t| {
            format!(
                ", \"legal_moves\": {:?}",
                Vec::from_iter(t.before.legal_moves().iter().map(Direction::name))
            )
        },
        |t| {
            format!(
                ", \"valid_actions\": {:?}",
                Vec::from_iter(t.before.legal_moves().iter().map(|d| d as u8))
            )
        },
    ];
    for spelling in spellings {
        assert_valid(
            &judge_under(
                policy("check_legal_moves check_rewards=false"),
                steps(&turns(1), spelling),
            ),
            &[turns(1).len()],
        );
    }
}

#[test]
fn a_text_logs_fields_can_be_named_by_their_labels() {
    let turns = turns(1);
    let on_one_line = |turn: &Turn| {
        let (old, new) = (nested(&turn.before), nested(&turn.after));
        format!("INFO wanted=left chosenMove={} oldGrid={old} new={new}\n", turn.direction)
    };
    let under_headings =
        |turn: &Turn| format!("Move: {}\nGrid:\n{}\n\n", turn.direction, nested(&turn.after));
    let log = String::from_iter(turns.iter().map(on_one_line));
    for settings in [
        "move_field=chosenMove board_field=oldGrid next_board_field=new",
        "field=chosenMove=move",
        "ignore_field=wanted",
    ] {
        assert_valid(&judge_under(policy(settings), &log), &[turns.len()]);
    }
    assert_eq!(judge_under(policy("move_field=wanted"), log)[0].status(), Status::Invalid);

    let log = String::from_iter(turns.iter().map(under_headings));
    assert_valid(&judge_under(policy("move_field=move board_field=grid"), log), &[turns.len() - 1]);
}

#[test]
fn of_two_directions_in_each_step_of_a_text_log_only_one_is_the_move() {
    let turns = turns(1);
    let log = |template: &str| {
        String::from_iter(turns.iter().enumerate().map(|(index, turn)| {
            let other = Direction::ALL[index * index / 3 % 4];
            let step =
                template.replace("MADE", turn.direction.name()).replace("OTHER", other.name());
            let step = step.replace("SOMETIMES", ["Wanted", "Feared", "Dreamed"][index % 3]);
            step.replace("BOARD", &nested(&turn.after)) + "\n"
        }))
    };
    for template in [
        "wanted=OTHER picked=MADE board=BOARD",
        "move=MADE wanted=OTHER board=BOARD",
        "Wanted: OTHER\nMove: MADE\nBOARD",
        "Move: MADE\nWanted: OTHER\nBOARD",
        "Model said OTHER, playing MADE\nBOARD",
        "Move: MADE\nSOMETIMES: OTHER\nBOARD",
        "AI chooses: MADE\nMove: MADE\nBOARD",
    ] {
        let verdict = judge(log(template));
        assert_eq!(verdict.skipped(), 0, "{template}");
        assert_valid(&[verdict], &[turns.len() - 1]);
    }
    assert_eq!(judge(log("wanted=MADE move=OTHER board=BOARD")).status(), Status::Invalid);
}

#[test]
fn a_flag_a_count_or_one_move_is_no_list_of_legal_moves() {
    let turns = turns(1);
    let refused = |turn: &Turn| {
        Direction::ALL.into_iter().find(|&each| turn.before.slide(each).board == turn.before)
    };
    let as_text = |turn: &Turn| {
        let message = refused(turn).map_or(String::new(), |each| format!("Invalid move: {each}\n"));
        format!("{}\n{message}Move: {}\n", nested(&turn.before), turn.direction)
    };
    assert_valid(&[judge(String::from_iter(turns.iter().map(as_text)))], &[turns.len()]);

    let values: [fn(&Turn) -> String; 3] = [
        |_| "true".into(),
        |turn| (turn.score % 5).to_string(),
        |turn| format!("\"{}\"", turn.direction),
    ];
    for name in ["valid_move", "legal_moves", "illegal_action"] {
        for value in values {
            let row = |turn| before(turn, &format!(", \"{name}\": {}", value(turn)));
            let verdict = judge(String::from_iter(turns.iter().map(row)));
            assert_eq!(serde_json::to_value(&verdict).unwrap()["unchecked"][0], name);
            assert_valid(&[verdict], &[turns.len()]);
        }
    }

    let two_moves = |turn| before(turn, &format!(", \"legal_moves\": \"up {}\"", turn.direction));
    let verdict = judge(String::from_iter(turns.iter().map(two_moves)));
    assert_eq!(codes(&verdict), ["legal_moves_mismatch"]);
}

#[test]
fn each_guess_can_be_overridden() {
    let log = steps(&turns(1), |t| format!(", \"pts\": {}, \"score\": 7", t.score));
    let status = |settings| judge_under(policy(settings), &log)[0].status();
    assert_eq!(
        status(
            "from=steps cells=values numbering=URDL board_field=state move_field=action score_field=pts"
        ),
        Status::Valid
    );
    assert_eq!(status("numbering=LRUD"), Status::Invalid);
    assert_eq!(status("numbering=LRUD move_field=none score_field=pts"), Status::Valid);
    assert_eq!(status("score_field=score"), Status::Invalid);
    for wrong in ["cells=exponents", "score_field=total", "board_field=grid", "from=tcg"] {
        assert_ne!(status(wrong), Status::Valid, "{wrong}");
    }
    let boards: String = turns(1).iter().map(|turn| before(turn, "")).collect();
    assert!(!judge_under(policy("board_timing=after"), boards)[0].is_valid());
}

#[test]
fn named_moves_keep_their_meaning_unless_the_whole_log_is_transposed() {
    let transposed =
        Vec::from_iter(turns(1).iter().map(|t| Turn { before: t.before.transposed(), ..*t }));
    let verdict = judge(transposed.iter().map(|turn| before(turn, "")).collect::<String>());
    assert!(verdict.is_valid() && notes(&verdict).contains("column by column"));

    let swapped = turns(1)
        .iter()
        .map(|t| before(&Turn { direction: t.direction.mirrored(), ..*t }, ""))
        .collect::<String>();
    assert!(codes(&judge(swapped)).contains(&"wrong_direction"));
}

#[test]
fn a_cut_line_is_reported_and_hides_no_steps() {
    let log = steps(&turns(1)[..40], |_| String::new())
        + "{\"state\": [[2, 0\n"
        + &steps(&turns(1)[41..60], |_| String::new());
    let statuses =
        Vec::from_iter(read_from(log).iter().map(|verdict| (verdict.status(), verdict.moves())));
    assert_eq!(
        statuses,
        [(Status::Valid, Some(40)), (Status::Unreadable, None), (Status::Valid, Some(19))]
    );
}

#[test]
fn the_tutorials_terminal_output_is_read_under_its_rules() {
    const PROMPT: &str = "u for upward direction, d for downwards, l for left and r for Right";
    let (game, turns) = game_under(Rules::new(RuleSet::Tutorial, Size::STANDARD), 9);
    for is_echoed in [true, false] {
        let screen = |turn: &Turn| {
            let rows: String = common::rows(&turn.before)
                .iter()
                .map(|r| format!("{} \t{} \t{} \t{} \n\n", r[0], r[1], r[2], r[3]))
                .collect();
            rows + PROMPT
                + &if is_echoed {
                    format!("{}\n", &turn.direction.name()[..1])
                } else {
                    String::new()
                }
        };
        let verdict = judge(turns.iter().map(screen).collect::<String>() + "Game over\n");
        assert_valid(std::slice::from_ref(&verdict), &[turns.len() - usize::from(!is_echoed)]);
        assert_eq!((verdict.rules(), verdict.score()), (Some(game.rules()), Some(game.score())));
    }
}

#[test]
fn a_wrong_rate_of_fours_is_a_problem_unless_the_rate_is_stated() {
    let rules = Rules::default().with_four_percent(50).unwrap();
    let log = steps(&game_under(rules, 1).1, |_| String::new());
    assert_eq!(codes(&judge(&log)), ["four_rate_mismatch"]);
    assert!(judge_under(policy("check_four_rate four_percent=50"), &log)[0].is_valid());
}

#[test]
fn a_step_log_has_the_id_of_its_spawns_and_moves() {
    let (game, turns) = game_under(Rules::default(), 4);
    let log = steps(&turns, |_| String::new());
    let compact = tileproof_verify::History::compact(&crate::common::read(&log)).unwrap();
    assert_eq!(judge(&log).id(), judge(compact.to_token().unwrap()).id());
    assert_ne!(
        judge(&log).id(),
        judge(tileproof_record::Replay::from(&game).to_json().unwrap()).id()
    );
}

#[test]
fn a_claim_is_checked_wherever_and_however_it_is_stated() {
    let game = &turns(1)[..60];
    let score = game[59].score;
    let tile = game[59].after.max_tile().unwrap().value();
    let screens: String = game
        .iter()
        .map(|t| {
            format!("{}\nScore: {}\nMove: {}\n", nested(&t.before), t.score - t.points, t.direction)
        })
        .collect();
    let text = format!("{screens}{}\nScore: {score}\n", nested(&game[59].after));
    let logs = |score, tile| {
        let closings = [
            format!("Score: {score}\nBiggest tile: {tile}"),
            format!("Finished. Score: {score}, Max: {tile}"),
        ];
        let columns =
            steps(game, |_| format!(", \"final_score\": {score}, \"final_max_tile\": {tile}"));
        let summary = steps(game, |_| String::new())
            + &format!("{{\"score\": {score}, \"highest\": {tile}}}");
        closings.map(|closing| text.clone() + &closing).into_iter().chain([columns, summary])
    };
    for (honest, false_claims) in logs(score, tile).zip(logs(score + 1000, tile * 4)) {
        assert!(judge(&honest).is_valid() && judge(&honest).checked().count() == 2, "{honest}");
        let found = codes(&judge(&false_claims));
        assert!(
            found.contains(&"score_mismatch") && found.contains(&"max_tile_mismatch"),
            "{found:?} {}",
            &false_claims[false_claims.len() - 90..]
        );
    }
}

#[test]
fn a_board_between_its_slide_and_its_spawn_is_no_step() {
    let game = turns(1);
    let slid = |turn: &Turn| {
        format!("Move: {}\n{}\n", turn.direction, nested(&turn.before.slide(turn.direction).board))
    };
    let both: String = game
        .iter()
        .map(|turn| format!("{}New tile\n{}\n", slid(turn), nested(&turn.after)))
        .collect();
    assert_valid(&read_from(format!("{}\n{both}", nested(&game[0].before))), &[game.len()]);
    assert_eq!(codes(&judge(game.iter().map(slid).collect::<String>())), ["unsupported"]);
}

#[test]
fn a_claimed_four_may_be_the_spawn_that_the_log_lacks() {
    let steps = r#"{"board": [[2, 0, 0], [0, 0, 0], [0, 0, 2]], "move": "right"}
{"board": [[0, 0, 2], [0, 2, 0], [0, 0, 2]], "move": "left"}"#;
    let claiming = |tile| judge(format!("{steps}\n{{\"max_tile\": {tile}}}"));
    assert!(claiming(4).is_valid() && claiming(4).checked().next().is_none());
    assert_eq!(codes(&claiming(8)), ["max_tile_mismatch"]);
}

#[test]
fn a_final_score_is_0_only_until_the_game_is_over() {
    let game = turns(1);
    let log = |last: u64| {
        steps(&game, |t| {
            format!(", \"done\": {}, \"final_score\": {}", t.over, last * u64::from(t.over))
        })
    };
    assert!(judge(log(game[game.len() - 1].score)).is_valid());
    assert_eq!(codes(&judge(log(0))), ["score_mismatch"]);
}
