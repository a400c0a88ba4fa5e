"""Cuts the text of one example into pieces, and that of others in the same places."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from ..tuples import NamedTuple
from .expressions import Expression
from .patterns import Bindings, Value
from .terms import Terms, dictionary_indexes, key_of, members, terms_of

_MOST_CUTS = 200


class Cut(NamedTuple):
    """`kind` is "literal", "dictionary", "list" for a piece of any length, "label" for the `a` of `a: i1`, or "text".

    `hints` are the expressions that give it in the first example.
    """

    kind: str
    terms: Terms
    hints: Sequence[Expression] = ()


def cut_seed(
    terms: Terms, by_key: Mapping[str, list[Expression]], lists: Sequence[Value], has_dictionaries: bool
) -> list[Cut]:
    """`by_key` has what each expression gives in this example, and `lists` its list holes."""
    dictionaries = dictionary_indexes(terms) if has_dictionaries else []
    cuts, index = [], 0
    while index < len(terms):
        term = terms[index]
        if index in dictionaries or (term.head == "attributes" and index + 1 in dictionaries):
            cut = Cut("dictionary", terms[index : index + 1 + bool(term.head)])
        else:
            # A piece is never the whole, which has been tried already.
            keys = accumulate((each.key for each in terms[index : len(terms) - (index == 0)]), "{} {}".format)
            end = max((index + length for length, key in enumerate(keys, 1) if key in by_key), default=index)
            end_of_list = max([_end_of_mapped(terms, index, each) for each in lists], default=0)
            hints = by_key.get(key_of(terms[index:end]), []) if end > index else []
            if end < end_of_list < len(terms) + index:
                cut = Cut("list", terms[index:end_of_list])
            elif hints:
                cut = Cut("list" if any(each.is_list for each in hints) else "text", terms[index:end], hints)
            else:
                is_label = (
                    term.kind == "word" and key_of(terms[index + 1 : index + 2]) == ":" and index + 2 < len(terms)
                )
                is_bare = term.kind == "word" and _is_keyword(terms, index)
                cut = Cut("literal" if term.kind == "sign" or is_bare else "label" if is_label else "text", (term,))
        cuts.append(cut)
        index += len(cut.terms)
    return cuts


def _is_keyword(terms: Terms, index: int) -> bool:
    """Whether a word is sure to be the same in every example. Any other may come from a table."""
    return "." in terms[index].head or key_of(terms[index + 1 : index + 2]) == "="


def _end_of_mapped(terms: Terms, index: int, listed: Value) -> int:
    """Where a stretch ends that starts at `index`, and has one member like `%a : T` for each of `listed`; or else 0."""
    found = members(terms[index:])
    if len(listed) < 2 or len(found) < len(listed) or len(found[0]) < 2:
        return 0
    starts = zip(found, listed, strict=False)
    if not all(key_of(member).startswith(key_of(terms_of(text))) for member, text in starts):
        return 0
    return min(len(terms), index + sum(len(member) + 1 for member in found[: len(listed) - 1]) + len(found[0]))


def cut_alike(cuts: Sequence[Cut], terms: Terms, bindings: Bindings) -> list[Terms] | None:
    """The piece of `terms` for each cut, or None if they do not have the same literals."""
    if len(cuts) > _MOST_CUTS:
        return None
    failed: set[tuple[int, int]] = set()

    def lengths(number: int, index: int) -> Iterator[int]:
        cut = cuts[number]
        if cut.kind == "literal":
            if index < len(terms) and terms[index].key == cut.terms[0].key:
                yield 1
            # A list that is empty takes its comma with it.
            if cut.terms[0].head == "," and any(each.kind == "list" for each in cuts[max(0, number - 1) : number + 2]):
                yield 0
        elif cut.kind == "dictionary":
            length = len(cut.terms)
            yield length if index + length <= len(terms) and terms[index + length - 1].entries is not None else 0
        else:
            for hint in cut.hints:
                expected = terms_of(hint.text(bindings) or "")
                if key_of(terms[index : index + len(expected)]) == key_of(expected):
                    yield len(expected)
            yield from range(len(terms) - index + 1) if cut.kind == "list" else (len(cut.terms), 1)

    def rest(number: int, index: int) -> list[Terms] | None:
        if number == len(cuts) or index > len(terms):
            return [] if index == len(terms) else None
        if (number, index) not in failed:
            for length in lengths(number, index):
                if (pieces := rest(number + 1, index + length)) is not None:
                    return [terms[index : index + length], *pieces]
            failed.add((number, index))
        return None

    return rest(0, 0)
