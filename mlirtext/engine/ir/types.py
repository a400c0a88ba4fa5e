"""The types of values: known from the op table or the generic form, or else guessed by convention."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache

from ...dialects.details import with_details, without_details
from ...syntax import tree
from ...syntax.fields import (
    REGION,
    argument_type,
    attributes_of,
    has_location,
    own_items,
    result_types,
    signature_of,
    types_in,
)
from ...syntax.lexicon import RESULTS
from ...syntax.regex import regex
from ...syntax.tokens import Item, end_of
from .control_flow import is_loop_or_branch, targets
from .forms import SAMPLE_REGION, Form, read_op, sample, sample_text
from .module import Module
from .nodes import Value, index_of
from .reader import users_of
from .subject import Anchor, Subject

_MOST_OUTLINES = 8192
_results = regex(RESULTS).match
_without_defaults = regex(
    r",\s*+affine_map<(\([\w, ]*+\))\s*+->\s*+\1>|,\s*+0(?:\s*+:\s*+i[0-9]++)?+(?=\s*+>)|\s*+:\s*+i64(?=\s*+>)"
    r"|,\s*+offset\s*+:\s*+0(?=\s*+>)"
).sub

# For a way of reading types and an op's outline, where the types are.
_places: dict[tuple[object, str], list[tuple[Anchor, Anchor]]] = {}


def _read_types(read: Callable[[tree.Op], list[Item]], subject: Subject) -> list[Item]:
    starts, text = subject.starts, subject.text
    places = _places.get((read, subject.key))
    if places is None:
        if len(_places) > _MOST_OUTLINES:
            _places.clear()
        op = read_op(text)

        def anchor(offset: int) -> Anchor:
            index = bisect_right(starts, offset - op.start, 0, len(subject.parts)) - 1
            return index, offset - op.start - starts[index]

        places = _places[read, subject.key] = [(anchor(item[1]), anchor(end_of(item))) for item in read(op)]
    return [
        (text[(start := starts[part] + first) : starts[last] + end], start) for (part, first), (last, end) in places
    ]


def _all_types(op: tree.Op) -> list[Item]:
    return list(types_in(op.code, own_items(op)[1:]))


def written_types(subject: Subject) -> list[Item]:
    """Every word that may be a type in an op's own text, outside attributes and its location."""
    return _read_types(_all_types, subject)


def _sample_subject(form: Form) -> Subject:
    text = sample_text(form)
    return Subject(text, 0, len(text))


def _numbered(form: Form) -> tuple[str, list[str]]:
    text, details = without_details(_with_any_names(form))
    return text.replace(REGION, SAMPLE_REGION), details


def _with_any_names(form: Form) -> str:
    return form.text(("%v",) * (len(form.definitions) + len(form.uses)))


@lru_cache(maxsize=_MOST_OUTLINES)
def _spellings(text: str) -> list[str]:
    return [spelling for spelling, _ in _all_types(read_op(text))]


def types_written_in(form: Form) -> list[str]:
    text, details = form.remembered(_numbered)
    return [with_details(each, details) for each in _spellings(text)]


def _known_types(module: Module, form: Form) -> Sequence[str | None]:
    """For each value of an op, the type that its declaration or the generic form gives it."""
    count = len(form.definitions) + len(form.uses)
    if not (form.info.is_declared or form.is_generic):
        return [None] * count
    # Most runs that change nothing never ask for a type.
    from ...dialects.results import known_types

    return known_types(_outline(form), len(form.results), module.aliases)


def _outline(form: Form) -> str:
    text = _with_any_names(form)
    results = _results(text)
    return text[results.end() if results else 0 :]


def without_defaults(memref: str) -> str:
    return _without_defaults("", memref)


def same_type(module: Module, left: str, right: str) -> bool:
    """Whether MLIR reads them as one type. A memref's default layout and memory space may be written or left out."""
    aliases = module.aliases
    if left == right or aliases.same(left, right):
        return True
    plain = [without_defaults(aliases.resolve(each)) for each in (left, right) if "memref" in aliases.resolve(each)]
    return len(plain) == 2 and aliases.same(*plain)


def attributes_in(module: Module, form: Form) -> dict[str, str]:
    """The entries of an op's dictionaries and properties, with aliases resolved."""
    return module.remembered(_attributes, form) if "{" in form.template or "#" in form.template else {}


def _attributes(module: Module, form: Form) -> dict[str, str]:
    return attributes_of(sample(form), module.aliases)


def declared_type(form: Form, index: int) -> Item | None:
    """The `T` of an argument `%a: T`, with its offset from the end of the name."""
    place = form.mentioned.index(index) if form.has_pack else index
    # The value of a port `inout %a: T` has a type that wraps `T`.
    if form.pieces[place].endswith("inout "):
        return None
    text = "%a" + form.pieces[place + 1]
    found = argument_type(text, 0, len(text))
    return found and (found[0], found[1] - len("%a"))


def known_type(module: Module, value: Value) -> str | None:
    """The type as written, so perhaps an alias, or None unless there is no doubt."""
    op = value.op
    if op is None:
        return None
    # This is a guard of most changes, so the usual case makes no call.
    place = op.form, 0 if op.values[0] is value else index_of(value)
    return module.types.get(place) or known_type_in(module, *place)


def known_type_in(module: Module, form: Form, index: int) -> str | None:
    """That of a value which the op defines."""
    try:
        return module.types[form, index]
    except KeyError:
        found = module.types[form, index] = _find_type(module, form, index)
        return found


def operand_types(module: Module, form: Form) -> list[str | None]:
    """The type that an op takes each operand to have, or None unless there is no doubt."""
    known = module.remembered(_known_types, form)
    return [known[index] for index in form.operands]


def _find_type(module: Module, form: Form, index: int) -> str | None:
    if index < len(form.results):
        return module.remembered(_known_types, form)[index]
    if declared := declared_type(form, index):
        return declared[0]
    known = module.remembered(_known_types, form)
    if known[index] is None and form.info.flow == "for":
        carried = [each for each, _ in form.arguments][1:]
        return known[carried.index(index)] if index in carried[: len(form.results)] else None
    return known[index]


def _conventional_results(form: Form) -> list[Item]:
    return _read_types(result_types, _sample_subject(form))


def likely_type(module: Module, value: Value) -> str | None:
    """The known type. Or else, by convention: the one after `->`, `to` or `into`, before `from`, or last."""
    op = value.op
    if (known := known_type(module, value)) or op is None:
        return known
    index = index_of(value)
    if index < len(op.form.results):
        types = op.form.remembered(_conventional_results)
        return types[index][0] if index < len(types) else None
    if is_loop_or_branch(op):
        passed = [(init, target.argument) for init, target in zip(op.operands, targets(op), strict=True)]
        carried = [each for each in passed if each[1]]
        for number, (init, argument) in enumerate(carried):
            if argument is value:
                return likely_type(module, init if op.form.info.flow == "while" else op.results[number])
    return None


def stated_type(module: Module, value: Value) -> str | None:
    """The known type. Or else one that the op's signature, a last `->` or a use of the value bears out."""
    op = value.op
    if (known := known_type(module, value)) or op is None:
        return known
    index, likely = index_of(value), likely_type(module, value)
    if index in op.form.results and (signed := module.remembered(_types_by_signature, op.form)[index]):
        return signed
    if likely is None:
        return None
    if index in op.form.results and op.form.remembered(_ends_in_result_types):
        return likely
    written = (
        module.remembered(_known_types, user.form)[index]
        for user in users_of(value)
        for index in user.form.operands
        if user.values[index] is value
    )
    return likely if any(each and same_type(module, each, likely) for each in written) else None


def _types_by_signature(module: Module, form: Form) -> list[str | None]:
    from ...dialects.results import types_by_signature

    return types_by_signature(_outline(form), len(form.results), module.aliases)


def _ends_in_result_types(form: Form) -> bool:
    """Whether the op ends in `-> T`, or has no operands and ends in `: T`, with a type for each result."""
    op = sample(form)
    sequence = [item for item in own_items(op) if item[0][0] != "{"]
    words = [word for word, _ in sequence[: -2 if has_location(sequence) else None]]
    inputs, results = signature_of(op)
    # A name without its dialect may be that of a declared op, whose type means something else.
    separator = "->" if results or form.operands or "." not in form.name else ":"
    # Without operands, `: (A) -> B` may all be one type.
    if (
        words.count(separator) != 1
        or len(results or inputs) != len(form.results)
        or (inputs and results and not form.operands)
    ):
        return False
    after = "".join(words[words.index(separator) + 1 :]).replace(" ", "")
    listed = ",".join(text for text, _ in results or inputs).replace(" ", "")
    return after in (listed, f"({listed})") and "%" not in after
