#!/bin/sh
# Records ../build: one clang trace for each source file here.
set -eu
cd "$(dirname "$0")"
objects=$(mktemp -d)
for unit in main parse totals; do
  clang++ -O1 -ftime-trace -c "$unit.cpp" -o "$objects/$unit.o"
  gzip -9n <"$objects/$unit.json" >"../build/$unit.json.gz"
done
rm -r "$objects"
