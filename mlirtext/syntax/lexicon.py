"""MLIR's tokens and balanced brackets, as fragments from which the other modules build their regexes.

Every repetition is possessive, so that no text makes a regex backtrack. Where it can, a branch starts with a
character, and looks behind only afterwards, since `re` passes over such a branch without entering it.
"""

STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
COMMENT = r"//[^\r\n]*+"
TRIVIA = rf"[ \t\r\n\0]*+(?:{COMMENT}[ \t\r\n\0]*+)*+"
WORD = r"[A-Za-z_][A-Za-z0-9_$.]*+"
DOTTED = r"[A-Za-z_][A-Za-z0-9_$]*+\.[A-Za-z0-9_$.]++"
# A name that starts with a digit has only digits, so `%0-1` is a difference. Any other may hold a dash, but not the
# one of an arrow: `%a->%b`.
SUFFIX = r"[0-9]++|[A-Za-z0-9_$.\-]++(?<!-(?=>))|[A-Za-z0-9_$.\-]+(?=->)"
NAME = rf"%(?:{SUFFIX})"
# The number of a result is a token of its own, so `%r #1` is `%r#1`.
VALUE = rf"{NAME}(?:(?=[ #\t\r\n/])(?! [=:a-z]){TRIVIA}#[0-9]++|)"
ALIAS = r"[#!](?:[A-Za-z_$.][A-Za-z0-9_$.\-]*+|-(?!\})[A-Za-z0-9_$.\-]*+|[0-9]++)"
RESULT = rf"%(?:[0-9]++|[A-Za-z_$.\-][A-Za-z0-9_$.\-]*+){TRIVIA}(?::{TRIVIA}[0-9]++{TRIVIA})?+"
# The first branch only spares the second for the usual `%r = a.b`.
RESULTS = rf"(?>%[A-Za-z0-9_]++ = (?=[a-z])|{RESULT}(?:,{TRIVIA}{RESULT})*+={TRIVIA})"

# Words that are taken for an op wherever they stand, though they have no dialect.
BARE_OP = rf"(?:return|yield|(?:call|call_indirect|module|func|unrealized_conversion_cast)(?!{TRIVIA}\())(?![\w$.])"

# What follows a `{` that is surely not a region: a key, a list, or the sizes in `tensor<?xf32>{%n}`.
NOT_A_REGION = (
    r"[ \t\r\n]*+[A-Za-z0-9_$.]++[ ]*+[=,]"
    r"|(?<!\(\{)[A-Za-z0-9_$.]++(?<!return)(?<!yield)(?<!terminator)\}"
    r"|(?<=>\{)%[A-Za-z0-9_]++(?:, ?%[A-Za-z0-9_]++)*+\}|\[|(?<=attributes \{) [A-Za-z0-9_$.]++ \}"
)

# In text read from a FileCheck directive, words that start so stand for what is not known: a piece that is
# one token or so, and a wildcard that may be any number.
OPAQUE = "_$$$"
WILDCARD = OPAQUE + "w"
# A regex for the word that stands for a placeholder in a program's string.
STAND_IN = r"_\$\$\$p[0-9]++_"

CLOSER_OF = {"(": ")", "[": "]", "{": "}", "<": ">"}

_DEPTH = 6
# ASCII but for brackets, `"` and `/`. A class that says "all but these" takes twice as long.
_PLAIN = r"[\0-!#-'*-.0-;=?-Z\\^-z|~]*+"
# The commonest group by far, which is quicker to try by itself.
_SHAPED = r"<[0-9a-z?]++>"
# Where these may be half of `<=`, `>=` or `=>`, the loop decides.
_ANGLE = r"<(?![=/]|[ \t\r\n]++[=/])"
_CLOSING_ANGLE = r">(?<![-=]>)(?![=/]|[ \t\r\n]++[=/])"
# Whether a comment hides a bracket depends on what encloses it, so such comments take the loop.
_NO_BRACKET = rf'{STRING}|>(?<=->)|[<>]=(?<= ..)(?= [0-9])|/(?!/)|//[^\r\n()\[\]{{}}<>"]*+[\r\n]'


def _nested(depth: int, brace: str) -> str:
    """One step inside a group. Only the innermost pairs are told apart, or the size would be 4 ** depth."""
    if depth == 0:
        return _NO_BRACKET
    return (
        rf"{_SHAPED}|<(?!=){_PLAIN}(?<![-=])>|\({_PLAIN}\)|\[{_PLAIN}\]|{brace}{_PLAIN}\}}|{_NO_BRACKET}"
        rf"|(?:[(\[]|{_ANGLE}|{brace}){_PLAIN}(?:(?:{_nested(depth - 1, brace)}){_PLAIN})++(?:[)\]}}]|{_CLOSING_ANGLE})"
    )


def group(brace: str, first_brace: str) -> str:
    """A bracketed group. `first_brace` is the `{` that may open it, and `brace` one inside `(...)` or `[...]`."""
    may_hold_regions = rf"{_PLAIN}(?:(?:{_nested(_DEPTH, brace)}){_PLAIN})*+"
    any_brace = r"\{"
    content = rf"{_PLAIN}(?:(?:{_nested(_DEPTH, any_brace)}){_PLAIN})*+"
    return rf"{_SHAPED}|<(?!=){content}(?<! =)>|\({may_hold_regions}\)|\[{may_hold_regions}\]|{first_brace}{content}\}}"
