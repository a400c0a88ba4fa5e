"""A rule while it is being learnt, and the places in the examples that it is learnt from."""

from dataclasses import dataclass, field

from ..tuples import NamedTuple
from .edits import Edit
from .expressions import Expression, Guard
from .fits import Template, written
from .patterns import NAME, Bindings, Pattern
from .statements import Statement
from .terms import comparable, dictionary_indexes, terms_of, text_of

_DEEPEST_NESTING = 4


class Site(NamedTuple):
    """The text of an op or of a part, before and after an edit. `after` is empty if it was erased."""

    edit: Edit
    before: str
    after: str

    @property
    def statement(self) -> Statement:
        assert self.edit.before is not None
        return self.edit.before


@dataclass(eq=False)
class Draft:
    """`anchor` is the op's name, or the word that the part starts with. `sites` are those that it explains."""

    anchor: str
    pattern: Pattern
    template: Template
    sites: list[Site]
    guards: list[Guard] = field(default_factory=list)
    # Whether the template has a number, a type or a name that the op did not have.
    writes_data: bool = False

    @property
    def expressions(self) -> list[Expression]:
        return [piece for piece in self.template if isinstance(piece, Expression)]

    @property
    def template_code(self) -> str:
        return "".join([piece if isinstance(piece, str) else piece.code for piece in self.template])

    @property
    def used_names(self) -> set[str]:
        codes = (code for each in self.expressions for code in (each.code, *dict(each.lets).values()))
        return {name for code in codes for name in NAME.findall(code)}

    def output(self, bindings: Bindings) -> str | None:
        """None if the rule would decline."""
        return written(self.template, bindings) if all(guard.holds(bindings) for guard in self.guards) else None

    def explains(self, site: Site) -> bool:
        bindings = self.pattern.match(site.before, site.statement)
        output = None if bindings is None else self.output(bindings)
        return output is not None and comparable(output) == comparable(site.after)

    def changes(self, text: str, statement: Statement) -> list[tuple[Bindings, int, int, str]]:
        """Each match in `text` that the rule would change, with its start, its end and its new text."""
        found = []
        for bindings, start, end in self.pattern.matches(text, statement) if self.anchor in text else ():
            output = self.output(bindings)
            if output is not None and comparable(output) not in self._spellings(text[start:end]):
                found.append((bindings, start, end, output))
        return found

    def _spellings(self, text: str) -> list[str]:
        """The engine keeps a dictionary that the pattern does not mention, so its absence is no change."""
        terms = terms_of(text)
        skipped = [] if self.pattern.is_part else dictionary_indexes(terms)
        bare = [
            each
            for i, each in enumerate(terms)
            if i not in skipped and not (i + 1 in skipped and each.head == "attributes")
        ]
        return [comparable(text), *[comparable(text_of(bare))] * bool(skipped)]

    def rewritten(self, text: str, statement: Statement) -> str:
        for _ in range(_DEEPEST_NESTING):
            changes = self.changes(text, statement)
            for _, start, end, output in reversed(changes):
                text = text[:start] + output + text[end:]
            if not changes:
                break
        return text
