//! The same games, logged in the many shapes that programs give them, get the same verdicts.

use crate::common;
use crate::common::{Turn, flat, game_under, nested, read_from, rows, turns};
use tileproof_core::{Board, Direction, RuleSet, Rules};

/// A shape's name, whether it shows a score, and its text for one game.
type Shape = (&'static str, bool, fn(usize, &[Turn]) -> String);

fn each(turns: &[Turn], line: impl Fn(&Turn) -> String) -> String {
    turns.iter().map(|turn| line(turn) + "\n").collect()
}

fn list(turns: &[Turn], element: impl Fn(&Turn) -> String) -> String {
    format!("[{}]", Vec::from_iter(turns.iter().map(element)).join(", "))
}

fn last(turns: &[Turn]) -> &Turn {
    turns.last().unwrap()
}

/// 0 left, 1 right, 2 up, 3 down.
fn number(direction: Direction) -> usize {
    [2, 1, 3, 0][direction as usize]
}

fn vector(direction: Direction) -> String {
    let (x, y) = [(0, -1), (1, 0), (0, 1), (-1, 0)][direction as usize];
    format!(r#"{{"x": {x}, "y": {y}}}"#)
}

fn exponents(board: &Board) -> String {
    format!("{:?}", board.exponents())
}

/// The board with each row between `left` and `right`.
fn grid(board: &Board, [left, between, right, empty]: [&str; 4]) -> String {
    let cell =
        |&value: &u64| format!("{:>4}", if value == 0 { empty.into() } else { value.to_string() });
    rows(board)
        .iter()
        .map(|row| format!("{left}{}{right}\n", Vec::from_iter(row.iter().map(cell)).join(between)))
        .collect()
}

fn numpy(board: &Board) -> String {
    format!("[{}]", grid(board, [" [", " ", "]", "0"]).trim())
}

const JSON: &[Shape] = &[
    ("transitions on lines", true, |game, turns| {
        each(turns, |t| {
            format!(
                r#"{{"episode": {game}, "step": {}, "board": {}, "action": "{}", "reward": {}, "next_board": {}, "score": {}, "done": {}}}"#,
                t.number,
                nested(&t.before),
                t.direction,
                t.points,
                nested(&t.after),
                t.score,
                t.over
            )
        })
    }),
    ("flat exponents and numbered moves", false, |_, turns| {
        each(turns, |t| {
            format!(
                r#"{{"s": {}, "a": {}, "r": {}.0, "s2": {}}}"#,
                exponents(&t.before),
                number(t.direction),
                t.points,
                exponents(&t.after)
            )
        })
    }),
    ("boards after their moves", true, |_, turns| {
        let first =
            format!("{{\"grid\": {}, \"move\": null, \"score\": 0}}\n", nested(&turns[0].before));
        first
            + &each(turns, |t| {
                format!(
                    r#"{{"grid": {}, "move": "{}", "score": {}}}"#,
                    nested(&t.after),
                    t.direction.letter(),
                    t.score
                )
            })
    }),
    ("boards before their moves, with the score then", true, |_, turns| {
        let steps = each(turns, |t| {
            format!(
                r#"{{"board": {}, "key": "Arrow{:?}", "score": {}}}"#,
                nested(&t.before),
                t.direction,
                t.score - t.points
            )
        });
        steps
            + &format!(
                "{{\"board\": {}, \"score\": {}}}\n",
                nested(&last(turns).after),
                last(turns).score
            )
    }),
    ("a game on each line, with parallel lists", true, |game, turns| {
        let boards = list(turns, |t| nested(&t.before)).strip_suffix(']').unwrap().to_owned()
            + ", "
            + &nested(&last(turns).after);
        format!(
            "{{\"seed\": {game}, \"moves\": {}, \"boards\": {boards}], \"score\": {}}}\n",
            list(turns, |t| format!("\"{}\"", t.direction)),
            last(turns).score
        )
    }),
    ("an initial board beside the steps", true, |_, turns| {
        let steps = list(turns, |t| {
            format!(r#"{{"direction": "{}", "board": {}}}"#, t.direction, nested(&t.after))
        });
        format!(
            "{{\"initial_board\": {},\n \"history\": {steps},\n \"final_score\": {}}}\n",
            nested(&turns[0].before),
            last(turns).score
        )
    }),
    ("a final board beside the steps", false, |_, turns| {
        let steps = list(turns, |t| {
            format!(r#"{{"state": {}, "action": {}}}"#, nested(&t.before), number(t.direction))
        });
        format!(
            "{{\"data\": {{\"steps\": {steps}}}, \"finalBoard\": {}}}\n",
            nested(&last(turns).after)
        )
    }),
    ("claims above the steps", true, |_, turns| {
        let steps = each(turns, |t| {
            format!(
                r#"{{"from": {}, "dir": {}, "to": {}}}"#,
                nested(&t.before),
                vector(t.direction),
                nested(&t.after)
            )
        });
        format!("{{\"final_score\": {}}}\n{steps}", last(turns).score)
    }),
    ("a data frame by columns", true, |_, turns| {
        let column = |cell: fn(&Turn) -> String| {
            Vec::from_iter(turns.iter().map(|t| format!("\"{}\": {}", t.number, cell(t))))
                .join(", ")
        };
        let before = column(|t| nested(&t.before));
        let after = column(|t| nested(&t.after));
        format!(
            "{{\"board\": {{{before}}}, \"next\": {{{after}}}, \"score\": {{{}}}}}\n",
            column(|t| t.score.to_string())
        )
    }),
    ("one-hot boards, and moves as one string", false, |_, turns| {
        let flags = |board: &Board| {
            let cell =
                |&exponent: &u8| Vec::from_iter((0..12).map(|flag| u8::from(flag == exponent)));
            format!(
                "{:?}",
                Vec::from_iter(
                    board.exponents().chunks(4).map(|row| Vec::from_iter(row.iter().map(cell)))
                )
            )
        };
        let moves = String::from_iter(turns.iter().map(|t| t.direction.letter()));
        let later = list(turns, |t| flags(&t.after));
        format!(
            "{{\"moves\": \"{moves}\", \"obs\": [{}, {}}}\n",
            flags(&turns[0].before),
            &later[1..]
        )
    }),
    ("tuples", false, |_, turns| {
        each(turns, |t| {
            format!(
                "[{}, {}, {}, {}, {}]",
                nested(&t.before),
                number(t.direction),
                t.points,
                nested(&t.after),
                t.over
            )
        })
    }),
    ("bare boards", false, |_, turns| {
        format!("{}\n", nested(&turns[0].before)) + &each(turns, |t| nested(&t.after))
    }),
    ("Python's dictionaries", true, |_, turns| {
        each(turns, |t| {
            format!(
                "{{'obs': {}, 'action': '{}', 'next_obs': {}, 'info': {{'score': {}, 'q': NaN}}, 'terminated': {}}}",
                nested(&t.before),
                t.direction,
                nested(&t.after),
                t.score,
                if t.over { "True" } else { "False" }
            )
        })
    }),
    ("boards printed into strings", false, |_, turns| {
        each(turns, |t| {
            format!(
                r#"{{"before": {:?}, "move": "{}", "after": {:?}}}"#,
                numpy(&t.before),
                t.direction,
                numpy(&t.after)
            )
        })
    }),
    ("moves and boards on lines of their own", true, |_, turns| {
        let steps = each(turns, |t| {
            format!(
                "{{\"event\": \"key\", \"key\": \"{}\"}}\n{{\"event\": \"draw\", \"board\": {}}}",
                t.direction,
                nested(&t.after)
            )
        });
        format!(
            "{{\"event\": \"draw\", \"board\": {}}}\n{steps}{{\"event\": \"end\", \"score\": {}}}\n",
            nested(&turns[0].before),
            last(turns).score
        )
    }),
];

const TABLES: &[Shape] = &[
    ("a cell in each column", true, |game, turns| {
        let header = format!(
            "game,step,{},move,score\n",
            Vec::from_iter((0..16).map(|n| format!("c{n}"))).join(",")
        );
        let steps = each(turns, |t| {
            format!("{game},{},{},{},{}", t.number, flat(&t.after, ","), t.direction, t.score)
        });
        format!("{header}{game},0,{},,0\n{steps}", flat(&turns[0].before, ","))
    }),
    ("sorted names, no moves, and the score after each", true, |_, turns| {
        let mut names = Vec::from_iter((0..16).map(|cell| (format!("c{cell}"), cell)));
        names.sort();
        let cells = |board: &Board| {
            Vec::from_iter(names.iter().map(|(_, cell)| rows(board).concat()[*cell].to_string()))
                .join(",")
        };
        let steps = each(turns, |t| format!("{},{},{}", cells(&t.before), t.points, t.score));
        let header = Vec::from_iter(names.iter().map(|(name, _)| name.as_str())).join(",");
        format!(
            "{header},reward,score\n{steps}{},0,{}\n",
            cells(&last(turns).after),
            last(turns).score
        )
    }),
    ("no header", false, |_, turns| {
        each(turns, |t| {
            format!("{};{};{}", flat(&t.before, ";"), number(t.direction), flat(&t.after, ";"))
        })
    }),
    ("a board in one cell", true, |_, turns| {
        "Log of a game\n\nstate,action,next_state,total_score\n".to_owned()
            + &each(turns, |t| {
                format!(
                    "\"{}\",{},\"{}\",{}",
                    nested(&t.before),
                    t.direction.letter(),
                    numpy(&t.after),
                    t.score
                )
            })
    }),
    ("tabs, and a column for each move", false, |_, turns| {
        let one_hot =
            |t: &Turn| Direction::ALL.map(|d| u8::from(d == t.direction).to_string()).join("\t");
        let steps = each(turns, |t| format!("{}\t{}", flat(&t.before, " "), one_hot(t)));
        format!(
            "board\tUP\tRIGHT\tDOWN\tLEFT\n{steps}{}\t0\t0\t0\t0\n",
            flat(&last(turns).after, " ")
        )
    }),
];

/// Four bits for each cell, the first cell lowest.
fn bits(board: &Board) -> u64 {
    board.exponents().iter().rev().fold(0, |bits, &exponent| bits << 4 | u64::from(exponent))
}

const COMPACT: &[Shape] = &[
    ("a bitboard with 0x", true, |_, turns| {
        "board,move,next_board,score\n".to_owned()
            + &each(turns, |t| {
                format!("{:#x},{},{:#x},{}", bits(&t.before), t.direction, bits(&t.after), t.score)
            })
    }),
    ("a digit for each cell, beside an id like it", false, |game, turns| {
        let digits =
            |board: &Board| String::from_iter(format!("{:016x}", bits(board)).chars().rev());
        each(turns, |t| {
            format!(
                r#"{{"run": "{game:016x}", "s": "{}", "a": "{}", "s2": "{}"}}"#,
                digits(&t.before),
                t.direction,
                digits(&t.after)
            )
        })
    }),
    ("bitboards before their moves, with the score then and a closing line", true, |_, turns| {
        let end = last(turns);
        each(turns, |t| {
            format!(
                r#"{{"board": {}, "move": "{}", "score": {}}}"#,
                bits(&t.before),
                t.direction,
                t.score - t.points
            )
        }) + &format!(
            r#"{{"final_score": {}, "final_board": {}, "moves": {}}}"#,
            end.score,
            bits(&end.after),
            turns.len()
        ) + "\n"
    }),
    ("a signed bitboard", false, |_, turns| {
        each(turns, |t| {
            format!("{};{};{}", bits(&t.before) as i64, number(t.direction), bits(&t.after) as i64)
        })
    }),
    ("cells joined by dashes", false, |_, turns| {
        each(turns, |t| format!("{},{},{}", flat(&t.before, "-"), t.direction, flat(&t.after, "-")))
    }),
];

const TEXTS: &[Shape] = &[
    ("printed arrays", true, |game, turns| {
        let steps = each(turns, |t| {
            format!(
                "Action: {}  Reward: {}.0  Score: {}\n{}\n",
                number(t.direction),
                t.points,
                t.score,
                numpy(&t.after)
            )
        });
        format!(
            "{{\"size\": 4}}\nEpisode {game}\n{}\n\n{steps}Game over!\n",
            numpy(&turns[0].before)
        )
    }),
    ("boxes", true, |_, turns| {
        let boxed = |board: &Board| {
            format!("┌────┬────┐\n{}└────┴────┘\n", grid(board, ["│", "│", "│\n├────┼────┤", ""]))
        };
        let steps = each(turns, |t| {
            format!(
                "Score: {}   Best: 9000\n{}Enter a move (w/a/s/d): {}",
                t.score - t.points,
                boxed(&t.before),
                ["w", "d", "s", "a"][t.direction as usize]
            )
        });
        format!("{steps}Score: {}\n{}GAME OVER\n", last(turns).score, boxed(&last(turns).after))
    }),
    ("a menu on four lines, and figures at the end", false, |_, turns| {
        let screen = |board: &Board| grid(board, ["", "\t", "", "-"]);
        let menu = "Choose:\n[1] Left\n[2] Right\n[3] Up\n[4] Down\n";
        let steps = each(turns, |t| {
            format!("{}{menu}Choice: {}\n", screen(&t.before), number(t.direction) + 1)
        });
        steps
            + &screen(&last(turns).after)
            + "Score: Score(sum=7)\nIllegal tries 0.25 4\nDirection scores 0.5\n\n"
    }),
    ("tabs and dots, with no moves", false, |_, turns| {
        grid(&turns[0].before, ["", "\t", "", "."])
            + "\n"
            + &each(turns, |t| grid(&t.after, ["", "\t", "", "."]))
    }),
    ("rows with nothing between boards", false, |_, turns| {
        grid(&turns[0].before, ["", " ", "", "0"])
            + &turns.iter().map(|t| grid(&t.after, ["", " ", "", "0"])).collect::<String>()
    }),
    ("a logger's lines", true, |_, turns| {
        let line = |t: &Turn| {
            format!(
                "2026-01-02 10:11:12,345 INFO step={} state={} action={} next={} score={} done={}",
                t.number,
                nested(&t.before),
                t.direction,
                nested(&t.after),
                t.score,
                t.over
            )
        };
        each(turns, line)
    }),
    ("boards before and after", true, |_, turns| {
        let plain = |board: &Board| grid(board, ["[", ",", "]", "0"]);
        let steps = each(turns, |t| {
            format!(
                "Move {}: {:?}\nBefore:\n{}After:\n{}",
                t.number,
                t.direction,
                plain(&t.before),
                plain(&t.after)
            )
        });
        format!("{steps}Final score: {}\n", last(turns).score)
    }),
    ("colours and rules", false, |_, turns| {
        let coloured = |board: &Board| {
            grid(board, ["| \u{1b}[33m", "\u{1b}[0m | \u{1b}[33m", "\u{1b}[0m |\n+------+", "0"])
        };
        coloured(&turns[0].before)
            + &each(turns, |t| format!("AI moved {}.\n{}", t.direction, coloured(&t.after)))
    }),
    ("scores above bracketed cells", true, |_, turns| {
        let screen =
            |score, board: &Board| format!("Score: {score}\n{}", grid(board, ["[", "][", "]", ""]));
        screen(0, &turns[0].before) + &each(turns, |t| screen(t.score, &t.after))
    }),
    ("Markdown tables", true, |_, turns| {
        let table = |board: &Board| {
            format!("| | | | |\n|---|---|---|---|\n{}", grid(board, ["|", "|", "|", "0"]))
        };
        let steps = each(turns, |t| {
            format!(
                "**Move:** {}\n\n{}",
                ["↑", "→", "↓", "←"][t.direction as usize],
                table(&t.after)
            )
        });
        format!(
            "{}\n{steps}**Game over!** You scored {} points\n\n",
            table(&turns[0].before),
            last(turns).score
        )
    }),
    ("printed data frames", false, |_, turns| {
        let frame = |board: &Board| {
            let rows = grid(board, ["", " ", "", "0"]);
            "     0    1    2    3\n".to_owned()
                + &String::from_iter(
                    rows.lines().zip(0..).map(|(row, index)| format!("{index} {row}\n")),
                )
        };
        frame(&turns[0].before)
            + &each(turns, |t| {
                format!("action: tensor([{}])\n{}", number(t.direction), frame(&t.after))
            })
    }),
    ("lines of numbers", true, |_, turns| {
        let steps = each(turns, |t| {
            format!(
                "{} {} {} {}",
                t.number,
                t.score - t.points,
                flat(&t.before, " "),
                number(t.direction) + 1
            )
        });
        format!(
            "{steps}{} {} {} -1\n",
            turns.len() + 1,
            last(turns).score,
            flat(&last(turns).after, " ")
        )
    }),
];

/// What is wrong with the verdicts of `games` logged in each shape, if anything.
fn misreadings(shapes: &[Shape], games: &[Vec<Turn>]) -> Vec<String> {
    let misread = shapes.iter().filter_map(|(name, has_score, write)| {
        let log: String =
            games.iter().enumerate().map(|(index, turns)| write(index + 1, turns)).collect();
        let verdicts = read_from(&log);
        let is_right = verdicts.len() == games.len()
            && verdicts.iter().zip(games).all(|(verdict, turns)| {
                verdict.is_valid()
                    && !verdict.is_partial()
                    && (verdict.moves(), verdict.score(), verdict.board())
                        == (
                            Some(turns.len() as u64),
                            Some(last(turns).score),
                            Some(&last(turns).after),
                        )
                    && verdict.checked().any(|claim| claim.name() == "score") == *has_score
                    && verdict.notes().len() == 1 + usize::from(log.contains("\"seed\""))
            });
        (!is_right).then(|| {
            format!(
                "{name}: {}",
                serde_json::to_string(&verdicts[..verdicts.len().min(3)]).unwrap()
            )
        })
    });
    misread.collect()
}

#[test]
fn one_game_or_several_in_every_shape() {
    for games in [vec![turns(1)], vec![turns(2), turns(3), turns(4)]] {
        let misread = misreadings(&[JSON, TABLES, COMPACT, TEXTS].concat(), &games);
        assert!(misread.is_empty(), "{} games\n{}", games.len(), misread.join("\n\n"));
    }
}

#[test]
fn a_game_of_any_length_is_valid_in_every_shape() {
    let mut refused = Vec::new();
    for (name, _, write) in [JSON, TABLES, COMPACT, TEXTS].concat() {
        // Any number unpacks to some board, so it takes a telling name or nine that follow by the rules.
        let shortest = if [COMPACT[1].0, COMPACT[3].0].contains(&name) { 9 } else { 1 };
        for (seed, length) in (0..).zip((shortest..=10).cycle().take(20)) {
            let mut game = turns(seed);
            game.truncate(length);
            let log = write(1, &game).replace("Game over!", "").replace("GAME OVER", "");
            let verdicts = read_from(log);
            if verdicts.len() != 1 || !verdicts[0].is_valid() {
                refused.push(format!("{name}, seed {seed}, {length} moves: {}", verdicts[0]));
            }
        }
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}

#[test]
fn boards_of_other_sizes() {
    let nested_shapes = [JSON[0], JSON[2], JSON[4], TEXTS[0], TEXTS[1], TEXTS[3]];
    for size in ["3x3", "3x4", "2x4", "4x3", "5x5"] {
        let game = game_under(Rules::new(RuleSet::Classic, size.parse().unwrap()), 5).1;
        let misread = misreadings(&nested_shapes, &[game]);
        assert!(misread.is_empty(), "{size}\n{}", misread.join("\n\n"));
    }
}

#[test]
fn one_wrong_cell_is_found_in_every_shape() {
    let mut game = turns(6);
    let cell = game[40].after.tiles().max_by_key(|found| found.tile).unwrap().cell;
    game[40].after.set(cell, Some(tileproof_core::Tile::WINNING));
    game[41].before = game[40].after;
    for (name, _, write) in [JSON, TABLES, COMPACT, TEXTS].concat() {
        let verdicts = read_from(write(1, &game));
        let first = verdicts[0].problems().first().and_then(|problem| problem.move_number());
        assert_eq!((verdicts.len(), first), (1, Some(41)), "{name}");
    }
}

#[test]
fn one_wrong_score_is_found_in_every_shape_that_has_scores() {
    let mut game = turns(7);
    game[30..].iter_mut().for_each(|turn| turn.score += 400);
    for (name, _, write) in
        [JSON, TABLES, COMPACT, TEXTS].concat().into_iter().filter(|(_, has_score, _)| *has_score)
    {
        let verdicts = read_from(write(1, &game));
        assert!(common::codes(&verdicts[0]).contains(&"score_mismatch"), "{name}");
    }
}

#[test]
fn one_wrong_direction_is_found_in_every_shape_that_has_moves() {
    let mut game = turns(8);
    game[33].direction = game[33].direction.transposed();
    for (name, _, write) in [JSON, TABLES, COMPACT, TEXTS].concat() {
        let log = write(1, &game);
        let honest = write(1, &turns(8));
        assert_eq!(read_from(&log)[0].is_valid(), log == honest, "{name}");
    }
}

#[test]
fn a_score_beside_packed_boards_is_no_board_and_a_running_one_is_not_final() {
    let game = turns(1);
    let played = &game[..=game.iter().rposition(|turn| turn.points > 0).unwrap()];
    let steps = each(played, |t| {
        format!(
            r#"{{"board": {}, "move": "{}", "score": {}}}"#,
            bits(&t.before),
            t.direction,
            t.score - t.points
        )
    });
    let codes_with = |closing: String| {
        Vec::from_iter(
            read_from(steps.clone() + &closing)
                .iter()
                .map(|verdict| common::codes(verdict).join(" ")),
        )
    };
    let closing = |score| format!("{{\"final_score\": {score}}}\n");
    assert_eq!(codes_with(String::new()), [""]);
    assert_eq!(codes_with(closing(last(played).score)), [""]);
    assert_eq!(codes_with(closing(last(played).score + 4)), ["score_mismatch"]);
}
