from pathlib import Path

import pytest

from support import trace_text


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def trace():
    path = Path("trace.json")
    path.write_text(trace_text([("main", 0, 100), ("parse", 10, 30), ("parse", 50, 20), ("io", 55, 5)]))
    return path
