"""Bringing the text of upstream dialects up to a newer LLVM's syntax."""

from . import shapes, spirv

__all__ = ["shapes", "spirv"]
