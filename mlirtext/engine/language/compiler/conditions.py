"""Finds words that a rule's first condition asks for, so that a text without any of them need not be read."""

from collections.abc import Collection

from ....syntax.attributes import parse_string
from ....syntax.regex import regex
from ...ir.payloads import may_overlap_a_payload
from .expressions import Scope
from .source import Node

# A word has one spelling, which a number, a type or a dictionary need not have.
_is_quoted_word = regex(r'"[A-Za-z_][\w.]*+"').fullmatch


def words_asked_for(clause: Node, holes: Collection[str], scope: Scope) -> tuple[str, ...]:
    """For `only if kind in ["min", "max"]`, those two. A rule that gives a reason must be run to give it."""
    has_no_reason = clause.kind == "where" and clause.parts[2].kind == "string" and clause.parts[2].text == '""'
    words = _needed(clause.parts[0], holes, scope) if clause.kind == "guard" or has_no_reason else ()
    # The text that is searched lacks its payloads.
    return () if any(map(may_overlap_a_payload, words)) else words


def names_allowed(clause: Node, hole: str) -> tuple[str, ...]:
    """For `only if hole in ["a.b", "a.c"]`, those two."""
    test = clause.parts[0] if clause.kind == "guard" else None
    if test is None or test.kind != "binary" or test.parts[0] != "in":
        return ()
    _, left, right = test.parts
    return _words(right.parts[0]) if (left.kind, left.text, right.kind) == ("name", hole, "list") else ()


def _needed(node: Node, holes: Collection[str], scope: Scope) -> tuple[str, ...]:
    """Words one of which is in the text if the expression is true, or none if that cannot be told."""

    def is_hole(each: Node) -> bool:
        return each.kind == "name" and each.text in holes

    known = scope.globals
    if node.kind == "call" and (key := scope.define_key(node.parts[0].text)) in known.bodies:
        body, source = known.bodies[key]
        pairs = zip(known.defines[key] or (), node.parts[1], strict=False)
        given_holes = [parameter for parameter, given in pairs if is_hole(given)]
        return () if node.parts[0].text in known.facts else _needed(body, given_holes, Scope(source, known, ""))
    if node.kind == "call" and scope.calls_built_in(node.parts[0].text, "chunk_has"):
        texts = node.parts[1]
        are_plain = all(each.kind == "string" and "$" not in each.text for each in texts)
        return tuple([parse_string(each.text) for each in texts]) if are_plain else ()
    if node.kind != "binary":
        return ()
    sign, left, right = node.parts
    if sign in ("and", "or"):
        first, second = (_needed(side, holes, scope) for side in (left, right))
        return first if sign == "and" else first + second if first and second else ()
    if sign in ("in", "==") and is_hole(right):
        return _words([left])
    if sign == "in" and is_hole(left) and right.kind == "list":
        return _words(right.parts[0])
    return _words([right]) if sign == "==" and is_hole(left) else ()


def _words(nodes: list[Node]) -> tuple[str, ...]:
    are_words = all(each.kind == "string" and _is_quoted_word(each.text) for each in nodes)
    return tuple([each.text[1:-1] for each in nodes]) if are_words else ()
