"""Compiles a rule file, with the files that it uses, into the code of a `Program`."""

from pathlib import PurePath
from types import CodeType
from typing import Protocol

from ....dialects.table import active_table, using
from ....syntax.attributes import parse_string
from ....tuples import NamedTuple
from ...errors import RuleError, suggestion
from ...rewrite.failures import COMPILED
from ...rewrite.rule import Stage, linked_name
from ..data_strings import is_built_in
from ..functions import Function
from ..rule_set import Option, option_value
from .clauses import Body
from .code import Line, indented, with_frame
from .expressions import Functions, Globals, Scope, key_of
from .grammar import parse_file
from .snippets import read_snippet
from .source import Node, Source
from .statements import Statements
from .templates import Templates, defines_value


class Library(Functions, Protocol):
    def source(self, reference: str, importer: str, *, is_path: bool) -> Source:
        """The rule file that the file `importer` names. Raises `RuleError` if there is none."""


# The conditions of the `use`s through which a declaration came, each with its file.
Conditions = tuple[tuple[Source, Node], ...]


class Declaration(NamedTuple):
    """A rule that overrides another under a condition has that one in `otherwise`."""

    node: Node
    source: Source
    conditions: Conditions
    stage: Stage | None = None
    otherwise: "Declaration | None" = None

    @property
    def name(self) -> Node:
        return self.node.parts[self.node.kind == "rule"]  # type: ignore[no-any-return]

    @property
    def key(self) -> tuple[str, str]:
        kind, name = self.node.kind, self.name.text
        if kind == "fact":
            return kind, linked_name(name) if self.node.parts[1] == "linked" else name
        return kind, key_of(name, self.source)


def compile_rules(source: Source, library: Library) -> tuple[CodeType, dict[str, Function]]:
    """The code, and the functions that it calls."""
    compiler = _Compiler(library, PurePath(source.path).stem)
    try:
        compiler.gather(source, ())
        with using(compiler.statements.checked(active_table())):
            lines = compiler.lines(source)
        lines.append(Line(f"PLACES = {tuple(place for _, place in lines)!r}"))
        return compile("\n".join(code for code, _ in lines), COMPILED, "exec"), compiler.globals.used
    except (RecursionError, MemoryError, SyntaxError):
        raise source.error("an expression or a template is too large or nested too deep", 0) from None


def _doc(nodes: list[Node] | tuple[Node, ...]) -> str:
    return " ".join(parse_string(text.text) for node in nodes if node.kind == "doc" for text in node.parts)


class _Compiler:
    def __init__(self, library: Library, origin: str) -> None:
        self.library = library
        self.origin = origin
        self.globals = Globals(library)
        self.declarations: dict[tuple[str, str], Declaration] = {}
        self.statements = Statements()
        self.docs: dict[str, str] = {}
        self.stages: dict[str, Stage] = {}
        self._fact_names: list[tuple[Source, Node]] = []
        self._reading: list[str] = []
        self._calls: dict[str, set[str]] = {}
        self._adding_ops: set[str] = set()

    def gather(self, source: Source, conditions: Conditions, stage: Stage | None = None) -> None:
        nodes = parse_file(source, 0, len(source.text))
        self.docs[source.path] = _doc(nodes)
        self._reading.append(source.path)
        for node in nodes:
            if node.kind == "use":
                self._use(node, source, conditions, stage)
            elif node.kind == "stage":
                stage = self._stage(node, source)
            elif node.kind in ("pure", "statement"):
                self.statements.add(node, source)
            elif node.kind == "override":
                self._override(Declaration(node.parts[0], source, conditions))
            elif node.kind != "doc":
                self._declare(Declaration(node, source, conditions, stage))
        self._reading.pop()

    def _stage(self, node: Node, source: Source) -> Stage:
        """A stage is what its first declaration says. Naming it again adds rules to it."""
        name, listed = node.parts
        settings = {setting.kind: setting.parts for setting in listed}
        self._fact_names += [
            (source, fact) for each in listed if each.kind in ("disputed", "assume") for fact in each.parts
        ]
        stage = Stage(
            name.text,
            "once" in settings,
            parse_string(settings["needs"][0].text) if "needs" in settings else "",
            settings["disputed"][0].text if "disputed" in settings else "",
            tuple((each.parts[0].text, each.parts[1].text) for each in listed if each.kind == "assume"),
        )
        key = key_of(name.text, source)
        if listed and self.stages.get(key, stage) != stage:
            raise source.error(f"stage `{name.text}` has other settings already", name.at, len(name.text))
        return self.stages.setdefault(key, stage if listed else self.stages.get(name.text, stage))

    def _use(self, node: Node, source: Source, conditions: Conditions, stage: Stage | None) -> None:
        reference, without, when = node.parts
        is_path = reference.kind == "text"
        try:
            used = self.library.source(
                parse_string(reference.text) if is_path else reference.text, source.path, is_path=is_path
            )
        except RuleError as error:
            raise source.error(
                error.diagnostic.message, reference.at, len(reference.text), error.diagnostic.help
            ) from None
        if used.path in self._reading:
            raise source.error(
                "this file uses itself",
                reference.at,
                len(reference.text),
                " uses ".join([*self._reading, used.path]),
            )
        if used.path not in self.docs:
            self.gather(used, conditions if when.kind == "absent" else (*conditions, (source, when)), stage)
        for name in without:
            keys = [("rule", key_of(name.text, used)), ("rule", name.text), ("rule", key_of(name.text, source))]
            if not any(self.declarations.pop(key, None) for key in keys):
                raise self._no_such("rule", name, source)

    def _no_such(self, kind: str, name: Node, source: Source) -> RuleError:
        help = suggestion(
            name.text, [each.name.text for key, each in self.declarations.items() if key[0] == kind], "there are"
        )
        return source.error(f"no {kind} `{name.text}` comes before this", name.at, len(name.text), help)

    def _declare(self, declaration: Declaration) -> None:
        kind, name = declaration.node.kind, declaration.name
        if not name.text.isascii():
            raise declaration.source.error("a name is written in ASCII", name.at, len(name.text))
        is_conditional = kind == "rename" and (declaration.conditions or declaration.node.parts[2].kind != "absent")
        key = (kind, f"{name.text} {len(self.declarations)}") if is_conditional else declaration.key
        earlier = self.declarations.get(key)
        if kind == "fact" and is_built_in(declaration.source.path):
            self.globals.built_in_facts.add(key[1])
        elif kind == "fact":
            # In the user's own files, `infer` could not tell the two apart.
            other = name.text if key[1] != name.text else linked_name(name.text)
            earlier = earlier or (
                None if other in self.globals.built_in_facts else self.declarations.get((kind, other))
            )
        if earlier and kind == "fact" and earlier.node.parts[1] == declaration.node.parts[1]:
            return
        if earlier:
            help = f"the first is at {earlier.source.place(earlier.name.at)}" + "; write `override` to replace it" * (
                kind != "rename"
            )
            raise declaration.source.error(f"{kind} `{name.text}` is declared twice", name.at, len(name.text), help)
        self.declarations[key] = declaration

    def _override(self, declaration: Declaration) -> None:
        """The new declaration takes the old one's place in the order."""
        key = (
            declaration.key if declaration.key in self.declarations else (declaration.node.kind, declaration.name.text)
        )
        if key not in self.declarations:
            raise self._no_such(key[0], declaration.name, declaration.source)
        is_conditional = bool(_conditions(declaration))
        old = self.declarations[key]
        self.declarations[key] = declaration._replace(stage=old.stage, otherwise=old if is_conditional else None)

    def lines(self, source: Source) -> list[Line]:
        by_kind: dict[str, list[Declaration]] = {kind: [] for kind in ("option", "fact", "define", "rename", "rule")}
        for (kind, _), declaration in self.declarations.items():
            by_kind[kind].append(declaration)
        options = self._options()
        self.globals.facts = {each.key[1]: each.node.parts[1] == "backward" for each in by_kind["fact"]}
        for where, name in self._fact_names:
            Scope(where, self.globals, "").fact(name, may_be_linked=False)
        defines = {key: declaration for (kind, key), declaration in self.declarations.items() if kind == "define"}
        for key, declaration in defines.items():
            self.globals.defines[key] = _parameters(declaration)
            if not declaration.otherwise:
                self.globals.bodies[key] = declaration.node.parts[2], declaration.source
        lines = [
            Line(f"DOC, OPTIONS = {self.docs[source.path]!r}, {options!r}"),
            Line(f"STATEMENTS = {tuple(map(tuple, self.statements.unread))!r}"),
            Line("RULES, RENAMES, FACTS = [], [], []"),
        ]
        for key, declaration in defines.items():
            lines += self._define(declaration, key, f"d_{key}")
        self._check_no_recursion(defines)
        lines += [self._rename(declaration) for declaration in by_kind["rename"]]
        for declaration in by_kind["fact"]:
            lines += self._fact(declaration)
        for declaration in by_kind["rule"]:
            lines += self._rule(declaration, [])
        return lines

    def _options(self) -> list[Option]:
        """Those that can be set. One of a built-in set keeps its default if the user has another of that name."""
        options = {key: self._option(each) for (kind, key), each in self.declarations.items() if kind == "option"}
        settable = {option.name: option for key, option in options.items() if key == option.name}
        settable |= {option.name: option for key, option in options.items() if key != option.name}
        for key, option in options.items():
            is_settable = settable[option.name] is option
            self.globals.options[key] = f"o_{option.name}" if is_settable else repr(option_value(option.default))
        return list(settable.values())

    def _option(self, declaration: Declaration) -> Option:
        settings = {setting.kind: setting for setting in declaration.node.parts[1]}
        values = tuple(value.text for value in settings["values"].parts) if "values" in settings else ()
        default = settings["default"].parts[0] if "default" in settings else None
        text = default and (parse_string(default.text) if default.kind == "text" else default.text)
        is_none = default is not None and default.text == "none" and "none" not in values
        if default and values and text not in values and not is_none:
            help = suggestion(text or "", values, "they are")
            raise declaration.source.error(
                "the default is not among the option's values", default.at, len(default.text), help
            )
        if "release" in settings and not (values and set(values) <= set(map(str, range(16, 25)))):
            message = "a `release` option has `values`, each from 16 to 24"
            raise declaration.source.error(message, settings["release"].at, len("release"))
        return Option(
            declaration.name.text,
            _doc(declaration.node.parts[1]),
            values,
            None if is_none else text,
            default is None,
            self.origin if "release" in settings else "",
        )

    def _condition(self, conditions: Conditions) -> str:
        scopes = [(Scope(source, self.globals, "an option", has_site=False), when) for source, when in conditions]
        return " and ".join(scope.compile(when.parts[0]) for scope, when in scopes)

    def _when(self, conditions: list[str]) -> str:
        holds = " and ".join(condition for condition in conditions if condition)
        return f"lambda site=Budget(), view=NO_VIEW: {holds}" if holds else "None"

    def _define(self, declaration: Declaration, key: str, function: str) -> list[Line]:
        name, body, source = declaration.name, declaration.node.parts[2], declaration.source
        parameters = _parameters(declaration)
        if len(parameters or ()) != len(self.globals.defines[key] or ()):
            raise source.error("an override takes as many parameters as this", name.at, len(name.text))
        scope = Scope(source, self.globals, f"the parameters of `{name.text}`")
        variables = ", ".join(["site", "view", *(scope.bind(parameter) for parameter in parameters or ())])
        if body.kind == "snippet":
            value = f"Ops({Templates().ops(read_snippet(source, body), scope)})"
        elif body.kind == "valued":
            self._adding_ops.add(key)
            value = _valued(body, scope, [repr(key), *(each.code for each in scope.variables.values())])
        else:
            value = scope.compile(body)
        self._calls.setdefault(key, set()).update(scope.calls)
        lines, earlier = with_frame([Line(f"return {value}", source.place(name.at))], scope), []
        if not scope.calls.isdisjoint(self.globals.defines):
            lines.insert(0, Line("site.loop((0,))", source.place(name.at)))
        if declaration.otherwise:
            fallback = f"d{next(self.globals.numbers)}"
            earlier = self._define(declaration.otherwise, key, fallback)
            lines.insert(0, Line(f"if not ({self._condition(declaration.conditions)}): return {fallback}({variables})"))
        return [*earlier, Line(f"def {function}({variables}):"), *indented(lines)]

    def _reached(self, calls: set[str]) -> set[str]:
        reached, pending = set(), list(calls)
        while pending:
            name = pending.pop()
            if name not in reached:
                reached.add(name)
                pending += self._calls.get(name, ())
        return reached

    def _check_no_recursion(self, defines: dict[str, Declaration]) -> None:
        for key, declaration in defines.items():
            name = declaration.name
            if key in self._reached(self._calls[key]):
                help = "use a comprehension, or a function from a plugin"
                raise declaration.source.error(f"`{name.text}` calls itself", name.at, len(name.text), help)

    def _fact(self, declaration: Declaration) -> list[Line]:
        """The first whose condition holds counts."""
        _, direction, last = declaration.node.parts
        when = self._when([self._condition(declaration.conditions)]) if declaration.otherwise else "None"
        fields = f"{declaration.key[1]!r}, {direction == 'backward'}, {last == 'last'}, {when}, {direction == 'linked'}"
        line = Line(f"FACTS += [Fact({fields})]")
        return [line, *(self._fact(declaration.otherwise) if declaration.otherwise else ())]

    def _rename(self, declaration: Declaration) -> Line:
        old, new, _ = declaration.node.parts
        fault = ""
        if old.text.endswith("*") != new.text.endswith("*"):
            fault = "either both names end in `*` or neither does"
        elif new.text == old.text or (old.text.endswith("*") and new.text.startswith(old.text[:-1])):
            fault = "the new name would be renamed again"
        if fault:
            raise declaration.source.error(fault, new.at, len(new.text))
        when = self._when([self._condition(_conditions(declaration))])
        spares_data = is_built_in(declaration.source.path)
        return Line(f"RENAMES += [Rename({old.text!r}, {new.text!r}, {self.origin!r}, {when}, {spares_data})]")

    def _rule(self, declaration: Declaration, overridden_unless: list[str]) -> list[Line]:
        kind, name, clauses = declaration.node.parts
        scope = Scope(declaration.source, self.globals, f"rule `{name.text}`")
        scope.is_migration = kind == "migration"
        if not scope.is_migration and (current := next((each for each in clauses if each.kind == "current"), None)):
            raise declaration.source.error("`current` belongs in a migration", current.at, len("current"))
        body = Body(clauses, scope, name.at)
        reached = self._reached(scope.calls)
        adds_ops = not reached.isdisjoint(self._adding_ops)
        migration = body.migration(clauses, adds_ops=adds_ops) if scope.is_migration and not body.infers else None
        condition = self._condition(_conditions(declaration))
        when = self._when([condition, *overridden_unless])
        called = [self.globals.used[each] for each in reached if each in self.globals.used]
        values = {
            "name": name.text,
            "kind": kind,
            "doc": _doc(clauses),
            "origin": self.origin,
            "holes": tuple(body.alternatives.holes),
            "edits": body.edits,
            "is_verifier": not body.edits and not body.infers and not any(each.reads_reasons for each in called),
            "only": body.only,
            "erases_aliases": any(clause.kind == "erase-aliases" for clause in clauses),
            "stage": declaration.stage,
            "infers": body.infers,
        }
        code = f"searchers={body.alternatives.name}, body={body.function}, migration={migration}, when={when}"
        rule = f"Rule({code}, {', '.join(f'{field}={value!r}' for field, value in values.items())})"
        lines = [*body.constants, *body.lines, Line(f"RULES += [{rule}]")]
        if declaration.otherwise:
            lines += self._rule(declaration.otherwise, [*overridden_unless, f"not ({condition})"])
        return lines


def _valued(body: Node, scope: Scope, call: list[str]) -> str:
    """The code for `-> %x named STEM { OPS }`."""
    result, named, snippet = body.parts
    name, pieces = result.text[1:], read_snippet(scope.source, snippet)
    # A name that a call gives may be written by another define.
    if name in scope.variables or not (defines_value(pieces, name) or named.kind == "call"):
        help = f"end the template with `%{name} = ...`, and give no parameter that name"
        raise scope.source.error(f"no op here defines `{result.text}`", result.at, len(result.text), help)
    stem = repr(name) if named.kind == "absent" else scope.compile(named)
    return f"site.defined(({', '.join(call)},), {stem}, lambda {scope.bind(name)}: {Templates().ops(pieces, scope)})"


def _conditions(declaration: Declaration) -> Conditions:
    node = declaration.node
    own = node.parts[2] if node.kind == "rule" else node.parts[2:] if node.kind == "rename" else ()
    return (*declaration.conditions, *((declaration.source, each) for each in own if each.kind == "when"))


def _parameters(declaration: Declaration) -> list[str] | None:
    parameters = declaration.node.parts[1]
    return [parameter.text for parameter in parameters] if isinstance(parameters, list) else None
