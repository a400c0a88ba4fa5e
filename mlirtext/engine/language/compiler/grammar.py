"""The grammar of rule files. The MLIR between braces is only delimited here; `snippets` reads it."""

import re
from collections.abc import Callable
from typing import Any

import pyparsing as pp

from ....dialects.reading import KEYWORDS, read_statement
from ....syntax.diagnostics import Unreadable
from ....syntax.lexicon import COMMENT, STRING
from ....syntax.regex import regex
from ...errors import suggestion
from .source import Node, Source

DECLARATIONS = ("rule", "migration", "rename", "option", "define", "fact", "stage", "use", "override", "pure", "doc")
CLAUSES = (
    *("doc", "when", "match", "current", "let", "where", "inside", "producer", "rewrite", "replace", "erase"),
    *("set", "insert", "each", "retype", "only", "forward", "infer", "for", "if", "redirect", "error", "warning"),
    *("symbol", "collect"),
)
_RESERVED = "and|or|not|in|if|else|for|true|false|none|with|let|where|match|rewrite|rule|migration|define"
_starts_statement = regex(rf"(?:{'|'.join(KEYWORDS)})(?![\w-])").match
_brace_or_text = regex(rf"{STRING}|{COMMENT}|[{{}}]")


def closing_brace(text: str, opening: int) -> int:
    """The offset of the `}` for the `{` at `opening`, or -1."""
    depth = 0
    for found in _brace_or_text.finditer(text, opening):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if depth == 0:
            return found.start()
    return -1


class _Braces(pp.Token):
    def parseImpl(self, instring: str, loc: int, do_actions: bool = True) -> tuple[int, Any]:
        if not instring.startswith("{", loc):
            raise pp.ParseException(instring, loc, "Expected `{`", self)
        end = closing_brace(instring, loc)
        if end < 0:
            raise pp.ParseFatalException(instring, loc, "this `{` is never closed", self)
        return end + 1, Node("snippet", loc + 1, end)


class _Statement(pp.Token):
    """A declaration of an op, or of another part of a dialect."""

    def parseImpl(self, instring: str, loc: int, do_actions: bool = True) -> tuple[int, Any]:
        if not _starts_statement(instring, loc):
            raise pp.ParseException(instring, loc, "Expected a declaration", self)
        try:
            statement, end = read_statement(instring, loc)
        except Unreadable as error:
            raise pp.ParseFatalException(instring, error.offset, error.message.partition(", found")[0], self) from None
        return end, Node("statement", loc, statement, end)


def _forward(name: str) -> pp.Forward:
    forward = pp.Forward()
    forward.set_name(name)
    return forward


def _word(text: str) -> pp.ParserElement:
    return pp.Regex(rf"{text}(?![\w-])").set_name(f"`{text}`").suppress()


def _mark(text: str) -> pp.ParserElement:
    return pp.Literal(text).set_name(f"`{text}`").suppress()


def _start(text: str, offset: int) -> int:
    found = re.compile(rf"(?:\s+|{COMMENT})*").match(text, offset)
    return found.end() if found else offset


def _node(kind: str, element: pp.ParserElement) -> pp.ParserElement:
    def build(text: str, offset: int, tokens: pp.ParseResults) -> Node:
        return Node(kind, _start(text, offset), *tokens.as_list())

    return element.copy().add_parse_action(build)


def _maybe(element: pp.ParserElement) -> pp.ParserElement:
    return pp.Opt(element, default=Node("absent", 0))


def _listed(element: pp.ParserElement) -> pp.ParserElement:
    return pp.Group(pp.Opt(pp.DelimitedList(element, allow_trailing_delim=True)))


def _left(operand: pp.ParserElement, operator: str) -> pp.ParserElement:
    def fold(tokens: pp.ParseResults) -> Node:
        left: Node = tokens[0]
        for sign, right in zip(tokens[1::2], tokens[2::2], strict=True):
            left = Node("binary", left.at, " ".join(sign.split()), left, right)
        return left

    return (operand + pp.ZeroOrMore(pp.Regex(operator) - operand)).set_parse_action(fold).set_name("an expression")


def _unknown(kind: str) -> pp.ParserElement:
    """Fails on any word, with the kind of word that was expected as its message."""

    def refuse(text: str, offset: int, _: pp.ParseResults) -> None:
        raise pp.ParseFatalException(text, _start(text, offset), kind)

    return pp.Regex(r"[^\s}]").set_parse_action(refuse)


def _expressions() -> tuple[pp.ParserElement, pp.ParserElement, pp.ParserElement, pp.ParserElement]:
    expression, disjunction, negation, signed = (_forward("an expression") for _ in range(4))
    name = _node("name", pp.Regex(rf"(?!(?:{_RESERVED})\b)[A-Za-z_]\w*")).set_name("a name")
    sigil_name = _node("sigil", pp.Regex(r"%\w+(?:#\d+)?(?:\.\.\.)?|\$[A-Za-z_]\w*(?:\.\.\.)?"))
    targets = pp.Group(pp.DelimitedList(name))
    loop = _node("loop", targets - _word("in") - disjunction + _maybe(_word("if") - disjunction))
    comprehension = pp.OneOrMore(_word("for") - loop)

    def listing(text: str, offset: int, tokens: pp.ParseResults) -> Node:
        members, loops = tokens.as_list()
        if loops and len(members) != 1:
            raise pp.ParseFatalException(text, loops[0].at, "`for` follows exactly one expression")
        return Node("comprehension" if loops else "list", _start(text, offset), members, loops)

    atom = (
        _node("integer", pp.Regex(r"0x[0-9A-Fa-f]{1,64}\b|[0-9]{1,64}\b"))
        | _node("string", pp.Regex(r'"(?>(?:\$\$|\$\{(?:[^}"\n]|"[^"\n]*")*\}|[^"\\\n]|\\.)*)"'))
        | _node("constant", pp.Regex(r"(?:true|false|none)\b"))
        | _node("call", name + _mark("(") - _listed(expression) - _mark(")"))
        | name
        | sigil_name
        | (_mark("[") - _listed(expression) + pp.Group(pp.Opt(comprehension)) - _mark("]")).set_parse_action(listing)
        | _mark("(") - expression - _mark(")")
    ).set_name("an expression")
    subscript = _mark("[") - _maybe(expression) + pp.Opt(pp.Literal(":") + _maybe(expression)) - _mark("]")
    suffix = _node("field", pp.Regex(r"\.(?!\.)").suppress() - name) | _node("subscript", subscript)

    def attach(tokens: pp.ParseResults) -> Node:
        node: Node = tokens[0]
        for each in tokens[1:]:
            node = Node(each.kind, node.at, node, *each.parts)
        return node

    signed <<= (
        _node("negative", _mark("-") + signed) | (atom + pp.ZeroOrMore(suffix)).set_parse_action(attach)
    ).set_name("an expression")
    total = _left(_left(signed, r"[*%]|/(?!/)"), r"\+|-(?!>)")
    comparison = _left(total, r"[=!<>]=|[<>]|in\b|not\s+in\b")
    negation <<= (_node("not", _word("not") + negation) | comparison).set_name("an expression")
    disjunction <<= _left(_left(negation, r"and\b"), r"or\b")

    def choose(tokens: pp.ParseResults) -> Node:
        return tokens[0] if len(tokens) == 1 else Node("choice", tokens[0].at, *tokens)

    choice = disjunction + pp.Opt(_word("if") + disjunction + _word("else") - expression)
    expression <<= choice.set_parse_action(choose).set_name("an expression")
    return expression, loop, name, sigil_name


def _with_end(expression: pp.ParserElement) -> pp.ParserElement:
    return expression + pp.Empty().set_parse_action(lambda _, offset, __: [offset])


def _declarations(
    expression: pp.ParserElement, loop: pp.ParserElement, name: pp.ParserElement, sigil: pp.ParserElement
) -> pp.ParserElement:
    snippet = _Braces().set_name("`{`")
    text = _node("text", pp.Regex(STRING)).set_name("a string")
    title = _node("name", pp.Regex(r"[A-Za-z_][\w-]*")).set_name("a name")
    hole = (name | sigil).set_name("the name of a hole")
    op_name = _node("name", pp.Regex(r"[#!]?[A-Za-z_][\w$.]*\*?")).set_name("the name of an op, type or attribute")
    choice = _node("name", pp.Regex(r"[\w.+-]+")).set_name("a value")
    doc = _node("doc", _word("doc") - pp.OneOrMore(text))
    when = _node("when", _word("when") - expression)

    patterns = pp.DelimitedList(snippet, _word("or"))
    body = _forward("`{`")
    branch = _forward("`if`")
    otherwise = pp.Opt(_word("else") - (pp.Group(branch) | body).set_name("`if` or `{`"))
    branch <<= _node("if", _word("if") - expression - body + otherwise)
    clause = (
        doc
        | when
        | _node("match", _word("match") - _maybe(pp.Keyword("part")) - snippet)
        | _node("current", _word("current") - snippet)
        | _node("let", _word("let") - pp.Group(pp.DelimitedList(name)) - _mark("=") - expression)
        | _node("where", _word("where") - _with_end(expression) + _maybe(_word("else") - expression))
        | _node("inside", _maybe(pp.Keyword("not")) + _word("inside") - patterns)
        | _node("producer", _word("producer") - expression - pp.Group(patterns) + _maybe(_word("else") - expression))
        | _node("symbol", _word("symbol") - expression - pp.Group(patterns) + _maybe(_word("else") - expression))
        | _node("collect", _word("collect") - _word("in") - hole - pp.Group(patterns))
        | _node("erase-aliases", _word("erase") + _word("unused") - _word("aliases"))
        | _node("rewrite", _word("rewrite") - snippet)
        | _node("replace", _word("replace") - expression - _word("with") - expression)
        | _node("erase", _word("erase") + _maybe(sigil))
        | _node("set", _word("set") - hole - _mark("=") - expression)
        | _node(
            "insert",
            _word("insert")
            - pp.Regex(r"before\s+parent|before|after|into").set_name("`before`, `after` or `into`")
            - _maybe(hole)
            + snippet,
        )
        | _node("guard", _word("only") + _word("if") + expression)
        | _node("only", _word("only") - pp.DelimitedList(op_name))
        | branch
        | _node("forward", _word("forward"))
        | _node("infer", _word("infer") - name - _mark("(") - expression - _mark(")") - _mark("=") - expression)
        | _node("for", _word("for") - loop - body)
        | _node(
            "redirect", _word("redirect") - expression - _word("to") - expression + _maybe(_word("as") - expression)
        )
        | _node("retype-by", _word("retype") + _word("by") - name)
        | _node("each", _word("each") - _word("in") - hole - body)
        | _node("retype", _word("retype") - expression - _word("from") - expression - _word("to") - expression)
        | _node("report", pp.Regex(r"(?:error|warning)\b") - expression)
        | _unknown("clause")
    )
    body <<= _mark("{") - pp.Group(pp.ZeroOrMore(clause)) - _mark("}")

    setting = (
        doc
        | _node("values", _word("values") - pp.DelimitedList(choice))
        | _node("default", _word("default") - (choice | text).set_name("a value"))
        | _node("release", _word("release"))
        | _unknown("setting")
    )
    stage_setting = (
        _node("once", _word("once"))
        | _node("needs", _word("needs") - text)
        | _node("disputed", _word("if") - _word("disputed") - name)
        | _node("assume", _word("assume") - name - _mark("=") - name)
        | _unknown("stage setting")
    )
    parameters = _maybe(_mark("(") - _listed(name) - _mark(")"))
    valued = _node("valued", _mark("->") - sigil.set_name("a value") + _maybe(_word("named") - expression) - snippet)
    overridable = (
        _node("rule", pp.Regex(r"(?:rule|migration)(?![\w-])") - title - body)
        | _node(
            "define",
            _word("define") - name + parameters - (_mark("=") - expression | valued | snippet).set_name("`=` or `{`"),
        )
        | _node(
            "fact",
            _word("fact")
            - name
            - pp.Regex(r"(?:backward|forward|linked)\b").set_name("`backward`, `forward` or `linked`")
            + _maybe(pp.Keyword("last")),
        )
        | _node("option", _word("option") - name - _mark("{") - pp.Group(pp.ZeroOrMore(setting)) - _mark("}"))
    ).set_name("`rule`, `migration`, `define`, `fact` or `option`")
    without = pp.Group(pp.Opt(_word("without") - pp.DelimitedList(title)))
    declaration = (
        overridable
        | _node("override", _word("override") - overridable)
        | _node("rename", _word("rename") - op_name - _mark("->") - op_name + _maybe(when))
        | _node(
            "use",
            _word("use") - (text | title).set_name("a rule set or a quoted path") + without + _maybe(when),
        )
        | _node(
            "stage", _word("stage") - title + pp.Group(pp.Opt(_mark("{") - pp.ZeroOrMore(stage_setting) - _mark("}")))
        )
        | _node("pure", _word("pure") - pp.DelimitedList(op_name))
        | _Statement()
        | doc
        | _unknown("declaration")
    )
    return pp.ZeroOrMore(declaration)


_EXPRESSION, _LOOP, _NAME, _SIGIL = _expressions()
_FILE = _declarations(_EXPRESSION, _LOOP, _NAME, _SIGIL).ignore(pp.Regex(COMMENT))
_KNOWN = {
    "declaration": (*DECLARATIONS, *KEYWORDS),
    "clause": CLAUSES,
    "stage setting": ("once", "needs", "if", "assume"),
    "setting": ("doc", "values", "default"),
}


def _parser(element: pp.ParserElement) -> Callable[[Source, int, int], list[Node]]:
    # Padding keeps the offsets those of the file. A regex skips it, since pyparsing would take a step for each space.
    padded = (pp.Regex(" *").leave_whitespace().suppress() + element).parse_with_tabs()
    padded.ignoreExprs = element.ignoreExprs

    def parse(source: Source, start: int, end: int) -> list[Node]:
        try:
            return list(padded.parse_string(" " * start + source.text[start:end], parse_all=True))
        except pp.ParseBaseException as failure:
            offset = _start(source.text, failure.loc)
            found = re.compile(r"[\w-]+|\S").match(source.text, offset, end)
            word = found[0] if found else ""
            if failure.msg in _KNOWN:
                help = _HINTS.get(word) or suggestion(word, _KNOWN[failure.msg], f"a {failure.msg} starts with one of")
                raise source.error(f"`{word}` starts no {failure.msg}", offset, len(word), help) from None
            message = failure.msg.replace("Expected", "expected").replace("end of text", "nothing more")
            if message.startswith("expected"):
                message += f", found `{word}`" if word else ", found the end"
            raise source.error(message, offset, len(word), _HINTS.get(word, "")) from None
        except RecursionError:
            raise source.error("expressions are nested too deep", start) from None

    return parse


_HINTS = {
    "=": "compare with `==`",
    "'": "strings take double quotes",
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`",
}
parse_file = _parser(_FILE)
parse_expression = _parser(_EXPRESSION)
parse_loop = _parser(_LOOP)
