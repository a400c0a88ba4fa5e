"""What every rule file has without asking: the general functions."""

from . import functions

__all__ = ["functions"]
