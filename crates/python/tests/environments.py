"""Environments with and without bugs."""

import random

import gymnasium
import numpy as np
from gymnasium_2048.envs import TwentyFortyEightEnv

ID = "gymnasium_2048:gymnasium_2048/TwentyFortyEight-v0"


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


class Plain(gymnasium.Env):
    """Shows tile values, changes them in place, and has the named habit."""

    observation_space = gymnasium.spaces.Box(0, 2**17, (4, 4), np.int64)

    def __init__(self, habit="", first_action=0):
        self.habit = habit
        self.action_space = gymnasium.spaces.Discrete(4, start=first_action)
        self.board = np.zeros((4, 4), np.int64)

    def slid(self, action):
        rows, points = [], 0
        for row in np.rot90(self.board, action).tolist():
            tiles, is_open = [], False
            for tile in filter(None, row):
                if is_open and tiles[-1] == tile:
                    tiles[-1] *= 2
                    points += tiles[-1]
                    is_open = self.habit == "merges twice"
                else:
                    tiles.append(tile)
                    is_open = True
            rows.append((tiles + [0] * 4)[:4])
        return np.rot90(np.array(rows), -action), points

    def mask(self):
        return np.array([(self.slid(action)[0] != self.board).any() for action in range(4)])

    def spawn(self):
        source = random if self.habit == "ignores its seed" else self.np_random
        empty = np.flatnonzero(self.board == 0)
        cell = empty[0 if self.habit == "first cell" else int(source.random() * len(empty))]
        self.board.flat[cell] = 4 if source.random() < 0.1 else 2

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.board[:] = 0
        self.score = getattr(self, "score", 0) if self.habit == "keeps its score" else 0
        self.spawn()
        self.spawn()
        return self.board, {"score": self.score, "action_mask": self.mask()}

    def step(self, action):
        stale = self.mask() if self.habit == "stale mask" else None
        board, points = self.slid(int(action - self.action_space.start))
        has_moved = (board != self.board).any()
        if not has_moved and self.habit == "refuses no-ops":
            raise ValueError("illegal move")
        self.board[:] = board
        self.score += points
        if has_moved or (self.habit == "spawns after no-ops" and not self.board.all()):
            self.spawn()
        mask = self.mask()
        over = not mask.any() or (self.habit == "ends at a no-op" and not has_moved)
        flags = {"truncates": (False, over), "never ends": (False, False)}.get(self.habit)
        info = {"score": self.score, "action_mask": mask if stale is None else stale, "odd": {1j}}
        return self.board, points, *(flags or (over, False)), info
