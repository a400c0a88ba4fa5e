"""Compiles expressions into Python. Names are numbered and literals go through `repr`, so no text becomes code."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from keyword import iskeyword
from typing import Protocol

from ....tuples import NamedTuple
from ...errors import RuleError, suggestion
from ...rewrite.rule import linked_name
from ..data_strings import is_built_in
from ..functions import Function
from .grammar import parse_expression
from .source import Node, Source

_string_piece = re.compile(r'\$\$|\$\{(?:[^}"\n]|"[^"\n]*")*\}|\\.|[^\\$]+|\$')
_ESCAPES = {"$$": "$", "\\n": "\n", "\\t": "\t", '\\"': '"', "\\\\": "\\"}
# No name starts with it.
_USERS = "0"


class Functions(Protocol):
    def built_in_function(self, name: str) -> Function | None: ...
    def users_function(self, name: str) -> Function | None: ...
    def function_names(self) -> Iterable[str]: ...


class Variable(NamedTuple):
    """`code` gives its value. `hole` is its number if the rule's pattern binds it; only then is `is_list` known."""

    code: str
    hole: int | None = None
    is_list: bool | None = None
    is_fresh: bool = False
    kind: type | None = None


@dataclass
class Globals:
    """What every rule of a program can name. A `define` without parentheses has None for its parameters."""

    library: Functions
    # The code for each option's value.
    options: dict[str, str] = field(default_factory=dict)
    defines: dict[str, list[str] | None] = field(default_factory=dict)
    # The expression of each `define` that no option can override.
    bodies: dict[str, tuple[Node, Source]] = field(default_factory=dict)
    # For each fact, whether it is a backward one.
    facts: dict[str, bool] = field(default_factory=dict)
    # Those that a built-in set declares.
    built_in_facts: set[str] = field(default_factory=set)
    # The functions that are called. A user's own has the key that `key_of` gives.
    used: dict[str, Function] = field(default_factory=dict)
    numbers: "count[int]" = field(default_factory=count)


def key_of(name: str, source: Source) -> str:
    """Users' names are kept apart from those of built-in sets, so that a set can gain one of any name."""
    return name if is_built_in(source.path) else _USERS + name


class Scope:
    """The names that an expression can see. `owner` is what an error calls the rule or define."""

    def __init__(self, source: Source, globals_: Globals, owner: str, *, has_site: bool = True) -> None:
        self.source = source
        self.globals = globals_
        self.owner = owner
        self.has_site = has_site
        self.is_migration = False
        self.variables: dict[str, Variable] = {}
        # The functions and defines called, here or in a scope within.
        self.calls: set[str] = set()
        # What makes a fresh name differ from one pass through a `$for`, or one call of a define, to the next.
        self.identity: tuple[str, ...] = ("frame_",)

    def inner(self) -> "Scope":
        scope = Scope(self.source, self.globals, self.owner, has_site=self.has_site)
        scope.variables, scope.calls, scope.identity = dict(self.variables), self.calls, self.identity
        scope.is_migration = self.is_migration
        return scope

    def define_key(self, name: str) -> str:
        """The key in `Globals.defines` of what `name` means here."""
        key = key_of(name, self.source)
        if key in self.globals.defines or name not in self.globals.defines:
            return key
        # The user's own function comes before a built-in define.
        is_function = self.globals.defines[name] is not None and self.globals.library.users_function(name)
        return key if is_function else name

    def _function(self, name: str) -> tuple[str, Function | None]:
        """The key in `Globals.used`, and the function that `name` means here. A built-in set calls no plugin's."""
        library = self.globals.library
        if not is_built_in(self.source.path) and (own := library.users_function(name)):
            return _USERS + name, own
        return name, library.built_in_function(name)

    def calls_built_in(self, name: str, wanted: str) -> bool:
        """Whether a call of `name` is one of the built-in function `wanted`, and not of the user's own namesake."""
        if name != wanted or name in self.globals.facts or self.define_key(name) in self.globals.defines:
            return False
        return self._function(name)[0] == name

    @property
    def _define_names(self) -> list[str]:
        return [key.removeprefix(_USERS) for key in self.globals.defines]

    def lazily(self, code: str) -> str:
        """`code`, which in a migration may come out unknown."""
        return f"attempt(lambda: {code})" if self.is_migration else code

    def bind(self, name: str, hole: int | None = None, is_list: bool | None = None, kind: type | None = None) -> str:
        code = f"v{next(self.globals.numbers)}"
        self.variables[name] = Variable(code, hole, is_list, kind=kind)
        return code

    def unbound(self, name: str, spelling: str, at: int) -> RuleError:
        known = [*self.variables, *(key.removeprefix(_USERS) for key in self.globals.options), *self._define_names]
        sigil = spelling[0] if spelling[0] in "$%" else ""
        help = suggestion(name, known, "it binds", sigil)
        if not sigil and self._function(name)[1]:
            help = f"`{name}` is a function: call it, as in `{name}(...)`"
        elif not sigil and name.lower() in ("true", "false", "none"):
            help = f"write `{name.lower()}`"
        where = f"the pattern of {self.owner}" if self.owner.startswith("rule") else self.owner
        return self.source.error(f"`{spelling}` is not bound by {where}", at, len(spelling), help)

    def fact(self, name: Node, *, may_be_linked: bool = True) -> str:
        """The key in `Globals.facts`. Of two with one name, the user's files mean theirs and a built-in set its own."""
        facts, linked = self.globals.facts, linked_name(name.text)
        if keys := [key for key in (name.text, linked)[: 1 + may_be_linked] if key in facts]:
            return max(keys, key=lambda key: (key in self.globals.built_in_facts) == is_built_in(self.source.path))
        if linked in facts:
            raise self._is_linked(name)
        help = suggestion(name.text, self._fact_names) or f"declare it, as in `fact {name.text} backward`"
        raise self.source.error(f"there is no fact `{name.text}`", name.at, len(name.text), help)

    @property
    def _fact_names(self) -> list[str]:
        return [key.removeprefix(linked_name("")) for key in self.globals.facts]

    def _is_linked(self, name: Node) -> RuleError:
        help = f'read it with `unknowns("{name.text}")` or `stated("{name.text}", value)`'
        return self.source.error(f"`{name.text}` is a linked fact", name.at, len(name.text), help)

    def lookup(self, name: str, spelling: str, at: int) -> str:
        if name in self.variables:
            return self.variables[name].code
        if option := self.globals.options.get(key_of(name, self.source)):
            return option
        is_users_define = not is_built_in(self.source.path) and _USERS + name in self.globals.defines
        if name in self.globals.options and not is_users_define:
            return self.globals.options[name]
        if self.globals.defines.get(key := self.define_key(name), []) is None:
            self.calls.add(key)
            return f"d_{key}(site, view)"
        raise self.unbound(name, spelling, at)

    def loop(self, node: Node, *, numbered: bool = False) -> str:
        """The `for ... in ... if ...` of a comprehension. Its names are bound in this scope."""
        loop, condition = self.loop_parts(node, numbered=numbered)
        return f"{loop} if {condition}" if condition else loop

    def loop_parts(self, node: Node, *, numbered: bool) -> tuple[str, str]:
        targets, values, condition = node.parts
        members = f"site.loop({self.compile(values)})"
        names = ", ".join(self.bind(target.text) for target in targets)
        if numbered:
            index = f"v{next(self.globals.numbers)}"
            self.identity += (index,)
            names, members = f"{index}, ({names})", f"enumerate({members})"
        return f"for {names} in {members}", "" if condition.kind == "absent" else self.compile(condition)

    def compile(self, node: Node) -> str:
        parts = node.parts
        match node.kind:
            case "integer":
                return repr(int(node.text, 16 if "x" in node.text else 10))
            case "constant":
                return node.text.capitalize()
            case "string":
                return self._string(node)
            case "name":
                return self.lookup(node.text, node.text, node.at)
            case "sigil":
                return self.lookup(node.text[1:].removesuffix("..."), node.text, node.at)
            case "list":
                return "(" + "".join(f"{self.compile(member)}, " for member in parts[0]) + ")"
            case "comprehension":
                scope = self.inner()
                loops = " ".join([scope.loop(loop) for loop in parts[1]])
                return f"tuple([{scope.compile(parts[0][0])} {loops}])"
            case "call":
                return self._call(parts[0], parts[1])
            case "field":
                if parts[1].text.startswith("_") or not parts[1].text.isascii() or iskeyword(parts[1].text):
                    raise self.source.error("a field's name starts with a letter", parts[1].at, len(parts[1].text))
                return f"({self.compile(parts[0])}).{parts[1].text}"
            case "subscript":
                return self._subscript(node)
            case "negative":
                return f"(-{self._number(parts[0])})"
            case "not":
                return f"(not {self.compile(parts[0])})"
            case "choice":
                return "({} if {} else {})".format(*map(self.compile, parts))
        return self._binary(*parts)

    def _number(self, node: Node) -> str:
        code = self.compile(node)
        return code if self.kind_of(node) is int else f"number(view, {code})"

    def _list(self, node: Node) -> str:
        code = self.compile(node)
        return code if self.kind_of(node) is tuple else f"members({code})"

    def kind_of(self, node: Node) -> type | None:
        """`int` or `tuple` where the value is sure to be one, which saves checking it each time."""
        if node.kind == "name" and node.text in self.variables:
            variable = self.variables[node.text]
            return tuple if variable.is_list else variable.kind
        if node.kind == "call" and self.define_key(node.parts[0].text) not in self.globals.defines:
            _, function = self._function(node.parts[0].text)
            return function.sure_result if function else None
        if node.kind == "binary" and node.parts[0] == "+":
            return self.kind_of(node.parts[1]) or self.kind_of(node.parts[2])
        if node.kind in ("integer", "negative") or (node.kind == "binary" and node.parts[0] in "-*/%"):
            return int
        is_slice = node.kind == "subscript" and len(node.parts) > 2
        return tuple if is_slice or node.kind in ("list", "comprehension") else None

    def _subscript(self, node: Node) -> str:
        value, *bounds = node.parts
        if len(bounds) == 1:
            if bounds[0].kind == "absent":
                raise self.source.error("expected an index between `[` and `]`", node.at)
            return f"member({self.compile(value)}, {self._number(bounds[0])})"
        start, end = ("" if bound.kind == "absent" else self._number(bound) for bound in bounds[::2])
        return f"{self._list(value)}[{start}:{end}]"

    def _binary(self, sign: str, left: Node, right: Node) -> str:
        if sign in ("==", "!=", "<", "<=", ">", ">=") and left.kind == "binary" and left.parts[0][0] in "<>":
            raise self.source.error("comparisons do not chain", left.at, 1, "write `a < b and b < c`")
        if sign in ("and", "or"):
            return f"({self.compile(left)} {sign} {self.compile(right)})"
        if sign in ("==", "!="):
            return f"({'not ' * (sign == '!=')}equal(view, {self.compile(left)}, {self.compile(right)}))"
        if sign in ("in", "not in"):
            return f"({'not ' * (sign != 'in')}contains(view, {self.compile(right)}, {self.compile(left)}))"
        if sign == "+":
            return f"add(view, {self.compile(left)}, {self.compile(right)})"
        operands = self._number(left), self._number(right)
        forms = {"*": "multiply({}, {})", "/": "divide({}, {})[0]", "%": "divide({}, {})[1]"}
        return forms.get(sign, f"({{}} {sign} {{}})").format(*operands)

    def _string(self, node: Node) -> str:
        pieces, is_constant = [], True
        for found in _string_piece.finditer(node.text, 1, len(node.text) - 1):
            if found[0].startswith("${"):
                inner = parse_expression(self.source, node.at + found.start() + 2, node.at + found.end() - 1)[0]
                pieces.append(self.compile(inner))
                is_constant = False
            else:
                pieces.append(repr(_ESCAPES.get(found[0], found[0])))
        if is_constant and not any("%" in piece for piece in pieces):
            return f"({' '.join(pieces) or repr('')})"
        return f"interpolated(view, {', '.join(pieces)})"

    def _call(self, callee: Node, arguments: list[Node]) -> str:
        name = callee.text
        compiled = [self.compile(argument) for argument in arguments]
        key = self.define_key(name)
        facts = self.globals.built_in_facts if is_built_in(self.source.path) else self.globals.facts
        if name in facts and self.has_site:
            self._check_arity(callee, len(arguments), ["value"], (1, 1))
            return f"site.fact({name!r}, {compiled[0]})"
        if (parameters := self.globals.defines.get(key)) is not None:
            self._check_arity(callee, len(arguments), parameters, (len(parameters), len(parameters)))
            self.calls.add(key)
            return f"d_{key}({', '.join(['site', 'view', *compiled])})"
        key, function = self._function(name)
        if function is None and linked_name(name) in facts:
            raise self._is_linked(callee)
        if function is None:
            help = suggestion(name, [*self.globals.library.function_names(), *self._define_names, *self._fact_names])
            help = help or "`mlirtext rules` lists the functions; load your own with `--plugin`"
            raise self.source.error(f"there is no function `{name}`", callee.at, len(name), help)
        if function.kind == "query" and not self.has_site:
            raise self.source.error(
                f"`{name}` needs a matched op, and `when` has none", callee.at, len(name), "use `where`"
            )
        self._check_arity(callee, len(arguments), function.parameters, function.arity)
        self.calls.add(key)
        self.globals.used[key] = function
        context = {"pure": ["view"], "query": ["site"], "plain": []}[function.kind]
        return f"f_{key}({', '.join(context + compiled)})"

    def _check_arity(self, callee: Node, given: int, parameters: Iterable[str], arity: tuple[int, int | None]) -> None:
        least, most = arity
        if given < least or (most is not None and given > most):
            wanted = str(least) if least == most else f"at least {least}" if most is None else f"{least} to {most}"
            message = f"`{callee.text}` takes {wanted} argument{'s' * (wanted != '1')}, not {given}"
            help = f"call it as `{callee.text}({', '.join(parameters)})`"
            raise self.source.error(message, callee.at, len(callee.text), help)
