"""From a place for each directive to the directives that a test must have: in order, with no gap in a chain of
`-NEXT`, and with a variable for each value that a mended directive has come to use."""

import os
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..syntax.filecheck import Line
from ..syntax.patterns import Found, Variables
from ..syntax.regex import regex
from ..tuples import NamedTuple
from .candidates import Candidates
from .editing import Entry
from .frontier import Placement
from .matching import DAG, EMPTY, LABEL, NEXT, NOT, SAME, Check, Directive, as_dictionary
from .respelling import Speller, uncaptured
from .searching import Stuck, place
from .spelling import ANY_NAME, Special, joined, line_around, op_name_of, reserved_names, results_end, variable_name

_uncaptured_result = regex(r"(?:[%#!]\{\{[^}]*+\}\}|\{\{[%#!.][^}]*+\}\}|\0[^\0]*+\0)(?=\s*+=|:\d)").match
_leading_wildcard = regex(r"\{\{\.[*+]\}\}\s*+").match
_starts_a_line = regex(r"[}^]|(?:[%#!]|\[\[|\{\{)[^=]*+= |[a-z_]\w*+(?: [{@%]|$)").match
_word_goes_on = regex(r"\w").match
_one_result = regex(r" *+([%#!][\w$.-]++)(?::\d++)?+ = ").match


class Mend(NamedTuple):
    """What stands in the place of each directive that changes, and the directives whose op is gone.

    For each of those, `dropped` has any line of its function that could still be that op.
    """

    entries: dict[Line, list[Entry]]
    dropped: dict[Line, str]


class _Item:
    """The directives about one line of output. One that has moved or is new has no `homes`: lines to be written on."""

    def __init__(self, start: int, end: int, entries: list[Entry | None], variables: Variables) -> None:
        self.start, self.end, self.entries, self.variables = start, end, entries, variables
        self.homes: list[Line] = []
        self.is_loose = False

    @property
    def head(self) -> Entry:
        return self.entries[0] or Entry("", "")

    def change(self, **fields: str) -> None:
        self.entries[0] = self.head._replace(**fields)  # type: ignore[arg-type]


def mend(path: str, text: str, directives: Sequence[Directive], check: Check) -> Mend:
    """Raises `Stuck`."""
    output, settings = check.output, check.settings
    candidates = Candidates(text, directives, output, settings)
    placements = place(directives, candidates, settings)
    while wrong := set(_wrongly_dropped(placements, output)):
        candidates.undroppable |= wrong
        placements = place(directives, candidates, settings)
    if piece := next(_dropped_pieces(placements), None):
        raise Stuck(piece)
    items, removed = _items(placements)
    items = list(_with_gaps_filled(items, output))
    _capture(items, output, Counter(reserved_names(text)))
    _hide_folder(items, os.path.dirname(os.path.abspath(path)) + "/")
    entries: dict[Line, list[Entry]] = {line: [] for line in removed}
    waiting: list[Entry] = []
    last = None
    for item in items:
        if not item.homes:
            waiting += filter(None, item.entries)
        for home, entry in zip(item.homes, item.entries, strict=False):
            entries[last := home], waiting = [*waiting, *filter(None, [entry])], []
        if item.entries[-1] and item.entries[-1].suffix == NOT:
            # The clause is gone from this line, and later lines may well have it.
            (entries[item.homes[-1]] if item.homes else waiting).append(Entry(SAME, "{{$}}"))
    if last is None:
        raise Stuck(placements[0].passage.head)
    entries[last] += waiting
    placed = [each.found for each in placements if each.directives[0]]
    dropped = {
        old.line: _undescribed(each.passage.op_name, output, *candidates.function_around(each.found.start), placed)
        for each in placements
        for old in each.passage.directives
        if old.line and not each.directives[0]
    }
    return Mend({line: new for line, new in entries.items() if new != [unchanged(text, line)]}, dropped)


def unchanged(text: str, line: Line) -> Entry:
    return Entry(line.suffix, text[line.content : line.end], line.is_literal, line)


def _items(placements: list[Placement]) -> tuple[list[_Item], list[Line]]:
    """The items in the order of the output, and the lines that they leave."""
    items, moved, removed = [], [], []
    is_loose = True
    for index, placement in enumerate(placements):
        passage, directives, (start, end, _), variables, is_moved = placement
        entries = [each and Entry(each.suffix, each.source, each.is_literal, each.line) for each in directives]
        item = _Item(start, end, entries, variables)
        homes = [each.line for each in passage.directives if each.line]
        if directives[0] and not is_moved:
            item.homes, item.is_loose, is_loose = homes, is_loose, False
            items.append(item)
            continue
        removed += homes
        is_loose = is_loose or passage.head.suffix != NEXT
        if not is_moved:
            continue
        # What was next to its neighbour is next to its new one.
        item.is_loose = passage.head.suffix != NEXT
        if not passage.head.suffix and any(each.passage.head.suffix == NEXT for each in placements[index + 1 :][:1]):
            item.change(suffix=NEXT)
        moved.append(item)
    for item in moved:
        _insert(items, item)
    return items, removed


def _wrongly_dropped(placements: list[Placement], output: str) -> Iterator[Line | None]:
    """Each directive whose op is still between its neighbours, on a line that no other directive describes."""
    placed = [each.found for each in placements if each.directives[0]]
    for index, (passage, directives, (at, _, _), _, _) in enumerate(placements):
        if directives[0] or not (word := passage.op_name or next(iter(passage.words), "")):
            continue
        later = (each for each in placements[index:] if each.directives[0] and not each.is_moved)
        end = next((each.found.start for each in later if each.passage.head.suffix != DAG), len(output))
        if _undescribed(word, output, at, end, placed):
            yield passage.head.line


def _undescribed(word: str, output: str, at: int, end: int, placed: list[Found]) -> str:
    """The first line between two offsets that has the word, and in which no directive has matched."""
    while word and (at := output.find(word, at, end)) >= 0:
        first, last = line_around(output, at)
        at += len(word)
        if not _word_goes_on(output, at) and not any(first <= each.end and each.start <= last for each in placed):
            return output[first:last].strip()
    return ""


def _dropped_pieces(placements: list[Placement]) -> Iterator[Directive]:
    """Those that name no op, block or value, and so may be about more of the op before them, which is still there."""
    for before, (passage, directives, *_) in pairwise(placements):
        is_a_line = passage.op_name or not passage.words or _starts_a_line(passage.head.source)
        if before.directives[0] and before.passage.op_name and not (directives[0] or is_a_line):
            yield passage.head


def _insert(items: list[_Item], item: _Item) -> None:
    """Within the stretch that a group of DAG directives matches, it must be one of them."""
    index = next((index for index, each in enumerate(items) if each.start > item.start), len(items))
    first = index
    while first and items[first - 1].head.suffix == DAG:
        first -= 1
    last = index
    while last < len(items) and items[last].head.suffix == DAG:
        last += 1
    if last > index and any(each.start < item.start for each in items[first:last]):
        item.change(suffix=DAG)
    elif item.head.suffix == DAG and not first < last:
        item.change(suffix="")
    items.insert(index, item)


def _with_gaps_filled(items: list[_Item], output: str) -> Iterator[_Item]:
    position = -1
    for item in items:
        if item.head.suffix in (NEXT, EMPTY):
            lines = output.count("\n", max(position, 0), item.start)
            if position < 0 or (lines != 1 and item.is_loose):
                item.change(suffix="" if item.head.suffix == NEXT else EMPTY)
            elif lines == 0:
                item.change(suffix=SAME)
            else:
                for _ in range(lines - 1):
                    start, position = line_around(output, output.index("\n", position) + 1)
                    yield _described(output, start, position, NEXT, item.variables)
        position = max(position, item.end)
        yield item


def _described(output: str, start: int, end: int, suffix: str, variables: Variables) -> _Item:
    known = {name: value for name, value in as_dictionary(variables).items() if value[1] < start}
    source = joined(Speller(output, known).stretch(start, end)).strip()
    return _Item(start, end, [Entry(suffix if source else EMPTY, source)], known)


def _capture(items: list[_Item], output: str, taken: Counter[str]) -> None:
    """Give a variable to each result and alias that has taken the place of one. An argument keeps its name."""
    variables: dict[int, str] = {}

    def marks() -> list[tuple[str, str, str, str]]:
        sources = (entry.source for item in items for entry in item.entries if entry and "\0" in entry.source)
        return [mark for source in sources for mark in uncaptured.findall(source)]

    for definition in sorted({int(offset) for offset, is_exact, _, _ in marks() if is_exact}):
        start, end = line_around(output, definition)
        result = _one_result(output, start)
        if not result or result.start(1) != definition:
            continue
        name = variable_name(result[1], op_name_of(output[start:end]), taken)
        ordered = sorted(items, key=lambda item: item.end)
        owner = next(iter(ordered[bisect_right(ordered, start, key=lambda item: item.end) :]), None)
        if owner is None or owner.start > end:
            suffix = DAG if name[0] == "$" else ""
            _insert(items, owner := _described(output, start, end, suffix, owner.variables if owner else {}))
            if (after := items.index(owner) + 1) < len(items) and items[after].head.suffix == NEXT:
                owner.change(suffix=NEXT)
        if source := _defining(owner, Special(f"{result[1][0]}[[{name}:.+]]"), result.end(1), output):
            is_greedy = output.count(" = ", start, end) > 1 and op_name_of(output[start:end]) not in source
            owner.change(source=source.replace(":.+]]", f":{ANY_NAME}]]", 1) if is_greedy else source)
            variables[definition] = f"{result[1][0]}[[{name}]]"
    for item in items:
        item.entries = [
            entry
            and entry._replace(source=uncaptured.sub(lambda mark: variables.get(int(mark[1]), mark[4]), entry.source))
            for entry in item.entries
        ]


def _hide_folder(items: list[_Item], folder: str) -> None:
    """The test must pass in another checkout too."""
    for item in items:
        for index, entry in enumerate(item.entries):
            if entry and folder != "//" and folder in entry.source and not entry.is_literal:
                item.entries[index] = entry._replace(source=entry.source.replace(folder, "{{.*}}"))


def _defining(owner: _Item, definition: Special, name_end: int, output: str) -> str | None:
    """The pattern of the directive about a line, with a definition for the line's result."""
    head = owner.head
    if head.is_literal or head.suffix in (LABEL, SAME) or head.suffix[-1:].isdigit():
        return None
    if found := _uncaptured_result(head.source):
        return definition + head.source[found.end() :]
    if found := _leading_wildcard(head.source):
        rest, op_start = head.source[found.end() :], results_end(output, line_around(output, name_end)[0])
        return joined([definition, output[name_end:op_start]]) + (
            rest if output.startswith(rest[:4], op_start) else head.source
        )
    return joined([definition, output[name_end : owner.start]]) + head.source if owner.start >= name_end else None
