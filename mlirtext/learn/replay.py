"""Runs a rule file on the examples with the real engine, and compares what comes out with what the user made."""

from collections import Counter
from typing import NamedTuple

from ..engine.driver.files import rewrite_text
from ..engine.driver.job import Mapper
from ..engine.language.rule_set import RuleSet
from ..rules.loading import RuleText, load_rules
from ..syntax.diagnostics import Diagnostic
from ..syntax.document import Document
from .edits import Edit, Example
from .evidence import Evidence, Place
from .terms import comparable


class Outcome(NamedTuple):
    """`faults` are reasons not to offer the rules that their `source_line` names."""

    unexplained: list[Diagnostic]
    faults: list[Diagnostic]
    notes: list[Diagnostic]


def replay(text: str, evidence: Evidence, mapper: Mapper) -> Outcome:
    rules = load_rules(RuleText("<learnt>", text)) if text else None
    outcomes = list(
        mapper(lambda index: _replay(evidence.examples[index], rules, evidence), range(len(evidence.examples)))
    )
    return Outcome(*([each for outcome in outcomes for each in outcome[field]] for field in range(3)))


def _identity(edit: Edit) -> object:
    return (edit.after.kind, edit.after.start) if edit.after else edit.statement.identity


def _is_real(edit: Edit) -> bool:
    if not (edit.before and edit.after and edit.after.is_ir):
        return True
    return comparable(edit.before.source) != comparable(edit.after.source)


def _replay(example: Example, rules: RuleSet | None, evidence: Evidence) -> Outcome:
    outcome = Outcome([], [], [])
    remaining = example.edits
    if rules:
        result = rewrite_text(example.before, rules)
        for each in result.breakdowns:
            outcome.faults.append(
                each._replace(
                    severity="note", path=example.path, message="it does not settle, or writes what cannot be read"
                )
            )
        if not result.breakdowns and rewrite_text(result.text, rules).text != result.text:
            edit = example.edits[0]
            outcome.faults.append(
                example.note(edit.statement, "a second run would change this file again", is_before=not edit.after)
            )
        if result.text != example.before:
            remaining = (
                [] if result.text == example.after else [*filter(_is_real, example.edits_from(Document(result.text)))]
            )
    still = Counter(map(_identity, remaining))
    outputs = {_identity(edit): edit.before for edit in remaining if edit.after}
    for edit in example.edits:
        if still[identity := _identity(edit)]:
            still[identity] -= 1
            output = outputs.get(identity)
            is_touched = edit.before and output and output.identity != edit.before.identity
            what = "the rules make only a part of this edit" if is_touched else "no rule explains this edit"
            what = what if edit.before and edit.after else f"no rule {'adds' if edit.after else 'erases'} this"
            outcome.unexplained.append(example.note(edit.statement, what, is_before=not edit.after))
    # What differs now, and did not before, is text that the user left alone.
    overdone = [edit.after for edit in remaining if edit.after and still[_identity(edit)] > 0]
    unmended = [each for each in overdone if Place(example, each) in evidence.unmended]
    for each in overdone:
        if each.is_ir and each not in unmended:
            outcome.faults.append(
                example.note(each, "it would change this, which was left alone")._replace(source_line=each.source)
            )
    if unmended:
        message = f"the edits seem to stop short of this op and {len(unmended) - 1} more like it, so they are taken as not mended yet, and not as counter-examples"
        outcome.notes.append(
            example.note(
                unmended[0],
                message.replace(" and 0 more like it, so they are", ", so it is").replace(
                    "as counter-examples", "as a counter-example" if len(unmended) == 1 else "as counter-examples"
                ),
            )
        )
    return outcome
