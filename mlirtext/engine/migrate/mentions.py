"""One mention in a comment, and the new text that one migration gives it."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from ...syntax.lexicon import OPAQUE, WILDCARD
from ...syntax.passages import ANY_MEMBERS
from ...syntax.regex import regex
from ...syntax.tokens import is_group, items
from ...tuples import NamedTuple
from ..errors import Decline, Undecided
from ..rewrite.spelling import UNKNOWN_TEXT
from .completion import Completion
from .drafts import draft_op, draft_part
from .recognition import Forms, Place
from .sketch import (
    LONG_VARIABLE,
    NEWLINE,
    as_region,
    crossings,
    has_gaps,
    hides_keys,
    is_gap,
    sketched,
    text_after_a_gap,
    unsketched,
    window_around,
)
from .strength import WILD, implies, opens_a_list, split_at_gaps, took_with_a_gap, words_of

_RESULT = r"[%_][\w$.#:\-]*+"
_results_before = regex(rf"(?:{_RESULT} *+, *+)*+{_RESULT} *+= *+\Z").search
_looks_like_ir = regex(r"[%@<{(=]").search
_dangling = regex(r"(?:[ ,]++\w++ ?+=|[ \n([<{:,=]|->)*+\Z").search
_wildcards = regex(WILD).findall
# `attributes` goes with its dictionary, which a rule cannot see across a gap.
_lone_keywords = regex(rf"(?:attributes|{LONG_VARIABLE})(?!(?:\s|{WILD})*+\{{)").findall
_hidden_dictionary = regex(rf"(?<!<)\{{[ ,]*+(?:(?:{WILD}|\n)[ ,]*+)++\}} ?+")
_unspaced_variables = regex(rf"(?:[:,=]|->)({LONG_VARIABLE})").findall
_MAP = r"affine_(?:map|set)<(?:->|[<>]=|[^<>])*+>"
_maps = regex(rf"(?<=\[)({_MAP}(?:, {_MAP})*+)(?=\])|{_MAP}")
_LINKS = frozenset(["to", "into", "from", "ins", "outs"])


class Mention(NamedTuple):
    """`name` at `offset` of a passage's plain text. Only a directive has gaps, and a `-NOT` one `is_negative`."""

    plain: str
    offset: int
    name: str
    is_directive: bool
    may_go_on: bool
    is_negative: bool = False


class Rewrite(NamedTuple):
    """A passage's new text. It `is_whole` if the old text had every literal, and every hole that the rule reads."""

    plain: str
    is_whole: bool


class Ambiguous(Undecided):
    """The new text depends on what a directive's gaps hold, and the directive as it is would fail in some case."""


class Excerpt:
    """The op that a mention names, or the text around a part: `known`, between `before` and `after`."""

    def __init__(self, mention: Mention, clauses: frozenset[str], *, is_part: bool) -> None:
        plain, offset = mention.plain, mention.offset
        start = 0 if is_part else offset - plain.endswith('"', 0, offset)
        clauses = clauses if mention.is_directive and not is_part else frozenset()
        window = window_around(plain, offset, start, is_op=not is_part, clauses=clauses)
        results = None if is_part else _results_before(plain, max(0, start - 400), start)
        self.mention = mention
        self.results = results[0] if results else ""
        self.before = plain[: window.start - len(self.results)]
        self.known = plain[window.start : window.end]
        self.after = plain[window.end :]
        # Text with a stray bracket or quote can be recognised as far as it goes, but not rewritten.
        self.is_broken = not is_part and (window.is_broken or bool(window.open and not mention.is_directive))
        self._breaks_inside_brackets = window.is_broken and bool(window.open)
        # Whether the op may go on after the text that is known.
        self.is_cut = self.is_broken or bool(window.open) or (mention.may_go_on and not self.after)
        if mention.is_directive or self.is_cut:
            text = sketched(self.known, window, is_cut=self.is_cut)
        else:
            text = self.known.replace("\n", NEWLINE)
        self._occurrence = self.known.count(mention.name, 0, offset - window.start)
        self.place = Place(text, self._offset_in(text))

    @cached_property
    def _known_words(self) -> set[str]:
        return set(words_of(self.known))

    def _offset_in(self, text: str) -> int:
        return len(self.mention.name.join(text.split(self.mention.name)[: self._occurrence + 1]))

    def prefer_a_region(self, migrations: list[Forms]) -> None:
        """Take a last `{` for a region's, if the directive then shows all of an old form."""
        if text := as_region(self.place.text):
            place = Place(text, self.place.offset)
            if any((old := forms.as_old(place)) and old.is_shown for forms in migrations):
                self.place = place

    def reading(self, forms: Forms, *, most: bool) -> str | None:
        """The new text if the gaps hold as little of the pattern as they can, or as much."""
        completion = None if self.is_broken or self.is_prose(forms) else forms.as_old(self.place, most=most)
        return self._draft(forms, completion).plain if completion else None

    def is_prose(self, forms: Forms) -> bool:
        """Whether the name is only spoken of, as in a sentence, a string or the text of an error."""
        if forms.is_part:
            return not self.mention.is_directive and not _looks_like_ir(self.mention.plain)
        if self.known.startswith('"') and not self.known.startswith(f'"{self.mention.name}"('):
            return self.known != f'"{self.mention.name}"' or bool(self.after)
        if self.before.endswith("(") and self.after.startswith(")") and self.known == self.mention.name:
            return True
        return self.before.endswith(("'", "`")) if self.mention.is_directive else bool(self.before.strip())

    def rewrite(self, forms: Forms) -> Rewrite | None:
        """None if the text cannot be in the old form. Declines if it can, and the result is not sure."""
        try:
            return self._rewrite(forms, self.place)
        except Decline:
            # A `{` that ends the directive was read as a dictionary's, and may be a region's.
            text = as_region(self.place.text)
            if text and (rewrite := self._rewrite(forms, Place(text, self.place.offset))):
                return rewrite
            raise

    def _rewrite(self, forms: Forms, place: Place) -> Rewrite | None:
        least = None if self.is_prose(forms) else forms.as_old(place)
        if least is None:
            return None
        if self.is_broken or self._is_misread(forms, place, least):
            raise Undecided
        # The gaps may hold as little of the pattern as they can, or as much. A result must pass in both cases.
        most = forms.as_old(place, most=True) or least
        drafts = [self._draft(forms, each) for each in ([least] if most.text == least.text else [least, most])]
        possible = drafts + ([] if least.is_shown else list(self._crossing_drafts(forms, least)))
        # A result that passes only by checking less than the directive did would weaken the test unnoticed.
        kept = self._known_words.intersection(word for draft in drafts for word in words_of(draft.plain))
        kept = {word for word in kept - forms.words if not word.startswith(WILDCARD)}
        for draft in drafts:
            if kept.issubset(words_of(draft.plain)) and all(implies(other.plain, draft.plain) for other in possible):
                return Rewrite(draft.plain, least.is_shown and drafts[0].is_whole)
        if all(implies(other.plain, self.mention.plain) for other in possible):
            return Rewrite(self.mention.plain, is_whole=False)
        raise Ambiguous

    def _is_misread(self, forms: Forms, place: Place, least: Completion) -> bool:
        """Whether the text fits the pattern only if its gaps hold no bracket, and there is a sign that they do."""
        if not forms.is_part:
            # The rest of a dictionary may hold a key for which the rule has another pattern.
            if forms.keys and forms.all_keys - forms.keys and hides_keys(place.text):
                return True
            return not least.is_shown and _has_entered_a_dictionary(forms, place.text)
        if self._breaks_inside_brackets and has_gaps(self.known[self.known.find(self.mention.name) :] + self.after[:1]):
            return True
        return not least.is_shown and (not forms.is_retired or bool(text_after_a_gap(place.text, place.offset)))

    def _crossing_drafts(self, forms: Forms, least: Completion) -> Iterator[Rewrite]:
        """The results if a gap spans two pairs of brackets, as it would the `) outs(` in `ins({{.*}})`."""
        for text in crossings(self.place.text):
            place = Place(text, self._offset_in(text))
            for completion in (forms.as_old(place), forms.as_old(place, most=True)):
                if completion and completion.literals > least.literals:
                    yield self._draft(forms, completion)

    def _draft(self, forms: Forms, completion: Completion) -> Rewrite:
        """Run the rule on a completion, and turn what it writes back into the text of a directive."""
        text = completion.text
        new = draft_part(forms, text, self._offset_in(text)) if forms.is_part else draft_op(forms, self.results, text)
        if not new.strip() and not forms.is_part:
            if self.before.strip() or self.after.strip():
                raise Decline("the line has more on it than the op")
            return Rewrite("", is_whole=True)
        if opens_a_list(completion, new):
            raise Undecided
        is_decided = UNKNOWN_TEXT not in new
        new = self._joined_to_name(new, unsketched(completion.restored(new)), forms)
        new = self._respaced(new)
        if forms.keys:
            # The entries that a gap hides may be none, or may all have left the dictionary.
            new = _hidden_dictionary.sub(lambda found: "\n" * found[0].count("\n") or UNKNOWN_TEXT, new)
        new = self._trimmed(new, forms) if self.is_cut and not self.after else new
        new = self._without_new_ending(new) if self.mention.is_directive and not self.after.strip() else new
        if self.mention.is_directive and "affine_" in new and "affine_" not in self.known:
            # A tool may print a map as an alias.
            if forms.shares_its_new_name:
                raise Decline("only its maps would tell the new op from others, and a tool prints those as aliases")
            new = _maps.sub(lambda found: ANY_MEMBERS if found[1] else UNKNOWN_TEXT, new)
        lost = self._known_words.difference(words_of(new), forms.words)
        if self.mention.is_negative and (lost or UNKNOWN_TEXT in new or ANY_MEMBERS in new):
            raise Decline("in the new form, this `-NOT` would forbid more than it did")
        if forms.is_part and len(_lone_keywords(new)) > len(_lone_keywords(self.known)):
            raise Undecided
        # What the rule could not work out may be just what stands for the words that are gone.
        dropped = self._dropped(new, forms)
        if dropped and (not is_decided or took_with_a_gap(completion, dropped)):
            raise Undecided
        return Rewrite(self.before + new + self.after, is_decided)

    def _dropped(self, new: str, forms: Forms) -> list[str]:
        """The words, other than the pattern's own, that the directive has more often than `new` has."""
        words = Counter(words_of(self.known)) - Counter(words_of(new))
        return [
            each for each in words if each not in (*forms.words, self.mention.name) and not each.startswith(WILDCARD)
        ]

    def _joined_to_name(self, sketch: str, new: str, forms: Forms) -> str:
        """A lone `linalg.add` becomes `linalg.elementwise <add>`, with no wildcard after the new name."""
        name, _, rest = new.partition(UNKNOWN_TEXT)
        is_alone = forms.is_retired and self.known == self.mention.name
        words = rest.partition(UNKNOWN_TEXT)[0].split()
        return f"{name} {rest}" if is_alone and words and sketch.split()[:2] == [name, words[0]] else new

    def _respaced(self, new: str) -> str:
        """In `:{{.*}}` the regex matches a space too. If the rule has moved that space, a new wildcard is needed."""
        for wildcard in _wildcards(self.known):
            if "{" + wildcard not in self.known:
                new = new.replace(f"{{{wildcard} ", "{" + wildcard)
            sign = self.known.partition(wildcard)[0][-1:]
            is_moved = sign in (":", ",", "=") and sign + wildcard not in new
            if is_moved or any(each in new and each not in self.known for each in (f" {wildcard}", f"{wildcard} ")):
                new = new.replace(wildcard, UNKNOWN_TEXT)
        if any(f" {variable}" in new for variable in _unspaced_variables(self.known)):
            raise Undecided
        return new

    def _without_new_ending(self, new: str) -> str:
        """A last `vector<{{.*}}f32>` may match up to the end of a later type, so nothing can be added after it."""
        *_, (last, start) = items(self.known, unclosed=True)
        if is_group(last, "<") and is_gap(last[1:-1]):
            return new
        word = self.known[self.known.rfind(" ", 0, start) + 1 :] if last[0] not in "([{" else ""
        head, *tails = split_at_gaps(word)
        if not (tails and tails[-1] and head[:1] not in ("", "%") and tails[-1] in new):
            return new
        end = new.rfind(tails[-1]) + len(tails[-1])
        if end == len(new) or set(words_of(new[end:])) & self._known_words:
            return new
        if not self.is_cut:
            raise Undecided
        return new[:end]

    def _trimmed(self, new: str, forms: Forms) -> str:
        """`new`, cut at the first wildcard after the directive's own words. A directive may stop anywhere."""
        pieces = new.split(UNKNOWN_TEXT)
        shown = [index for index, piece in enumerate(pieces) if not self._known_words.isdisjoint(words_of(piece))]
        # A piece of the old name may now follow the new one, as when `linalg.add` becomes `linalg.elementwise <add>`.
        if forms.is_retired and len(pieces) > 1 and set(words_of(pieces[1])) - forms.words:
            shown.append(1)
        # New words may say what the old name did, or a word that is gone.
        if forms.shares_its_new_name or any(OPAQUE not in word for word in self._dropped(new, forms)):
            shown += [index for index, piece in enumerate(pieces) if set(words_of(piece)) - forms.words - _LINKS]
        count = max(shown, default=0) + 1
        if count == len(pieces):
            return new
        kept = UNKNOWN_TEXT.join(pieces[:count]).rstrip()
        ends = kept[-1:] + self.known[-1]
        if ends[0] == ends[-1] or not ends.strip("([<"):
            return kept
        dangling = _dangling(kept)
        return kept[: dangling.start()] if dangling else kept


def _has_entered_a_dictionary(forms: Forms, sketch: str) -> bool:
    """Whether a `=` that the pattern does not have stands outside all brackets, after a gap or one of the keys."""
    if "=" in forms.words or "=" not in sketch:
        return False
    return any(
        sign == "=" and (is_gap(word) or word.endswith(tuple(forms.all_keys)))
        for (word, _), (sign, _) in pairwise(items(sketch))
    )
