"""Turns what users pass into what the native half takes."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeAlias

Amount: TypeAlias = float | str
"""A number in SI, or a text with a unit."""

Progress: TypeAlias = bool | Callable[[float], object]
"""True for a line on stderr, or a function that is given the part that is done."""


def plain(value: Any, key: str = "") -> Any:
    """The same value in the types that a level file has. Keys that are None are left out."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(k): plain(item, str(k)) for k, item in value.items() if item is not None}
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return [plain(item, key) for item in value]
    raise TypeError(f"`{key}` takes numbers, texts, lists and dicts, and no {type(value).__name__}")


def names(given: str | Iterable[str]) -> list[str]:
    """One name or several, as a list."""
    return [given] if isinstance(given, str) else list(given)


@contextmanager
def reporting(progress: Progress) -> Iterator[Callable[[float], object] | None]:
    """The function that is told of progress while the block runs."""
    if not isinstance(progress, bool):
        yield progress
    elif not progress:
        yield None
    else:
        try:
            yield lambda part: print(f"\r{part:4.0%}", end="", file=sys.stderr, flush=True)
        finally:
            print(file=sys.stderr)
