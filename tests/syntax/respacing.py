"""Lays out MLIR text anew, at random, with the same tokens. Its lexer follows MLIR's, and shares nothing with ours."""

import re
from bisect import bisect_left

from mlirtext import parse

SUFFIX = r"(?:[0-9]+|[A-Za-z$._-][\w$.-]*)"
STRING = r'"(?:[^"\\\n]|\\.)*"'
SPACE = r"(?:[ \t\r\n\0]|//[^\r\n]*)*"
TOKEN = re.compile(
    rf"{SPACE}(\{{-#|#-\}}|[%^#!]{SUFFIX}|@?{STRING}|@?[A-Za-z_][\w$.]*|0x[0-9a-fA-F]+"
    r"|[0-9]+(?:\.[0-9]*(?:[eE][-+]?[0-9]+)?)?|->|\.\.\.|[^ \t\r\n\0]|\Z)",
    re.ASCII,
)
BRACKET = re.compile(rf"{STRING}|->|[<(\[{{>)\]}}]")
GAPS = ["", " ", "  ", "\t", "\n", "\n  ", "\n        ", "\r\n", "\n\n", " // note\n", '//%no = a.b "{(<\n  ', " //\r"]


def tokens(text):
    """Each token's span. MLIR takes a dialect's `#name<...>` or `!name<...>` whole, so that is one token."""
    spans, position = [], 0
    while (found := TOKEN.match(text, position))[1]:
        start, position = found.span(1)
        if text[start] in "#!" and text.startswith("<", position):
            depth = 0
            for bracket in BRACKET.finditer(text, position):
                depth += (bracket[0] in "<([{") - (bracket[0] in ">)]}")
                if not depth:
                    position = bracket.end()
                    break
        spans.append((start, position))
    return spans


def respaced(text, random, share, gaps=GAPS):
    """`text` with that share of the gaps between its tokens changed."""
    pieces, previous, end = [], "", 0
    for start, next_end in tokens(text):
        token, gap = text[start:next_end], text[end:start]
        if previous and random.random() < share:
            gap = random.choice(gaps)
            pair = previous + gap + token
            if [pair[a:b] for a, b in tokens(pair)] != [previous, token] or pair.endswith(("{-", "#-")):
                gap = " " + gap
        pieces += [gap, token]
        previous, end = token, next_end
    return "".join(pieces) + "\n"


def reading(text):
    """All that the parser makes of a text, with the numbers of tokens for offsets."""
    (chunk,) = parse(text).chunks
    if chunk.error:
        return [f"{chunk.error.message}: {text[max(0, chunk.error.offset - 60) : chunk.error.offset + 60]!r}"]
    starts = [start for start, _ in tokens(text)]

    def at(*offsets):
        return [bisect_left(starts, offset) for offset in offsets]

    found = [(alias.name, at(alias.start, alias.end)) for alias in chunk.alias_definitions]
    for op in chunk.ops:
        regions = [
            (at(region.start, region.end), [(block.label, len(block.arguments)) for block in region.blocks])
            for region in op.regions
        ]
        operands = [use.value and (*at(use.offset, use.value.offset), use.value.index) for use in op.operands]
        found.append((op.name, at(op.start, op.end), len(op.results), regions, operands))
    return found
