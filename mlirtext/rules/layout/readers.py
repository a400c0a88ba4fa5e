"""What LLVM 22 rejects, though later compilers accept it."""

from ...engine.language.functions import function
from .layouts import Layout, Tile


@function
def rejected_by_22(layout: Layout, type: Tile, is_in_type: bool) -> str | None:
    """Why LLVM 22 rejects a layout in a descriptor's type or, if not `is_in_type`, in a conversion; or none."""
    if is_in_type and layout.slices:
        return "LLVM 22 reads no slice in a type"
    if not layout.tiles(type.shape, allows_copies=False):
        return "LLVM 22 does not let several lanes hold the same piece"
    return None
