"""Which expansions LLVM 22 can lower."""

from ...engine.language.functions import function
from ...syntax.types import ShapedType


@function
def splits_into_dynamic(groups: list[list[int]], wide: ShapedType) -> bool:
    """Whether an expansion to the type `wide` makes several dynamic extents out of one."""
    dynamic = {axis for axis, size in enumerate(wide.shape or ()) if size is None}
    return any(len(dynamic.intersection(group)) > 1 for group in groups)
