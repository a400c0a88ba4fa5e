"""FileCheck directives and commented-out IR, read as the MLIR that they describe and written back.

A passage is a directive with its `-SAME` lines, or the comment lines that hold one op. Its `plain` text has a
placeholder word for each variable and regex, and a newline between its lines.
"""

import re
from functools import cached_property, lru_cache

from ..tuples import NamedTuple
from .filecheck import Line
from .lexicon import OPAQUE, STAND_IN, WILDCARD
from .regex import regex

# An opaque piece whose regex may run on past one token, as in `%{{.*}}` and `[[X:.+]]`.
ELASTIC = OPAQUE + "e"
# What a rule may write for all that is inside a list, as long as that has no `]`.
ANY_MEMBERS = OPAQUE + "m_"
PLACEHOLDER = rf"{re.escape(OPAQUE)}[a-z]++[0-9]*+_"

specials = regex(
    r"\{\{(?!\{\.)(.*?)\}\}"
    r"|\[\[(?!\[)(?:(\$?+[A-Za-z_]\w*+)(?::((?:[^\[\]\\]|\\.|\[\^?+\]?+(?:\[:\w++:\]|[^\]])*+\])*+))?+"
    r"|#(?:%[^,\]]*+,)?+ *+(\$?+\w++) *+:[^\]]*+|[#@][^\]]*+)\]\]"
    # FileCheck rejects a piece that is never closed. The rest of the line is text, and is not tried again.
    r"|(\{\{(?!\{\.)|\[\[(?:\$?+[A-Za-z_]\w*+:|[#@])).*+"
).finditer
_escaped_text = regex(r"(?:\\[^\w]|\[[^\w^]\]|[\w <>,:=@#!%-])++").fullmatch
_escape = regex(r"\\(.)|\[(.)\]")
_only_space = regex(r"(?:(?:[ ]|\[[ ]\]|\[\[:space:\]\])[*+]?+|[$^])++").fullmatch
runs_on = regex(r"(?:(?<!\\)\.|\[\^[^\] ]{1,100}+\])[*+]").search
# A shape is a unit apart from its element type.
_SHAPE = r"(?:[0-9]++x|(?<=[?*\]])x)++"
_units = regex(rf"{PLACEHOLDER}|[ \t]*+\n[ \t]*+|[ \t]++|{_SHAPE}|(?:(?!{re.escape(OPAQUE)})[\w.])++|(?s:.)").findall
_stand_in = regex(STAND_IN)
_ends_in_a_gap = regex(rf"{re.escape(WILDCARD)}[0-9]*+_\s*+\Z").search
_LINE_END = "{{$}}"
_ESCAPED = {"[": "{{\\[}}", "{": "{{[{]}}"}


class Unit(NamedTuple):
    """A word, a sign, some spacing or a placeholder, and its spelling.

    An escape that stands for several units is the `source` of the first. `escape` has the indexes of all.
    """

    text: str
    source: str
    escape: range | None = None


@lru_cache(maxsize=4096)
def _text_unit(source: str) -> Unit:
    return Unit(source.replace("\t", " "), source)


class Passage:
    """`lines` as MLIR. `sources` has the spelling of each placeholder, and `definitions` the variable it defines."""

    def __init__(self, text: str, lines: list[Line]) -> None:
        self.text = text
        self.lines = lines
        self.start, self.end = lines[0].content, lines[-1].end
        self.sources: dict[str, str] = {}
        self.definitions: dict[str, str] = {}
        # The placeholders whose source matches a value's `%` too.
        self._with_sigil: set[str] = set()
        # The placeholder of each spelling of a variable, so that its uses read as one word.
        self._variables: dict[str, str] = {}
        # Stretches of text, each with its spelling if that differs, and whether it is an escape.
        # Only a passage that changes has them cut into units.
        self._pieces: list[tuple[str, str | None, bool]] = []
        for index, line in enumerate(lines):
            if index:
                self._pieces.append(("\n", text[lines[index - 1].end : line.content], False))
            position = line.content
            for found in specials(text, line.content, line.end) if line.is_pattern else ():
                if found[5]:
                    break
                self._add_text(text[position : found.start()])
                self._add_special(found)
                position = found.end()
            self._add_text(text[position : line.end])
        self.plain = "".join([plain for plain, _, _ in self._pieces]).replace("\t", " ")

    @cached_property
    def units(self) -> list[Unit]:
        units: list[Unit] = []
        for plain, source, is_escape in self._pieces:
            if source is None:
                units += map(_text_unit, _units(plain))
            elif is_escape:
                texts = _units(plain)
                escape = range(len(units), len(units) + len(texts))
                units += [Unit(each, "" if index else source, escape) for index, each in enumerate(texts)]
            else:
                units.append(Unit(plain, source))
        return units

    @property
    def may_go_on(self) -> bool:
        """Whether the text described may have more on its line."""
        last = self.lines[-1]
        return bool(last.prefix) and not last.is_full_line and not self.text.endswith("$}}", 0, self.end)

    def _add_text(self, text: str) -> None:
        if text:
            self._pieces.append((text, None, False))

    def _add_special(self, found: re.Match[str]) -> None:
        expression = found[1]
        if expression is not None and _only_space(expression):
            self._pieces.append((" ", found[0], False))
        elif expression and _escaped_text(expression):
            self._pieces.append((_escape.sub(r"\1\2", expression), found[0], True))
        else:
            self._add_placeholder(found)

    def _add_placeholder(self, found: re.Match[str]) -> None:
        expression, variable, definition, numeric, _ = found.groups()
        source, before = found[0], self.text[found.start() - 1]
        has_sigil = before != "%" and self._matches_the_sigil(found)
        earlier = "".join([plain for plain, _, _ in self._pieces[-2:]]) if before == "#" else ""
        if earlier[-2:-1].strip(" \t,([<{=:\n"):
            # The number in `%[[X]]#[[N]]` is a piece of the value's name.
            source = "#" + source
            self._add_text(self._pieces.pop()[0][:-1])
        if not runs_on(expression or definition or ""):
            kind = OPAQUE + "v"
        else:
            kind = ELASTIC if variable or has_sigil or before in "%#@^!" else WILDCARD
        placeholder = f"{kind}{len(self.sources)}_"
        if variable:
            placeholder = self._variables.setdefault(source, placeholder)
        self.sources[placeholder] = source
        if numeric or definition is not None:
            self.definitions[placeholder] = numeric or variable
        if has_sigil:
            self._with_sigil.add(placeholder)
            self._pieces.append(("%", "", False))
        self._pieces.append((placeholder, source, False))

    def _matches_the_sigil(self, found: re.Match[str]) -> bool:
        """Whether a piece such as `[[X:%.+]]`, or a later `[[X]]`, stands for a value with its `%`."""
        expression, variable, definition, *_ = found.groups()
        if variable and definition is None:
            defined = self.text.rfind(f"[[{variable}:", 0, found.start())
            return defined >= 0 and self.text.startswith("%", defined + len(variable) + 3)
        return (definition or expression or "").startswith("%")

    def offset_in_plain(self, offset: int) -> int:
        position, reached = 0, self.start
        for plain, source, _ in self._pieces:
            length = len(plain if source is None else source)
            if reached + length > offset:
                return position + (offset - reached if source is None else 0)
            position, reached = position + len(plain), reached + length
        return position

    def respelled(self, plain: str) -> str | None:
        """The source for a changed `plain`, or None if it cannot be written. What is unchanged keeps its spelling."""
        lines: list[list[tuple[str, int | None]]] = [[]]
        for text, origin in self._aligned(plain):
            if text == "\n":
                lines.append([])
            else:
                lines[-1].append((text, origin))
        breaks = ["", *(unit.source for unit in self.units if unit.text == "\n")]
        is_anchored = self.text.endswith(_LINE_END, 0, self.end)
        written = ""
        for line, separator, units in zip(self.lines, breaks, lines, strict=True):
            source = self._line_source(units, line)
            if source and is_anchored:
                source = source.replace(_LINE_END, " ").strip()
            if source is None or not (source or _is_plain_break(separator)):
                return None
            written += separator + source if source else ""
        if not is_anchored:
            return written
        # The end of the line moves with the end of the op, if that is in sight.
        if not source or _ends_in_a_gap(self.plain) or _ends_in_a_gap(plain):
            return written.removesuffix(" {{.*}}")
        return written + _LINE_END

    def _aligned(self, plain: str) -> list[tuple[str, int | None]]:
        """The units of `plain`, each with the index of the old one that it is, and as many breaks as there were.

        A `-SAME` line may pass over text, so a break that the new text has lost stays where it was.
        """
        from difflib import SequenceMatcher

        from .comparison import Alignment

        old = [unit.text for unit in self.units]
        new = ["\n" if "\n" in text else text for text in _units(plain)]
        lost = old.count("\n") - new.count("\n")
        for _ in range(-lost):
            new[len(new) - 1 - new[::-1].index("\n")] = " "
        aligned: list[tuple[str, int | None]] = []
        # difflib alone finds the better pairing, but in more than quadratic time.
        pairing = SequenceMatcher(None, old, new, autojunk=False) if len(old) < 500 else Alignment(old, new)
        for tag, first, last, start, end in pairing.get_opcodes():
            if tag == "equal":
                aligned += zip(new[start:end], range(first, last), strict=True)
                continue
            texts = new[start:end]
            for _ in range(min(lost, old[first:last].count("\n"))):
                texts.insert(max((at + 1 for at, text in enumerate(texts) if text in "([{<"), default=0), "\n")
                lost -= 1
            aligned += [(text, None) for text in texts]
        return aligned

    def _line_source(self, units: list[tuple[str, int | None]], line: Line) -> str | None:
        # A line may start and end anywhere, so it needs no wildcard to say so, but for `--match-full-lines`.
        needed = [
            index
            for index, (text, origin) in enumerate(units)
            if origin is not None
            or text in self.sources
            or (text.strip() and (line.is_full_line or not text.startswith(WILDCARD)))
        ]
        units = units[needed[0] : needed[-1] + 1] if needed else []
        if not line.is_pattern:
            source = "".join([text for text, _ in units]).strip()
            return None if OPAQUE in _stand_in.sub("", source) else source
        sources = [self._spelling(units, index) for index in range(len(units))]
        for index, (_, origin) in enumerate(units[:-1]):
            if sources[index] in _ESCAPED and "".join(sources[index + 1 : index + 3]).startswith(sources[index]):
                was_so = origin is not None and units[index + 1][1] == origin + 1 and not self._is_literal(origin)
                sources[index] = sources[index] if was_so else _ESCAPED[sources[index]]
        return "".join(sources).strip()

    def _is_literal(self, index: int) -> bool:
        return self.lines[sum(unit.text == "\n" for unit in self.units[:index])].is_literal

    def _spelling(self, units: list[tuple[str, int | None]], index: int) -> str:
        text, origin = units[index]
        if text == "%" and index + 1 < len(units) and units[index + 1][0] in self._with_sigil:
            return ""
        if text.startswith(OPAQUE) and not _stand_in.match(text):
            return self.sources.get(text, "{{[^]]+}}" if text == ANY_MEMBERS else "{{.*}}")
        if origin is None:
            return text
        _, source, escape = self.units[origin]
        if escape is None:
            return source or text
        # An escape serves only if all that it stands for has stayed together.
        first = max(0, index - escape.index(origin))
        is_whole = [each for _, each in units[first : first + len(escape)]] == list(escape)
        return source if is_whole else _ESCAPED.get(text, text)


def _is_plain_break(separator: str) -> bool:
    """Whether nothing but the next line's own prefix lies between two lines."""
    return separator.count("\n") == 1 and separator.lstrip().startswith("//")
