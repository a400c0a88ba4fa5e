"""Turns a directive's text into a sketch, which is balanced MLIR with a word for each gap, and back.

A gap is where a directive passes over text: a wildcard, the break before a `-SAME` line, or what follows the last
line. Plain text has no tabs, so a sketch puts tabs around all that is made up. They tell it from the directive's own
text even after a rule has moved both about.
"""

import re
from collections.abc import Iterable, Iterator

from ...syntax.lexicon import CLOSER_OF, DOTTED, OPAQUE, WILDCARD
from ...syntax.passages import ELASTIC, PLACEHOLDER
from ...syntax.regex import regex
from ...syntax.tokens import TOKEN, Item, end_of, inside, items
from ...tuples import NamedTuple
from ..ir.edits import Edit, apply_edits
from ..rewrite.spelling import UNKNOWN_TEXT

# The gap before a `-SAME` line, and the one after the last line.
BREAK = f"{WILDCARD}b_"
CUT = f"{WILDCARD}c_"
# The rest of a word that a gap touches, as in `%arg{{.*}}`.
REST_OF_WORD = f"{WILDCARD}t_"
# With a number, these stand for the text of a hole that lies in a gap. A list's may be empty.
FILLER = f"{WILDCARD}f"
LIST_FILLER = f"{WILDCARD}l"
# The tab tells a passage's own line break from one that a template writes.
NEWLINE = "\n\t"
# The rest of a gap that crosses from one bracket into another. No directive has so many wildcards.
_CROSSED = f"{WILDCARD}999999_"
_AFTER_MADE_UP = "\t \t"

_WILD = re.escape(WILDCARD)
# A variable that is defined by a regex such as `.+`, and is no value's name.
LONG_VARIABLE = rf"(?<![%#@^!]){re.escape(ELASTIC)}[0-9]++_"
_tokens = regex(TOKEN).finditer
_written_wildcard = regex(rf"({_WILD}[0-9]++_)")
_gaps_before_clauses = regex(rf"(?:{_WILD}[0-9]++_|\n) *+(\w++) ?+\(").finditer
_placeholders = regex(PLACEHOLDER)
is_gap = regex(rf"{_WILD}(?:[0-9]++|b|c)_").fullmatch
_is_whole_word = regex(rf"(?:[su]?i|b?f)(?:8|16|32|64)|i1|index|.*{PLACEHOLDER}|%.*[0-9]").fullmatch
_AFTER_THE_OP = rf"loc\(|//|(?<=[ \n])%[^ ,=]++(?:, %[^ ,=]++)*+ = (?:{DOTTED}|\")"
_after_the_op = regex(_AFTER_THE_OP).match
# The next token that may open or close a bracket or end the op, and at last an empty one.
_landmarks = regex(rf'(?:[ \t\r\n\0]++|(?![()\[\]{{}}<>"]|{_AFTER_THE_OP})(?:{TOKEN}))*+({TOKEN}|\Z)').finditer
# No value or variable is ever made up, whatever spacing a rule has put around it.
_LITERAL = rf"(?:(?!{re.escape(OPAQUE)})[^\s%])++"
_made_up = regex(rf"(?:{_WILD}[a-z]?+[0-9]*+_|\n?+\t(?: \t)?+(?:{_LITERAL}(?=\t \t))?+)++")
_unknown_dictionary = regex(rf"(?:attributes\s++)?+(<)?\{{(?:[\s,]*+{re.escape(LIST_FILLER)}[0-9]++_)++\s*+\}}(?(1)>)")
text_after_a_gap = regex(rf"(?:{_WILD}(?:[0-9]++|b)_|{LONG_VARIABLE})\s*+(?!{_WILD})\S").search
_template_newline = regex(r"\n(?!\t) *+")
_UNKNOWN = re.escape(UNKNOWN_TEXT)
_beside_unknown = regex(rf"(?:, *+)?+{_UNKNOWN}(?:[, ]*+{_UNKNOWN})*+(?:(\n*+), *+|(?<= {_UNKNOWN}) )?+")
_unknowns = regex(rf"{_UNKNOWN}(?: *+{_UNKNOWN})++")
_at_a_break = regex(rf" *+(?:{_UNKNOWN} *+)?+\n *+(?:{_UNKNOWN} *+)?+")
# Unknown text that is surely not empty, and so keeps the spaces and commas around it.
_SKIPPED = f"{WILDCARD}s_"


class Window(NamedTuple):
    """A stretch of text in which no bracket closes that has not opened. `open` are those that stay open.

    It `is_broken` if it ends at a bracket or a quote that makes no sense there. `closed` has the offset of each gap
    in which brackets must have closed, with those brackets.
    """

    start: int
    end: int
    open: str
    is_broken: bool
    closed: tuple[tuple[int, str], ...] = ()


def window_around(
    plain: str, offset: int, start: int = 0, *, is_op: bool = False, clauses: frozenset[str] = frozenset()
) -> Window:
    """The longest window from `start` on that holds `offset`. An op's also ends where the next thing starts.

    `clauses` are words such as `outs` that stand outside all brackets, so a gap before one closes those that are open.
    """
    stack: list[str] = []
    closed: tuple[tuple[int, str], ...] = ()
    gaps = [found.start() for found in _gaps_before_clauses(plain, offset) if found[1] in clauses] if clauses else []
    for token in _landmarks(plain, start):
        spelling, at = token[1], token.start(1)
        while gaps and gaps[0] < token.end():
            closed += ((gaps.pop(0) - start, "".join(stack)),)
            stack = []
        if spelling in CLOSER_OF:
            stack.append(spelling)
        elif stack and spelling == CLOSER_OF[stack[-1]]:
            stack.pop()
        elif spelling in (")", "]", "}", ">", '"'):
            if at > offset:
                ends_a_region = spelling == "}" and not stack and plain[at - 1] in " \n"
                return Window(start, len(plain[:at].rstrip()), "".join(stack), not ends_a_region, closed)
            start, stack = token.end(), []
        elif is_op and not stack and _after_the_op(plain, at):
            return Window(start, len(plain[:at].rstrip()), "", is_broken=False, closed=closed)
    return Window(start, len(plain.rstrip()), "".join(stack), is_broken=False, closed=closed)


def may_have_closed(sketch: str) -> bool:
    """Whether a bracket that is still open at the cut may have closed in an earlier gap, with text after it."""
    return text_after_a_gap(sketch, 0, max(0, sketch.rfind(CUT))) is not None


def made_up(tokens: Iterable[str]) -> str:
    """`tokens`, marked as text that the directive does not have."""
    return "\t" + _AFTER_MADE_UP.join([*tokens, ""])


def _closing(brackets: str) -> str:
    return "".join(made_up([CUT, CLOSER_OF[opener]]) for opener in reversed(brackets))


def sketched(text: str, window: Window, *, is_cut: bool) -> str:
    """The sketch of a window's text."""
    text = apply_edits(text, [(at, at, _closing(brackets)) for at, brackets in window.closed])
    text = "\t".join(_written_wildcard.split(text)).replace("\n", f"\t{BREAK}\t{NEWLINE}")
    text += _closing(window.open) + f"\t{CUT}\t" * is_cut
    return apply_edits(text, sorted(_separations(text, items(text)))) if "{" in text else text


def _separations(text: str, sequence: list[Item]) -> Iterator[Edit]:
    """Adds commas so that a gap between a dictionary's entries, as in `{a = 1 {{.*}} b}`, is an entry too."""
    for group in sequence:
        if group[0][0] not in CLOSER_OF or WILDCARD not in group[0]:
            continue
        inner = inside(group)
        yield from _separations(text, inner)
        if group[0][0] != "{" or any(spelling[0] == "%" for spelling, _ in inner):
            continue
        spellings = [",", *("," if is_gap(spelling) else spelling for spelling, _ in inner), ",", ","]
        for index, item in enumerate(inner):
            before, _, after, next_after = spellings[index : index + 4]
            if not is_gap(item[0]):
                continue
            is_value = before in ("=", ":")
            if before != "," and not is_value and (after == "," or next_after in ("=", ",")):
                is_word_start = index > 1 and spellings[index - 1] != "," and may_be_word_start(text, inner[index - 1])
                yield end_of(inner[index - 1]), end_of(inner[index - 1]), REST_OF_WORD * is_word_start + made_up(",")
            is_last = index + 1 == len(inner) or inner[index + 1][0] == ","
            if not is_last and (after == "," or next_after == "=" or (next_after == "," and not is_value)):
                yield end_of(item), end_of(item), made_up(",")


def as_region(sketch: str) -> str | None:
    """A sketch that is cut right after a `{`, with an op in those braces."""
    head, cut, tail = sketch.partition("{" + _closing("{"))
    return head + "{" + made_up(["a.b", "(", ")", "}"]) + tail if cut else None


def shown(text: str) -> str:
    """A message that quotes a sketch, as a user can read it."""
    return _placeholders.sub("...", text.replace(_AFTER_MADE_UP, "").replace("\t", ""))


def crossings(sketch: str) -> Iterator[str]:
    """The other readings of a sketch, in each of which one gap closes its bracket and opens another of that kind."""
    for group in items(sketch):
        opener = group[0][0]
        inner = inside(group) if opener in "([" and CUT not in group[0] else []
        for gap in (item for item in inner if is_gap(item[0])):
            crossing = f"\t{CLOSER_OF[opener]}\t{_CROSSED}\t{opener}\t{_CROSSED}"
            yield sketch[: end_of(gap)] + crossing + sketch[end_of(gap) :]


def may_be_word_start(text: str, item: Item) -> bool:
    """Whether the item may be only the start of a word, as `%arg` is in `%arg{{.*}}`."""
    is_closed = item[0][-1] in ')]}>"' and item[0] != "->"
    if is_closed or not text.startswith("\t" + WILDCARD, end_of(item)):
        return False
    return not _is_whole_word(item[0]) or (
        OPAQUE not in item[0] and bool(_written_wildcard.match(text, end_of(item) + 1))
    )


def unsketched(sketch: str) -> str:
    """Plain text again, with `UNKNOWN_TEXT` for each stretch that was made up."""
    text = _unknown_dictionary.sub(UNKNOWN_TEXT, _template_newline.sub(" ", sketch))
    text = _made_up.sub(_gap_for, text)
    # What is unknown may be nothing at all, and then has no comma, and only one space beside it.
    text = _beside_unknown.sub(UNKNOWN_TEXT + r"\1", text).replace(_SKIPPED, UNKNOWN_TEXT)
    return _at_a_break.sub("\n", _unknowns.sub(UNKNOWN_TEXT, text))


def _gap_for(stretch: re.Match[str]) -> str:
    text = stretch[0]
    if "\n" in text:
        return UNKNOWN_TEXT * (LIST_FILLER in text) + "\n" * text.count("\n")
    if FILLER in text:
        return _SKIPPED
    if LIST_FILLER in text or UNKNOWN_TEXT in text:
        return UNKNOWN_TEXT
    written = _written_wildcard.findall(text)
    return written[0] if len(written) == 1 and CUT not in text else _SKIPPED


def has_gaps(plain: str) -> bool:
    return WILDCARD in plain or "\n" in plain or ELASTIC in plain


def hides_keys(sketch: str) -> bool:
    """Whether an op's dictionary has a gap, or starts with a variable."""
    dictionaries = [each.strip("<>") for each, _ in items(sketch) if each.startswith(("{", "<{"))]
    return any(WILDCARD in each or each[1:].lstrip().startswith(OPAQUE) for each in dictionaries)


def has_unknowns(text: str) -> bool:
    """Whether text has a variable or a regex that is not a piece of a value's name."""
    return any(OPAQUE in token[0] and token[0][0] != "%" for token in _tokens(text))
