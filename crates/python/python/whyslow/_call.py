"""Turns a call into a command line, and what the command would print into objects and warnings."""

import json
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from whyslow import _native
from whyslow._errors import DiagnosticWarning, of_kind
from whyslow._inputs import resolve
from whyslow._report import Report


def run(command: str, keywords: Mapping[str, object]) -> Report:
    """Run `command`, given the arguments of its function by name."""
    options, inputs = gather(keywords)
    query = options.pop("query", None)
    if command == "sql" and (query is None) == (options["file"] is None):
        raise of_kind("Usage", "give either a query or file=")
    # The space tells a query of one word from a path.
    operands = [] if query is None else [f"{query} "]
    return answered(_native.run([command, *flags(options), "--", *operands], inputs))


def gather(keywords: Mapping[str, object]) -> tuple[dict[str, object], list[_native.Input]]:
    """The options and the inputs. An option that is not given is taken from an input that is loaded."""
    options, inherited = dict(keywords), dict[str, object]()
    given = options.pop("inputs", None) or options.pop("self", ())
    inputs = list(resolve(given, inherited))
    # A pattern that matched no file must not become the command's default input.
    if given and not inputs:
        raise of_kind("Usage", "no input was given")
    return {name: inherited.get(name) if value is None else value for name, value in options.items()}, inputs


def flags(options: Mapping[str, object]) -> Iterator[str]:
    for name, value in options.items():
        flag = name.rstrip("_").replace("_", "-")
        if value is True:
            yield f"--{flag}"
        elif value is not None and value is not False:
            yield from (f"--{flag}={text}" for text in _texts(flag, value))


def _texts(flag: str, value: object) -> list[str]:
    """The value of each occurrence of `flag`."""
    if isinstance(value, str | os.PathLike):
        return [os.fspath(value)]
    if isinstance(value, Mapping):
        pairs = [f"{key}={each}" for key, each in value.items()]
        return [",".join(pairs)] if pairs and flag in _flags_of_lists() else pairs
    if isinstance(value, Iterable):
        return [text for each in value for text in _texts(flag, each)]
    return [str(value)]


@cache
def _flags_of_lists() -> set[str]:
    every = (flag for command in json.loads(_native.describe()) for flag in command["flags"])
    return {flag["name"] for flag in every if (flag["value_name"] or "").endswith(",...")}


def answered(answer: _native.Answer) -> Report:
    """The report, once its warnings are issued at the line that called into the package."""
    report = Report(answer)
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for line, diagnostic in report._warnings:
        warning = DiagnosticWarning(line)
        warning.diagnostic = diagnostic
        warnings.warn(warning, stacklevel=level)
    return report
