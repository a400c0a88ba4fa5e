"""Bringing the text of upstream dialects up to a newer LLVM's syntax."""

from . import affine, declared, llvm_types, numbers, shapes, spirv

__all__ = ["affine", "declared", "llvm_types", "numbers", "shapes", "spirv"]
