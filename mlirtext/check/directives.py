"""Finds directives that FileCheck passes over in silence, and variables that no directive defines."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache

from ..syntax.filecheck import Directives
from ..syntax.regex import regex
from ..syntax.run_lines import run_lines
from ..tuples import NamedTuple

_SUFFIXES = ("", "-NEXT", "-SAME", "-DAG", "-NOT", "-LABEL", "-EMPTY")

# The first word of a comment, a suffix that has come apart from it, its modifier, and what stands for its colon.
_head = regex(
    r"//[ \t/]*+([A-Za-z][\w-]*+)((?:[ \t]++-?+|\.)(?:NEXT|SAME|DAG|NOT|LABEL)(?=:))?+(\{\w++\})?+([ \t]*+:|;|)"
)
_split = regex(r"(.*?)(-(?:NEXT|SAME|DAG|NOT|LABEL|EMPTY|COUNT-\d++))?+").fullmatch
_count = regex(r"(.*?)(?:-?+COUNT-?+|-)(\d++)").fullmatch
_starts_like_ir = regex(
    r"""[ \t]*+(?:[%@#^!}{\[<"]|\w++\.\w|\w++[(<]|(?:func|module) [@{p]|return\b(?! [a-z])|\w++ [=%@{]|[-:)(][^a-z])"""
).match
_is_prose = regex(r"[ \t,]*+(?:$|[A-Za-z']++,?+ [A-Za-z']++(?:[ ,.]|$)|-|\()").match
_is_switched_off = regex(
    r"TODO|FIXME|DISABLE|SKIP|IGNORE|BROKEN|XX|^(?:NO|DONT|COM|X)[-_]?+CHECK|^C[-_]HECK|-(?:OFF|X)$"
).search
_reads_no_directives = regex(r"[\w./-]*-(?:opt|translate|compile|runner)(?:-\d++)?+").fullmatch
_used = regex(r"\[\[(\$?+[A-Za-z_]\w*+)\]\]")
_DEFINITION = r"(\$?+[A-Za-z_]\w*+) *+[:=]"
_captured = regex(rf"\[\[(?:#(?:%[^,\]]*+,)?+ *+)?+{_DEFINITION}").findall
_given = regex(rf"-D#?+{_DEFINITION}").findall


class Finding(NamedTuple):
    """`mend` is what the text from `start` to `end` was probably meant to be, if that can be told."""

    message: str
    start: int
    end: int
    mend: str = ""


def dead_directives(text: str) -> list[Finding]:
    if "CHECK" not in text and "RUN:" not in text and "// CH" not in text:
        return []
    directives = Directives(text)
    findings = sorted([*_ignored(text, directives), *_undefined(text, directives)], key=lambda each: each.start)
    return [each for each in findings if not _is_exempt(text, each.start)]


def _is_exempt(text: str, offset: int) -> bool:
    start = text.rfind("\n", 0, offset)
    return "mlirtext: skip" in text[text.rfind("\n", 0, max(start, 0)) + 1 : start + 1]


def _ignored(text: str, directives: Directives) -> Iterator[Finding]:
    prefixes = frozenset([prefix for run in directives.runs for prefix in run.prefixes] or ["CHECK"])
    heads = Counter(_head.findall(text))
    # How often each prefix is written, and whether it ever has a suffix.
    counts: Counter[str] = Counter()
    with_suffix = set()
    for (word, _, _, colon), count in heads.items():
        prefix, suffix = _parts(word)
        counts[prefix] += count * (colon == ":")
        with_suffix |= {prefix} if suffix and colon == ":" else set()
    unused = _unused(text, directives, prefixes, +counts, with_suffix)
    meant = {head: _meant(*head, prefixes, counts[_parts(head[0])[0]]) for head in heads}
    if not (unused or any(meant.values())):
        return
    for found in _head.finditer(text):
        word, loose, modifier, colon = head = found.groups("")
        (start, end), (prefix, suffix) = (found.start(1), found.end()), _parts(word)
        if not (meant[head] or prefix in unused):
            continue
        line = directives.line_at(text, start)
        if line is None or line.is_live or line.start != found.start():
            continue
        rest = text[end : line.end]
        if mend := meant[head]:
            has_suffix = _parts(mend.partition("{")[0].rstrip(":"))[1]
            is_sure = colon == ":" and sum(map(str.islower, word)) < 2
            if is_sure or _starts_like_ir(rest) or (has_suffix and (colon or not _is_prose(rest) or "EMPTY" in mend)):
                yield Finding(_why(word, loose, modifier, colon, mend), start, end, mend)
        elif colon == ":" and (prefix in with_suffix or "CHECK" in prefix or _is_a_pattern(rest)):
            unused.remove(prefix)
            these = f"its {counts[prefix]} directives" if counts[prefix] > 1 else "this directive"
            why = f"no RUN line uses the prefix `{prefix}`"
            if _parts(prefix)[1] or "-COUNT" in prefix:
                why = f"`{word}` has a suffix that FileCheck does not know"
            yield Finding(f"{why}, so FileCheck ignores {these}", start, start + len(prefix))


def _is_a_pattern(text: str) -> bool:
    return ("[[" in text or "{{" in text) and not _is_prose(text)


@lru_cache(maxsize=4096)
def _parts(word: str) -> tuple[str, str]:
    found = _split(word)
    return (found[1], found[2] or "") if found else (word, "")


def _why(word: str, loose: str, modifier: str, colon: str, mend: str) -> str:
    if not mend.startswith(word + loose + modifier + ":"):
        return f"FileCheck does not check this line, since `{word}{loose}{modifier}` is misspelt"
    return f"FileCheck ignores this line, since it has {'a space before its' if ':' in colon else 'no'} colon"


def _unused(
    text: str, directives: Directives, prefixes: Collection[str], written: Collection[str], with_suffix: set[str]
) -> set[str]:
    """A prefix that says that it is switched off, or that a comment gives to FileCheck, is unused on purpose."""
    unused = {each for each in written if each.isupper() and (each not in prefixes or not directives.runs)}
    unused -= {"RUN", "DEFINE", "REDEFINE", "COM", "NOTE", "REQUIRES", "UNSUPPORTED", "XFAIL"}
    if not unused or any("%" in prefix for prefix in prefixes):
        return set()
    lines = run_lines(text)
    programs = [word for line in lines for command in line.commands for word in command.invocation[:1]]
    # A substitution of lit's configuration, such as `%verify` or `ROUNDTRIP`, may run FileCheck.
    is_hidden = any((each[:1] == "%" or each.isupper()) and "filecheck" not in each.lower() for each in programs)
    if is_hidden or any(line.problem for line in lines):
        return set()
    if not directives.runs and not (programs and all(map(_reads_no_directives, programs))):
        return set()
    declared = " ".join(line.partition("check-prefix")[2] for line in text.split("\n") if "check-prefix" in line)
    mentioned = set(declared.replace("=", " ").replace(",", " ").split())
    return {each for each in unused - mentioned if not _is_switched_off(each)}


@lru_cache(maxsize=4096)
def _meant(word: str, loose: str, modifier: str, colon: str, prefixes: frozenset[str], count: int) -> str:
    """The head of a directive that a comment's start is close to, unless it is that already."""
    prefix, suffix = _parts(word)
    modifier_meant = "{LITERAL}" * bool(modifier)
    if word in prefixes or prefix in prefixes:
        meant = word + (loose and "-" + loose.strip(" \t-.")) + modifier_meant + ":"
        return meant * (meant != word + loose + modifier + colon)
    upper = word.upper().replace("_", "-")
    if loose or len(word) < 4 or _is_switched_off(upper) or not (colon or word.isupper()):
        return ""
    if upper.endswith("-LITERAL") and _parts(word[:-8])[0] in prefixes:
        return word[:-8] + "{LITERAL}:"
    if (counted := _count(upper)) and counted[1] in prefixes and ("COUNT" in upper or count == 1):
        return f"{counted[1]}-COUNT-{counted[2]}{modifier_meant}:"
    suffixes = (*_SUFFIXES, suffix)
    distance, meant = min(
        (_distance(upper, (each + ending).upper().replace("_", "-")), each + ending)
        for each in prefixes
        for ending in suffixes
    )
    # A prefix that many lines have is one of its own, however like another it is.
    is_own = count > 2 and word.isupper() and (bool(suffix) or not _parts(meant)[1]) and _parts(meant)[0] != "CHECK"
    is_word = not word[:2].isupper() or upper.removeprefix(meant) in ("S", "ED", "ER")
    is_own = is_own or (prefix[-1:].isdigit() and prefix != _parts(meant)[0])
    allowed = 0 if is_own or (is_word and not _parts(meant)[1]) or len(meant) < 5 else 1 + (len(meant) > 9)
    return meant + modifier_meant + ":" if distance <= allowed else ""


def _distance(ours: str, theirs: str, most: int = 2) -> int:
    """How many letters are wrong, missing, extra or swapped, or more than `most`."""
    if ours == theirs or abs(len(ours) - len(theirs)) > most or not most:
        return 0 if ours == theirs else most + 1
    same = next((index for index, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1]), None)
    if same is None:
        return abs(len(ours) - len(theirs))
    ours, theirs = ours[same:], theirs[same:]
    rests = [(ours[1:], theirs[1:]), (ours[1:], theirs), (ours, theirs[1:]), (ours[1::-1] + ours[2:], theirs)]
    return 1 + min(_distance(*rest, most - 1) for rest in rests)


def _undefined(text: str, directives: Directives) -> Iterator[Finding]:
    if not (used := set(_used.findall(text))) or used <= (defined := set(_captured(text))):
        return
    defined.update(_given(text))
    undefined = used - defined
    # Without RUN lines, or with a substitution in FileCheck's arguments, a `-D` may be anywhere.
    checks = [each for line in run_lines(text) for each in line.commands if each.is_filecheck]
    if any(word.startswith("%") and word != "%s" for each in checks for word in each.invocation[1:]):
        return
    from difflib import get_close_matches

    for found in _used.finditer(text):
        line = directives.line_at(text, found.start()) if found[1] in undefined else None
        if not (line and line.is_pattern and (line.is_live or not directives.runs) and found.start() >= line.content):
            continue
        if text.rfind("{{", line.content, found.start()) <= text.rfind("}}", line.content, found.start()):
            undefined.remove(found[1])
            close = get_close_matches(found[1], sorted(defined), 1, 0.75)
            yield Finding(f"no directive defines the variable `{found[1]}`", *found.span(1), "".join(close))
