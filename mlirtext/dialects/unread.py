"""How a compiled rule file keeps its declarations."""

from ..tuples import NamedTuple


class Unread(NamedTuple):
    """The text of a statement that is known to be right. It is read if it is needed."""

    keyword: str
    name: str
    text: str
