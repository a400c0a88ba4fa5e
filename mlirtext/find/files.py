"""Searches a file by its kind: MLIR, a log of passes, or a file in which MLIR is embedded."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from ..embedded.kinds import MLIR
from ..engine.language.rule_set import RuleSet
from ..syntax.diagnostics import Diagnostic, Locator, Unreadable
from ..syntax.document import refusal
from .search import Hit, find_in

# The hits, and what could not be read.
Found = tuple[list[Hit], list[Diagnostic]]
Search = Callable[[str], Found]


def find_in_file(text: str, rules: RuleSet, kind: str = MLIR, *, has_conditions: bool) -> Found:
    search = partial(find_in, rules=rules, has_conditions=has_conditions)
    if kind != MLIR:
        return _in_host(kind, text, rules, search)
    return ("IR Dump " in text and not refusal(text) and _in_log(text, search)) or search(text)


def _in_host(kind: str, text: str, rules: RuleSet, search: Search) -> Found:
    """As in MLIR, comments are not searched."""
    from ..embedded.pieces import pieces_of
    from ..embedded.reading import may_apply, read_host

    if not may_apply(rules, text):
        return [], []
    if reason := refusal(text):
        return [], [Diagnostic("error", reason)]
    locator = Locator(text)
    try:
        host = read_host(kind, text)
    except Unreadable as error:
        return [], [locator.diagnostic("error", error.message, error.offset)]
    hits: list[Hit] = []
    errors = []
    for excerpt in (each for excerpts in host for each in excerpts if each.role != "comments"):
        for piece in pieces_of(excerpt, rules.may_apply):
            found, faults = search(piece.code)
            errors += [locator.diagnostic("error", each.message, piece.host_span(0, 0)[0]) for each in faults]
            for start, end, captures, _ in found:
                if not piece.fragment.is_made_up(start):
                    shown = {name: _each(piece.shown, value) for name, value in captures.items()}
                    hits.append(Hit(*piece.host_span(start, end), shown))
    return sorted(hits, key=lambda hit: hit.start), errors


def _each(function: Callable[[str], str], capture: Any) -> Any:
    return tuple([_each(function, member) for member in capture]) if isinstance(capture, tuple) else function(capture)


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
