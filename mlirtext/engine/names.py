"""Finds whole names in any text: IR, strings and comments alike; and of those, the ones worth a closer look."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ..syntax.regex import regex
from . import patterns
from .patterns import Fragment

_REST_OF_NAME = r"(?:\.?+[\w$]++)*+"
_END_OF_NAME = r"(?![\w$]|\.[\w$])"
# A value, a symbol or a block may be called like an op.
_NOT_BEFORE = (r"[\w$.%@^]", '@"', 'sym_name = "')


class NameFinder:
    """A name that ends in `*` stands for all that start so."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(dict.fromkeys(names))
        self._searches: list[tuple[re.Pattern[str], list[int]]] | None = None

    def _compiled(self) -> list[tuple[re.Pattern[str], list[int]]]:
        """A regex that starts with a literal skips ahead fast, and one search from the dot serves all dotted names."""
        dotted = [name for name in self._names if "." in name[1:]]
        searches = []
        if len(dotted) > 1:
            pairs = [(name.index(".", 1), name) for name in dotted]
            branches = "|".join(_ending(name, name[head + 1 :]) + "()" for head, name in pairs)
            searches.append((regex(rf"\.(?:{branches})"), [head for head, _ in pairs]))
        alone = [name for name in self._names if len(dotted) == 1 or name not in dotted]
        return searches + [(regex(_ending(name, name) + "()"), [0]) for name in alone]

    def find(self, text: str) -> Iterator[tuple[str, int]]:
        """Each name found, and its offset."""
        if self._searches is None:
            self._searches = self._compiled()
        for search, heads in self._searches:
            for found in search.finditer(text):
                start = found.start() - heads[(found.lastindex or 1) - 1]
                yield text[start : found.end()], start


def _ending(name: str, rest: str) -> str:
    """A regex for `rest`, where it ends the whole `name`."""
    whole = re.escape(name.removesuffix("*"))
    is_word = name[0].isalnum() or name[0] == "_"
    behind = f"(?<={whole})" * (rest != name) + "".join(f"(?<!{each}{whole})" for each in _NOT_BEFORE if is_word)
    ends_in_word = name[-1].isalnum() or name[-1] == "_"
    return (
        re.escape(rest.removesuffix("*")) + behind + (_REST_OF_NAME if name[-1] == "*" else _END_OF_NAME * ends_in_word)
    )


class Signs(NamedTuple):
    """What tells, without reading the IR, that a mention of an op is not in one pattern's form.

    It is in the other of the custom and the generic form, or none of the `keys` is about, or one of the `new_words`
    follows it.
    """

    is_generic: bool
    keys: frozenset[str]
    new_words: frozenset[str]

    @classmethod
    def of(cls, old: Fragment, current: Iterable[Fragment]) -> "Signs":
        words = [_keywords(form) - _keywords(old) for form in current if form.name == old.name]
        keys = dictionary_keys(old) if needs_a_key(old) else frozenset()
        return cls(is_generic(old), keys, frozenset() if keys else frozenset().union(*words))


# The text of an op up to its first comment, string, dictionary or `=`, any of which could hold any word.
_plain_start = regex(r'(?:[^\n/{"=]++|\{\{[^}\n]*+\}\})*+').match


class MentionFinder:
    """Finds the mentions of migrated names, less those that surely need nothing. A name without signs always counts."""

    def __init__(self, signs: dict[str, list[Signs] | None]) -> None:
        self.names = NameFinder(signs)
        self._signs = signs

    def find(self, text: str, earlier: str = "") -> Iterator[tuple[str, int]]:
        """A key counts too if the text had it `earlier`: a directive that has it in a gap outlives the IR's."""
        has_key: dict[frozenset[str], bool] = {frozenset(): True}
        for name, offset in self.names.find(text):
            signs = self._signs[name]
            if signs is None:
                yield name, offset
                continue
            is_quoted = text[offset - 1 : offset] == '"'
            for is_generic_form, keys, new_words in signs:
                if is_generic_form != is_quoted:
                    continue
                if keys not in has_key:
                    has_key[keys] = any(_key_finder(key).search(each) for key in keys for each in (text, earlier))
                start = _plain_start(text, offset) if new_words else None
                if has_key[keys] and not (start and new_words.intersection(start[0].replace("(", " ").split())):
                    yield name, offset
                    break


@cache
def _key_finder(key: str) -> re.Pattern[str]:
    return regex(rf"{re.escape(key)}(?![\w(])")


def _keywords(fragment: Fragment) -> frozenset[str]:
    return frozenset(each.text for each in fragment.elements if each.kind == patterns.WORD and each.text.isidentifier())


def dictionary_keys(fragment: Fragment) -> frozenset[str]:
    dictionaries = [element for element in fragment.elements if element.kind == patterns.DICTIONARY]
    return frozenset(entry.text for element in dictionaries for entry in element.children)


def needs_a_key(fragment: Fragment) -> bool:
    return any(entry.length for each in fragment.elements for entry in each.children if entry.kind == patterns.ENTRY)


def is_generic(fragment: Fragment) -> bool:
    return any(element.text == f'"{fragment.name}"' for element in fragment.elements)
