"""Answers the parser's questions about an op from its declaration. The format is parsed only if one needs it."""

# mypy takes a cached property for read-only, and so for no attribute.
# mypy: disable-error-code="override"

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise

from ..syntax.op_syntax import OpSyntax
from .declarations import Declaration
from .formats import (
    OPERANDS,
    REGIONS,
    Custom,
    Element,
    Format,
    FunctionalType,
    Group,
    Literal,
    Oilist,
    TypeOf,
    Variable,
    names_in,
    walk,
)


def syntax_from(op: Declaration, formats: Callable[[], tuple[Format, ...]]) -> OpSyntax:
    syntax = _Declared(op, formats) if op.is_declared else OpSyntax()
    syntax.is_function, syntax.default_dialect = op.is_function, op.default_dialect
    syntax.is_isolated = op.is_isolated or (False if op.is_declared else None)
    syntax.is_ordered = op.is_declared and not (op.is_graph or op.is_maybe_graph)
    syntax.shares_arguments = op.flow != "while"
    return syntax


class _Declared(OpSyntax):
    is_declared = True

    def __init__(self, op: Declaration, formats: Callable[[], tuple[Format, ...]]) -> None:
        self._op = op
        self._parse_formats = formats
        self.has_format = bool(op.syntax)
        self.takes_operands = bool(op.operands)
        self.declares_arguments = any(region.arguments for region in op.regions)

    @cached_property
    def _formats(self) -> tuple[Format, ...]:
        return self._parse_formats()

    @cached_property
    def keywords(self) -> frozenset[str]:
        return frozenset(each.text for format in self._formats for each in walk(format) if isinstance(each, Literal))

    @cached_property
    def stands_alone(self) -> bool:
        op = self._op
        if self._formats:
            return any(map(self._may_be_empty, self._formats))
        return all(part.arity for part in (*op.operands, *op.attributes, *op.regions, *op.successors, *op.results))

    def _may_be_empty(self, format: Format) -> bool:
        op = self._op
        needed = {name for name, (_, part) in op.parts().items() if not part.arity and part.kind != "unit"}
        for role in ("operands", "results", "regions", "successors"):
            if any(part.name in needed for part in getattr(op, role)):
                needed.add("*" + role)
        # C++ may make an attribute or a type out of no text, but not an operand.
        operands = needed.intersection(part.name for part in op.operands)
        return not any(
            isinstance(each, Literal | FunctionalType)
            or (isinstance(each, Variable | TypeOf) and each.name in needed)
            or (isinstance(each, Custom) and not operands.isdisjoint(names_in((each,))))
            for each in _unconditional(format)
        )

    def _regions_in(self, names: list[str]) -> list[str]:
        """The arity of each region that is named."""
        return [region.arity for region in self._op.regions if region.name in names or REGIONS in names]

    @cached_property
    def least_regions(self) -> int:
        def least(format: Format) -> int:
            elements = _unconditional(format)
            return self._regions_in([each.name for each in elements if isinstance(each, Variable)]).count("")

        return min(map(least, self._formats), default=0)

    @cached_property
    def most_regions(self) -> int:
        every = [name for format in self._formats for name in names_in(format)]
        arities = self._regions_in(every if self._formats else [REGIONS])
        return OpSyntax.most_regions if "..." in arities else len(arities)

    @cached_property
    def region_keywords(self) -> frozenset[str]:
        return frozenset(
            keyword.text
            for format in self._formats
            for group in walk(format)
            if isinstance(group, Group)
            for keyword, region in pairwise(group.then)
            if isinstance(keyword, Literal) and isinstance(region, Variable) and self._regions_in([region.name])
        )

    @cached_property
    def names_arguments(self) -> bool:
        if self.declares_arguments or not self.has_format:
            return True
        directives = (each for format in self._formats for each in walk(format) if isinstance(each, Custom))
        return any(self._regions_in(list(names_in((directive,)))) for directive in directives)

    @cached_property
    def operand_clauses(self) -> frozenset[str]:
        if self.declares_arguments:
            return frozenset()
        operands = {OPERANDS, *(part.name for part in self._op.operands)}
        elements = [each for format in self._formats for each in walk(format)]
        clauses = [clause for each in elements if isinstance(each, Oilist) for clause in each.clauses]
        clauses += [each.then for each in elements if isinstance(each, Group)]
        return frozenset(
            keyword.text
            for keyword, *rest in filter(None, clauses)
            if isinstance(keyword, Literal)
            and not operands.isdisjoint(names := list(names_in(tuple(rest))))
            and not self._regions_in(names)
        )


def _unconditional(format: Format) -> Iterator[Element]:
    """The elements outside optional groups, with the body of each directive that has one."""
    for element in format:
        if isinstance(element, Custom) and element.body is not None:
            yield from _unconditional(element.body)
        else:
            yield element
