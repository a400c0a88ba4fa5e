"""Writes the patterns that an alignment gives. What it keeps has its old spelling, and the rest is as in the output."""

from collections.abc import Sequence
from itertools import groupby

from ..syntax.patterns import USE, Variables, escaped
from ..syntax.regex import regex
from .alignment import BREAK, KEEP, NAME, Atom, Edit
from .matching import as_dictionary
from .spelling import ANY_NAME, Special, definition_of, joined, made_up_names, tokens, variable_for

# A value that no variable holds yet: the offset of its definition, `!` if it must not become a wildcard, its name, and
# its spelling for want of a variable.
uncaptured = regex(r"\0(\d++)(!?+)\x01([^\x01]*+)\x01([^\0]*+)\0")
_rest_of_word = regex(r"(?:\.?+\w++)*+(?:<[^<>%#]*+>)?+").match
_through_a_word = regex(r"[^\w%]*+[%]?+[\w.]++").match


def without_marks(pattern: str) -> str:
    return uncaptured.sub(r"\4", pattern) if "\0" in pattern else pattern


class Speller:
    """Spells stretches of the output. `variables` takes in those that are defined on the way.

    A tight spelling has no `.*` in a name's place, for when that would run on past the name.
    """

    def __init__(self, output: str, variables: Variables, *, is_tight: bool = False) -> None:
        self.output, self.variables, self.is_tight = output, as_dictionary(variables), is_tight

    def stretch(self, start: int, end: int, removed: Sequence[Atom] = (), *, is_exact: bool = False) -> list[str]:
        """The definitions among the `removed` atoms pass to its values. If `is_exact`, no value becomes a wildcard."""
        output = self.output
        defining = [atom for atom in removed if atom.defines]
        named = [atom.defines for atom in defining if atom.text.strip() or (atom.piece and atom.piece.text[0] == "%")]
        if defining and not named and (text := output[start:end].strip()):
            self.variables[defining[0].defines] = (text, end - len(text))
            return [output[start : end - len(text)], Special(f"[[{defining[0].defines}:{escaped(text)}]]")]
        literal = {atom.text.lstrip()[0] for atom in removed if not atom.piece and atom.text.strip()[1:]}
        parts: list[str] = []
        for found in made_up_names(output, start):
            if found.end() > end:
                break
            if not (name := found[1]) or name[0] in literal:
                continue
            definition = definition_of(name, output, found.end())
            spelling = variable_for(name, definition, output, self.variables) if definition >= 0 else None
            if named and not spelling:
                self.variables[named[0]] = (name[1:], found.start() + 1)
                has_sigil = next(atom.text.strip() == atom.lead.strip() != "" for atom in defining)
                spelling = self._defining(named.pop(0), name[0], is_inside=not has_sigil)
            elif not spelling and definition >= 0:
                wildcard = name[0] + "{{" + (ANY_NAME if self.is_tight else ".+") + "}}"
                spelling = f"\0{definition}{'!' * is_exact}\1{name}\1{name if is_exact else wildcard}\0"
            if spelling:
                parts += output[start : found.start()], Special(spelling)
                start = found.end()
        return [*parts, output[start:end]]

    def _defining(self, variable: str, sigil: str, *, is_inside: bool) -> str:
        expression = ANY_NAME if self.is_tight else ".+"
        if not is_inside:
            return f"{sigil}[[{variable}:{expression}]]"
        value, offset = self.variables[variable]
        self.variables[variable] = (sigil + value, offset - 1)
        return f"[[{variable}:{escaped(sigil)}{expression}]]"

    def kept(self, edit: Edit) -> list[str]:
        atom, piece = edit.atom, edit.atom.piece
        if piece is None:
            return [atom.lead]
        source, start = piece.source, edit.start + len(atom.lead.strip()) + atom.text.startswith(" ")
        value = self.output[start : edit.end]
        if atom.defines:
            self.variables[atom.defines] = (value, start)
        if (
            self.is_tight
            and atom.kind == NAME
            and piece.kind != USE
            and not atom.is_unused
            and not set(value) & set(" ,:)")
        ):
            source = source.replace(piece.text[-2:], ANY_NAME, 1)
        return [atom.lead, Special(source)]

    def is_still_true(self, edit: Edit) -> bool:
        """A variable that the same line defines has a value only now."""
        piece = edit.atom.piece
        if edit.action != KEEP or not piece or piece.kind != USE or edit.atom.kind == USE:
            return edit.action == KEEP
        value = self.variables.get(piece.name)
        return value is not None and self.output.endswith(value[0], edit.start, edit.end)


def respelled(edits: list[Edit], speller: Speller, literal: Sequence[bool], plain: Sequence[bool]) -> list[str]:
    """A pattern for each directive, which is empty if nothing is left of it. `edits` have offsets in the output.

    A `literal` directive has no escapes, and a `plain` one no variables.
    """
    output = speller.output
    has_lost_a_use = any(edit.action != KEEP and edit.atom.kind == USE for edit in edits)
    lines: list[list[str]] = []
    written = depth = 0
    runs = [(is_kept, list(run)) for is_kept, run in groupby(edits, lambda edit: edit.action == KEEP)]
    for index, (is_kept, run) in enumerate(runs):
        if is_kept:
            for edit in run:
                if edit.atom.kind == BREAK:
                    lines.append([])
                elif speller.is_still_true(edit):
                    lines[-1] += speller.kept(edit)
                else:
                    lines[-1] += speller.stretch(edit.start, edit.end, is_exact=True)
            continue
        left, right = runs[index - 1][1][-1], runs[index + 1][1][0]
        start, end, anchor = _widened(output, run, left, right, written)
        removed = [edit.atom for edit in run if edit.action != "insert"]
        if plain[len(lines) - 1]:
            parts = [output[start:end]]
        else:
            is_exact = has_lost_a_use or any(atom.piece is None and atom.text[-1].isalnum() for atom in removed)
            parts = speller.stretch(start, end, removed, is_exact=is_exact)
        # Spaces that line the directive up with its neighbours stay.
        if removed and parts[0].startswith(" ") and (lead := removed[0].lead)[:1].isspace():
            parts[0] = lead[: len(lead) - len(lead.lstrip())] + parts[0][1:]
        # A `-SAME` line that has lost all that it had says what follows now, with nothing between.
        is_replaced = left.atom.kind == right.atom.kind == BREAK and run[0].start == run[-1].end == left.start
        if is_replaced and (start < end or anchor) and len(lines) > 1 and not literal[len(lines) - 1]:
            parts.insert(0, Special("{{^}}"))
        lines[-1] += [*parts, Special("" if literal[len(lines) - 1] else anchor)]
        written = end
        depth += _depth(output[start:end]) - _depth("".join([atom.text for atom in removed]))
    # A bracket that the mend has opened is closed, so that the pattern does not stop halfway.
    end = start = max(written, edits[-1].start)
    while depth > 0 and end < edits[-1].end:
        depth, end = depth + _depth(output[end : end + 1]) * (output[end - 1 : end + 1] != "->"), end + 1
    if depth == 0 and start < end and any(lines[-2]):
        lines[-2] += [output[start:end]] if plain[-1] else speller.stretch(start, end, is_exact=has_lost_a_use)
    return [
        ("".join(parts) if is_raw else joined(parts)).strip() for parts, is_raw in zip(lines, literal, strict=False)
    ]


def _depth(text: str) -> int:
    return sum(map(text.count, "([{<")) - sum(map(text.count, ")]}>")) + text.count("->")


def _widened(output: str, run: list[Edit], left: Edit, right: Edit, written: int) -> tuple[int, int, str]:
    """The span to spell in the place of some atoms, and a regex to follow it.

    A pattern that only lost tokens beside a gap would still match the old output. It takes what stands there now.
    """
    start, end = run[0].start, run[-1].end
    limit = right.end - (right.atom.kind != BREAK)
    is_whole_line = left.atom.kind == right.atom.kind == BREAK
    if right.atom.is_open and not right.atom.text:
        if start < end:
            rest = _rest_of_word(output, end, max(end, limit)) if output[end - 1].isalnum() else None
            return start, rest.end() if rest else end, ""
        if word := _through_a_word(output, end, max(end, limit)) if is_whole_line else None:
            return start, word.end(), ""
        is_at_end = right.atom.kind == BREAK and output[limit : limit + 1] in ("\n", "")
        if (following := tokens(output[end:limit][:200].rstrip(" "))) and not is_whole_line:
            return start, end + len(following[0]), ""
        if is_at_end:
            return start, limit, "{{$}}"
    if left.atom.is_open and start == end and not is_whole_line:
        before = tokens(output[max(written, left.start + len(left.atom.text) + (left.atom.kind != BREAK)) : start])
        if before and before[-1].strip():
            return start - len(before[-1].lstrip()), end, ""
    return start, end, ""
