"""Finds what of upstream's dialects does not fit a release, and which release was the last to have it."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache, partial

from ...syntax.brackets import end_of_group
from ...syntax.lexicon import COMMENT, STRING
from ...syntax.op_names import leading_words
from ...syntax.regex import regex
from ...syntax.tree import Chunk, Op
from ...tuples import NamedTuple
from ..declarations import Definition, dialect_of
from ..lookup import is_named
from ..table import Table
from .history import DECLARED, NEWEST, declared_in, facts, nearest_declared, releases_with

# `#gpu<dim x>` is `#gpu.dim<x>`.
_SIGIL_NAME = r"[a-z_]\w*+(?:\.[\w.]++|<[a-z_]\w*+)"
_sigil_names = [regex(sigil + _SIGIL_NAME).findall for sigil in "!#"]
_in_code = regex(rf"{STRING}|{COMMENT}|([!#]{_SIGIL_NAME})").finditer
_long_words = regex(rf"{COMMENT}|(?<![\w%@$.])([A-Za-z]\w{{7,}}+)(?!\.)").finditer


class Misfit(NamedTuple):
    """`extent` is the text that another report would have to be in, to be about the same thing."""

    offset: int
    length: int
    message: str
    extent: range


def _last_of(releases: range) -> str:
    last = releases[-1]
    return f"LLVM {last}" + " or 18" * (last == 17)


class Target:
    """A release that text should fit. What the user declares is not upstream's, and neither is its dialect."""

    def __init__(self, release: int, table: Table) -> None:
        self.release = release
        self._table = table
        self._judges = nearest_declared(release)
        self._harmless: set[str] = set()
        self._cases = {
            case: (dialect_of(enum), releases)
            for name, releases in facts("case").items()
            for enum, _, case in [name.partition(":")]
            # A short word could be anything. Those are looked for only where a declaration expects the enum.
            if len(case) > 7 and releases[-1] < release
        }
        self._cases_of: dict[str, list[str]] = {}
        for case, (dialect, _) in self._cases.items():
            self._cases_of.setdefault(dialect, []).append(case)
        # For a word that is harmless without them: the keys or enum values that would make it suspect.
        self._signs: dict[str, Collection[str]] = {}
        self._keys: dict[str, set[str]] = {}
        for name in facts("key") if release == NEWEST else ():
            self._keys.setdefault(name.partition(":")[0], set()).update(name.partition(":")[2].split(","))
        self.absence = lru_cache(8192)(self._absence)
        self._has_changed = lru_cache(8192)(self._may_have_changed)
        self._respelt_after = lru_cache(8192)(self._last_with_syntax)
        self._fault = lru_cache(4096)(self._fault_of)

    def is_own(self, name: str) -> bool:
        return self._table.names.is_own(name) or self._table.names.has_every_op_of(dialect_of(name))

    def _absence(self, name: str) -> str | None:
        releases, release = releases_with(name), self.release
        if releases is None or release in releases or self.is_own(name):
            return None
        start = f"LLVM {release} has no `{name}`"
        if not releases:
            is_known = release < NEWEST or NEWEST in facts("dialect")[dialect_of(name)]
            return f"{start}, and neither has any release since {DECLARED[0]}" if is_known else None
        # No table shows what LLVM 18 has.
        if release == 18 and (17 in releases or 19 in releases):
            return None
        if release < releases[0]:
            return f"{start}; it is newer"
        return f"{start}; the last release with it was {_last_of(releases)}"

    def _may_have_changed(self, name: str) -> bool:
        has_changed = name in facts("form") and facts("form")[name][0] < self.release
        return bool(has_changed or self._respelt_after(name)) and not self.is_own(name)

    def _last_with_syntax(self, name: str) -> int | None:
        """The last release that read LLVM 22's syntax for the op, if that is before this one."""
        lasts = (releases[-1] for each, releases in facts("syntax").items() if is_named(name, [each]))
        return next((last for last in lasts if last < self.release), None)

    def removed_names(self) -> list[str]:
        return [name for name, releases in facts("name").items() if releases[-1] < self.release]

    def may_misfit(self, text: str) -> bool:
        """Tells from names alone that a text needs no closer look."""
        words = leading_words(text).union(*(find(text) for find in _sigil_names))
        if "type" in words and "= type " in text:
            return True
        signs: set[str] = set()
        for word in words - self._harmless:
            if word not in self._signs:
                name = word.strip('"').replace("<", ".")
                if self.absence(name) or self._has_changed(name) or (word[0] == '"' and releases_with(name)):
                    return True
                cases = self._cases_of.get(dialect_of(name), ()) if "." in name else ()
                self._signs[word] = [*self._keys.get(name, ()), *cases]
                if not self._signs[word]:
                    self._harmless.add(word)
            signs.update(self._signs[word])
        return any(map(text.__contains__, signs))

    def _has_lost_case(self, text: str) -> bool:
        return any(f"{name}." in text and any(map(text.__contains__, cases)) for name, cases in self._cases_of.items())

    def misfits(self, chunk: Chunk, *, is_old: bool) -> Iterator[Misfit]:
        """An op is compared with its declaration if that has changed. In a chunk that `is_old`, all are."""
        is_faulty = "expected-error" in chunk.text
        for op in chunk.ops:
            name = op.name
            if not is_old and name in self._harmless and not op.is_generic:
                continue
            if message := self.absence(name) or self._op_message(op, is_old=is_old, is_faulty=is_faulty):
                extent = range(op.start, op.own_spans()[0][1])
                yield Misfit(op.name_start, len(name) + 2 * op.is_generic, message, extent)
        for alias in chunk.alias_definitions:
            if alias.value.startswith("type "):
                message = f"LLVM {self.release} has no keyword `type` in an alias; the last release with it was LLVM 14"
                yield Misfit(alias.start, len(alias.name), message, range(alias.start, alias.start + 1))
        code = chunk.code
        names = {word for find in _sigil_names for word in find(code)}
        if any(self.absence(name := word.replace("<", ".")) or self._has_changed(name) for word in names):
            for found in _in_code(code):
                if found[1] and (message := self._parametric_message(chunk, found[1], found.start())):
                    yield Misfit(found.start(), len(found[1]), message, _line_around(code, found.start()))
        for found in _long_words(code) if self._has_lost_case(code) else ():
            dialect, releases = self._cases.get(found[1], ("", range(0)))
            if releases and dialect + "." in code and not self.is_own(dialect + "."):
                message = f"LLVM {self.release} has no `{found[1]}`; the last release with it was {_last_of(releases)}"
                yield Misfit(found.start(), len(found[1]), message, _line_around(code, found.start()))

    def _op_message(self, op: Op, *, is_old: bool, is_faulty: bool) -> str | None:
        name = op.name
        if is_old and "." not in name and self._lacks_a_dialect(op):
            return f"LLVM {self.release} has no `{name}` without a dialect; the last release with such ops was LLVM 14"
        if name in self._keys and not op.is_generic and not self.is_own(name) and not _is_short_body(op):
            from .faults import keys_in_dictionary

            if keys := self._keys[name].intersection(keys_in_dictionary(op)):
                last = f"the last release with that form was LLVM {NEWEST - 1}"
                return f"LLVM {NEWEST} does not take `{min(keys)}` from this op's dictionary; {last}"
        if not (self._has_changed(name) or ((is_old or op.is_generic) and releases_with(name))) or self.is_own(name):
            return None
        from .faults import op_fault, op_text

        if (until := self._respelt_after(name)) and not op.is_generic and not op_fault(op_text(op), DECLARED[-1]):
            return f"LLVM {self.release} writes `{name}` differently; the last release with this form was LLVM {until}"
        return self._fault(name, op_fault, (op_text(op),), is_faulty)

    def _lacks_a_dialect(self, op: Op) -> bool:
        """In a `func.func`, only the ops of `func` and `builtin` go without their prefix."""
        is_known = any(releases_with(f"{dialect}.{op.name}") for dialect in ("func", "builtin"))
        is_in_function = op.parent is not None and op.parent.name == "func.func"
        return bool(op.results) and is_in_function and not (is_known or op.is_generic or self.is_own(op.name))

    def _parametric_message(self, chunk: Chunk, word: str, start: int) -> str | None:
        name, code = word.replace("<", "."), chunk.code
        if word in chunk.aliases.definitions or self.absence(name) or not self._has_changed(name):
            return None if word in chunk.aliases.definitions else self.absence(name)
        from .faults import parametric_fault

        opener = start + len(word.partition("<")[0])
        end = end_of_group(code, opener, len(code)) if code.startswith("<", opener) else opener
        return self._fault(name, parametric_fault, (name, code[start:end]), "expected-error" in code)

    def _fault_of(
        self, name: str, fault_in: Callable[..., str | None], arguments: tuple[object, ...], is_faulty: bool
    ) -> str | None:
        fault = partial(fault_in, *arguments)
        judges = [release for release in self._judges if declared_in(release, name)]
        if not judges or not all(reasons := [fault(release) for release in judges]):
            return None
        earlier = [each for each in DECLARED if each < judges[0] and declared_in(each, name) and not fault(each)]
        from .faults import OTHER_SYNTAX

        is_sure = bool(earlier) and (reasons[-1] != OTHER_SYNTAX or _is_read(earlier[-1], name, arguments[-1]))
        # Text that fits no release may be wrong on purpose, or be that of a release without a table.
        if not is_sure and (is_faulty or self.release > DECLARED[-1]):
            return None
        start = f"this `{name}` does not fit LLVM {self.release}, where {reasons[-1]}"
        ending = "; the last release with this form was " if is_sure else "; the op changed after "
        return start + ending + _last_of(range(earlier[-1] + 1)) if earlier else start


def _is_short_body(op: Op) -> bool:
    """In `linalg.map { arith.addf {...} }`, the parent reads the name and the dictionary by itself."""
    parent = op.parent
    return parent is not None and parent.name.startswith("linalg.") and "%" not in op.text


def _is_read(release: int, name: str, text: object) -> bool:
    """Any custom form fits an op that only C++ reads, which shows nothing."""
    declared = declared_in(release, name)
    return isinstance(declared, Definition) or bool(declared and declared.syntax) or getattr(text, "is_generic", False)


def _line_around(text: str, offset: int) -> range:
    return range(text.rfind("\n", 0, offset) + 1, text.find("\n", offset) % (len(text) + 1))
