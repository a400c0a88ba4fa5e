"""Finds a place in the output for every directive, changing as few as it can.

A directive that fails may do so through the fault of an earlier one, which matched a later line than was meant or
captured too much. So this is a best-first search. Each of its states is one that FileCheck itself would be in, and
it moves on by matching a directive as it is, by mending it, by moving it or by dropping it.
"""

from collections.abc import Callable, Sequence
from functools import partial

from ..syntax.patterns import Found
from .candidates import Candidates, Mended
from .frontier import PROGRESS, Frontier, Placement, State
from .matching import (
    COUNT,
    DAG,
    EMPTY,
    LABEL,
    NEXT,
    NOT,
    Cursor,
    Directive,
    Settings,
    after_label,
    find,
    first_cursor,
    is_on_its_line,
    overlapping,
    with_captures,
)
from .passage import Passage, passages_of
from .spelling import line_around

# In units of one changed line.
_MOVE, _DROP, _NEW_LINE = 1.35, 2.45, 0.4


class Stuck(Exception):
    """The argument is the directive for which no place is found."""


def place(directives: Sequence[Directive], candidates: Candidates, settings: Settings) -> list[Placement]:
    """As in FileCheck, the labels are found first, and bound the search for the others."""
    labels = [Passage((each,)) for each in directives if each.suffix == LABEL]
    placed = _Search(labels, candidates, settings, []).run()
    return _Search(passages_of(directives), candidates, settings, placed).run()


class _Search:
    def __init__(self, passages: list[Passage], candidates: Candidates, settings: Settings, labels: list[Placement]):
        self.passages, self.candidates, self.settings = passages, candidates, settings
        self.output = output = candidates.output
        # For each passage, the stretch of the output that it must lie in, and its label if it starts with one.
        self.bounds: list[tuple[int, int]] = []
        self.labels: dict[int, Placement] = {}
        start, later = 0, labels[::-1]
        for index, passage in enumerate(passages):
            if later and passage.head.suffix == LABEL:
                self.labels[index] = later.pop()
                start = self.labels[index].found.end
            self.bounds.append((start, later[-1].found.start if later else len(output)))
        self._bound_by_functions()
        self.frontier = Frontier()

    def _bound_by_functions(self) -> None:
        """A plain directive that matches only its function's first line bounds those before it, as a label does."""
        fence = len(self.output)
        for index in reversed(range(len(self.passages))):
            head, (start, end) = self.passages[index].head, self.bounds[index]
            self.bounds[index] = start, min(end, max(start, fence))
            if not head.suffix and self.candidates.likeness.has_function_of(head):
                found = head.pattern.search(self.output, start, min(end, max(start, fence)), {})
                if found and not head.pattern.search(self.output, found.end, end, {}):
                    fence = found.start

    def run(self) -> list[Placement]:
        self.frontier.add(State(0, 0, first_cursor(self.settings)))
        for state, is_first in self.frontier.states():
            if state.done == len(self.passages):
                return list(state.placements())[::-1]
            if is_first and state.done in self.labels:
                self._settle(state.done)
            if is_first and state.mended:
                self.candidates.learn(state.mended)
            self._expand(state)
        raise Stuck(self.passages[self.frontier.furthest].head)

    def _settle(self, label: int) -> None:
        """What is before a label has no bearing on what is after it, but for the aliases just above it."""
        first = label
        while first and self.passages[first - 1].head.source.startswith(("#", "!", "[[")):
            first -= 1
        self.frontier.keep_only(range(first, label))

    def _expand(self, state: State) -> None:
        passage, cursor = self.passages[state.done], state.cursor
        if passage.head.suffix == NOT:
            cursor = Cursor(cursor.position, cursor.variables)
            self.frontier.add(state._replace(done=state.done + 1, cursor=cursor))
            return
        directives = passage.directives
        if label := self.labels.get(state.done):
            directives = (label.directives[0] or passage.head, *directives[1:])
            cursor = Cursor(label.found.start, after_label(cursor, self.settings).variables)
            state = state._replace(cursor=cursor, moved=())
        exact = self._follow(state, directives, 0)
        if not exact and not label and (respelt := self.candidates.respelt(directives)):
            self._follow(state, respelt, 1, 1)
        self.frontier.put_off(state, 1, partial(self._doubt, state, directives, exact))

    def _match(self, directives: Sequence[Directive | None], cursor: Cursor, end: int) -> tuple[Found, Cursor] | None:
        """The whole of what a passage matches, and the cursor after it."""
        whole = None
        for directive in filter(None, directives):
            if directive.suffix == NOT:
                continue
            found = find(directive, self.output, cursor, line_around(self.output, cursor.position)[1] if whole else end)
            if found is None:
                return None
            cursor = cursor.after(directive.suffix, found)
            whole = Found(whole.start, found.end, whole.captured | found.captured) if whole else found
        return (whole, cursor) if whole else None

    def _follow(
        self,
        state: State,
        directives: tuple[Directive | None, ...],
        cost: float,
        expected: float = 0,
        mended: Mended | None = None,
    ) -> Found | None:
        """Go on to the state in which FileCheck is after these directives."""
        matched = self._match(directives, state.cursor, self.bounds[state.done][1])
        if matched is None or (state.moved and overlapping(matched[0], state.moved)):
            return None
        (found, cursor), passage = matched, self.passages[state.done]
        if not is_on_its_line(passage.head.suffix, self.output, state.cursor.position, found):
            cost += self._gap_cost(state, found.start)
        placement = Placement(passage, directives, found, state.cursor.variables)
        credit = state.credit + PROGRESS + expected
        self.frontier.add(
            State(state.cost + cost, state.done + 1, cursor, False, state.moved, placement, state, credit, mended)
        )
        return found

    def _gap_cost(self, state: State, start: int) -> float:
        """A `-NEXT` that is further on needs a directive for each line before it."""
        position = state.cursor.position
        if state.is_loose:
            return 0.2
        lines = self.output.count("\n", position, start) - 1
        lines = abs(lines - sum(position <= each.start < start for each in state.moved))
        return lines and 1 + _NEW_LINE * (lines - 1)

    def _doubt(self, state: State, directives: tuple[Directive, ...], exact: Found | None) -> None:
        """Queue what else could be done with a passage."""
        passage, cursor = self.passages[state.done], state.cursor
        suffix = passage.head.suffix
        (first, last), origin = self.bounds[state.done], cursor.origin(suffix)
        is_label = state.done in self.labels
        if suffix == EMPTY:
            return
        # Up to an exact match, and in its own line if it may have captured too much.
        end = line_around(self.output, origin)[1] if is_label else last
        if exact:
            start, stop = line_around(self.output, exact.start)
            end = min(end, stop if self.candidates.captures_too_much(passage, exact) else start)
        taken = (*state.moved, *cursor.taken) if suffix == DAG else state.moved
        wanted = self._wanted_by_group(state) if suffix == DAG and not exact else []
        likely = self.candidates.lines(passage, cursor.variables, origin, end, taken, wanted)
        if suffix == LABEL and not (is_label or exact):
            likely += self.candidates.lines(passage, cursor.variables, origin, self._next_label(state), (), ())
        for estimate, span in likely:
            gap = self._gap_cost(state, span[0]) if suffix == NEXT and not self._is_next(origin, span[0]) else 0
            self.frontier.put_off(
                state,
                1 + estimate + gap,
                partial(self._mend, state, directives, span, estimate, span == likely[0][1] and not exact),
            )
        if suffix.startswith(COUNT) and not exact:
            self._recount(state, directives)
        if suffix == LABEL:
            return
        is_elsewhere = exact and origin > first and self.candidates.function_start(exact.start) > origin
        if (
            exact
            and not is_elsewhere
            and suffix != DAG
            and passage.can_move
            and self.output.count("\n", origin, exact.start) > 1
        ):
            self._move(state, directives, exact, 0)
        if not exact or is_elsewhere or (suffix == NEXT and not self._is_next(origin, exact.start)):
            self.frontier.put_off(state, _MOVE, partial(self._move_back, state, directives, first, origin))
            dropped = Placement(passage, (None,) * len(directives), Found(origin, origin, {}), cursor.variables)
            if passage.head.line not in self.candidates.undroppable:
                self.frontier.add(self._in_place(state, dropped, _DROP + 0.3 * (len(directives) - 1)))

    def _next_label(self, state: State) -> int:
        """Where the first of the next few labels matches."""
        later = (
            find(each.head, self.output, state.cursor, len(self.output)) for each in self.passages[state.done + 1 :][:5]
        )
        return min((line_around(self.output, found.start)[0] for found in later if found), default=len(self.output))

    def _is_next(self, position: int, start: int) -> bool:
        return self.output.count("\n", position, start) == 1

    def _wanted_by_group(self, state: State) -> list[Found]:
        """What the rest of a group of DAG directives matches."""
        cursor = state.cursor
        for passage in self.passages[state.done + 1 : state.done + 100]:
            if passage.head.suffix != DAG:
                break
            if found := find(passage.head, self.output, cursor, self.bounds[state.done][1]):
                cursor = cursor.after(DAG, found)
        return list(cursor.taken)

    def _mend(
        self,
        state: State,
        directives: tuple[Directive, ...],
        span: tuple[int, int],
        estimate: float,
        is_likeliest: bool,
    ) -> None:
        if mended := self._mended(state, directives, span):
            cost = mended.cost + estimate
            self._follow(state, mended.directives, cost, cost if mended.is_usual and is_likeliest else 0, mended)

    def _mended(self, state: State, directives: tuple[Directive, ...], span: tuple[int, int]) -> Mended | None:
        passage, variables = self.passages[state.done], state.cursor.variables
        return self.candidates.mended(passage, directives, variables, *span, self._matcher(state))

    def _matcher(self, state: State) -> Callable[[Sequence[Directive | None], int, int], Found | None]:
        def match_between(directives: Sequence[Directive | None], start: int, end: int) -> Found | None:
            end = self.bounds[state.done][1] if self.passages[state.done].head.repeats > 1 else end
            matched = self._match(directives, Cursor(start, state.cursor.variables), end)
            return matched[0] if matched else None

        return match_between

    def _recount(self, state: State, directives: tuple[Directive, ...]) -> None:
        head, cursor, found_so_far = directives[0], state.cursor, 0
        while found_so_far < head.repeats and (
            found := find(head._replace(suffix=""), self.output, cursor, self.bounds[state.done][1])
        ):
            cursor, found_so_far = cursor.after("", found), found_so_far + 1
        for fewer in range(max(1, found_so_far - 8), min(found_so_far + 1, head.repeats)):
            cost = 1.2 + 0.05 * (found_so_far - fewer)
            self._follow(state, (head._replace(suffix=f"{COUNT}{fewer}"), *directives[1:]), cost)

    def _in_place(self, state: State, placement: Placement, cost: float) -> State:
        """The state after a passage that leaves the cursor where it is."""
        cursor, found = state.cursor, placement.found
        # A variable whose definition is dropped must not fall back to what it was in an earlier function.
        void = {name: ("\0", -1) for each in placement.passage.directives for name in each.pattern.defines}
        return State(
            state.cost + cost,
            state.done + 1,
            cursor._replace(variables=with_captures(cursor.variables, void | found.captured)),
            state.is_loose or placement.passage.head.suffix != NEXT,
            state.moved + (found,) * placement.is_moved,
            placement,
            state,
            state.credit + PROGRESS,
        )

    def _move(self, state: State, directives: tuple[Directive | None, ...], found: Found, cost: float) -> None:
        placement = Placement(self.passages[state.done], directives, found, state.cursor.variables, is_moved=True)
        self.frontier.add(self._in_place(state, placement, _MOVE + cost))

    def _move_back(self, state: State, directives: tuple[Directive, ...], first: int, origin: int) -> None:
        """Try the lines that no directive has matched, between the label and the cursor."""
        passage, match_between = self.passages[state.done], self._matcher(state)
        taken: list[Found] = []
        first = max(first, self.candidates.function_start(origin))
        for placement in state.placements():
            if placement.passage.head.suffix == LABEL or len(taken) > 300:
                first = max(first, placement.found.end)
                break
            if placement.directives[0]:
                taken.append(placement.found)
        if not passage.can_move:
            return
        for estimate, span in self.candidates.lines(passage, state.cursor.variables, first, origin, taken, []):
            if found := match_between(directives, *span):
                self._move(state, directives, found, 0)
            elif passage.op_name and passage.op_name in self.output[span[0] : span[1]]:
                self.frontier.put_off(
                    state, _MOVE + 0.6, partial(self._move_and_mend, state, directives, span, estimate)
                )

    def _move_and_mend(
        self, state: State, directives: tuple[Directive, ...], span: tuple[int, int], estimate: float
    ) -> None:
        match_between = self._matcher(state)
        mended = self._mended(state, directives, span)
        if mended and (found := match_between(mended.directives, *span)):
            self._move(state, mended.directives, found, mended.cost + estimate - 0.5)
