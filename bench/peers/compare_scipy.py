"""Compares two files of Go benchmark text as a SciPy user would, with one call for the whole suite.

Per benchmark: both medians, the Mann-Whitney p, its Benjamini-Hochberg correction and the
Hodges-Lehmann interval on the ratio. Every benchmark must have the same number of runs.
"""

import csv
import importlib
import sys
from collections import defaultdict

# Installed only where this script runs, so the type checker cannot see them.
numpy = importlib.import_module("numpy")
stats = importlib.import_module("scipy.stats")


def read(path: str) -> dict[str, list[float]]:
    runs = defaultdict(list)
    with open(path) as lines:
        for line in lines:
            if line.startswith("Benchmark"):
                name, _, value, _ = line.split()
                runs[name].append(float(value))
    return runs


def main() -> None:
    old, new = read(sys.argv[1]), read(sys.argv[2])
    names = [name for name in old if name in new]
    x, y = (numpy.array([side[name] for name in names]) for side in (old, new))
    p = stats.mannwhitneyu(x, y, axis=1, method="exact").pvalue
    ratios = numpy.sort((y[:, :, None] / x[:, None, :]).reshape(len(names), -1), axis=1)
    n, m = x.shape[1], y.shape[1]
    k = int(n * m / 2 + 0.5 - 1.96 * (n * m * (n + m + 1) / 12) ** 0.5)
    medians = numpy.median(x, axis=1), numpy.median(y, axis=1)
    columns = [*medians, ratios[:, k - 1], ratios[:, -k], p, stats.false_discovery_control(p)]
    csv.writer(sys.stdout).writerows(zip(names, *(column.tolist() for column in columns), strict=True))


if __name__ == "__main__":
    main()
