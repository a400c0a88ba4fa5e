"""An op's `assemblyFormat` as a form: the pattern that `mlirtext/dialects/forms.py` describes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_tokens = re.compile(r"`[^`]*`|\$\w+|[\w-]+|\S").findall
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_DICTIONARIES = {"attr-dict": "{..}?", "prop-dict": "<..>?", "attr-dict-with-keyword": "[ attributes {..} ]"}
ANYTHING = "..."
ALL_RESULTS = "all_results"


class Variable(NamedTuple):
    """`kind` is "operand", "result" or "region". `is_list` is for one that is variadic or optional."""

    kind: str
    is_list: bool


class TypeOf(NamedTuple):
    """Where the types of a variable are written. `suffix` is "", "*" or "()", as in a form."""

    name: str
    suffix: str


class Brackets(NamedTuple):
    opener: str
    content: list["Element"]


class Choice(NamedTuple):
    """An optional group, or one with an `else`."""

    branches: list[list["Element"]]


Element = str | TypeOf | Brackets | Choice


class Unbalanced(Exception):
    """A bracket opens and closes in different groups of the format, which no form can say."""


def read_format(text: str, variables: dict[str, Variable]) -> list[Element]:
    return _sequence(_nest(iter(_tokens(text))), variables)


def _nest(tokens: Iterator[str]) -> list:
    """The tokens, with a list for what stands in each pair of the format's own parentheses."""
    found: list = []
    for token in tokens:
        if token == ")":
            break
        found.append(_nest(tokens) if token == "(" else token)
    return found


def _sequence(tokens: list, variables: dict[str, Variable]) -> list[Element]:
    rest = [token for token in tokens if token != "^"]
    stack = [Brackets("", [])]
    while rest:
        token = rest.pop(0)
        literal = token[1:-1] if token[0] == "`" else None
        if literal in _CLOSERS:
            stack.append(Brackets(literal, []))
        elif literal in _CLOSERS.values():
            closed = stack.pop()
            if _CLOSERS.get(closed.opener) != literal:
                raise Unbalanced
            stack[-1].content.append(closed)
        elif literal is not None:
            # In a form, `|` parts the branches of a choice.
            stack[-1].content.extend([] if literal in ("", " ", r"\n") else [literal.replace("|", ANYTHING)])
        else:
            stack[-1].content.extend(_directive(token, rest, variables))
    if len(stack) > 1:
        raise Unbalanced
    return stack[0].content


def _directive(token: str | list, rest: list, variables: dict[str, Variable]) -> list[Element]:
    """What `token` stands for. Its arguments are taken from `rest`."""
    if isinstance(token, list):
        branches = [token]
        if rest.pop(0) == ":":
            branches.append(rest.pop(0))
            rest.pop(0)
        return [Choice([_sequence(branch, variables) for branch in branches])]
    if token in _DICTIONARIES:
        return [_DICTIONARIES[token]]
    if token == "qualified":
        return _sequence(rest.pop(0), variables)
    if token == "type":
        name = _name(rest.pop(0)[0])
        return [TypeOf(name, "*" if name not in variables or variables[name].is_list else "")]
    if token == "functional-type":
        inputs, _, results = (_name(word) for word in rest.pop(0) if word != "^")
        return [Brackets("(", [TypeOf(inputs, "*")]), "->", TypeOf(results, "()")]
    if token in ("custom", "oilist"):
        while not isinstance(rest.pop(0), list):
            pass
    elif token == "operands":
        return ["%*"]
    elif variable := variables.get(_name(token)):
        if variable.kind == "operand":
            return ["%*" if variable.is_list else "%"]
        return [ANYTHING if variable.is_list else "{..}"]
    # An attribute, a successor and what C++ parses may be spelled in any way.
    return [ANYTHING]


def _name(reference: str) -> str:
    """`$results` is a variable, and may be an operand. Without the `$` it means all of the op's results."""
    return reference[1:] if reference[0] == "$" else f"all_{reference}"


def written_types(elements: list[Element]) -> Iterator[str]:
    """The variables whose types a form can capture."""
    for element in elements:
        if isinstance(element, TypeOf):
            yield element.name
        elif isinstance(element, Choice):
            for branch in element.branches:
                yield from written_types(branch)
        elif isinstance(element, Brackets) and element.opener == "(":
            yield from written_types(element.content)


def spell(elements: list[Element], captured: set[str]) -> str:
    words: list[str] = []
    for element in elements:
        word = _spell_one(element, captured)
        # Beside `...`, whatever is optional and captures nothing says nothing.
        while word == ANYTHING and words and _is_skippable(words[-1]):
            words.pop()
        if words[-1:] != [ANYTHING] or not _is_skippable(word):
            words.append(word)
    return " ".join(words)


def _is_skippable(word: str) -> bool:
    return "$" not in word and (word in (ANYTHING, "%*", "{..}?", "<..>?") or word.startswith("[ "))


def _spell_one(element: Element, captured: set[str]) -> str:
    if isinstance(element, str):
        return element
    if isinstance(element, TypeOf):
        return (f"${element.name}" if element.name in captured else "_") + element.suffix
    if isinstance(element, Choice):
        branches = [spell(branch, captured) for branch in element.branches]
        return ANYTHING if branches == [ANYTHING] else f"[ {' | '.join(branches)} ]"
    if captured.intersection(written_types([element])):
        return f"( {spell(element.content, captured)} )"
    return f"{element.opener}..{_CLOSERS[element.opener]}"
