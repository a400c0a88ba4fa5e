"""What the parser is told of an op. It knows no op itself, and reads by convention whatever it is not told of."""

from typing import Any


class OpSyntax:
    """The values here are those of an op without a declaration."""

    is_declared = False
    is_function = False
    # None where it is not known.
    is_isolated: bool | None = None
    # Whether, in its regions, a definition must come before its uses.
    is_ordered = False
    # The dialect of the names without one in its regions.
    default_dialect = ""

    # With `has_format`, `keywords` has every word that its custom form spells out.
    has_format = False
    keywords: frozenset[str] = frozenset()
    # Whether its name may be all of it.
    stands_alone = False
    takes_operands = True
    # How many regions its custom form writes.
    least_regions = 0
    most_regions = 1 << 30
    # The keywords that a region directly follows.
    region_keywords: frozenset[str] = frozenset()

    # Whether its own text may name arguments of its regions, and whether the declaration says which.
    names_arguments = True
    declares_arguments = False
    # Whether those that it names for its first region may be meant for the others too.
    shares_arguments = True
    # In the parentheses after one of these keywords, each value is an operand.
    operand_clauses: frozenset[str] = frozenset()


class OpTable:
    """The parser asks only about ops whose text leaves something open. This table declares none."""

    def over(self, declarations: Any) -> "OpTable":
        """One that answers from a `dialects.table.Table`."""
        return self

    def syntax_of(self, name: str) -> OpSyntax:
        return OpSyntax()

    def header_arguments(self, region: Any) -> set[int] | None:
        """The offsets at which its op names the arguments of a `tree.Region`, or None to go by convention."""
        return None

    def type_of(self, value: Any) -> str | None:
        """The type of a `tree.Value`, as written, if the declaration of its op gives that."""
        return None


# A chunk keeps the table that was in force when it was read, since much of its tree is read later, on demand.
in_force = OpTable()


def read_with(table: OpTable) -> None:
    global in_force
    in_force = table


def read_declarations_of(table: Any) -> None:
    read_with(in_force.over(table))
