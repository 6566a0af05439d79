"""Asks DuckDB for time by name in a trace. With `--typed`, it is told the three fields to read."""

import importlib
import sys

TYPED = ", columns = {traceEvents: 'STRUCT(ph VARCHAR, name VARCHAR, dur DOUBLE)[]'}"


def main() -> None:
    columns = TYPED if "--typed" in sys.argv[2:] else ""
    query = f"""
        SELECT event.name, count(*), sum(event.dur) AS time
        FROM (SELECT unnest(traceEvents) AS event FROM read_json(?, maximum_object_size = 300000000{columns}))
        WHERE event.ph = 'X' GROUP BY 1 ORDER BY time DESC"""
    print(importlib.import_module("duckdb").execute(query, [sys.argv[1]]).fetchall())


if __name__ == "__main__":
    main()
