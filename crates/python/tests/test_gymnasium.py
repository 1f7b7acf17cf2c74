import copy
import pickle

import gymnasium
import numpy as np
import pytest
import tileproof
from conftest import codes
from environments import ID, AllFours, Faulty, Plain
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import DictInfoToList
from gymnasium_2048.envs import TwentyFortyEightEnv
from tileproof.gymnasium import CheckSteps, CheckVectorSteps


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


def play_vector(envs, steps=500, first_action=0):
    envs.reset(seed=1)
    for actions in np.random.default_rng(1).integers(4, size=(steps, envs.num_envs)):
        envs.step(actions + first_action)


@pytest.mark.filterwarnings("ignore:.*unwrapped")
def test_a_wrapped_environment_keeps_to_the_conventions():
    env = CheckSteps(gymnasium.make(ID), check_rewards=True)
    check_env(env, skip_render_check=True)
    again = gymnasium.make(env.spec)
    assert isinstance(again, CheckSteps)
    play(again, 50)
    play_vector(gymnasium.make_vec(env.spec, 2, "sync"), 50)
    assert "CheckSteps" in env.spec.to_json()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_checking_and_leaves_its_original_alone(duplicate):
    env = CheckSteps(Faulty(61, "tile"))
    play(env, 60)
    with pytest.raises(tileproof.ProblemsFound):
        duplicate(env).step(0)
    env.unwrapped.at = 0
    for action in [0, 1, 2, 3] * 5:
        duplicate(env).step(3 - action)
        env.step(action)


@pytest.mark.filterwarnings("ignore:.*ERROR")
def test_a_fault_in_a_worker_is_raised_as_itself():
    envs = AsyncVectorEnv([lambda: CheckSteps(Faulty(50, "tile"))])
    with pytest.raises(tileproof.ProblemsFound, match="before +expected") as raised:
        play_vector(envs)
    assert raised.value.report.problems
    envs.close(terminate=True)


def test_vector_environments_of_one_class_may_differ_in_their_resets():
    next_step = SyncVectorEnv([Plain] * 2)
    same_step = SyncVectorEnv([Plain] * 2, autoreset_mode=AutoresetMode.SAME_STEP)
    for envs in [next_step, same_step, DictInfoToList(same_step)]:
        play_vector(CheckVectorSteps(envs, board=lambda one: one.reshape(16)))


def test_actions_may_start_below_zero():
    play_vector(CheckVectorSteps(SyncVectorEnv([lambda: Plain(first_action=-1)])), first_action=-1)


def test_a_dead_board_must_be_terminated():
    with pytest.raises(tileproof.ProblemsFound) as raised:
        play(CheckSteps(Plain("truncates")), 1000)
    assert codes(raised.value.report) == {"game_over_late"}
