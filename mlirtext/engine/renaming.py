"""`rename old -> new`: whole names of ops, types and attributes, wherever they stand."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..syntax.regex import regex
from .edits import Edit

_REST_OF_NAME = r"(?:\.?+[\w$]++)*+"


class Rename(NamedTuple):
    """A name that ends in `*` stands for all names that start so."""

    old: str
    new: str
    origin: str = ""
    when: Callable[[], bool] | None = None

    @property
    def name(self) -> str:
        return f"rename {self.old}"


class Renamer:
    def __init__(self, renames: Sequence[Rename]) -> None:
        self._exact = {rename.old: rename for rename in reversed(renames) if not rename.old.endswith("*")}
        self._prefixes = [rename for rename in renames if rename.old.endswith("*")]
        # One search for each dialect: a regex that starts with a literal skips ahead at the speed of `find`.
        rests: dict[str, list[str]] = {}
        for rename in renames:
            dialect, dot, rest = rename.old.removesuffix("*").partition(".")
            rests.setdefault(dialect + dot, []).append(rest)
        self._searches = []
        for start, endings in rests.items():
            lead = re.escape(start + endings[0] if len(endings) == 1 else start)
            choice = "" if len(endings) == 1 else f"(?:{'|'.join(map(re.escape, endings))})"
            # A value, a symbol or a block may have the name of an op.
            boundary = rf'(?<![\w$.%@^]{lead})(?<!@"{lead})(?<!sym_name = "{lead})'
            self._searches.append(regex(lead + boundary + choice + _REST_OF_NAME))

    def may_apply(self, text: str) -> bool:
        return any(self.edits(text))

    def edits(self, text: str) -> Iterator[tuple[Rename, Edit]]:
        for search in self._searches:
            for found in search.finditer(text):
                name = found[0]
                if rename := self._exact.get(name):
                    yield rename, (found.start(), found.end(), rename.new)
                elif rename := next((each for each in self._prefixes if name.startswith(each.old[:-1])), None):
                    yield rename, (found.start(), found.end(), rename.new[:-1] + name[len(rename.old) - 1 :])
