"""The limits on rewriting that gets nowhere, and the messages that name the rules at fault."""

from collections.abc import Iterable

from ..errors import RunFailure

MAX_ROUNDS = 256
MAX_GROWTH = 64


class Rounds:
    """Counts the rounds of rewriting on some text that did not get anywhere, and looks for a state met before."""

    def __init__(self, length: int) -> None:
        self._most_growth = length * (MAX_GROWTH - 1) + (1 << 18)
        self._growth = 0
        self._rules: list[set[str]] = []
        self._seen: dict[int, int] = {}

    def grow(self, growth: int, rules: Iterable[str], offset: int) -> None:
        self._growth += growth
        if self._growth > self._most_growth:
            raise _unsettled(f"rules made the text {MAX_GROWTH} times as long", [set(rules), *self._rules[-4:]], offset)

    def add(self, state: int, rules: Iterable[str], offset: int) -> None:
        """`state` is a hash of the text after the round."""
        self._rules.append(set(rules))
        count = len(self._rules)
        if (first := self._seen.setdefault(state, count)) != count:
            raise _unsettled("rules undo each other", self._rules[first:], offset)
        if count >= MAX_ROUNDS:
            raise _unsettled(f"rules still apply after {MAX_ROUNDS} passes", self._rules[-4:], offset)


def _unsettled(reason: str, rules: list[set[str]], offset: int) -> RunFailure:
    names = ", ".join(f"`{name}`" for name in sorted(set().union(*rules)))
    return RunFailure(f"{reason}: {names}", offset, "add a `where` that the rule's own output fails")
