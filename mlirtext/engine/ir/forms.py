"""An op's form: its own text, without the names of its values and the contents of its regions.

`%1 = arith.addi %a, %b : i32` and `%2 = arith.addi %1, %b : i32` have one form. A real model has a few hundred, so
whatever depends on the form alone is worked out once.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ...dialects.table import declaration, on_change_of_table
from ...syntax import tree
from ...syntax.diagnostics import Unreadable
from ...syntax.fields import REGION
from ...syntax.lexicon import COMMENT, STRING, SUFFIX, VALUE
from ...syntax.regex import regex
from ...syntax.skeleton import read_chunk, read_region
from ...syntax.tokens import Item
from ...syntax.values import declares_function, is_function_or_module, mentions, space_after, tied_result

A = TypeVar("A")

# Block labels, alias definitions and new comments stand between ops, and are kept as ops with these names.
LABEL, ALIAS, NOTE = "^", "#", "//"
# In `Form.arguments`, in the place of a region's number: for the arguments of a label, or of a function without a body.
NO_REGION = -1
SAMPLE_REGION = '{"a.b"()}'
_MOST_FORMS = 8192
_WITHOUT_DIGITS = dict.fromkeys(b"0123456789")

_has_only_names = regex(r'(?:[^"/]++|"[^"%\\\n]*+"|/(?!/))*+').fullmatch
_touches_a_name = regex(r"%s[\w$.\-]").search
_pack_sizes = regex(r":\s*+([0-9]++)").findall
_without_symbols = regex(r"@[\w$.\-]++").sub
split_names = regex(rf"({VALUE})").split
_successors = regex(rf"(\^(?:{SUFFIX}))|{STRING}|{COMMENT}").findall


class Form:
    """`pieces` is the text between the names, with `REGION` for each region.

    An op of this form has a list of values: its results, and then one for each other name in its text. `results`,
    `uses`, `operands` and `definitions` are indexes of that list, and `arguments` pairs an index with the number
    of a region. A use is an operand, unless it is the `%a` of `-> %a as T`.
    """

    __slots__ = (
        "_is_crowded", "_respelled", "arguments", "definitions", "doubts", "hidden_users", "info", "is_function",
        "is_generic", "memo", "mentioned", "name", "operands", "pieces", "results", "template", "uses",
    )  # fmt: skip

    def __init__(self, name: str, pieces: tuple[str, ...], result_count: int = 0) -> None:
        self.name = name
        self.pieces = pieces
        self.info = declaration(name)
        self.template = _template(pieces)
        # Set if some name is a number that touches the next token, as in `%0-1`.
        self._is_crowded = bool(_touches_a_name(self.template))
        self.results = tuple(range(result_count))
        self.definitions: Sequence[int] = self.results
        # Tuples, since a loop over one starts faster than over a range.
        self.uses: Sequence[int] = tuple(range(result_count, len(pieces) - 1))
        self.operands: Sequence[int] = self.uses
        self.arguments: tuple[tuple[int, int], ...] = ()
        # The index of the value of each name. `%r:2` is one name for two values.
        self.mentioned: Sequence[int] = range(len(pieces) - 1)
        # `%r` and `%r#0` are one value. Where the op spells a name unlike its definition: the "#0" or "" to write.
        self._respelled: dict[int, str] = {}
        self.is_generic = self.is_function = False
        # Words that were read as part of the op, but may be another op on the same line.
        self.doubts: Sequence[str] = ()
        # An undeclared op with `%x` before a region may declare an argument `%x`, or use the `%x` that this op defines.
        # By the index of such a value, the name of that op.
        self.hidden_users: dict[int, str] | None = None
        self.memo: dict[object, Any] = {}

    @property
    def is_op(self) -> bool:
        return self.name not in (LABEL, ALIAS, NOTE)

    @property
    def has_pack(self) -> bool:
        return bool(self._respelled) and any(self.mentioned[place] < len(self.results) for place in self._respelled)

    def text(self, names: tuple[str, ...]) -> str:
        """The op's own text, given the name of each of its values."""
        if not (self._respelled or self._is_crowded):
            return self.template % names
        written = [names[index] for index in self.mentioned]
        for place, ending in self._respelled.items():
            stem = written[place].removesuffix("#0")
            written[place] = stem if "#" in stem else stem + ending
        if self._is_crowded:
            written = [name + space_after(name, piece) for name, piece in zip(written, self.pieces[1:], strict=True)]
        return self.template % tuple(written)

    def with_pieces(self, pieces: tuple[str, ...]) -> "Form":
        """A new form, in which the names have the same roles."""
        form = Form.__new__(Form)
        form.pieces, form.template, form.memo = pieces, _template(pieces), {}
        form.name, form.info, form.doubts = self.name, self.info, self.doubts
        form.hidden_users, form._is_crowded = self.hidden_users, bool(_touches_a_name(form.template))
        form.is_generic, form.is_function = self.is_generic, self.is_function
        form.results, form.arguments, form.definitions = self.results, self.arguments, self.definitions
        form.uses, form.operands = self.uses, self.operands
        form.mentioned, form._respelled = self.mentioned, self._respelled
        return form

    def with_hidden_user(self, index: int, user: str) -> "Form":
        """A form of its own, so that no decision about another op is replayed on this one."""
        form = self.with_pieces(self.pieces)
        form.hidden_users = {**(self.hidden_users or {}), index: user}
        return form

    def respelled(self, index: int, written: str) -> "Form":
        """The form that writes the value at `index` with or without its `#0`, as `written` does."""
        place, ending = self.mentioned.index(index), "#0" * written.endswith("#0")
        if (place, ending) not in self.memo:
            form = self.memo[place, ending] = self.with_pieces(self.pieces)
            form._respelled = {**self._respelled, place: ending}
        found: Form = self.memo[place, ending]
        return found

    def remembered(self, work_out: Callable[..., A], *arguments: Any) -> A:
        """`work_out(self, *arguments)`, called once."""
        key = (work_out, *arguments) if arguments else work_out
        if key not in self.memo:
            self.memo[key] = work_out(self, *arguments)
        answer: A = self.memo[key]
        return answer


def _template(pieces: tuple[str, ...]) -> str:
    template = "%s".join(pieces)
    return template if template.count("%") < len(pieces) else "%s".join([each.replace("%", "%%") for each in pieces])


# The forms that a plain split at each `%` finds, by their pieces; and the others, by all that tells them apart.
plain_forms: dict[tuple[str, ...], Form] = {}
_other_forms: dict[object, Form] = {}
# Ops that differ only in their numbers and symbols give their names the same roles. Here is one form of each kind.
_models: dict[object, Form] = {}
on_change_of_table(plain_forms.clear, _other_forms.clear, _models.clear)


def own_text(op: tree.Op, code: str) -> str:
    """The text of an op, with `REGION` for each of its regions."""
    text, start = "", op.start
    for region in op.regions:
        text += code[start : region.start] + REGION
        start = region.end
    return text + code[start : op.end]


def _split(text: str, parts: list[str]) -> tuple[tuple[str, ...], list[str], bool]:
    """The pieces and the names, and whether no `%` stands in a string or a comment."""
    if ('"' not in text and "//" not in text) or _has_only_names(text):
        return tuple(parts[::2]), parts[1::2], True
    named = mentions(text)
    starts = [0, *(offset + len(name) for name, offset in named)]
    ends = [*(offset for _, offset in named), len(text)]
    return tuple([text[start:end] for start, end in zip(starts, ends, strict=True)]), [name for name, _ in named], False


def _keep(table: dict[Any, Form], key: object, form: Form) -> Form:
    if len(table) > _MOST_FORMS:
        table.clear()
    table[key] = form
    return form


def form_of_text(kind: str, text: str) -> tuple[Form, list[Any]]:
    """The form of a label, an alias definition or a comment, and the names in it, which a label declares."""
    pieces, names, _ = _split(text, split_names(text)) if kind == LABEL else ((text,), [], True)
    form = _other_forms.get((kind, pieces))
    if form is None:
        form = _keep(_other_forms, (kind, pieces), Form(kind, pieces))
        form.definitions, form.uses, form.operands = form.uses, (), ()
        form.arguments = tuple([(index, NO_REGION) for index in form.definitions])
    return form, names


def form_of_op(op: tree.Op, own: str, parts: list[str], is_defined: Callable[[str], bool]) -> tuple[Form, list[Any]]:
    """The form of an op, and the name of each of its values.

    `parts` is its own text, split at names. `is_defined` knows the names that are defined before it.
    """
    pieces, names, is_plain = _split(own, parts)
    if own.count(REGION) != len(op.regions):
        raise Unreadable("unexpected character U+0001", op.start)
    labelled = tuple(map(has_labelled_arguments, op.regions))
    results = own[: own.find("=") + 1] if own[0] == "%" else ""
    packs = _pack_sizes(results) if ":" in results else ()
    if any(not size.strip("0") for size in packs):
        raise Unreadable("a pack must have at least one result", op.start)
    is_simple = is_plain and "//" not in own and not op.region.chunk.doubts
    if is_simple and all(labelled) and ":" not in results and "@" not in own and " as " not in own:
        return _keep(plain_forms, pieces, _new_form(op, pieces, results.count("%"))), names
    if not is_simple:
        return _form_by_roles(op, pieces, names, is_defined)
    key = (op.name, labelled, *packs, _without_symbols("@", _template(pieces)).translate(_WITHOUT_DIGITS))
    model = _models.get(key)
    if packs:
        names[: results.count("%")] = [result.name for result in op.results]
    if model is None or not _fits(model, names, is_defined):
        form, names = _form_by_roles(op, pieces, _split(own, parts)[1], is_defined)
        if not _fits(form, names, is_defined) or _guesses_arguments(op, form):
            return form, names
        model = _keep(_models, key, form)
    roles = model.arguments
    form = _other_forms.get((pieces, roles)) or _keep(_other_forms, (pieces, roles), model.with_pieces(pieces))
    if not roles and not packs and all(labelled):
        _keep(plain_forms, pieces, form)
    return form, names


def _fits(model: Form, names: list[str], is_defined: Callable[[str], bool]) -> bool:
    """Whether names have the roles that they have in `model`: no use may be undefined, and so perhaps an argument."""
    arguments = {names[index] for index, _ in model.arguments}
    if len(arguments) < len(model.arguments) or (model.is_function and model.uses):
        return False
    return REGION not in model.template or all(is_defined(names[index]) for index in model.uses)


def _guesses_arguments(op: tree.Op, form: Form) -> bool:
    """Whether a name is taken for an argument only because nothing outside defines it."""
    if not form.arguments or declares_function(op):
        return False
    return sum([len(tree.header_arguments(region, lambda _: True)) for region in op.regions]) < len(form.arguments)


def _form_by_roles(
    op: tree.Op, pieces: tuple[str, ...], names: list[str], is_defined: Callable[[str], bool]
) -> tuple[Form, list[Any]]:
    headers = [tree.header_arguments(region, is_defined) for region in op.regions]
    named = [item for start, end in op.own_spans() for item in mentions(op.code, start, end)]
    declared = tree.declared_offsets(op, headers)
    regions = {offset: number for number, header in enumerate(headers) for _, offset in header}
    roles = [regions.get(offset, NO_REGION) if offset in declared else None for _, offset in named]
    form = _with_roles(op, pieces, named, roles)
    form = _other_forms.get((pieces, form.arguments)) or _keep(_other_forms, (pieces, form.arguments), form)
    if form.has_pack:
        names[: sum(offset < op.name_start for _, offset in named)] = [result.name for result in op.results]
    return form, names


def has_labelled_arguments(region: tree.Region) -> bool:
    labels, ops = region.model.labels, region.model.ops
    if not (labels and ops):
        return False
    end = labels[0].end
    return end < ops[0].start and region.chunk.text[end - 2] == ")"


def _new_form(op: tree.Op, pieces: tuple[str, ...], result_count: int) -> Form:
    chunk = op.region.chunk
    form = Form(op.name, pieces, result_count)
    form.is_generic = op.is_generic
    form.is_function = bool(op.regions) and is_function_or_module(op)
    if chunk.doubts:
        spans = op.own_spans()
        form.doubts = [chunk.text[a:b] for a, b in chunk.doubts if any(start <= a < end for start, end in spans)]
    return form


def _with_roles(op: tree.Op, pieces: tuple[str, ...], named: list[Item], roles: list[int | None]) -> Form:
    """`roles` has, for each name, the region whose argument it declares, or None."""
    results = op.results
    form = _new_form(op, pieces, len(results))
    firsts = {result.offset: result for result in reversed(results)}
    result_names = len(firsts)
    form.mentioned = [firsts[offset].index for _, offset in named[:result_names]]
    form.mentioned += range(len(results), len(results) + len(named) - result_names)
    form._respelled = {place: "" for place in range(result_names) if "#" in results[form.mentioned[place]].name}
    others = [*zip(form.mentioned, named, roles, strict=True)][result_names:]
    form.arguments = tuple([(index, role) for index, _, role in others if role is not None])
    form.definitions = (*form.results, *(index for index, _ in form.arguments))
    form.uses = tuple([index for index, _, role in others if role is None])
    form.operands = tuple([index for index, item, role in others if role is None and not tied_result(op.code, item[1])])
    return form


def read_op(text: str) -> tree.Op:
    """The tree of one op's text, for the functions of `syntax` that read its types and attributes."""
    if text[0] not in '%"' and "." not in text.partition(" ")[0]:
        # Only in a region may an op go without its dialect.
        return read_region(text).ops[0]
    chunk = read_chunk(text, 0, len(text))
    if chunk.error:
        raise chunk.error
    return chunk.ops[0]


def sample_text(form: Form) -> str:
    """The text of some op of this form."""
    return form.text(("%v",) * (len(form.definitions) + len(form.uses))).replace(REGION, SAMPLE_REGION)


def sample(form: Form) -> tree.Op:
    return read_op(sample_text(form))


def successors(form: Form) -> tuple[str, ...]:
    """The blocks that an op names, or the one that a label starts."""
    return tuple(filter(None, _successors(form.template))) if "^" in form.template else ()
