"""Removes comments, so that FileCheck cannot match its own directives."""

import re

from .document import chunk_spans, is_on_purpose
from .lexicon import STRING
from .regex import regex
from .skeleton import read_chunk
from .tree import unmasked

_comment = regex(rf"(?m)({STRING}|\A// -----[^\n]*+)|^[ \t]*+//[^\n]*+\n?+|(?<![ \t])[ \t]*+//[^\r\n]*+")


def _kept(found: re.Match[str]) -> str:
    return found[1] or ""


def strip_comments(text: str, *, spare_unreadable: bool) -> str:
    """`text` without comments and the lines that held nothing else. Chunk markers stay."""
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    pieces = [mark]
    for start, end in chunk_spans(text := text.removeprefix(mark)):
        chunk = read_chunk(text[start:end], 0, end - start)
        if spare_unreadable and chunk.error and not is_on_purpose(chunk.error, text, start, end):
            pieces.append(chunk.text)
        else:
            stripped = _comment.sub(_kept, chunk.code)
            pieces.append(unmasked(stripped) if chunk.slashes else stripped)
    return "".join(pieces)
