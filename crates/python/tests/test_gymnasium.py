import gymnasium
import numpy as np
import pytest
import tileproof
from conftest import codes
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium_2048.envs import TwentyFortyEightEnv
from tileproof.gymnasium import CheckSteps, CheckVectorSteps


class Faulty(TwentyFortyEightEnv):
    """Breaks a rule in one step."""

    def __init__(self, at, fault):
        super().__init__()
        self.steps, self.at, self.fault = 0, at, fault

    def step(self, action):
        _, reward, terminated, truncated, info = super().step(action)
        self.steps += 1
        if self.steps == self.at and self.fault == "tile":
            self.board = self.board.copy()
            self.board[3, 3] = 10
        terminated |= self.steps >= self.at and self.fault == "end" and reward == 4
        return self._get_obs(), reward, terminated, truncated, info


class AllFours(TwentyFortyEightEnv):
    def _spawn_tile(self):
        before = self.board.copy()
        super()._spawn_tile()
        self.board[self.board != before] = 2


def play(env, steps, seed=0):
    actions = np.random.default_rng(seed)
    env.reset(seed=seed)
    for _ in range(steps):
        _, _, terminated, truncated, _ = env.step(actions.integers(4))
        if terminated or truncated:
            env.reset()


@pytest.mark.parametrize("seed", range(20))
def test_the_real_environment_passes(seed):
    play(CheckSteps(TwentyFortyEightEnv(), check_rewards=True), 3000 if seed == 0 else 60, seed)


def test_other_sizes_codings_and_time_limits_pass():
    play(CheckSteps(gymnasium.wrappers.TimeLimit(TwentyFortyEightEnv(size=3), 25)), 500)
    play(CheckSteps(TwentyFortyEightEnv(), lambda obs: obs.argmax(-1).ravel() / 16), 500)


@pytest.mark.parametrize("at", [12, 90, 700])
def test_the_faulty_step_raises(at):
    env = Faulty(at, "tile")
    with pytest.raises(tileproof.ProblemsFound, match="before +expected +logged"):
        play(CheckSteps(env), 1000)
    assert env.steps == at


def test_an_early_end_and_unfair_spawns_raise():
    for env, code in [(Faulty(300, "end"), "game_over_early"), (AllFours(), "four_rate_mismatch")]:
        with pytest.raises(tileproof.ProblemsFound) as raised:
            play(CheckSteps(env), 2000)
        assert codes(raised.value.report) == {code}
    play(CheckSteps(AllFours(), four_percent=100), 500)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_vector_environments(mode):
    def run(last):
        envs = CheckVectorSteps(SyncVectorEnv([TwentyFortyEightEnv, last], autoreset_mode=mode))
        envs.reset(seed=1)
        for actions in np.random.default_rng(1).integers(4, size=(600, 2)):
            envs.step(actions)

    run(TwentyFortyEightEnv)
    with pytest.raises(tileproof.ProblemsFound):
        run(lambda: Faulty(500, "tile"))


def test_a_reset_of_some_environments_leaves_the_others_to_reset_themselves():
    def short():
        return gymnasium.wrappers.TimeLimit(TwentyFortyEightEnv(), 50)

    envs = CheckVectorSteps(SyncVectorEnv([TwentyFortyEightEnv, short]))
    envs.reset(seed=1)
    for actions in np.random.default_rng(1).integers(4, size=(120, 2)):
        *_, truncated, _ = envs.step(actions)
        if truncated[1]:
            envs.reset(options={"reset_mask": np.array([True, False])})
