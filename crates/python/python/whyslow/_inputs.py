"""The ways to name what is to be read."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

from whyslow import _native


class InMemory:
    """Inputs that have been read, and the options that they were read with."""

    _inputs: _native.Inputs
    _options: Mapping[str, object]


Input: TypeAlias = str | os.PathLike[str] | InMemory | Mapping[str, "Input"] | Iterable["Input"]
"""A file, a folder, `"-"`, `"label=path"`, what `load` gave, a mapping from labels, or several of those."""


def resolve(given: object, loaded: list[InMemory]) -> Iterator[_native.Input]:
    """Each input in `given`. Those that are loaded are also added to `loaded`."""
    if isinstance(given, str):
        yield _native.Input.parse(given)
    elif isinstance(given, os.PathLike):
        yield _native.Input.at(os.fsdecode(given))
    elif isinstance(given, InMemory):
        loaded.append(given)
        yield from given._inputs.each()
    elif isinstance(given, Mapping):
        for label, each in given.items():
            yield from (one.labelled(str(label)) for one in resolve(each, loaded))
    elif isinstance(given, Iterable) and not _is_content(given):
        for each in given:
            yield from resolve(each, loaded)
    else:
        raise TypeError(f"an input is a path or what load() gave, not {type(given).__name__}")


def _is_content(given: object) -> bool:
    return isinstance(given, bytes | bytearray | memoryview) or hasattr(given, "read")
