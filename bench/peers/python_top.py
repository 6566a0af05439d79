"""The usual script: load a trace with `json`, collector off, and print the top names by self time."""

import gc
import json
import sys
from collections import defaultdict


def main() -> None:
    gc.disable()
    with open(sys.argv[1]) as file:
        events = json.load(file)["traceEvents"]
    tracks: defaultdict[tuple[object, object], list[tuple[float, float, str]]] = defaultdict(list)
    for event in events:
        if event["ph"] == "X":
            tracks[event["pid"], event["tid"]].append((event["ts"], -event["dur"], event["name"]))

    own: defaultdict[str, float] = defaultdict(float)
    for spans in tracks.values():
        stack: list[tuple[float, str]] = []
        for start, negated, name in sorted(spans):
            while stack and stack[-1][0] <= start:
                stack.pop()
            if stack:
                own[stack[-1][1]] += negated
            own[name] -= negated
            stack.append((start - negated, name))
    print(sorted(own.items(), key=lambda item: -item[1])[:5])


if __name__ == "__main__":
    main()
