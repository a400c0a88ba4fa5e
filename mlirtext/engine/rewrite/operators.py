"""The operators of the expression language. Captured text that spells an integer counts as that integer."""

from collections.abc import Callable
from functools import lru_cache
from math import copysign
from typing import Any

from ...syntax.aliases import Aliases
from ...syntax.attributes import is_integer, parse_float, parse_integer
from ...syntax.lexicon import OPAQUE
from ..errors import Decline, Undecided
from ..ir.payloads import MARK
from ..ir.view import View
from .spelling import EMPTY, UNKNOWN, Float, Partial, spell

MAX_INTEGER = 1 << 4096
MAX_LENGTH = 1_000_000
MAX_PASSES = 4_000_000

_ARE_TEXTS = {str}.issuperset


class Budget:
    """Counts the passes of loops and the calls of defines, for one try of a rule."""

    passes = 0

    def loop(self, values: Any) -> tuple[Any, ...]:
        # A directive's list may be one that can be looped over, though its length is not known.
        self.passes += len(values) if values.__class__ is tuple else tuple.__len__(members(values))
        if self.passes > MAX_PASSES:
            raise OverflowError(f"loops and defines may take at most {MAX_PASSES} passes for one op")
        return values  # type: ignore[no-any-return]


def _check_known(*values: Any) -> None:
    for value in values:
        if isinstance(value, Partial) or (isinstance(value, str) and OPAQUE in value):
            raise Undecided


def attempt(compute: Callable[[], Any]) -> Any:
    """In a migration, what depends on a gap in a directive is unknown, and may yet turn out not to matter."""
    try:
        return compute()
    except Undecided:
        return UNKNOWN


def number(view: View, value: Any) -> int:
    if isinstance(value, int):
        return value
    if isinstance(value, str) and is_integer(text := view.resolve(value)):
        return parse_integer(text)
    _check_known(value)
    raise Decline("an optional piece is absent" if value is None else f"`{spell(value)}` is not an integer")


def add(view: View, left: Any, right: Any) -> Any:
    if isinstance(left, tuple) or isinstance(right, tuple):
        if left.__class__ is not right.__class__:
            left, right = members(left), members(right)
        if len(left) + len(right) > MAX_LENGTH:
            raise OverflowError(f"a list may have at most {MAX_LENGTH} members")
        return left + right
    return number(view, left) + number(view, right)


def multiply(left: int, right: int) -> int:
    product = left * right
    if abs(product) > MAX_INTEGER:
        raise OverflowError("an integer may have at most 4096 bits")
    return product


def divide(left: int, right: int) -> tuple[int, int]:
    if right == 0:
        raise Decline("division by zero")
    return divmod(left, right)


@lru_cache(maxsize=4096)
def _is_among(aliases: Aliases, text: str, *others: str) -> bool | None:
    """None if only the view can tell."""
    for other in others:
        _check_known(text, other)
        if "{" in text or MARK in text or MARK in other:
            return None
        if aliases.same(other, text):
            return True
    return False


def _is_any(view: View, text: str, others: tuple[str, ...]) -> bool:
    found = _is_among(view.aliases, text, *others)
    if found is None:
        _check_known(*others)
        return any(view.same(other, text) for other in others)
    return found


def _same_number(left: float, right: float) -> bool:
    """`-0.0` is not `0.0`: adding one changes nothing, and adding the other may."""
    left, right = (float(side) if isinstance(side, Float) else side for side in (left, right))
    return left == right and (bool(left) or copysign(1, left) == copysign(1, right))


def equal(view: View, left: Any, right: Any) -> bool:
    if left.__class__ is str is right.__class__:
        return left == right or _is_any(view, left, (right,))
    if left == right and left is not UNKNOWN and right is not UNKNOWN:
        return True
    if (left is None or right is None) and left is not UNKNOWN and right is not UNKNOWN:
        return False
    _check_known(left, right)
    if isinstance(left, str) and isinstance(right, str):
        return view.same(left, right)
    if isinstance(left, tuple) and isinstance(right, tuple):
        return len(left) == len(right) and all(equal(view, *pair) for pair in zip(left, right, strict=True))
    if isinstance(right, str):
        left, right = right, left
    if not isinstance(left, str):
        return isinstance(left, int | float) and isinstance(right, int | float) and _same_number(left, right)
    if type(right) is int:
        return is_integer(text := view.resolve(left)) and parse_integer(text) == right
    if isinstance(right, Float) and (written := parse_float(view.resolve(left))) is not None:
        return _same_number(written, right)
    return view.same(left, spell(right))


def contains(view: View, container: Any, value: Any) -> bool:
    if isinstance(container, str):
        wanted = spell(value)
        if "%" in wanted or ("%" in container and not view.region_in(container)):
            # The answer may depend on how values are named.
            view.is_repeatable = False
            container, wanted = view.with_regions(container), view.with_regions(wanted)
        if view.payloads.restored(wanted) in view.resolve(container):
            return True
        _check_known(container, value)
        return False
    if value in container:
        return True
    if value.__class__ is str and _ARE_TEXTS(map(type, container)):
        return _is_any(view, value, container)
    return any(equal(view, member, value) for member in container)


def members(value: Any) -> tuple[Any, ...]:
    if not isinstance(value, tuple):
        raise TypeError(f"`{value}` is not a list")
    return value


def member(values: Any, index: int) -> Any:
    try:
        return members(values)[index]
    except IndexError:
        raise Decline(f"`{spell(values)}` has no member {index}") from None


def unpacked(values: Any, count: int) -> tuple[Any, ...]:
    if len(members(values)) != count:
        raise Decline(f"expected a list of {count} members, found {len(values)}")
    return values  # type: ignore[no-any-return]


def interpolated(view: View, *pieces: Any) -> str:
    text = "".join(map(spell, pieces)).replace(EMPTY, "")
    if "%" in text:
        # It may make one value's name out of another's.
        view.is_repeatable = False
    if len(text) > MAX_LENGTH * 64:
        raise OverflowError(f"a string may have at most {MAX_LENGTH * 64} characters")
    return text
