"""The op table of each release, kept as its differences from LLVM 22's.

`llvmN.rules` has the declarations of release N that differ from the next one's. Each line of `names.txt` and of
`by_hand.txt` is a kind of fact, the first and the last release of which it holds, and some names:

- `name`: only those releases have the op, type or attribute. A final `*` is any ending.
- `form`: the next release may not read what those wrote for it.
- `case`: only those have this enum value. It is written after its enum's name and a colon.
- `syntax`: only those read the custom form that LLVM 22 declares.
- `key`: only those take these attributes from the op's dictionary. They follow its name and a colon, with commas.
"""

import os
from functools import cache, lru_cache

from ..declarations import Declaration, Definition, Statement, dialect_of
from ..lookup import Lookup, upstream_text
from ..reading import read_statement
from ..table import Table

# The releases whose .td files can be installed. Of later ones, only names are known.
DECLARED = (16, 17, 19, 20, 21, 22)
NEWEST = 24


@cache
def _text(name: str) -> str:
    with open(os.path.join(os.path.dirname(__file__), name), "rb") as file:
        return file.read().decode()


@cache
def facts(kind: str) -> dict[str, range]:
    lines = (line.split() for name in ("names.txt", "by_hand.txt") for line in _text(name).splitlines())
    found: dict[str, range] = {}
    for _, first, last, *names in (words for words in lines if words[:1] == [kind]):
        found |= dict.fromkeys(names, range(int(first), int(last) + 1))
    return found


@cache
def dialects() -> frozenset[str]:
    """Those that some release has had."""
    return frozenset(facts("dialect"))


@lru_cache(maxsize=8192)
def releases_with(name: str) -> range | None:
    """Empty for an op that none is known to have had, and None for a name about which nothing can be said."""
    names, dialect = facts("name"), dialect_of(name)
    if known := names.get(name) or names.get(f"{name[0] * (name[0] in '#!')}{dialect}.*"):
        return known
    # Many types and attributes are defined in C++ alone, and any project can add ops to `transform`.
    if name[0] in "#!" or "." not in name or dialect not in dialects():
        return None
    if f"\nop {name} {{" in upstream_text(dialect):
        return range(NEWEST + 1)
    return None if dialect == "transform" else range(0)


class _Release(Lookup):
    def __init__(self, release: int) -> None:
        super().__init__((), True)
        self._files = [f"llvm{each}.rules" for each in DECLARED[:-1] if each >= release]

    def _find(self, keyword: str, name: str) -> Statement | None:
        for file in self._files:
            if (start := _index(file).get((keyword, name))) is not None:
                return read_statement(_text(file), start)[0]
        return super()._find(keyword, name)


@cache
def _index(file: str) -> dict[tuple[str, str], int]:
    found, offset = {}, 0
    for block in _text(file).split("\n\n"):
        keyword, name, _ = block.split(" ", 2)
        found[keyword, name] = offset
        offset += len(block) + 2
    return found


@cache
def table_of(release: int) -> Table:
    table = Table()
    table.names = _Release(release)
    return table


@lru_cache(maxsize=8192)
def declared_in(release: int, name: str) -> Declaration | Definition | None:
    """The op, type or attribute as one of the `DECLARED` releases has it."""
    if release not in (releases_with(name) or [release]):
        return None
    if name[0] in "#!":
        return table_of(release).definition("type" if name[0] == "!" else "attribute", name)
    op = table_of(release).declaration(name)
    return op if op.is_declared else None


def nearest_declared(release: int) -> list[int]:
    """The release itself if it is declared, and otherwise those on either side."""
    before = max(each for each in DECLARED if each <= release)
    return [before] if before == release else [before, *[each for each in DECLARED if each > release][:1]]
