"""The calls that give a report."""

import json
from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any

from . import _native
from ._report import Report
from ._values import policy_of, to_json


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


def test_engine(
    engine: Callable[[dict[str, Any]], Mapping[str, Any]],
    *,
    max_tile: int | None = None,
    slides_only: bool = False,
    deep: bool = False,
    **policy: Any,
) -> Report:
    """Tests an engine where play seldom goes, as `tileproof test-engine` does.

    Args:
        engine: Takes a request with `board`, `move` and `score`, and returns `board`, `score` and
            `over` after the slide and the spawn. A request with no `board` asks for an opening.
            A request with `continues` goes on from the last answer.
        max_tile: The largest tile to test. By default, the largest that a game can make.
        slides_only: Whether it answers with the board after the slide, and spawns elsewhere.
        deep: Whether to go through ten times as many positions.
        **policy: `size`, `rules`, `four_percent` and `allow`, or `policy` for a file of those.
    """
    if not callable(engine):
        raise TypeError(f"found a {type(engine).__name__}, expected a function of a request")
    if max_tile is not None and not 0 < max_tile < 2**64:
        raise ValueError(f"max_tile: found {max_tile}, expected a tile")

    def ask(request: str) -> str:
        return to_json(engine(json.loads(request)))

    terms = policy_of(policy)
    name = getattr(engine, "__name__", "engine")
    return Report(_native.test_engine(ask, name, terms, max_tile, slides_only, deep))


# A test module that imports it by name must not run it as a test.
test_engine.__test__ = False  # type: ignore[attr-defined]
