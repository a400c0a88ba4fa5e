"""Finds, for a dump, the last known text of the same op.

A pass on a function prints only that function, and a pass on the module prints all. So the IR is kept as a tree of
the ops on which passes can run, and each dump replaces its own node. What a module looked like before a pass is then
its last dump, with the later dumps of its functions in their places.
"""

from collections.abc import Collection, Iterator
from functools import cached_property

from ..diff.structure import with_flat_locations
from ..syntax.lexicon import STRING
from ..syntax.regex import regex
from ..syntax.tree import Chunk, Op, unmasked

_SYMBOL = rf"[\w$.\-]++|{STRING}"
_named = regex(rf"[\w$.]++(?: \w++)*+ @({_SYMBOL})").match
_named_in_generic_form = regex(rf"\bsym_name = ({STRING})").findall
_symbols = regex(rf"@({_SYMBOL})").findall


def short_name(op_name: str) -> str:
    """Whether `builtin.` is printed depends on what is around an op."""
    return op_name.removeprefix("builtin.")


def symbol_of(op: Op) -> str:
    if op.is_generic:
        names = [name for span in op.own_spans() for name in _named_in_generic_form(op.code, *span)]
    else:
        names = list(found.groups()) if (found := _named(op.code, op.name_start)) else []
    return names[0].strip('"') if names else ""


class Node:
    """An op's text without aliases or indentation, in `pieces`: text, and the nodes of the ops inside it.

    Those are the ops with a symbol, and those named in `anchors`, on which some pass of the log runs.
    """

    def __init__(self, op: Op, anchors: Collection[str]) -> None:
        self.name, self.symbol = short_name(op.name), symbol_of(op)
        self.is_generic = op.is_generic
        self.parent: Node | None = None
        self.pieces: list[str | Node] = []
        # The dump that this was read from, for as long as nothing inside has been replaced.
        self.source = ""
        chunk = op.region.chunk
        margin = "\n" + " " * (op.start - chunk.text.rfind("\n", 0, op.start) - 1)
        position = op.start + len("builtin.") * chunk.text.startswith("builtin.", op.start)
        for inner in [each for region in op.regions for each in region.ops]:
            if short_name(inner.name) in anchors or (inner.regions and symbol_of(inner)):
                child = Node(inner, anchors)
                child.parent = self
                self.pieces += _plain(chunk, position, inner.start).replace(margin, "\n"), child
                position = inner.end
        self.pieces.append(_plain(chunk, position, op.end).replace(margin, "\n"))
        if op.parent is None:
            self.pieces += ["\n" + chunk.text[start:end] for start, end in chunk.resources]

    @property
    def label(self) -> str:
        return f"@{self.symbol}" if self.symbol else self.name

    def text(self, substitutes: "dict[Node, Node] | None" = None) -> str:
        texts: list[str] = []
        for piece in self.pieces:
            if isinstance(piece, str):
                texts.append(piece)
            else:
                inner = (substitutes or {}).get(piece, piece).text(substitutes)
                texts.append(inner.replace("\n", "\n" + " " * (len(texts[-1]) - len(texts[-1].rstrip(" ")))))
        return "".join(texts)

    def walk(self) -> Iterator["Node"]:
        yield self
        for piece in self.pieces:
            if not isinstance(piece, str):
                yield from piece.walk()

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset(_symbols(self.text()))

    @cached_property
    def lines(self) -> frozenset[str]:
        return frozenset(self.text().split("\n"))


def _plain(chunk: Chunk, start: int, end: int) -> str:
    """An op inside another is printed with no aliases, and their numbers change from one dump to the next."""
    return unmasked(with_flat_locations(chunk.aliases.resolve(chunk.code[start:end])))


def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    shared = len(one & other)
    return (shared + 1) / (len(one) + len(other) - shared + 1)


class History:
    """The IR as far as the dumps so far show it. A root is a node that is not known to be inside another."""

    def __init__(self) -> None:
        self._roots: list[Node] = []
        self._by_name: dict[tuple[str, str], dict[Node, None]] = {}
        self._by_source: dict[str, Node] = {}

    def printed_as(self, source: str) -> Node | None:
        """Most passes change nothing, and their dumps need not be read."""
        return self._by_source.get(source)

    def add(self, node: Node, source: str) -> tuple[str | None, bool]:
        """Put `node` in its place. Returns what stood there, if anything is known of it, and whether all is."""
        old = self._likeliest(node, [*self._by_name.get((node.name, node.symbol), ())])
        inside = self._roots_inside(node, old)
        before = old.text() if old else self._pieced_together(node, inside)
        for each in [*inside.values(), *filter(None, [old])]:
            self._forget(each)
        if old and old.parent:
            node.parent = old.parent
            old.parent.pieces[old.parent.pieces.index(old)] = node
        else:
            self._roots.append(node)
        for each in node.walk():
            self._by_name.setdefault((each.name, each.symbol), {})[each] = None
        above = node.parent
        while above:
            self._by_source.pop(above.source, None)
            above.source, above = "", above.parent
        node.source, self._by_source[source] = source, node
        return before, old is not None

    def _likeliest(self, node: Node, candidates: list[Node]) -> Node | None:
        """Several ops may have one name, or none: IREE has a `module` in each executable."""
        if len(candidates) > 1:
            scores = [_likeness(node.symbols, each.symbols) for each in candidates]
            best = max(scores)
            candidates = [each for each, score in zip(candidates, scores, strict=True) if score == best]
        if len(candidates) > 1:
            return max(candidates, key=lambda each: _likeness(node.lines, each.lines))
        return candidates[0] if candidates else None

    def _roots_inside(self, node: Node, old: Node | None) -> dict[Node, Node]:
        """The ops that were dumped before anything around them was, each under the node that now stands for it."""
        roots = {each.label: each for each in self._roots if each is not old and each.label != "module"}
        inner = [*node.walk()][1:] if roots else []
        found = {each: roots.pop(each.label) for each in inner if each.label in roots}
        # What the outermost module lacks has been erased.
        is_outermost = node.name == "module" and (old is None or old.parent is None)
        return found | {each: each for each in roots.values() if is_outermost}

    def _pieced_together(self, node: Node, inside: dict[Node, Node]) -> str | None:
        """The first dump of a module, with the functions as they were last dumped."""
        if not inside or any(each.is_generic for each in (node, *inside.values())):
            return None
        text = node.text(inside)
        erased = ["  " + each.text().replace("\n", "\n  ") + "\n" for new, each in inside.items() if new is each]
        closer = text.partition("\n{-#")[0].rfind("\n}") + 1
        return text[:closer] + "".join(erased) + text[closer:]

    def _forget(self, node: Node) -> None:
        if node.parent is None:
            self._roots.remove(node)
        for each in node.walk():
            del self._by_name[each.name, each.symbol][each]
            self._by_source.pop(each.source, None)
