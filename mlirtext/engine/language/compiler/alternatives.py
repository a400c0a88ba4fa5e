"""The patterns that share a rule's clauses, and the holes that they bind."""

from .code import Line
from .expressions import Scope
from .matching import Alternative
from .named import with_short_names
from .snippets import Piece, read_snippet
from .source import Node
from .templates import Templates


def pattern_of(scope: Scope, snippet: Node) -> list[Piece]:
    pieces = read_snippet(scope.source, snippet)
    if not pieces:
        raise scope.source.error("this pattern is empty", snippet.at - 1)
    return pieces


class Alternatives:
    """The patterns of one `match` list or `inside`, and the holes that they bind between them."""

    def __init__(self, scope: Scope, snippets: list[tuple[Node, bool]]) -> None:
        self.compiled = [
            Alternative(scope.source, pieces, is_part=is_part)
            for snippet, is_part in snippets
            for pieces in with_short_names(pattern_of(scope, snippet))
        ]
        self.name = f"s{next(scope.globals.numbers)}"
        self.holes: dict[str, bool] = {}
        for name, piece, is_list, *_ in (each for alternative in self.compiled for each in alternative.occurrences):
            if name != "_" and self.holes.setdefault(name, is_list) != is_list:
                message = f"`{name}` is a list in one place and not in another"
                raise scope.source.error(message, piece.at, piece.end - piece.at, "give the two holes different names")

    @property
    def op_names(self) -> str:
        return " or ".join(dict.fromkeys(f"`{each.root.fragment.name or 'op'}`" for each in self.compiled))

    def bind(self, scope: Scope, *, is_root: bool) -> tuple[str, str]:
        """Bind the holes in `scope`. Returns their variables, and the values of those that were bound before."""
        variables, known = [], []
        for number, (name, is_list) in enumerate(self.holes.items()):
            if name in scope.variables:
                known.append(f"({number}, {scope.variables[name].code}), ")
                variables.append(f"v{next(scope.globals.numbers)}")
            else:
                variables.append(scope.bind(name, number if is_root else None, is_list))
        return "".join(f"{variable}, " for variable in variables) + "*_", f"({''.join(known)})"

    def constant(self, templates: Templates | None = None) -> Line:
        main_ops = templates.main_ops if templates else []
        searchers = "".join(f"Searcher({each.pattern(self.holes, main_ops)!r}), " for each in self.compiled)
        return Line(f"{self.name} = ({searchers})")
