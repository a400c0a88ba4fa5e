"""Compiles the pieces of a `match` into a pattern."""

from collections.abc import Sequence

from ....tuples import NamedTuple
from ...match import patterns
from ...match.patterns import END, Element, Fragment, Link, OpPattern, Pattern, RegionPattern
from .alignment import Token, align
from .named import laid_out, taken_whole
from .snippets import HOLES, Piece, dictionary_at, entries, split_results, statements
from .source import Source


class Occurrence(NamedTuple):
    """One place at which a hole stands. `defines` is set among an op's results."""

    name: str
    piece: Piece
    is_list: bool
    is_optional: bool
    defines: bool = False


class Alternative:
    """A compiled `match`, before the rule has numbered its holes."""

    def __init__(self, source: Source, pieces: list[Piece], *, is_part: bool) -> None:
        self.source = source
        self.is_part = is_part
        self.occurrences: list[Occurrence] = []
        self.literals: list[str] = []
        self.choices: tuple[str, ...] = ()
        self.links: list[Link] = []
        self.opens_regions = False
        # The root's tokens, for alignment, and their ids.
        self.tokens: list[tuple[Token, int]] = []
        if is_part:
            self.root = self._part(pieces)
        else:
            *others, last = statements(pieces)
            self.root = self._op(last, is_root=True)
            self._link(others)

    @property
    def root_holes(self) -> set[str]:
        return {each.name for each in self.occurrences[: len(self.root.fragment.kinds)]}

    @property
    def results(self) -> set[str]:
        return {each.name for each in self.occurrences[: len(self.root.fragment.kinds)] if each.defines}

    def pattern(self, holes: dict[str, bool], main_ops: Sequence[list[Token]] = ()) -> Pattern:
        """`holes` says, for each of the rule's holes in order, whether it is a list."""
        first: dict[str, int] = {}
        equal = []
        for slot, each in sorted(enumerate(self.occurrences), key=lambda pair: pair[1].is_optional):
            if each.name != patterns.UNNAMED and first.setdefault(each.name, slot) != slot:
                equal.append((first[each.name], slot))
        alignment: list[int | None] = []
        for tokens in main_ops:
            indexes = align(tokens, [token for token, _ in self.tokens])
            alignment += [None if index is None else self.tokens[index][1] for index in indexes] + [END]
        slots = tuple(first.get(name, -1 if is_list else -2) for name, is_list in holes.items())
        literals = tuple(dict.fromkeys(self.literals))
        return Pattern(
            self.root,
            tuple(self.links),
            len(self.occurrences),
            slots,
            tuple(equal),
            literals,
            self.is_part,
            tuple(alignment),
            self.choices,
        )

    def _part(self, pieces: list[Piece]) -> OpPattern:
        builder = _FragmentBuilder(self, self.tokens)
        elements = builder.sequence(pieces, top=True)
        first = elements[0]
        keys = [entry.text for entry in first.children if entry.length] if first.kind == patterns.DICTIONARY else []
        leading = keys[0] if keys else first.text if first.kind in (patterns.WORD, patterns.GROUP) else None
        if leading is None:
            raise self.source.error("a part must start with literal text", pieces[0].at, pieces[0].end - pieces[0].at)
        if builder.regions:
            raise self.source.error("a part cannot look into a region", builder.regions[0][1].at)
        self.literals.insert(0, leading)
        return OpPattern(Fragment(elements, tuple(builder.kinds), builder.first, leading))

    def _op(self, statement: list[Piece], *, is_root: bool = False) -> OpPattern:
        results, (name, *rest) = split_results(statement)
        if (
            name.kind not in ("word", "hole")
            or name.is_list
            or not (name.kind == "hole" or name.text[0].isalpha() or name.text[0] in '"_')
        ):
            help = "to match a type, an attribute or a piece of an op, write `match part`"
            raise self.source.error("expected the name of an op", name.at, name.end - name.at, help)
        parts, rest = laid_out(self.source, name, rest) if name.names_parts else (None, rest)
        builder = _FragmentBuilder(self, self.tokens if is_root else [])
        elements = builder.sequence(spelt_out(results), top=False, defines=True)
        elements += (builder.name(name),)
        builder.previous = name
        # The parts' text is not the op's own, so a template takes no spacing from it, and the file may lack its words.
        if parts:
            kept = len(self.tokens), len(self.literals)
            elements += tuple(map(taken_whole, parts, builder.sequence(rest[: len(parts)], top=False)))
            del self.tokens[kept[0] :], self.literals[kept[1] :], rest[: len(parts)]
        elements += builder.sequence(rest, top=True)
        op_name = name.text.strip('"') if name.kind == "word" else None
        fragment = Fragment(elements, tuple(builder.kinds), builder.first, op_name, bool(results), parts)
        return OpPattern(fragment, tuple(self._region(slot, braces) for slot, braces in builder.regions))

    def _region(self, slot: int, braces: Piece) -> RegionPattern:
        self.opens_regions = True
        label, ops = None, list[OpPattern | int]()
        for index, statement in enumerate(statements(braces.children)):
            first = statement[0]
            if first.is_word("^"):
                if index:
                    raise self.source.error("a region's pattern has one block", first.at)
                builder = _FragmentBuilder(self, [])
                arguments = [piece.children for piece in statement if piece.is_group("(")]
                elements = builder.sequence(arguments[0] if arguments else [], top=False)
                label = Fragment(elements, tuple(builder.kinds), builder.first)
            elif len(statement) == 1 and first.kind == "hole" and first.is_list:
                ops.append(len(self.occurrences))
                self.occurrences.append(Occurrence(first.text, first, is_list=True, is_optional=False))
            else:
                ops.append(self._op(statement))
        return RegionPattern(slot, label, tuple(ops))

    def _link(self, others: list[list[Piece]]) -> None:
        """Order the other ops so that each shares a value with one before it, producers first."""
        while others:
            bound = {
                each.name: slot
                for slot, each in reversed(list(enumerate(self.occurrences)))
                if each.piece.kind == "value"
            }
            bound.pop(patterns.UNNAMED, None)
            choices = [
                (defines, statement, bound[piece.text])
                for defines in (True, False)
                for statement in reversed(others)
                for piece in _values(spelt_out(split_results(statement)[0]) if defines else split_results(statement)[1])
                if piece.text in bound
            ]
            if not choices:
                help = "the last op is the root, and each other op must define or use one of the pattern's values"
                raise self.source.error("no value links this op to the root", others[0][0].at, 1, help)
            defines, statement, slot = choices[0]
            others.remove(statement)
            self.links.append(Link(self._op(statement), slot, defines, statement[0].at))


def _values(pieces: list[Piece]) -> list[Piece]:
    return [
        value
        for piece in pieces
        for value in ([piece] if piece.kind == "value" else [] if piece.is_region else _values(piece.children))
    ]


def spelt_out(results: list[Piece]) -> list[Piece]:
    """`%r:2` as `%r#0, %r#1`."""
    pieces: list[Piece] = []
    for piece in results:
        if not (len(pieces) > 1 and pieces[-1].is_word(":")):
            pieces.append(piece)
            continue
        pack = pieces[-2]
        del pieces[-2:]
        for number in range(min(int(piece.text), 1000)):
            member = Piece(
                "value",
                f"{pack.text}#{number}",
                pack.at,
                " " if number else pack.space,
                pack.column,
                end=piece.end,
            )
            pieces += [Piece("word", ",", pack.at, "", pack.column), member] if number else [member]
    return pieces


class _FragmentBuilder:
    def __init__(self, alternative: Alternative, tokens: list[tuple[Token, int]]) -> None:
        self.alternative = alternative
        self.source = alternative.source
        self.first = len(alternative.occurrences)
        self.kinds: list[str] = []
        self.regions: list[tuple[int, Piece]] = []
        self.previous: Piece | None = None
        self._tokens = tokens
        self._next_id = 0
        self._optional = 0
        self._in_dictionary = 0

    def _token(self, token: Token, count: int = 1) -> int:
        self._next_id += count
        if not self._in_dictionary:
            self._tokens.append((token, self._next_id - count))
        return self._next_id - count

    def _slot(self, name: str, piece: Piece, kind: str, *, defines: bool = False) -> int:
        self.kinds.append(kind)
        occurrence = Occurrence(name, piece, kind in patterns.LISTS, bool(self._optional), defines)
        self.alternative.occurrences.append(occurrence)
        return len(self.kinds) - 1

    def _literal(self, text: str) -> None:
        if not self._optional and len(text) > 2:
            self.alternative.literals.append(text.strip('"'))

    def name(self, piece: Piece) -> Element:
        token = self._token(Token("name"))
        if piece.kind == "hole":
            return Element(patterns.NAME, piece.text, token, self._slot(piece.text, piece, patterns.NAME))
        self._literal(piece.text)
        # Few chunks have an op in the generic form, and many have its name.
        self.alternative.literals += [piece.text] * piece.text.startswith('"')
        return Element(patterns.WORD, piece.text, token)

    def sequence(self, pieces: list[Piece], *, top: bool, defines: bool = False) -> tuple[Element, ...]:
        elements: list[Element] = []
        index = 0
        while index < len(pieces):
            piece = pieces[index]
            self._check_neighbours(pieces[index - 1] if index else self.previous, piece, is_first=not index)
            self.previous = None
            found = dictionary_at(pieces, index, top=top)
            if found and (element := self._dictionary(*found[:2])):
                elements.append(element)
                index += found[2]
                continue
            if piece.kind == "optional":
                self._optional += 1
                inner = self.sequence(piece.children, top=top)
                self._optional -= 1
                elements += [Element(patterns.OPTIONAL, length=len(inner)), *inner]
            else:
                elements.append(self._single(piece, defines))
            index += 1
        return _with_spare_commas(elements)

    def _check_neighbours(self, previous: Piece | None, piece: Piece, *, is_first: bool) -> None:
        if piece.kind in ("for", "if", "computed"):
            help = "a pattern only has holes; test them with `where`"
            raise self.source.error("this belongs in a template", piece.at, 2, help)
        if previous is None:
            return
        if previous.kind == piece.kind == "hole" and not is_first:
            message = f"nothing says where `${previous.text}` ends and `${piece.text}` starts"
            raise self.source.error(
                message, piece.at, piece.end - piece.at, "put a literal between them, or use one hole"
            )
        is_joined = not piece.space and {previous.kind, piece.kind} == {"word", "hole"}
        word = previous if previous.kind == "word" else piece
        if (
            is_joined
            and word.text != "x"
            and (word.text[-1 if word is previous else 0].isalpha() or word.text[-1] in "._")
        ):
            help = "match the whole word with a hole, and test it with `where starts_with(...)`"
            raise self.source.error(
                "a hole matches whole tokens, not a piece of one", piece.at, piece.end - piece.at, help
            )

    def _single(self, piece: Piece, defines: bool) -> Element:
        if piece.kind in HOLES:
            kinds = (patterns.VALUE, patterns.VALUES) if piece.kind == "value" else (patterns.TEXT, patterns.TEXTS)
            kind = kinds[piece.is_list]
            slot = self._slot(piece.text, piece, kind, defines=defines)
            return Element(
                kind, piece.text, self._token(Token("value" if kind == patterns.VALUE else "hole", piece.text)), slot
            )
        if piece.kind == "word":
            self._literal(piece.text)
            return Element(patterns.WORD, piece.text, self._token(Token("word", piece.text)))
        if piece.is_region:
            self.regions.append((self._slot(patterns.UNNAMED, piece, patterns.REGION), piece))
            return Element(patterns.REGION, "", self._token(Token("region")), self.regions[-1][0])
        opening = self._token(Token("word", piece.text), 2)
        children = self.sequence(piece.children, top=False)
        if not self._in_dictionary:
            self._tokens.append((Token("word", f"close {piece.text}"), opening + 1))
        return Element(patterns.GROUP, piece.text, opening, children=children)

    def _dictionary(self, braces: Piece, wrapper: str) -> Element | None:
        runs = entries(braces.children)
        rests = [run[0] for run in runs if len(run) == 1 and run[0].kind == "hole" and run[0].is_list]
        keyed = [run for run in runs if run[0] not in rests]
        unwrapped = [
            entries(run[0].children) if run[0].kind == "optional" and len(run) == 1 else [run] for run in keyed
        ]
        if len(rests) > 1 or any(len(inner) != 1 or inner[0][0].kind != "word" for inner in unwrapped):
            return None
        token = self._token(Token("properties" if wrapper == "<" else "dictionary", rests[0].text if rests else ""))
        self._in_dictionary += 1
        children = []
        for run, ((key, *value),) in zip(keyed, unwrapped, strict=True):
            is_optional = run[0].kind == "optional"
            self._optional += is_optional
            self._literal(key.text)
            elements = self.sequence(value[1:], top=False)
            children.append(
                Element(patterns.ENTRY, key.text.strip('"'), length=int(not is_optional), children=elements)
            )
            self._optional -= is_optional
        self._in_dictionary -= 1
        slot = self._slot(rests[0].text, rests[0], patterns.DICTIONARY) if rests else -1
        return Element(patterns.DICTIONARY, wrapper, token, slot, children=tuple(children))


def _with_spare_commas(elements: list[Element]) -> tuple[Element, ...]:
    """Make the comma or `=` beside a list hole optional, for when the list is empty."""
    spared: list[Element] = []
    index = 0
    while index < len(elements):
        element = elements[index]
        if element.kind == patterns.OPTIONAL:
            spared += elements[index : index + element.length + 1]
            index += element.length + 1
            continue
        pair = elements[index : index + 2]
        kinds = [
            "list"
            if each.kind in (patterns.VALUES, patterns.TEXTS)
            else each.text
            if each.kind == patterns.WORD
            else ""
            for each in pair
        ]
        is_results = kinds == ["list", "="] and index == 0 and element.kind == patterns.VALUES
        if kinds in ([",", "list"], ["list", ","]) or is_results:
            spared.append(Element(patterns.SPARE, length=2))
            spared += [
                each._replace(length=1) if kind == "list" else each for each, kind in zip(pair, kinds, strict=True)
            ]
            index += 2
        else:
            spared.append(element)
            index += 1
    return tuple(spared)
