"""Tells whether an op, or the sketch of a directive, is in a migration's old form or in a current one."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from weakref import WeakKeyDictionary

from ...syntax.aliases import Aliases
from ...syntax.lexicon import OPAQUE
from ...syntax.regex import regex
from ...syntax.tokens import is_group
from ..language.rule_set import RuleSet
from ..match import patterns
from ..match.patterns import Element, Fragment, dictionary_keys, is_generic
from ..match.search import Searcher
from ..rewrite.rule import Rule
from .completion import HOLES, NO_ALIASES, Completion, Form, GapMatcher, levels_at

_BUILTINS = ("affine_map", "affine_set", "array", "complex", "dense", "loc", "memref", "tensor", "tuple", "vector")

_in_braces = regex(r"\{([^{}]*+)").findall
_keys = regex(r"(?:\A|,)\s*+([\w.]++)").findall

# The migrations of one name often share forms, and each is asked about the same text in turn.
_shared_form = lru_cache(maxsize=1024)(Form)


class Place:
    """A mention at `offset` of balanced text. For an op, the text is its own."""

    def __init__(self, text: str, offset: int, aliases: Aliases = NO_ALIASES) -> None:
        self.text = text
        self.offset = offset
        self.aliases = aliases
        self.is_quoted = text.endswith('"', 0, offset)
        self.answers: dict[tuple[Form, bool], Completion | None] = {}


class Forms:
    """One `match` of a migration, which is its `old` form, and the current forms, which need no change.

    The op's name `is_retired` if no current form has it. `keys` are those in the old form's dictionaries.
    """

    def __init__(self, rule: Rule, searcher: Searcher, rules: RuleSet) -> None:
        assert rule.migration is not None
        self.rule = rule
        self.searcher = searcher
        self.old = searcher.pattern.root.fragment
        self.is_part = searcher.pattern.is_part
        self.is_local = rule.migration.is_local
        self.is_retired = self.old.name in rule.migration.retired
        self._rules = rules
        self._is_generic = is_generic(self.old)
        self.keys = dictionary_keys(self.old)
        self.words = frozenset(_words(self.old.elements))
        holes = [*_holes(self.old.elements)]
        self.repeats_a_hole = len(set(holes)) < len(holes)
        self._literals = searcher.pattern.literals if not searcher.pattern.links else ()
        self.spare_words = frozenset(_spare_words(self.old.elements))
        # A builtin such as `vector<...>` has many forms, of which a pattern means only some.
        self.is_builtin = self.old.elements[0].text in _BUILTINS
        self.may_be_partway = self.is_retired or (rule.edits and not self.is_builtin)
        # Words such as `outs`, which a `(` follows.
        pairs = pairwise(self.old.elements)
        self.clauses = frozenset(word.text for word, group in pairs if word.kind == patterns.WORD and group.text == "(")
        current = [form for form in rule.migration.current if self.is_part or form.name == self.old.name]
        # An op is not current while it has a key that any of the rule's patterns takes out of the dictionary.
        olds = [each.pattern.root.fragment for each in rule.searchers]
        self.all_keys = frozenset().union(*(dictionary_keys(old) for old in olds if old.name == self.old.name))
        self.new = [] if self.is_retired else current
        self._old = _shared_form(self.old)
        # A form that was worked out from the template has holes that would take anything, the old form included.
        stated, outer = rule.migration.current[: rule.migration.stated], _outer_words(self.old)
        # What the rule itself may write. A directive about an op that it changes must fit one of these.
        self.written = [form for form in self.new if form not in stated] or self.new
        self.retired_words = self.words.difference(*(_words(form.elements) for form in current))
        self._current = [
            _shared_form(
                form,
                self.all_keys - dictionary_keys(form),
                frozenset() if form in stated or self.is_part else outer.difference(*map(_outer_words, current)),
            )
            for form in self.new
        ]
        self._retired_keys = self.keys.difference(*map(dictionary_keys, current))

    def has_syntax_of(self, place: Place) -> bool:
        """Whether both are in the custom form, or both in the generic. A part, or a hole for the name, fits either."""
        return self.is_part or self.old.name is None or self._is_generic == place.is_quoted

    def is_old_part(self, words: tuple[str, ...]) -> bool:
        """Whether the words of a part that fit only so far have one that the migration takes away."""
        return self.is_part and any(word.isidentifier() and word in self.retired_words for word in words)

    @cached_property
    def shares_its_new_name(self) -> bool:
        """Whether an op of another name gets the same one, so that only the rest of the op tells the two apart."""
        others = (rule for name, pairs in self._rules.migrations.items() if name != self.old.name for rule, _ in pairs)
        return self.is_retired and any(not _new_names(self.rule).isdisjoint(_new_names(rule)) for rule in others)

    def shows_a_retired_key(self, text: str) -> bool:
        """Whether text has, inside braces, a key that the migration takes out of the dictionary."""
        keys = self._retired_keys
        return bool(keys) and any(not keys.isdisjoint(_keys(entries)) for entries in _in_braces(text))

    def may_be_shown(self, text: str) -> bool:
        """A quick test that text must pass to have all the literals of the old form."""
        return all(map(text.__contains__, self._literals))

    def as_old(self, place: Place, *, most: bool = False) -> Completion | None:
        return self._completed(self._old, place, most=most and OPAQUE in place.text)

    def as_current(self, place: Place) -> Iterator[Completion]:
        for form in self._current:
            # `!my.ptr` is the start of every `!my.ptr<...>`, and shows none of them to be current.
            if self.is_part and len(form.fragment.elements) == 1 and self._has_other_content(place):
                continue
            if completion := self._completed(form, place):
                yield completion

    def _completed(self, form: Form, place: Place, *, most: bool = False) -> Completion | None:
        if not self.is_part and form.fragment.name and is_generic(form.fragment) != place.is_quoted:
            return None
        if (form, most) not in place.answers:
            matcher = GapMatcher(place.text, place.aliases, form, most=most)
            place.answers[form, most] = matcher.complete_part(place.offset) if self.is_part else matcher.complete_op()
        return place.answers[form, most]

    def is_partway(self, place: Place) -> bool:
        """Whether text that fits neither form is close enough to the old one to deserve a warning."""
        if not (self.rule.edits and self.may_be_partway):
            return False
        if self.is_part:
            return self._has_other_content(place)
        has_a_key = not self.keys or any(key in place.text for key in self.keys)
        has_its_word = self.old.name is not None or all(each in place.text for each in self._literals[:1])
        return self.has_syntax_of(place) and has_a_key and has_its_word

    def _has_other_content(self, place: Place) -> bool:
        """Whether a part's literal has the pattern's bracket after it, and something else inside."""
        start = self.old.elements[:2]
        levels = levels_at(place.text, place.offset)
        if len(start) < 2 or start[1].kind != patterns.GROUP or not levels:
            return False
        sequence, index = levels[0]
        has_bracket = index + 1 < len(sequence) and is_group(sequence[index + 1][0], start[1].text)
        return has_bracket and not GapMatcher(place.text, place.aliases, self._old).match_prefix(start, sequence, index)


_known: WeakKeyDictionary[RuleSet, dict[str, list[Forms]]] = WeakKeyDictionary()


def migrations_of(name: str, rules: RuleSet) -> list[Forms]:
    """The migrations whose patterns start with `name`."""
    known = _known.setdefault(rules, {})
    if name not in known:
        known[name] = [Forms(*pair, rules) for pair in rules.migrations_of(name)]
    return known[name]


def _new_names(rule: Rule) -> set[str | None]:
    """The names that a migration gives to the ops whose own it retires."""
    assert rule.migration is not None
    return {form.name for form in rule.migration.current if rule.migration.retired} - {None}


def _outer_words(fragment: Fragment) -> frozenset[str]:
    """The keywords, arrows and colons that stand outside all brackets."""
    words = (each.text for each in fragment.elements if each.kind == patterns.WORD)
    return frozenset(word for word in words if word.isidentifier() or word in ("->", ":"))


def _words(elements: tuple[Element, ...]) -> Iterator[str]:
    for element in elements:
        if element.kind in (patterns.WORD, patterns.ENTRY):
            yield element.text
        yield from _words(element.children)


def _holes(elements: tuple[Element, ...]) -> Iterator[str]:
    for element in elements:
        if element.kind in HOLES and element.text != patterns.UNNAMED:
            yield element.text
        yield from _holes(element.children)


def _spare_words(elements: tuple[Element, ...]) -> Iterator[str]:
    """The literals of the optional pieces that follow a hole, which would take them if they did not match."""
    for index, (before, element) in enumerate(pairwise(elements), 2):
        if element.kind == patterns.OPTIONAL and before.kind in (patterns.TEXT, patterns.TEXTS):
            piece = elements[index : index + element.length]
            yield from (each.text for each in piece if each.kind == patterns.WORD and each.text != ",")
    for element in elements:
        yield from _spare_words(element.children)
