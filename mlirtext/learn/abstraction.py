"""Makes patterns of one example: the keywords and signs stay, and what differs from use to use becomes holes."""

from collections.abc import Iterator, Sequence
from itertools import product

from .patterns import Hole, Pattern
from .terms import Term, Terms, common_ends, dictionary_indexes, key_of, members, terms_of, walk

_RESULT_SIGNS = ("->", "to", "into")
AFTER_WORDS = {"to": "target", "into": "target", "from": "source"}
_ROLES = {"value": "operand", "symbol": "name", "string": "text", "region": "body", "word": "kind", "block": "target"}
_ROLES |= {"gap": "piece", "group": "list", "clause": "clause", "sign": "piece"}


def patterns_for(before: Terms, after: Terms, *, is_part: bool) -> Iterator[Pattern]:
    """Each reading of the example, those that keep most of what was unchanged in sight first."""
    seen = set()
    for folds, opens, lists, words in product((1, 0, 2), (True, False), (0, 1, 2), ("", "kept", "dropped")):
        if words and (folds, opens, lists) != (1, True, 0):
            continue
        abstraction = _Abstraction(after, folds=folds, lists=lists, opens=opens, words=words)
        text = abstraction.part(before) if is_part else abstraction.op(before)
        if text not in seen:
            seen.add(text)
            yield Pattern(text, tuple(abstraction.holes), is_part, is_loose=folds == 2 or bool(words))


def literal(text: str) -> str:
    """Text as it must be written in a pattern or a template."""
    return text if text.startswith('"') else text.replace("$", "$$")


class _Abstraction:
    """The options say how to read the example.

    - `folds`: one hole takes nothing that is unchanged (0), an unchanged signature (1), or all before and after the
      edit (2).
    - `lists`: a list has a hole for each member (0), or is one hole (1), even if members are like `%a: i1` (2).
    - `opens`: the pattern looks into a type or an attribute of which a piece is used.
    - `words`: bare words are holes too, if they are "kept" or if they are "dropped".
    """

    def __init__(self, after: Terms, *, folds: int, lists: int, opens: bool, words: str) -> None:
        self.after = after
        self.folds, self.lists, self.opens, self.words = folds, lists, opens, words
        self.holes: list[Hole] = []
        everything = list(walk(after))
        self._kept = {term.key for term in everything}
        self._kept_contents = {key_of(term.children) for term in everything if term.group}
        self._by_head = {term.head: term for term in reversed(everything) if term.group}
        self._context = ""
        self._is_op = self._is_in_signature = False

    def op(self, before: Terms) -> str:
        self._is_op = True
        name, rest, new = literal(before[0].text), before[1:], self.after[1:]
        if before[0].group:
            name, rest = literal(before[0].head), (Term("", before[0].group, ""), *rest)
        return name + self._sequence(_with_dictionary(rest, new), new, "")

    def part(self, before: Terms) -> str:
        first = before[0]
        if first.entries is not None:
            return self._dictionary(first, self.after, is_open=True)
        self._context = first.head
        head = self._opened(first) if first.group else literal(first.head)
        return head + self._sequence(before[1:], (), "", key=first.head if before[1:2] and not first.group else "")

    def _hole(self, run: Sequence[Term], role: str = "", *, is_list: bool = False, bracket: str = "") -> str:
        are_values = bool(run) and all(term.kind == "value" or term.head == "," for term in run)
        is_value = are_values and (is_list or len(run) == 1)
        if not role:
            role = self._role(run) + "s" * is_list
        sigil = "%" if is_value and bracket != "kept" else "$"
        name = f"hole__{len(self.holes)}"
        self.holes.append(Hole(name, sigil, is_list, role, self._context, bracket, self._is_in_signature, key_of(run)))
        return self.holes[-1].spelling

    def _role(self, run: Sequence[Term]) -> str:
        kind = run[-1].kind if run and run[-1].kind == "symbol" else run[0].kind if run else "group"
        if kind == "type" or (self._is_in_signature and kind in ("gap", "group")):
            return "result_type" if self._context in _RESULT_SIGNS else "type"
        if kind == "value" and self._context.isidentifier() and self._is_op:
            return AFTER_WORDS.get(self._context, self._context)
        return _ROLES.get(kind, kind)

    def _is_data(self, terms: Terms, index: int, opener: str) -> bool:
        """Whether a hole takes the whole term."""
        term = terms[index]
        previous = terms[index - 1].head if index else ""
        following = terms[index + 1] if index + 1 < len(terms) else None
        if term.kind == "word":
            if following and following.head == "=":
                return False
            if following and following.kind == "symbol":
                return term.key in self._kept and term.head in ("private", "public", "nested")
            is_alone = following is None or following.head in (",", ":")
            is_listed = bool(following and following.head == "," and previous in ("", ","))
            return (
                previous == "="
                or is_listed
                or (bool(opener) and is_alone)
                or self.words == ("kept" if term.key in self._kept else "dropped")
            )
        if term.kind in ("type", "attribute") and term.group and term.key not in self._kept and self.opens:
            return term.head not in self._by_head and not any(self._is_used(each) for each in walk([term]))
        return term.kind not in ("sign", "clause", "group")

    def _is_used(self, term: Term) -> bool:
        if term.group and key_of(term.children) in self._kept_contents:
            return True
        if term.opener == "[" and key_of(term.children) in key_of(self.after):
            return True
        return term.kind not in ("sign", "shape") and term.key in self._kept

    def _sequence(self, terms: Terms, new: Terms, opener: str, key: str = "") -> str:
        """`new` is what the terms became, if that is known. `key` names the one hole that they may be."""
        start, end = self._folded(terms, new, opener)
        written = ""
        if start:
            is_listed = terms[start - 1].head == "," or not opener
            written = terms[0].space + self._hole(terms[: start - 1], "leading", is_list=is_listed, bracket="kept")
            start -= 1
        dictionaries = dictionary_indexes(terms) if self._is_op and not opener else []
        index = start
        while index < end:
            term = terms[index]
            if index in dictionaries:
                written += term.space + self._dictionary(term, new, is_open=False)
                index += 1
            elif self._is_data(terms, index, opener):
                stop = self._end_of_data(terms, index, end, opener)
                run = terms[index:stop]
                has_key = index > 1 and terms[index - 1].head == "=" and terms[index - 2].kind == "word"
                is_keyed = index == 1 and terms[0].head == "="
                role = terms[index - 2].head if has_key else key if is_keyed or len(run) == len(terms) else ""
                is_list = self.lists > 0 and not (has_key or is_keyed) and self._may_be_list(run, opener)
                bracket = opener if len(run) == len(terms) else ""
                written += term.space + self._hole(run, role, is_list=is_list, bracket=bracket)
                index = stop
            else:
                named = terms[index - 2].head if index > 1 and terms[index - 1].head == "=" else key * (index < 2)
                # A word must not run on from the name of a hole.
                space = term.space or " " * (written[-1:].isalnum() and term.head[:1].isalnum())
                written += space + (self._opened(term, named) if term.group else literal(term.head))
                self._pass(term, opener)
                index += 1
        if end < len(terms):
            tail = [term for term in terms[end:] if term.kind != "region"]
            self._pass(tail[0], opener)
            is_list = len(tail) > 2 or bool(opener)
            role = "trailing" if tail[0].head != ":" else "types" if is_list else "type"
            written += f"{tail[0].space}{tail[0].head} {self._hole(tail[1:], role, is_list=is_list, bracket='kept')}"
        return written

    def _pass(self, term: Term, opener: str) -> None:
        if not term.group and term.head != "=":
            self._context = term.head
            self._is_in_signature |= term.head in (":", "->") and not opener and self._is_op

    def _folded(self, terms: Terms, new: Terms, opener: str) -> tuple[int, int]:
        """The stretch that is spelt out. What is before and after it is one hole each, next to a sign."""
        if not (self.folds and new):
            return 0, len(terms)
        same_start, same_end = common_ends(terms, new)
        signs = [
            index
            for index, term in enumerate(terms[:-1])
            if term.head in ((",",) if opener else (":",)) and (self.folds == 2 or not opener)
        ]
        has_region = any(term.kind == "region" or term.entries is not None for term in terms[len(terms) - same_end :])
        end = next((i for i in signs if i >= len(terms) - same_end and (opener or not has_region)), len(terms))
        if self.folds < 2:
            return 0, end
        stops = [
            index
            for index, term in enumerate(terms[: min(same_start + 1, end)])
            if index and (term.head == "," if opener else term.head in (":", "->") or term.entries is not None)
        ]
        stops = [index for index in stops if index < same_start or not opener]
        return (stops[-1] + 1 if stops else 0), end

    def _end_of_data(self, terms: Terms, index: int, end: int, opener: str) -> int:
        """Two `$` holes cannot touch, so data goes on until a value or a sign, or with `lists` over commas too."""
        kind, stop = terms[index].kind, index + 1
        is_listed = self.lists > 0 and not (index and terms[index - 1].head == "=")
        while stop < end:
            if kind != "value" and terms[stop].kind != "value" and self._is_data(terms, stop, opener):
                stop += 1
            elif (
                is_listed
                and terms[stop].head == ","
                and stop + 1 < end
                and terms[stop + 1].kind in (kind, "gap")
                and self._is_data(terms, stop + 1, opener)
            ):
                stop += 2
            else:
                break
        return stop

    @staticmethod
    def _may_be_list(run: Terms, opener: str) -> bool:
        return len(members(run)) > 1 or (len(run) == 1 and run[0].kind in ("value", "type"))

    def _opened(self, term: Term, key: str = "") -> str:
        inner, opener = term.children, term.opener
        key = term.head if term.kind == "clause" else key
        self._context = term.head or self._context
        if term.head == "dense" and inner:
            # A list and a splat are two spellings of the same elements.
            return _bracketed(term, self._hole(inner, "literal", bracket=opener))
        shapes = {tuple(each.head for each in member if each.kind == "sign") for member in members(inner)}
        is_kept = term.key in self._kept or key_of(inner) in self._kept_contents
        is_plain = shapes <= {()} and all(
            self._is_data(inner, i, opener) or inner[i].head == "," for i in range(len(inner))
        )
        is_list = (self.lists == 2 and len(shapes) < 2) or (self.lists == 1 and is_plain and opener != "<")
        if term.entries is None and ((is_kept and inner and opener != "<") or is_list or (term.key in self._kept)):
            role = key or self._list_role(term)
            bracket = "kept" if term.key in self._kept else opener
            return _bracketed(term, self._hole(inner, role, is_list=True, bracket=bracket))
        new = self._by_head.get(term.head) if term.head else None
        written = self._sequence(inner, new.children if new else (), opener, key)
        return _bracketed(term, written)

    def _list_role(self, term: Term) -> str:
        if term.opener == "[":
            return "indices" if all(each.kind in ("value", "number", "sign") for each in term.children) else "members"
        if term.opener == "<":
            return "parameters"
        if any(each.head == ":" for each in term.children[1:2]):
            return "results" if self._context == "->" else "arguments"
        return self._role(term.children) + "s" if term.children else "arguments"

    def _dictionary(self, term: Term, new: Terms, *, is_open: bool) -> str:
        """The keys that changed. Others are allowed unless keys leave and none stays: one unseen might leave too."""
        entries = term.entries or {}
        others = [new[index] for index in dictionary_indexes(new)]
        same = [each for each in others if each.opener == term.opener] or others
        kept = {key_of(entry) for each in same for entry in (each.entries or {}).values()}
        written = []
        for key, entry in entries.items():
            if key_of(entry) not in kept:
                self._context = key
                value = self._sequence(entry[1:], (), "{", key.strip('"').rpartition(".")[2])
                written.append(literal(key) + value)
        is_dropped = not any(key in key_of(new) for key in entries)
        if is_open or len(written) < len(entries) or same or is_dropped:
            self._context = "<{" if term.opener == "<" else "{"
            written.append(self._hole((), "attrs", is_list=True, bracket="{"))
        braces = "{" + ", ".join(written) + "}"
        return f"<{braces}>" if term.opener == "<" else braces


def _bracketed(term: Term, inside: str) -> str:
    return literal(term.head) + term.opener + inside + term.group[-1]


def _with_dictionary(before: Terms, after: Terms) -> Terms:
    """An op that gains a dictionary may have had one, in the same place."""
    gained = dictionary_indexes(after)
    if not gained or dictionary_indexes(before):
        return before
    index = gained[0]
    following = after[index + 1].key if index + 1 < len(after) else ""
    places = [i for i, term in enumerate(before) if term.key == following or term.head == ":"]
    place = next((i for i in places if before[i].key == following), places[0] if places else len(before))
    word = "attributes " * (index > 0 and after[index - 1].head == "attributes")
    return (
        *before[:place],
        *terms_of(f"_ {word}{'<{}>' if after[index].opener == '<' else '{}'}")[1:],
        *before[place:],
    )
