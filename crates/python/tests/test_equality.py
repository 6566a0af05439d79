"""After `load`, every command gives what the program gives, on a file of every format."""

import pyarrow
import pytest

import whyslow
from support import CORPUS, SAMPLES, outcome, program, program_json

COMMANDS = [
    "top",
    "tree",
    "blame",
    "gpu",
    "stats",
    "schedule",
    "critical-path",
    "model",
    "behaviour",
]
VARIANTS = [
    ("top", {"raw": True}),
    ("top", {"by": "arg:name"}),
    ("top", {"range": "1ms..20ms"}),
    ("stats", {"metric": "cycles"}),
    ("history", {}),
]
# The program reads an input anew for each command, so a larger one gets only `explain`, which asks the most.
SMALL_BYTES = 512 << 10


def is_small(path):
    files = [each for each in (path, *path.rglob("*")) if each.is_file()]
    return sum(each.stat().st_size * (10 if each.suffix == ".gz" else 1) for each in files) <= SMALL_BYTES


def samples():
    return [pytest.param(path, id=path.name) for path in sorted(SAMPLES.glob("[!.]*"))]


def corpus():
    """Each file or folder two levels down. Without a corpus there is one case, which fails."""
    paths = [path for path in sorted(CORPUS.glob("*/*")) if path.name != "expected.json"] or [CORPUS]
    paths = [path for path in paths if not path.name.upper().startswith(("LICEN", "SOURCES"))]
    return [pytest.param(path, id=str(path.relative_to(CORPUS)), marks=pytest.mark.corpus) for path in paths]


@pytest.mark.parametrize("path", samples() + corpus())
def test_results_equal_the_programs(path):
    assert path.exists()
    try:
        loaded = whyslow.load(path, quiet=True)
    except whyslow.Error as error:
        assert str(error) == program_json("top", path)
        return
    assert outcome(loaded.explain) == program_json("explain", path)
    if not is_small(path):
        return
    for command, options in [(command, {}) for command in COMMANDS] + VARIANTS:
        flags = [f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items()]
        method = getattr(loaded, command.replace("-", "_"))
        assert outcome(method, **options) == program_json(command, path, *flags), (command, options)
    assert outcome(loaded.compare, loaded) == program_json("compare", path, path)
    for target in ("folded", "chrome"):
        try:
            written = bytes(loaded.convert(to=target, quiet=True))
        except whyslow.Error:
            written = b""
        assert written == program("convert", path, "--to", target).stdout, target


@pytest.mark.parametrize("path", samples())
def test_arrow_holds_the_rows(path):
    loaded = whyslow.load(path, quiet=True)
    tables = [loaded.table(name) for name in ("runs", "spans", "links", "counters", "paths", "measures")]
    for table in [*tables, *loaded.explain(quiet=True).tables.values()]:
        arrow = pyarrow.table(table)
        arrow.validate(full=True)
        assert arrow.schema == pyarrow.schema(table)
        assert without_nulls(arrow.to_pylist()) == without_nulls(list(table)), table.name


def without_nulls(value):
    """A struct has every key of its column, and none is no struct."""
    if isinstance(value, dict):
        kept = ((key, without_nulls(each)) for key, each in value.items())
        return {key: each for key, each in kept if each not in (None, {})}
    return [without_nulls(each) for each in value] if isinstance(value, list) else value
