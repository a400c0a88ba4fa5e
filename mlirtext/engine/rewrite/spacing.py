"""Decides which of the source's gaps a template keeps.

A gap is what lies between two tokens of the pattern: spacing, comments, and any dictionary that the
pattern does not mention.
"""

from ...tuples import NamedTuple
from ..match.captures import AnchoredSpan, Layout
from ..match.patterns import END


class MainOp(NamedTuple):
    """The op of a template that takes the matched op's place. Its tokens are numbered from `first`.

    For each token, `spaces` has the template's spacing before it, and `words` its text if it is a literal,
    or `{}` for a dictionary. The last token is the end of the op.
    """

    first: int
    spaces: tuple[str, ...]
    words: tuple[str, ...]
    is_generic: bool
    has_results: bool


def choose_gaps(main_op: MainOp, alignment: tuple[int | None, ...], layout: Layout) -> list[AnchoredSpan | str]:
    """For each token, the source's gap or the template's spacing."""
    order = list(layout.tokens)
    spans = list(layout.tokens.values())
    end = layout.location[0] if layout.location else layout.end
    # Gap `n` lies before the `n`th token that took text.
    starts = [start for start, _ in spans] + [end] * (not layout.is_part)
    gaps = {number: layout.gap(spans[number - 1][1], starts[number]) for number in range(1, len(starts))}
    numbers = {token: number for number, token in enumerate([*order, END])}
    aligned = alignment[main_op.first : main_op.first + len(main_op.spaces)]

    chosen: list[AnchoredSpan | str] = list(main_op.spaces)
    dictionaries = layout.dictionaries

    def take(index: int, number: int, *, may_carry: bool, needs_space: bool) -> None:
        """Put the source's gap `number` before token `index`. With `may_carry`, it may hold a dictionary."""
        gap = gaps.get(number)
        if gap is None or not isinstance(chosen[index], str):
            return
        if dictionaries and any(gap[0] <= start < gap[1] for start, _ in dictionaries):
            if not may_carry:
                return
        elif needs_space and (gap[0] == gap[1] or main_op.spaces[index][:1] in ("", "\n")):
            return
        chosen[index] = gap
        del gaps[number]

    # The source's token that each of the template's follows, passing over pieces that are absent from both.
    previous: list[int | None] = []
    last = None
    for token in aligned:
        previous.append(last)
        last = last if token is not None and token not in numbers else numbers.get(token)  # type: ignore[arg-type]
    places = [None if token is None else numbers.get(token) for token in aligned]
    neighbours = list(enumerate(zip(previous, places, strict=True)))
    # Two tokens that are neighbours in both keep the gap between them. The others choose among the gaps that are left.
    for index, (before, place) in neighbours:
        if before is not None and place == before + 1:
            take(index, place, may_carry=True, needs_space=False)
    neighbours = [each for each in neighbours if isinstance(chosen[each[0]], str)]
    for index, (before, place) in neighbours:
        # A clause that is made from a dictionary's key starts where the dictionary did.
        if before is not None and place is None and _is_dictionary_next(main_op, places, index, before + 1):
            take(index, before + 1, may_carry=False, needs_space=True)
    for index, (_, place) in neighbours:
        if index and place is not None:
            take(
                index,
                place,
                may_carry=_starts_the_types(main_op, index) and main_op.words[index - 1] != "{",
                needs_space=True,
            )
    for index, (before, _) in neighbours:
        if before is not None:
            take(index, before + 1, may_carry=_starts_the_types(main_op, index), needs_space=True)
    return chosen


def _starts_the_types(main_op: MainOp, index: int) -> bool:
    """Whether a token is the op's own colon. A dictionary has no place before the one in `outs(%m : T)`."""
    earlier = main_op.words[:index]
    is_in_brackets = any(earlier.count(opener) > earlier.count(f"close {opener}") for opener in "([<")
    return main_op.words[index] == ":" and not is_in_brackets


def _is_dictionary_next(main_op: MainOp, places: list[int | None], index: int, number: int) -> bool:
    """Whether the source's token `number` is a dictionary that the template has after `index`."""
    return number in places[index:] and main_op.words[places.index(number)] == "{}"
