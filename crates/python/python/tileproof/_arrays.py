"""The check of a rollout that is held in arrays."""

from typing import Any

from . import _native
from ._report import Report
from ._values import policy_of, to_array, type_name

# The setting that tells the reader what each argument holds, so that it guesses none of them.
_FIELD_SETTINGS = {
    "boards": "board_field",
    "actions": "move_field",
    "next_boards": "next_board_field",
    "rewards": "reward_field",
    "dones": "done_field",
    "scores": "score_field",
    "legal_moves": "legal_moves_field",
    "games": "game_field",
}

# Points are multiples of 4. From these values on, a short float rounds them.
_ROUNDS_FROM = {"bfloat16": 4 * 2**8, "float16": 4 * 2**11}


def check(
    boards: Any,
    actions: Any = None,
    *,
    next_boards: Any = None,
    rewards: Any = None,
    dones: Any = None,
    episode_starts: Any = None,
    truncated: Any = None,
    scores: Any = None,
    legal_moves: Any = None,
    games: Any = None,
    **policy: Any,
) -> Report:
    """Judges a rollout. Row `t` of each array is about the step that is made on `boards[t]`.

    Each array is anything that NumPy converts. It has one dimension for steps, or two for time and
    environment in either order. A misaligned array is reported, and never shifted to fit.

    Args:
        boards: The board before the step: values, exponents, fractions or one-hot planes. There
            may be one more board than actions.
        actions: The move, as a number in any order of the directions, or as a word.
        next_boards: The board after the step.
        rewards: The step's reward. It must be the move's points only with `check_rewards=True`.
        dones: Whether the episode ends with the step.
        episode_starts: Whether the step before this one ended an episode, in place of `dones`.
        truncated: Whether the step cuts the episode off.
        scores: The score after the step.
        legal_moves: Four flags for the board before the step, in the order of the actions.
        games: The id of the step's game, if games are interleaved.
        **policy: As for `verify`. With `transitions=True`, each row stands alone.
    """
    if dones is not None and episode_starts is not None:
        raise ValueError("found both dones and episode_starts, expected one of them")
    given = {
        "boards": boards,
        "actions": actions,
        "next_boards": next_boards,
        "rewards": rewards,
        "dones": dones,
        "episode_starts": episode_starts,
        "truncated": truncated,
        "scores": scores,
        "legal_moves": legal_moves,
        "games": games,
    }
    arrays = {name: to_array(name, value) for name, value in given.items() if value is not None}
    shape = to_array("boards", arrays.get("boards")).shape
    for name, array in arrays.items():
        if array.ndim == 0 or abs(len(array) - shape[0]) > 1 or array.size == 0:
            raise ValueError(
                f"{name}: found the shape {array.shape}, expected a row for each step of the "
                f"boards, whose shape is {shape}"
            )
    rounded = [
        name
        for name in ("rewards", "scores")
        if type_name(given[name]) in _ROUNDS_FROM
        and arrays[name].max() >= _ROUNDS_FROM[type_name(given[name])]
    ]
    if episode_starts is not None:
        return _judge_with_starts(arrays, arrays.pop("episode_starts"), rounded, policy)

    report = _judge(arrays, rounded, policy)
    if report.ok:
        return report
    if dones is not None and _judge_with_starts(arrays, arrays["dones"], rounded, policy):
        hint = "dones fit one step later; if they mark first steps, pass them as episode_starts"
        return _failed(report, "game_over_early", hint)
    if actions is not None and _judge(arrays, rounded, {"board_timing": "after", **policy}):
        hint = 'actions fit one step later; if boards follow them, pass board_timing="after"'
        return _failed(report, "wrong_direction", hint)
    return report


def _judge_with_starts(
    arrays: dict[str, Any], starts: Any, rounded: list[str], policy: dict[str, Any]
) -> Report:
    """Takes each flag of a start as the end of the step before, along whichever axis is time."""
    import numpy

    reports = []
    for axis in range(min(starts.ndim, 2)):
        dones = numpy.roll(starts, -1, axis).astype("float32")
        # Nothing tells whether the last step ends its episode.
        numpy.moveaxis(dones, axis, 0)[-1] = numpy.nan
        reports.append(_judge({**arrays, "dones": dones}, rounded, policy))
        if reports[-1].ok:
            return reports[-1]
    return reports[0]


def _judge(arrays: dict[str, Any], rounded: list[str], policy: dict[str, Any]) -> Report:
    """Judges the arrays by the documented timing. The `rounded` ones are listed as unchecked."""
    reading: dict[str, Any] = {
        setting: name if name in arrays and name not in rounded else "none"
        for name, setting in _FIELD_SETTINGS.items()
    }
    if "games" not in arrays:
        del reading["game_field"]
    # With no step in a row, all that is in it is about its board.
    has_steps = "actions" in arrays or "next_boards" in arrays
    about_board = ["legal_moves"] if has_steps else ["legal_moves", "scores", "dones", "truncated"]
    reading["before_field"] = [name for name in about_board if name in arrays] or ["none"]
    reading["board_timing"] = "before" if "actions" in arrays else None
    reading["ignore_field"] = rounded
    described = [
        (name, array.dtype.str, array.shape, array.reshape(-1).view("uint8"))
        for name, array in arrays.items()
    ]
    return Report(_native.check(described, policy_of(reading | policy)))


def _failed(report: Report, code: str, message: str) -> Report:
    return Report(report._native.failed(code, message))
