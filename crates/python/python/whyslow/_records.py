"""Findings and diagnostics, with the fields that they have in JSON."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """Where in the data a finding can be seen.

    Attributes:
        file: The file, in a run that has several.
        location: The thread, stream, device or core.
        start: The start of a stretch that shows it, as the file's timestamp.
        end: The end of that stretch.
        path: The frame, or the call path from the outermost frame.
    """

    file: str | None
    location: str | None
    start: int | None
    end: int | None
    path: list[str]


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One conclusion.

    Attributes:
        kind: A stable name for the rule that gave it, such as `input_starvation`.
        message: What was found, how much it costs and the usual remedy.
        amount: What is at stake, in `unit`.
        unit: Such as `ns`, `cycles` or `bytes`.
        share: `amount` as a share of the whole that the message names, from 0 to 1.
        next: The command line that shows more.
        run: The label of the run concerned.
        evidence: Where it can be seen.
    """

    kind: str
    message: str
    amount: float | None
    unit: str | None
    share: float | None
    next: str | None
    run: str | None
    evidence: Evidence


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """One kind of trouble in one file.

    Attributes:
        severity: `note` (the figures are whole), `warning` (data was lost or repaired) or `error` (a
            whole file was left out).
        code: A stable name for the cause, such as `cut_short`.
        message: The cause and its effect.
        file: The file concerned.
        line: The first line concerned, from 1.
        byte: The first byte concerned, from 0, in the decompressed text.
        count: How often it happened.
    """

    severity: Literal["note", "warning", "error"]
    code: str
    message: str
    file: str | None
    line: int | None
    byte: int | None
    count: int
