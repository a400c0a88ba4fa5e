"""From one example and others like it to one rule, which goes no further than they justify."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from ..rules.core.functions import is_single, is_value
from ..syntax.aliases import canonical
from ..syntax.attributes import is_integer
from ..tuples import NamedTuple
from .abstraction import literal, patterns_for
from .drafts import Draft, Site
from .expressions import Guard, candidates, of_hole, quoted
from .fits import Fit, Row
from .patterns import Bindings, Hole, Pattern, Value
from .templates import fit_template
from .terms import terms_of

_MOST_HOLES = 16
_LONGEST_PATTERN = 1000
# A type that is added to ops of no more types than this may yet depend on them, unless it is a common one.
_FEW_TYPES = 3
_COMMON_TYPES = ("index", "i1", "i32", "i64")


class _Attempt(NamedTuple):
    """`matches` are those of the sites that it gets right."""

    draft: Draft
    fit: Fit
    matches: list[Bindings]

    @property
    def merit(self) -> tuple[int, bool, float]:
        pattern = self.draft.pattern
        # Types that are dropped one by one can be seen to repeat others. A list hides that.
        hidden = [each for each in _unused(self.draft) if each.is_list and each.is_in_signature]
        dropped = [each for each in _unused(self.draft) if not each.is_in_signature]
        # A `1 : i32` that leaves its brackets must be spelt out, or the new form would not be known by its `:`.
        spilt = [each for each in pattern.holes if ":" in each.made_for and _leaves_its_brackets(each, self.draft)]
        cost = (
            self.fit.cost
            + 3 * len(self.fit.data)
            + 3 * len(hidden + spilt)
            + 1.5 * len(dropped)
            + len(pattern.holes) / 10
            + len(pattern.text) / 1000
        )
        return len(self.matches), not pattern.is_loose, -cost


def generalised(anchor: str, seeds: Sequence[Site], sites: Sequence[Site], *, is_part: bool) -> Draft | None:
    """The rule that explains one of `seeds` and most of `sites`."""
    best = None
    for seed in seeds:
        ordered = [seed, *(site for site in sites if site is not seed)]
        for pattern in patterns_for(terms_of(seed.before), terms_of(seed.after), is_part=is_part):
            is_too_long = len(pattern.holes) > _MOST_HOLES or len(pattern.text) > _LONGEST_PATTERN
            if is_too_long or (best and pattern.is_loose and len(best.matches) == len(ordered)):
                continue
            attempt = _attempt(anchor, pattern, ordered, len(best.matches) if best else 0)
            if attempt and (best is None or attempt.merit > best.merit):
                best = attempt
        if best and len(best.matches) == len(ordered):
            break
    if best is None:
        return None
    for tighten in (_with_single_holes, _with_repeated_holes, _with_constants):
        if best.draft.template and (pattern := tighten(best)) != best.draft.pattern:
            best = _attempt(anchor, pattern, best.draft.sites, len(best.matches)) or best
    if best.draft.template:
        guards = {guard.code: guard for guard in _doubts(best) if all(map(guard.holds, best.matches))}
        best.draft.guards = list(guards.values())
    return best.draft


def _attempt(anchor: str, pattern: Pattern, sites: Sequence[Site], least: int) -> _Attempt | None:
    rows = []
    for number, site in enumerate(sites):
        if (bindings := pattern.match(site.before, site.statement)) is not None:
            rows.append(Row(number, bindings, terms_of(site.after)))
        elif not rows:
            return None
    # Two holes side by side may share out the text in another way than was meant.
    if any(_key(rows[0].bindings[hole.name]) != hole.made_for for hole in pattern.holes if hole.role != "attrs"):
        return None
    fit = fit_template(pattern.holes, rows, is_op=not pattern.is_part) if len(rows) >= least else None
    if fit is None or len(fit.rows) < least:
        return None
    right = [row for row in rows if row.number in fit.rows]
    draft = Draft(anchor, pattern, fit.template, [sites[row.number] for row in right], writes_data=bool(fit.data))
    return _Attempt(draft, fit, [row.bindings for row in right]) if draft.explains(sites[0]) else None


def _unused(draft: Draft) -> list[Hole]:
    used = draft.used_names
    return [hole for hole in draft.pattern.holes if hole.name not in used]


def _key(value: Value) -> str:
    return canonical(value if isinstance(value, str) else ", ".join(value))


def _column(attempt: _Attempt, hole: Hole) -> list[str]:
    return [_key(bindings[hole.name]) for bindings in attempt.matches]


def _is_moved_list(hole: Hole, draft: Draft) -> bool:
    """Whether a list is written again, other than in its old place or as all that is in some brackets."""
    is_copied = any(each.hole == hole for each in draft.expressions)
    if not hole.is_list or hole.bracket in ("kept", "{"):
        return False
    return not hole.bracket or (is_copied and not re.search(rf"[(\[<]{hole.name}[)\]>]", draft.template_code))


def _leaves_its_brackets(hole: Hole, draft: Draft) -> bool:
    before = draft.template_code.partition(hole.name)[0]
    is_copied = any(each.hole == hole for each in draft.expressions)
    return is_copied and hole.bracket == "(" and not any(bracket in before for bracket in "([<{")


def _with_single_holes(attempt: _Attempt) -> Pattern:
    """A list that always had one member is no list, unless it stays whole."""
    pattern = attempt.draft.pattern
    for hole in pattern.holes:
        if _is_moved_list(hole, attempt.draft) and all(len(each[hole.name]) == 1 for each in attempt.matches):
            single = hole._replace(is_list=False, role=hole.role.removesuffix("s"))
            holes = tuple(single if each == hole else each for each in pattern.holes)
            pattern = pattern.with_text_for(hole, single.spelling)._replace(holes=holes)
    return pattern


def _with_repeated_holes(attempt: _Attempt) -> Pattern:
    """Where two holes were always equal and one is not written again, nothing shows which of them is."""
    pattern, unused = attempt.draft.pattern, _unused(attempt.draft)
    for one, other in combinations(pattern.holes, 2):
        kept, dropped = (other, one) if one in unused else (one, other)
        is_alike = (one.sigil, one.is_list) == (other.sigil, other.is_list) and one.role != "attrs"
        is_open = dropped in unused and kept not in unused and dropped in pattern.holes
        if is_alike and is_open and _column(attempt, one) == _column(attempt, other):
            pattern = pattern.with_text_for(dropped, kept.spelling)
    return pattern


def _with_constants(attempt: _Attempt) -> Pattern:
    """What is dropped and was always the same may be a default, and is spelt out, unless it follows from the rest."""
    pattern, seed = attempt.draft.pattern, attempt.matches[0]
    for hole in _unused(attempt.draft):
        column = [_key(each[hole.name]) for each in attempt.matches if each is seed or each.statement.is_ir]
        if hole.sigil == "%" or len(set(column)) > 1 or "%" in column[0] or "_$$$" in column[0]:
            continue
        others = candidates([each for each in pattern.holes if each != hole], seed)
        may_follow = column[0] and (hole.is_list or hole.is_in_signature)
        # A dialect's type may be the member of another, which spells it without the dialect.
        short = column[0].partition(".")[2] if hole.is_in_signature else ""
        is_member = short and any(f" {short}" in _key(text) for name, text in seed.items() if name != hole.name)
        if not is_member and not (may_follow and any(_key(each.value(seed) or "") == column[0] for each in others)):
            pattern = pattern.with_text_for(hole, literal(of_hole(hole).text(seed) or ""))
    return pattern


def _doubts(attempt: _Attempt) -> Iterator[Guard]:
    """Guards against what the examples may never have shown. Those that every example passes are kept."""
    draft = attempt.draft
    pattern, unused = draft.pattern, _unused(draft)
    template = draft.template_code
    for expression in draft.expressions:
        yield from expression.doubts
    for hole in pattern.holes:
        subject, first = of_hole(hole), attempt.matches[0][hole.name]
        if hole.role == "attrs":
            continue
        if hole in unused:
            if hole.is_list and hole.sigil == "$" and not hole.is_in_signature:
                code, reason = "not any([is_value(each) for each in {}])", "no example drops a value"
                yield subject.guard(code, lambda each: not any(map(is_value, each)), reason)
            elif hole.role == "type" and hole.bracket == "<":
                yield subject.guard("not is_int({})", lambda each: not is_integer(each), "no example drops a number")
        elif hole.is_list:
            is_copied = any(each.hole == hole for each in draft.expressions)
            if hole.bracket and _is_moved_list(hole, draft):
                yield subject.guard("{}", bool, "no example has an empty list")
                yield subject.guard("len({}) < 2", lambda each: len(each) < 2, "no example has a longer list")
            # With one member, `%a : T` may be the start of `%a, %b : T, U` or of `%a : T, %b : U`.
            is_in_clause = re.search(rf"(?<![\w.])\w+\({hole.name}\)", template)
            is_respelt = "".join(first) not in draft.sites[0].after or not is_in_clause
            if is_copied and ":" in "".join(first) and is_respelt and hole.bracket != "kept":
                yield subject.guard("len({}) == 1", lambda each: len(each) == 1, "no example has a longer list")
        elif hole.role == "literal":
            if any(each.hole == hole for each in draft.expressions) and "dense<" + hole.name not in template:
                yield subject.guard('starts_with({}, "[")', lambda each: each[0] == "[", "no example has a splat")
                yield subject.guard('not starts_with({}, "[")', lambda each: each[0] != "[", "no example has a list")
        elif hole.bracket == "<" and is_integer(str(first)):
            yield subject.guard("is_int({})", is_integer, "every example has an integer there")
        elif hole.role == "body":
            is_unsure = "->" not in pattern.text and template.endswith(") " + hole.name)
            if is_unsure and not template.endswith(pattern.text.replace("$", "").replace("...", "")[-20:]):
                yield subject.guard(
                    'starts_with({}, "{")', lambda each: each[0] == "{", "no example has more before its region"
                )
        elif hole.sigil == "$" and pattern.text.endswith(hole.spelling) and not template.endswith(hole.name):
            # The last hole takes whatever follows it.
            yield subject.guard("is_single({})", is_single, "no example has more at its end")
    yield from _doubts_about_constants(attempt)


def _doubts_about_constants(attempt: _Attempt) -> Iterator[Guard]:
    """A number or a type that the rule adds may follow from something that happened to be alike in all examples."""
    data, holes = [term.text for term in attempt.fit.data], attempt.draft.pattern.holes
    if not data:
        return
    adds_a_type = any(term.kind == "type" and term.text not in _COMMON_TYPES for term in attempt.fit.data)
    doubt = f"the examples do not show whether `{data[0]}` is right for another".replace("$", "$$")
    for hole in holes:
        if hole.sigil == "$" and hole.role.endswith(("type", "types")):
            shown = [each for each in attempt.matches if each is attempt.matches[0] or each.statement.is_ir]
            texts = list(dict.fromkeys(" ".join((of_hole(hole).text(each) or "").split()) for each in shown))
            if len(texts) <= (_FEW_TYPES if adds_a_type else 1):
                code = f'join({hole.name}, ", ")' if hole.is_list else hole.name
                code += f" == {quoted(texts[0])}" if len(texts) == 1 else f" in [{', '.join(map(quoted, texts))}]"
                yield Guard(code, _is_spelt(hole, texts), f"{doubt} type")
    for each in candidates(holes, attempt.matches[0]):
        number = each.text(attempt.matches[0])
        if each.role in ("count", "dimensions") and number in data and number != "0" and not each.hole:
            yield each.guard(f"{{}} == {number}", int(number).__eq__, f"{doubt} length or rank")


def _is_spelt(hole: Hole, texts: Sequence[str]) -> Callable[[Bindings], bool]:
    return lambda bindings: _key(bindings[hole.name]) in map(canonical, texts)
