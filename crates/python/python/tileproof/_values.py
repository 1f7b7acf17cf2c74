"""Python's values in the forms that the extension takes."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _native


def policy_of(settings: Mapping[str, Any]) -> _native.Policy:
    """The policy with these keys, over the file that the key `policy` names."""
    given = {name: value for name, value in settings.items() if value is not None}
    file = Path(given.pop("policy")).read_bytes() if "policy" in given else b""
    typed = []
    for name, value in given.items():
        if name == "size" and isinstance(value, list | tuple):
            value = "x".join(map(str, value))
        for each in value if isinstance(value, list | tuple | set) else [value]:
            typed.append(("from" if name == "format" else name, str(each)))
    return _native.Policy(file, typed)


def to_json(value: Any) -> str:
    """JSON, in which an array or a tensor is a list."""

    def listed(array: Any) -> Any:
        if not hasattr(array, "tolist"):
            raise TypeError(f"found a {type(array).__name__}, expected what JSON can hold")
        return array.tolist()

    return json.dumps(value, default=listed)


def type_name(value: Any) -> str:
    """The type of an array's elements, in the same words for NumPy, JAX and PyTorch."""
    return str(getattr(value, "dtype", "")).removeprefix("torch.")


def to_array(name: str, value: Any) -> Any:
    """An array of numbers or words in C order, which is a copy only if it has to be."""
    import numpy

    if hasattr(value, "detach"):
        value = value.detach().cpu()
    if type_name(value) == "bfloat16":
        value = value.float() if hasattr(value, "float") else value.astype("float32")
    try:
        array = numpy.asarray(value)
        if array.dtype.hasobject:
            array = numpy.asarray(_unboxed(array))
    except ValueError as error:
        raise ValueError(f"{name}: its rows are not all of one shape") from error
    if array.dtype.kind not in "biufUS":
        raise TypeError(f"{name}: found {type(value).__name__} of {array.dtype}, expected numbers")
    return numpy.require(array, requirements="C")


def _unboxed(value: Any) -> Any:
    """Nested lists in place of arrays of objects, as pandas has them in a column of boards."""
    is_boxed = getattr(getattr(value, "dtype", None), "hasobject", False) and value.ndim > 0
    return [_unboxed(item) for item in value] if is_boxed else value
