"""Lines up a directive and its `-SAME` lines with one line of output, with the fewest edits.

The search keeps, for each number of edits and each atom of the pattern, the set of offsets that can be reached, as the
bits of an integer. To insert any run of tokens is one edit, so that a new attribute counts for no more than a new word.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain

from ..syntax.patterns import NUMBER, REGEX, TEXT, USE, Piece, Variables, canonical, compiled, pieces_of, python_regex
from ..syntax.regex import regex
from ..tuples import NamedTuple
from .matching import Directive
from .spelling import SIGILS, tokens

# Besides TEXT, USE and REGEX: `{{.*}}`, a sigil with a `.*`, and what FileCheck passes over between two directives.
WILDCARD, NAME, BREAK = "wildcard", "name", "break"
KEEP, REPLACE, DELETE, INSERT = "keep", "replace", "delete", "insert"

_LONGEST_LINE = 50_000
_MOST_CELLS = 100_000
_lead = regex(rf"(?:[ \t]*+[{SIGILS}]|[ \t]++)\Z").search


class Atom(NamedTuple):
    """A token or a piece of a pattern. `lead` is the spacing and the sigil before a `piece`, as written.

    `text` is all that a TEXT or USE must match, and the lead of any other kind.
    """

    kind: str
    text: str
    lead: str = ""
    piece: Piece | None = None
    # Whether it may capture more than a name, since no directive uses its variable.
    is_unused: bool = True

    @property
    def defines(self) -> str:
        return self.piece.name if self.piece and self.piece.kind == REGEX else ""

    @property
    def is_open(self) -> bool:
        """Whether it passes over any text, and keeps none."""
        return self.kind == BREAK or (self.kind == WILDCARD and not self.defines)


class Edit(NamedTuple):
    """What became of an atom, and the span of the line that stands for it. An INSERT has the atom before it."""

    action: str
    atom: Atom
    start: int
    end: int


@lru_cache(maxsize=4096)
def _written_atoms(source: str, is_literal: bool) -> list[Atom]:
    atoms, lead = [], ""
    pieces = [Piece(TEXT, source, source)] if is_literal else pieces_of(source)
    for index, piece in enumerate(pieces):
        if piece.source == piece.text:
            found = _lead(piece.text) if index + 1 < len(pieces) else None
            lead = found[0] if found else ""
            atoms += [Atom(TEXT, canonical(each), each) for each in tokens(piece.text.removesuffix(lead))]
            continue
        kind, text = piece.kind, canonical(lead)
        expression = piece.text.removeprefix("%")
        if kind == NUMBER or (kind == REGEX and expression in (".*", ".+")):
            text += "%" * (expression != piece.text)
            kind = NAME if text.strip() else WILDCARD
        atoms.append(Atom(kind, text + piece.text * (kind == TEXT), lead, piece))
        lead = ""
    return atoms


def with_words(directive: Directive, spellings: Mapping[str, str]) -> str:
    """The directive's pattern with some of its words replaced."""
    return "".join([
        lead + piece.source if piece else lead.replace(word := text.strip(), spellings.get(word, word))
        for _, text, lead, piece, _ in _written_atoms(directive.source, directive.is_literal)
    ])  # fmt: skip


def atoms_of(
    directives: Sequence[Directive], variables: Variables, used: Container[str], *, is_full_line: bool
) -> tuple[Atom, ...]:
    atoms = [Atom(BREAK, "")]
    defined = set()
    for directive in directives:
        atoms += [Atom(REGEX, "", "", Piece(REGEX, "", "^ *"))] * is_full_line
        for atom in _written_atoms(directive.source, directive.is_literal):
            name = atom.piece.name if atom.piece else ""
            if atom.kind == USE and name in defined:
                atom = atom._replace(kind=NAME if atom.text.strip() else WILDCARD, is_unused=False)
            elif atom.kind == USE:
                atom = atom._replace(text=atom.text + variables.get(name, "\n")[0])
            elif name:
                defined.add(name)
                atom = atom._replace(is_unused=name not in used)
            atoms.append(atom)
        atoms += [Atom(REGEX, "", "", Piece(REGEX, "", " *$"))] * is_full_line + [Atom(BREAK, "")]
    return tuple(atoms)


def _bits(offsets: int) -> Iterator[int]:
    while offsets:
        yield (lowest := offsets & -offsets).bit_length() - 1
        offsets ^= lowest


class _Line:
    """Sets of offsets in a line of output."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.all = (2 << len(text)) - 1
        self.boundaries, self.names, self.words = 1 << len(text), 0, 0
        found = tokens(text)
        for token, start in zip(found, accumulate(map(len, found), initial=0), strict=False):
            core = token.lstrip()
            self.boundaries |= 1 << start
            if core[1:] and core[0] in SIGILS:
                self.names |= 1 << start
            elif core[:1].isalnum() or core in ("?", "_") or core[1:]:
                self.words |= 1 << start
        self.inside = self.all & ~self.boundaries
        self._occurrences: dict[str, int] = {"": self.all}
        # An atom with no space of its own starts after that of its token.
        self.insertion_ends = self.boundaries | (self.boundaries & self.occurrences(" ")) << 1

    def occurrences(self, text: str) -> int:
        if text not in self._occurrences:
            found, at = 0, -1
            while (at := self.text.find(text, at + 1)) >= 0:
                found |= 1 << at
            self._occurrences[text] = found
        return self._occurrences[text]

    def token_ends(self, offsets: int) -> int:
        """The first boundary after each offset. A carry runs through the token."""
        offsets <<= 1
        return (((offsets & self.inside) + self.inside) | offsets) & self.boundaries

    def from_first(self, offsets: int) -> int:
        return self.all & -(offsets & -offsets)


_line = lru_cache(maxsize=512)(_Line)


class _Aligner:
    def __init__(self, atoms: Sequence[Atom], text: str) -> None:
        self.atoms, self.line = atoms, _line(text)
        line = self.line
        # Where each atom can start, and where a token starts that could take its place.
        self.starts, self.stand_ins = [], []
        self.deletions = [2 if atom.piece and atom.piece.name else 1 for atom in atoms]
        for index, (kind, own, *_) in enumerate(atoms):
            starts = line.occurrences(own)
            if kind in (TEXT, USE):
                # A word is matched whole, unless a regex or the pattern's edge is beside it.
                if atoms[index - 1].kind in (TEXT, USE):
                    starts &= line.boundaries
                if atoms[index + 1].kind in (TEXT, USE):
                    starts &= line.boundaries >> len(own)
            first = own.lstrip()[:1]
            is_word = first.isalnum() or first in ("?", "_") or (kind == REGEX and not first)
            self.starts.append(starts)
            self.stand_ins.append(line.words if is_word else line.names if first and first in SIGILS else 0)
        self._regex_ends: dict[tuple[int, int], int] = {}
        self.rows: list[list[int]] = []

    def matched(self, index: int, offsets: int) -> int:
        atom, line = self.atoms[index], self.line
        offsets = (offsets & self.starts[index]) << len(atom.text)
        if not offsets or atom.kind in (TEXT, USE):
            return offsets
        if atom.kind == REGEX:
            ends = 0
            for start in _bits(offsets):
                ends |= self._ends(index, start)
            return ends
        if atom.kind == NAME and not atom.is_unused:
            return line.token_ends(offsets)
        return line.from_first(offsets << bool(atom.piece and atom.piece.text.endswith("+")))

    def _ends(self, index: int, start: int) -> int:
        """A regex takes all that it can, or stops at the end of an earlier token."""
        if (index, start) not in self._regex_ends:
            piece = self.atoms[index].piece
            expression = compiled(python_regex(piece.text if piece else ""))
            ends = 0
            if found := expression.match(self.line.text, start):
                shorter = _bits(self.line.boundaries & ((1 << found.end()) - (1 << start)))
                fitting = [end for end in shorter if expression.fullmatch(self.line.text, start, end)]
                ends = sum(1 << end for end in [found.end(), *fitting])
            self._regex_ends[index, start] = ends
        return self._regex_ends[index, start]

    def replaced(self, index: int, offsets: int) -> int:
        atom = self.atoms[index]
        if atom.kind == NAME:
            # A variable may always have held several values, as in `(%[[ARGUMENTS:.*]])`.
            return self.line.from_first((offsets & self.starts[index]) << len(atom.text))
        return self.line.token_ends(offsets & self.stand_ins[index])

    def fill(self, most: int) -> bool:
        """Add a row for each edit, until the last atom is reached."""
        line, rows, count = self.line, self.rows, len(self.atoms)
        kinds = [atom.kind for atom in self.atoms]
        lengths = [len(atom.text) for atom in self.atoms]
        nothing = [0] * (count + 1)
        while len(rows) <= most and len(rows) * count < _MOST_CELLS:
            before, two_before = rows[-1] if rows else nothing, rows[-2] if rows[1:] else nothing
            row, reached = [1], 1
            for index, kind in enumerate(kinds):
                if kind in (TEXT, USE):
                    reached = (reached & self.starts[index]) << lengths[index]
                elif reached:
                    reached = self.matched(index, reached)
                if (earlier := before[index]) and kind != BREAK:
                    reached |= self.replaced(index, earlier)
                    reached |= earlier if self.deletions[index] == 1 else two_before[index]
                    if earlier := before[index + 1]:
                        reached |= earlier | (line.insertion_ends & -(earlier & -earlier))
                elif not reached:
                    break
                row.append(reached)
            rows.append(row + nothing[len(row) :])
            if rows[-1][-1]:
                return True
        return False

    def edits(self) -> list[Edit]:
        """Walks back through the rows."""
        rows = self.rows
        edits = []
        cost, index, end = len(rows) - 1, len(self.atoms), len(self.line.text)
        while index:
            while cost and rows[cost - 1][index] >> end & 1:
                cost -= 1
            action, start, cost = self._last_edit(cost, index - 1, end)
            edits.append(Edit(action, self.atoms[index - 1], start, end))
            index, end = index - (action != INSERT), start
        return edits[::-1]

    def _last_edit(self, cost: int, index: int, end: int) -> tuple[str, int, int]:
        atom, rows = self.atoms[index], self.rows
        up_to_end = (2 << end) - 1
        if self.matched(index, rows[cost][index]) >> end & 1:
            if atom.kind in (TEXT, USE):
                return KEEP, end - len(atom.text), cost
            starts = rows[cost][index] & up_to_end & self.starts[index]
            ordered = chain(_bits(self._firm(cost, index, starts)), _bits(starts))
            if atom.kind == NAME:
                ordered = chain(sorted(ordered, reverse=True))
            return KEEP, next(start for start in ordered if self.matched(index, 1 << start) >> end & 1), cost
        earlier = rows[cost - 1]
        is_replaced = self.replaced(index, earlier[index]) >> end & 1
        if is_replaced and atom.kind != NAME:
            return REPLACE, (earlier[index] & self.stand_ins[index] & up_to_end >> 1).bit_length() - 1, cost - 1
        if (starts := earlier[index + 1] & up_to_end) and self.line.insertion_ends >> end & 1:
            return INSERT, (self._firm(cost - 1, index + 1, starts) or starts).bit_length() - 1, cost - 1
        if is_replaced:
            return KEEP, (earlier[index] & self.starts[index] & up_to_end >> len(atom.text)).bit_length() - 1, cost - 1
        return DELETE, end, cost - self.deletions[index]

    def _firm(self, cost: int, index: int, offsets: int) -> int:
        """Those of the offsets before an atom that are reached without deleting the one before it."""
        if not index:
            return offsets
        replaced = self.replaced(index - 1, self.rows[cost - 1][index - 1]) if cost else 0
        return offsets & (self.matched(index - 1, self.rows[cost][index - 1]) | replaced)


@lru_cache(maxsize=1024)
def align(atoms: tuple[Atom, ...], line: str, *, is_sure: bool) -> tuple[int, list[Edit]] | None:
    """The number of edits and the edits, or None if little of the pattern would be left and the line is in doubt."""
    if len(line) > _LONGEST_LINE:
        return None
    aligner = _Aligner(atoms, line)
    return (
        (len(aligner.rows) - 1, aligner.edits())
        if aligner.fill(2 * len(atoms) if is_sure else len(atoms) * 3 // 4 + 1)
        else None
    )
