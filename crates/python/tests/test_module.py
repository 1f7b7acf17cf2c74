import copy
import json
import pickle
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tileproof
from conftest import MOVES, codes, rollout

STEPS = rollout(3, 300)


def command(*words):
    binary = Path(sysconfig.get_path("scripts"), "tileproof")
    return subprocess.run([binary, *words], capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("name", ["high-score.json", "faulty-steps.jsonl", "claims.csv", "cases"])
def test_the_module_and_the_command_agree(repository, name):
    path = repository / "fixtures" / name
    report, printed = tileproof.verify(path), command("verify", path)
    assert printed.returncode == ["valid", "invalid", "unreadable"].index(report.status)
    texts = [str(verdict) for verdict in report.verdicts]
    assert printed.stdout == "\n".join([*texts, str(report).splitlines()[-1], ""])
    objects = map(json.loads, command("verify", "--json", path).stdout.splitlines())
    for verdict, members in zip(report.verdicts, objects, strict=True):
        assert [each.code for each in verdict.problems] == [
            each["code"] for each in members.pop("problems")
        ]
        assert {key: getattr(verdict, key) for key in members} == members


def test_a_policy_is_given_by_keywords_or_a_file(repository):
    game = {"seed": "42", "moves": "DLDRZ", "score": 8}
    assert tileproof.verify(game)
    assert codes(tileproof.verify(game, ranked=True)) == {"undo_used"}
    assert "undo_used" in codes(tileproof.verify(game, policy=repository / "fixtures/ranked.toml"))
    assert codes(tileproof.verify(json.dumps(game).encode(), size=3)) == {"rules_mismatch"}
    assert codes(tileproof.verify(game, size=[3, 4])) == {"rules_mismatch"}


def test_a_fault_fails_a_test_with_its_boards(repository):
    report = tileproof.verify(repository / "fixtures/faulty-steps.jsonl")
    with pytest.raises(AssertionError, match="before +expected +logged") as raised:
        report.raise_for_problems()
    assert str(raised.value) == str(report)
    assert pickle.loads(pickle.dumps(raised.value)).report.problems == report.problems
    assert report.problems[0].details["before"][3] == [4, 2, 2, 0]


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: tileproof.verify(3), TypeError, "expected a path"),
        (lambda: tileproof.verify("no such file"), FileNotFoundError, "no such file"),
        (lambda: tileproof.verify(b"", rank=True), TypeError, "no such setting"),
        (lambda: tileproof.verify(b"", size="9x9"), ValueError, "size"),
        (lambda: tileproof.check(None, [0]), TypeError, "boards"),
        (lambda: tileproof.check([[2, 0], [0]], [0]), ValueError, "one shape"),
        (lambda: tileproof.check(STEPS["obs"], STEPS["action"][:9]), ValueError, "actions"),
        (lambda: tileproof.test_engine("engine.py"), TypeError, "function"),
        (lambda: tileproof.Game(1).move("sideways"), ValueError, "sideways"),
        (lambda: tileproof.render([[2, 3], [0, 0]]), ValueError, "3"),
        (
            lambda: tileproof.verify({}).merge(tileproof.verify({}, strict=True)),
            ValueError,
            "polic",
        ),
    ],
)
def test_a_bad_argument_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


@pytest.mark.parametrize(
    "convert",
    [
        lambda array: array,
        np.ndarray.tolist,
        np.asfortranarray,
        lambda array: np.repeat(array, 2, 0)[::2],
        lambda array: pd.Series(list(array)),
    ],
)
def test_check_takes_what_numpy_converts(convert):
    obs, action, reward, next_obs, done = map(convert, STEPS.values())
    report = tileproof.check(
        obs, action, next_boards=next_obs, rewards=reward, dones=done, check_rewards=True
    )
    report.raise_for_problems()
    assert not any(verdict.unchecked for verdict in report.verdicts)


def test_check_holds_each_array_to_the_rules():
    game = tileproof.Game(5)
    rows = []
    while not game.over:
        board, mask = game.board, [move in game.legal_moves for move in MOVES]
        move = game.legal_moves[len(rows) % len(game.legal_moves)]
        rows.append((board, MOVES.index(move), game.move(move), game.over, game.score, mask, 7))
    names = ["boards", "actions", "rewards", "dones", "scores", "legal_moves", "games"]
    arrays = dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True))
    assert tileproof.check(**arrays, check_rewards=True).verdicts[0].unchecked == []
    assert tileproof.check(arrays["boards"], [MOVES[action] for action in arrays["actions"]])
    assert not tileproof.check(**arrays, numbering="URDL")
    for name in names[1:6]:
        faulty = arrays[name].copy()
        faulty[40] ^= True
        assert not tileproof.check(**{**arrays, name: faulty}, check_rewards=True), name


def test_merged_reports_are_judged_together():
    def all_twos(seed):
        game, boards = tileproof.Game(seed, four_percent=0), []
        while len(boards) < 30:
            boards.append(game.board)
            game.move(game.legal_moves[0])
        return pickle.loads(pickle.dumps(tileproof.check(boards)))

    reports = [all_twos(seed) for seed in range(12)]
    assert all(reports)
    merged = tileproof.Report.merge(*reports)
    assert (len(merged.verdicts), codes(merged)) == (12, {"four_rate_mismatch"})


def test_a_game_is_recorded_and_drawn():
    game = tileproof.Game(42)
    assert [game.move(move) for move in ["down", "left", "down", "right"]] == [0, 4, 4, 0]
    assert tileproof.verify(game.to_token("ada"), ranked=True).verdicts[0].player == "ada"
    assert copy.deepcopy(game).undo()
    assert tileproof.verify(game.to_json().encode(), ranked=True).verdicts[0].board == game.board
    assert game._repr_svg_().startswith("<svg")
    assert "move 2" in str(tileproof.render(game, at="1..2"))
    picture = tileproof.render(np.array([[2, 2], [0, 4]]), moves=["left"])
    assert (
        str(picture) + "\n" == command("render", "--board", "2 2 / . 4", "--moves", "left").stdout
    )


def test_a_faulty_game_is_drawn_up_to_its_fault(repository):
    path = repository / "fixtures/faulty-steps.jsonl"
    assert f"{tileproof.render(path, at=4)}\n" == command("render", path, "--at", "4").stdout
    with pytest.raises(ValueError, match="move 4 is the last one"):
        tileproof.render(path, at=5)


def test_an_engine_that_raises_is_reported_and_an_interrupt_is_not():
    assert "KeyError" in str(tileproof.test_engine(lambda request: request["board"]))

    def interrupted(request):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tileproof.test_engine(interrupted)


def test_an_engine_is_held_to_its_slides():
    def slide(request, merges=True):
        turns = MOVES.index(request["move"])
        rows = []
        for row in np.rot90(request["board"], turns):
            tiles = [tile for tile in row if tile]
            for at in range(3):
                if merges and at + 1 < len(tiles) and tiles[at] == tiles[at + 1]:
                    tiles[at] += tiles.pop(at + 1)
            rows.append(tiles + [0] * (4 - len(tiles)))
        return {"board": np.rot90(rows, -turns)}

    tileproof.test_engine(slide, slides_only=True).raise_for_problems()
    report = tileproof.test_engine(lambda request: slide(request, False), slides_only=True)
    assert "missed_merge" in codes(report)


def test_numpy_is_needed_only_for_arrays():
    program = "import sys, tileproof as t; assert t.verify(t.Game(1).to_token()); t.render('2 2')\n"
    subprocess.run(
        [sys.executable, "-c", program + "assert 'numpy' not in sys.modules"], check=True
    )


def test_the_manual_runs_and_a_cluster_gives_the_answer_of_one_process(
    repository, tmp_path, monkeypatch
):
    from distributed import Client

    monkeypatch.chdir(tmp_path)
    Path("logs").mkdir()
    for seed in range(6):
        steps = rollout(seed, 200)
        steps["action"][50] += seed == 4
        np.savez(f"logs/{seed}.npz", **steps)
    names = {}
    for example in re.findall(
        r"```python\n(.*?)```", (repository / "docs/python.md").read_text("utf-8"), re.S
    ):
        exec(example, names)
    with Client(
        n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
    ) as client:
        report = names["verify_shards"](client, "logs")
    assert str(report) == str(tileproof.verify("logs"))
    assert report.status == "invalid"


@pytest.mark.parametrize("duplicate", [copy.copy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_of_a_game_is_the_same_and_independent(duplicate):
    game = tileproof.Game(size=3, four_percent=50)
    for _ in range(5):
        game.move(game.legal_moves[0])
    game.undo()
    before = game.to_json()
    twin = duplicate(game)
    assert twin.to_json() == before
    twin.move(twin.legal_moves[0])
    assert game.to_json() == before != twin.to_json()
