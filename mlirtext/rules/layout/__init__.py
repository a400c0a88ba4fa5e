"""XeGPU layout propagation."""

from . import anchors, distributed, layouts, llvm22, readers, reductions, reshapes, vectors

__all__ = ["anchors", "distributed", "layouts", "llvm22", "readers", "reductions", "reshapes", "vectors"]
