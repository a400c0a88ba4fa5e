"""Every way in which some text can be read by a format.

MLIR's parser takes one of them. What a `custom` directive reads is not known, so it stands for any text.
"""

from collections.abc import Callable, Iterable, Iterator

from ..syntax.attributes import is_dictionary
from ..syntax.fields import REGION
from ..syntax.regex import regex
from ..tuples import NamedTuple
from . import formats
from .declarations import Definition, Part
from .formats import Custom, Element, Format, Literal, TypeOf, Variable
from .spellings import (
    end_of_brackets,
    end_of_item,
    end_of_type,
    ends_of_attribute,
    label_at,
    skip_trivia,
    value_at,
    word_at,
)
from .table import Table

_MOST_READINGS = 256
_ALL = {formats.OPERANDS: "operand", formats.RESULTS: "result", formats.REGIONS: "region"}
_ALL[formats.SUCCESSORS] = "successor"
# The kinds of attribute that such text as `[1, 2]` can stand for. A bound of `affine.for` is a list of one.
_LISTS = ("array<", "list", "affine_map")
_continues_word = regex(r"[\w$.]").match
_alias = regex(r"#[\w$\-]++(?![.<])").match
# Without the op's declaration, these braces could also be a dictionary.
_small_region = regex(rf"\{{\s*+(?:[\w$.]++\s*+)?+\}}|\{REGION}").match
_dictionary_with_keyword = regex(r"attributes\s*+\{").match


class Capture(NamedTuple):
    """`what` is "piece", "type", "attr-dict" or "prop-dict"; or "piece?" or "type?" for what only C++ can read."""

    what: str
    name: str
    start: int
    end: int
    earlier: "Capture | None"


# Where the last item that was read ends, and the last capture.
Reading = tuple[int, Capture | None]


class TooAmbiguous(Exception):
    pass


def captures_of(reading: Reading) -> list[Capture]:
    found, capture = [], reading[1]
    while capture:
        found.append(capture)
        capture = capture.earlier
    return found[::-1]


class Reader:
    """Regions in `text` are `REGION`. `parts` are those of the op, as `Declaration.parts` gives them."""

    def __init__(self, text: str, parts: dict[str, tuple[str, Part]], table: Table) -> None:
        self._text, self._table = text, table
        self._parts = parts | {name: (role, Part(name, "...")) for name, role in _ALL.items()}
        self._is_in_list = False

    def advance(self, elements: Format, readings: list[Reading]) -> list[Reading]:
        for element in elements:
            if not readings:
                break
            if not isinstance(element, formats.Space):
                after = [each for reading in readings for each in self._step(element, *reading)]
                readings = after if len(after) < 2 else list({(each[0], id(each[1])): each for each in after}.values())
            if len(readings) > _MOST_READINGS:
                raise TooAmbiguous
        return readings

    def _step(self, element: Element, end: int, last: Capture | None) -> list[Reading]:
        match element:
            case Literal(word):
                after = self._literal(word, end)
                return [(after, last)] if after else []
            case Variable(name):
                return self._variable(name, end, last)
            case TypeOf(name):
                return self._members("type", name, self._type, end, last)
            case formats.Dictionary(directive):
                return self._dictionary(directive, end, last)
            case formats.Group(then, otherwise, anchor):
                taken = [each for each in self.advance(then, [(end, last)]) if each[0] > end or otherwise]
                is_decided = taken and anchor and self._is_plain(then[0])
                return taken if is_decided else taken + self.advance(otherwise, [(end, last)])
            case formats.FunctionalType(inputs, results):
                return self._functional_type(inputs, results, (end, last))
            case formats.Oilist(clauses):
                return self._oilist(clauses, (end, last))
            case formats.Each(elements):
                return self._each(elements, (end, last))
            case Custom(formats.IMPLIED):
                for name in formats.names_in((element,)):
                    last = Capture("piece?", name, end, end, last)
                return [(end, last)]
            case Custom(body=body) if body is not None:
                return self.advance(body, [(end, last)])
        assert isinstance(element, Custom)
        return self._unknown(element.arguments, end, last)

    def _is_plain(self, first: Element) -> bool:
        """Whether MLIR's parser enters a group that starts so just when this one does."""
        return isinstance(first, Literal) or (isinstance(first, Variable) and self._parts[first.name][0] == "operand")

    def _literal(self, word: str, end: int) -> int | None:
        start = skip_trivia(self._text, end)
        after = start + len(word)
        if not self._text.startswith(word, start):
            return None
        # The `x` of a shape needs no space after it.
        is_cut = word != "x" and _continues_word(word, len(word) - 1) and _continues_word(self._text, after)
        return None if is_cut or (word == "-" and self._text.startswith(">", after)) else after

    def _type(self, start: int) -> int | None:
        # Where the declaration fixes the kind of type, its name may be left out: `<4xf32>`.
        return end_of_type(self._text, start) or end_of_brackets(self._text, start, "<")

    def _functional_type(self, inputs: str, results: str, reading: Reading) -> list[Reading]:
        for end, last in self.advance((Literal("("), TypeOf(inputs), Literal(")"), Literal("->")), [reading]):
            start = skip_trivia(self._text, end)
            if self._text.startswith("(", start):
                return self.advance((Literal("("), TypeOf(results), Literal(")")), [(end, last)])
            if after := self._type(start):
                return [(after, Capture("type", results, start, after, last))]
        return []

    def _members(
        self, what: str, name: str, end_of: Callable[[int], int | None], end: int, last: Capture | None
    ) -> list[Reading]:
        """As in MLIR's parser, a list goes on as long as it can."""
        arity = "" if self._is_in_list else self._parts[name][1].arity
        following: int | None = end
        while following is not None and (after := end_of(start := skip_trivia(self._text, following))):
            end, last = after, Capture(what, name, start, after, last)
            if arity != "...":
                return [(end, last)]
            following = self._literal(",", end)
        return [(end, last)] if arity else []

    def _variable(self, name: str, end: int, last: Capture | None) -> list[Reading]:
        role, part = self._parts[name]
        if role != "attribute":
            at = _small_region if role == "region" else label_at if role == "successor" else value_at
            return self._members("piece", name, lambda start: (each := at(self._text, start)) and each.end(), end, last)
        start = skip_trivia(self._text, end)
        if self._is_in_list:
            return [(each, last) for each in ends_of_attribute(self._text, start, "")]
        if part.kind == "unit":
            after = self._literal("unit", end)
            return [
                (after, Capture("piece", name, start, after, last))
                if after
                else (end, Capture("piece", name, end, end, last))
            ]
        found = [(after, Capture("piece", name, start, after, last)) for after in self._attribute(part.kind, start)]
        return [*found, (end, last)] if part.arity else [*found]

    def _attribute(self, kind: str, start: int) -> list[int]:
        """A dialect's attribute may go without its name, and an enum goes by its cases."""
        text = self._text
        word, _, enum = kind.removesuffix(">").partition("<")
        if "." in enum:
            inner = self._literal(word, start)
            return list(filter(None, [inner and end_of_brackets(text, skip_trivia(text, inner), "<")]))
        if kind == "custom":
            return list(self._ends_of_any(start, has_values=False, has_regions=False))
        if kind[:1] == "#" and not text.startswith("#", start):
            return self._stripped(self._table.definition("attribute", kind), start)
        if "." in kind and kind[0] != "#":
            return self._enum(self._table.definition("enum", kind), start)
        return ends_of_attribute(text, start, kind)

    def _stripped(self, attribute: Definition | None, start: int) -> list[int]:
        if attribute and attribute.syntax:
            elements = self._table.parsed(attribute.syntax[0], attribute.name)
            parts = {part.name: ("attribute", part) for part in attribute.parameters}
            is_enum = len(parts) == 1 and self._table.definition("enum", attribute.parameters[0].kind)
            if is_enum and all(
                isinstance(each, Literal | Variable) and each[0] != formats.PARAMETERS for each in elements
            ):
                return [end for end, _ in Reader(self._text, parts, self._table).advance(elements, [(start, None)])]
            if elements[:1] == (Literal("<"),) and elements[-1] == Literal(">"):
                return list(filter(None, [end_of_brackets(self._text, start, "<")]))
        return self._attribute("custom", start)

    def _enum(self, enum: Definition | None, start: int) -> list[int]:
        cases = enum and dict(enum.cases)
        ends: list[int] = []
        following: int | None = start
        while following is not None and (word := word_at(self._text, skip_trivia(self._text, following))):
            separator = enum.separator if enum else ""
            flags = word[0].strip('"').split(separator) if separator else [word[0].strip('"')]
            if cases and not all(flag.strip() in cases for flag in flags):
                break
            ends = [word.end()]
            following = self._literal(separator, word.end()) if separator else None
        return ends

    def _dictionary(self, directive: str, end: int, last: Capture | None) -> list[Reading]:
        text, what = self._text, directive.removesuffix("-with-keyword")
        absent: Reading = (end, Capture(what, "", end, end, last))
        before = end if what == directive else self._literal("attributes", end)
        if before is None:
            return [absent]
        start = skip_trivia(text, before)
        after = end_of_brackets(text, start, "<" if what == "prop-dict" else "{")
        if after is None and what == "attr-dict" and (alias := _alias(text, start)):
            after = alias.end()
        elif after is None or not is_dictionary(text[skip_trivia(text, start + (what == "prop-dict")) : after]):
            return [absent]
        return [(after, Capture(what, "", start, after, last)), absent]

    def _oilist(self, clauses: tuple[Format, ...], reading: Reading) -> list[Reading]:
        found: list[Reading] = []
        for index, clause in enumerate(clauses):
            for after in self.advance(clause, [reading]):
                found += self._oilist(clauses[:index] + clauses[index + 1 :], after) if after[0] > reading[0] else []
                if len(found) > _MOST_READINGS:
                    raise TooAmbiguous
        return found or [reading]

    def _each(self, elements: Format, reading: Reading) -> list[Reading]:
        was_in_list, self._is_in_list = self._is_in_list, True
        found: list[Reading] = []
        current = [each for each in self.advance(elements, [reading]) if each[0] > reading[0]]
        while current:
            following = self.advance((Literal(","), *elements), current)
            # A list that can go on does.
            found = found if following else current
            current = following
        self._is_in_list = was_in_list
        attributes = dict.fromkeys(name for name in formats.names_in(elements) if self._parts[name][0] == "attribute")
        is_plain = not any(isinstance(each, Literal | TypeOf) for each in formats.walk(elements))
        # What an unknown directive reads has been noted where it was.
        unknown = (each for each in formats.walk(elements) if isinstance(each, Custom) and each.body is None)
        for name in formats.names_in(tuple(unknown)):
            attributes.pop(name, None)
        return [self._with_list(attributes, is_plain, reading[0], *each) for each in found or [reading]]

    def _with_list(
        self, attributes: Iterable[str], is_plain: bool, before: int, end: int, last: Capture | None
    ) -> Reading:
        """An attribute that is written member by member has the whole list for its text, with any brackets.

        That is only so if the list `is_plain`, with nothing but members.
        """
        span = min(end, skip_trivia(self._text, before)), end
        if end_of_brackets(self._text, before - 1, "[(") == skip_trivia(self._text, end) + 1:
            span = before - 1, skip_trivia(self._text, end) + 1
        for name in attributes:
            is_list = is_plain and self._parts[name][1].kind.startswith(_LISTS)
            last = Capture("piece" if is_list else "piece?", name, *span, last)
        return end, last

    def _unknown(self, arguments: tuple[Element | None, ...], end: int, last: Capture | None) -> list[Reading]:
        given = [each for each in formats.walk(tuple(filter(None, arguments))) if isinstance(each, Variable | TypeOf)]
        roles = {self._parts[each.name][0] for each in given if isinstance(each, Variable)}
        start = skip_trivia(self._text, end)
        has_values = None in arguments or bool(roles - {"attribute"})
        ends = list(self._ends_of_any(start, has_values=has_values, has_regions="region" in roles))
        if len(arguments) == 1 and roles == {"attribute"} and not self._is_in_list:
            return [(end, last), *((after, Capture("piece", given[0].name, start, after, last)) for after in ends)]
        for each in given:
            last = Capture("piece?" if isinstance(each, Variable) else "type?", each.name, end, end, last)
        if any(isinstance(each, formats.Dictionary) for each in arguments):
            last = Capture("piece?", "attr-dict", end, end, last)
        return [(after, last) for after in (end, *ends)]

    def _ends_of_any(self, start: int, *, has_values: bool, has_regions: bool) -> Iterator[int]:
        text = self._text
        while end := end_of_item(text, start):
            if text[start] == "%" and not has_values:
                return
            if not has_regions and (text.startswith(REGION, start) or _dictionary_with_keyword(text, start)):
                return
            yield end
            start = skip_trivia(text, end)
