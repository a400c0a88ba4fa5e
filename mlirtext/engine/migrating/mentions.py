"""Decides what becomes of one mention in a comment: it is rewritten, it is already fine, or it is left."""

from functools import lru_cache
from typing import NamedTuple

from ...syntax.diagnostics import Unreadable
from ...syntax.lexicon import OPAQUE, WILDCARD
from ...syntax.regex import regex
from ...syntax.skeleton import read_chunk
from ...syntax.tree import Chunk
from .. import patterns
from ..change import Change
from ..edits import History, apply_edits
from ..errors import Decline
from ..rules import Rule, RuleSet
from ..scope import Scopes
from ..search import Match, Searcher
from ..site import Site, Surroundings
from ..subject import Subject
from ..writing import Partial
from .completion import CUT, NO_ALIASES, Balanced, balanced, complete_op, part_covers, sequence_at

_results_before = regex(r"(?:[%_][\w$.#:\-]*+\s*+,\s*+)*+[%_][\w$.#:\-]*+\s*+=\s*+\"?\Z").search
_filler = regex(rf"%?+{WILDCARD.replace('$', '[$]')}(?:99|[0-9]{{3,}})?+_")
_known_word = regex(r"[\w$.]++")


class Verdict(NamedTuple):
    """`plain` is the passage's new text, if it changes. Otherwise a `reason` means that the mention is left.

    A rewrite `is_ambiguous` if the text could also be the start of the new form.
    """

    rule: str = ""
    plain: str | None = None
    reason: str = ""
    is_ambiguous: bool = False
    is_surely_new: bool = False


class Mention(NamedTuple):
    """`name` at `offset` of a passage. A directive `may_go_on` after its last word, and other comments not."""

    plain: str
    offset: int
    name: str
    may_go_on: bool


@lru_cache(maxsize=8192)
def judge(mention: Mention, rules: RuleSet) -> Verdict:
    migrations = rules.migrations[mention.name]
    reasons = []
    for rule, searcher in migrations:
        try:
            found = (
                _rewrite_part(mention, rule, searcher)
                if searcher.pattern.is_part
                else _rewrite_op(mention, rule, searcher)
            )
        except (Decline, Unreadable) as declined:
            reasons.append((rule, str(declined)))
            continue
        if found is None or found.plain == mention.plain:
            continue
        may_be_new = _may_be_new(mention, migrations, may_go_on=mention.may_go_on)
        is_surely_new = (
            may_be_new and OPAQUE not in mention.plain and _may_be_new(mention, [(rule, searcher)], may_go_on=False)
        )
        if not may_be_new or found.is_whole:
            return Verdict(
                rule.name,
                found.plain,
                is_ambiguous=may_be_new and not is_surely_new and _needs_more(mention, rule, searcher),
            )
    if _may_be_new(mention, migrations, may_go_on=mention.may_go_on):
        return Verdict(
            is_surely_new=_may_be_new(
                mention._replace(plain=mention.plain.replace(WILDCARD, OPAQUE + "v")), migrations, may_go_on=False
            )
        )
    for rule, reason in reasons:
        if reason:
            return Verdict(rule.name, reason=reason)
    for rule, searcher in migrations:
        if rule.migration and mention.name in rule.migration.retired and not reasons:
            return Verdict(rule.name, reason="it is not in a form that the migration can read")
        if not reasons and mention.may_go_on and _is_partway(mention, searcher):
            return Verdict(rule.name, reason="it is neither in the old form nor in the new")
    return Verdict()


def _needs_more(mention: Mention, rule: Rule, searcher: Searcher) -> bool:
    """Whether it could be the new form only because the directive may have stopped early."""
    return not _may_be_new(mention, [(rule, searcher)], may_go_on=False)


class _Rewritten(NamedTuple):
    """`is_whole` if the text had all of the old form, and all of the result is known."""

    plain: str
    is_whole: bool


def _op_text(mention: Mention) -> tuple[int, Balanced] | None:
    """Where the op's name starts, with its quote, and the text from there on."""
    start = mention.offset - mention.plain.endswith('"', 0, mention.offset)
    text = balanced(mention.plain[start:], may_go_on=mention.may_go_on)
    return None if text is None or text.head else (start, text)


def _rewrite_op(mention: Mention, rule: Rule, searcher: Searcher) -> _Rewritten | None:
    fragment, found = searcher.pattern.root.fragment, _op_text(mention)
    completed = found and complete_op(fragment, found[1].text, may_go_on=mention.may_go_on)
    if found is None or completed is None:
        return None
    start, text = found
    written = _results_before(mention.plain, max(0, start - 400), mention.offset)
    lead = mention.plain[: written.start() if written else start]
    if not mention.may_go_on and lead.strip():
        return None
    results = mention.plain[len(lead) : start]
    wanted = [
        each
        for each in fragment.elements[: _results_length(fragment)]
        if each.kind in (patterns.VALUE, patterns.VALUES)
    ]
    stand_ins = ", ".join(f"%{OPAQUE}r{number}_" for number in range(len(wanted))) + " = " if wanted else ""
    # Results that the directive does not spell as values are put back afterwards.
    is_spelled = results.startswith("%") and bool(wanted)
    source = (results if is_spelled else stand_ins) + completed
    chunk = read_chunk(source, 0, len(source))
    match = searcher.match(Subject.of(chunk.ops[0]), Scopes(chunk)) if len(chunk.body.ops) == 1 else None
    if match is None and not (searcher.pattern.links or searcher.pattern.root.regions):
        return None
    if match is None or not (rule.migration and rule.migration.is_local):
        raise Decline("the migration needs the IR around the op")
    new = _applied(rule, match, chunk).strip()
    if not new:
        if lead.strip() or (results and not wanted):
            raise Decline("the line has more on it than the op")
        return _Rewritten("", completed == text.text)
    if len(read_chunk(new, 0, len(new)).body.ops) != 1 or not (is_spelled or new.startswith(stand_ins)):
        raise Decline("it would become more than one op, or have other results")
    new = new if is_spelled else results + new[len(stand_ins) :]
    is_whole = completed == text.text and not _filler.search(new)
    return _Rewritten(lead + _cut(new, completed, mention.plain[start:], text.tail), is_whole)


def _results_length(fragment: patterns.Fragment) -> int:
    return (
        next(index for index, each in enumerate(fragment.elements) if each.text == "=") if fragment.has_results else 0
    )


def _rewrite_part(mention: Mention, rule: Rule, searcher: Searcher) -> _Rewritten | None:
    text = balanced(mention.plain, may_go_on=mention.may_go_on)
    if text is None:
        return None
    subject, offset = Subject(text.text, 0, len(text.text)), mention.offset + len(text.head)
    for match in searcher.parts(subject, NO_ALIASES):
        start, end = map(subject.offset, match.layout.extent)
        if start <= offset < end and (mention.may_go_on or _looks_like_ir(mention.plain)):
            if start < len(text.head) or not (rule.migration and rule.migration.is_local):
                raise Decline("the migration needs the text before it")
            new = _applied(rule, match, Chunk(text.text, 0, len(text.text)))[len(text.head) :]
            if end <= text.known_end:
                return _Rewritten(new.removesuffix(text.tail), not _filler.search(new.removesuffix(text.tail)))
            return _Rewritten(_cut(new, text.text[len(text.head) :], mention.plain, text.tail), is_whole=False)
    return None


def _looks_like_ir(plain: str) -> bool:
    return any(mark in plain for mark in "%@<{(=")


def _applied(rule: Rule, match: Match, chunk: Chunk) -> str:
    def as_known(value: object) -> object:
        # A wildcard may stand for any number of members.
        has_gap = type(value) is tuple and any(WILDCARD in member and not _is_one_member(member) for member in value)
        return Partial(value) if has_gap else value  # type: ignore[arg-type]

    change = Change()
    site = Site(match, Surroundings(Scopes(chunk), History(), chunk.text, []), change)
    reason = rule.body(site, *map(as_known, match.holes))
    if reason is not None:
        raise Decline(reason)
    if change.findings:
        raise Decline(change.findings[0].message)
    site.finish()
    return apply_edits(chunk.text, sorted(change.edits))


def _is_one_member(member: str) -> bool:
    """Whether the wildcards of a list's member are all inside its brackets."""
    return member[-1] in ")]>}" and not member.startswith(WILDCARD)


def _cut(new: str, completed: str, known: str, tail: str) -> str:
    """The start of `new` that says what the directive said. Any start of it would be a right directive."""
    if completed.startswith(known) and not _filler.search(completed, len(known)):
        return new.removesuffix(completed[len(known) :])
    last_known = 0
    for word in set(_known_word.findall(known)):
        if OPAQUE in word and not _filler.fullmatch(word):
            last_known = max(last_known, new.rfind(word))
    values = regex(r"%[\w$.]++").findall(known)
    gap = _filler.search(new, max([last_known, *(new.rfind(value) for value in values)]))
    if gap is None or completed.endswith(known[-8:]) and not tail:
        return new
    kept = new[: gap.start()]
    made_up = _filler.search(completed, len(known)) if completed.startswith(known) else None
    if made_up and completed[len(known) : made_up.start()].strip():
        kept = kept.removesuffix(completed[len(known) : made_up.start()])
    kept = kept.rstrip()
    return kept if known.rstrip()[-1] in "([<{:,=" else kept.rstrip("([<{:,= ")


def _may_be_new(mention: Mention, migrations: list[tuple[Rule, Searcher]], *, may_go_on: bool) -> bool:
    mention = mention._replace(may_go_on=may_go_on)
    for rule, searcher in migrations:
        if rule.migration is None or mention.name in rule.migration.retired:
            continue
        if searcher.pattern.is_part:
            text = balanced(mention.plain, may_go_on=may_go_on)
            open_ended = text and text.text + f" {CUT}" * may_go_on
            offset = mention.offset + len(text.head if text else "")
            if open_ended and any(part_covers(form, open_ended, offset) for form in rule.migration.current):
                return True
        elif found := _op_text(mention):
            keys = telling_keys(searcher.pattern.root.fragment)
            forms = [form for form in rule.migration.current if form.name == mention.name]
            if any(complete_op(form, found[1].text, may_go_on=may_go_on, telling=keys) is not None for form in forms):
                return True
    return False


def telling_keys(fragment: patterns.Fragment) -> tuple[str, ...]:
    """The keys whose presence in a dictionary marks the old form."""
    return tuple(
        entry.text for element in fragment.elements if element.kind == patterns.DICTIONARY for entry in element.children
    )


def _is_partway(mention: Mention, searcher: Searcher) -> bool:
    """Whether a directive shows something that only the old form has."""
    fragment = searcher.pattern.root.fragment
    if not searcher.pattern.is_part:
        is_generic = mention.plain.endswith('"', 0, mention.offset)
        if is_generic != any(element.text == f'"{mention.name}"' for element in fragment.elements):
            return False
        keys = telling_keys(fragment)
        return not keys or any(key in mention.plain[mention.offset :] for key in keys)
    text = balanced(mention.plain, may_go_on=True)
    if text is None:
        return False
    offset = mention.offset + len(text.head)
    levels = sequence_at(text.text, offset)
    is_alone = bool(levels) and levels[0][1] + 1 == len(levels[0][0])
    return not is_alone and part_covers(fragment, f"{text.text} {CUT}", offset)
