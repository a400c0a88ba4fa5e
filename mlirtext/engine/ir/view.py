"""What a rule sees of the IR while it is tried on one op, and a record of all that it asked.

Rules work on text. So that a piece of text still means one value, each value gets a name that no other value in
the view has: its own, unless that is taken. A region appears as a short token, which is replaced by the region's
text only if something reads it.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ...syntax.aliases import Aliases
from ...syntax.fields import REGION
from ...syntax.regex import regex
from ...syntax.skeleton import read_chunk
from ...syntax.tree import Span
from ...syntax.values import key, mentions, rename_values
from ..errors import RunFailure
from .forms import Form
from .module import Module
from .nodes import Op, Region, Value, defining_op, new_value
from .payloads import MARK, NO_PAYLOADS, Payloads
from .printer import Printer
from .reader import lookup, ops_in, read
from .subject import Subject

A = TypeVar("A")

# It reads as a region with one op, which uses the arguments that the header of the region's op names.
region_tokens = regex(rf'\{{"{MARK}([0-9]++)"\([^()]*+\)\}}')
# In a question, this stands for `View.known`.
KNOWN = object()
# Comparing more values than this with each other would cost more than running the rule.
MOST_KNOWN = 128
# Added to the name of a value when another value in the view has that name.
_OTHER = ".other"


class View:
    """`known` lists the root, its values, and then the ops and values that questions have led to.

    `answers` has each question that was asked of the IR, in order, with its answer. While `is_repeatable`, those
    are all that the rule's result depends on, besides the root's form and which of its values are the same.
    """

    __slots__ = (
        "_names", "_placed", "_places", "_produced", "_stems", "_subjects", "aliases", "answers", "is_repeatable",
        "known", "module", "payloads", "regions", "values",
    )  # fmt: skip

    def __init__(self, module: Module, root: Op | None = None, payloads: Payloads = NO_PAYLOADS) -> None:
        self.module = module
        self.aliases: Aliases = module.aliases
        self.payloads = payloads
        self.known: list[Any] = [root, *root.values] if root else []
        self.answers: dict[tuple[Any, ...], Any] = {}
        self.is_repeatable = True
        # The value for the `key` of each name, and the region for each token's number.
        self.values: dict[str, Value] = {}
        self.regions: list[Region] = []
        self._names: dict[Value, str] = {}
        self._places: dict[Op | Value, int] = {}
        self._placed = 0
        self._produced: tuple[Value, ...] = ()
        self._stems: dict[str, object] = {}
        self._subjects: dict[Op, Subject] = {}

    # Questions.

    def ask(self, question: Callable[..., A], *arguments: Any) -> A:
        """`question(*arguments)`, which may read the IR. Its answer must be hashable, and hold no op or value."""
        entry = (question, *arguments)
        if entry not in self.answers:
            was_repeatable, self.is_repeatable = self.is_repeatable, False
            if arguments and arguments[0] is KNOWN:
                self.answers[entry] = question(self.known, *arguments[1:])
            else:
                self.answers[entry] = question(*arguments)
            # A question that raises an exception has no answer to compare.
            self.is_repeatable = was_repeatable
        answer: A = self.answers[entry]
        return answer

    def ask_for_values(self, question: Callable[..., Any], *arguments: Any) -> Any:
        """As `ask`, for an answer that is a value, None or a list of those. It gives their names."""
        places = self.ask(_places_of_answer, KNOWN, question, *arguments)
        if isinstance(places, tuple):
            return tuple([None if place is None else self.name_of(self.known[place]) for place in places])
        return None if places is None else self.name_of(self.known[places])

    @property
    def rests_on_the_root_alone(self) -> bool:
        """Whether nothing was asked of other ops."""
        return self.is_repeatable and not self.answers

    def producer(self, value: Value, *names: str | None) -> Op | None:
        """The op that has `value` as a result, if it has one of `names`. None among those stands for any."""
        op = value.op
        # The form of an op that was found once is guarded already.
        if op and value in self._produced:
            return op if None in names or op.form.name in names else None
        if not self.ask(_producer, KNOWN, value, () if None in names else names):
            return None
        self._produced += (value,)
        return op

    def place_of(self, thing: Op | Value) -> int:
        """Its place in `known`. One that no guard has led to is added, for this op alone."""
        known, places = self.known, self._places
        # The list only grows, and for a function with many arguments it is long.
        for place in range(self._placed, len(known)):
            places.setdefault(known[place], place)
        self._placed = len(known)
        if thing not in places:
            self.is_repeatable = False
            places[thing] = len(known)
            known.append(thing)
        return places[thing]

    def contents(self, region: Region) -> list[Op]:
        """The ops directly in a region. Those of a short one become known, so that a decision can rest on them."""
        check_unsealed(region)
        owner = region.op
        is_reached = self.is_repeatable and owner is not None and owner in self.known
        if not (owner and is_reached and self.ask(_contents, KNOWN, owner, owner.regions.index(region))):
            self.is_repeatable = False
        return ops_in(region)

    def knows_all_of(self, region: Region) -> bool:
        """Whether the guards say all that is in a region, so that a decision to drop it can be replayed."""
        is_flat = not any(op.regions for op in self.contents(region))
        owner = region.op if is_flat and self.is_repeatable else None
        return owner is not None and not self.ask(_has_comment, self.module, owner, owner.regions.index(region))

    # Names.

    def name_of(self, value: Value) -> str:
        name = self._names.get(value)
        if name is None:
            name = value.name
            # The results `%r#0` and `%r#1` must keep one stem.
            stem, sign, number = name.partition("#")
            owner = value.op if sign and value.op else value
            while self._stems.setdefault(stem, owner) is not owner:
                # A name that starts with a digit can have nothing else.
                stem = f"%{_OTHER}{stem[1:]}" if stem[1:2].isdigit() else stem + _OTHER
                name = stem + sign + number
            self._names[value] = name
            self.values[name.removesuffix("#0")] = value
        return name

    def add_value(self, name: str) -> Value:
        """A value that does not exist yet, under a name that is free."""
        value = new_value(name)
        self.name_of(value)
        return value

    def forget(self, values: Sequence[Value]) -> None:
        """Free the names of added values."""
        for value in values:
            name = self._names.pop(value)
            del self._stems[name], self.values[name]

    def find_value(self, name: Any, near: Op | None) -> Value | None:
        """The value that a name means. One that the rule spelt out itself is looked for around `near`."""
        if name.__class__ is not str:
            return None
        value = self.values.get(name) or self.values.get(key(name))
        if value is None and near is not None and name[:1] == "%":
            self.is_repeatable = False
            value = next(filter(None, (lookup(each, name) for each in (near.block.region, *near.regions))), None)
            if value is not None and self.name_of(value) != value.name:
                return None
        return value

    def with_real_names(self, message: str) -> str:
        """A message as the user reads it. One with a name in it holds for this op alone."""
        if "%" not in message and MARK not in message:
            return message
        self.is_repeatable = False
        message = self.payloads.restored(self.with_regions(message))
        others = {key(name): value.name for value, name in self._names.items() if name != value.name}
        return rename_values(message, others) if others else message

    # Text.

    def subject(self, op: Op) -> Subject:
        """The op's own text, for patterns to be tried on."""
        subject = self._subjects.get(op)
        if subject is None:
            form = op.form
            text, spans = form.text(tuple(map(self.name_of, op.values))), []
            if op.regions:
                text, *others = text.split(REGION)
                for number, following in enumerate(others):
                    token = self._token(op, number)
                    spans.append(Span(len(text), len(text) + len(token)))
                    text += token + following
            # Each fact and each stage comes to the same op, and where ops all differ it is the only one of its form.
            subject = form.memo.get(Subject)
            if subject is None or subject.text != text:
                subject = form.memo[Subject] = Subject(text, 0, len(text), None, spans)
            self._subjects[op] = subject
        return subject

    def _token(self, op: Op, number: int) -> str:
        self.regions.append(op.regions[number])
        arguments = [self.name_of(op.values[index]) for index, each in op.form.arguments if each == number]
        return f'{{"{MARK}{len(self.regions) - 1}"({", ".join(arguments)})}}'

    def region_in(self, token: Any) -> Region | None:
        found = token.__class__ is str and region_tokens.fullmatch(token)
        return self.regions[int(found[1])] if found else None

    def region_text(self, region: Region) -> str:
        """The text, with each value under its name in this view."""
        self.is_repeatable = False
        check_unsealed(region)
        return Printer(self.module, self.name_of).region_text(region)

    def with_regions(self, text: str) -> str:
        """`text` with each region written out, so that it can be taken apart or copied."""
        if MARK not in text:
            return text
        return region_tokens.sub(lambda found: self.region_text(self.regions[int(found[1])]), text)

    def resolve(self, text: str) -> str:
        """`text` as functions read it: with all that tokens and aliases stand for, and without comments."""
        if MARK not in text:
            resolved = self.aliases.resolve(text)
            return self.payloads.restored(resolved) if MARK in resolved else resolved
        return self.payloads.restored(self.aliases.resolve(region_tokens.sub(self._text_to_read, text)))

    def _text_to_read(self, token: re.Match[str]) -> str:
        region = self.regions[int(token[1])]
        assert region.op is not None
        return self.ask(_region_text, self.module, region.op, region.op.regions.index(region))

    def same(self, left: str, right: str) -> bool:
        """Whether two texts differ only in aliases, spacing, comments and the order of dictionary keys."""
        if left == right:
            return True
        if MARK in left or MARK in right:
            left, right = (
                self.payloads.restored(self.with_regions(left)),
                self.payloads.restored(self.with_regions(right)),
            )
        if _OTHER in left or _OTHER in right:
            left, right = self._with_own_names(left), self._with_own_names(right)
        return self.aliases.same(left, right)

    def _with_own_names(self, text: str) -> str:
        """Two regions are alike if they are written alike, though each defines values of its own."""
        chunk = read_chunk("a.b " + text, 0, len("a.b " + text))
        defined = [name for op in chunk.ops for region in op.regions for name in region.definitions]
        return rename_values(text, {name: name.replace(_OTHER, "") for name in defined})

    def real_name(self, name: str) -> str:
        value = self.values.get(key(name))
        return value.name if value and _OTHER in name else name

    def real_length(self, text: str) -> int:
        """That of a piece of a subject in the source, where no name has been made longer to set it apart."""
        names = [name for name, _ in mentions(text)] if _OTHER in text else []
        return len(text) - len(_OTHER) * sum(name.count(_OTHER) - self.real_name(name).count(_OTHER) for name in names)


def check_unsealed(region: Region) -> None:
    if region.is_sealed:
        raise RunFailure("a rule looks into a module whose functions are rewritten apart, so it must be done whole")


def _region_text(module: Module, op: Op, number: int) -> str:
    region = op.regions[number]
    if region.head is None:
        source = region.source
        return source.chunk.code[source.start : source.end]
    check_unsealed(region)
    return Printer(module).region_text(region)


def _has_comment(module: Module, op: Op, number: int) -> bool:
    return "//" in _region_text(module, op, number)


def repeats_in(known: Sequence[Any]) -> tuple[Any, ...] | None:
    """None if all are different, and otherwise a number for each, which is the same for those that are."""
    if len(set(known)) == len(known):
        return None
    places = dict(zip(known, range(MOST_KNOWN), strict=False))
    return tuple(map(places.get, known[:MOST_KNOWN]))


def _producer(known: list[Any], value: Value, names: tuple[str, ...]) -> Form | tuple[Form, object] | None:
    op = value.op
    if op is None or (names and op.form.name not in names) or (op.form.arguments and not defining_op(value)):
        return None
    values = op.values
    if len(values) == 1 and op not in known:
        known.append(op)
        return op.form
    known.append(op)
    known += values[1:] if values[0] is value else values
    return op.form if len(set(known)) == len(known) else (op.form, repeats_in(known))


def _contents(known: list[Any], op: Op, number: int) -> tuple[Any, ...] | None:
    """The form of each op and label in a region, and which of their values are the same. None if there are many."""
    region, forms = op.regions[number], []
    check_unsealed(region)
    head = region.head or read(region)
    node = head.next
    while node is not head:
        if len(known) > MOST_KNOWN:
            return None
        forms.append(node.form)
        known += (node, *node.values)
        node = node.next
    return *forms, repeats_in(known)


def _places_of_answer(known: list[Any], question: Callable[..., Any], *arguments: Any) -> Any:
    answer = question(*arguments)
    values = answer if isinstance(answer, list | tuple) else [answer]
    places = {each: place for place, each in reversed([*enumerate(known)])}
    for value in values:
        if value is not None and places.setdefault(value, len(known)) == len(known):
            known.append(value)
    return tuple(map(places.get, values)) if values is answer else places.get(answer)
