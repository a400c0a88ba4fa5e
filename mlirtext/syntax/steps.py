"""The regex that reads an op up to the end of its line or its first region, in one match. Brackets may span lines.

It stops early at whatever may start something else.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from .boundaries import BUILTIN_TYPE, NEVER_AN_OP
from .braces import SURELY_A_REGION
from .lexicon import ALIAS, BARE_OP, COMMENT, DOTTED, NOT_A_REGION, RESULTS, STRING, SUFFIX, TRIVIA, WORD, group
from .regex import regex

# What is left out shows that something else may start on the line: `a.b`, `%r = name`, `#alias =`, `^bb1:`,
# and a letter of each `BARE_OP`.
_PLAIN = r"[A-Za-tvwxz0-9 \t%,:_\-+*?$|&~']*+"
_NO_START = (
    rf"u(?!rn\b|le\b|nc\b(?<![\w%]func)|nrealized_)|y(?!ield\b)|\.(?![A-Za-z_])"
    rf"|@(?<!call.@)(?<![l\t\n]@)(?<!\s\s@)(?:{WORD}|{STRING}|)|{STRING}(?!{TRIVIA}\()"
    rf"|=(?!{TRIVIA}(?:[A-Za-z_]\w*+(?![<,])|{STRING}{TRIVIA}\())|[!#][A-Za-z0-9_$.\-]*+(?:(?=[<,])|(?!{TRIVIA}=))"
    rf'|\^(?>{SUFFIX}|)(?:\([^()"/{{}}]*+\))?+(?!{TRIVIA}[(:])'
)
# Outside other brackets, only the op can tell whether `{a.b}` is a region.
_GROUP = group(rf"\{{(?={NOT_A_REGION})", rf"\{{(?={NOT_A_REGION})(?!(?<!attributes \{{){DOTTED}\}})")
# The commonest of the lines that carry on the op before them.
_CONTINUATION = (
    rf"\n *+(?![%/}}^\n]|[a-z_]++\.)(?=[:(\[<]|->|[a-z_]\w*+(?:\((?<!\sreturn\()(?<!\syield\()| ?=)"
    rf"|(?=[a-z]\w*+[ <])(?:{NEVER_AN_OP})|\{{\w++ =)"
)
_REST_OF_LINE = rf"{_PLAIN}(?:(?:{_GROUP}|{_CONTINUATION}|>(?<=[-=]>)|{_NO_START}|/(?!/)){_PLAIN})*+"
_PLAIN_LABEL = rf'\^\w++(?:\([^()"/{{}}]*+\))?+:(?!{TRIVIA}(?:[(!]|{BUILTIN_TYPE}))'
# After nothing but a name, a string on the next line may still be the op's own.
_NAME_OF_OP = rf'({DOTTED}|{BARE_OP})(?: (?=[%a-z])| @{WORD}|(?!{TRIVIA}=)(?:{TRIVIA}(?="))?+)'
# With a type among the operands, as in `"f"(%a : T)`, it is no generic op.
_QUOTED_NAME_OF_OP = rf'"({STRING[1:-1]})"(?={TRIVIA}\((?!(?:[^():/]++|{COMMENT})*+:))'
_END_OF_LINE = r"(?<![ \t,s])(?![^\r\n])|(?<=s)(?<!applies)(?<!wraps)(?![^\r\n])|(?<=,)(?=\n *+[a-z#!(\[])"
_STEP = (
    rf"{TRIVIA}(?:((?:"
    rf"\}}()|(?:{RESULTS}|)(?:{_NAME_OF_OP}|{_QUOTED_NAME_OF_OP})|({ALIAS}){TRIVIA}={TRIVIA}"
    rf"|{RESULTS}{WORD}|(?!\^|\{{-#)"
    rf"){_REST_OF_LINE})(?:{_END_OF_LINE}|\{{()(?={SURELY_A_REGION})|())"
    rf"|({_PLAIN_LABEL})|())"
)
# A comment ends at a lone CR too, but that is rare, and looking for it in each makes reading a test a fifth slower.
_steps = regex(_STEP.replace(COMMENT, r"//[^\n]*+")).finditer
_lone_return = regex(r"\r(?!\n)").search
# `LINE` is the last group to close, unless something other than the end of a line stopped it.
LINE, CLOSE, NAME, QUOTED_NAME, ALIAS_NAME, REGION, OBSTACLE, LABEL, UNUSUAL = range(1, 10)


def steps_for(text: str, start: int, end: int) -> Callable[[str, int, int], Iterator[re.Match[str]]]:
    has_lone_return = text.find("\r", start, end) >= 0 and _lone_return(text, start, end)
    return _exact_steps().finditer if has_lone_return else _steps


@cache
def _exact_steps() -> re.Pattern[str]:
    return regex(_STEP)
