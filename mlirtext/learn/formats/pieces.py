"""An `assemblyFormat` as a flat list of pieces, in which two versions can be compared and a pattern be written."""

from collections.abc import Iterator, Mapping, Sequence

from ...dialects import formats
from ...dialects.declarations import Declaration, Definition, Part, dialect_of
from ...dialects.table import Table
from ...tuples import NamedTuple

_EVERYTHING = {
    formats.OPERANDS: "operand",
    formats.RESULTS: "result",
    formats.REGIONS: "region",
    formats.SUCCESSORS: "successor",
    formats.PARAMETERS: "attribute",
}


class Piece(NamedTuple):
    """`kind` says what `name` is.

    - "literal": its text. "space": the same, for one that only steers the printer.
    - "operand", "attribute", "region", "successor", "type": the part that stands there, or whose type does.
    - "results": the part whose types stand there as they do after the arrow of a function type.
    - "dictionary": the directive.
    - "optional": the anchor of `children`. "oilist" has one such for each clause.
    - "hidden": what C++ reads. `children` are its arguments.
    """

    kind: str
    name: str
    children: tuple["Piece", ...] = ()
    is_qualified: bool = False


class Version:
    """An op, type or attribute in one version of its dialect. `names` gives each part the name of its older self."""

    def __init__(
        self, declared: Declaration | Definition, table: Table, names: Mapping[str, str] | None = None
    ) -> None:
        self.declared = declared
        self.table = table
        self._names = names or {}
        self.parts = {self._names.get(name, name): each for name, each in parts_of(declared).items()}
        self.pieces: tuple[Piece, ...] | None = None
        if len(declared.syntax) == 1:
            self.pieces = tuple(self._flat(table.parsed(declared.syntax[0], dialect_of(declared.name))))

    def part(self, name: str) -> Part:
        return self.parts[name][1] if name in self.parts else Part(name, "...")

    def same_types(self, name: str) -> Iterator[tuple[str, str]]:
        """Each part that the type of this one follows from, after the function that gives it, if any."""
        for rule in self.declared.types if isinstance(self.declared, Declaration) else ():
            names = [self._names.get(each, each) for each in rule.names]
            if name in names:
                yield from (("", each) for each in names)
                if len(rule.arguments) == 1:
                    yield rule.function, self._names.get(rule.arguments[0], rule.arguments[0])

    def _flat(self, elements: formats.Format) -> Iterator[Piece]:
        for element in elements:
            match element:
                case formats.Literal(text):
                    yield Piece("literal", text)
                case formats.Space(text):
                    yield Piece("space", text)
                case formats.Variable(name, is_qualified):
                    yield from self._listed(name, "", is_qualified)
                case formats.TypeOf(name, is_qualified):
                    yield from self._listed(name, "type", is_qualified)
                case formats.FunctionalType(inputs, results):
                    yield from (Piece("space", " "), Piece("literal", "("), *self._listed(inputs, "type", True))
                    yield from (Piece("literal", ")"), Piece("literal", "->"), self._results(results))
                case formats.Dictionary(directive):
                    yield Piece("dictionary", directive)
                case formats.Group(then, (), anchor) if anchor:
                    yield Piece("optional", names_in(tuple(self._flat((anchor,))))[0], tuple(self._flat(then)))
                case formats.Oilist(clauses):
                    flat = [tuple(self._flat(clause)) for clause in clauses]
                    yield Piece("oilist", "", tuple(Piece("optional", names_in(each)[0], each) for each in flat))
                case formats.Group(then, otherwise, _):
                    yield Piece("hidden", "choice", tuple(self._flat((*then, formats.Literal("|"), *otherwise))))
                case formats.Each(inner):
                    yield Piece("hidden", "each", tuple(self._flat(inner)))
                case formats.Custom():
                    yield from self._custom(element)

    def _custom(self, custom: formats.Custom) -> Iterator[Piece]:
        arguments = tuple(self._flat(tuple(filter(None, custom.arguments))))
        body = tuple(self._flat(custom.body or ()))
        if custom.name == "DynamicIndexList" and len(custom.arguments) == len(arguments) == 2:
            # It reads as its array of integers does, with values among them.
            yield arguments[1]
        elif body and not any(each.kind == "hidden" for each in walk(body)):
            yield from body
        elif [each.kind for each in arguments] == ["dictionary"]:
            yield arguments[0]
        else:
            yield Piece("hidden", custom.name, arguments)

    def _listed(self, name: str, kind: str, is_qualified: bool) -> Iterator[Piece]:
        """`operands` and its like are spelt out, unless there is no telling where one part ends."""
        names = [self._names.get(name, name)]
        if name in _EVERYTHING:
            names = [each for each, (role, _) in self.parts.items() if role == _EVERYTHING[name]]
            if len(names) > 1 and any(self.part(each).arity for each in names):
                yield Piece(kind or _EVERYTHING[name], name[1:], (), is_qualified)
                return
        for index, each in enumerate(names):
            yield from [Piece("literal", ",")] * bool(index)
            yield Piece(kind or self.parts[each][0], each, (), is_qualified)

    def _results(self, name: str) -> Piece:
        types = [each for each in self._listed(name, "type", True) if each.kind == "type"]
        if len(types) == 1 and not self.part(types[0].name).arity:
            return types[0]
        return Piece("results", "_".join(each.name for each in types) or "no_result")


def parts_of(declared: Declaration | Definition) -> dict[str, tuple[str, Part]]:
    if isinstance(declared, Declaration):
        return declared.parts()
    return {part.name: ("attribute", part) for part in declared.parameters}


def walk(pieces: Sequence[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        yield piece
        yield from walk(piece.children)


def names_in(pieces: Sequence[Piece]) -> list[str]:
    """The parts that are in some pieces, or one empty name."""
    kinds = ("operand", "attribute", "region", "successor", "type", "results")
    return [each.name for each in walk(pieces) if each.kind in kinds] or [""]
