"""The calls that give a report."""

import json
from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any

from . import _native
from ._report import Report
from ._values import policy_of, to_array, to_json


def verify(
    source: str | PathLike[str] | bytes | Mapping[str, Any] | list[Any], /, **policy: Any
) -> Report:
    """Judges games in any format, as `tileproof verify` does.

    Args:
        source: A file, a folder or a token; the bytes of a file; or a game, or a list of games or
            steps, as JSON would hold them.
        **policy: The keys of a policy file and of its `[reading]` table, such as `ranked=True` or
            `cells="exponents"`. `policy` names such a file.
    """
    terms = policy_of(policy)
    if isinstance(source, str | PathLike):
        return Report(_native.verify_paths([source], terms))
    if isinstance(source, Mapping | list):
        source = to_json(dict(source) if isinstance(source, Mapping) else source).encode()
    if not isinstance(source, bytes | bytearray | memoryview):
        raise TypeError(f"found a {type(source).__name__}, expected a path, bytes or a dict")
    return Report(_native.verify_bytes(bytes(source), terms))


def check(
    boards: Any,
    actions: Any = None,
    *,
    next_boards: Any = None,
    rewards: Any = None,
    dones: Any = None,
    truncated: Any = None,
    scores: Any = None,
    legal_moves: Any = None,
    games: Any = None,
    **policy: Any,
) -> Report:
    """Judges the steps in some arrays, which are read as those of an `.npz` file are.

    Each is anything that NumPy converts, with one dimension for steps, or two for time and
    environment in either order.

    Args:
        boards: Values, exponents, fractions or one-hot planes. There may be one more than actions.
        actions: Numbers in any order of the directions, or words.
        next_boards: The board after each move.
        rewards: They are held to the points of each move only with `check_rewards=True`.
        dones: Whether the episode has ended.
        truncated: Whether it was cut off.
        scores: The running score.
        legal_moves: Four flags for each step.
        games: What tells games apart, if they are interleaved.
        **policy: As for `verify`. With `transitions=True`, each row stands alone.
    """
    terms = policy_of(policy)
    given = {
        "boards": boards,
        "actions": actions,
        "next_boards": next_boards,
        "rewards": rewards,
        "dones": dones,
        "truncated": truncated,
        "scores": scores,
        "legal_moves": legal_moves,
        "games": games,
    }
    arrays = {name: to_array(name, value) for name, value in given.items() if value is not None}
    shape = to_array("boards", arrays.get("boards")).shape
    described = []
    for name, array in arrays.items():
        if array.ndim == 0 or abs(len(array) - shape[0]) > 1 or array.size == 0:
            raise ValueError(
                f"{name}: found the shape {array.shape}, expected a row for each step of the "
                f"boards, whose shape is {shape}"
            )
        described.append((name, array.dtype.str, array.shape, array.reshape(-1).view("uint8")))
    return Report(_native.check(described, terms))


def test_engine(
    engine: Callable[[dict[str, Any]], Mapping[str, Any]],
    *,
    size: str | int | tuple[int, int] | None = None,
    rules: str | None = None,
    four_percent: int | None = None,
    max_tile: int | None = None,
    slides_only: bool = False,
    deep: bool = False,
) -> Report:
    """Tests an engine where play seldom goes, as `tileproof test-engine` does.

    Args:
        engine: Takes a request with `board`, `move` and `score`, and returns `board`, `score` and
            `over` after the slide and the spawn. A request with no `board` asks for an opening.
        size: That of its board, 4x4 by default.
        rules: `classic` or `tutorial`.
        four_percent: How many of 100 spawns are 4s.
        max_tile: The largest tile that it can hold.
        slides_only: Whether it answers with the board after the slide, and spawns elsewhere.
        deep: Whether to go through ten times as many positions.
    """
    if not callable(engine):
        raise TypeError(f"found a {type(engine).__name__}, expected a function of a request")
    if max_tile is not None and not 0 < max_tile < 2**64:
        raise ValueError(f"max_tile: found {max_tile}, expected a tile")

    def ask(request: str) -> str:
        return to_json(engine(json.loads(request)))

    terms = policy_of({"size": size, "rules": rules, "four_percent": four_percent})
    name = getattr(engine, "__name__", "engine")
    return Report(_native.test_engine(ask, name, terms, max_tile, slides_only, deep))


# A test module that imports it by name must not run it as a test.
test_engine.__test__ = False  # type: ignore[attr-defined]
