"""Writes one input: python -m generators.growth SHAPE SIZE PATH."""

import sys
from pathlib import Path

from . import SHAPES

SHAPES[sys.argv[1]].write(int(sys.argv[2]), Path(sys.argv[3]))
