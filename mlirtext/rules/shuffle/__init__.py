"""Lowering `gpu.shuffle`, `gpu.rotate` and `iree_gpu.shuffle_tensor`."""

from . import lanes, slices, targets

__all__ = ["lanes", "slices", "targets"]
