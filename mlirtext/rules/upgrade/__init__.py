"""Bringing the text of upstream dialects up to a newer LLVM's syntax."""

from . import affine, shapes, spirv

__all__ = ["affine", "shapes", "spirv"]
