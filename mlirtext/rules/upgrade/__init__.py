"""Bringing the text of upstream dialects up to a newer LLVM's syntax."""

from . import affine, declared, layouts, llvm_types, numbers, openmp, shapes, sparse, spirv

__all__ = ["affine", "declared", "layouts", "llvm_types", "numbers", "openmp", "shapes", "sparse", "spirv"]
