"""Finds whole names in any text: IR, strings and comments alike; and of those, the ones worth a closer look."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from operator import itemgetter

from ...syntax.lexicon import DOTTED
from ...syntax.regex import regex
from ...tuples import NamedTuple
from . import patterns
from .patterns import Fragment, Pattern, dictionary_keys, is_generic, needed_keys

_REST_OF_NAME = r"(?:\.?+[\w$]++)*+"
_END_OF_NAME = r"(?![\w$]|\.[\w$])"
_FARTHEST_SIGN = 1000
_LONGEST_KEPT, _MOST_KEPT = 1 << 20, 32
# A value, a symbol or a block may be called like an op.
_NOT_BEFORE = (r"[\w$.%@^]", '@"', 'sym_name = "')

# What a regex starts with, the regex, and for each of its groups how far before the match its name starts.
_Search = tuple[str, re.Pattern[str], list[int]]


def is_listed(name: str, names: Sequence[str]) -> bool:
    """A final `*` in one of `names` stands for any ending."""
    return name in names or name.startswith(_stems(tuple(names)))


@lru_cache(maxsize=1024)
def _stems(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple([name[:-1] for name in names if name.endswith("*")])


class NameFinder:
    """A name that ends in `*` stands for all that start so."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(dict.fromkeys(names))
        self._searches: list[_Search] | None = None

    def _compiled(self) -> list[_Search]:
        """A regex that starts with a literal skips ahead fast, and one search from the dot serves all dotted names."""
        dotted = [name for name in self._names if "." in name[1:]]
        searches = []
        if len(dotted) > 1:
            heads: list[int] = []
            branches = _branches([(name[name.index(".", 1) + 1 :].removesuffix("*"), name) for name in dotted], heads)
            searches.append((".", regex(rf"\.{branches}"), heads))
        alone = [name for name in self._names if len(dotted) == 1 or name not in dotted]
        stems = [name.removesuffix("*") for name in alone]
        return searches + [
            (stem, regex(re.escape(stem) + _ending(name)), [0]) for stem, name in zip(stems, alone, strict=True)
        ]

    def find(self, text: str) -> Iterator[tuple[str, int]]:
        """Each name found, and its offset."""
        if self._searches is None:
            self._searches = self._compiled()
        for literal, search, heads in self._searches:
            if (first := text.find(literal)) < 0:
                continue
            if literal == ".":
                for found in search.finditer(text, first):
                    start = found.start() - heads[(found.lastindex or 1) - 1]
                    yield text[start : found.end()], start
            elif literal.isidentifier():
                from .words import whole_words

                yield from whole_words(text, _matches_at(literal, search, text, first))
            else:
                yield from _matches_at(literal, search, text, first)


def _matches_at(literal: str, search: re.Pattern[str], text: str, start: int) -> Iterator[tuple[str, int]]:
    """`literal` is first at `start`. `str.find` gets to the next three times as fast as a regex does."""
    while start >= 0:
        if found := search.match(text, start):
            yield found[0], start
        start = text.find(literal, max(found.end() if found else 0, start + 1))


def _branches(rests: list[tuple[str, str]], heads: list[int]) -> str:
    """A regex for the rests of some names, which branches letter by letter. A longer name is tried first.

    Each name has an empty group, and `heads` gets, in their order, the offset of its first dot.
    """
    by_letter: dict[str, list[tuple[str, str]]] = {}
    for rest, name in rests:
        by_letter.setdefault(rest[:1], []).append((rest[1:], name))
    ended = by_letter.pop("", [])
    branches = []
    for letter, some in by_letter.items():
        shared = _common_start(min(some)[0], max(some)[0])
        branches.append(
            re.escape(letter + shared) + _branches([(rest[len(shared) :], name) for rest, name in some], heads)
        )
    for _, name in ended:
        heads.append(name.index(".", 1))
        branches.append(f"(?<={re.escape(name.removesuffix('*'))}){_ending(name)}")
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def _common_start(first: str, last: str) -> str:
    differences = (index for index, letter in enumerate(first) if letter != last[index])
    return first[: next(differences, len(first))]


def _ending(name: str) -> str:
    """A regex that follows the letters of `name`, if they are the whole of one, and ends in an empty group."""
    whole = re.escape(name.removesuffix("*"))
    is_word = name[0].isalnum() or name[0] == "_"
    behind = "".join(f"(?<!{each}{whole})" for each in _NOT_BEFORE if is_word)
    if name.removesuffix("*").isidentifier():
        # It may be the element type after a shape, which `whole_words` decides.
        behind = f"(?:{behind}|(?<=x{whole}))"
    ends_in_word = name[-1].isalnum() or name[-1] == "_"
    return behind + (_REST_OF_NAME if name[-1] == "*" else _END_OF_NAME * ends_in_word) + "()"


class Signs(NamedTuple):
    """What tells, without reading the IR, that a mention of an op is not in one pattern's form.

    Any one of these is enough:
    - the op is in the custom form and the pattern in the generic one, or the reverse (`is_generic` is None for a part);
    - the text has none of the pattern's dictionary `keys`, or none of the `choices` that its first condition asks for;
    - the name is followed by one of the `new_words`, which only a current form has.
    """

    is_generic: bool | None
    keys: frozenset[str]
    new_words: frozenset[str]
    choices: frozenset[str]

    @classmethod
    def of(cls, pattern: Pattern, current: Iterable[Fragment]) -> "Signs":
        old, choices = pattern.root.fragment, frozenset(pattern.choices)
        if pattern.is_part:
            return cls(None, frozenset(), frozenset(), choices)
        words = frozenset().union(*(_keywords(form) - _keywords(old) for form in current if form.name == old.name))
        if needed := needed_keys(old):
            # A key that has become a keyword is no longer in the dictionary.
            return cls(is_generic(old), dictionary_keys(old), words & needed, choices)
        return cls(is_generic(old), frozenset(), words, choices)


# The text of an op up to its first comment, string, dictionary or `=`, any of which could hold any word.
_plain_start = regex(r'(?:[^\n/{"=]++|\{\{[^}\n]*+\}\})*+').match
# The same, up to a regex that is no value's name too: it could hold the dictionary's `{`.
_start_outside_braces = regex(r'(?:[^\n/{"=\[]++|(?<=%)\[|\[(?!\[\w++:\.)|(?<=%)\{\{[^}\n]*+\}\})*+').match


class MentionFinder:
    """Finds the mentions of migrated names, less those that surely need nothing. A name without signs always counts."""

    def __init__(self, signs: dict[str, list[Signs] | None], unnamed: Sequence["Unnamed"] = ()) -> None:
        self.names = NameFinder(signs)
        self._signs = signs
        self._unnamed = unnamed
        self._kept = lru_cache(maxsize=_MOST_KEPT)(self._every)
        self._earlier: tuple[str, dict[Signs, bool]] = ("", {})

    def every(self, text: str) -> list[tuple[str, int]]:
        """The name and the offset of each mention, in order. Several steps of a run ask about one text."""
        if not (self._signs or self._unnamed):
            return []
        return self._kept(text) if len(text) < _LONGEST_KEPT else self._every(text)

    def _every(self, text: str) -> list[tuple[str, int]]:
        found = [*self.names.find(text), *(mention for each in self._unnamed for mention in each.find(text))]
        return sorted(set(found), key=itemgetter(1, 0))

    def _was_about(self, earlier: str, signs: Signs) -> bool:
        """Each piece of a large chunk asks about the whole of it."""
        if not earlier:
            return False
        if earlier is not self._earlier[0]:
            self._earlier = (earlier, {})
        answers = self._earlier[1]
        if signs not in answers:
            answers[signs] = _is_about(earlier, signs)
        return answers[signs]

    def find(self, text: str, earlier: str = "") -> Iterator[tuple[str, int]]:
        """A key counts too if the text had it `earlier`: a directive that has it in a gap outlives the IR's."""
        is_about: dict[Signs, bool] = {}
        for name, offset in self.every(text):
            signs = self._signs.get(name)
            if signs is None or any(each.allows(name) for each in self._unnamed):
                yield name, offset
                continue
            is_quoted = text[offset - 1 : offset] == '"'
            for each in signs:
                is_generic_form, keys, new_words, _ = each
                if is_generic_form not in (is_quoted, None):
                    continue
                if each not in is_about:
                    is_about[each] = _is_about(text, each) or (earlier is not text and self._was_about(earlier, each))
                if not is_about[each]:
                    continue
                start_of = _start_outside_braces if keys else _plain_start
                start = start_of(text, offset, offset + _FARTHEST_SIGN) if new_words else None
                if not (start and new_words.intersection(start[0].replace("(", " ").split())):
                    yield name, offset
                    break


# A dotted word where an op may start: on its line or its directive, or after results, a brace or a regex.
op_names = regex(rf'(?m)(?:^|[=:{{}}\]]|//)[ \t]*+"?+({DOTTED})(?!"?[ \t]*+[=}}])').finditer


class Unnamed:
    """Finds the mentions of a pattern that has a hole for the op's name: the ops that have its first `word`.

    If it has no word, they are all the ops that `only` allows.
    """

    def __init__(self, only: Sequence[str], word: str) -> None:
        self._only = only
        self._word = word
        self._finder = NameFinder([word] if word else only)

    def allows(self, name: str) -> bool:
        only = self._only
        return not only or is_listed(name, only)

    def find(self, text: str) -> Iterator[tuple[str, int]]:
        for found in self._finder.find(text):
            if (mention := _op_before(text, found[1]) if self._word else found) and self.allows(mention[0]):
                yield mention


def _op_before(text: str, end: int) -> tuple[str, int] | None:
    """The op whose text goes on at `end`. A comment goes on only in a `-SAME` line, and IR in no comment."""
    farthest, in_comment = max(0, end - 4 * _FARTHEST_SIGN), None
    while end > farthest:
        start = text.rfind("\n", farthest, end) + 1 or farthest
        comment = text.find("//", start, end)
        in_comment = comment >= 0 if in_comment is None else in_comment
        first, last = (comment, end) if in_comment else (start, end if comment < 0 else comment)
        if first >= 0 and (names := list(op_names(text, first, last))):
            return names[-1][1], names[-1].start(1)
        if in_comment and "-SAME" not in text[start:end]:
            break
        end = start - 1
    return None


def _is_about(text: str, signs: Signs) -> bool:
    if signs.choices and not any(map(text.__contains__, signs.choices)):
        return False
    return not signs.keys or any(key in text and _key_finder(key).search(text) for key in signs.keys)


@cache
def _key_finder(key: str) -> re.Pattern[str]:
    return regex(rf"{re.escape(key)}(?![\w(])")


def _keywords(fragment: Fragment) -> frozenset[str]:
    return frozenset(each.text for each in fragment.elements if each.kind == patterns.WORD and each.text.isidentifier())
