"""What is known of each op, by its name."""

from typing import NamedTuple


class OpInfo(NamedTuple):
    """`effects` is one of:

    - "none": it touches no memory. Allocating counts as none.
    - "read": it may read memory, and writes none.
    - "write": it may write or free memory, and read it too.
    - "buffers": as "write" if it has a memref operand, and otherwise as "regions".
    - "regions": it does only what the ops in its regions do.
    - "unknown": it may do anything.

    `flow` says how it passes values on: "for", "while", "branch", "yield", "condition", or "" for not at all.
    """

    is_declared: bool = False
    effects: str = "unknown"
    is_isolated: bool = False
    is_graph: bool = False
    is_terminator: bool = False
    flow: str = ""


_FLOW = {
    "scf.for": "for", "affine.for": "for", "scf.while": "while", "scf.if": "branch", "affine.if": "branch",
    "scf.index_switch": "branch", "scf.execute_region": "branch", "scf.yield": "yield", "affine.yield": "yield",
    "scf.condition": "condition",
}  # fmt: skip


def op_info(name: str) -> OpInfo:
    return OpInfo(name in _FLOW, flow=_FLOW.get(name, ""))
