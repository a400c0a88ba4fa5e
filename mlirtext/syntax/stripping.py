"""Removes comments, so that FileCheck cannot match its own directives."""

import re

from .document import is_on_purpose
from .lexicon import STRING
from .regex import regex
from .skeleton import read_chunk
from .splitting import MARKER, OtherText, chunk_spans
from .tree import unmasked

_comment = regex(rf"(?m)({STRING})|^[ \t]*+//[^\n]*+\n?+|(?<![ \t])[ \t]*+//[^\r\n]*+")
_marker = regex(r"//[^\n]*+\n?+").match


def _kept(found: re.Match[str]) -> str:
    return found[1] or ""


def strip_comments(text: str, *, spare_unreadable: bool) -> str:
    """`text` without comments and the lines that held nothing else. Chunk markers stay."""
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    pieces = [mark]
    for span in chunk_spans(text := text.removeprefix(mark)):
        start, end = span
        chunk = read_chunk(text[start:end], 0, end - start)
        is_spared = spare_unreadable and chunk.error and not is_on_purpose(chunk.error, text, start, end)
        if is_spared or isinstance(span, OtherText):
            pieces.append(chunk.text)
        else:
            marker = _marker(chunk.code) if start or text.startswith((MARKER + "\n", MARKER + "\r")) else None
            stripped = _comment.sub(_kept, chunk.code[marker.end() if marker else 0 :])
            pieces += [marker[0] if marker else "", unmasked(stripped) if chunk.slashes else stripped]
    return "".join(pieces)
