"""Searches a file by its kind: MLIR, or a log of passes."""

from collections.abc import Callable
from functools import lru_cache, partial

from ..engine.language.rule_set import RuleSet
from ..syntax.diagnostics import Diagnostic, Locator
from .search import Hit, find_in

# The hits, and what could not be read.
Found = tuple[list[Hit], list[Diagnostic]]
Search = Callable[[str], Found]


def find_in_file(text: str, rules: RuleSet, *, has_conditions: bool) -> Found:
    search = partial(find_in, rules=rules, has_conditions=has_conditions)
    return ("IR Dump " in text and _in_log(text, search)) or search(text)


def _in_log(text: str, search: Search) -> Found | None:
    """None if `text` is no log. A crash may cut a dump off, and that is no fault of the search."""
    from ..passes.log import dumps_in, extent_of_ir, whole_part

    if not (dumps := dumps_in(text)):
        return None
    # Most passes print what the one before them did.
    search = lru_cache(maxsize=16)(search)
    first = int(text.startswith("\ufeff"))
    hits = [hit.moved(first) for hit in search(text[first : extent_of_ir(text, first, dumps[0].header)[1]])[0]]
    locator, remarks = Locator(text), []
    for dump in dumps:
        found, errors = search(text[dump.start : dump.end_of_ir])
        if errors:
            found, errors = search(text[dump.start : dump.end])
        if errors:
            found, errors = search(whole_part(text, dump))
            if errors:
                message = f"the dump {dump.title} cannot be read: {errors[0].message}"
            else:
                message = f"the dump {dump.title} is cut off, and was searched as far as it goes"
            remarks.append(locator.diagnostic("error" if errors else "note", message, dump.header))
        moved = [hit.moved(dump.start) for hit in found]
        hits += [hit._replace(dump=dump) if hit.start < dump.end else hit for hit in moved]
    return hits, remarks
