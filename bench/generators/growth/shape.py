"""A kind of input, and the ways to declare one."""

import json
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

Writer = Callable[[int, Path], None]
Lines = Callable[[int], Iterable[str]]
Files = Callable[[int], Iterable[tuple[str, str]]]

CHANCE = random.Random(1)


@dataclass(frozen=True)
class Shape:
    """`what` is a format and what it has `size` of. `{}` in a command is the input, which else comes last."""

    what: str
    size: int
    commands: tuple[str, ...]
    write: Writer


SHAPES: dict[str, Shape] = {}


def written(what: str, size: int, *commands: str) -> Callable[[Writer], Writer]:
    def declare(write: Writer) -> Writer:
        SHAPES[what.replace(":", "").replace(" ", "-")] = Shape(what, size, commands, write)
        return write

    return declare


def text(what: str, size: int, *commands: str) -> Callable[[Lines], Lines]:
    """Declares a file by its lines."""

    def declare(lines: Lines) -> Lines:
        @written(what, size, *commands)
        def _(count: int, path: Path) -> None:
            with path.open("w") as file:
                file.writelines(line + "\n" for line in lines(count))

        return lines

    return declare


def folder(what: str, size: int, *commands: str) -> Callable[[Files], Files]:
    """Declares a folder by the names and texts of its files."""

    def declare(files: Files) -> Files:
        @written(what, size, *commands)
        def _(count: int, path: Path) -> None:
            for name, content in files(count):
                (path / name).parent.mkdir(parents=True, exist_ok=True)
                (path / name).write_text(content + "\n")

        return files

    return declare


def document(**members: object) -> list[str]:
    return [json.dumps(members)]


def noisy(value: float) -> float:
    return round(value * CHANCE.uniform(0.98, 1.02), 3)
