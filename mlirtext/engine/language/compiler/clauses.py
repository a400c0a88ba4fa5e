"""Compiles the clauses of a rule into a Python function, and checks that they make sense together."""

from dataclasses import replace
from itertools import chain

from ...errors import RuleError
from ...match.patterns import NAME, Link
from .alternatives import Alternatives, pattern_of
from .code import Line, indented, with_frame
from .conditions import names_allowed, words_asked_for
from .expressions import Scope
from .forms import new_forms
from .matching import Alternative
from .snippets import Piece, read_snippet
from .source import Node
from .templates import Templates

_EDITS = ("rewrite", "replace", "erase", "set", "insert", "each", "retype", "retype-by", "redirect")
_NEW_FORMS = {"rewrite", "erase", "replace"}
_HEADINGS = ("doc", "when", "match", "current", "only", "forward", "erase-aliases")


def _flattened(clauses: list[Node]) -> list[Node]:
    return [
        each
        for clause in clauses
        for each in (_flattened([*chain(*clause.parts[1:])]) if clause.kind in ("for", "if") else [clause])
    ]


def _op_among(names: tuple[str, ...], at: int) -> Node:
    """The clause `only if is_among(op_name(), NAMES)`."""
    op_name = Node("call", at, Node("name", at, "op_name"), [])
    listed = Node("list", at, [Node("string", at, f'"{name}"') for name in names], [])
    return Node("guard", at, Node("call", at, Node("name", at, "is_among"), [op_name, listed]))


class Body:
    """The function for a rule, or for an `each` within one. `constants` must run before `lines`."""

    def __init__(self, clauses: list[Node], scope: Scope, at: int, *, is_nested: bool = False) -> None:
        self.scope = scope
        self.source = scope.source
        self.is_nested = is_nested
        self.clauses = [clause for clause in clauses if clause.kind not in _HEADINGS]
        self.kinds = {clause.kind for clause in _flattened(self.clauses)}
        self.only = tuple(name.text for clause in clauses if clause.kind == "only" for name in clause.parts)
        facts = {scope.fact(clause.parts[0]) for clause in _flattened(self.clauses) if clause.kind == "infer"}
        is_forward = any(clause.kind == "forward" for clause in clauses)
        self.infers = next(((fact, is_forward or not scope.globals.facts[fact]) for fact in facts), None)
        if len(facts) > 1 or (facts and self.edits):
            raise self.source.error("a rule that infers has one fact, and changes nothing", at, 1, "split it in two")
        self.function = f"r{next(scope.globals.numbers)}"
        self.constants: list[Line] = []
        matches = [clause for clause in clauses if clause.kind == "match"]
        self._check_shape(clauses, matches, at)
        self.alternatives = Alternatives(scope, [(match.parts[1], match.parts[0] == "part") for match in matches])
        compiled = self.alternatives.compiled
        self.is_part = compiled[0].is_part
        first, holders = self.clauses[0], self.only if self.is_part else ()
        if holders:
            # A part is looked for in all ops, so for one `only` is a condition.
            self.clauses.insert(0, _op_among(self.only, matches[-1].at))
            self.only = ()
        if scope.is_migration and any(each.root.fragment.parts is not None for each in compiled):
            help = "match the old text as it is written, or make this a `rule`"
            raise self.source.error("a migration is about spelling, so it cannot match with `op`", at, 1, help)
        self.templates = Templates(
            results={name for each in compiled for name in each.results},
            root_holes={name for each in compiled for name in each.root_holes},
            root_names={each.root.fragment.elements[0].text for each in compiled}
            | {each.root.fragment.name or "" for each in compiled},
        )
        parameters, self.known = self.alternatives.bind(scope, is_root=True)
        lines = [line for clause in self.clauses for line in self._clause(clause)]
        is_only_replaced = "replace" in self.kinds and not self.kinds & {"rewrite", "set", "each", "retype"}
        if is_only_replaced and self._replaces_root():
            lines.append(Line("site.rewrite([])"))
        lines = with_frame(lines, scope)
        # If a migration changes the form, a directive that hides the word is still worth a warning.
        holes = () if scope.is_migration and self.kinds & _NEW_FORMS else self.alternatives.holes
        for each in compiled:
            each.choices = words_asked_for(first, holes, scope) or tuple([name.removesuffix("*") for name in holders])
            each.links = [link._replace(names=names_allowed(self.clauses[0], _name_hole(link))) for link in each.links]
        self.lines = [
            Line(f"def {self.function}(site, {parameters}):"),
            *indented([Line("view = site.view"), *lines]),
        ]
        self.constants += [*map(Line, self.templates.constants), self.alternatives.constant(self.templates)]

    @property
    def edits(self) -> bool:
        return bool(self.kinds & set(_EDITS))

    def migration(self, clauses: list[Node], *, adds_ops: bool) -> str:
        """The code for what tells a mention that was left from one in the new form."""
        source, compiled = self.source, self.alternatives.compiled
        stated = [pattern_of(self.scope, clause.parts[0]) for clause in clauses if clause.kind == "current"]
        forms = [Alternative(source, pieces, is_part=self.is_part) for pieces in stated]
        forms += new_forms(source, self._written_forms(), is_part=self.is_part)
        if not self.kinds & _NEW_FORMS:
            forms += compiled
        written = {
            word for form in forms for word in (form.root.fragment.name, *(form.literals if self.is_part else ()))
        }
        # The shortest words are not among the literals.
        written.update(each.text for form in forms if self.is_part for each in form.root.fragment.elements)
        retired = sorted({name for each in compiled if (name := each.root.fragment.name) and name not in written})
        is_local = not adds_ops and all(not each.links and not each.opens_regions for each in compiled)
        is_local &= not self.kinds & {
            "replace",
            "insert",
            "each",
            "retype",
            "retype-by",
            "redirect",
            "inside",
            "producer",
            "symbol",
            "collect",
        }
        return (
            f"Migration({tuple(form.root.fragment for form in forms)!r}, {tuple(retired)!r}, {is_local}, {len(stated)})"
        )

    def _written_forms(self) -> list[list[Piece]]:
        """What the templates write, with `${op_name()}` spelt out for each name that the patterns have."""
        names = dict.fromkeys(name for each in self.alternatives.compiled if (name := each.root.fragment.name))
        forms = []
        for first, *rest in self.templates.written:
            is_call = first.node is not None and first.node.kind == "call"
            called = self.scope.globals.used.get(first.node.parts[0].text) if first.node and is_call else None
            is_own_name = called is not None and called.gives_op_name
            heads = [replace(first, kind="word", text=name, node=None) for name in names] if is_own_name else [first]
            forms += [[head, *rest] for head in heads]
        return forms

    def _replaces_root(self) -> bool:
        """Whether a `replace` is about the root's results, and so leaves the root nothing to do."""
        names = [clause.parts[0] for clause in self.clauses if clause.kind == "replace"]
        plain = [name.text.lstrip("%$").removesuffix("...") for name in names if name.kind in ("name", "sigil")]
        return len(plain) < len(names) or bool(self.templates.results.intersection(plain))

    def _fail(self, clause: Node, message: str, help: str = "") -> RuleError:
        length = len(self.source.text[clause.at :].split(maxsplit=1)[0])
        return self.source.error(message, clause.at, length, help)

    def _check_shape(self, clauses: list[Node], matches: list[Node], at: int) -> None:
        if not matches:
            raise self.source.error("this rule has no `match`", at, 1, "start it with `match { ... }`")
        if self.clauses and self.clauses[0].at < matches[-1].at:
            raise self._fail(matches[-1], "`match` comes before the other clauses", "all alternatives share them")
        if not self.edits and not self.kinds & {"report", "infer"}:
            help = "end it with `rewrite`, `replace`, `erase`, `set`, `insert`, `infer`, `error` or `warning`"
            raise self.source.error("this rule does nothing", at, 1, help)
        is_part = [match.parts[0] == "part" for match in matches]
        if any(is_part) and (self.is_nested or not all(is_part)):
            raise self._fail(matches[is_part.index(True)], "`match part` cannot stand beside or inside a match of ops")
        for clause in self.clauses if is_part[0] else ():
            if clause.kind in (
                "replace",
                "insert",
                "each",
                "retype",
                "retype-by",
                "redirect",
                "infer",
                "producer",
                "collect",
            ):
                raise self._fail(clause, f"`{clause.kind}` needs a whole op, and this rule matches a part")
        whole = [c for c in self.clauses if c.kind == "rewrite" or (c.kind == "erase" and c.parts[0].kind == "absent")]
        if len(whole) > 1 or (whole and "set" in self.kinds):
            help = (
                "choose between texts with `$if`"
                if len(whole) > 1
                else "compute the value with `let`, and write it in the template"
            )
            raise self._fail(whole[-1], "the matched op is changed twice", help)

    def _clause(self, clause: Node) -> list[Line]:
        place, scope, parts = self.source.place(clause.at), self.scope, clause.parts
        match clause.kind:
            case "let":
                value = scope.compile(parts[1])
                if len(parts[0]) == 1:
                    value = scope.lazily(value)
                elif parts[1].kind != "list" or len(parts[1].parts[0]) != len(parts[0]):
                    value = f"unpacked({value}, {len(parts[0])})"
                known = scope.kind_of(parts[1]) if len(parts[0]) == 1 else None
                for name in parts[0]:
                    if name.text in scope.variables and name.text != "_":
                        raise self.source.error(
                            f"`{name.text}` is already bound", name.at, len(name.text), "choose another name"
                        )
                code = f"{', '.join(scope.bind(name.text, kind=known) for name in parts[0])} = {value}"
            case "where":
                written = " ".join(self.source.text[parts[0].at : parts[1]].split("\n")[0].split(" //")[0].split())
                reason = (
                    repr(f"`{written}` does not hold")
                    if parts[2].kind == "absent"
                    else f"interpolated(view, {scope.compile(parts[2])})"
                )
                if scope.is_migration and parts[2].kind != "absent":
                    reason = f"Objection({reason})"
                code = f"if not {scope.compile(parts[0])}: return {reason}"
            case "guard":
                reason = 'Objection("")' if scope.is_migration else '""'
                code = f"if not {scope.compile(parts[0])}: return {reason}"
            case "inside":
                return [Line(code, place) for code in self._inside(clause)]
            case "producer" | "symbol":
                return [Line(code, place) for code in self._definition(clause)]
            case "collect":
                code = self._collect(clause)
            case "for" | "if":
                return self._block(clause, place)
            case "infer":
                code = f"site.infer({scope.compile(parts[1])}, {scope.compile(parts[2])})"
            case "redirect":
                new_type = None if parts[2].kind == "absent" else scope.compile(parts[2])
                code = f"site.redirect(number(view, {scope.compile(parts[0])}), {scope.compile(parts[1])}, {new_type})"
            case "retype-by":
                code = f"site.retype_by({scope.fact(parts[0], may_be_linked=False)!r})"
            case kind if kind in _HEADINGS:
                raise self._fail(clause, f"`{kind}` belongs at the top of a rule")
            case "each":
                return self._each(clause, place)
            case "rewrite":
                pieces = read_snippet(self.source, parts[0])
                text = (
                    self.templates.part(pieces, scope)
                    if self.is_part
                    else self.templates.ops(pieces, scope, has_main_op=True)
                )
                code = f"site.rewrite({text})"
            case "insert":
                code = self._insert(clause)
            case "replace":
                code = f"site.replace({scope.compile(parts[0])}, {scope.compile(parts[1])})"
            case "erase":
                code = "site.rewrite([])" if parts[0].kind == "absent" else f"site.erase({scope.compile(parts[0])})"
            case "set":
                code = f"site.set({self._root_hole(parts[0])}, {scope.compile(parts[1])})"
            case "retype":
                code = f"site.retype({', '.join(map(scope.compile, parts))})"
            case _:
                code = f"site.report({parts[0]!r}, {scope.compile(parts[1])})"
        return [Line(code, place)]

    def _block(self, clause: Node, place: str) -> list[Line]:
        """What is bound inside a `for` or an `if` is known after it only if every branch binds it."""
        outer = self.scope
        self.scope = outer.inner()
        if clause.kind == "if":
            head, condition = f"if {outer.compile(clause.parts[0])}", ""
        else:
            head, condition = self.scope.loop_parts(clause.parts[0], numbered=True)
        guard = [Line(f"if not {condition}: continue", place)] * bool(condition)
        inner = [line for each in clause.parts[1] for line in self._clause(each)]
        bound, self.scope = self.scope.variables, outer.inner()
        otherwise = [line for each in chain(*clause.parts[2:]) for line in self._clause(each)]
        for name, variable in self.scope.variables.items():
            if name in bound and name not in outer.variables:
                joined = outer.bind(name)
                inner.append(Line(f"{joined} = {bound[name].code}"))
                otherwise.append(Line(f"{joined} = {variable.code}"))
        self.scope = outer
        lines = [Line(f"{head}:", place), *indented([*guard, *inner, Line("pass")])]
        return lines + [Line("else:"), *indented(otherwise)] if otherwise else lines

    def _insert(self, clause: Node) -> str:
        side = "_".join(clause.parts[0].split())
        value = clause.parts[1]
        if side == "into" and value.kind == "absent":
            raise self._fail(clause, "`insert into` needs the hole of a region", "write `insert into body { ... }`")
        if value.kind != "absent" and side not in ("after", "into"):
            raise self._fail(clause, "only `insert after` takes a value")
        ops = self.templates.ops(read_snippet(self.source, clause.parts[2]), self.scope)
        if side == "into":
            if "rewrite" in self.kinds:
                raise self._fail(clause, "`insert into` cannot go with `rewrite`", "use `set`, or a second rule")
            return f"site.insert_into({self._root_hole(value)}, {ops})"
        if value.kind == "absent":
            return f"site.insert_{side}({ops})"
        return f"site.insert_after_value({self.scope.compile(value)}, {ops})"

    def _root_hole(self, node: Node) -> int:
        name = node.text.lstrip("%$").removesuffix("...")
        self.scope.compile(node)
        hole = self.scope.variables[name].hole if name in self.scope.variables else None
        if hole is None or not any(name in each.root_holes for each in self.alternatives.compiled):
            raise self.source.error(f"`{name}` is not a hole of the matched op", node.at, len(node.text))
        return hole

    def _inside(self, clause: Node) -> list[str]:
        negation, *snippets = clause.parts
        alternatives = Alternatives(self.scope, [(snippet, False) for snippet in snippets])
        self.constants.append(alternatives.constant())
        names = alternatives.op_names
        if negation == "not":
            _, known = alternatives.bind(self.scope.inner(), is_root=False)
            return [f"if site.inside({alternatives.name}, {known}): return {f'it is inside a matching {names}'!r}"]
        variables, known = alternatives.bind(self.scope, is_root=False)
        return [
            f"found = site.inside({alternatives.name}, {known})",
            f"if not found: return {f'it is not inside a matching {names}'!r}",
            f"[{variables}] = found",
        ]

    def _collect(self, clause: Node) -> str:
        region = self.scope.compile(clause.parts[0])
        alternatives = Alternatives(self.scope, [(snippet, False) for snippet in clause.parts[1]])
        self.constants.append(alternatives.constant())
        new = [name for name in alternatives.holes if name not in self.scope.variables]
        variables, known = alternatives.bind(self.scope, is_root=False)
        self.scope.variables |= {name: self.scope.variables[name]._replace(is_list=True) for name in new}
        return f"[{variables}] = site.collect({region}, {alternatives.name}, {known}, {len(alternatives.holes)})"

    def _definition(self, clause: Node) -> list[str]:
        """The op that defines a value, or a symbol."""
        value, snippets, given_reason = clause.parts
        alternatives = Alternatives(self.scope, [(snippet, False) for snippet in snippets])
        self.constants.append(alternatives.constant())
        code, reason = self.scope.compile(value), repr(f"a value does not come from a matching {alternatives.op_names}")
        if clause.kind == "symbol":
            reason = f"interpolated(view, '`', {code}, {f'` is not the name of a matching {alternatives.op_names}'!r})"
        if given_reason.kind != "absent":
            reason = f"interpolated(view, {self.scope.compile(given_reason)})"
        variables, known = alternatives.bind(self.scope, is_root=False)
        return [
            f"found = site.{clause.kind}({code}, {alternatives.name}, {known})",
            f"if found is None: return {reason}",
            f"[{variables}] = found",
        ]

    def _each(self, clause: Node, place: str) -> list[Line]:
        hole = self._root_hole(clause.parts[0])
        region = self.scope.compile(clause.parts[0])
        scope = self.scope.inner()
        # The numbers of holes refer to the nested pattern from here on.
        scope.variables = {name: variable._replace(hole=None) for name, variable in scope.variables.items()}
        scope.identity = (f"frame{next(scope.globals.numbers)}_",)
        nested = Body(clause.parts[1], scope, clause.at, is_nested=True)
        self.constants += nested.constants
        detach = "rewrite" in self.kinds
        arguments = f"{hole}, {nested.alternatives.name}, {nested.known}, {nested.function}, {detach}"
        call = f"{region} = each_in(site, {arguments})"
        return [*nested.lines, Line(call, place)]


def _name_hole(link: Link) -> str:
    """The hole that takes the name of a linked op, if one does."""
    return next((each.text for each in link.op.fragment.elements if each.kind == NAME), "")
