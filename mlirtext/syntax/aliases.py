"""What `#name` and `!name` stand for, and when two spellings mean the same."""

import re
from functools import lru_cache

from .attributes import is_dictionary
from .diagnostics import PastLimit
from .lexicon import ALIAS, CLOSER_OF, COMMENT, STRING, VALUE
from .regex import regex
from .tokens import Item, inside, items, split_items, value_key

# Aliases may expand to this many characters, plus so many times the length of their definitions.
MAX_EXPANSION = 64_000_000
MAX_EXPANSION_FACTOR = 16

# With a `<` after it, the name is a dialect's and not an alias.
_reference = regex(rf"({ALIAS})(?!<)|{STRING}|({COMMENT})|{VALUE}")

_TWO_TOKENS = {">=": "> =", "<=": "< =", "=>": "= >", "<-": "< -"}
_touches_a_word = regex(r"(?<=[\w$.])(?<![0-9?*\] ]x)").match
_is_word = regex(r"%?+[\w.]++").fullmatch


class Aliases:
    """The aliases of one chunk."""

    __slots__ = ("_expanded", "_room", "definitions")

    def __init__(self, definitions: dict[str, str]) -> None:
        self.definitions = definitions
        self._expanded: dict[str, str] = {}
        self._room = MAX_EXPANSION + MAX_EXPANSION_FACTOR * sum(map(len, definitions.values()))

    def resolve(self, text: str) -> str:
        """`text` without comments, and with each alias replaced by what it stands for."""
        if text in self.definitions:
            return self._expand(text)
        if (not self.definitions or ("#" not in text and "!" not in text)) and "//" not in text:
            return text
        room = self._room

        def replace(found: re.Match[str]) -> str:
            nonlocal room
            if found[1] not in self.definitions:
                return "" if found[2] else found[0]
            expansion = self._expand(found[1])
            room -= len(expansion)
            if room < 0:
                raise PastLimit(f"aliases expand to more than {MAX_EXPANSION} characters")
            # The name may touch a word, as in `affine.apply#map`.
            return " " + expansion if _touches_a_word(text, found.start()) else expansion

        return _reference.sub(replace, text)

    def _expand(self, name: str) -> str:
        if name not in self._expanded:
            definition = self.definitions[name]
            if "#" in definition or "!" in definition:
                self._expand_all_under(name)
            else:
                self._expanded[name] = self.resolve(definition).strip()
        return self._expanded[name]

    def _expand_all_under(self, name: str) -> None:
        """Innermost first and without recursion, since locations form long chains."""
        expanded, definitions = self._expanded, self.definitions
        # Until it is done an alias stands for its own name, so one that refers to itself stays a name.
        expanded[name] = name
        path = [(name, _reference.finditer(definitions[name]))]
        try:
            while path:
                name, references = path[-1]
                inner = next((each[1] for each in references if each[1] in definitions and each[1] not in expanded), "")
                if inner:
                    expanded[inner] = inner
                    path.append((inner, _reference.finditer(definitions[inner])))
                else:
                    expanded[name] = self.resolve(definitions[name]).strip()
                    self._room -= len(expanded[name])
                    path.pop()
        except PastLimit:
            for unfinished, _ in path:
                del expanded[unfinished]
            raise

    def same(self, left: str, right: str) -> bool:
        """Whether two texts differ only in aliases, spacing, comments and the order of dictionary keys."""
        if left == right:
            return True
        if _is_word(left) and _is_word(right):
            return False
        left, right = self.resolve(left), self.resolve(right)
        return left == right or canonical(left) == canonical(right)


@lru_cache(maxsize=4096)
def canonical(text: str) -> str:
    """One spelling for all that differ only in spacing, comments and the order of dictionary keys."""
    return _canonical(items(text, unclosed=True))


def _canonical(sequence: list[Item], *, is_parameter: bool = False) -> str:
    """`is_parameter` is set inside `name<...>`."""
    words = []
    for item in sequence:
        spelling = item[0]
        if is_dictionary(spelling) and not _may_be_a_list(entries := split_items(inside(item)), is_parameter):
            keyed = sorted(f"{run[0][0].strip(chr(34))} {_canonical(run[1:])}" for run in entries if run)
            spelling = "{" + ", ".join(entry.removesuffix("= unit").rstrip() for entry in keyed) + "}"
        elif len(spelling) > 1 and spelling[-1] == CLOSER_OF.get(spelling[0]):
            content = inside(item)
            are_parameters = spelling[0] == "<" and not (len(content) == 1 and is_dictionary(content[0][0]))
            spelling = spelling[0] + _canonical(content, is_parameter=is_parameter or are_parameters) + spelling[-1]
        words.append(value_key(spelling) if spelling[0] == "%" else _TWO_TOKENS.get(spelling, spelling))
    return " ".join(words)


def _may_be_a_list(entries: list[list[Item]], is_parameter: bool) -> bool:
    """Whether braces may hold a dialect's own list, whose order counts, as in `#sdy.sharding<@m, [{"x", "y"}]>`."""
    if len(entries) < 2 or any(len(entry) != 1 for entry in entries):
        return False
    return is_parameter or all(entry[0][0][0] == '"' for entry in entries)
