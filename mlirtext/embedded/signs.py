"""Tells MLIR from prose and from a program's own code, where nothing else says which a text is."""

from ..syntax.lexicon import DOTTED, STAND_IN
from ..syntax.regex import regex

_RESULT = rf"(?:%[\w$.\-:]++|{STAND_IN})"
# `%s` alone is more often printf's than a value.
_VALUE = r"%(?![sdr](?![\w$]))[\w$]"
_DIRECTIVE = r"(?<![\w-])(?:[\w-]*?CHECK[\w-]*+|[\w-]+-(?:NEXT|SAME|DAG|NOT|LABEL|COUNT-[0-9]++))(?:\{LITERAL\})?+:"
_LINE = (
    rf'[ \t]*+(?:(?:{STAND_IN}(?=%))?+{_RESULT}(?:, *+{_RESULT})*+ *+= *+(?:"?+{DOTTED}|\r?$)'
    rf'|{DOTTED}(?:[ (<\[][^\n]*?)??(?:[ (\[,]{_VALUE}| @[\w"]| : [\w!(]| \{{[ \r]*+$)|"{DOTTED}"\(.*?\) *+[:({{<\[]'
    r"|(?:module|func)\b[^\n=]*?[{@]|\^\w++[(:]|[#!][\w.]++ = "
    rf"|(?:[#!]{DOTTED}|(?:tensor|memref|vector|complex|tuple|dense|array|affine_map|affine_set)(?=<))(?:<|\s*+\Z))"
)

# A line that starts with an op, a block, an alias, a type or an attribute.
starts_as_ir = regex(rf"(?m){_LINE}").match
has_ir = regex(rf"(?m)^{_LINE}").search
has_directive = regex(_DIRECTIVE).search
has_value = regex(_VALUE).search
is_python = regex(r"(?m)^[ \t]*+(?:import \w|from [\w.]++ import |(?:def|class) \w++[(:]|with .*:\r?$)").search
