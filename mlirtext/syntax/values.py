"""The names of SSA values in text: where they are mentioned, and which mentions the syntax shows to be definitions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Protocol

from .fields import OpText, has_location, items_beside_regions
from .lexicon import COMMENT, STRING, TRIVIA, VALUE
from .op_syntax import OpSyntax
from .regex import regex
from .tokens import Item, inside, is_group, split_items, token_before, value_key

MAX_RESULTS = 100_000
key = value_key

# Each branch starts with a literal, and not with a group, so that a search skips ahead fast.
_mention = regex(rf"{VALUE}()|{STRING}|{COMMENT}")
# Each name without its `%`, and an empty one for each string and comment.
bare_names = regex(rf"%({VALUE[1:]})|{STRING}|{COMMENT}").findall
# Headers that differ only in their numbers declare alike.
_blurred = regex(r"[0-9]++").sub
_WORDS = rf"(?:{TRIVIA}\w++)*+{TRIVIA}"
_SYMBOL = rf"@(?:[\w$.\-]++|{STRING}){TRIVIA}"
_defines_symbol = regex(rf'[\w$.]++{_WORDS}@|"[^\n]*\bsym_name = ').match
_has_parameters = regex(rf"[\w.]++{_WORDS}{_SYMBOL}\(").match
_like_a_function = regex(rf"(?:(?:\w++\.)?+func|[\w.]++{TRIVIA}(?:private|public|nested))(?![\w.])").match
_bindings = regex(rf"({VALUE}){TRIVIA}(?:as|=|->){TRIVIA}({VALUE})").findall
_untyped_first = regex(rf"{TRIVIA}{VALUE}{TRIVIA}[,)]").match
declares_ports = regex(rf"[\w.]++{_WORDS}@[^(]*+\({TRIVIA}(?:out\b[^%]*?)?\b(?:in|out|inout){TRIVIA}%").match
_before_as = regex(rf"{VALUE}{TRIVIA}as\b{TRIVIA}[^%]").match


class KnownOp(OpText, Protocol):
    @property
    def syntax(self) -> OpSyntax: ...


def mentions(code: str, start: int = 0, end: int | None = None) -> list[Item]:
    """Each value name outside strings and comments."""
    everything = _mention.finditer(code, start, len(code) if end is None else end)
    return [(found[0], found.start()) for found in everything if found.lastindex]


def offsets_by_key(code: str, start: int, end: int) -> dict[str, list[int]]:
    """Where each value is mentioned, outside strings and comments."""
    offsets = defaultdict(list)
    for found in _mention.finditer(code, start, end):
        if found.lastindex:
            offsets[key(found[0])].append(found.start())
    return offsets


def tied_result(code: str, offset: int) -> bool:
    """The `%a` of `-> %a as T` only says in which operand a result is stored."""
    return bool(_before_as(code, offset)) and token_before(code, offset) in (">", "in")


def name_at(code: str, offset: int) -> str:
    found = _mention.match(code, offset)
    return found[0] if found else ""


def rename_values(code: str, names: dict[str, str]) -> str:
    """`code` with each value whose key is in `names` renamed."""

    def renamed(found: re.Match[str]) -> str:
        name = names.get(key(found[0])) if found.lastindex else None
        return name + space_after(name, code[found.end() : found.end() + 2]) if name else found[0]

    return _mention.sub(renamed, code)


def space_after(name: str, following: str) -> str:
    """A space if the two would run together. `%0-1` is three tokens, and `%i-1` one."""
    return "" if not following or name_at(name + following[:2], 0) in (name, "") else " "


def declares_function(op: KnownOp) -> bool:
    """Whether every value that the op's own text names is a parameter, even if it has no body."""
    code = op.code
    header = _has_parameters(code, op.start, op.end)
    if header is None or (not op.regions and _untyped_first(code, header.end())):
        return False
    return bool(_like_a_function(code, op.start)) or op.syntax.is_function


@lru_cache(maxsize=1)
def given_anew(header: str) -> set[str]:
    """The values that a header passes in under their own names, as `%a as %a` and `%a = %a` do."""
    return {left for left, right in _bindings(header) if left == right}


def defines_symbol(op: KnownOp) -> bool:
    """Whether `op` is like a function or a module: it has regions, and a symbol follows its name."""
    if not op.regions:
        return False
    # In the generic form, the name may follow the region.
    return bool(_defines_symbol(op.code, op.start, op.regions[0].start)) or op.syntax.is_function


def is_function_or_module(op: KnownOp) -> bool:
    """A module need not have a name."""
    return defines_symbol(op) or op.name.endswith("module")


def roles_in_header(
    code: str, start: int, end: int, named: list[Item], operand_clauses: frozenset[str]
) -> tuple[set[int], set[int]]:
    """Of `named`, the mentions in `code[start:end]`: the offsets of those that are definitions, and of the operands.

    The text does not show what the others are.
    """
    declared, operands = _roles(_blurred("0", code[start:end]), operand_clauses)
    return {named[place][1] for place in declared}, {named[place][1] for place in operands}


@lru_cache(maxsize=256)
def _roles(header: str, operand_clauses: frozenset[str]) -> tuple[list[int], list[int]]:
    """The same, as numbers of the header's mentions."""
    sequence = items_beside_regions(header, 0, len(header))
    operands = {
        start + offset
        for (keyword, _), (clause, start) in pairwise(sequence)
        if keyword in operand_clauses and is_group(clause, "(")
        for _, offset in mentions(clause)
    }
    declared = {offset for _, offset in _declarations(sequence, nested=False)} - operands
    offsets = [offset for _, offset in mentions(header)]
    return (
        [place for place, offset in enumerate(offsets) if offset in declared],
        [place for place, offset in enumerate(offsets) if offset in operands],
    )


def _declarations(sequence: list[Item], *, nested: bool) -> Iterator[Item]:
    """The names in a header that its syntax shows to be definitions."""
    words = ["", *(spelling for spelling, _ in sequence), "", "", ""]
    for index, item in enumerate(sequence):
        before, spelling, after = words[index : index + 3]
        if spelling[0] == "%":
            # `%x -> %copy` names an argument, and `@add -> %x` uses a value.
            is_named = before == "->" and nested and words[max(0, index - 2)] != "@"
            if after == "=" or before == "as" or is_named:
                yield item
        elif is_group(spelling, "(") or is_group(spelling, "["):
            content = inside(item)
            entries = split_items(content)
            if index > 1 and words[index - 1] == "@":
                before = "@"
            if index and spelling[0] == "(" and _is_parameter_list(entries, before, after, words[index + 3]):
                yield from (entry[0] for entry in entries)
            else:
                yield from _declarations(content, nested=True)


def _is_parameter_list(entries: list[list[Item]], before: str, after: str, second_after: str) -> bool:
    if not all(entry and entry[0][0][0] == "%" for entry in entries):
        return False
    if all(len(entry) == 1 or (len(entry) == 3 and has_location(entry)) for entry in entries):
        return after == "in" or (after == "=" and second_after.startswith("("))
    # `ins(%a : T)` and `(%a: T)` look alike; only the second kind stands without a keyword, or after a symbol.
    is_typed = all(len(entry) > 2 and entry[1][0] == ":" for entry in entries)
    return is_typed and after in ("", "attributes", "->") and before[0] in "=(@"
