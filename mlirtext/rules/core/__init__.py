"""What every rule file has without asking: general functions, and which upstream ops are pure."""

from . import functions

__all__ = ["functions"]
