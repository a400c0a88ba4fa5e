"""What a rule file can declare about a dialect. `docs/dialects.md` describes the notation."""

from ..tuples import NamedTuple

EFFECTS = ("none", "read", "write", "buffers", "regions", "unknown")
FLOWS = ("for", "while", "branch", "yield", "condition")
TRAITS = ("pure", "terminator", "isolated", "graph", "maybe_graph", "function")
SEGMENTS = ("operands", "results", "equal")
# The functions of a `type` clause, with their numbers of arguments.
TYPE_FUNCTIONS = {"element": 1, "i1_like": 1, "tensor_like": 1, "member": 2, "outer_product": 2, "shuffled": 2}


class Part(NamedTuple):
    """An operand, result, attribute, region, region argument, successor or parameter.

    `arity` is "", "?" for one that may be absent, or "..." for any number. The `kind` of a value is its type, if that
    is fixed, or the start of it, as in `!async.value<..>`. That of an attribute or parameter is a word such as `unit`,
    the type of a number, the name of an enum, or that of a dialect's attribute. An attribute's `default` is "?" if only
    C++ has it. That of a value is the type that it has unless the text gives another.
    """

    name: str
    arity: str = ""
    kind: str = ""
    default: str | None = None
    arguments: tuple["Part", ...] = ()


class TypeRule(NamedTuple):
    """All of `names` have one type, which is `function(*arguments)` if there is a function."""

    names: tuple[str, ...]
    function: str = ""
    arguments: tuple[str, ...] = ()


class Declaration(NamedTuple):
    """An op. Each of `syntax` is one custom form; `table.formats` parses them.

    `is_declared` is false if nothing lists its parts or its syntax. `effects` is:

    - "none": it touches no memory. Allocating counts as none.
    - "read": it may read memory, and writes none.
    - "write": it may write or free memory, and read it too.
    - "buffers": as "write" if it has a memref operand, and otherwise as "regions".
    - "regions": it does only what the ops in its regions do.
    - "unknown": it may do anything.
    """

    name: str
    is_declared: bool = True
    operands: tuple[Part, ...] = ()
    attributes: tuple[Part, ...] = ()
    results: tuple[Part, ...] = ()
    regions: tuple[Part, ...] = ()
    successors: tuple[Part, ...] = ()
    segments: tuple[str, ...] = ()
    syntax: tuple[str, ...] = ()
    types: tuple[TypeRule, ...] = ()
    effects: str = "unknown"
    is_pure: bool = False
    is_terminator: bool = False
    is_isolated: bool = False
    is_graph: bool = False
    is_maybe_graph: bool = False
    is_function: bool = False
    flow: str = ""
    default_dialect: str = ""
    short_for: str = ""

    def parts(self) -> dict[str, tuple[str, Part]]:
        """By name, each part after its role: "operand", "attribute", "result", "region", "argument" or "successor"."""
        roles = {
            "operand": self.operands,
            "attribute": self.attributes,
            "result": self.results,
            "region": self.regions,
            "argument": [argument for region in self.regions for argument in region.arguments],
            "successor": self.successors,
        }
        return {part.name: (role, part) for role, parts in roles.items() for part in parts}


class Definition(NamedTuple):
    """What ops refer to. `keyword` says which of these it is:

    - "type" or "attribute": `name` has its `!` or `#`.
    - "enum": `cases` has each spelling with its number, and `storage` the type of that. Flags have a `separator`.
    - "directive": the syntax of `custom<Name>(...)` in the ops of one dialect, under the name `dialect.Name`.
    - "dialect": says that every op of the dialect `name` is declared.
    """

    keyword: str
    name: str
    parameters: tuple[Part, ...] = ()
    syntax: tuple[str, ...] = ()
    cases: tuple[tuple[str, int], ...] = ()
    storage: str = ""
    separator: str = ""


class Extension(NamedTuple):
    """An `extend op`: the `fields` that it gives to the ops that `patterns` name. A pattern may have a `*`."""

    patterns: tuple[str, ...]
    fields: dict[str, object]


Statement = Declaration | Definition | Extension


def dialect_of(name: str) -> str:
    dialect, dot, _ = name.lstrip("#!").partition(".")
    return dialect if dot else "builtin"


def extended(op: Declaration, fields: dict[str, object]) -> Declaration:
    """`type` clauses are added, and any other clause takes the place of the op's own."""
    given = op._replace(**fields)  # type: ignore[arg-type]
    if "effects" in fields and "is_pure" not in fields:
        given = given._replace(is_pure=False)
    elif given.is_pure and given.effects == "unknown":
        given = given._replace(effects="none")
    return given._replace(types=tuple(dict.fromkeys(op.types + given.types))) if op.types else given
