"""Tells whether a directive that no migration rewrites might fail once the IR is migrated.

It is asked only in a file that has the old form, where a directive must be shown to be safe.
"""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from ...syntax.diagnostics import Unreadable
from ...syntax.lexicon import OPAQUE
from ...syntax.regex import regex
from ...syntax.tokens import items
from ..errors import Decline, Undecided
from ..match import patterns
from ..match.patterns import Element, Fragment, needed_keys
from .completion import FILL, HOLES, Completion, levels_at, required, results_length
from .mentions import Excerpt
from .near_misses import miss
from .recognition import Forms
from .sketch import CUT, LONG_VARIABLE, has_gaps, hides_keys, is_gap, made_up, may_have_closed
from .strength import WILD, implies

_content_after_a_gap = regex(rf" *+=?+(?: *+(?:{WILD}|{LONG_VARIABLE}|\n))++ *+(?!{re.escape(OPAQUE)})[\w\[\]]").match


def may_go_stale(forms: Forms, excerpt: Excerpt) -> bool:
    if not (forms.rule.edits and forms.has_syntax_of(excerpt.place)):
        return False
    if excerpt.is_prose(forms):
        # What looks like a string may be a generic op whose `(` is in a gap.
        return excerpt.known.startswith(f'"{excerpt.mention.name}"{OPAQUE}')
    if excerpt.is_broken or (_has_lost_an_opener if forms.is_part else _has_lost_a_bracket)(forms, excerpt):
        return True
    old = forms.as_old(excerpt.place)
    if old is None:
        return _may_hide_the_part(forms, excerpt) if forms.is_part else _may_hide_the_op(forms, excerpt)
    if any(each.is_shown and each.literals > old.literals for each in forms.as_current(excerpt.place)):
        return False
    is_anchored = not excerpt.mention.may_go_on
    try:
        plain = _new_text(forms, excerpt)
    except Undecided:
        if is_anchored or (forms.is_part and _goes_on_after_a_gap(forms, excerpt)):
            return True
        readings = (old, forms.as_old(excerpt.place, most=True) or old)
        return _may_move_the_brace(forms, excerpt) or not all(
            any(_shows_no_change(excerpt.place.text, each, forms, new) for new in forms.written) for each in readings
        )
    except (Decline, Unreadable) as reason:
        return not forms.is_local or bool(forms.keys and str(reason))
    return plain is not None and not implies(plain, excerpt.mention.plain, strictly=is_anchored)


def _new_text(forms: Forms, excerpt: Excerpt) -> str | None:
    """A rule that is not about the op which the directive shows may be about one that has more in its gaps."""
    if not forms.is_local and forms.new and forms.old not in forms.new:
        raise Undecided
    try:
        rewrite = excerpt.rewrite(forms)
        return rewrite.plain if rewrite else None
    except Decline as reason:
        if str(reason) or forms.is_part:
            raise
    # The rule passed over one reading of the gaps, and may yet change the other.
    try:
        return excerpt.reading(forms, most=True)
    except Decline as reason:
        if str(reason):
            raise
    return excerpt.reading(forms, most=False)


def _may_move_the_brace(forms: Forms, excerpt: Excerpt) -> bool:
    """Whether the directive shows a dictionary's `{`, before which the rule may write properties."""
    old, *new = (any(each.text == "<" for each in form.elements) for form in (forms.old, *forms.written))
    return any(new) and not old and not forms.is_part and " {" in excerpt.known


def _flat(elements: tuple[Element, ...]) -> Iterator[tuple[str, int]]:
    """The spelling and the id of each token that a form must have. Holes are all spelt alike."""
    for element in required(elements, with_lists=True):
        if element.kind == patterns.GROUP:
            yield from ((element.text, element.id), *_flat(element.children), ("/" + element.text, element.id + 1))
        elif element.kind == patterns.DICTIONARY:
            if element.children:
                yield "{" + " ".join(entry.text for entry in element.children), element.id
        else:
            yield "" if element.kind in HOLES else "name" if element.kind == patterns.NAME else element.text, element.id


def _shared(old: list[tuple[str, int]], new: list[tuple[str, int]]) -> set[int]:
    """The ids of the tokens that both forms start with, less a last hole, which may hold other text in each."""
    count = len(list(takewhile(lambda pair: pair[0][0] == pair[1][0], zip(old, new, strict=False))))
    count -= bool(count) and not old[count - 1][0]
    return {number for _, number in old[:count]}


def _shows_no_change(sketch: str, completion: Completion, forms: Forms, new: Fragment) -> bool:
    """Whether each stretch between the directive's gaps lies in the start, or in the end, that the forms share."""
    before, after = (list(_flat(form.elements[results_length(form) :])) for form in (forms.old, new))
    ids = {number for _, number in before}
    if [text for text, _ in before] == [text for text, _ in after]:
        # The forms have the same literals, so the rule changes the text of some hole that its template does not copy.
        copied = forms.searcher.pattern.alignment
        holes = [step for step in completion.steps if step.element.kind in HOLES and step.id not in copied]
        if copied and any(not step.run and sketch.startswith("()", step.start - 1) for step in holes):
            return False
        holes += [step for step in completion.steps if step.element.kind == patterns.DICTIONARY]
        # Of those, only values are sure to stay.
        return all(spelling.startswith(("%", ",", OPAQUE)) for step in holes for spelling, _ in step.run)
    if _shows_part_of_a_changed_hole(forms, completion):
        return False
    start, end = _shared(before, after), _shared(before[::-1], after[::-1])
    return all(stretch & ids <= start or stretch & ids <= end for stretch in _stretches(sketch, completion))


def _shows_part_of_a_changed_hole(forms: Forms, completion: Completion) -> bool:
    """Whether a hole that the template does not copy has both a gap and words, as in `{{.*}}"Reduce"`."""
    copied = forms.searcher.pattern.alignment
    holes = [step for step in completion.steps if copied and step.element.kind in HOLES and step.id not in copied]
    runs = ([spelling for spelling, _ in step.run] for step in holes if step.element.text != patterns.UNNAMED)
    return any(any(map(is_gap, run)) and not all(each.startswith(("%", ",", OPAQUE)) for each in run) for run in runs)


def _stretches(sketch: str, completion: Completion) -> list[set[int]]:
    """For each run of text between gaps, the ids of the pattern's tokens that it shows."""
    stretches: list[set[int]] = [set()]
    for element, number, start, _, run, in_order in completion.steps:
        if not in_order:
            continue
        if element.kind == FILL or (run and element.kind in HOLES and is_gap(run[0][0])):
            stretches.append(set())
        if element.kind in (patterns.GROUP, patterns.DICTIONARY):
            # The bracket that closes one left open is made up.
            if not sketch.endswith(made_up([CUT]), 0, start):
                stretches[-1].add(number)
        elif element.kind != FILL and not all(is_gap(spelling) for spelling, _ in run):
            stretches[-1].add(number)
            if is_gap(run[-1][0]):
                stretches.append(set())
    return stretches


def _has_lost_a_bracket(forms: Forms, excerpt: Excerpt) -> bool:
    """Whether a gap may hold one bracket of a pair, so that the text is not read at its true depth."""
    if forms.keys and excerpt.after.lstrip().startswith("}") and has_gaps(excerpt.known):
        return True
    return any(CUT in spelling and may_have_closed(spelling) for spelling, _ in items(excerpt.place.text))


def _has_lost_an_opener(forms: Forms, excerpt: Excerpt) -> bool:
    """Whether a gap may hold the bracket that opens a part, with some of its content after it: `sizes = {{.*}}4]`."""
    mention = excerpt.mention
    return not forms.is_builtin and bool(_content_after_a_gap(mention.plain, mention.offset + len(mention.name)))


def _may_hide_the_op(forms: Forms, excerpt: Excerpt) -> bool:
    """Whether text that does not fit the pattern may have lost one of its keys in a gap."""
    if not forms.keys:
        return False
    if hides_keys(excerpt.place.text):
        return True
    if not has_gaps(excerpt.known):
        return False
    if not needed_keys(forms.old) and not any(forms.as_current(excerpt.place)):
        return True
    clauses = {
        word.text for form in forms.new for word, sign in pairwise(form.elements) if sign.text in ("=", "(", "<")
    }
    spellings = [spelling for spelling, _ in items(excerpt.place.text)]
    # A word between a gap and a comma may be the end of an entry.
    triples = zip(spellings, spellings[1:], spellings[2:], strict=False)
    if any(is_gap(gap) and word.isalnum() and sign == "," for gap, word, sign in triples):
        return True
    return any(
        (sign == "=" and (word.startswith(OPAQUE) or word in forms.keys - clauses))
        or (sign in forms.spare_words and sign.isidentifier() and word != "->")
        for word, sign in pairwise(spellings)
    )


def _goes_on_after_a_gap(forms: Forms, excerpt: Excerpt) -> bool:
    """Whether more of a part may follow a gap, which the matcher takes to hold all the rest."""
    name = excerpt.mention.name
    rest = excerpt.place.text[excerpt.place.offset + len(name) :].lstrip()
    if not rest.startswith(OPAQUE):
        return False
    words = (word.lstrip("#!") for word in forms.words - {name})
    return excerpt.after.lstrip().startswith((")", "]", ">")) or any(word in rest for word in words)


def _may_hide_the_part(forms: Forms, excerpt: Excerpt) -> bool:
    """Whether the part's name goes on as in the pattern, up to a gap."""
    levels = levels_at(excerpt.place.text, excerpt.place.offset)
    if not levels or forms.is_builtin:
        return False
    sequence, index = levels[0]
    if OPAQUE in sequence[index][0]:
        return True
    follower = sequence[index + 1][0] if index + 1 < len(sequence) else ""
    if forms.old.elements[0].kind == patterns.DICTIONARY:
        return follower in ("=", ",", "") or follower.startswith(OPAQUE)
    # Text that differs from the pattern before its first gap is some other thing.
    found = miss(forms, excerpt.place)
    if found and OPAQUE not in excerpt.place.text[excerpt.place.offset : found.offset + found.length + len(OPAQUE) + 1]:
        return False
    starts = [element.text for element in forms.old.elements[1:2]]
    has_a_gap = any(OPAQUE in spelling for spelling, _ in sequence[index + 1 : index + len(forms.old.elements)])
    return has_a_gap and follower.startswith((OPAQUE, *starts))
