"""Wrappers that check each step of a 2048 environment, and raise at the first fault."""

from typing import Any, SupportsFloat

import gymnasium
import numpy
from gymnasium.utils import RecordConstructorArgs
from gymnasium.vector import VectorEnv, VectorWrapper
from gymnasium.vector.utils import iterate

from ._watcher import BoardOf, Watcher

__all__ = ["CheckSteps", "CheckVectorSteps"]


class CheckSteps(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Raises `tileproof.ProblemsFound` from the step that breaks the rules.

    Args:
        env: An environment whose actions are four numbers.
        board: Gives the board in one observation. The default is the observation, or its `board`.
        **policy: As for `tileproof.verify`.
    """

    def __init__(
        self, env: gymnasium.Env[Any, Any], board: BoardOf | None = None, **policy: Any
    ) -> None:
        RecordConstructorArgs.__init__(self, board=board, **policy)
        gymnasium.Wrapper.__init__(self, env)
        self._watcher = Watcher(env.action_space, board, policy)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Resets the environment."""
        observation, info = self.env.reset(seed=seed, options=options)
        self._watcher.reset(0, observation)
        return observation, info

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        """Makes a step, and checks it."""
        result = self.env.step(action)
        self._watcher.step(0, action, *result[:4])
        return result


class CheckVectorSteps(VectorWrapper):
    """Checks a vector environment as `CheckSteps` checks one, in any mode of auto-reset."""

    def __init__(
        self, env: VectorEnv[Any, Any, Any], board: BoardOf | None = None, **policy: Any
    ) -> None:
        super().__init__(env)
        self._watcher = Watcher(env.single_action_space, board, policy)
        self._has_ended = [False] * env.num_envs

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Resets the environments, or the ones in the option `reset_mask`."""
        # Read first, since the environments take it out of the options.
        mask = (options or {}).get("reset_mask")
        observations, infos = self.env.reset(seed=seed, options=options)
        for environment, observation in enumerate(iterate(self.observation_space, observations)):
            if mask is None or mask[environment]:
                self._reset(environment, observation)
        return observations, infos

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        """Makes a step in each environment, and checks them."""
        result = observations, *outcomes, infos = self.env.step(actions)
        columns = (numpy.asarray(column).tolist() for column in (actions, *outcomes))
        steps = zip(iterate(self.observation_space, observations), *columns, strict=True)
        for environment, (observation, action, reward, *flags) in enumerate(steps):
            # The mode of auto-reset shows in what comes back. The metadata may be another's, since
            # environments of one class can share it.
            final = _final_observation(infos, environment) if any(flags) else None
            if self._has_ended[environment]:
                self._reset(environment, observation)
            elif final is not None:
                self._watcher.step(environment, action, final, reward, *flags)
                self._reset(environment, observation)
            else:
                self._has_ended[environment] = any(flags)
                self._watcher.step(environment, action, observation, reward, *flags)
        return result

    def _reset(self, environment: int, observation: Any) -> None:
        self._has_ended[environment] = False
        self._watcher.reset(environment, observation)


def _final_observation(infos: Any, environment: int) -> Any:
    """The last observation of an episode, if the environment was reset in the same step."""
    if isinstance(infos, list):
        return infos[environment].get("final_obs")
    return infos["final_obs"][environment] if "final_obs" in infos else None
