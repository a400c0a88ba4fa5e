"""The loop that reads brackets where a regex cannot: deep nesting, regions inside brackets, and errors."""

from .diagnostics import PastLimit, Unreadable
from .lexicon import ALIAS, BARE_OP, CLOSER_OF, DOTTED, RESULTS, STRING, TRIVIA, WORD, group
from .regex import regex

MAX_NESTING = 500

# What follows a `{` that surely opens a region: a label, results, or an op's name and then more of the op.
SURELY_A_REGION = (
    rf'{TRIVIA}(?:\^|{RESULTS}[A-Za-z_"]|return\n|(?:{DOTTED}|{BARE_OP})[ \t]*+[^=,}}/\s]|{STRING}[ \t]*+\()'
)

_surely_a_region = regex(SURELY_A_REGION).match
_first_word = regex(rf"({TRIVIA})({WORD})?{TRIVIA}(%[\w$.]++\[|.?)").match
_before_dictionary = regex(r"(?:\battributes|=)\s*+\Z").search
_continues_signature = regex(r"[ \t]*+[:=\w%]").match
_next_region = regex(r"[ \t]*+(?:else|do|loc|attributes|case|default)\b").match
_landmark = regex(rf'{STRING}|{ALIAS}<|[-=]>|<=|<-(?=[\s(%])|//|[()\[\]{{}}<>"]').search
_dictionary_key = regex(rf"\{{{TRIVIA}(?:{WORD}|{STRING}){TRIVIA}[=,]").match
_group = regex(group(r"\{", r"\{")).match
_TERMINATORS = ("return", "yield", "terminator", "unreachable")

# An open bracket: its character, its offset, and whether it is inside `#d.a<...>` or `!d.t<...>`.
Open = tuple[str, int, bool]


class Mismatch(Unreadable):
    """A bracket is closed by one of another kind."""


def opens_region(text: str, brace: int, end: int, *, is_due: bool = False) -> bool:
    """Whether the `{` at `brace` opens a region, rather than a dictionary or a dialect's own list.

    `is_due` says that the op must have a region, and has none yet.
    """
    if _surely_a_region(text, brace + 1, end):
        return True
    first = _first_word(text, brace + 1, end)
    if first is None or _before_dictionary(text, max(0, brace - 64), brace):
        return False
    space, word, following = first.groups()
    if word is None:
        if following != "}":
            return False
        after = first.end()
        return "\n" in space or not _continues_signature(text, after, end) or bool(_next_region(text, after))
    if following == "}":
        is_branch = text.endswith((" else ", " do "), 0, brace) or text.startswith(" else", first.end())
        return word.lower().endswith(_TERMINATORS) or ("." in word and ("\n" in space or is_due or is_branch))
    if "." in word:
        return following not in ("=", ",")
    # `{ read %buffer[...] }` is a dialect's list of ranges; `{ erase %op }` is an op without its dialect.
    if following == ":":
        return "\n" in space and text[first.end(2)] == " "
    return following not in ("=", ",", "<", "(", "[") and len(following) == 1


def is_operator(text: str, offset: int) -> bool:
    """Whether a `>` that no `<` awaits is a dialect's punctuation, and not a slip."""
    return text.startswith(("=", "^", " ^"), offset + 1) or text.startswith(" > ", offset - 1)


def end_of_group(text: str, start: int, end: int, slashes: list[int] | None = None) -> int:
    """The offset after the bracket that closes the one at `start`."""
    found = _group(text, start, end)
    return found.end() if found else read_brackets(text, start, end, [], regions=False, slashes=slashes)


def read_brackets(
    text: str, position: int, end: int, stack: list[Open], *, regions: bool, slashes: list[int] | None = None
) -> int:
    """Read on from an opening bracket, or with `stack` still open, and return where reading stopped.

    That is after the last closing bracket or, with `regions`, at the `{` of a region; `stack` is then
    not empty. The offset of each `//` that turns out not to start a comment is added to `slashes`.
    """
    comment: tuple[int, int, int] | None = None
    while found := _landmark(text, position, end):
        token, start, position = found[0], found.start(), found.end()
        in_dialect_body = bool(stack) and stack[-1][2]
        if token == "//":
            line_end = text.find("\n", position, end)
            line_end = end if line_end < 0 else line_end
            if not in_dialect_body:
                position = line_end
            elif comment is None or start > comment[1]:
                comment = (start, line_end, len(stack))
        elif token == '"':
            raise Unreadable("this string is never closed", start)
        elif token in CLOSER_OF or token[0] in "#!":
            if token == "<" and text.startswith(" < %", start - 1):
                if not stack:
                    return position
                continue
            if token == "{" and regions and _holds_region(text, start, end, stack):
                return start
            stack.append((token[-1], position - 1, in_dialect_body or len(token) > 1))
            if len(stack) > MAX_NESTING:
                raise PastLimit(f"brackets are nested more than {MAX_NESTING} deep", start)
        elif token in (")", "]", "}", ">"):
            opener, opened_at, _ = stack[-1]
            if token != CLOSER_OF[opener]:
                if token == ">" and is_operator(text, start):
                    continue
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


def _holds_region(text: str, brace: int, end: int, stack: list[Open]) -> bool:
    if not stack or any(opener == "<" or _dictionary_key(text, at) for opener, at, _ in stack):
        return False
    # `({})` is an empty region, but `(%a: i32 {})` has an empty dictionary.
    if text.startswith("{}", brace):
        return stack[-1][0] == "(" and text[stack[-1][1] : brace].rstrip().endswith(("(", ","))
    if text[brace - 1] == "(" and text[max(0, stack[0][1] - 3) : stack[0][1]].rstrip().endswith((")", ">", "]")):
        first = _first_word(text, brace + 1, end)
        if first and first[2] and first[3] == "}":
            return True
    return opens_region(text, brace, end)
