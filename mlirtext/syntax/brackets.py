"""The loop that reads brackets where a regex cannot: deep nesting, regions inside brackets, and errors."""

from collections.abc import Callable

from .diagnostics import PastLimit, Unreadable
from .lexicon import ALIAS, CLOSER_OF, STRING, TRIVIA, group
from .regex import regex

MAX_NESTING = 500

_landmark = regex(rf'{STRING}|{ALIAS}<|->|<-(?=\s*+[(%])|//|[()\[\]{{}}<>"]').search
_equals = regex(rf"{TRIVIA}=").match
_line_end = regex(r"[^\r\n]*+").match
_group = regex(group(r"\{", r"\{")).match

# An open bracket: its character, its offset, and whether it is inside `#d.a<...>` or `!d.t<...>`.
Open = tuple[str, int, bool]


class Mismatch(Unreadable):
    """A bracket is closed by one of another kind."""


def is_operator(text: str, offset: int) -> bool:
    """Whether a `>` that no `<` awaits is a dialect's punctuation, and not a slip."""
    is_in_a_pair = text[offset - 1] == "=" or bool(_equals(text, offset + 1))
    return is_in_a_pair or text.startswith(("^", " ^"), offset + 1) or text.startswith(" > ", offset - 1)


def end_of_group(text: str, start: int, end: int, slashes: list[int] | None = None) -> int:
    """The offset after the bracket that closes the one at `start`."""
    found = _group(text, start, end)
    return found.end() if found else read_brackets(text, start, end, [], slashes=slashes)


def read_brackets(
    text: str,
    position: int,
    end: int,
    stack: list[Open],
    *,
    is_region: Callable[[int, list[Open]], bool] | None = None,
    slashes: list[int] | None = None,
) -> int:
    """Read on from an opening bracket, or with `stack` still open, and return where reading stopped.

    That is after the last closing bracket or at a `{` for which `is_region` holds; `stack` is then
    not empty. The offset of each `//` that turns out not to start a comment is added to `slashes`.
    """
    comment: tuple[int, int, int] | None = None
    while found := _landmark(text, position, end):
        token, start, position = found[0], found.start(), found.end()
        in_dialect_body = bool(stack) and stack[-1][2]
        if token == "//":
            line_end = (_line_end(text, position, end) or found).end()
            if not in_dialect_body:
                position = line_end
            elif comment is None or start > comment[1]:
                comment = (start, line_end, len(stack))
        elif token == '"':
            raise Unreadable("this string is never closed", start)
        elif token in CLOSER_OF or token[0] in "#!":
            if token == "<" and not in_dialect_body and _is_less_than(text, start, end):
                if not stack:
                    return position
                continue
            if token == "{" and stack and is_region and is_region(start, stack):
                return start
            stack.append((token[-1], position - 1, in_dialect_body or len(token) > 1))
            if len(stack) > MAX_NESTING:
                raise PastLimit(f"brackets are nested more than {MAX_NESTING} deep", start)
        elif token in (")", "]", "}", ">"):
            opener, opened_at, _ = stack[-1]
            if token == ">" and (is_operator(text, start) if opener != "<" else _is_an_arrow(text, start, stack)):
                continue
            if token != CLOSER_OF[opener]:
                raise Mismatch(f"this `{opener}` meets `{token}` before it is closed", opened_at)
            stack.pop()
            if comment and start < comment[1] and len(stack) < comment[2]:
                if slashes is not None:
                    slashes.append(comment[0])
                comment = None
            if not stack:
                return position
        elif not stack:
            return position
    raise Unreadable(f"this `{stack[-1][0]}` is never closed", stack[-1][1])


def _is_less_than(text: str, offset: int, end: int) -> bool:
    return text.startswith(" < %", offset - 1) or bool(_equals(text, offset + 1, end))


def _is_an_arrow(text: str, offset: int, stack: list[Open]) -> bool:
    """MLIR finds the end of a dialect's attribute or type by brackets alone, so there `=>` closes one."""
    return not stack[-1][2] and text.startswith(" => ", offset - 2)
