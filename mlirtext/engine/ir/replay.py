"""Remembers what rules decided for one op, and gives the same decision to each op that they could not tell from it.

For each form there is a tree, and another for each way in which an op of that form has one value several times. A node
is a guard: a question that the rules asked of the IR, such as "which op defines the first operand?", with a branch for
each answer that has been met. A leaf is a decision. Ops and values are referred to by their place in the list `known`,
so that one tree serves ops with other values.
"""

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter
from typing import Any, Generic, TypeVar

from .forms import Form
from .nodes import Op, Value
from .view import KNOWN, MOST_KNOWN, View, repeats_in

D = TypeVar("D")
Known = list[Any]
Kind = Form | tuple[Form, object]
# A guard: the question as a function of `known`, a node for each answer, and the question as it was asked.
# Or else a leaf: None, the decision, and None.
Node = tuple[Any, Any, Any]

_MOST_DECISIONS = 8192
_LONGEST_ANSWER = 1 << 10


def picker(places: list[int]) -> Callable[[list[Any]], Sequence[Any]]:
    """Picks the members at some places of a list. For one place, `itemgetter` would not give a sequence."""
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


class _Place(int):
    """In a question, stands for the op or value at this place of `known`."""

    __slots__ = ()


def _bound(question: Callable[..., Any], *arguments: Any) -> Callable[[Known], Any]:
    """The question as a function of `known`. The common shapes get a function of their own, for speed."""
    shape = "".join(["k" if each is KNOWN else "p" if each.__class__ is _Place else "c" for each in arguments])
    a, b, c, *_ = [int(each) if each.__class__ is _Place else each for each in arguments] + [None] * 3
    match shape:
        case "k":
            return question
        case "p":
            return lambda known: question(known[a])
        case "cp":
            return lambda known: question(a, known[b])
        case "pc":
            return lambda known: question(known[a], b)
        case "pp":
            return lambda known: question(known[a], known[b])
        case "pcc":
            return lambda known: question(known[a], b, c)
        case "kpc":
            return lambda known: question(known, known[b], c)
        case "cpp":
            return lambda known: question(a, known[b], known[c])
        case "cpc":
            return lambda known: question(a, known[b], c)
    return partial(_ask, question, arguments)


def _ask(question: Callable[..., Any], arguments: tuple[Any, ...], known: Known) -> Any:
    return question(*[known[a] if a.__class__ is _Place else known if a is KNOWN else a for a in arguments])


def _kind_of(op: Op) -> Kind:
    repeats = repeats_in(op.values) if op.may_repeat_a_value else None
    return op.form if repeats is None else (op.form, repeats)


class Decisions(Generic[D]):
    """With `is_on` false, nothing is remembered."""

    __slots__ = ("_count", "_first", "_recent", "_trees", "is_on")

    def __init__(self, *, is_on: bool) -> None:
        self.is_on = is_on
        self._trees: dict[Kind, Node] = {}
        # Where ops all differ, no form comes a second time. So a form's first decision waits here until it does.
        self._first: dict[Kind, tuple[dict[tuple[Any, ...], Any], Known, D] | None] = {}
        self._recent: list[Kind] = []
        self._count = 0

    def find(self, op: Op, known: Known) -> D | None:
        """`known` starts as the op and its values, and grows as it did when the decision was made."""
        kind = _kind_of(op) if op.may_repeat_a_value else op.form
        try:
            ask, branches, _ = self._trees[kind]
            while ask:
                ask, branches, _ = branches[ask(known)]
        except Exception:
            # Most often there is no such branch. Any other exception the rules will meet too, and say whose it is.
            if (first := self._first.get(kind)) is None:
                return None
            self._first[kind] = None
            self._add(kind, *first)
            return self.find(op, known)
        return branches  # type: ignore[no-any-return]

    def rests_on_form_alone(self, form: Form) -> bool:
        return form in self._trees and self._trees[form][0] is None

    def remember(self, view: View, decision: D) -> None:
        if not (self.is_on and view.is_repeatable) or len(view.known) > MOST_KNOWN:
            return
        self._count += 1
        if self._count % _MOST_DECISIONS == 0:
            self._trees.clear()
            self._first.clear()
        if (kind := _kind_of(view.known[0])) in self._first:
            self._add(kind, view.answers, view.known, decision)
        else:
            self._first[kind] = view.answers, view.known, decision
            self._recent.append(kind)

    def forget_ops(self) -> None:
        """Let go of the ops of functions that are done."""
        self._first.update(dict.fromkeys(self._recent))
        self._recent.clear()

    def _add(self, kind: Kind, answers: dict[tuple[Any, ...], Any], known: Known, decision: D) -> None:
        branches: dict[Any, Any] = self._trees
        branch: Any = kind
        question: tuple[Any, ...]
        for entry, answer in answers.items():
            if answer.__class__ in (str, tuple) and len(answer) > _LONGEST_ANSWER:
                return
            try:
                question = tuple([_Place(known.index(a)) if a.__class__ in (Op, Value) else a for a in entry])
            except ValueError:
                return
            if branch not in branches:
                branches[branch] = _bound(*question), {}, question
            if branches[branch][2] != question:
                return
            branches, branch = branches[branch][1], answer
        branches.setdefault(branch, (None, decision, None))
