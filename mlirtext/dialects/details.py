"""An op's text with a number in the place of each shape, list of numbers, dictionary, symbol and constant.

Ops that differ only in these, and in the names of values, share the work of finding their types.
"""

from ..syntax.fields import REGION
from ..syntax.lexicon import COMMENT, STRING, VALUE, WORD
from ..syntax.regex import regex

_split = regex(
    rf"({VALUE}|{STRING}|{COMMENT}|@{WORD}|<[0-9?][0-9?x]*x|dense<[^<>\"/]*+>"
    rf"|\[(?!\s*+\])(?:[0-9, ?-]++|\[[0-9, ]*+\])*+\]"
    rf'|\{{(?=\s*+[\w.]++\s*+=)(?:[^{{}}"/%{REGION}]++|{STRING})*+\}}| [0-9-][\w.+-]*+(?= :))'
).split
_STAND_INS = {
    "<": "<777%dx", "[": "[777%d]", "{": "{_777%d}", "@": "@_777%d", "d": "dense<777%d>", " ": " 777%d", '"': '"777%d"',
}  # fmt: skip
_split_stand_ins = regex(r'(?:dense<|[<\[ "]|[{@]_)777([0-9]++)[x\]}>"]?+').split
# A shorter string may be an op's name, or the case of an enum.
_LONGEST_WORD = 100


def without_details(text: str) -> tuple[str, list[str]]:
    """The text with stand-ins, and what they stand for."""
    parts = _split(text)
    details = parts[1::2]
    if "777" in text:
        # It could be taken for a stand-in.
        return text, []
    for number, detail in enumerate(details):
        first = detail[0]
        if first in "%/":
            parts[2 * number + 1] = "%v" * (first == "%")
        elif first != '"' or len(detail) > _LONGEST_WORD:
            parts[2 * number + 1] = _STAND_INS[first] % number
    return "".join(parts), details


def with_details(text: str, details: list[str]) -> str:
    if not details or "777" not in text:
        return text
    pieces = _split_stand_ins(text)
    pieces[1::2] = [details[int(number)] for number in pieces[1::2]]
    return "".join(pieces)
