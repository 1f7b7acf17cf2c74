import random
from pathlib import Path

import numpy as np
import pytest
import tileproof

MOVES = ["left", "up", "right", "down"]


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[3]


def rollout(seed, steps, reset="same step"):
    """The steps of one environment that resets itself, some of which change nothing."""
    choices = random.Random(seed)
    game, rows = tileproof.Game(f"{seed} 0"), []
    while len(rows) < steps:
        before, action = game.board, choices.randrange(4)
        was_over = game.over
        reward = game.move(MOVES[action]) or 0
        done = game.over and not was_over
        if was_over:
            game = tileproof.Game(f"{seed} {len(rows)}")
        rows.append((before, action, reward, game.board, done))
        if done and reset == "same step":
            game = tileproof.Game(f"{seed} {len(rows)}")
    names = ["obs", "action", "reward", "next_obs", "done"]
    return dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True))


def exponents(boards):
    return np.log2(np.maximum(boards, 1)).astype(np.uint8)


def codes(report):
    return {problem.code for problem in report.problems}
