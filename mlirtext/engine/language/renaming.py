"""`rename old -> new`: whole names of ops, types and attributes, wherever they stand."""

from collections.abc import Callable, Iterator, Sequence

from ...syntax.lexicon import DOTTED
from ...syntax.regex import regex
from ...tuples import NamedTuple
from ..ir.edits import Edit, apply_edits
from ..ir.skips import Skips
from ..match.names import NameFinder
from .data_strings import DataStrings

_is_dotted = regex(DOTTED).fullmatch
_equals_sign = regex(r"[ \t]*+=(?![=>])").match
_BEFORE_KEY = ("{", "<", "(", ",")


class Rename(NamedTuple):
    """A name that ends in `*` stands for all names that start so. One that `spares_data` leaves most strings."""

    old: str
    new: str
    origin: str = ""
    when: Callable[[], bool] | None = None
    spares_data: bool = False

    @property
    def name(self) -> str:
        return f"rename {self.old}"


class Renamer:
    """An exact name has priority over a prefix."""

    def __init__(self, renames: Sequence[Rename]) -> None:
        self._exact = {rename.old: rename for rename in reversed(renames) if not rename.old.endswith("*")}
        self._prefixes = [rename for rename in renames if rename.old.endswith("*")]
        # One dotted name for another reads the same, so the text need not be read again.
        self.keeps_structure = all(_is_dotted(rename.old) and _is_dotted(rename.new) for rename in renames)
        # A text that has none of these needs no renaming.
        self.literals = tuple(dict.fromkeys(rename.old.removesuffix("*") for rename in renames))
        self._finder = NameFinder([*self._exact, *(rename.old for rename in self._prefixes)])

    def applies(self, text: str) -> bool:
        return any(self._finder.find(text))

    def renamed(self, text: str) -> str:
        return apply_edits(text, sorted([edit for _, edit in self.edits(text)])) if self.literals else text

    def edits(self, text: str, skips: Skips | None = None) -> Iterator[tuple[Rename, Edit]]:
        seen, data = set(), DataStrings(text)
        for name, start in self._finder.find(text):
            if start + len(name) not in seen:
                seen.add(start + len(name))
                rename = self._exact.get(name) or next(
                    each for each in self._prefixes if name.startswith(each.old[:-1])
                )
                is_prefix = rename.old.endswith("*")
                new = rename.new[:-1] + name[len(rename.old) - 1 :] if is_prefix else rename.new
                if rename.spares_data and data.hold(start, start + len(name), new if is_prefix else ""):
                    continue
                if skips is not None and skips.cover_text(start, ("rename", rename.old, rename.origin)):
                    continue
                if "." in name or not _is_key_called_like_a_type(text, start, name, new):
                    yield rename, (start, start + len(name), new)


def _is_key_called_like_a_type(text: str, start: int, old: str, new: str) -> bool:
    """Renaming the type `index` to `i64` leaves `{index = 0}`. Renaming `index` to `position` means that key."""
    if not (_equals_sign(text, start + len(old)) and text[max(0, start - 200) : start].rstrip().endswith(_BEFORE_KEY)):
        return False
    from ..match.words import is_builtin_type

    return bool(is_builtin_type(old) and (is_builtin_type(new) or new.startswith("!")))
