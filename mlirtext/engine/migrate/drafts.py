"""Runs a migration on the text of a comment, as if that were IR."""

from functools import lru_cache
from typing import Any

from ...syntax.lexicon import CLOSER_OF, DOTTED, OPAQUE, WILDCARD
from ...syntax.regex import regex
from ...syntax.skeleton import read_chunk
from ...syntax.tokens import end_of, items, split_items
from ...syntax.tree import Chunk
from ..errors import Decline, Objection, Undecided
from ..ir.module import Module
from ..ir.nodes import Op
from ..ir.subject import Subject
from ..ir.view import View
from ..match import patterns
from ..match.search import Match, first_match
from ..rewrite.change import Change
from ..rewrite.context import Context
from ..rewrite.site import Site
from ..rewrite.spelling import Partial
from .completion import levels_at, results_length
from .recognition import Forms
from .sketch import BREAK, CUT, LONG_VARIABLE, may_have_closed

_NEEDS_IR = "the migration needs the IR around it"
_long_variable = regex(LONG_VARIABLE)
_op_names = regex(rf'(?:\A|\A[^(<\[{{]*?=)\s*+"?+({DOTTED})(?!"?\s*+=)').findall
_keys = regex(r",\s*+([\w.]++)\s*+=").findall


class Reported(Decline):
    """The rule itself has a warning, an error or an objection for this text."""


class _Unsized(Partial):
    """A list with a line break in it. The members shown are known, but a `-SAME` line may pass over others."""

    __slots__ = ()

    def __iter__(self) -> Any:
        return tuple.__iter__(self)


class _ShownOp:
    """The op that a comment shows around a part. It is its own form, of which only the name is known."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.form = self

    def __getattr__(self, _: str) -> Any:
        raise Decline(_NEEDS_IR)


class _SiteInComment(Site):
    """That of a part. `before` is the comment's text up to it."""

    before = ""

    @property
    def op(self) -> Any:
        names = _op_names(self.before)
        if not names:
            raise Decline("the comment does not show which op this is in")
        return _ShownOp(names[0])


def draft_op(forms: Forms, results: str, op: str) -> str:
    """What becomes of `op`, which starts at its name. `results` is what the comment has before that, if anything."""
    if not forms.is_local:
        raise Decline(_NEEDS_IR)
    wanted = [
        each
        for each in forms.old.elements[: results_length(forms.old)]
        if each.kind in (patterns.VALUE, patterns.VALUES)
    ]
    # Results that the comment does not spell as values have stand-ins while the rule runs.
    stand_ins = ", ".join(f"%{OPAQUE}r{number}_" for number in range(len(wanted))) + " = " * bool(wanted)
    head = results if wanted and results.startswith("%") else stand_ins
    chunk = read_chunk(head + op, 0, len(head + op))
    if len(chunk.body.ops) != 1:
        raise Undecided
    module, source = Module(chunk), chunk.ops[0]
    root = module.op_for(source)
    view = View(module, root)
    if (match := first_match([forms.searcher], root, view)) is None:
        raise Undecided
    new = _applied(forms, match, root, view)
    new = new and (chunk.text[: source.start] + new + chunk.text[source.end :]).strip(" \n")
    if not new:
        if results and not wanted:
            raise Decline("the op has results that the pattern does not mention")
        return ""
    if len(read_chunk(new, 0, len(new)).body.ops) != 1 or not (head is results or new.startswith(head)):
        raise Decline("it would become more than one op, or have other results")
    return new if head is results else results + new.removeprefix(head)


def draft_part(forms: Forms, text: str, offset: int) -> str:
    """What becomes of `text`, in which the part takes in `offset`."""
    if not forms.is_local:
        raise Decline(_NEEDS_IR)
    subject = Subject(text, 0, len(text))
    if forms.old.elements[0].kind == patterns.WORD:
        # An earlier line may have left the brackets of another mention open around this one.
        subject = Subject(text, offset, end_of(levels_at(text, offset)[0][0][-1]))
    view = View(Module(Chunk(text, 0, len(text))))
    for match in forms.searcher.parts(subject, view):
        start, end = map(subject.offset, match.layout.extent)
        if start <= offset < end:
            return _applied(forms, match, None, view, text[:start])
    raise Undecided


def applies_in_place(forms: Forms, subject: Subject, chunk: Chunk) -> bool:
    """Whether a migration that needs more than an op's own text applies to one in the IR."""
    if forms.is_local or forms.is_part or not forms.rule.edits or subject.op is None:
        return False
    context = _context_for(chunk)
    op = context.module.op_for(subject.op)
    view = context.view(op)
    match = first_match([forms.searcher], op, view)
    return match is not None and Site(match, op, view, context, Change()).run(forms.rule.body) is None


@lru_cache(maxsize=1)
def _context_for(chunk: Chunk) -> Context:
    return Context(Module(chunk))


def _applied(forms: Forms, match: Match, op: Op | None, view: View, before: str = "") -> str:
    """The new text of the match's subject. `before` is what the comment has before a part."""
    for hole in match.holes:
        text = view.with_regions(", ".join(hole) if isinstance(hole, tuple) else hole or "")
        if may_have_closed(text) or _has_a_spare_piece(forms, text) or _has_a_later_key(forms, text):
            raise Undecided
    change = Change()
    site = (Site if op else _SiteInComment)(match, op, view, Context(view.module), change)
    if isinstance(site, _SiteInComment):
        site.before = before
    reason = forms.rule.body(site, *map(_as_far_as_known, match.holes))
    if reason is not None:
        raise Reported(reason) if reason and isinstance(reason, Objection) else Decline(reason)
    if change.findings:
        raise Reported(change.findings[0].message)
    site.finish()
    above, own, below = site.change_of().written()
    return view.with_real_names("\n".join([*above, own or "", *below])) if own else ""


def _has_a_spare_piece(forms: Forms, text: str) -> bool:
    """Whether a hole may have taken an optional piece, which did not match because a regex stands for some of it."""
    if not forms.spare_words or OPAQUE not in text:
        return False
    entries = ([spelling for spelling, _ in run] for run in split_items(items(text, unclosed=True)))
    return any(
        "=" not in each and forms.spare_words.intersection(each) and (len(each) == 1 or OPAQUE in "".join(each))
        for each in entries
    )


def _has_a_later_key(forms: Forms, text: str) -> bool:
    """Whether a regex took the `]` in `[1, 16{{[^ ]+}}, data =`, so that the hole ran on into the pattern's `data`."""
    return CUT in text and not forms.words.isdisjoint(_keys(text.partition(OPAQUE)[2]))


def _may_be_several(member: str) -> bool:
    """Whether a variable such as `[[X:.+]]` touches other text of a member, and so may hold a comma."""
    if not _long_variable.search(member) or _long_variable.fullmatch(member):
        return False
    return any(each[0] not in CLOSER_OF and _long_variable.search(each) for each, _ in items(member, unclosed=True))


def _as_far_as_known(value: Any) -> Any:
    """A gap in a list may hold any number of members."""
    if type(value) is not tuple:
        return value
    if any(map(_may_be_several, value)):
        return Partial(value)
    if not any(WILDCARD in member for member in value):
        return value
    members = [member.removeprefix(BREAK).removesuffix(BREAK).strip() for member in value]
    is_each_known = all(
        WILDCARD not in member or (member[-1] in ")]>}" and not member.startswith(WILDCARD)) for member in members
    )
    # A rule that filters the list keeps a break in its place only between two members that it keeps.
    is_each_known &= all(member.startswith("%") for member in members) or not any(BREAK in member for member in value)
    return _Unsized(members) if is_each_known else Partial(value)
