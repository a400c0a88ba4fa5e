"""The types of values: known from the op table or the generic form, or else guessed by convention."""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache

from ...syntax import tree
from ...syntax.aliases import Aliases
from ...syntax.fields import REGION, argument_type, attributes_of, own_items, result_types, types_in
from ...syntax.regex import regex
from ...syntax.tokens import Item, end_of
from .control_flow import is_loop_or_branch, targets
from .forms import Form, read_op, sample, sample_text
from .module import Module
from .nodes import Value, index_of
from .subject import SHAPE, Anchor, Subject

_MOST_OUTLINES = 8192
_split_shapes = regex(f"({SHAPE})").split
# While an op's result types are worked out, `<8x16x` becomes `<7770x`, the next shape `<7771x`, and so on.
_split_numbered = regex(r"<777([0-9]++)x").split
_NO_ALIASES = Aliases({})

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
    """Every word that may be a type in an op's own text, outside attributes."""
    return _read_types(_all_types, subject)


def _sample_subject(form: Form) -> Subject:
    text = sample_text(form)
    return Subject(text, 0, len(text))


def types_written_in(form: Form) -> list[str]:
    return [spelling for spelling, _ in written_types(_sample_subject(form))]


@lru_cache(maxsize=_MOST_OUTLINES)
def _declared_results(text: str, aliases: Aliases) -> list[str | None]:
    # Most runs that change nothing never ask for a type.
    from ...dialects.results import known_result_types

    op = read_op(text)
    op.region.chunk.aliases = aliases
    return known_result_types(op)


def _known_results(module: Module, form: Form) -> list[str | None]:
    """Ops that differ only in their shapes share the work, if their results' types are copied from their text."""
    if not (form.info.is_declared or form.is_generic):
        return [None] * len(form.results)
    text = sample_text(form)
    parts = _split_shapes(text)
    shapes = parts[1::2]
    parts[1::2] = [f"<777{number}x" for number in range(len(shapes))]
    numbered = "".join(parts)
    found: list[str | None] = []
    for each in _declared_results(numbered, _NO_ALIASES):
        if each is None or ("<" in each and each not in numbered):
            return _declared_results(text, module.aliases if "!" in text else _NO_ALIASES)
        pieces = _split_numbered(each)
        pieces[1::2] = [shapes[int(number)] for number in pieces[1::2]]
        found.append("".join(pieces))
    return found


def attributes_in(module: Module, form: Form) -> dict[str, str]:
    """The entries of an op's dictionaries and properties, with aliases resolved."""
    return module.remembered(_attributes, form) if "{" in form.template or "#" in form.template else {}


def _attributes(module: Module, form: Form) -> dict[str, str]:
    return attributes_of(sample(form), module.aliases)


def _counter_type(form: Form) -> str | None:
    """`index`, unless a type stands between a loop's bounds and its region."""
    words = [word for word, _ in own_items(form.remembered(sample))]
    before = words[: words.index(REGION)] if REGION in words else []
    return None if not before else before[-1] if before[-2:-1] == [":"] else None if ":" in before else "index"


def declared_type(form: Form, index: int) -> Item | None:
    """The `T` of an argument `%a: T`, with its offset from the end of the name."""
    text = "%a" + form.pieces[form.mentioned.index(index) + 1 if form.has_pack else index + 1]
    found = argument_type(text, 0, len(text))
    return found and (found[0], found[1] - len("%a"))


def known_type(module: Module, value: Value) -> str | None:
    """The type as written, so perhaps an alias, or None unless there is no doubt."""
    if value.op is None:
        return None
    form, index = value.op.form, index_of(value)
    return known_type_in(module, form, index)


def known_type_in(module: Module, form: Form, index: int) -> str | None:
    if index in form.results:
        return module.remembered(_known_results, form)[index]
    if form.info.flow == "for" and form.arguments:
        number = [each for each, _ in form.arguments].index(index)
        carried = module.remembered(_known_results, form)[number - 1 :]
        return _counter_type(form) if number == 0 else carried[0] if carried else None
    declared = declared_type(form, index)
    return declared and declared[0]


def _conventional_results(form: Form) -> list[Item]:
    return _read_types(result_types, _sample_subject(form))


def stated_type(module: Module, value: Value) -> str | None:
    """The known type. Or else, by convention: the one after `->`, `to` or `into`, before `from`, or last."""
    op = value.op
    if (known := known_type(module, value)) or op is None:
        return known
    index = index_of(value)
    if index in op.form.results:
        types = op.form.remembered(_conventional_results)
        return types[index][0] if index < len(types) else None
    if is_loop_or_branch(op):
        passed = [(init, target.argument) for init, target in zip(op.operands, targets(op), strict=True)]
        carried = [each for each in passed if each[1]]
        for number, (init, argument) in enumerate(carried):
            if argument is value:
                return stated_type(module, init if op.form.info.flow == "while" else op.results[number])
    return None
