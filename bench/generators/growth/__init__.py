"""Inputs of every format that grow in one dimension, for the suite `growth`."""

from . import benchmarks, binary, profiles, simulators, traces
from .shape import SHAPES, Shape

__all__ = ["SHAPES", "Shape", "benchmarks", "binary", "profiles", "simulators", "traces"]
