"""The names of SSA values in text: where they are mentioned, and which mentions the syntax shows to be definitions."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from .fields import OpText, has_location, items_beside_regions
from .lexicon import COMMENT, STRING, VALUE
from .regex import regex
from .tokens import Item, inside, is_group, split_items

MAX_RESULTS = 100_000

# Each branch starts with a literal, and not with a group, so that a search skips ahead fast.
_mention = regex(rf"{VALUE}()|{STRING}|{COMMENT}")
# Each name without its `%`, and an empty one for each string and comment.
bare_names = regex(rf"%({VALUE[1:]})|{STRING}|{COMMENT}").findall
# Headers that differ only in their numbers declare alike.
_blurred = regex(r"[0-9]++").sub
_defines_symbol = regex(r'[\w$.]++(?:[ \t]++\w++)*+\s*+@|"[^\n]*\bsym_name = ').match
declares_function = regex(
    r'(?:(?:\w++\.)?+func|[\w.]++ (?:private|public|nested))(?: \w++)*+ @(?:[\w$.\-]++|"[^"\n]*+")\s*+\('
).match
declares_ports = regex(r"[\w.]++(?: \w++)*+ @[^(\n]*+\(\s*+(?:out [^%]*?)?(?:in|out|inout) %").match
# The `%a` of `-> %a as T` only says in which operand a result is stored.
tied_result = regex(rf"(?:(?<=-> )|(?<= in )){VALUE} as [^%]").match


def key(name: str) -> str:
    """`%r` and `%r#0` are one value."""
    return name.removesuffix("#0")


def mentions(code: str, start: int = 0, end: int | None = None) -> list[Item]:
    """Each value name outside strings and comments."""
    everything = _mention.finditer(code, start, len(code) if end is None else end)
    return [(found[0], found.start()) for found in everything if found.lastindex]


def offsets_by_key(code: str, start: int, end: int) -> dict[str, list[int]]:
    """Where each value is mentioned, outside strings and comments."""
    offsets = defaultdict(list)
    for found in _mention.finditer(code, start, end):
        if found.lastindex:
            offsets[found[0].removesuffix("#0")].append(found.start())
    return offsets


def name_at(code: str, offset: int) -> str:
    found = _mention.match(code, offset)
    return found[0] if found else ""


def rename_values(code: str, names: dict[str, str]) -> str:
    """`code` with each value whose key is in `names` renamed."""
    return _mention.sub(lambda found: names.get(key(found[0]), found[0]) if found.lastindex else found[0], code)


def defines_symbol(op: OpText) -> bool:
    """Whether `op` is like a function or a module: it has regions, and a symbol follows its name."""
    # In the generic form, the name of a `gpu.func` may follow its region.
    return bool(op.regions) and (op.name == "gpu.func" or bool(_defines_symbol(op.code, op.start, op.regions[0].start)))


def is_function_or_module(op: OpText) -> bool:
    """A module need not have a name."""
    return defines_symbol(op) or op.name.endswith("module")


def declared_in_header(code: str, start: int, end: int, named: list[Item]) -> set[int]:
    """The offsets of those of `named`, the mentions in `code[start:end]`, that the syntax shows to be definitions."""
    return {named[place][1] for place in _declared_places(_blurred("0", code[start:end]))}


@lru_cache(maxsize=256)
def _declared_places(header: str) -> list[int]:
    """Which of a header's mentions, by number, its syntax shows to be definitions."""
    declared = {offset for _, offset in _declarations(items_beside_regions(header, 0, len(header)), nested=False)}
    return [place for place, (_, offset) in enumerate(mentions(header)) if offset in declared]


def _declarations(sequence: list[Item], *, nested: bool) -> Iterator[Item]:
    """The names in a header that its syntax shows to be definitions."""
    words = ["", *(spelling for spelling, _ in sequence), "", "", ""]
    for index, item in enumerate(sequence):
        before, spelling, after = words[index : index + 3]
        if spelling[0] == "%":
            if after == "=" or before == "as" or (before == "->" and nested):
                yield item
        elif is_group(spelling, "(") or is_group(spelling, "["):
            content = inside(item)
            entries = split_items(content)
            if index and spelling[0] == "(" and _is_parameter_list(entries, before, after, words[index + 3]):
                yield from (entry[0] for entry in entries)
            else:
                yield from _declarations(content, nested=True)


def _is_parameter_list(entries: list[list[Item]], before: str, after: str, second_after: str) -> bool:
    if not all(entry and entry[0][0][0] == "%" for entry in entries):
        return False
    if all(len(entry) == 1 or (len(entry) == 3 and has_location(entry)) for entry in entries):
        return after == "in" or (after == "=" and second_after.startswith("("))
    # `ins(%a : T)` and `(%a: T)` look alike; only the second kind stands without a keyword.
    is_typed = all(len(entry) > 2 and entry[1][0] == ":" for entry in entries)
    return is_typed and after in ("", "attributes", "->") and before[0] in "=("
