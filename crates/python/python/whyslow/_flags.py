"""Keywords as the flags of a command line."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from numbers import Number
from typing import Any

from whyslow import _native


def flags(command: str, options: Mapping[str, object]) -> Iterator[str]:
    """The arguments that give `command` these options."""
    for keyword, value in options.items():
        name = keyword.rstrip("_").replace("_", "-")
        flag = _described()[command][name]
        if flag["kind"] == "switch" or (flag["is_value_optional"] and isinstance(value, bool)):
            if value:
                yield f"--{name}"
        elif value is not None:
            yield from (f"--{name}={text}" for text in _occurrences(keyword, flag, value))


@cache
def _described() -> dict[str, dict[str, dict[str, Any]]]:
    commands = json.loads(_native.describe())
    return {command["name"]: {flag["name"]: flag for flag in command["flags"]} for command in commands}


def _occurrences(keyword: str, flag: Mapping[str, Any], value: object) -> list[str]:
    """The value of each occurrence of `flag`."""
    shape = flag["value_name"] or ""
    takes_pairs, takes_commas = "=" in shape, shape.endswith(",...")

    def joined(parts: list[str]) -> list[str]:
        return [",".join(parts)] if parts and takes_commas else parts

    def texts(one: object) -> list[str]:
        if not (takes_pairs and isinstance(one, Mapping)):
            return [_text(keyword, one)]
        return joined([f"{key}={_text(keyword, each)}" for key in one for each in _members(one[key])])

    if takes_commas and not takes_pairs:
        return joined([_text(keyword, each) for each in _members(value)])
    return [text for each in (_members(value) if flag["is_repeatable"] else [value]) for text in texts(each)]


def _members(value: object) -> Iterable[object]:
    is_one = isinstance(value, str | bytes | bytearray | memoryview | Mapping)
    return value if isinstance(value, Iterable) and not is_one else [value]


def _text(keyword: str, value: object) -> str:
    """Any other object has a `str` too, which as a pattern or a name would silently match nothing."""
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Number) and not isinstance(value, bool):
        return str(value)
    raise TypeError(f"{keyword} cannot be of type {type(value).__name__}")
