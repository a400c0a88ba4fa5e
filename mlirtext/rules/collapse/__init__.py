"""Collapsing the loops of `linalg.generic`."""

from . import expansions, loops, reshapes

__all__ = ["expansions", "loops", "reshapes"]
