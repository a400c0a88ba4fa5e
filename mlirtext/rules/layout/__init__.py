"""XeGPU layout propagation."""

from . import anchors, layouts, llvm22, readers, reductions, reshapes, vectors

__all__ = ["anchors", "layouts", "llvm22", "readers", "reductions", "reshapes", "vectors"]
