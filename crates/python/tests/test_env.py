import re
from pathlib import Path

import gymnasium
import pytest
import tileproof
from conftest import codes
from environments import ID, AllFours, Plain


def games_over(report):
    return int(re.search(r"(\d+) reached game over", str(report))[1])


def test_an_id_is_enough():
    report = tileproof.test_env(ID, steps=3000)
    report.raise_for_problems()
    assert {"score", "over", "reward"} <= set(report.verdicts[0].checked)
    assert report.verdicts[0].skipped > 0


@pytest.mark.parametrize("habit", ["", "ends at a no-op", "refuses no-ops"])
def test_an_honest_environment_passes_and_reaches_game_over(habit):
    report = tileproof.test_env(Plain(habit, first_action=-1), steps=3000)
    report.raise_for_problems()
    assert games_over(report) >= 5
    assert {"score", "legal"} <= set(report.verdicts[0].checked)
    assert report.verdicts[0].unchecked == ["info.odd"]


@pytest.mark.parametrize(
    ("habit", "code"),
    [
        ("merges twice", "double_merge"),
        ("spawns after no-ops", "spawn_after_no_op"),
        ("truncates", "game_over_late"),
        ("never ends", "game_over_late"),
        ("stale mask", "legal_moves_mismatch"),
        ("keeps its score", "score_mismatch"),
        ("first cell", "spawn_cell_bias"),
        ("ignores its seed", "not_reproducible"),
    ],
)
def test_each_bug_is_named_once(habit, code):
    report = tileproof.test_env(Plain(habit), steps=2000)
    assert [problem.code for problem in report.problems] == [code], str(report)


def test_it_takes_a_policy_and_a_function_for_the_board():
    assert codes(tileproof.test_env(AllFours(), steps=500)) == {"four_rate_mismatch"}
    assert tileproof.test_env(AllFours(), steps=500, four_percent=100)
    assert tileproof.test_env(Plain("ignores its seed"), steps=500, allow=["not_reproducible"])
    nested = gymnasium.wrappers.TransformObservation(Plain(), lambda one: {"cells": one}, None)
    with pytest.raises(ValueError, match="pass board="):
        tileproof.test_env(nested)
    assert tileproof.test_env(nested, board=lambda one: one["cells"], steps=500)


def test_the_example_of_a_problem_code_gives_that_code():
    page = (Path(__file__).parents[3] / "docs/codes.md").read_text("utf-8")
    names = {}
    exec(page.split("```python\n")[1].split("```")[0], names)
    assert codes(names["report"]) == {"not_reproducible"}
