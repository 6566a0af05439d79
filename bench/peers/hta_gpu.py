"""Asks Holistic Trace Analysis for the figures of `whyslow gpu` that it has."""

import importlib
import sys


def main() -> None:
    analysis = importlib.import_module("hta.trace_analysis").TraceAnalysis(trace_dir=sys.argv[1])
    print(analysis.get_temporal_breakdown(visualize=False))
    print(analysis.get_comm_comp_overlap(visualize=False))
    print(analysis.get_idle_time_breakdown(visualize=False)[0])


if __name__ == "__main__":
    main()
