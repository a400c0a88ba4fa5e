"""An op's text, taken apart as its declaration says, and laid out again for a pattern that names those parts.

For `op gpu.rotate(%value : $type, $width)`, the custom and the generic form both become

    %r, %valid = gpu.rotate (%v)(f32)(16) {note} :

with a group for each thing that the pattern asks for, and then the other attributes. So it is matched as any text is.
"""

from functools import cached_property

from ...dialects.declarations import Declaration, Part, dialect_of
from ...dialects.fitting import Fit, fit
from ...dialects.formats import OPERANDS, RESULTS, Each, names_in, walk
from ...dialects.plain_values import plain_value
from ...dialects.table import Table, active_table, declaration
from ...syntax.attributes import parse_entry
from ...syntax.fields import has_location
from ...syntax.lexicon import RESULTS as RESULT_LIST
from ...syntax.regex import regex
from ...syntax.tokens import Item, end_of, items, split_items
from ...syntax.tree import Span
from ...tuples import NamedTuple
from ..errors import Misfit, RunFailure, suggestion
from .nodes import Op
from .subject import Outline, Subject
from .types import known_type
from .view import View, region_tokens

_MOST_OUTLINES = 4096
_SEGMENT_SIZES = ("operandSegmentSizes", "operand_segment_sizes", "resultSegmentSizes", "result_segment_sizes")
# What stands for a value in a list of numbers, by the list's kind.
DYNAMIC = {"array<i64>": str(-(2**63)), "array<i32>": str(-(2**31))}
_results = regex(RESULT_LIST).match


class Entry(NamedTuple):
    """`place` is the number of its dictionary in `Parts.places`."""

    text: str
    value: str
    place: int


class _Reading(NamedTuple):
    """A fit, with the outline whose offsets it has, and where the op's name and its location start."""

    fit: Fit
    outline: Outline
    name_start: int
    end: int


def _read(subject: Subject, result_count: int, table: Table) -> _Reading | None:
    # A subject's key leaves out numbers, but those in `operandSegmentSizes` say which operand is which.
    key = subject.key + (subject.details() if "egment" in subject.key else "")
    readings: dict[str, _Reading | None] = table.memo(_read)
    if key not in readings:
        if len(readings) > _MOST_OUTLINES:
            readings.clear()
        outline = Outline(subject)
        name_start = found.end() if (found := _results(outline.text)) else 0
        sequence = items(outline.text, name_start)
        end = end_of(sequence[-3 if has_location(sequence) else -1])
        fitted = fit(outline.text, sequence[0][1], result_count, table)
        readings[key] = fitted and _Reading(fitted, outline, sequence[0][1], end)
    return readings[key]


def _is_short_here(op: Op) -> bool:
    """A `return` is a `func.return` in a `func.func`, but not in another dialect's function."""
    dialect = dialect_of(declaration(op.name).name)
    around = (declaration(each.name) for each in op.ancestors())
    owner = next((each for each in around if each.default_dialect or each.is_function or not each.is_declared), None)
    return owner is None or dialect == "builtin" or owner.default_dialect in (dialect, "builtin")


class Parts:
    """`places` has the text of the properties and of each dictionary. Where the op has none, that is empty."""

    def __init__(self, op: Op, view: View) -> None:
        self.op, self.source, self.table = op, view.subject(op), active_table()
        self.declaration: Declaration = self.table.declaration(op.name)
        self.declared = self.declaration.parts()
        if op.name != self.declaration.name and not view.ask(_is_short_here, op):
            raise Misfit(f"`{op.name}` may be of another dialect here")
        reading = _read(self.source, len(op.form.results), self.table)
        if reading is None or "attr-dict" in reading.fit.unknown:
            raise Misfit("it does not fit its declaration" if self.declaration.syntax else "its syntax is not declared")
        self.fit, self._outline = reading.fit, reading.outline
        self.name_start, self.end = self._offset(reading.name_start), self._offset(reading.end)
        self.places = self._moved(self.fit.properties + self.fit.dictionaries)
        self.entries: dict[str, Entry] = {}
        for place, (text, _) in enumerate(self.places):
            written = view.aliases.definitions.get(text, text)
            inside = items(written, written.index("{") + 1, written.rindex("}")) if "{" in written else []
            if text and "{" not in written:
                raise Misfit(f"`{text}` is not a dictionary that is defined here")
            for run in filter(None, split_items(inside)):
                entry = written[run[0][1] : end_of(run[-1])]
                value = written[run[2][1] : end_of(run[-1])] if len(run) > 2 else ""
                self.entries[parse_entry(entry)[0]] = Entry(entry, value, place)

    def _offset(self, offset: int) -> int:
        return self.source.offset(self._outline.anchor(offset))

    def _moved(self, found: tuple[Item, ...]) -> list[Item]:
        spans = [(self._offset(start), self._offset(start + len(text))) for text, start in found]
        return [(self.source.text[start:end], start) for start, end in spans]

    @cached_property
    def in_syntax(self) -> frozenset[str]:
        """The parts that the custom form writes outside its dictionaries."""
        return frozenset(name for each in self.table.formats(self.op.name) for name in names_in(each))

    def attribute(self, name: str) -> Part | None:
        role, part = self.declared.get(name, ("attribute", Part(name, "?")))
        return part if role == "attribute" else None

    def _members_of(self, name: str) -> tuple[Part, ...]:
        return {OPERANDS: self.declaration.operands, RESULTS: self.declaration.results}.get(name, ())

    def members(self, name: str) -> list[Item]:
        """The values or regions of a part, or an attribute that is written outside the dictionaries."""
        if name in self.fit.unknown:
            raise Misfit(f"only C++ can tell which text is its `{name}`")
        if name in self.fit.pieces:
            return self._moved(self.fit.pieces[name])
        return [member for part in self._members_of(name) for member in self.members(part.name)]

    def types(self, name: str) -> list[Item]:
        """The types that are written for a part, or for one that must have the same. Empty unless all are."""
        same = [name]
        for each in same:
            if each in self.fit.types:
                return self._moved(self.fit.types[each])
            rules = [rule for rule in self.declaration.types if each in rule.names and not rule.function]
            same += [other for rule in rules for other in rule.names if other not in same]
        return [written for part in self._members_of(name) for written in self.types(part.name)]

    def values_in(self, attribute: Part) -> list[str]:
        """The operands that the custom form writes among the numbers of an attribute, as in `[%offset, 0]`."""
        for each in (each for syntax in self.table.formats(self.op.name) for each in walk(syntax)):
            if isinstance(each, Each) and attribute.name in (names := list(names_in(each.elements))):
                operands = dict.fromkeys(name for name in names if self.declared.get(name, ("",))[0] == "operand")
                return [text for name in operands for text, _ in self.members(name)]
        return []

    def plain(self, part: Part, view: View) -> str | None:
        """An attribute's value, or else its default."""
        written = (
            [self.entries[part.name].value] if part.name in self.entries else [a for a, _ in self.members(part.name)]
        )
        if not written:
            return None if part.default == "?" else part.default
        resolved = view.aliases.definitions.get(written[0], written[0])
        plain = plain_value(resolved, part, self.table)
        if (mark := DYNAMIC.get(part.kind)) and mark in plain:
            for value in self.values_in(part):
                plain = plain.replace(mark, value, 1)
        return written[0] if plain == resolved else plain

    def is_given(self, name: str, view: View) -> bool:
        """Whether the op has a part, other than by default."""
        if name in self.fit.unknown:
            return True
        part = self.attribute(name)
        return self.plain(part, view) not in (None, part.default) if part else bool(self.members(name))


class NamedSubject(Subject):
    """`asked` has a part's name, or `type(NAME)`, for each of `groups`. `others` is where the other attributes are."""

    __slots__ = ("asked", "groups", "op_parts", "other_keys", "others")

    def __init__(self, op: Op, asked: tuple[str, ...], view: View, *, is_any_op: bool) -> None:
        if not (is_any_op or op.form.is_generic or (declared := declaration(op.name)).syntax):
            help = "give it a `syntax` with `extend op`" if declared.is_declared else "declare it with `--dialect`"
            raise RunFailure(f"the custom form of `{op.name}` is not declared, so its parts have no names", help=help)
        parts = self.op_parts = Parts(op, view)
        self.asked = asked = tuple([_checked(each, parts, is_any_op) for each in asked])
        source, self.groups = parts.source.text, list[Span]()
        text = source[: parts.name_start] + op.name + " " * bool(asked)
        for each in asked:
            content = _types(parts, each[5:-1], view) if each.endswith(")") else _content(parts, each, view)
            self.groups.append(Span(len(text) + 1, len(text) + 1 + len(content)))
            text += f"({content})"
        # What the custom form has outside its dictionaries is left out in the generic form too.
        self.other_keys = [
            key
            for key in parts.entries
            if key not in asked
            and key not in _SEGMENT_SIZES
            and key not in parts.in_syntax
            and parts.is_given(key, view)
        ]
        others = " {" + ", ".join([parts.entries[key].text for key in self.other_keys]) + "}" if self.other_keys else ""
        self.others = Span(len(text), len(text) + len(others))
        text += f"{others} :{source[parts.end :]}"
        super().__init__(text, 0, len(text), None, [Span(*each.span()) for each in region_tokens.finditer(text)])

    def unnamed(self, view: View) -> list[str]:
        """The optional parts that the op has, and of which the pattern knows nothing."""
        parts = self.op_parts
        return [
            name
            for name, (role, part) in parts.declared.items()
            if (part.arity or part.default is not None)
            and role not in ("result", "argument")
            and not (name in self.asked or name in self.other_keys or (role == "operand" and OPERANDS in self.asked))
            and parts.is_given(name, view)
        ]


def _checked(asked: str, parts: Parts, is_any_op: bool) -> str:
    """A pattern for several ops may name parts that only some have."""
    name = asked[5:-1] if asked.endswith(")") else asked
    if name == "operands" and name not in parts.declared:
        return asked.replace(name, OPERANDS)
    role = parts.declared.get(name, ("",))[0]
    if name != RESULTS and (role == "result" or not (role or is_any_op)):
        known = [each for each, (role, _) in parts.declared.items() if role != "result"]
        help = suggestion(name, known, "it has") if parts.declaration.is_declared else "declare it with `--dialect`"
        raise RunFailure(f"`{parts.op.name}` has no operand, attribute or region `{name}`", help=help)
    return asked


def _content(parts: Parts, name: str, view: View) -> str:
    attribute = parts.attribute(name) if name != OPERANDS else None
    return (parts.plain(attribute, view) or "") if attribute else ", ".join([text for text, _ in parts.members(name)])


def _types(parts: Parts, name: str, view: View) -> str:
    """As the op writes them, or else as the values' definitions do."""
    names = map(view.name_of, parts.op.results) if name == RESULTS else [text for text, _ in parts.members(name)]
    values, written = [view.find_value(each, None) for each in names], parts.types(name)
    if len(written) == len(values):
        return ", ".join([text for text, _ in written])
    known = [value and view.ask(known_type, view.module, value) for value in values]
    if not all(known):
        raise Misfit(f"the type of its `{name.lstrip('*')}` is not known")
    return ", ".join(map(str, known))
