"""Finds the tokens that a pattern and a template have in common, so that the source's spacing can stay."""

from ....tuples import NamedTuple


class Token(NamedTuple):
    """`kind` is "name" for an op's name, "value", "hole", "dictionary", "properties", "region", or "word"."""

    kind: str
    text: str = ""


def _weight(left: Token, right: Token) -> int:
    if left.kind != right.kind:
        return 0
    if left.kind == "name":
        return 100
    if left.kind in ("dictionary", "properties", "region"):
        return 6 if left.text == right.text else 3
    if left.kind == "value":
        return 4 if left.text == right.text else 3
    if left.text != right.text or left.text == "_":
        return 0
    return 4 if left.kind == "hole" else 1 if left.text == "," else 2


def align(template: list[Token], pattern: list[Token]) -> list[int | None]:
    """For each of the template's tokens, the index of the pattern's: their heaviest common subsequence."""
    best = [[0] * (len(pattern) + 1) for _ in range(len(template) + 1)]
    for row in reversed(range(len(template))):
        for column in reversed(range(len(pattern))):
            weight = _weight(template[row], pattern[column])
            paired = weight + best[row + 1][column + 1] if weight else 0
            best[row][column] = max(paired, best[row + 1][column], best[row][column + 1])
    aligned: list[int | None] = [None] * len(template)
    row = column = 0
    while row < len(template) and column < len(pattern):
        weight = _weight(template[row], pattern[column])
        if weight and best[row][column] == weight + best[row + 1][column + 1]:
            aligned[row] = column
            row, column = row + 1, column + 1
        elif best[row + 1][column] >= best[row][column + 1]:
            row += 1
        else:
            column += 1
    return aligned
