import importlib.util
import sys
from unittest.mock import MagicMock

import gymnasium
import numpy as np
import pytest
import tileproof
from environments import Faulty, Plain

# The vector environments of Stable-Baselines3 run no PyTorch code, but their package imports it.
if importlib.util.find_spec("torch") is None:
    package = importlib.util.find_spec("stable_baselines3")
    sys.modules["stable_baselines3"] = importlib.util.module_from_spec(package)
    sys.modules["stable_baselines3.common.utils"] = MagicMock()
    sys.modules["stable_baselines3.common.preprocessing"] = MagicMock()

from stable_baselines3.common.vec_env import DummyVecEnv
from tileproof.stable_baselines3 import VecCheckSteps


def play(*makers):
    envs = VecCheckSteps(DummyVecEnv(list(makers)), check_rewards=True)
    envs.seed(1)
    envs.reset()
    for actions in np.random.default_rng(1).integers(4, size=(400, len(makers))):
        envs.step(actions)


def copied(env):
    return gymnasium.wrappers.TransformObservation(env, np.copy, None)


def test_honest_environments_pass_with_their_time_limits():
    play(Plain, lambda: gymnasium.wrappers.TimeLimit(Plain(), 30))


@pytest.mark.parametrize("make", [lambda: Faulty(300, "tile"), lambda: copied(Plain("truncates"))])
def test_a_fault_raises(make):
    with pytest.raises(tileproof.ProblemsFound):
        play(make)
