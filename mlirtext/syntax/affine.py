"""Affine maps. A map keeps its own names for dimensions, and its results keep their spelling."""

from functools import lru_cache

from ..tuples import NamedTuple
from .diagnostics import Unreadable
from .regex import regex
from .tokens import is_group, items, split_list, unwrap

_identifier = regex(r"[A-Za-z_][\w$.]*+")


class AffineMap(NamedTuple):
    dimensions: tuple[str, ...]
    symbols: tuple[str, ...]
    results: tuple[str, ...]

    def position(self, result: str) -> int | None:
        """The number of the dimension that `result` is, or None if it is any other expression."""
        name = result.strip("() \t\r\n")
        return self.dimensions.index(name) if name in self.dimensions else None

    def dimensions_in(self, result: str) -> set[int]:
        names = _identifier.findall(result)
        return {self.dimensions.index(name) for name in names if name in self.dimensions}

    def renamed(self, result: str, names: dict[str, str]) -> str:
        return _identifier.sub(lambda found: names.get(found[0], found[0]), result)

    @property
    def is_identity(self) -> bool:
        return [self.position(result) for result in self.results] == list(range(len(self.dimensions)))

    def __str__(self) -> str:
        symbols = f"[{', '.join(self.symbols)}]" if self.symbols else ""
        return f"affine_map<({', '.join(self.dimensions)}){symbols} -> ({', '.join(self.results)})>"


@lru_cache(maxsize=4096)
def parse_affine_map(text: str) -> AffineMap:
    outer = [spelling for spelling, _ in items(text)]
    if len(outer) == 2 and outer[0] == "affine_map" and is_group(outer[1], "<"):
        parts = [spelling for spelling, _ in items(outer[1][1:-1])]
        if len(parts) == 3:
            parts.insert(1, "[]")
        if len(parts) == 4 and parts.pop(2) == "->":
            return AffineMap(*map(_members, parts, "([("))
    raise Unreadable(f"`{text}` is not an affine map")


@lru_cache(maxsize=1024)
def _members(group: str, opener: str) -> tuple[str, ...]:
    return tuple(split_list(unwrap(group, opener)))
