"""Collapsing the loops of `linalg.generic`."""

from . import loops, reshapes

__all__ = ["loops", "reshapes"]
