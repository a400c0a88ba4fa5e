"""Text as a tree of terms. A term is a word, a sign or a value, with any brackets that belong to it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from ..engine.match.words import is_builtin_type
from ..syntax.aliases import canonical
from ..syntax.attributes import is_dictionary
from ..syntax.fields import REGION
from ..syntax.lexicon import CLOSER_OF, OPAQUE
from ..syntax.tokens import TOKEN, Item, end_of, items

tokens = re.compile(TOKEN).findall
_empty_dictionary = re.compile(r" ?(?:attributes \{\}|<\{\}>|\{\})")
_SIGILS = {"%": "value", "@": "symbol", '"': "string", "!": "type", "#": "attribute", "^": "block"}
_BUILTIN_ATTRIBUTES = ("dense", "array", "affine_map", "affine_set", "strided", "sparse", "dense_resource")


class Term:
    """`head` stands before the brackets in `group`, as in `tensor<4xf32>` and `ins(%a)`. Either may be empty."""

    def __init__(self, head: str, group: str, space: str) -> None:
        self.head = head
        self.group = group
        self.space = space
        self.text = head + group
        self.opener = group[:1]
        # Equal for texts that differ only in spacing and the order of keys.
        self.key = self.text if self.text.isidentifier() else canonical(self.text)

    @property
    def children(self) -> "Terms":
        return terms_of(self.group[1:-1])

    @cached_property
    def kind(self) -> str:
        """One of `_SIGILS`' kinds, "number", "shape", "gap", "word", "clause", "group", "region" or "sign"."""
        head = self.head
        if not head:
            return "region" if self.group == REGION else "group"
        if head[0] in _SIGILS and len(head) > 1:
            return _SIGILS[head[0]]
        if head.startswith(OPAQUE):
            return "gap"
        if head[0] in "?*[" or head.lstrip("-")[:1].isdigit():
            return "shape" if "x" in head and not head.startswith("0x") else "number"
        if self.opener == "(":
            return "clause"
        if is_builtin_type(head):
            return "type"
        if self.opener or head in ("true", "false"):
            return "attribute"
        return "word" if head[0].isalpha() or head[0] == "_" else "sign"

    @property
    def is_builtin(self) -> bool:
        return bool(is_builtin_type(self.head)) or self.head in _BUILTIN_ATTRIBUTES

    @cached_property
    def entries(self) -> "dict[str, Terms] | None":
        """The entries by key, if this is a dictionary, or properties in `<{...}>`."""
        if self.head:
            return None
        if self.group.startswith("<{") and len(self.children) == 1:
            return self.children[0].entries
        return {each[0].head: each for each in members(self.children) if each} if is_dictionary(self.group) else None


Terms = tuple[Term, ...]


@lru_cache(maxsize=1 << 15)
def terms_of(text: str) -> Terms:
    found = items(text, unclosed=True)
    terms: list[Term] = []
    index = 0
    while index < len(found):
        first = index
        space = " " if index and end_of(found[index - 1]) < found[index][1] else ""
        index += 1
        while index < len(found) and _continues(found, index):
            index += 1
        head, group = "".join([spelling for spelling, _ in found[first:index]]), ""
        if index == first + 1 and len(head) > 1 and head[0] in CLOSER_OF and head[-1] == CLOSER_OF[head[0]]:
            head, group = "", head
        elif index < len(found) and _owns(head, found[index][0]):
            group = found[index][0]
            index += 1
        terms.append(Term(head, group, space))
    return tuple(terms)


def _continues(found: list[Item], index: int) -> bool:
    """Whether a token is one more piece of a symbol, a negative number or a shape."""
    previous, token = found[index - 1][0], found[index][0]
    if end_of(found[index - 1]) < found[index][1]:
        return False
    if previous in ("@", "^") or (previous == "-" and token[0].isdigit()):
        return token[0] not in CLOSER_OF
    if token == "x":
        return previous[-1] in "0123456789?*]"
    has_parameters = index + 1 < len(found) and found[index + 1][0][0] == "<"
    is_in_shape = previous == "x" and index > 1 and end_of(found[index - 2]) == found[index - 1][1]
    return is_in_shape and found[index - 2][0][-1] in "0123456789?*]" and token[0] not in "!,:" and not has_parameters


def _owns(head: str, group: str) -> bool:
    if len(group) < 2 or group[-1] != CLOSER_OF.get(group[0]):
        return False
    if group.startswith("<{"):
        return head[0] in "!#" and "." in head
    if group[0] == "<":
        return head[0] in "!#@" or head.isidentifier()
    return group[0] == "(" and head.isidentifier() and not is_builtin_type(head)


def key_of(terms: Sequence[Term]) -> str:
    return " ".join([term.key for term in terms])


def text_of(terms: Sequence[Term]) -> str:
    return "".join([term.space + term.text for term in terms]).strip()


def comparable(text: str) -> str:
    """Equal for texts that differ only in spacing, the order of keys and empty dictionaries."""
    key = canonical(text)
    return _empty_dictionary.sub("", key) if "{}" in key else key


def members(terms: Sequence[Term]) -> list[Terms]:
    """The runs between commas."""
    runs: list[list[Term]] = [[]] if terms else []
    for term in terms:
        if term.head == ",":
            runs.append([])
        else:
            runs[-1].append(term)
    return [tuple(run) for run in runs]


def walk(terms: Sequence[Term]) -> Iterator[Term]:
    """Each term at any depth, parents first."""
    for term in terms:
        yield term
        if term.group:
            yield from walk(term.children)


def common_ends(before: Sequence[Term], after: Sequence[Term]) -> tuple[int, int]:
    """How many terms are the same at the start, and how many of the others at the end."""
    most = min(len(before), len(after))
    start = next((index for index in range(most) if before[index].key != after[index].key), most)
    end = next(
        (index for index in range(most - start) if before[-1 - index].key != after[-1 - index].key), most - start
    )
    return start, end


def dictionary_indexes(terms: Sequence[Term]) -> list[int]:
    """Where an op's own dictionaries are. One after `=` is the value of a clause."""
    return [i for i, term in enumerate(terms) if term.entries is not None and not (i and terms[i - 1].head == "=")]


def is_data(token: str) -> bool:
    """Whether a token is one that differs from use to use, as against the keywords and signs of a syntax."""
    return token[0] in '%"?0123456789' or token == "x" or token.startswith(OPAQUE) or bool(is_builtin_type(token))
