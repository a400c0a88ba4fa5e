"""Learns rules from files before and after an edit, and replays them on those files."""

from collections import Counter
from collections.abc import Sequence

from ..dialects.table import UPSTREAM
from ..engine.driver.job import Mapper
from ..engine.errors import RuleError
from ..engine.language.rule_set import RuleSet
from ..rules.loading import RuleText, load_rules
from ..syntax.diagnostics import Diagnostic
from ..syntax.garbage import uninterrupted
from ..tuples import NamedTuple
from .drafts import Draft, Site
from .edits import Edit, Example
from .evidence import Evidence, Objection
from .grouping import learn_group, outline
from .kin import reports_on_kin, with_shared_rules
from .parts import learn_parts
from .renames import Renaming, learn_renames, renamer_of, with_old_names
from .replay import replay
from .terms import Term, comparable, dictionary_indexes, terms_of, text_of
from .writing import rule_file

# Up to this many edits were made by hand, each for a reason. Among more, one that stands alone is likely unrelated.
_FEW_EDITS = 10
# A rule that explains less than one in so many edits must be akin to a commoner one.
_RARE = 100
_MOST_REPLAYS = 4

_Rule = Draft | Renaming


class Lesson(NamedTuple):
    """`rules` is the text of a rule file, and empty if there is nothing to learn."""

    rules: str
    rule_count: int
    edits: int
    unexplained: list[Diagnostic]
    notes: list[Diagnostic]


@uninterrupted
def learn(examples: Sequence[Example], mapper: Mapper = map, dialects: Sequence[str] = ()) -> Lesson:
    """`dialects` are the files with the declarations that the examples were read with."""
    examples = [each for each in examples if each.edits]
    evidence = Evidence(examples)
    rules = _drafted(evidence)
    for attempt in range(1, _MOST_REPLAYS + 2):
        text, loaded = _loaded(rules, dialects)
        outcome = replay(loaded, evidence, mapper)
        if not outcome.faults:
            break
        for fault in outcome.faults:
            blamed = [rule for rule in rules if _anchor(rule) in fault.text or attempt == _MOST_REPLAYS]
            if not blamed and fault is outcome.faults[0]:
                blamed = list(rules)
            for rule in blamed:
                note = fault.note._replace(message=f"no rule is offered for `{_anchor(rule)}`: {fault.note.message}")
                evidence.objections.append(Objection(_anchor(rule), rule.sites, note))
                rules.remove(rule)
    edits = sum(len(each.edits) for each in examples)
    if len(outcome.unexplained) == edits:
        return Lesson("", 0, edits, outcome.unexplained, _objections(evidence, rules))
    text = _with_reports(rules, evidence, dialects) or text
    count = sum(line.startswith(("migration ", "rename ")) for line in text.splitlines())
    return Lesson(text, count, edits, outcome.unexplained, _objections(evidence, rules) + outcome.notes)


def _objections(evidence: Evidence, rules: Sequence[_Rule]) -> list[Diagnostic]:
    """For each op or part, the weightiest. One whose edits another rule explains is of no interest."""
    explained = {site.edit for rule in rules for site in rule.sites}
    notes: dict[str, Diagnostic] = {}
    for anchor, sites, note in sorted(evidence.objections, key=lambda each: -len(each.sites)):
        is_weighty = len(sites) * _RARE // 5 >= len(explained) and _is_new_syntax(sites[0])
        if is_weighty and 2 * sum(site.edit in explained for site in sites) < len(sites):
            notes.setdefault(anchor, note)
    return list(notes.values())


def _is_new_syntax(site: Site) -> bool:
    return outline(site.before) != outline(site.after)


def _loaded(rules: list[_Rule], dialects: Sequence[str]) -> tuple[str, RuleSet | None]:
    """The rule file, as text and compiled. Rules that the language cannot spell are taken out of `rules`."""
    renamings = [each for each in rules if isinstance(each, Renaming)]
    text = rule_file(renamings, [each for each in rules if isinstance(each, Draft)])
    try:
        return (text, load_rules(RuleText("<learnt>", text), dialects=dialects)) if rules else ("", None)
    except RuleError:
        sound = [each for each in rules if len(rules) > 1 and _loaded([each], dialects)[1]]
        rules[:] = sound if len(sound) < len(rules) else []
        return _loaded(rules, dialects)


def _with_reports(rules: Sequence[_Rule], evidence: Evidence, dialects: Sequence[str]) -> str:
    """The rule file with warnings of what is akin to the edits, if there are any that the language can spell."""
    drafts = [each for each in rules if isinstance(each, Draft)]
    if not (reports := reports_on_kin(drafts, evidence)):
        return ""
    text = rule_file([each for each in rules if isinstance(each, Renaming)], drafts, reports)
    try:
        load_rules(RuleText("<learnt>", text), dialects=dialects)
    except RuleError:
        return ""
    return text


def _anchor(rule: _Rule) -> str:
    return rule.anchor if isinstance(rule, Draft) else rule.old.removesuffix("*")


def _drafted(evidence: Evidence) -> list[_Rule]:
    edits = [edit for example in evidence.examples for edit in example.edits]
    sites = [
        Site(edit, edit.before.text, edit.after.text if edit.after else "")
        for edit in edits
        if edit.before and edit.before.kind != "comment" and _keeps_its_results(edit)
    ]
    renamings = learn_renames([site for site in sites if site.after], evidence)
    renamer = renamer_of(renamings)
    sites = [with_old_names(site, renamer) for site in sites] if renamings else sites
    sites = [site for site in sites if comparable(site.before) != comparable(site.after)]
    parts, changed = learn_parts(sites, evidence)
    by_op: dict[str, list[Site]] = {}
    for site in changed:
        if site.statement.name and comparable(site.before) != comparable(site.after) and _may_be_learnt(site):
            by_op.setdefault(site.statement.name, []).append(_without_kept_dictionary(site))
    own = {name: learn_group(name, some, evidence, is_part=False) for name, some in sorted(by_op.items())}
    ops = with_shared_rules(own, evidence)
    return _supported([*ops, *parts, *renamings], len(edits), len(evidence.examples))


def _keeps_its_results(edit: Edit) -> bool:
    if not (edit.before and edit.before.op):
        return True
    return len(edit.before.op.results) == (len(edit.after.op.results) if edit.after and edit.after.op else 0)


def _may_be_learnt(site: Site) -> bool:
    """An op that went together with others may be part of a test that was deleted."""
    op = site.statement.op
    return bool(site.after) or (op is not None and not op.regions and not UPSTREAM.declaration(op.name).is_terminator)


def _without_kept_dictionary(site: Site) -> Site:
    """The engine keeps a dictionary in its place, so a rule need not mention one that only stays."""
    sides = [list(terms_of(text)) for text in (site.before, site.after)]
    places = [dictionary_indexes(terms) for terms in sides]
    if [len(each) for each in places] == [1, 0] and not site.after:
        places[1], sides[1] = places[0], list(sides[0])
    elif [len(each) for each in places] != [1, 1]:
        return site

    def with_follower(terms: list[Term], index: int) -> list[str]:
        return [term.key for term in terms[index : index + 2]]

    if with_follower(sides[0], places[0][0]) != with_follower(sides[1], places[1][0]):
        return site
    for terms, (index,) in zip(sides, places, strict=True):
        del terms[index - (terms[index - 1].head == "attributes") : index + 1]
    return site._replace(before=text_of(sides[0]), after=site.after and text_of(sides[1]))


def _supported(rules: Sequence[_Rule], edits: int, files: int) -> list[_Rule]:
    """Leave out the rules that are likelier to come from unrelated edits."""

    def count(rule: _Rule) -> int:
        return len({site.edit for site in rule.sites})

    def is_widespread(rule: _Rule) -> bool:
        return count(rule) > 1 and len({site.edit.example for site in rule.sites}) >= min(2, files)

    respelt_types = {_anchor(rule) for rule in rules if _anchor(rule)[0] in "!#" and _changes_syntax(rule)}
    plausible = [
        rule
        for rule in rules
        if not (isinstance(rule, Draft) and rule.writes_data) or is_widespread(rule) or 4 * count(rule) > edits
        if any(site.edit.is_tidy for site in rule.sites) or is_widespread(rule)
        if _changes_syntax(rule) or _anchor(rule) in respelt_types or (is_widespread(rule) and 5 * count(rule) >= edits)
    ]
    most = max(map(count, plausible), default=0)
    strong = [
        rule
        for rule in plausible
        if count(rule) == most
        or (count(rule) > 1 and count(rule) * (_RARE if is_widespread(rule) else _RARE // 5) >= edits)
    ]
    marks = {mark for rule in strong for mark in _marks(rule)}
    return [
        rule
        for rule in plausible
        if rule in strong
        or marks & _marks(rule)
        or (edits <= _FEW_EDITS and not UPSTREAM.declaration(_anchor(rule)).is_declared)
    ]


def _changes_syntax(rule: _Rule) -> bool:
    """Another number, type or op of upstream's makes another test, and not another way to write the same one."""
    site = rule.sites[0]
    names = rule[:2] if isinstance(rule, Renaming) else (site.statement.name, site.edit.statement.name)
    if (
        names[0] != names[1]
        and "." in names[0]
        and all(UPSTREAM.declaration(str(name)).is_declared for name in names)
        and site.after
    ):
        return False
    if isinstance(rule, Renaming):
        return outline(rule.old) != outline(rule.new)
    return _is_new_syntax(site)


def _marks(rule: _Rule) -> set[str]:
    """What an edit has in common with its kin: the word that it is about, or the words and brackets that it changes."""
    if isinstance(rule, Renaming):
        return {f"{rule.old.partition('.')[0]} {rule.new.partition('.')[0]}"}
    before, after = (Counter(outline(text)) for text in rule.sites[0][1:])
    changes = [*("-" + each for each in before - after), *("+" + each for each in after - before)]
    return {rule.anchor, " ".join(sorted(changes)), *(each for each in changes if each[1].isalpha() or each[1] == "{")}
