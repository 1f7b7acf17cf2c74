"""A wrapper that checks each step of a `VecEnv`, and raises at the first fault."""

from typing import Any

from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper

from ._watcher import BoardOf, Watcher

__all__ = ["VecCheckSteps"]


class VecCheckSteps(VecEnvWrapper):
    """Raises `tileproof.ProblemsFound` from the step that breaks the rules.

    Args:
        venv: Environments whose actions are four numbers. Put `VecNormalize` outside this wrapper.
        board: Gives the board in one observation. The default is the observation, or its `board`.
        **policy: As for `tileproof.verify`.
    """

    def __init__(self, venv: VecEnv, board: BoardOf | None = None, **policy: Any) -> None:
        super().__init__(venv)
        self._watcher = Watcher(venv.action_space, board, policy)
        self._actions: Any = None

    def reset(self) -> Any:
        """Resets the environments."""
        observations = self.venv.reset()
        for environment in range(self.num_envs):
            self._watcher.reset(environment, _observation(observations, environment))
        return observations

    def step_async(self, actions: Any) -> None:
        """Starts a step in each environment."""
        self._actions = actions
        self.venv.step_async(actions)

    def step_wait(self) -> Any:
        """Waits for the steps, and checks them."""
        result = observations, rewards, dones, infos = self.venv.step_wait()
        steps = zip(self._actions, rewards, dones, infos, strict=True)
        for environment, (action, reward, done, info) in enumerate(steps):
            observation = _observation(observations, environment)
            last = info["terminal_observation"] if done else observation
            truncated = done and info.get("TimeLimit.truncated", False)
            self._watcher.step(environment, action, last, reward, done and not truncated, truncated)
            if done:
                self._watcher.reset(environment, observation)
        return result


def _observation(batch: Any, environment: int) -> Any:
    if isinstance(batch, dict):
        return {key: values[environment] for key, values in batch.items()}
    if isinstance(batch, tuple):
        return tuple(values[environment] for values in batch)
    return batch[environment]
