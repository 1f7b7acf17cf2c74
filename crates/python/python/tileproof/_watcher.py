"""Checks the steps of live environments, for the wrappers and for `test_env`."""

from collections.abc import Callable, Mapping
from typing import Any

from . import _native
from ._report import ProblemsFound, Report
from ._values import policy_of, to_array

BoardOf = Callable[[Any], Any]


def board_in(observation: Any) -> Any:
    """The observation itself, or the board under a usual key of a dict."""
    if not isinstance(observation, Mapping):
        return observation
    for key in ("board", "observation", "grid"):
        if key in observation:
            return observation[key]
    raise ValueError(
        f"found an observation with the keys {list(observation)}, expected one called board; "
        "pass board=function to pick the board out"
    )


class Watcher:
    """Hands observations to a monitor, and raises at a fault. It can be copied and pickled."""

    def __init__(self, actions: Any, board: BoardOf | None, policy: Mapping[str, Any]) -> None:
        self._first_action = int(getattr(actions, "start", 0))
        self._board = board or board_in
        self._policy = policy_of(policy)
        self._monitor: _native.Monitor | None = None
        self._dtype: Any = None

    def reset(self, environment: int, observation: Any) -> None:
        if self._monitor is None:
            first = to_array("the observation", self._board(observation))
            self._dtype = first.dtype
            self._monitor = _native.Monitor(self._policy, first.dtype.str, first.shape)
        _raise_for(self._monitor.reset(environment, self._bytes(observation)))

    def step(
        self,
        environment: int,
        action: Any,
        observation: Any,
        reward: Any,
        terminated: Any,
        truncated: Any,
    ) -> None:
        if self._monitor is None:
            raise ValueError("found a step before the first reset")
        number = int(action) - self._first_action
        board = self._bytes(observation)
        flags = bool(terminated), bool(truncated)
        _raise_for(self._monitor.step(environment, number, board, float(reward), *flags))

    def is_no_op(self, action: int) -> bool | None:
        """Whether an action would leave the first environment as it is, once that is known."""
        return self._monitor and self._monitor.is_no_op(0, action - self._first_action)

    def _bytes(self, observation: Any) -> bytes:
        board = self._board(observation)
        if getattr(board, "dtype", None) is not self._dtype:
            board = to_array("the observation", board).astype(self._dtype)
        return bytes(board.tobytes())


def _raise_for(failure: _native.Report | None) -> None:
    if failure is not None:
        report = Report(failure)
        # AsyncVectorEnv takes a worker's traceback for a format string, which a % sign would break.
        message = repr(report).replace("%", " percent")
        raise ProblemsFound(message, report)
