"""Functions: their signatures, and whether anything refers to them."""

from functools import lru_cache

from .fields import leading_type, own_items
from .lexicon import COMMENT, STRING
from .regex import regex
from .tokens import Item, inside, is_group, split_items
from .tree import Op

_name = regex(r'@([\w$.\-]++|"[^"]*+")|\bsym_name = "([^"]*+)"').search
_DEFINED = r"(?: \w++)*+ @[\w$.\-]++"
_reference = regex(rf"\.func{_DEFINED}|module{_DEFINED}|@([\w$.\-]++|{STRING})|{COMMENT}").findall


def referenced(text: str) -> frozenset[str]:
    """The names of the symbols that `text` refers to, in whatever module."""
    return frozenset([name.strip('"') for name in _reference(text) if name])


references = lru_cache(maxsize=1)(referenced)


def symbol_name(function: str) -> str | None:
    found = _name(function)
    return (found[1] or found[2]).strip('"') if found else None


def function_type(function: Op) -> tuple[list[Item], list[Item]]:
    """The types of inputs and of results that stand apart from any argument's name."""
    own = own_items(function)
    inputs: list[Item] = []
    if function.is_generic:
        dictionaries = [inside(item)[0] if item[0][0] == "<" else item for item in own if "function_type" in item[0]]
        entries = [run for dictionary in dictionaries for run in split_items(inside(dictionary))]
        own = next((run[2:] for run in entries if run and run[0][0] == "function_type"), [])
        inputs = inside(own[0]) if own and is_group(own[0][0], "(") else []
    results = next((own[index + 1 : index + 3] for index, item in enumerate(own) if item[0] == "->"), [])
    if results and is_group(results[0][0], "("):
        results = inside(results[0])
    code = function.region.chunk.code
    input_types, result_types = (
        [leading_type(code, run) for run in split_items(side) if run] for side in (inputs, results)
    )
    return input_types, result_types
