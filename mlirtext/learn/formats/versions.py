"""Compares two versions of some dialects, and writes a migration or a report for each difference that text shows."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from ...dialects.declarations import Declaration, Definition, dialect_of
from ...dialects.reading import read_statement
from ...dialects.table import Table
from ...dialects.unread import Unread
from ...tuples import NamedTuple
from ..expressions import quoted
from ..writing import RuleText, joined_file, merged, slug
from .keys import for_attributes
from .pairing import Declared, likely_successors, old_names, renamed
from .pieces import Piece, Version, walk
from .reports import is_report, match_clause, report
from .settling import settled
from .writing import CannotMigrate, Migration, without_spaces

_MOST_FLAGS = 3


class Changes(NamedTuple):
    """`rules` is the text of a rule file. `guessed` are the renames that no more than a likeness speaks for."""

    rules: str
    migrations: int
    renames: int
    reports: int
    guessed: list[tuple[str, str]]


def learn_changes(old: Table, new: Table) -> Changes:
    ours, theirs = _declared(old), _declared(new)
    gone, added = (
        [ours[name] for name in ours if name not in theirs],
        [theirs[name] for name in theirs if name not in ours],
    )
    successors = renamed(gone, added)
    added = [each for each in added if each not in successors.values()]
    rules: list[tuple[str, RuleText]] = []
    for name, declared in ours.items():
        successor = theirs.get(name) or successors.get(name)
        if successor is None:
            likely = " or ".join(f"`{each}`" for each in likely_successors(declared, added))
            rules.append((name, report(name, "removed", "it is gone" + f"; it may now be {likely}" * bool(likely))))
        else:
            versions = Version(declared, old), Version(successor, new, old_names(declared, successor))
            rules += [(name, rule) for rule in (*_for_syntax(*versions), *for_attributes(*versions))]
    rules.sort(key=lambda each: is_report(each[1]))
    texts = merged(rules)
    renames = list(_renames({name: each.name for name, each in successors.items()}, list(ours), list(theirs)))
    reports = sum(map(is_report, texts))
    guessed = [
        (name, each.name) for name, each in successors.items() if name.partition(".")[2] != each.name.partition(".")[2]
    ]
    return Changes(
        joined_file(texts, renames) if texts or renames else "", len(texts) - reports, len(renames), reports, guessed
    )


def _declared(table: Table) -> dict[str, Declared]:
    statements = (read_statement(each.text, 0)[0] if isinstance(each, Unread) else each for each in table.statements)
    return {
        each.name: table.declaration(each.name) if isinstance(each, Declaration) else each
        for each in statements
        if isinstance(each, Declaration) or (isinstance(each, Definition) and each.keyword in ("type", "attribute"))
    }


def _renames(names: dict[str, str], old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    """One line serves for a dialect that has only changed its name."""
    moves = {(dialect_of(one), dialect_of(other)) for one, other in names.items()}
    whole = {
        source: target
        for source, target in sorted(moves)
        if not any(dialect_of(each) == source for each in new)
        if all(names.get(each) == each.replace(source, target, 1) for each in old if dialect_of(each) == source)
    }
    for source, target in whole.items():
        yield f"rename {source}.* -> {target}.*"
        yield from [f"rename #{source} -> #{target}"] * any(each.startswith(f"#{source}.") for each in old)
    yield from (f"rename {one} -> {other}" for one, other in names.items() if dialect_of(one) not in whole)


def _shown(version: Version) -> str:
    return " ".join(version.declared.syntax[0].split()) or "(empty)"


def _for_syntax(old: Version, new: Version) -> Iterator[RuleText]:
    name = old.declared.name
    if old.pieces is None or new.pieces is None:
        needs = [each for each, (_, part) in new.parts.items() if each not in old.parts and not part.arity]
        if needs:
            yield report(name, "changed", f"it now has `{needs[0]}`, and a C++ parser hides how that is written")
        elif bool(old.declared.syntax) != bool(new.declared.syntax) and (old.pieces or new.pieces or ())[1:]:
            which = "old" if old.pieces is None else "new"
            yield report(name, "changed", f"a C++ parser hides its {which} syntax, which may differ")
        return
    if old.pieces == new.pieces and old.parts == new.parts:
        return
    comment = (f"Before: {_shown(old)}", f"After:  {_shown(new)}")
    try:
        if isinstance(old.declared, Declaration):
            rules = list(_migrations(old, new, old.pieces, new.pieces, name))
        else:
            rules = list(_migrations(old, new, _named(name, old.pieces), _named(name, new.pieces), ""))
        rules += _for_clauses(old, new)
    except CannotMigrate as reason:
        rules = [_old_form_report(old, new, str(reason))]
    yield from (rule._replace(comment=comment * (index == 0)) for index, rule in enumerate(rules))


def _named(name: str, pieces: Sequence[Piece]) -> list[Piece]:
    """A type or an attribute is `!my.name<...>` if its syntax is in angle brackets, and otherwise `!my<name ...>`."""
    first = next((each for each in walk(pieces) if each.kind != "optional" and each.kind != "space"), None)
    if first is None or first.name == "<" or first.kind == "hidden":
        return [Piece("literal", name), *pieces]
    dialect, _, mnemonic = name.partition(".")
    return [*(Piece("literal", each) for each in (dialect, "<", mnemonic)), *pieces, Piece("literal", ">")]


def _old_form_report(old: Version, new: Version, reason: str) -> RuleText:
    """Where a pattern can tell the old form from the new, an op that has been mended is reported no more."""
    name = old.declared.name
    try:
        pattern, guards = settled(name, _own_pattern(old), _own_pattern(new), is_report=True)
    except CannotMigrate:
        pattern, guards = "", []
    return report(name, "changed", reason, pattern, guards)


def _own_pattern(version: Version) -> str:
    return Migration(version, version, version.pieces or (), version.pieces or (), {}).texts()[0]


def _flags(old: Version, new: Version, ours: Sequence[Piece], theirs: Sequence[Piece]) -> list[str]:
    groups = [{each.name: each for each in walk(side) if each.kind == "optional"} for side in (ours, theirs)]
    units = [name for name, (role, part) in old.parts.items() if part.kind == "unit" and role == "attribute"]
    flags = [name for name in units if groups[0].get(name) != groups[1].get(name)]
    if gone := next((name for name in flags if name not in new.parts), None):
        raise CannotMigrate(f"there is no `{gone}` any more")
    if len(flags) > _MOST_FLAGS:
        raise CannotMigrate(f"more than {_MOST_FLAGS} of its flags have changed")
    return flags


def _migrations(
    old: Version, new: Version, ours: Sequence[Piece], theirs: Sequence[Piece], name: str
) -> Iterator[RuleText]:
    """`name` is empty for a part: a type, an attribute, or a clause of an `oilist`."""
    if any(each.kind == "oilist" for each in ours):
        ours, theirs = (
            [each._replace(children=()) if each.kind == "oilist" else each for each in side] for side in (ours, theirs)
        )
    flags = _flags(old, new, ours, theirs)
    for choice in product((True, False), repeat=len(flags)):
        migration = Migration(old, new, ours, theirs, dict(zip(flags, choice, strict=True)))
        if without_spaces(migration.old_words) == without_spaces(migration.new_words) and not migration.guards:
            continue
        pattern, template = migration.texts()
        if not name:
            pattern, template = pattern.lstrip(), template.lstrip()
        lets = [f"let {each} = {code}" for each, code in migration.lets.items()]
        pattern, guards = settled(
            name, pattern, template, conditions=None if migration.guards else migration.conditions, lets=lets
        )
        clauses = [*guards, *(f"where {each}" for each in migration.guards), *lets]
        pattern, template = _plain(pattern, template, clauses)
        words = [old.declared.name, *(flag for flag, is_set in zip(flags, choice, strict=True) if is_set)]
        match = match_clause(name, pattern) if name else f"match part {{ {pattern} }}"
        if flags and name:
            clauses.insert(
                0, f"current {{ {name}{re.sub(r'(?<=[$%])[A-Za-z_][A-Za-z0-9_]*', '_', _own_pattern(new))} }}"
            )
        yield RuleText(slug(words), (), (match,), (*clauses, f"rewrite {{ {name}{template} }}"))


def _plain(pattern: str, template: str, clauses: Sequence[str]) -> tuple[str, str]:
    """The engine keeps a dictionary that stays before the types, and a hole that nothing reads needs no name."""
    if all(" {$attrs...} :" in each for each in (pattern, template)) and "attrs" not in "".join(clauses):
        pattern, template = (each.replace(" {$attrs...} :", " :") for each in (pattern, template))
    rest = " ".join([template, *clauses])
    return re.sub(
        r"(?<=\$)\w+", lambda found: found[0] if re.search(rf"\b{found[0]}\b", rest) else "_", pattern
    ), template


def _for_clauses(old: Version, new: Version) -> Iterator[RuleText]:
    name = old.declared.name
    ours, theirs = (
        {each.name: each for piece in side.pieces or () if piece.kind == "oilist" for each in piece.children}
        for side in (old, new)
    )
    in_op = f"only if op_name() == {quoted(name)}"
    for anchor, clause in ours.items():
        if clause.children == (theirs[anchor].children if anchor in theirs else None):
            continue
        keyword = clause.children[0].name
        try:
            if anchor not in theirs:
                raise CannotMigrate(f"its `{keyword}` clause is gone, or has moved")
            rules = list(_migrations(old, new, clause.children, theirs[anchor].children, ""))
        except CannotMigrate as reason:
            rules = [report(name, keyword, str(reason))._replace(matches=(f"match part {{ {keyword} }}",))]
        yield from (rule._replace(clauses=(in_op, *rule.clauses)) for rule in rules)
