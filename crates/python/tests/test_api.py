"""A promise is a line of `api/python.txt`. Lines may be added, and never changed or removed."""

import inspect
import os
import re
import typing

import whyslow
from support import ROOT

SNAPSHOT = ROOT / "api/python.txt"


def alternatives(annotation):
    """The members of a union, and each value of a `Literal`. An input may come to accept more."""
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    text = re.sub(r"[\w.]+\.(?=\w)", "", text)
    if "Literal[" in text:
        return re.findall(r"'[^']*'|None", text)
    return re.findall(r"\w+(?:\[(?:[^][]|\[[^][]*\])*\])?", text)


def of_function(name, function):
    signature = inspect.signature(function)
    yield f"{name}() -> {' | '.join(alternatives(signature.return_annotation))}"
    # One line, so that a new required parameter is a break.
    required = [each for each in signature.parameters.values() if each.default is each.empty]
    yield f"{name}() requires {', '.join(each.name for each in required) or 'nothing'}"
    for position, each in enumerate(signature.parameters.values()):
        if each.name != "self":
            place = "keyword" if each.kind == each.KEYWORD_ONLY else f"{each.kind.description} {position}"
            default = "" if each.default is each.empty else f" = {each.default!r}"
            yield f"{name}({each.name}{default}) {place}"
            is_inputs = each.name == "inputs"
            yield from (
                f"{name}({each.name}) takes {kind}" for kind in alternatives(each.annotation) if not is_inputs
            )


def of_class(name, cls):
    yield from (
        f"{name} is {base.__name__}" for base in cls.__mro__ if base.__module__ in ("builtins", "whyslow")
    )
    for field, kind in inspect.get_annotations(cls).items():
        yield f"{name}.{field}: {' | '.join(alternatives(kind))}"
    for member, value in inspect.getmembers(cls):
        is_protocol = member.endswith("_") and member in vars(cls) and not hasattr(object, member)
        if member.startswith("_") and not is_protocol:
            continue
        if value is getattr(whyslow, member, object()):
            yield f"{name}.{member} is {member}"
        elif inspect.isfunction(value):
            yield from of_function(f"{name}.{member}", value)
        elif isinstance(value, property):
            yield f"{name}.{member}: {' | '.join(alternatives(typing.get_type_hints(value.fget)['return']))}"


def promises():
    for name in whyslow.__all__:
        value = getattr(whyslow, name)
        yield name
        if inspect.isfunction(value):
            yield from of_function(name, value)
        elif inspect.isclass(value):
            yield from of_class(name, value)


def test_no_promise_is_broken():
    now, before = set(promises()), set(SNAPSHOT.read_text().splitlines())
    if os.environ.get("WHYSLOW_EXTEND_API"):
        SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(now | before)))
    assert before
    assert sorted(before - now) == []


def test_everything_public_is_documented():
    values = [getattr(whyslow, name) for name in whyslow.__all__ if name != "Input"]
    members = [
        each for cls in values if inspect.isclass(cls) for name, each in vars(cls).items() if name[0] != "_"
    ]
    assert [each for each in values + members if each and not each.__doc__] == []
