"""The parsed form of a `syntax` clause: ODS's `assemblyFormat`, and `each(...)`.

Elements are tuples, so tell them apart with `isinstance` and not with `==`.
"""

from collections.abc import Callable, Iterator
from typing import TypeVar

from ..syntax.diagnostics import Unreadable
from ..syntax.regex import regex
from ..tuples import NamedTuple

A = TypeVar("A")

# The names of the variables that a format writes without a `$`.
OPERANDS, RESULTS, REGIONS, SUCCESSORS, PARAMETERS = "*operands", "*results", "*regions", "*successors", "*params"
# The directive that reads no text, and names attributes that the op's parser works out from the rest.
IMPLIED = "Implied"
_MAX_DEPTH = 32
_tokens = regex(r'`[^`]*+`|"(?:[^"\\]++|\\.)*+"|\$\w++|[\w-]++|\S').findall


class Literal(NamedTuple):
    """A keyword or punctuation. A bracket is a literal like any other."""

    text: str


class Space(NamedTuple):
    """A literal that only steers the printer: "", " " or a line break."""

    text: str


class Variable(NamedTuple):
    name: str
    is_qualified: bool = False


class TypeOf(NamedTuple):
    name: str
    is_qualified: bool = False


class FunctionalType(NamedTuple):
    inputs: str
    results: str


class Dictionary(NamedTuple):
    """`directive` is "attr-dict", "attr-dict-with-keyword" or "prop-dict"."""

    directive: str


class Group(NamedTuple):
    """`(then)?` or `(then):(otherwise)?`. `anchor` is the element of `then` that has the `^`, if one does."""

    then: "Format"
    otherwise: "Format"
    anchor: "Element | None"


class Oilist(NamedTuple):
    """Clauses that may come in any order, each at most once."""

    clauses: tuple["Format", ...]


class Each(NamedTuple):
    """A list with commas, perhaps empty. In each round, a variable stands for its next member."""

    elements: "Format"


class Custom(NamedTuple):
    """`custom<name>(arguments)`. `body` is what a `directive` says it stands for, and None if only C++ knows.

    An argument that is only read, as `ref(...)` and C++ text are, is None. `struct(...)` is the one called "struct".
    """

    name: str
    arguments: tuple["Element | None", ...]
    body: "Format | None" = None


Element = Literal | Space | Variable | TypeOf | FunctionalType | Dictionary | Group | Oilist | Each | Custom
Format = tuple[Element, ...]
# The parameters and the alternatives of the directive with a name.
Directives = Callable[[str], tuple[list[str], tuple[str, ...]] | None]


class _Parser:
    def __init__(self, text: str, directives: Directives, given: dict[str, Element | None] | None, depth: int) -> None:
        self._rest = ["", *reversed(_tokens(text))]
        self._directives, self._given, self._depth = directives, given, depth
        self._anchor: Element | None = None

    def _skip(self, token: str) -> bool:
        return self._rest[-1] == token and bool(self._rest.pop())

    def _fault(self, expected: str) -> Unreadable:
        return Unreadable(f"expected {expected}, found {repr(self._rest[-1]) if self._rest[-1] else 'the end'}")

    def _expect(self, token: str) -> None:
        if not self._skip(token):
            raise self._fault(repr(token))

    def whole(self) -> Format:
        elements = self._sequence()
        if self._rest[-1]:
            raise self._fault("an element")
        return elements

    def _sequence(self) -> Format:
        elements = []
        while self._rest[-1] not in ("", ")", "|"):
            elements.append(self._anchored())
        return tuple(elements)

    def _enclosed(self) -> Format:
        self._expect("(")
        elements = self._sequence()
        self._expect(")")
        return elements

    def _anchored(self) -> Element:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise Unreadable(f"groups and directives are nested more than {_MAX_DEPTH} deep")
        element = self._element()
        self._depth -= 1
        if self._skip("^"):
            self._anchor = element
        return element

    def _element(self) -> Element:
        token = self._rest[-1]
        if token == "(":
            outer, self._anchor = self._anchor, None
            then = self._enclosed()
            anchor = self._anchor
            otherwise = self._enclosed() if self._skip(":") else ()
            self._expect("?")
            self._anchor = outer
            return Group(then, otherwise, anchor)
        self._rest.pop()
        if token[:1] == "`" and len(token) > 1:
            text = token[1:-1].replace("\\n", "\n")
            return Literal(text) if text.strip() else Space(text)
        if token[:1] == "$" and len(token) > 1:
            if self._given is None:
                return Variable(token[1:])
            if token[1:] not in self._given:
                raise Unreadable(f"`{token}` is not a parameter of its directive")
            return self._given[token[1:]] or Custom("", ())
        if token in ("operands", "results", "regions", "successors", "params"):
            return Variable("*" + token)
        if token in ("attr-dict", "attr-dict-with-keyword", "prop-dict"):
            return Dictionary(token)
        if token == "each":
            return Each(self._enclosed())
        if token == "oilist":
            return Oilist(tuple(self._separated(self._sequence, "|")))
        if token in ("custom", "struct"):
            return self._custom(token)
        if token in ("type", "qualified", "functional-type"):
            return self._typed(token, self._separated(self._anchored, ","))
        self._rest.append(token)
        raise self._fault("a literal in backquotes, a `$` variable or a directive")

    def _separated(self, member: Callable[[], A], separator: str) -> list[A]:
        self._expect("(")
        members = [] if self._rest[-1] == ")" else [member()]
        while self._skip(separator):
            members.append(member())
        self._expect(")")
        return members

    def _typed(self, directive: str, arguments: list[Element]) -> Element:
        match directive, arguments:
            case "type", [Variable(name) | TypeOf(name)]:
                return TypeOf(name)
            case "qualified", [Variable() | TypeOf() as inner]:
                return inner._replace(is_qualified=True)
            case "functional-type", [Variable(inputs) | TypeOf(inputs), Variable(results) | TypeOf(results)]:
                return FunctionalType(inputs, results)
            case "type" | "qualified", [Custom() as unknown]:
                return unknown
        raise Unreadable(f"`{directive}` takes {'two variables' if directive == 'functional-type' else 'a variable'}")

    def _argument(self) -> Element | None:
        if self._rest[-1][:1] == '"':
            self._rest.pop()
        elif self._skip("ref"):
            self._enclosed()
        else:
            return self._anchored()
        return None

    def _custom(self, name: str) -> Custom:
        if name == "custom":
            self._expect("<")
            name = self._rest.pop() if self._rest[-1].isidentifier() else ""
            self._expect(">")
        arguments = tuple(self._separated(self._argument, ","))
        if name == IMPLIED:
            return Custom(name, arguments, ())
        parameters, alternatives = self._directives(name) or ([], ())
        # With other arguments it is another overload.
        if not alternatives or any(arguments[len(parameters) :]):
            return Custom(name, arguments)
        given = dict.fromkeys(parameters) | dict(zip(parameters, arguments, strict=False))
        *others, body = (_Parser(text, self._directives, given, self._depth).whole() for text in alternatives)
        for other in reversed(others):
            body = (Group(other, body, None),)
        return Custom(name, arguments, body)


def parse_format(text: str, directives: Directives = lambda _: None) -> Format:
    """Raises `Unreadable`, without an offset."""
    return _Parser(text, directives, None, 0).whole()


def walk(elements: Format) -> Iterator[Element]:
    """Every element at any depth: the body of a directive if that is known, and otherwise its arguments."""
    for element in elements:
        yield element
        if isinstance(element, Group):
            yield from walk(element.then + element.otherwise)
        elif isinstance(element, Oilist):
            yield from walk(sum(element.clauses, ()))
        elif isinstance(element, Each):
            yield from walk(element.elements)
        elif isinstance(element, Custom):
            has_body = element.body is not None and element.name != IMPLIED
            yield from walk(element.body or () if has_body else tuple(filter(None, element.arguments)))


def names_in(elements: Format) -> Iterator[str]:
    for element in walk(elements):
        if isinstance(element, Variable | TypeOf):
            yield element.name
        elif isinstance(element, FunctionalType):
            yield from element
