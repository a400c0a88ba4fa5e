"""How a value is cut into pieces that a target's instruction can move."""

from ...engine.errors import Decline
from ...syntax.types import ShapedType, bit_width, parse_type
from ...tuples import NamedTuple

WORD = 32
MOST_PIECES = 256

_SCALARS = {
    "spirv": ("i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64"),
    "nvvm": ("i32", "f32"),
    "rocdl": ("i32",),
}
_SPIRV_LENGTHS = (2, 3, 4, 8, 16)


class Piece(NamedTuple):
    """Piece 0 is the whole value."""

    number: int
    type: str


class Cut(NamedTuple):
    """One reversible step. `kind` is "bitcast", "pack", "elements", "widen" or "words"."""

    kind: str
    whole: Piece
    parts: tuple[Piece, ...]


def cut_up(type: str, target: str) -> tuple[tuple[Cut, ...], tuple[Piece, ...]]:
    """The cuts, each after the one that makes its whole, and the pieces that are left to move."""
    cuts, moved, pieces = [], [], [Piece(0, type)]
    for piece in pieces:
        kind, types = _next_cut(piece.type, target)
        parts = tuple(Piece(number, part) for number, part in enumerate(types, len(pieces)))
        pieces += parts
        if parts:
            cuts.append(Cut(kind, piece, parts))
        else:
            moved.append(piece)
        _check_count(len(moved), type)
    return tuple(cuts), tuple(moved)


def _next_cut(type: str, target: str) -> tuple[str, list[str]]:
    parsed = parse_type(type)
    if isinstance(parsed, ShapedType):
        return _vector_cut(parsed, target)
    if type in _SCALARS[target]:
        return "", []
    bits = _bits(type)
    if not type.startswith("i"):
        return "bitcast", [f"i{bits}"]
    return "widen" if bits < WORD else "words", ["i32"] * _check_count(-(-bits // WORD), type)


def _vector_cut(vector: ShapedType, target: str) -> tuple[str, list[str]]:
    if vector.scalable:
        raise Decline(f"`{vector}` is scalable, so it has no fixed number of pieces")
    if vector.kind != "vector" or vector.shape is None or len(vector.shape) != 1 or not vector.shape[0]:
        raise Decline(f"`{vector}` is not an integer, a float or a 1-D vector")
    length, element = vector.shape[0], vector.element
    is_movable = element in _SCALARS[target]
    if is_movable and target == "spirv" and length in _SPIRV_LENGTHS:
        return "", []
    bits = _bits(element)
    if not is_movable and bits in (8, 16, 32, 64) and length * bits % WORD == 0:
        return "pack", [f"vector<{length * bits // WORD}xi32>"]
    return "elements", [element] * _check_count(length, str(vector))


def _bits(type: str) -> int:
    # Releases of MLIR disagree on the width of `tf32`, and `arith` takes no signed or unsigned integers.
    if type == "index" or not type.startswith(("i", "f", "bf")) or not bit_width(type):
        raise Decline(f"`{type}` has no exact form as 32-bit words")
    return bit_width(type)


def _check_count(count: int, type: str) -> int:
    if count > MOST_PIECES:
        raise Decline(f"`{type}` would take more than {MOST_PIECES} instructions")
    return count
