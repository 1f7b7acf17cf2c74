"""The shapes and the timing of the arguments of `check`."""

import jax.numpy as jnp
import numpy as np
import pytest
import tileproof
from conftest import codes, exponents
from environments import Plain


def collect(seed, steps=400):
    """One environment's rollout, with resets in the step that ends an episode."""
    env, actions, rows = Plain(), np.random.default_rng(seed), []
    board, info = env.reset(seed=seed)
    starts = True
    for action in actions.integers(4, size=steps):
        before, mask = board.copy(), info["action_mask"]
        board, reward, done, _, info = env.step(action)
        rows.append((before, action, reward, done, starts, info["score"], mask, board.copy()))
        starts = done
        if done:
            board, info = env.reset()
    names = [
        "boards",
        "actions",
        "rewards",
        "dones",
        "episode_starts",
        "scores",
        "legal_moves",
        "next_boards",
    ]
    return dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True))


ONE = collect(1)
MANY = {name: np.stack([ONE[name], column], 1) for name, column in collect(2).items()}
USUAL = ["boards", "actions", "rewards", "dones", "scores", "legal_moves"]


def pick(arrays, names):
    return {name: arrays[name] for name in names}


@pytest.mark.parametrize("arrays", [ONE, MANY])
@pytest.mark.parametrize("more", [[], ["next_boards"]])
def test_the_documented_timing_passes(arrays, more):
    report = tileproof.check(**pick(arrays, USUAL + more), check_rewards=True)
    report.raise_for_problems()
    assert {"score", "legal", "reward"} <= set(report.verdicts[0].checked)


@pytest.mark.parametrize("arrays", [ONE, MANY])
@pytest.mark.parametrize("more", [[], ["next_boards"]])
@pytest.mark.parametrize("name", USUAL[2:])
@pytest.mark.parametrize(("by", "when"), [(1, "later"), (-1, "earlier")])
def test_a_misaligned_array_is_named(arrays, more, name, by, when):
    misaligned = {**pick(arrays, USUAL + more), name: np.roll(arrays[name], by, 0)}
    report = tileproof.check(**misaligned)
    assert report.status == "invalid"
    if (name, when) != ("dones", "earlier"):
        assert f"{name} fit one step {when}" in str(report)


def test_boards_that_follow_their_actions_need_saying():
    report = tileproof.check(ONE["next_boards"][:80], ONE["actions"][:80])
    assert not report.ok
    assert "actions fit one step later" in str(report)
    assert tileproof.check(ONE["next_boards"][:80], ONE["actions"][:80], board_timing="after")


@pytest.mark.parametrize("swap", [False, True])
def test_episode_starts_are_the_flags_of_cleanrl_and_stable_baselines3(swap):
    arrays = pick(MANY, ["boards", "actions", "rewards", "episode_starts"])
    arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
    if swap:
        arrays = {name: array.swapaxes(0, 1) for name, array in arrays.items()}
    tileproof.check(**arrays, check_rewards=True).raise_for_problems()
    arrays["episode_starts"][(0, 40) if swap else (40, 0)] = 1
    assert "game_over_early" in codes(tileproof.check(**arrays))


def test_a_dead_board_is_done_even_if_it_is_truncated():
    arrays = pick(ONE, ["boards", "actions", "next_boards"])
    report = tileproof.check(**arrays, dones=ONE["dones"] & False, truncated=ONE["dones"])
    assert codes(report) == {"game_over_late"}


@pytest.mark.parametrize("divisor", [1, 11, 16])
@pytest.mark.parametrize("dtype", [jnp.float32, jnp.bfloat16, jnp.float16])
def test_jax_arrays_and_short_floats(dtype, divisor):
    arrays = {**pick(MANY, USUAL), "boards": exponents(MANY["boards"]) / divisor}
    arrays = {name: jnp.asarray(array, dtype) for name, array in arrays.items()}
    report = tileproof.check(**arrays, check_rewards=True)
    report.raise_for_problems()
    assert MANY["scores"].max() > 1024
    assert report.verdicts[0].unchecked == (["scores"] if dtype == jnp.bfloat16 else [])
