"""Rows and columns."""

import json
from collections.abc import Iterator
from importlib import import_module
from typing import Any, overload

from whyslow import _native

_SHOWN_ROWS = 20
_ROWS_AT_A_TIME = 4096


class Table:
    """Rows of figures, in base units: nanoseconds, cycles, bytes, and ratios from 0 to 1.

    Polars, DuckDB, PyArrow and whatever else reads the Arrow PyCapsule interface take it as it is, with
    no Python object per row. Iterating, indexing and slicing give each row as a `dict`.

    Attributes:
        name: Its key in `Report.tables`.
        columns: The names of its columns.
        omitted: How many rows `top` cut from it.
    """

    name: str
    columns: list[str]
    omitted: int

    def __init__(self, native: _native.Table) -> None:
        self._native = native
        self.name, self.columns, self.omitted = native.head()

    def __len__(self) -> int:
        return len(self._native)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for start in range(0, len(self), _ROWS_AT_A_TIME):
            yield from self._rows(start, start + _ROWS_AT_A_TIME)

    @overload
    def __getitem__(self, row: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, row: slice) -> list[dict[str, Any]]: ...
    def __getitem__(self, row: int | slice) -> dict[str, Any] | list[dict[str, Any]]:
        if isinstance(row, str):
            raise TypeError(f"a Table is indexed by row; for a column, use to_polars()[{row!r}] or the like")
        if isinstance(row, slice):
            return [self[position] for position in range(len(self))[row]]
        position = range(len(self))[row]
        return self._rows(position, position + 1)[0]

    def __arrow_c_schema__(self) -> object:
        return self._native.schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._native.stream()

    def to_arrow(self) -> Any:
        """A `pyarrow.Table`."""
        return import_module("pyarrow").table(self)

    def to_polars(self) -> Any:
        """A `polars.DataFrame`."""
        return import_module("polars").DataFrame(self)

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame`. pandas needs PyArrow for this; without it, use `pandas.DataFrame(table)`."""
        return self.to_arrow().to_pandas()

    def __repr__(self) -> str:
        return self._native.text(_SHOWN_ROWS).decode().strip() or f"<whyslow.Table {self.name}: no rows>"

    def _repr_html_(self) -> str:
        from html import escape

        def line(tag: str, values: list[Any]) -> str:
            cells = (escape("" if value is None else str(value)) for value in values)
            return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"

        rows = self._rows(0, _SHOWN_ROWS)
        body = "".join(line("td", [row[column] for column in self.columns]) for row in rows)
        caption = f"{escape(self.name)}: {len(rows):,} of {len(self) + self.omitted:,} rows"
        head = line("th", self.columns)
        return f"<table><caption>{caption}</caption><thead>{head}</thead><tbody>{body}</tbody></table>"

    def _rows(self, start: int, stop: int) -> list[dict[str, Any]]:
        return [
            dict(zip(self.columns, row, strict=True)) for row in json.loads(self._native.rows(start, stop))
        ]
