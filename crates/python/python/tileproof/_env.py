"""Tests a Gymnasium environment by playing it."""

import contextlib
import itertools
import json
import random
from collections.abc import Iterator, Mapping
from typing import Any

from . import _native
from ._report import ProblemsFound, Report
from ._values import policy_of, to_array
from ._watcher import BoardOf, Watcher, board_in

_ACTIONS = 4
# The share of steps in which the player may pick a move that changes nothing.
_NO_OP_SHARE = 0.05
# An episode is given up after this many steps with no change, as on a dead board with no end flag.
_MOST_IDLE_STEPS = 16
# How much of the first episode is played again, to see whether its seed reproduces it.
_REPLAYED_STEPS = 200


def test_env(
    env: Any, *, board: BoardOf | None = None, steps: int = 20_000, seed: int = 0, **policy: Any
) -> Report:
    """Plays a Gymnasium environment, and reports each of its bugs once.

    It checks each step, the end flags, the score and the mask in `info`, the fairness of the
    spawns, and that a seed reproduces its episode.

    Args:
        env: An environment with four discrete actions, or its id.
        board: Gives the board in an observation. The default is the observation, or its `board`.
        steps: How many steps to play, in as many episodes as that takes.
        seed: The seed of the player, and of the environment's first reset.
        **policy: As for `verify`, such as `four_percent=20` or `allow=["game_over_early"]`.
    """
    import gymnasium

    if isinstance(env, str):
        with gymnasium.make(env) as made:
            return test_env(made, board=board, steps=steps, seed=seed, **policy)
    if not isinstance(env, gymnasium.Env):
        raise TypeError(f"found a {type(env).__name__}, expected a gymnasium.Env or its id")
    if getattr(env.action_space, "n", None) != _ACTIONS:
        raise ValueError(f"found the actions {env.action_space}, expected Discrete(4)")
    reading = {
        "board_field": "board",
        "next_board_field": "none",
        "move_field": "action",
        "reward_field": "reward",
        "done_field": "terminated",
        "game_field": "episode",
        "board_timing": "after",
        "before_field": "none",
    }
    settings = policy_of(reading | policy)

    player = _Player(env, board or board_in, seed, policy)
    rows = list(itertools.islice(player.play(), steps))
    log = "\n".join(json.dumps(row) for row in rows)
    name = env.spec.id if env.spec else type(env.unwrapped).__name__
    seed_problem = player.seed_problem(rows[:_REPLAYED_STEPS])
    return Report(_native.test_play(log.encode(), name, settings, seed_problem))


# A test module that imports it by name must not run it as a test.
test_env.__test__ = False  # type: ignore[attr-defined]


class _Player:
    """Plays seeded episodes, alternately at random for a quick end and toward a corner."""

    def __init__(self, env: Any, board: BoardOf, seed: int, policy: Mapping[str, Any]) -> None:
        self._env = env
        self._board = board
        self._seed = seed
        self._random = random.Random(seed)
        self._actions = [int(env.action_space.start) + number for number in range(_ACTIONS)]
        # It learns what the actions mean. Its faults are found again in the log.
        self._watcher = Watcher(env.action_space, board, policy)
        self._takes_no_ops = True

    def play(self) -> Iterator[dict[str, Any]]:
        """The rows of a step log, without end."""
        for episode in itertools.count():
            for row in self._episode(episode):
                yield {"episode": episode, **row}

    def seed_problem(self, rows: list[dict[str, Any]]) -> str | None:
        """Plays the first episode again, and says so if a board is not the same."""
        observation, _ = self._env.reset(seed=self._seed)
        for number, row in enumerate(row for row in rows if row["episode"] == 0):
            if "action" in row:
                observation, *_ = self._env.step(self._actions[row["action"]])
            if self._cells(observation) != row["board"]:
                what = f"board at step {number}" if number else "opening"
                return (
                    f"with the same seed and actions, a second episode had another {what}; "
                    "pass the seed to super().reset, and take spawns from self.np_random"
                )
        return None

    def _episode(self, episode: int) -> Iterator[dict[str, Any]]:
        observation, info = self._env.reset(seed=self._seed if episode == 0 else None)
        with contextlib.suppress(ProblemsFound):
            self._watcher.reset(0, observation)
        cells = self._cells(observation)
        yield {"board": cells, "info": _frozen(info)}
        order = self._random.sample(self._actions, _ACTIONS)
        # Some episodes have no no-op move, in case the environment ends at one.
        no_op_share = _NO_OP_SHARE if episode % 4 < 2 else 0
        tried: list[int] = []
        while len(tried) < _MOST_IDLE_STEPS:
            if episode % 2 == 0 or self._random.random() < _NO_OP_SHARE:
                choices = self._random.sample(order, _ACTIONS)
            else:
                choices = list(order)
            if not (self._takes_no_ops and self._random.random() < no_op_share):
                choices.sort(key=lambda it: (tried.count(it), self._is_no_op(it, info)))
            action = choices[0]
            try:
                observation, reward, terminated, truncated, info = self._env.step(action)
            except Exception:
                # An environment may refuse a no-op move by raising.
                if not self._is_no_op(action, info):
                    raise
                self._takes_no_ops = False
                tried.append(action)
                continue
            with contextlib.suppress(ProblemsFound):
                self._watcher.step(0, action, observation, reward, terminated, truncated)
            before, cells = cells, self._cells(observation)
            tried = [*tried, action] if cells == before else []
            yield {
                "action": self._actions.index(action),
                "board": cells,
                "reward": float(reward),
                "terminated": bool(terminated),
                "truncated": bool(truncated),
                "info": _frozen(info),
            }
            if terminated or truncated:
                return

    def _is_no_op(self, action: int, info: Mapping[str, Any]) -> bool:
        known = self._watcher.is_no_op(action)
        if known is None and "action_mask" in info:
            return not info["action_mask"][self._actions.index(action)]
        return bool(known)

    def _cells(self, observation: Any) -> Any:
        return to_array("the observation", self._board(observation)).tolist()


def _frozen(info: Mapping[str, Any]) -> Any:
    """A copy of `info` as JSON holds it, since an environment may change its arrays in place."""
    return json.loads(json.dumps(info, default=_plain, skipkeys=True))


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else type(value).__name__
