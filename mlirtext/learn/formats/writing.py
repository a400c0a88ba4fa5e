"""Writes the pattern for an old format and the template for the new one."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...dialects.declarations import Part
from ..expressions import quoted
from ..writing import free_name
from .attributes import Spelling, converted, spelling
from .pieces import Piece, Version, names_in, walk

_TYPE_FUNCTIONS = {
    "": "{}",
    "element": "element_type({})",
    "i1_like": 'with_element_type({}, "i1")',
    "tensor_like": "tensor_like({})",
}

_is_a_hole = re.compile(r"\$(\w+)(\.\.\.)?").fullmatch


class CannotMigrate(Exception):
    """Its message says why, and is reported for each op."""


class Migration:
    """The rule for one op, type, attribute or clause.

    A flag is a unit attribute that moves or is spelt anew. No hole can hold one, so there is a rule for each set of
    them: this one is for the ops that have the `flags` that are true, and not the others.
    """

    def __init__(
        self, old: Version, new: Version, ours: Sequence[Piece], theirs: Sequence[Piece], flags: dict[str, bool]
    ) -> None:
        self.old, self.new, self.flags = old, new, flags
        self.guards: list[str] = []
        self.lets: dict[str, str] = {}
        # For each optional piece that is edited, the test that an op has it. One without any may need no change.
        self.conditions: list[str] = []
        self._ours = {(each.kind, each.name): each for each in walk(ours)}
        self._theirs = {(each.kind, each.name): each for each in walk(theirs)}
        self._optional = {name for each in walk(ours) if each.kind == "optional" for name in names_in(each.children)}
        self._dictionaries = [each.name for each in ours if each.kind == "dictionary"]
        self.old_words = list(self._pattern(ours))
        self.new_words = list(self._template(theirs, ours))

    def _hole(self, piece: Piece, version: Version) -> str:
        name, arity = hole_name(piece.name), version.part(piece.name).arity
        if piece.kind == "type":
            name = f"{piece.name}_type{'s' * (arity == '...')}"
        elif piece.kind == "results":
            return f"${piece.name}_types"
        elif piece.kind in ("hidden", "oilist"):
            return f"${hole_name(names_in(piece.children)[0] or piece.name or 'clauses')}_text..."
        return f"{'%' if piece.kind == 'operand' else '$'}{name}{'...' * (arity == '...')}"

    def _spelling(self, name: str, version: Version) -> Spelling:
        piece = (self._ours if version is self.old else self._theirs).get(("attribute", name))
        return spelling(version.part(name), version.table, is_in_full=piece is None or piece.is_qualified)

    def _is_respelt(self, name: str) -> bool:
        return name in self.new.parts and not self._spelling(name, self.old).is_like(self._spelling(name, self.new))

    def _old_value(self, name: str) -> str:
        if not self._is_respelt(name):
            return "$" + hole_name(name) + "..." * (self.old.part(name).arity == "...")
        return self._spelling(name, self.old).with_hole(hole_name(name), is_pattern=True)

    def _new_value(self, name: str) -> str:
        if not self._is_respelt(name):
            return self._old_value(name)
        hole, spelt = hole_name(name), self._spelling(name, self.new)
        code = converted(hole, self._spelling(name, self.old), spelt)
        if code is None:
            raise CannotMigrate(f"`{name}` is now spelt in another way")
        if code != hole:
            self.lets[hole + "_new"] = f"{code} if {hole} != none else none" if self.old.part(name).arity else code
        return spelt.with_hole(hole + "_new" * (code != hole), is_pattern=False)

    def _moved(self, source: dict[tuple[str, str], Piece], target: dict[tuple[str, str], Piece]) -> list[str]:
        """The attributes of both versions that are in the syntax `source`, and not in `target`."""
        shared = self.old.parts.keys() & self.new.parts.keys()
        return [name for kind, name in source if kind == "attribute" and name in shared and (kind, name) not in target]

    def _pattern(self, pieces: Sequence[Piece]) -> Iterator[str]:
        for piece in pieces:
            name = piece.name
            if piece.kind in ("literal", "space"):
                yield _word(piece)
            elif piece.kind == "dictionary":
                is_first = name == min(self._dictionaries, key=lambda each: each != "prop-dict")
                yield _dictionary(name, self._entries(self._moved(self._theirs, self._ours) * is_first, is_old=True))
            elif piece.kind == "optional" and name in self.flags:
                yield from self._pattern(piece.children) if self.flags[name] else ()
            elif piece.kind == "optional":
                if name not in self.new.parts:
                    self.guards.append(f"not ({self._is_there(name)}) else {quoted(f'there is no `{name}` any more')}")
                yield _optional(self._pattern(piece.children))
            elif piece.kind == "attribute" and self.old.part(name).kind == "unit":
                continue
            else:
                if piece.kind in ("operand", "attribute", "region", "successor") and name in self.old.parts:
                    if name not in self.new.parts and name not in self._optional:
                        raise CannotMigrate(f"there is no `{name}` any more")
                elif piece.kind == "hidden" and self._theirs.get(piece[:2]) != piece and name not in self._optional:
                    raise CannotMigrate(_hidden_by(piece))
                yield self._old_value(name) if piece.kind == "attribute" else self._hole(piece, self.old)

    def _is_there(self, name: str) -> str:
        """The test that an op has an optional part. An attribute may be `0`, which is false."""
        hidden = (each for each in self._ours.values() if each.kind == "hidden" and name in names_in([each]))
        written = (each for key, each in self._ours.items() if key[1] == name and key[0] != "optional")
        piece = next(hidden, None) or next(written, Piece("attribute", name))
        hole = self._old_value(name) if piece.kind == "attribute" else self._hole(piece, self.old)
        if piece.kind == "attribute" and "..." not in hole:
            return f"{hole_name(name)} != none"
        return hole_name(name) if piece.kind == "attribute" else hole.strip("$%.")

    def _entries(self, names: Sequence[str], *, is_old: bool) -> Iterator[str]:
        for name in names:
            key = (self.old if is_old else self.new).part(name).name
            if name in self.flags:
                yield from [key] * self.flags[name]
                continue
            entry = f"{key} = {self._old_value(name) if is_old else self._new_value(name)}"
            is_optional = bool(self.old.part(name).arity) if is_old else name in self._optional
            self.conditions += [self._is_there(name)] * is_optional
            yield f"$( {entry} )?" if is_optional else entry

    def _template(self, pieces: Sequence[Piece], ours: Sequence[Piece], *, is_optional: bool = False) -> Iterator[str]:
        for piece in pieces:
            name = piece.name
            if piece.kind in ("literal", "space"):
                yield _word(piece)
            elif piece.kind == "dictionary":
                is_last = name != "prop-dict"
                if is_last or name in self._dictionaries:
                    yield _dictionary(
                        name, self._entries(self._moved(self._ours, self._theirs) * is_last, is_old=False)
                    )
            elif piece.kind == "optional":
                yield from self._group(piece, ours)
            elif piece.kind == "oilist":
                yield from self._oilist(piece, ours)
            elif piece.kind == "type":
                yield self._type(piece)
            elif piece.kind == "attribute":
                yield from self._attribute(name, is_optional=is_optional)
            elif self._ours.get(piece[:2], ())[:3] != piece[:3]:
                raise CannotMigrate(_hidden_by(piece) if piece.kind == "hidden" else _not_given(f"`{name}`"))
            else:
                if name in self._optional and not is_optional and not self.new.part(name).arity:
                    self.guards.append(f"{self._is_there(name)} else {quoted(_not_given(f'`{name}`'))}")
                yield self._hole(piece, self.old)

    def _group(self, group: Piece, ours: Sequence[Piece]) -> Iterator[str]:
        name = group.name
        if name in self.flags:
            yield from self._template(group.children, ours) if self.flags[name] else ()
        elif name in self.old.parts:
            is_optional = name in self._optional or bool(self.old.part(name).arity)
            inner = list(self._template(group.children, ours, is_optional=is_optional))
            if is_optional and self._ours.get(group[:2]) != group and self.old.part(name).kind != "unit":
                self.conditions.append(self._is_there(name))
            yield from [_optional(inner)] if is_optional else inner

    def _oilist(self, oilist: Piece, ours: Sequence[Piece]) -> Iterator[str]:
        """Its clauses may come in any order, and so keep the one that they had."""
        if kept := next((each for each in ours if each.kind == "oilist"), None):
            yield self._hole(kept, self.old)
            return
        order = names_in(ours)
        for clause in sorted(oilist.children, key=lambda each: [*order, each.name].index(each.name)):
            yield from self._group(clause, ours)

    def _attribute(self, name: str, *, is_optional: bool) -> Iterator[str]:
        part = self.new.part(name)
        if part.kind == "unit":
            return
        default = (self.old.part(name) if name in self.old.parts else part).default
        if name not in self.old.parts:
            if default in (None, "?") or self._spelling(name, self.new).text != "HOLE":
                raise CannotMigrate(_not_given(f"`{name}`"))
            yield str(default)
            return
        if (
            self.old.part(name).arity == "?"
            and not is_optional
            and (("attribute", name) not in self._ours or name in self._optional)
        ):
            if (
                default in (None, "?")
                or self._spelling(name, self.new).text != "HOLE"
                or self._new_value(name) != "$" + hole_name(name)
            ):
                self.guards.append(f"{self._is_there(name)} else {quoted(_not_given(f'`{name}`'))}")
            else:
                self.lets[name + "_new"] = f"{hole_name(name)} if {self._is_there(name)} else {quoted(str(default))}"
                yield f"${name}_new"
                return
        yield self._new_value(name)

    def _type(self, piece: Piece) -> str:
        name, part = (
            piece.name,
            self.old.part(piece.name) if piece.name in self.old.parts else self.new.part(piece.name),
        )
        if written := self._ours.get(piece[:2]):
            hole = self._hole(piece, self.old)
            if (
                piece.is_qualified
                and not written.is_qualified
                and part.kind.endswith("<..>")
                and part.kind[0] == "!"
                and not part.arity
            ):
                # Only `qualified` needs the name of a type that the declaration fixes.
                self.lets[hole[1:] + "_new"] = (
                    f'"{part.kind[:-4]}${{{hole[1:]}}}" if starts_with({hole[1:]}, "<") else {hole[1:]}'
                )
                return hole + "_new"
            return hole
        sources = [each for version in (self.old, self.new) for each in version.same_types(name)]
        sources += [
            (function, far) for function, near in sources for same, far in self.old.same_types(near) if not same
        ]
        for function, source in sources:
            if ("type", source) in self._ours and function in _TYPE_FUNCTIONS and not self.old.part(source).arity:
                return self._one_for_each(piece, part, _TYPE_FUNCTIONS[function].format(f"{source}_type"))
        if part.kind and not part.kind.endswith("<..>") and name in self.old.parts:
            return self._one_for_each(piece, part, quoted(part.kind))
        raise CannotMigrate(_not_given(f"the type of `{name}`"))

    def _one_for_each(self, piece: Piece, part: Part, code: str) -> str:
        if not part.arity and (code.isidentifier() or code[0] == '"'):
            return "$" + code if code.isidentifier() else code[1:-1]
        if part.arity and ("operand", piece.name) not in self._ours:
            raise CannotMigrate(_not_given(f"the number of `{piece.name}`"))
        hole, values = self._hole(piece, self.new), hole_name(piece.name)
        forms = {"": code, "?": f"{code} if {values} else none", "...": f"[{code} for each in {values}]"}
        self.lets[hole.strip("$.")] = forms[part.arity]
        return hole

    def texts(self) -> tuple[str, str]:
        """The pattern and the template. Two `$` holes cannot touch, so those that stay together become one."""
        old, new = ([each for each in words if each] for words in (self.old_words, self.new_words))
        index = 1
        while index < len(old):
            pair = old[index - 1 : index + 1]
            place = next((i for i in range(len(new)) if new[i : i + 2] == pair), None)
            if place is not None and all(map(_is_a_hole, pair)):
                merged = pair[0].rstrip(".") + "..." * ("..." in "".join(pair))
                old[index - 1 : index + 1] = new[place : place + 2] = [merged]
            else:
                index += 1
        return joined(old, is_after_name=True), joined(new, is_after_name=True)


def hole_name(part: str) -> str:
    return f"the_{part}" if part in ("attrs", "properties") else free_name(part)


def _not_given(what: str) -> str:
    return f"the new syntax has {what}, which the old text does not give"


def _hidden_by(piece: Piece) -> str:
    what = "a list or a choice in its syntax" if piece.name in ("each", "choice") else f"the C++ of `{piece.name}`"
    return f"{what} hides what its text must become"


def _word(piece: Piece) -> str:
    """A space is a word that says whether the next one has a space before it."""
    return piece.name if piece.kind == "literal" else _SPACE if piece.name else _NO_SPACE


_SPACE, _NO_SPACE = "\1", "\2"


def without_spaces(words: Sequence[str]) -> list[str]:
    return ["".join(each.split()) for each in words if each not in (_SPACE, _NO_SPACE)]


def _optional(words: Iterable[str]) -> str:
    text = joined(words)
    return f"$({text})?" if text.startswith(tuple(",([<")) else f"$( {text} )?"


def _dictionary(directive: str, entries: Iterator[str]) -> str:
    braces = "{" + ", ".join([*entries, "$properties..." if directive == "prop-dict" else "$attrs..."]) + "}"
    return f"<{braces}>" if directive == "prop-dict" else "attributes " * directive.endswith("keyword") + braces


def joined(words: Iterable[str], *, is_after_name: bool = False) -> str:
    """With the spaces that MLIR prints."""
    text, asked, previous = "", "" if is_after_name else _NO_SPACE, "name"
    for word in words:
        if word in (_SPACE, _NO_SPACE):
            asked = word if text or is_after_name else asked
            continue
        start = word[2] if word.startswith("$(") else word
        is_after_sign = not (previous[-1].isalnum() or previous[-1] in "._?}") or previous in (")", "]", ">")
        is_tight = previous in tuple("([<") or start in tuple(")]>,") or (start in tuple("([<") and not is_after_sign)
        is_glued = previous[-1].isalnum() and (word[0].isalnum() or _is_a_hole(word))
        text += " " * bool(asked == _SPACE or is_glued or not (is_tight or asked)) + word
        asked, previous = "", word
    return text
