"""Wrappers that check each step of a 2048 environment, and raise at the first fault."""

from collections.abc import Callable, Mapping
from typing import Any, SupportsFloat

import gymnasium
import numpy
from gymnasium.vector import AutoresetMode, VectorEnv, VectorWrapper

from . import _native
from ._report import Report
from ._values import policy_of, to_array

__all__ = ["CheckSteps", "CheckVectorSteps"]


def _board_in(observation: Any) -> Any:
    return observation["board"] if isinstance(observation, dict) else observation


class _Watcher:
    """Hands observations to a monitor, in the type of the first."""

    def __init__(self, policy: Mapping[str, Any]) -> None:
        self._policy = policy_of(policy)
        self._monitor: _native.Monitor | None = None
        self._dtype: Any = None

    def reset(self, environment: int, board: Any) -> None:
        if self._monitor is None:
            first = to_array("the observation", board)
            self._dtype = first.dtype
            self._monitor = _native.Monitor(self._policy, first.dtype.str, first.shape)
        if failure := self._monitor.reset(environment, numpy.asarray(board, self._dtype).tobytes()):
            Report(failure).raise_for_problems()

    def step(
        self, environment: int, action: Any, board: Any, reward: Any, ended: Any, cut: Any
    ) -> None:
        if self._monitor is None:
            raise ValueError("found a step before the first reset")
        if getattr(board, "dtype", None) is not self._dtype:
            board = numpy.asarray(board, self._dtype)
        if failure := self._monitor.step(
            environment, int(action), board.tobytes(), reward, bool(ended), bool(cut)
        ):
            Report(failure).raise_for_problems()


class CheckSteps(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Raises `tileproof.ProblemsFound` from the step that breaks the rules.

    Args:
        env: An environment whose actions are four numbers.
        board: Gives the board in an observation. The default is the observation, or its `board`.
        **policy: As for `tileproof.verify`.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        board: Callable[[Any], Any] = _board_in,
        **policy: Any,
    ) -> None:
        super().__init__(env)
        self._board = board
        self._watcher = _Watcher(policy)

    def reset(self, **options: Any) -> tuple[Any, dict[str, Any]]:
        """Resets the environment."""
        observation, info = self.env.reset(**options)
        self._watcher.reset(0, self._board(observation))
        return observation, info

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        """Makes a step, and checks it."""
        result = observation, reward, terminated, truncated, _ = self.env.step(action)
        self._watcher.step(0, action, self._board(observation), reward, terminated, truncated)
        return result


class CheckVectorSteps(VectorWrapper):
    """The same for a vector environment, however it resets itself."""

    def __init__(
        self, env: VectorEnv[Any, Any, Any], board: Callable[[Any], Any] = _board_in, **policy: Any
    ) -> None:
        super().__init__(env)
        self._board = board
        self._watcher = _Watcher(policy)
        self._mode = AutoresetMode(env.metadata.get("autoreset_mode", AutoresetMode.NEXT_STEP))
        self._is_resetting = [False] * env.num_envs

    def reset(self, **options: Any) -> tuple[Any, dict[str, Any]]:
        """Resets the environments, or those of the option `reset_mask`."""
        # Read first, since the environments take it out of the options.
        mask = (options.get("options") or {}).get("reset_mask")
        observations, infos = self.env.reset(**options)
        for environment, board in enumerate(self._board(observations)):
            if mask is None or mask[environment]:
                self._is_resetting[environment] = False
                self._watcher.reset(environment, board)
        return observations, infos

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        """Makes a step in each environment, and checks them."""
        result = observations, rewards, terminated, truncated, infos = self.env.step(actions)
        columns = (
            numpy.asarray(each).tolist() for each in (actions, rewards, terminated, truncated)
        )
        steps = zip(self._board(observations), *columns, strict=True)
        for environment, (board, action, reward, ended, cut) in enumerate(steps):
            if self._is_resetting[environment]:
                self._is_resetting[environment] = False
                self._watcher.reset(environment, board)
            elif (ended or cut) and self._mode == AutoresetMode.SAME_STEP:
                last = self._board(infos["final_obs"][environment])
                self._watcher.step(environment, action, last, reward, ended, cut)
                self._watcher.reset(environment, board)
            else:
                self._watcher.step(environment, action, board, reward, ended, cut)
                resets_next = self._mode == AutoresetMode.NEXT_STEP
                self._is_resetting[environment] = resets_next and (ended or cut)
        return result
