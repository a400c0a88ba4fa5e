"""Runs a rule file on the examples with the real engine, and compares what comes out with what the user made."""

from collections import Counter

from ..engine.driver.files import rewrite_text
from ..engine.driver.job import Mapper
from ..engine.language.rule_set import RuleSet
from ..syntax.diagnostics import Diagnostic
from ..syntax.document import Document
from ..tuples import NamedTuple
from .edits import Edit, Example
from .evidence import Evidence, Place
from .statements import Statement
from .terms import comparable

# The engine itself goes on until nothing changes, so a second run on so many files is check enough.
_RUN_TWICE = 20


class Fault(NamedTuple):
    """A reason not to offer the rules that are about `text`."""

    note: Diagnostic
    text: str


class Outcome(NamedTuple):
    unexplained: list[Diagnostic]
    faults: list[Fault]
    notes: list[Diagnostic]


def replay(rules: RuleSet | None, evidence: Evidence, mapper: Mapper) -> Outcome:
    whole, examples = Outcome([], [], []), evidence.examples
    for outcome in mapper(
        lambda index: _replay(examples[index], rules, evidence, is_run_twice=index < _RUN_TWICE), range(len(examples))
    ):
        whole.unexplained.extend(outcome.unexplained)
        whole.faults.extend(outcome.faults)
        whole.notes.extend(outcome.notes)
    return whole


def _replay(example: Example, rules: RuleSet | None, evidence: Evidence, *, is_run_twice: bool) -> Outcome:
    text, faults = _rewritten(example, rules, is_run_twice=is_run_twice) if rules else (example.before, [])
    remaining = example.edits
    if text != example.before:
        remaining = [] if text == example.after else [*filter(_is_real, example.edits_from(Document(text)))]
    counts = Counter(map(_identity, remaining))
    outputs = {_identity(edit): edit.before for edit in remaining if edit.after}
    unexplained = []
    for edit in sorted(example.edits, key=lambda edit: edit.after.start if edit.after else edit.next_start):
        if counts[identity := _identity(edit)]:
            counts[identity] -= 1
            unexplained.append(
                example.note(edit.statement, _why(edit, outputs.get(identity)), is_before=not edit.after)
            )
    # What differs now, and did not before, is text that the user left alone.
    overdone = [edit.after for edit in remaining if edit.after and edit.after.is_ir and counts[_identity(edit)]]
    unmended = [each for each in overdone if Place(example, each) in evidence.unmended]
    notes = [example.note(unmended[0], _half_done(len(unmended)))] if unmended else []
    for each in overdone:
        if Place(example, each) in evidence.overlooked:
            notes.append(example.note(each, "this seems to have been overlooked, and is not taken as left alone"))
        elif each not in unmended:
            faults.append(Fault(example.note(each, "it would change this, which was left alone"), each.source))
    return Outcome(unexplained, faults, notes)


def _rewritten(example: Example, rules: RuleSet, *, is_run_twice: bool) -> tuple[str, list[Fault]]:
    result = rewrite_text(example.before, rules)
    if result.breakdowns:
        message = "it does not settle, or writes what cannot be read"
        notes = [
            each._replace(severity="note", message=message, help="", path=example.path) for each in result.breakdowns
        ]
        return example.before, [Fault(note, note.source_line) for note in notes]
    again = rewrite_text(result.text, rules).text if is_run_twice else result.text
    edits = Example(example.path, result.text, again).edits if again != result.text else []
    note = Diagnostic("note", "a second run would change this file again", path=example.path)
    return result.text, [Fault(note, (edit.before or edit.statement).source) for edit in edits[:1]]


def _identity(edit: Edit) -> object:
    return (edit.after.kind, edit.after.start) if edit.after else edit.statement.identity


def _is_real(edit: Edit) -> bool:
    """The order of a dictionary's keys means nothing in IR."""
    if not (edit.before and edit.after and edit.after.is_ir):
        return True
    return comparable(edit.before.source) != comparable(edit.after.source)


def _why(edit: Edit, output: Statement | None) -> str:
    if not (edit.before and edit.after):
        return f"no rule {'adds' if edit.after else 'erases'} this"
    is_touched = output and output.identity != edit.before.identity
    return "the rules rewrite this, but it was edited further" if is_touched else "no rule explains this edit"


def _half_done(count: int) -> str:
    ops = "this op is" if count == 1 else f"this op and {count - 1} more are"
    return f"only a part of the file seems to be mended, so {ops} taken as not mended yet, and not as left alone"
