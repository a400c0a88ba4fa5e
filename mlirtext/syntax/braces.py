"""Whether a `{` opens a region, or else a dictionary or a dialect's own list."""

from .brackets import Open, end_of_group
from .lexicon import BARE_OP, DOTTED, RESULTS, STRING, TRIVIA, WORD
from .regex import regex
from .tokens import token_before
from .tree import Op, Span, appended, default_dialect

# What follows a `{` that surely opens a region: a label, results, or an op's name and then more of the op.
SURELY_A_REGION = (
    rf'{TRIVIA}(?:\^|{RESULTS}[A-Za-z_"]|{STRING}{TRIVIA}\(|(?:{DOTTED}|{BARE_OP})'
    rf"(?:(?:(?<=\.yield)|(?<=\breturn)|(?<=\.terminator))\n *+\}}|{TRIVIA}[^=,}}]))"
)

_surely_a_region = regex(SURELY_A_REGION).match
_first_word = regex(rf"({TRIVIA})({WORD})?{TRIVIA}(%[\w$.]++\[|.?)").match
_continues_signature = regex(rf"{TRIVIA}[:=]|[ \t]*+(?!{RESULTS}[A-Za-z_\"]|{DOTTED}|{BARE_OP})[\w%]").match
_next_region = regex(rf"{TRIVIA}(?:else|do|loc|attributes|case|default)\b").match
_else = regex(rf"{TRIVIA}else\b").match
_line_with_an_op = regex(rf"\n[ \t]*+(?:{RESULTS}[A-Za-z_\"]|(?:{DOTTED}|{BARE_OP})(?![ \t]*+[=,]))").search
_dictionary_key = regex(rf"\{{{TRIVIA}(?:{WORD}|{STRING}){TRIVIA}[=,]").match
_TERMINATORS = ("return", "yield", "terminator", "unreachable", "continue", "break")


def opens_region(text: str, brace: int, end: int) -> bool:
    """By convention, for an op of which nothing is known."""
    if _surely_a_region(text, brace + 1, end):
        return True
    first = _first_word(text, brace + 1, end)
    if first is None or first[3] in ("=", ",") or (before := token_before(text, brace)) in ("attributes", "="):
        return False
    space, word, following = first.groups()
    if word is None:
        if following != "}":
            return False
        after = first.end()
        return "\n" in space or not _continues_signature(text, after, end) or bool(_next_region(text, after, end))
    if following == "}":
        is_branch = before in ("else", "do") or bool(_else(text, first.end(), end))
        return word.lower().endswith(_TERMINATORS) or ("." in word and ("\n" in space or is_branch))
    # `{ read %buffer[...] }` is a dialect's list of ranges; `{ erase %op }` is an op without its dialect.
    if following == ":":
        return "\n" in space and text[first.end(2)] == " "
    return following not in ("<", "(", "[") and len(following) == 1


def is_region_of(op: Op, brace: int) -> bool:
    """For a `{` outside any brackets, in the text of an op in its custom form."""
    chunk = op.region.chunk
    text, end = chunk.text, chunk.end
    if _surely_a_region(text, brace + 1, end):
        return True
    first = _first_word(text, brace + 1, end)
    if first is None or first[3] in ("=", ",") or not (first[2] or first[3] == "}"):
        return False
    if (before := token_before(text, brace)) in ("attributes", "="):
        return False
    syntax, word, is_alone = op.syntax, first[2], first[3] == "}"
    if is_alone and len(op.regions) >= syntax.most_regions:
        return False
    is_due = len(op.regions) < syntax.least_regions or before in syntax.region_keywords
    if word is None:
        return is_due or opens_region(text, brace, end)
    inner = chunk.table.syntax_of(word if "." in word else f"{default_dialect(op)}.{word}")
    if inner.is_declared and syntax.most_regions:
        # `linalg.map { arith.addf }` only names an op.
        return inner.stands_alone or not is_alone
    if (is_due and ("." in word or not is_alone)) or opens_region(text, brace, end):
        return True
    if not is_alone and _line_with_an_op(text, brace, end_of_group(text, brace, end)):
        return True
    if syntax.most_regions:
        chunk.lone_names = appended(chunk.lone_names, Span(*first.span(2)))
    return False


def holds_region(op: Op, brace: int, stack: list[Open]) -> bool:
    """For a `{` inside the brackets of `stack`."""
    text, end = op.region.chunk.text, op.region.chunk.end
    if any(opener == "<" or _dictionary_key(text, at) for opener, at, _ in stack):
        return False
    if op.is_generic:
        return len(stack) == 1 and stack[0][0] == "("
    # `({})` is an empty region, but `(%a: i32 {})` has an empty dictionary.
    first = _first_word(text, brace + 1, end)
    if first and first[3] == "}" and not _surely_a_region(text, brace + 1, end):
        before = token_before(text, brace)
        if stack[-1][0] != "(" or before not in ("(", ","):
            is_spaced = bool(first[1]) and not op.syntax.is_declared
            return is_spaced and opens_region(text, brace, end)
        if not first[2] or (before == "(" and token_before(text, stack[0][1]) in (")", ">", "]")):
            return True
    return opens_region(text, brace, end)
