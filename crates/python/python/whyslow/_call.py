"""Turns a call into a command line, and what the command would print into objects and warnings."""

import sys
import warnings
from collections.abc import Mapping

from whyslow import _native
from whyslow._errors import DiagnosticWarning, of_kind
from whyslow._flags import flags
from whyslow._inputs import InMemory, resolve
from whyslow._report import Report

# The options of `load` that commands inherit.
LASTING = ("from_", "param_from", "csv_columns", "threads")


def run(command: str, keywords: Mapping[str, object]) -> Report:
    """Run `command`, given the arguments of its function by name."""
    options, inputs = gather(keywords)
    query = options.pop("query", None)
    if command == "sql" and (query is None) == (options["file"] is None):
        raise of_kind("Usage", "give either a query or file=")
    # The space tells a query of one word from a path.
    operands = [] if query is None else [f"{query} "]
    return answered(_native.run([command, *flags(command, options), "--", *operands], inputs))


def gather(keywords: Mapping[str, object]) -> tuple[dict[str, object], list[_native.Input]]:
    """The options and the inputs. An option that is not given is taken from the inputs that are loaded."""
    options, loaded = dict(keywords), list[InMemory]()
    given = options.pop("inputs", None) or options.pop("self", ())
    inputs = list(resolve(given, loaded))
    # A pattern that matched no file must not become the command's default input.
    if given and not inputs:
        raise of_kind("Usage", "no input was given")
    for name in LASTING:
        if loaded and options.get(name, "") is None:
            first, *others = (each._options[name] for each in loaded)
            if all(other == first for other in others):
                options[name] = first
            elif name == "param_from":
                raise of_kind("Usage", "the inputs were loaded with different param_from; give one for all")
    return options, inputs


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
