"""Times `check` beside a NumPy checker and the command, and the wrapper beside a bare step."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import tileproof
from tileproof.gymnasium import CheckSteps

GAMES = 500
STEPS = 1_000_000
ROUNDS = 7
MOVES: list[Any] = ["up", "right", "down", "left"]


def rollout() -> dict[str, Any]:
    """Boards as exponents before each move, with actions, rewards and dones."""
    rows = []
    for seed in range(GAMES):
        game = tileproof.Game(seed)
        while not game.over:
            board, legal = game.board, game.legal_moves
            action = next(action for action in (2, 3, 1, 0) if MOVES[action] in legal)
            rows.append((board, action, game.move(MOVES[action]), game.over))
    boards, actions, rewards, dones = map(
        np.array, zip(*rows * -(-STEPS // len(rows)), strict=True)
    )
    boards = np.log2(np.maximum(boards, 1)).astype(np.uint8)
    return {"boards": boards, "actions": actions, "rewards": rewards, "dones": dones}


def numpy_check(boards: Any, actions: Any, rewards: Any, dones: Any) -> bool:
    """Slides all boards at once, and holds the next ones, the rewards and the ends to that."""
    slid, points = np.empty_like(boards), np.zeros(len(boards), np.int64)
    for action, turns in enumerate([1, 2, 3, 0]):
        chosen = actions == action
        lines = np.rot90(boards[chosen], turns, (1, 2)).reshape(-1, 4)
        lines = np.take_along_axis(lines, np.argsort(lines == 0, 1, kind="stable"), 1)
        gains = np.zeros(len(lines), np.int64)
        for place in range(3):
            merges = (lines[:, place] == lines[:, place + 1]) & (lines[:, place] > 0)
            lines[merges, place] += 1
            gains[merges] += 1 << lines[merges, place].astype(np.int64)
            lines[merges, place + 1 : 3] = lines[merges, place + 2 :]
            lines[merges, 3] = 0
        slid[chosen] = np.rot90(lines.reshape(-1, 4, 4), -turns, (1, 2))
        points[chosen] = gains.reshape(-1, 4).sum(1)
    goes_on = ~dones[:-1]
    before, after = slid[:-1][goes_on], boards[1:][goes_on]
    new = before != after
    is_spawn = (new.sum((1, 2)) == 1).all() and (before[new] == 0).all() and (after[new] <= 2).all()
    return bool(is_spawn and (points == rewards).all() and (slid != boards).any((1, 2)).all())


def play(env: gymnasium.Env[Any, Any], steps: int) -> bool:
    """Makes some steps in turn."""
    for step in range(steps):
        if env.step(step % 4)[2]:
            env.reset()
    return True


def medians(rounds: int, *runs: Callable[[], Any]) -> list[float]:
    """The median seconds of each of some runs, which take turns and must succeed."""
    times: list[list[float]] = [[] for _ in runs]
    for _ in range(rounds):
        for run, own in zip(runs, times, strict=True):
            start = time.perf_counter()
            assert run()
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def main() -> None:
    """Prints the ratios. The argument is the path of the binary."""
    arrays = rollout()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "steps.npz")
        np.savez(file, **arrays)
        command = [sys.argv[1], "verify", "--quiet", "--jobs", "1", str(file)]
        ours, theirs, binary = medians(
            ROUNDS,
            lambda: tileproof.check(**arrays),
            lambda: numpy_check(**arrays),
            lambda: subprocess.run(command, check=True, capture_output=True),
        )
    print(f"check: {ours * 1e9 / len(arrays['actions']):.0f} ns a step")
    print(f"  {theirs / ours:.1f} times as fast as NumPy, {ours / binary:.2f} of the binary's time")

    name = "gymnasium_2048:gymnasium_2048/TwentyFortyEight-v0"
    bare, wrapped = gymnasium.make(name), CheckSteps(gymnasium.make(name))
    for env in (bare, wrapped):
        env.reset(seed=1)
    plain, checked = medians(101, lambda: play(bare, 300), lambda: play(wrapped, 300))
    print(f"a step: {plain / 300 * 1e6:.0f} µs; the wrapper adds {checked / plain - 1:.1%}")


if __name__ == "__main__":
    main()
