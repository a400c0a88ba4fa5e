"""The operators of the expression language. Captured text that spells an integer counts as that integer."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ...syntax.aliases import Aliases
from ...syntax.attributes import is_integer, parse_integer
from ...syntax.lexicon import OPAQUE
from ..errors import Decline, Undecided
from ..rewrite.spelling import EMPTY, UNKNOWN, Partial, spell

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


def number(aliases: Aliases, value: Any) -> int:
    if isinstance(value, int):
        return value
    if isinstance(value, str) and is_integer(text := aliases.resolve(value)):
        return parse_integer(text)
    _check_known(value)
    raise Decline("an optional piece is absent" if value is None else f"`{spell(value)}` is not an integer")


def add(aliases: Aliases, left: Any, right: Any) -> Any:
    if isinstance(left, tuple) or isinstance(right, tuple):
        if left.__class__ is not right.__class__:
            left, right = members(left), members(right)
        if len(left) + len(right) > MAX_LENGTH:
            raise OverflowError(f"a list may have at most {MAX_LENGTH} members")
        return left + right
    return number(aliases, left) + number(aliases, right)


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
def _is_among(aliases: Aliases, text: str, *others: str) -> bool:
    for other in others:
        _check_known(text, other)
        if aliases.same(other, text):
            return True
    return False


def equal(aliases: Aliases, left: Any, right: Any) -> bool:
    if left.__class__ is str is right.__class__:
        return left == right or _is_among(aliases, left, right)
    if left == right and left is not UNKNOWN and right is not UNKNOWN:
        return True
    if (left is None or right is None) and left is not UNKNOWN and right is not UNKNOWN:
        return False
    _check_known(left, right)
    if isinstance(left, str) and isinstance(right, str):
        return aliases.same(left, right)
    if isinstance(left, tuple) and isinstance(right, tuple):
        return len(left) == len(right) and all(equal(aliases, *pair) for pair in zip(left, right, strict=True))
    if isinstance(right, str):
        left, right = right, left
    if not isinstance(left, str):
        return False
    if type(right) is int:
        return is_integer(text := aliases.resolve(left)) and parse_integer(text) == right
    return aliases.same(left, spell(right))


def contains(aliases: Aliases, container: Any, value: Any) -> bool:
    if isinstance(container, str):
        if spell(value) in aliases.resolve(container):
            return True
        _check_known(container, value)
        return False
    if value in container:
        return True
    if value.__class__ is str and _ARE_TEXTS(map(type, container)):
        return _is_among(aliases, value, *container)
    return any(equal(aliases, member, value) for member in container)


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


def interpolated(*pieces: Any) -> str:
    text = "".join(map(spell, pieces)).replace(EMPTY, "")
    if len(text) > MAX_LENGTH * 64:
        raise OverflowError(f"a string may have at most {MAX_LENGTH * 64} characters")
    return text
