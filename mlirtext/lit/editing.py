"""Puts directives into a test's text, under prefixes that make each one hold for just the RUN lines that it is for."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from ..syntax.comparison import Alignment
from ..syntax.filecheck import Line
from ..tuples import NamedTuple


class Entry(NamedTuple):
    """A directive to write. It is laid out like its `model`, whose prefix it keeps if it can."""

    suffix: str
    source: str
    is_literal: bool = False
    model: Line | None = None

    @property
    def key(self) -> str:
        return f"{self.suffix}:{self.is_literal}:{self.source}"


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, splices: Iterable[Splice]) -> str:
    parts: list[str] = []
    position = 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        parts += text[position:start], new
        position = end
    return "".join([*parts, text[position:]])


def newline_of(text: str) -> str:
    return "\r\n" if text.endswith("\r", 0, text.find("\n")) else "\n"


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1 or int(text.startswith("\ufeff"))


class Prefixes:
    """Which runs of FileCheck, by their index, read each prefix."""

    def __init__(self, runs: Sequence[Sequence[str]]) -> None:
        names = dict.fromkeys(prefix for run in runs for prefix in run)
        self.readers = {name: frozenset(i for i, run in enumerate(runs) if name in run) for name in names}

    def cover(self, runs: frozenset[int], first: str = "") -> tuple[str, ...] | None:
        """The fewest prefixes such that each of these runs reads one, and no other run any. `first` is among them."""
        fitting = [name for name, readers in self.readers.items() if readers <= runs and name != first][:14]
        for size in range(len(runs) + 1):
            for others in combinations(fitting, size):
                chosen = (first, *others) if first else others
                if sorted(run for name in chosen for run in self.readers[name]) == sorted(runs):
                    return chosen
        return None


def merged(sequences: Mapping[int, Sequence[Entry]]) -> list[tuple[Entry, frozenset[int]]]:
    """One sequence that has each run's in it, and for each entry the runs that have it."""
    whole: list[tuple[Entry, frozenset[int]]] = []
    for run, entries in sequences.items():
        before, whole = whole, []
        alignment = Alignment([entry.key for entry, _ in before], [entry.key for entry in entries])
        for verdict, first, last, start, end in alignment.get_opcodes():
            if verdict == "equal":
                whole += [(entry, runs | {run}) for entry, runs in before[first:last]]
            else:
                whole += before[first:last] + [(entry, frozenset([run])) for entry in entries[start:end]]
    return whole


def replacement(text: str, line: Line, entries: Sequence[tuple[str, Entry]]) -> Splice:
    """Puts the entries, each with its prefix, in the place of a directive. Code before it on its line stays."""
    start, newline = line_start(text, line.head), newline_of(text)
    lines = [_laid_out(text, entry.model or line, prefix, entry) for prefix, entry in entries]
    if not text[start : line.start].strip():
        end = line.end if lines else text.find("\n", line.end) + 1 or len(text)
        return Splice(start, end, newline.join(lines))
    code_end = start + len(text[start : line.start].rstrip())
    return Splice(code_end, line.end, text[code_end : line.start] + newline.join(lines).lstrip() if lines else "")


def _laid_out(text: str, model: Line, prefix: str, entry: Entry) -> str:
    """The pattern starts in the model's column, if spaces before or after the prefix can see to that."""
    start = line_start(text, model.head)
    code, comment = text[start : model.start], text[model.start : model.head]
    indent = code[: len(code) - len(code.lstrip())]
    colon = text.index(":", model.head) + 1
    old, gap = text[model.head : colon], text[colon : model.content]
    if (prefix, entry.suffix, entry.is_literal) == (model.prefix, model.suffix, model.is_literal):
        return indent + comment + old + (gap + entry.source if entry.source else "")
    gap = gap or " "
    head = prefix + entry.suffix + "{LITERAL}" * entry.is_literal + ":"
    marker, growth = comment.rstrip(" ") or "//", len(head) - len(old)
    if len(comment) - len(marker) > 1:
        comment = marker.ljust(max(len(comment) - growth, len(marker) + 1))
    elif len(gap) > 1:
        gap = " " * max(1, len(gap) - growth)
    return (indent + (comment or "// ") + head + gap + entry.source).rstrip()
