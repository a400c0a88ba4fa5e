"""From the text of declarations to their records. Faults are raised as `Unreadable`, with their offset."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeVar

from ..syntax.brackets import end_of_group
from ..syntax.diagnostics import Unreadable
from ..syntax.regex import regex
from .declarations import (
    EFFECTS,
    FLOWS,
    SEGMENTS,
    TRAITS,
    TYPE_FUNCTIONS,
    Declaration,
    Definition,
    Extension,
    Part,
    Statement,
    TypeRule,
    extended,
)

A = TypeVar("A")

KEYWORDS = ("op", "extend", "type", "attribute", "enum", "directive", "dialect")
_LISTS = ("operands", "attributes", "results", "regions", "successors")
_CLAUSES = {
    "op": (*_LISTS, "segments", "syntax", "type", "effects", *TRAITS, "flow", "default_dialect", "short_for"),
    "type": ("parameters", "syntax"),
    "attribute": ("parameters", "syntax"),
    "directive": ("parameters", "syntax"),
    "enum": ("cases", "storage", "separator"),
}
_token = regex(r'(?:[\s;]++|//[^\n]*+)*+("(?:[^"\\\n]++|\\.)*+"|\.\.\.|[#!-]?+(?:[\w$*]++|[.-](?=[\w$*]))++|\S|)').match
_is_word = regex(r"[\w$][\w$.-]*+").fullmatch
_is_number = regex(r"-?+[0-9]{1,20}+").fullmatch


class _Reader:
    """`word` is the next token, or "" at the end. It lies at `start`, and the one before it ended at `end`."""

    def __init__(self, text: str, offset: int) -> None:
        self.text = text
        self.word, self.start = "", offset
        self.take()

    def take(self) -> str:
        taken, self.end = self.word, self.start + len(self.word)
        found = _token(self.text, self.end)
        assert found
        self.word, self.start = found[1], found.start(1)
        return taken

    def fault(self, expected: str) -> Unreadable:
        return Unreadable(f"expected {expected}, found {f'`{self.word}`' if self.word else 'the end'}", self.start)

    def skip(self, word: str) -> bool:
        return self.word == word and bool(self.take())

    def expect(self, word: str) -> None:
        if not self.skip(word):
            raise self.fault(f"`{word}`")

    def one_of(self, words: Collection[str]) -> str:
        if self.word not in words:
            raise self.fault("one of " + ", ".join(f"`{word}`" for word in words))
        return self.take()

    def name(self, sigil: str = "") -> str:
        if not (self.word.startswith(sigil) and _is_word(self.word[len(sigil) :])):
            raise self.fault(f"a name that starts with `{sigil}`" if sigil else "a name")
        return self.take()

    def pattern(self) -> str:
        return self.take() if _is_word(self.word.replace("*", "_")) else self.name()

    def string(self) -> str:
        if len(self.word) < 2 or self.word[0] != '"':
            raise self.fault("a string that ends on its line")
        return self.take()[1:-1].replace('\\"', '"')

    def listed(self, member: Callable[[], A]) -> tuple[A, ...]:
        members = [member()]
        while self.skip(","):
            members.append(member())
        return tuple(members)

    def part(self, clause: str = "") -> Part:
        name = self.name()
        arity = self.take() if self.word in ("?", "...") else ""
        arguments: tuple[Part, ...] = ()
        if clause == "regions" and self.skip("("):
            arguments = self.listed(self.part)
            self.expect(")")
        kind = self._mlir("a type or a kind of attribute") if self.skip(":") else ""
        default = (self.take() if self.word[:1] in ("?", '"') else self._mlir("a value")) if self.skip("=") else None
        return Part(name, arity or "?" * (clause == "attributes" and default is not None), kind, default, arguments)

    def _mlir(self, expected: str) -> str:
        """A word, with the `<...>` that may follow it."""
        if not _is_word(self.word.lstrip("#!-")):
            raise self.fault(expected)
        if self.text.startswith("<", end := self.start + len(self.word)):
            self.word = self.text[self.start : end_of_group(self.text, end, len(self.text))]
        return self.take()

    def case(self) -> tuple[str, int]:
        spelling = self.string() if self.word[:1] == '"' else self.name()
        self.expect("=")
        if not _is_number(self.word):
            raise self.fault("a number")
        return spelling, int(self.take())

    def type_rule(self) -> TypeRule:
        names = [self.name()]
        self.expect("=")
        while True:
            start, name = self.start, self.name()
            if self.skip("("):
                arguments = self.listed(self.name)
                self.expect(")")
                if TYPE_FUNCTIONS.get(name) != len(arguments):
                    known = ", ".join(f"`{each}({', '.join('ab'[:count])})`" for each, count in TYPE_FUNCTIONS.items())
                    raise Unreadable(f"expected one of {known}", start)
                return TypeRule(tuple(names), name, arguments)
            names.append(name)
            if not self.skip("="):
                return TypeRule(tuple(names))

    def fields(self, keyword: str) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        self.expect("{")
        while not self.skip("}"):
            start, clause = self.start, self.one_of((*_CLAUSES[keyword], "}"))
            if clause in TRAITS:
                fields[f"is_{clause}"] = True
            elif clause == "type":
                fields["types"] = (*fields.get("types", ()), self.type_rule())
            elif clause == "syntax":
                lines = [self.string()]
                while self.word[:1] == '"':
                    lines.append(self.string())
                fields["syntax"] = (*fields.get("syntax", ()), " ".join(lines))
            elif clause in fields:
                raise Unreadable(f"this is a second `{clause}`", start)
            else:
                fields[clause] = self._argument(clause)
        return fields

    def _argument(self, clause: str) -> object:
        if clause in (*_LISTS, "parameters"):
            return self.listed(lambda: self.part(clause))
        if clause in ("effects", "flow"):
            return self.one_of(EFFECTS if clause == "effects" else FLOWS)
        if clause == "segments":
            return self.listed(lambda: self.one_of(SEGMENTS))
        if clause == "cases":
            return self.listed(self.case)
        return self.string() if clause == "separator" else self.name()

    def statement(self) -> Statement:
        keyword = self.one_of(KEYWORDS)
        if keyword == "extend":
            self.expect("op")
            return Extension(self.listed(self.pattern), self.fields("op"))
        name = self.name({"type": "!", "attribute": "#"}.get(keyword, ""))
        if keyword == "op":
            fields = self.fields(keyword)
            return extended(Declaration(name, any(map(fields.get, (*_LISTS, "syntax", "short_for")))), fields)
        return Definition(keyword, name, **({} if keyword == "dialect" else self.fields(keyword)))


def read_statement(text: str, offset: int) -> tuple[Statement, int]:
    """The statement that starts at `offset`, and where it ends."""
    reader = _Reader(text, offset)
    return reader.statement(), reader.end


def read_statements(text: str) -> Iterator[tuple[Statement, int]]:
    """Each statement of a text that has nothing else, and where it starts."""
    reader = _Reader(text, 0)
    while reader.word:
        start = reader.start
        yield reader.statement(), start
