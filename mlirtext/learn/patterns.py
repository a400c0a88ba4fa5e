"""Patterns with holes, tried on text by the engine's own matcher."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ..engine.errors import RuleError, RunFailure
from ..engine.language.compiler.matching import Alternative
from ..engine.language.compiler.snippets import read_snippet, statements
from ..engine.language.compiler.source import Node, Source
from ..engine.match.matcher import Matcher
from ..engine.match.patterns import LISTS
from ..syntax.diagnostics import Unreadable
from ..syntax.tokens import Item, end_of, inside, items, spelled, split_items
from ..tuples import NamedTuple
from .statements import Statement

Value = str | tuple[str, ...]

# Until a rule is written out, its holes and computed values have names of this form.
NAME = re.compile(r"hole__\w+")


class Hole(NamedTuple):
    """`role` is what it will be called, and `context` the keyword or sign before it.

    `bracket` is the opener of the brackets that it alone fills, if there are any.
    """

    name: str
    sigil: str
    is_list: bool
    role: str
    context: str = ""
    bracket: str = ""
    is_in_signature: bool = False
    # The key of the text that it was made for.
    made_for: str = ""

    @property
    def spelling(self) -> str:
        return self.sigil + self.name + "..." * self.is_list


class Bindings(dict[str, Value]):
    """The text of each hole in one match."""

    def __init__(self, statement: Statement) -> None:
        super().__init__()
        self.statement = statement


class Pattern(NamedTuple):
    """One that `is_loose` has holes for keywords too, and serves only where no other explains as much."""

    text: str
    holes: tuple[Hole, ...]
    is_part: bool
    is_loose: bool = False

    def with_text_for(self, hole: Hole, text: str) -> "Pattern":
        changed = re.sub(re.escape(hole.spelling) + r"(?!\w)", lambda _: text, self.text).replace(", }", "}")
        return self._replace(text=changed, holes=tuple(each for each in self.holes if each != hole))

    def match(self, text: str, statement: Statement) -> Bindings | None:
        """The holes, if all of `text` fits."""
        found = next(self.matches(text, statement), None)
        return found[0] if found and found[1:] == (0, len(text)) else None

    def matches(self, text: str, statement: Statement) -> Iterator[tuple[Bindings, int, int]]:
        """Each match that is not inside another, with its start and end, in order."""
        compiled = _compiled(self.text, self.is_part)
        if compiled is None:
            return
        matcher = Matcher(text, statement.aliases)
        try:
            if self.is_part:
                yield from _parts(compiled, matcher, items(text, unclosed=True), statement)
            elif (
                matcher.match_op(compiled.root.fragment)
                and (bindings := _bindings(compiled, matcher, statement)) is not None
            ):
                yield bindings, 0, len(text)
        except (Unreadable, RunFailure):
            return


@lru_cache(maxsize=4096)
def _compiled(text: str, is_part: bool) -> Alternative | None:
    source = Source("", text)
    try:
        pieces = read_snippet(source, Node("snippet", 0, len(text)))
        if not is_part and len(statements(pieces)) != 1:
            return None
        return Alternative(source, pieces, is_part=is_part)
    except RuleError:
        return None


def _parts(
    compiled: Alternative, matcher: Matcher, sequence: list[Item], statement: Statement
) -> Iterator[tuple[Bindings, int, int]]:
    fragment = compiled.root.fragment
    anchor, reached = fragment.name or "", 0
    for index, item in enumerate(sequence):
        if item[1] < reached or anchor not in item[0] or (index and sequence[index - 1][0] in "@^"):
            continue
        fits = matcher.match_prefix(fragment.elements, sequence, index)
        if fits and (bindings := _bindings(compiled, matcher, statement)) is not None:
            reached = matcher.reach
            yield bindings, item[1], reached
        elif len(item[0]) > 2 and item[0][0] in "([{<":
            yield from _parts(compiled, matcher, inside(item), statement)


def _bindings(compiled: Alternative, matcher: Matcher, statement: Statement) -> Bindings | None:
    """None if a repeated name has two texts, or the pattern looked into an alias."""
    bindings, text = Bindings(statement), matcher.text
    if matcher.expansions:
        return None
    for step in matcher.trail:
        element = step.element
        if element.slot < 0:
            continue
        value: Value
        if element.kind in LISTS:
            value = tuple([spelled(text, run) for run in split_items(step.run)])
        else:
            value = text[step.start : end_of(step.run[-1])] if step.run else ""
        name = compiled.occurrences[element.slot].name
        if name != "_" and str(bindings.setdefault(name, value)).replace(" ", "") != str(value).replace(" ", ""):
            return None
    # A list that is empty may be passed over together with its comma.
    for each in compiled.occurrences:
        bindings.setdefault(each.name, () if each.is_list else "")
    return bindings
