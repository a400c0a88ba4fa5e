"""Forms: patterns for an op's text after its name, which capture the types that are written there.

A form is words with spaces between them:

    %   %*                      a value; any number of values, with commas
    $name   $name*              a type; any number of types, with commas. `_` and `_*` capture nothing
    $name()                     the results of a function type: one type, or any number in parentheses
    $name[..]                   a list in square brackets, such as a position
    (..) [..] <..> {..}         a group, whatever is in it. A region counts as `{..}`. With a `?` it may be absent
    ( words )                   parentheses with these words in them
    [ words ]   [ one | other ] what may be absent; a choice
    ...                         anything, or nothing

Any other word stands for itself. Text may fit a form in several ways, and all of them are found.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..syntax.regex import regex
from ..syntax.tokens import Item, end_of, inside, is_group

is_scalar = regex(r"index|none|[su]?i[0-9]++|(?:b|t)?f[0-9]++(?:E\w++)?").fullmatch
_WITH_PARAMETERS = ("tensor", "memref", "vector", "complex", "tuple")
_GROUPS = ("(..)", "[..]", "<..>", "{..}")


class Choice(NamedTuple):
    branches: list["Form"]


class Parentheses(NamedTuple):
    content: "Form"


Form = list[str | Choice | Parentheses]
# Each type that was captured, in order, after the word that captured it: `(("$lhs", "f32"),)`.
Captures = tuple[tuple[str, str], ...]
# One way to read the text so far: the index of the next item, and what has been captured.
_Reading = tuple[int, Captures]


def parse_form(text: str) -> Form:
    return _branches(iter(text.split()))[0]


def _branches(words: Iterator[str]) -> list[Form]:
    """The forms between `|`, up to a closing bracket."""
    branches: list[Form] = [[]]
    for word in words:
        if word in ("]", ")"):
            break
        if word == "|":
            branches.append([])
        elif word == "(":
            branches[-1].append(Parentheses(_branches(words)[0]))
        elif word == "[":
            inner = _branches(words)
            branches[-1].append(Choice(inner if len(inner) > 1 else [*inner, []]))
        elif word.endswith("()"):
            branches[-1].append(Choice([[Parentheses([word[:-2] + "*"])], [word[:-2]]]))
        elif word[:-1] in _GROUPS:
            branches[-1].append(Choice([[word[:-1]], []]))
        else:
            branches[-1].append(word)
    return branches


def readings(form: Form, code: str, sequence: list[Item]) -> set[Captures]:
    """What is captured, for each way in which all of `sequence`, items of `code`, fits `form`."""
    return {captures for index, captures in _advance(form, code, sequence, {(0, ())}) if index == len(sequence)}


def _advance(form: Form, code: str, sequence: list[Item], current: set[_Reading]) -> set[_Reading]:
    for element in form:
        if not current:
            break
        if isinstance(element, Choice):
            current = {each for branch in element.branches for each in _advance(branch, code, sequence, current)}
        elif isinstance(element, Parentheses):
            current = {
                (index + 1, captures + inner)
                for index, captures in current
                if index < len(sequence) and is_group(sequence[index][0], "(")
                for inner in readings(element.content, code, inside(sequence[index]))
            }
        elif element == "...":
            earliest = {captures: index for index, captures in sorted(current, reverse=True)}
            current = {(end, each) for each, index in earliest.items() for end in range(index, len(sequence) + 1)}
        elif element[-1] == "*" and element != "*":
            current = current | _lists(element[:-1], code, sequence, current)
        else:
            current = {after for reading in current if (after := _step(element, code, sequence, *reading))}
    return current


def _lists(word: str, code: str, sequence: list[Item], current: set[_Reading]) -> set[_Reading]:
    """The readings after one or more of `word`. As in MLIR's parser, a list goes on as long as it can."""
    found = set()
    for start, captures in current:
        # `captures` is joined only at the end, or a long list would take quadratic time.
        end, listed = start, list[tuple[str, str]]()
        after = _step(word, code, sequence, start, ())
        while after:
            end = after[0]
            listed += after[1]
            after = _step(",", code, sequence, end, ()) and _step(word, code, sequence, end + 1, ())
        found.add((end, captures + tuple(listed)))
    return found


def _step(word: str, code: str, sequence: list[Item], index: int, captures: Captures) -> _Reading | None:
    if index == len(sequence):
        return None
    spelling, start = sequence[index]
    if word == "_" and is_group(spelling, "<"):
        # Where a format fixes the kind of type, its name may be left out: `<4xf32>`.
        return index + 1, captures
    if word[0] == "$" and word.endswith("[..]"):
        return (index + 1, (*captures, (word[:-4], spelling))) if is_group(spelling, "[") else None
    if word == "_" or word[0] == "$":
        end = _end_of_type(sequence, index)
        if end and word != "_":
            captures += ((word, code[start : end_of(sequence[end - 1])]),)
        return (end, captures) if end else None
    if word in _GROUPS:
        return (index + 1, captures) if is_group(spelling, word[0]) else None
    return (index + 1, captures) if word == (spelling[0] if word == "%" else spelling) else None


def _end_of_type(sequence: list[Item], index: int) -> int | None:
    """The index after the type that starts at `index`, if one does."""
    spelling = sequence[index][0]
    following, offset = sequence[index + 1] if index + 1 < len(sequence) else ("", 0)
    if spelling in _WITH_PARAMETERS:
        return index + 2 if is_group(following, "<") else None
    if spelling[0] == "!":
        return index + 2 if is_group(following, "<") and offset == end_of(sequence[index]) else index + 1
    if is_group(spelling, "(") and following == "->" and index + 2 < len(sequence):
        return index + 3 if is_group(sequence[index + 2][0], "(") else _end_of_type(sequence, index + 2)
    return index + 1 if is_scalar(spelling) else None
