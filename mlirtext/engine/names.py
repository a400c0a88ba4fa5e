"""Finds whole names in any text: IR, strings and comments alike."""

import re
from collections.abc import Iterable, Iterator

from ..syntax.regex import regex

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
