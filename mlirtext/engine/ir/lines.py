"""Line endings, indentation and the comments beside an op."""

from ...syntax.regex import regex

_indentation = regex(r"[ \t]*+").match
_trailing_comment = regex(r"[ \t]*+(?://[^\r\n]*+)?+(?=[\r\n]|\Z)").match


def newline_at(text: str, offset: int) -> str:
    """The line ending and the indentation that start another line like the one at `offset`."""
    start = text.rfind("\n", 0, offset) + 1
    ending = start - 1 if start else text.find("\n", offset)
    indentation = _indentation(text, start)
    return ("\r\n" if ending > 0 and text[ending - 1] == "\r" else "\n") + (indentation[0] if indentation else "")


def start_of_line(text: str, offset: int) -> int | None:
    """The start of the line, if only its indentation comes before `offset`."""
    while offset and text[offset - 1] in " \t":
        offset -= 1
    return offset if not offset or text[offset - 1] == "\n" else None


def line_end(text: str, offset: int) -> int | None:
    """The end of the line, if only a comment follows `offset` on it."""
    found = _trailing_comment(text, offset)
    return found.end() if found else None


def reindented(text: str, old: str, new: str) -> str:
    """`text` with lines that started like the newline `old` starting like `new`."""
    old, new = old.lstrip("\r"), new.lstrip("\r")
    if old == new:
        return text
    lines = text.split("\n")
    moved = (new[1:] + line.removeprefix(old[1:]) if line.strip() else line for line in lines[1:])
    return "\n".join([lines[0], *moved])


def may_speak_of_an_op(comments: str) -> bool:
    return "mlirtext:" in comments or "@+" in comments or "@below" in comments


def attached_comments_start(text: str, offset: int) -> int:
    """The start of the skip and `expected-` comments right above the op at `offset`, which stay right above it."""
    while True:
        line_start = start_of_line(text, offset)
        if not line_start:
            return offset
        above = text[text.rfind("\n", 0, line_start - 1) + 1 : line_start]
        comment = above.lstrip()
        if not comment.startswith("//") or not may_speak_of_an_op(comment):
            return offset
        offset = line_start - len(comment)
