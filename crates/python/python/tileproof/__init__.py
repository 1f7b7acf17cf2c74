"""Replays and verifies 2048 games, and audits engines, logs and RL environments.

A valid replay proves a legal game, not fair play.
"""

from ._game import Game, Picture, render
from ._judge import check, test_engine, verify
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
    "verify",
]
