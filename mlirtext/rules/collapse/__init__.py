"""Collapsing the loops of linalg ops."""

from . import folds, loops, reshapes, slices

__all__ = ["folds", "loops", "reshapes", "slices"]
