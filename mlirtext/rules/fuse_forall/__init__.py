"""Fusing a producer `scf.forall` into its consumer."""

from . import workers

__all__ = ["workers"]
