"""A directive with its `-SAME` lines, and what it says about the line of output that it is meant for."""

from collections.abc import Sequence
from functools import cached_property

from ..syntax.patterns import TEXT, USE
from ..syntax.regex import regex
from .matching import NOT, SAME, Directive

# A number or a short word comes with the characters beside it, since by itself it is in many lines.
_words = regex(r"[a-z]{2,5}+[(<]|[@%]?[A-Za-z_][\w$]++|[^\w.]?\d[\d.]*+(?:[ x>\]]|)").findall
_op_name = regex(r'(?:^%* ?|= )"?+([a-z_]\w*+(?:\.\w++)++|(?:return|call)\b|[a-z_]\w++(?= %|$))').search


class Passage:
    """A directive and its `-SAME` lines, which describe one line of output."""

    def __init__(self, directives: tuple[Directive, ...]) -> None:
        self.directives = directives
        self.head = directives[0]

    @cached_property
    def texts(self) -> list[str]:
        return [piece.text for each in self.directives for piece in each.pattern.pieces if piece.kind == TEXT]

    @cached_property
    def op_name(self) -> str:
        """As the directive has it, which may be without the dialect."""
        start = "".join([piece.text if piece.kind == TEXT else "%" for piece in self.head.pattern.pieces[:9]])
        found = _op_name(start)
        return found[1] if found else ""

    @cached_property
    def words(self) -> dict[str, float]:
        """Each word, with how much it says about which line is meant."""
        words = {word: 4.0 if word[0] == "@" else 1.0 for text in self.texts for word in _words(text)}
        name = self.op_name + " " * any(self.op_name + " " in text for text in self.texts)
        return words | {name: 3, "." + name.rpartition(".")[2]: 1} if self.op_name else words

    @property
    def can_move(self) -> bool:
        """Only an op or a definition is known again at another place."""
        return bool(self.op_name or self.head.pattern.defines) and self.head.repeats == 1

    @cached_property
    def uses(self) -> list[str]:
        return [piece.name for each in self.directives for piece in each.pattern.pieces if piece.kind == USE]


def passages_of(directives: Sequence[Directive]) -> list[Passage]:
    """A `-NOT` among `-SAME` lines is left out, since it has no place."""
    groups: list[list[Directive]] = []
    for directive in directives:
        while directive.suffix == SAME and groups and groups[-1][0].suffix == NOT:
            groups.pop()
        if directive.suffix == SAME and groups:
            groups[-1].append(directive)
        else:
            groups.append([directive])
    return [Passage(tuple(group)) for group in groups]
