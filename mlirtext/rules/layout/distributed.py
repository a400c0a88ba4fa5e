"""Tells the ops that work on one lane's share of a tile from those that work on the whole tile."""

from math import prod

from ...engine.language.functions import function
from .layouts import Tile, is_descriptor, is_vector


@function
def is_flat_vector(type: str | None) -> bool:
    """Whether there is a type, and it is a vector of one dim, as a lane's share always is."""
    return type is not None and is_vector(type) and len(Tile.parse(type).shape) == 1


@function
def is_lane_share(op: str, flat: Tile, operand_types: list[str | None], keys: list[str]) -> bool:
    """Whether the vector of one dim that an XeGPU op loads, stores or computes is only one lane's share.

    `keys` are the names of the op's attributes.
    """
    if op.startswith("xegpu.dpas"):
        return True
    if op.endswith("_matrix"):
        return "subgroup_block_io" in keys and "layout" not in keys
    for type in operand_types:
        if type and is_descriptor(type):
            return flat.shape[0] < prod(Tile.parse(type).shape)
    # A subgroup's mask has an entry for each row of the value. A lane's has one entry for its whole chunk.
    mask = operand_types[-1] if operand_types else None
    return mask == "i1" or (mask is not None and is_vector(mask) and Tile.parse(mask).shape < flat.shape)
