"""A seeded game, and pictures."""

from __future__ import annotations

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from . import _native
from ._report import Board
from ._values import policy_of, to_json

Direction = Literal["up", "right", "down", "left"]


@dataclass(frozen=True, repr=False)
class Picture:
    """A diagram. It prints as text, and a notebook shows its SVG."""

    text: str
    svg: str = field(repr=False)

    def __repr__(self) -> str:
        return self.text.rstrip("\n")

    def _repr_svg_(self) -> str:
        return self.svg


class Game:
    """A game whose tiles follow from a seed, so that anyone can verify its record."""

    def __init__(
        self,
        seed: str | int | None = None,
        *,
        size: str | int | tuple[int, int] | None = None,
        rules: str | None = None,
        four_percent: int | None = None,
    ) -> None:
        if isinstance(seed, float | bytes):
            raise TypeError(f"seed: found a {type(seed).__name__}, expected text or a whole number")
        self._seed = secrets.token_hex(16) if seed is None else str(seed)
        self._rules = policy_of({"size": size, "rules": rules, "four_percent": four_percent})
        self._native = _native.Game(self._seed, self._rules)

    def move(self, direction: Direction) -> int | None:
        """Makes a move and returns its points, or None if it changes nothing."""
        return self._native.play(direction)

    def undo(self) -> bool:
        """Takes the last move back, if there is one. The replay records the undo."""
        return self._native.undo()

    def copy(self) -> Game:
        """An independent copy, in which a search can try moves with no undo."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _native=self._native.copy())
        return twin

    @property
    def seed(self) -> str:
        """The seed, which is random unless one was given."""
        return self._seed

    @property
    def board(self) -> Board:
        """The rows of tile values, with 0 for an empty cell."""
        return self._native.board()

    @property
    def score(self) -> int:
        """The points so far."""
        return self._native.figures()[0]

    @property
    def max_tile(self) -> int:
        """The largest tile."""
        return self._native.figures()[1]

    @property
    def over(self) -> bool:
        """Whether no move is left."""
        return self._native.figures()[2]

    @property
    def won(self) -> bool:
        """Whether a 2048 has been made."""
        return self._native.figures()[3]

    @property
    def legal_moves(self) -> list[Direction]:
        """The moves that would change the board."""
        return self._native.legal_moves()

    def to_json(self, player: str | None = None) -> str:
        """The record with its claims, as one line of JSON."""
        return self._native.write(False, player)

    def to_token(self, player: str | None = None) -> str:
        """The same as a short token."""
        return self._native.write(True, player)

    def __copy__(self) -> Game:
        return self.copy()

    def __deepcopy__(self, memo: Any) -> Game:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_native": self._native.history()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        moves, undos = state["_native"]
        self.__dict__.update(state, _native=_native.Game(state["_seed"], state["_rules"]))
        for _ in range(undos):
            self.move(self.legal_moves[0])
            self.undo()
        for move in moves:
            self.move(move)

    def __repr__(self) -> str:
        return repr(render(self))

    def _repr_svg_(self) -> str:
        return render(self).svg


def render(
    subject: Any,
    *,
    moves: str | Sequence[str] = "",
    at: int | str | None = None,
    theme: Literal["dark", "light", "classic"] = "dark",
) -> Picture:
    """Draws a board or a game.

    Args:
        subject: A board, as rows of tile values or as text such as `"2 2 / . 4"`. Or a game: a
            `Game`, or a dict, the bytes or the `Path` of a replay.
        moves: Slides to make on a board, such as `"left,up"`.
        at: The move of a game to draw, or a range such as `"3..6"`. The default is its end.
        theme: The colours.
    """
    if isinstance(subject, Game):
        subject = subject.to_json().encode()
    elif isinstance(subject, Mapping):
        subject = to_json(dict(subject)).encode()
    elif isinstance(subject, PathLike):
        subject = Path(subject).read_bytes()
    if isinstance(subject, bytes):
        if moves:
            raise ValueError("moves: a game has its own; choose among them with at")
        return Picture(*_native.render_replay(subject, None if at is None else str(at), theme))
    if at is not None:
        raise ValueError("at: a board has no moves to choose among; give them as moves")
    board = subject if isinstance(subject, str) else to_json(subject)
    slides = moves if isinstance(moves, str) else ",".join(moves)
    return Picture(*_native.render_board(board, slides, theme))
