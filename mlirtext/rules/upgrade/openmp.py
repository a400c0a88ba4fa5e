"""The clauses of omp ops, which stand one after the other without commas."""

from itertools import pairwise

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.regex import regex
from ...syntax.tokens import is_group, items, split_list
from ...tuples import NamedTuple

# Since LLVM 20 the clauses that name a region's arguments come last, in this order.
_NAMING = ("map_entries", "private", "reduction")
_PLACES = {word: place for place, word in enumerate(_NAMING)} | {"private_barrier": _NAMING.index("private")}
_old_reduction = regex(r"(?s)(@[\w$.]++)\s*+->\s*+(%\S++)\s*+:\s*+(.*)").fullmatch
_typed = regex(r"(?s)(.*?->\s*+%[\w$.-]++)\s*+:\s*+(.*)").fullmatch


class Reduction(NamedTuple):
    symbol: str
    variable: str
    type: str


def _clauses(text: str) -> list[tuple[str, str]]:
    """Each keyword, and the parentheses that follow it."""
    found: list[tuple[str, str]] = []
    for spelling, _ in items(text):
        if found and is_group(spelling, "("):
            found[-1] = (found[-1][0], spelling)
        else:
            found.append((spelling, ""))
    return found


def _types_last(group: str) -> str:
    members = [found for each in split_list(group[1:-1]) if (found := _typed(each))]
    if len(members) < 2 or len(members) != len(split_list(group[1:-1])):
        return group
    return f"({', '.join(each[1] for each in members)} : {', '.join(each[2] for each in members)})"


@function
def with_arguments_last(text: str | None) -> str | None:
    """An omp op's clauses as LLVM 20 takes them: those that name arguments last, each with its types at the end."""
    old = _clauses(text or "")
    new = [(word, _types_last(group) if word in _NAMING else group) for word, group in old]
    new.sort(key=lambda clause: _PLACES.get(clause[0], -1))
    return text if new == old else " ".join(map("".join, new))


@function
def named_arguments(text: str | None) -> list[str]:
    """The names that follow a `->` in an omp op's clauses."""
    groups = [group[1:-1] for word, group in _clauses(text or "") if word in _NAMING]
    words = [spelling for group in groups for spelling, _ in items(group)]
    return [name for sign, name in pairwise(words) if sign == "->"]


@function
def old_reductions(text: str | None) -> list[Reduction]:
    """The `.symbol`, `.variable` and `.type` of each member of a `reduction(@add -> %x : type)` among some clauses."""
    members = [each for word, group in _clauses(text or "") if word == "reduction" for each in split_list(group[1:-1])]
    return [Reduction(*found.groups()) for each in members if (found := _old_reduction(each))]


@function
def without_reductions(text: str | None) -> str:
    """An omp op's clauses but for `reduction(...)`."""
    return " ".join(word + group for word, group in _clauses(text or "") if word != "reduction")


@function
def reduction_of(text: str | None, argument: str) -> str:
    """The symbol of the reduction for which an omp op's clauses name this argument."""
    for word, group in _clauses(text or ""):
        words = [spelling for spelling, _ in items(group[1:-1])] if word == "reduction" else []
        if argument in words[3:] and words[words.index(argument) - 1] == "->":
            return "@" + words[words.index(argument) - 3]
    raise Decline("its accumulator is not in a `reduction` clause of the loop around it")
