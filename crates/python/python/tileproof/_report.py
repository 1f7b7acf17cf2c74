"""What a run found."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from . import _native

Board = list[list[int]]
Status = Literal["valid", "invalid", "consistent", "unreadable"]


class ProblemsFound(AssertionError):
    """A report that is not ok. Its message shows each fault with its boards."""

    def __init__(self, message: str | ProblemsFound, report: Report | None = None) -> None:
        # A vector environment raises a worker's exception anew, with that as the one argument.
        self.report: Report = getattr(message, "report", report)  # type: ignore[assignment]
        super().__init__(str(message), self.report)

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong.

    Attributes:
        code: A stable name, such as `double_merge`.
        source: The game, or None for a problem of all games together.
        move: The entry of the log, counting from 1.
        line: The line of a file or the row of an array, counting from 1.
        details: The rest of its JSON, such as the boards `before`, `expected` and `logged`.
    """

    code: str
    message: str
    source: str | None
    move: int | None
    line: int | None
    details: dict[str, Any] = field(repr=False)


@dataclass(frozen=True)
class Verdict:
    """The object of `tileproof verify --json`. Its figures are as computed, never as claimed."""

    source: str | None
    verdict: Status
    evidence: str | None
    format: str | None
    rules: str | None
    size: str | None
    four_percent: int | None
    seed: str | None
    player: str | None
    moves: int | None
    score: int | None
    max_tile: int | None
    over: bool | None
    won: bool | None
    board: Board | None
    partial: bool
    skipped: int
    undos: int
    fours: int | None
    id: str | None
    ticket_id: str | None
    checked: list[str]
    unchecked: list[str]
    problems: list[Problem]
    notes: list[str]
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


def _verdict(json_text: str, text: str) -> Verdict:
    members = json.loads(json_text)
    members["problems"] = [
        Problem(
            code=problem.pop("code"),
            message=problem.pop("message"),
            source=members["source"],
            move=problem.pop("move"),
            line=problem.pop("line", None),
            details=problem,
        )
        for problem in members["problems"]
    ]
    return Verdict(**members, _text=text)


class Report:
    """The verdicts on some games, and the problems of all of them together.

    It prints as `tileproof verify` does, and can be pickled. It is true if it is ok.
    """

    def __init__(self, native: _native.Report) -> None:
        self._native = native

    @property
    def status(self) -> Status:
        """The worst status of any game or problem."""
        status: Status = self._native.status()
        return status

    @property
    def ok(self) -> bool:
        """Whether there are games, and all are valid alone and together."""
        return self.status == "valid"

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """One for each game, in order."""
        return [_verdict(members, text) for members, text, _ in self._native.verdicts(True)]

    @cached_property
    def problems(self) -> list[Problem]:
        """The problems of each game, and then the problems of all games together."""
        failed = [members for members, _, _ in self._native.verdicts(False)]
        if closing := self._native.closing_verdict():
            failed.append(closing)
        return [problem for members in failed for problem in _verdict(members, "").problems]

    def raise_for_problems(self) -> None:
        """Unless it is ok, raises `ProblemsFound` with its text on all but the valid games."""
        __tracebackhide__ = True
        if not self.ok:
            raise ProblemsFound(self._text(with_valid=False), self)

    def merge(self, *others: Report) -> Report:
        """The report on the games of this and of others under the same policy."""
        if not all(isinstance(other, Report) for other in others):
            raise TypeError("expected reports to merge, each as an argument")
        return Report(self._native.merged([other._native for other in others]))

    def _text(self, with_valid: bool) -> str:
        texts = [text for _, text, _ in self._native.verdicts(with_valid)]
        return "\n".join([*texts, self._native.summary()])

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self._text(with_valid=True)

    def __repr__(self) -> str:
        return self._text(with_valid=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, self._native.saved()


def _restore(*saved: Any) -> Report:
    return Report(_native.restore(*saved))
