"""Arrays as NumPy, pandas and Polars save them."""

import pickle
import random
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pytest
import tileproof
from conftest import codes, exponents, rollout

STEPS = rollout(1, 400)
GAMES = int(STEPS["done"].sum()) + 1
POINTS = int(STEPS["reward"].sum())
PLANES = np.eye(16, dtype=np.uint8)

CODINGS = {
    "values": lambda boards: boards,
    "exponents": exponents,
    "flat": lambda boards: exponents(boards).reshape(*boards.shape[:-2], 16),
    "one channel": lambda boards: exponents(boards)[..., None, :, :],
    "fractions": lambda boards: (exponents(boards) / 11).astype(np.float32),
    "half fractions": lambda boards: (exponents(boards) / 17).astype(np.float16),
    "fractions of values": lambda boards: boards / 2048,
    "planes last": lambda boards: PLANES[exponents(boards)].astype(bool),
    "planes first": lambda boards: np.moveaxis(PLANES[exponents(boards)], -1, -3),
    "no empty plane": lambda boards: PLANES[exponents(boards)][..., 1:].astype(np.float32),
    "blank plane": lambda boards: PLANES[exponents(boards)] * (np.arange(16) > 0),
    "flat planes": lambda boards: PLANES[exponents(boards)].reshape(*boards.shape[:-2], -1),
    "flat planes first, none empty": lambda boards: np.moveaxis(
        PLANES[exponents(boards)][..., 1:], -1, -3
    ).reshape(*boards.shape[:-2], -1),
}


def judged(path, arrays, save=np.savez, **policy):
    save(path / "log.npz", **arrays)
    return tileproof.verify(path / "log.npz", **policy)


def assert_whole(report, games=GAMES, points=POINTS):
    report.raise_for_problems()
    assert len(report.verdicts) == games
    assert sum(verdict.score for verdict in report.verdicts) == points
    assert not any(verdict.unchecked for verdict in report.verdicts)


def with_fault(boards, *index):
    faulty = boards.copy()
    faulty[index][0, 0] = 512
    return faulty


@pytest.mark.parametrize("has_both", [True, False])
@pytest.mark.parametrize("coding", CODINGS)
def test_every_coding_of_a_board(tmp_path, coding, has_both):
    def arrays(obs):
        coded = {
            **STEPS,
            "obs": CODINGS[coding](obs),
            "next_obs": CODINGS[coding](STEPS["next_obs"]),
        }
        return {name: array for name, array in coded.items() if has_both or name != "next_obs"}

    assert_whole(judged(tmp_path, arrays(STEPS["obs"])))
    assert judged(tmp_path, arrays(with_fault(STEPS["obs"], 70))).status == "invalid"


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "dtype", ["u1", "i1", "<u2", ">i2", "<i4", ">u4", ">i8", "<f2", ">f4", "f8"]
)
def test_every_type_and_order(tmp_path, dtype, order, save):
    arrays = {**STEPS, "obs": exponents(STEPS["obs"]), "next_obs": exponents(STEPS["next_obs"])}
    arrays = {name: array.astype(dtype, order) for name, array in arrays.items()}
    assert_whole(judged(tmp_path, {**arrays, "reward": STEPS["reward"]}, save))


@pytest.mark.parametrize("coding", ["values", "flat", "planes first"])
@pytest.mark.parametrize("has_both", [True, False])
@pytest.mark.parametrize("reset", ["same step", "next step"])
@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("count", [1, 4, 16])
def test_vector_environments(tmp_path, count, axis, reset, has_both, coding):
    environments = [rollout(seed, 260, reset) for seed in range(count)]
    arrays = {name: np.stack([each[name] for each in environments], axis) for name in STEPS}
    faulty = with_fault(arrays["obs"], *[(count - 1, 30), (30, count - 1)][axis])
    arrays.update({name: CODINGS[coding](arrays[name]) for name in ["obs", "next_obs"]})
    if not has_both:
        del arrays["next_obs"]
    report = judged(tmp_path, arrays, check_rewards=False)
    report.raise_for_problems()
    assert sum(verdict.score for verdict in report.verdicts) == arrays["reward"].sum()
    report = judged(tmp_path, {**arrays, "obs": CODINGS[coding](faulty)})
    assert [verdict.verdict for verdict in report.verdicts].count("invalid") == 1


@pytest.mark.parametrize("axis", [0, 1])
def test_one_more_board_than_actions(tmp_path, axis):
    environments = [rollout(seed, 41) for seed in range(3)]
    obs = np.stack([each["obs"] for each in environments], axis)
    action = np.stack([each["action"][:40] for each in environments], axis)
    report = judged(tmp_path, {"obs": obs, "action": action})
    assert [verdict.board for verdict in report.verdicts] == [
        each["obs"][40].tolist() for each in environments
    ]


def test_records_and_a_matrix(tmp_path):
    kinds = [(name, array.dtype, array.shape[1:]) for name, array in STEPS.items()]
    np.save(tmp_path / "records.npy", np.array(list(zip(*STEPS.values(), strict=True)), kinds))
    assert_whole(tileproof.verify(tmp_path / "records.npy"))
    matrix = np.column_stack([STEPS["obs"].reshape(-1, 16), STEPS["action"]])[:60]
    np.save(tmp_path / "matrix.npy", matrix)
    assert_whole(tileproof.verify(tmp_path / "matrix.npy"), 1, STEPS["reward"][:60].sum())


def frame(boards, steps=STEPS):
    rest = {name: steps[name] for name in ["action", "reward", "done"]}
    return {**boards(steps["obs"]), **rest}


COLUMNS = {
    "lists": lambda boards: {"obs": boards.reshape(-1, 16).tolist()},
    "nested lists": lambda boards: {"obs": boards.tolist()},
    "planes": lambda boards: {"obs": CODINGS["planes last"](boards).tolist()},
    "text": lambda boards: {"obs": [str(board) for board in boards]},
    "cells": lambda boards: {f"c{at}": cells for at, cells in enumerate(boards.reshape(-1, 16).T)},
}


@pytest.mark.parametrize("compression", ["snappy", "zstd", "gzip", "lz4", "brotli"])
@pytest.mark.parametrize("columns", COLUMNS)
def test_parquet(tmp_path, columns, compression):
    path = tmp_path / "log.parquet"
    table = pd.DataFrame(frame(COLUMNS[columns]))
    table.to_parquet(path, compression=compression, row_group_size=150)
    assert_whole(tileproof.verify(path))
    pl.DataFrame(frame(COLUMNS[columns])).write_parquet(path, compression=compression)
    assert_whole(tileproof.verify(path))
    faulty = {**STEPS, "obs": with_fault(STEPS["obs"], 300)}
    pl.DataFrame(frame(COLUMNS[columns], faulty)).write_parquet(path)
    assert tileproof.verify(path).status == "invalid"


def test_a_short_list_in_parquet_is_a_bad_value_and_a_null_claims_nothing(tmp_path):
    for name, value, is_bad in [("obs", [2] * 15, True), ("action", None, False)]:
        columns = frame(COLUMNS["lists"])
        moved = 50 + int(np.argmax(STEPS["reward"][50:] > 0))
        columns[name] = [*columns[name][:moved], value, *columns[name][moved + 1 :]]
        pd.DataFrame(columns).to_parquet(tmp_path / "log.parquet")
        assert ("bad_value" in codes(tileproof.verify(tmp_path / "log.parquet"))) == is_bad


def test_a_shuffled_buffer_has_one_verdict(tmp_path):
    steps = rollout(2, 3000, "next step")
    order = np.random.default_rng(0).permutation(3000)
    buffer = {name: array[order] for name, array in steps.items()}
    assert "--transitions" in judged(tmp_path, buffer).problems[0].message
    report = judged(tmp_path, buffer, transitions=True)
    assert (report.status, len(report.verdicts)) == ("valid", 1)
    report = judged(
        tmp_path, {**buffer, "next_obs": with_fault(buffer["next_obs"], 2500)}, transitions=True
    )
    assert (report.status, len(report.verdicts), report.problems[0].line) == ("invalid", 1, 2501)


def test_no_pickle_is_loaded(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{"board": 1}], object))
    np.savez(tmp_path / "objects.npz", obs=STEPS["obs"], info=np.array([{}] * 400, object))
    (tmp_path / "steps.bin").write_bytes(pickle.dumps(STEPS))
    with zipfile.ZipFile(tmp_path / "tensors.zip", "w") as archive:
        archive.writestr("archive/data.pkl", pickle.dumps(STEPS))
    for path in tmp_path.iterdir():
        report = tileproof.verify(path)
        assert report.status == "unreadable"
        assert "pickle" in report.problems[0].message


@pytest.mark.parametrize("name", ["log.npy", "log.npz", "log.parquet"])
def test_damage_is_refused_or_changes_nothing_that_matters(tmp_path, name):
    path = tmp_path / name
    np.save(tmp_path / "log.npy", STEPS["obs"][:60])
    np.savez_compressed(tmp_path / "log.npz", **STEPS)
    pd.DataFrame(frame(COLUMNS["nested lists"])).to_parquet(tmp_path / "log.parquet")
    whole, choices = path.read_bytes(), random.Random(1)
    for _ in range(100):
        assert tileproof.verify(whole[: choices.randrange(8, len(whole))]).status == "unreadable"
        damaged = bytearray(whole)
        damaged[choices.randrange(len(whole))] ^= 1 << choices.randrange(8)
        assert str(tileproof.verify(damaged))


def test_what_training_loops_store(tmp_path):
    steps = {name: STEPS[name] for name in ["obs", "action", "done"]}
    late = judged(tmp_path, {**steps, "done": np.roll(STEPS["done"], 1)})
    late.raise_for_problems()
    assert all("over" in verdict.checked for verdict in late.verdicts)
    logits = {**steps, "action_mask": np.tile([0, -np.inf, 0, -1e8], (400, 1))}
    cut = {**steps, "truncated": np.arange(400) == 9}
    for arrays, name in [(logits, "action_mask"), (cut, "truncated")]:
        report = judged(tmp_path, arrays)
        report.raise_for_problems()
        assert [name] in [verdict.unchecked for verdict in report.verdicts]
    final = STEPS["next_obs"] * STEPS["done"][:, None, None]
    padded = {**steps, "final_obs": final, "final_score": np.full(400, np.nan)}
    assert_whole(judged(tmp_path, padded))
    assert not judged(tmp_path, {**padded, "final_obs": final * 2})
    assert judged(tmp_path, {**steps, "action": STEPS["action"][:300]}).status == "unreadable"
