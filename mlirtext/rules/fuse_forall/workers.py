"""The workers of two `scf.forall` loops: whether they are the same, and how their ids correspond."""

from math import prod

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.affine import AffineMap
from ...syntax.attributes import is_integer, parse_integer
from ...syntax.regex import regex
from ...syntax.tokens import split_list
from ...tuples import NamedTuple

# In the generic form, this stands for a bound that is an operand.
_DYNAMIC = -(2**63)
_memref = regex(r"(?<![\w.%$])memref\s*+<").search
_workgroup_size = regex(r"\bworkgroup_size\s*+=\s*+\[([0-9, ]++)\]").search
_subgroup_size = regex(r"\bsubgroup_size\s*+=\s*+([1-9][0-9]*+)").search


class Workers(NamedTuple):
    """`linearize` is the map from a worker's ids to its number, in row-major order."""

    counts: tuple[int, ...]
    total: int
    linearize: str


@function
def count_workers(role: str, lower: list[str], upper: list[str], steps: list[str]) -> Workers:
    """A loop's `.counts` in each dimension, their `.total`, and the map to `.linearize` ids with."""
    if not all(is_integer(bound) and parse_integer(bound) != _DYNAMIC for bound in lower + upper + steps):
        raise Decline(f"the {role}'s bounds are not static")
    if any(parse_integer(bound) != 0 for bound in lower) or any(parse_integer(step) != 1 for step in steps):
        raise Decline(f"the {role} does not have lower bound 0 and step 1")
    counts = tuple(map(parse_integer, upper))
    if not counts or min(counts) < 1:
        raise Decline(f"the {role} has no workers")
    ids = tuple(f"d{axis}" for axis in range(len(counts)))
    terms = [f"{id} * {prod(counts[axis + 1 :])}" for axis, id in enumerate(ids[:-1])] + [ids[-1]]
    return Workers(counts, prod(counts), str(AffineMap(ids, (), (" + ".join(terms),))))


@function
def workgroup_size(translation_info: str | None, unit: str) -> int | None:
    """How many "threads" or "warps" IREE's `translation_info` gives a workgroup, or none if it does not say."""
    sizes, warp = _workgroup_size(translation_info or ""), _subgroup_size(translation_info or "")
    if not sizes:
        return None
    threads = prod(map(parse_integer, split_list(sizes[1])))
    return threads if unit == "threads" else warp and -(-threads // int(warp[1]))


@function
def mentions_memref(ops: str) -> bool:
    """Whether a memref type occurs in some ops."""
    return _memref(ops) is not None
