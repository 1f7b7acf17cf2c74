"""Replays and verifies 2048 games, and audits engines, logs and RL environments.

A valid replay proves a legal game, not fair play.
"""

from ._arrays import check
from ._env import test_env
from ._game import Game, Picture, render
from ._judge import test_engine, verify
from ._report import Problem, ProblemsFound, Report, Verdict

__all__ = [
    "Game",
    "Picture",
    "Problem",
    "ProblemsFound",
    "Report",
    "Verdict",
    "check",
    "render",
    "test_engine",
    "test_env",
    "verify",
]
