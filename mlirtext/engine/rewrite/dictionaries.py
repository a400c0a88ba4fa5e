"""Changes a dictionary's entries and keeps its order, spacing and comments."""

from collections.abc import Sequence

from ...syntax.aliases import Aliases
from ...syntax.attributes import parse_entry
from ...syntax.tokens import comments, end_of, items, split_items
from ..errors import Decline
from .spelling import EMPTY


def entry_spans(text: str) -> list[tuple[int, int]]:
    """Where the entries are in `{...}`, `<{...}>` or `attributes {...}`."""
    runs = split_items(items(text, text.index("{") + 1, text.rindex("}")))
    return [(run[0][1], end_of(run[-1])) for run in runs if run]


def new_dictionary(entries: Sequence[str], wrapper: str) -> str:
    """`wrapper` is "", "attributes", "<" for properties, or "=" for a value, which keeps its braces."""
    _by_key(entries)
    if not entries:
        return "{}" if wrapper == "=" else EMPTY
    braces = "{" + ", ".join(entries) + "}"
    return f"<{braces}>" if wrapper == "<" else f"{wrapper} {braces}".lstrip("= ")


def changed_dictionary(text: str, entries: Sequence[str], aliases: Aliases) -> str:
    """The dictionary `text`, with `entries` as its entries."""
    spans = entry_spans(text)
    wanted = _by_key(entries)
    if not wanted:
        return EMPTY if spans else text
    if not spans:
        return text[: text.index("{") + 1] + ", ".join(entries) + text[text.rindex("}") :]
    old = [text[start:end] for start, end in spans]
    keys = [parse_entry(entry)[0] for entry in old]
    separators = [text[spans[index - 1][1] : spans[index][0]] for index in range(1, len(spans))]
    usual = next((separator for separator in separators if not any(comments(separator))), ", ")
    missing = wanted.keys() - keys
    added = [key for key in wanted if key in missing]
    order = list(wanted)

    # Each entry goes with the separator before it. A new entry takes the place of a deleted one.
    placed: list[tuple[str, str, str]] = []
    for key, entry, separator in zip(keys, old, [usual, *separators], strict=True):
        if key in wanted:
            placed.append(
                (key, separator, entry if aliases.same(f"{{{entry}}}", f"{{{wanted[key]}}}") else wanted[key])
            )
        elif added:
            placed.append((added[0], separator, wanted[added.pop(0)]))
    for key in added:
        before = set(order[: order.index(key)])
        position = max((index + 1 for index, (other, _, _) in enumerate(placed) if other in before), default=0)
        placed.insert(position, (key, usual, wanted[key]))
    body = placed[0][2] + "".join(separator + entry for _, separator, entry in placed[1:])
    return text[: spans[0][0]] + body + text[spans[-1][1] :]


def _by_key(entries: Sequence[str]) -> dict[str, str]:
    keyed: dict[str, str] = {}
    for entry in entries:
        key = parse_entry(entry)[0]
        if key in keyed:
            raise Decline(f"the dictionary would have the key `{key}` twice")
        keyed[key] = entry
    return keyed
