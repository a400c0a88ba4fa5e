"""Compiled patterns. They are plain records, so that `repr` writes them into a rule's compiled form."""

from ...tuples import NamedTuple

# The kinds of element.
WORD = "word"  # a literal token
VALUE = "value"  # %x
VALUES = "values"  # %xs...
TEXT = "text"  # $x
TEXTS = "texts"  # $xs...
NAME = "name"  # $x in the place of the op's name
GROUP = "group"  # brackets, with `children` inside
DICTIONARY = "dictionary"  # `children` are ENTRY elements; `slot` is that of the rest
ENTRY = "entry"  # `text` is the key, and `children` match the value
REGION = "region"  # a region whose ops the pattern describes
OPTIONAL = "optional"  # the next `length` elements, if they are there
SPARE = "spare"  # the same, tried last: a list hole together with its comma or `=`

LISTS = (VALUES, TEXTS, DICTIONARY)

# The name of a hole whose text no rule reads.
UNNAMED = "_"

# The `id` of the end of an op, for the spacing before it.
END = -1


class Element(NamedTuple):
    """`id` numbers a pattern's tokens, so that templates can refer to them; a closing bracket has `id + 1`.

    `length` is also the least length of a list, is 0 for an entry that may be absent, and is 1 for a `$x` that may
    take commas.
    """

    kind: str
    text: str = ""
    id: int = 0
    slot: int = -1
    length: int = 0
    children: tuple["Element", ...] = ()


class Fragment(NamedTuple):
    """What matches one op's own text, a block label or a part. Each hole's occurrence has a slot.

    `kinds` has the kind of each slot, and `first` is the place of slot 0 among all slots of the pattern. If the
    pattern names an op's `parts`, it is tried on the text that `ir/parts.py` makes of those.
    """

    elements: tuple[Element, ...]
    kinds: tuple[str, ...]
    first: int
    name: str | None = None
    has_results: bool = False
    parts: tuple[str, ...] | None = None


class RegionPattern(NamedTuple):
    """The ops of a single block. An int among `ops` is the slot of a hole for a sequence of ops."""

    slot: int
    label: Fragment | None
    ops: tuple["OpPattern | int", ...]


class OpPattern(NamedTuple):
    fragment: Fragment
    regions: tuple[RegionPattern, ...] = ()


class Link(NamedTuple):
    """How to reach `op`: it defines, or else uses, the value in `slot`. `position` is its place in the pattern.

    If a hole takes the op's name, `names` are those that the rule's first condition allows, if it says.
    """

    op: OpPattern
    slot: int
    defines: bool
    position: int
    names: tuple[str, ...] = ()


class Pattern(NamedTuple):
    """One `match` alternative.

    `slots` gives for each of the rule's holes its first slot here: -2 stands for none and -1 for no list.
    `equal` pairs the slots of a repeated name. `literals` must all occur in a text for it to match.
    `alignment` gives, for each token of the rule's `rewrite`, the id of the same token here, or None.
    Unless `choices` is empty, the rule declines without a reason in a text that has none of those words.
    """

    root: OpPattern
    links: tuple[Link, ...]
    size: int
    slots: tuple[int, ...]
    equal: tuple[tuple[int, int], ...]
    literals: tuple[str, ...]
    is_part: bool = False
    alignment: tuple[int | None, ...] = ()
    choices: tuple[str, ...] = ()

    def may_be_in(self, text: str) -> bool:
        """Whether a whole chunk has the literals and a choice. Those of one op may be in an alias."""
        for literal in self.literals:
            if literal not in text:
                return False
        return not self.choices or any(map(text.__contains__, self.choices))


def dictionary_keys(fragment: Fragment) -> frozenset[str]:
    dictionaries = [element for element in fragment.elements if element.kind == DICTIONARY]
    return frozenset(entry.text for element in dictionaries for entry in element.children)


def needed_keys(fragment: Fragment) -> frozenset[str]:
    entries = (entry for each in fragment.elements for entry in each.children if entry.kind == ENTRY)
    return frozenset(entry.text for entry in entries if entry.length)


def is_generic(fragment: Fragment) -> bool:
    return any(element.text == f'"{fragment.name}"' for element in fragment.elements)
