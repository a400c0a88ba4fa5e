"""From records to the text of declarations, which `reading` reads back as the same records."""

import re
from collections.abc import Iterable, Iterator

from .declarations import TRAITS, Declaration, Definition, Part, TypeRule

_WIDTH = 120
_format_words = re.compile(r'(?:`[^`]*`|"[^"]*"|\S)+').findall


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'


def _part(part: Part) -> str:
    text = part.name + ("" if part.default and part.arity == "?" else part.arity)
    if part.arguments:
        text += f"({', '.join(map(_part, part.arguments))})"
    return text + f": {part.kind}" * bool(part.kind) + f" = {part.default}" * (part.default is not None)


def _type_rule(rule: TypeRule) -> str:
    return " = ".join([*rule.names, *[f"{rule.function}({', '.join(rule.arguments)})"] * bool(rule.function)])


def _filled(words: Iterable[str], width: int) -> list[str]:
    lines: list[str] = []
    for word in words:
        if lines and len(lines[-1]) + len(word) < width:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return lines


def _listing(keyword: str, members: list[str]) -> Iterator[str]:
    if members:
        words = [f"{keyword} {members[0]}", *members[1:]]
        yield "\n    ".join(_filled([word + "," for word in words[:-1]] + words[-1:], _WIDTH - 4))


def _syntax(text: str) -> str:
    return "syntax " + "\n    ".join(map(_quoted, _filled(_format_words(text), _WIDTH - 15) or [""]))


def _op_clauses(op: Declaration) -> Iterator[str]:
    for keyword in ("operands", "attributes", "results", "regions", "successors"):
        yield from _listing(keyword, [_part(part) for part in getattr(op, keyword)])
    yield from _listing("segments", list(op.segments))
    yield from map(_syntax, op.syntax)
    yield from (f"type {_type_rule(rule)}" for rule in op.types)
    if op.effects != ("none" if op.is_pure else "unknown"):
        yield f"effects {op.effects}"
    yield from (trait for trait in TRAITS if getattr(op, f"is_{trait}"))
    yield from (f"{each} {word}" for each in ("flow", "default_dialect", "short_for") if (word := getattr(op, each)))


def _definition_clauses(definition: Definition) -> Iterator[str]:
    yield from _listing("parameters", [_part(part) for part in definition.parameters])
    yield from map(_syntax, definition.syntax)
    cases = [f"{case if case.isidentifier() else _quoted(case)} = {number}" for case, number in definition.cases]
    yield from _listing("cases", cases)
    if definition.storage:
        yield f"storage {definition.storage}"
    if definition.separator:
        yield f"separator {_quoted(definition.separator)}"


def written(statement: Declaration | Definition) -> str:
    if isinstance(statement, Declaration):
        head, clauses = f"{'op' if statement.is_declared else 'extend op'} {statement.name}", _op_clauses(statement)
    elif statement.keyword == "dialect":
        return (
            f"// `check` reports any other op of this dialect. Delete this if it has more.\ndialect {statement.name}\n"
        )
    else:
        head, clauses = f"{statement.keyword} {statement.name}", _definition_clauses(statement)
    body = "".join(f"  {clause}\n" for clause in clauses)
    return f"{head} {{\n{body}}}\n" if body else f"{head} {{ }}\n"


def written_file(statements: Iterable[Declaration | Definition]) -> str:
    return "\n".join(map(written, statements))
