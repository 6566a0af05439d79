"""Inputs that are read once, for many commands."""

from collections.abc import Iterable, Mapping

from whyslow import _call, _native
from whyslow._commands import Commands
from whyslow._flags import flags
from whyslow._inputs import Input
from whyslow._records import Diagnostic
from whyslow._report import Report
from whyslow._table import Table


class Loaded(Commands):
    """Inputs in memory, as `load` gives them. Each command is a method, and can take it as an input.

    Attributes:
        runs: What was read, as every report lists it.
        diagnostics: What was skipped, repaired or lost in reading.
    """

    runs: Table
    diagnostics: list[Diagnostic]

    def __init__(self, inputs: _native.Inputs, options: Mapping[str, object], report: Report) -> None:
        self._inputs, self._options, self._overview = inputs, options, report.overview
        self.runs, self.diagnostics = report["runs"], report.diagnostics

    @property
    def spans(self) -> Table:
        """Every span, with its self time and its parent. Short for `table("spans")`."""
        return self.table("spans")

    @property
    def measures(self) -> Table:
        """Every value of a profile, a benchmark or a simulator. Short for `table("measures")`."""
        return self.table("measures")

    def table(self, name: str, columns: str | Iterable[str] | None = None) -> Table:
        """One of the tables that SQL queries, built without `whyslow-sql`.

        Args:
            name: runs, files, locations, spans, async_spans, links, counters, paths or measures.
            columns: The columns to build. By default all but `arguments`, for which files are read again.
        """
        if isinstance(columns, str):
            columns = [columns]
        return Table(self._inputs.table(name, None if columns is None else list(columns)))

    def __repr__(self) -> str:
        held = self._overview[0] if len(self.runs) == 1 else f"{len(self.runs)} runs"
        return f"<whyslow.Loaded {held}>"

    def _repr_html_(self) -> str:
        return self.runs._repr_html_()


def load(
    *inputs: Input,
    from_: str | None = None,
    param_from: str | None = None,
    csv_columns: str | Mapping[str, object] | None = None,
    threads: int | None = None,
    quiet: bool = False,
    verbose: bool = False,
) -> Loaded:
    r"""Read inputs into memory, once. Other threads run meanwhile, and Ctrl-C stops it.

    Args:
        inputs: Files, folders, "-" for standard input, "label=path", or a mapping from labels to those.
        from_: Their format, instead of recognising it. `formats` lists them.
        param_from: Take parameters from each path, by named groups: r"n(?<n>\d+)".
        csv_columns: Which CSV column is what: {"name": "test", "value": "time", "unit": "ms"}.
        threads: Threads to use, here and in the commands. By default, one per core.
        quiet: Issue no warnings, and show no progress.
        verbose: Issue every diagnostic as a warning, not just the first few of each kind.
    """
    options, natives = _call.gather(locals())
    # Its flags are among those that every command has.
    held, answer = _native.load(["load", *flags("explain", options)], natives)
    lasting = {name: options[name] for name in _call.LASTING}
    # The caller may go on to change its mapping.
    if isinstance(csv_columns, Mapping):
        lasting["csv_columns"] = dict(csv_columns)
    return Loaded(held, lasting, _call.answered(answer))
