"""Writes rules out as a person would: with names that tell, like rules merged, and an example above each."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from os.path import commonprefix

from ..engine.language.compiler.grammar import CLAUSES, DECLARATIONS
from ..engine.language.renaming import Renamer
from ..syntax.fields import REGION
from ..syntax.lexicon import OPAQUE
from ..tuples import NamedTuple
from .abstraction import AFTER_WORDS, literal
from .drafts import Draft, Site
from .expressions import DEFINES, Expression, Guard
from .fits import Template
from .patterns import NAME
from .renames import Renaming, renamer_of
from .terms import is_data, tokens

_WIDTH = 120
_TAKEN = {*CLAUSES, *DECLARATIONS, *DEFINES, "and", "or", "not", "in", "else", "true", "false", "none", "with", "each"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_VAGUE = ("operand", "operands", "type", "types", "arguments", "piece", "number", "text", "kind", "attribute", "list")


class RuleText(NamedTuple):
    """One rule. `clauses` are those after the `match`es."""

    name: str
    comment: tuple[str, ...]
    matches: tuple[str, ...]
    clauses: tuple[str, ...]
    kind: str = "migration"

    def __str__(self) -> str:
        lines = [f"  {clause}" for clause in (*self.matches, *self.clauses)]
        return "\n".join([*(f"// {line}" for line in self.comment), f"{self.kind} {self.name} {{", *lines, "}"])


def rule_file(renamings: Sequence[Renaming], drafts: Sequence[Draft], reports: Sequence[RuleText] = ()) -> str:
    renamer = renamer_of([each for each in renamings if not each.old.isidentifier()])
    distinct: dict[object, tuple[str, RuleText]] = {}
    for draft in drafts:
        rule = _rule_text(draft, renamer)
        distinct.setdefault((rule.matches, rule.clauses), (draft.anchor, rule))
    rules = list(distinct.values())
    texts, renames = merged(rules), list[str]()
    for old, new, sites in renamings:
        if old.isidentifier() and any(site.statement.name == old for site in sites):
            # A `rename` would change the word wherever it stands, as a keyword or in prose too.
            results = "%results... = " * all(site.statement.results != "" for site in sites if site.statement.is_ir)
            match, rewrite = f"match {{ {results}{old} $rest... }}", f"rewrite {{ {results}{new} $rest... }}"
            texts.append(RuleText(slug([old, "to", new]), _example(sites), (match,), (rewrite,)))
        else:
            comment = _example(sites) if not renames or old.endswith("*") else ()
            renames.append("".join(f"// {line}\n" for line in comment) + f"rename {old} -> {new}")
    return joined_file([*texts, *reports], renames)


def joined_file(rules: Sequence[RuleText], renames: Sequence[str]) -> str:
    numbers: Counter[str] = Counter()
    texts = []
    for rule in rules:
        numbers[rule.name] += 1
        texts.append(str(rule._replace(name=rule.name + f"-{numbers[rule.name]}" * (numbers[rule.name] > 1))))
    defines = [text for name, text in DEFINES.items() if any(name + "(" in each for each in texts)]
    return "\n\n".join(filter(None, ["\n".join(defines), *texts, "\n".join(renames)])) + "\n"


def _example(sites: Sequence[Site]) -> tuple[str, str]:
    """The shortest that shows as much as the one that the rule was drafted from."""

    def merit(site: Site) -> tuple[bool, bool, int]:
        return not site.statement.is_ir, site.before.count(",") < min(1, sites[0].before.count(",")), len(site.before)

    edit = min(sites, key=merit).edit
    before, after = (
        _shown(each.text if each.is_ir else each.source) if each else "" for each in (edit.before, edit.after)
    )
    start = 0
    if max(len(before), len(after)) > _WIDTH - 12:
        start = next((i for i, (one, other) in enumerate(zip(before, after, strict=False)) if one != other), 0)
        start = before.rfind(" ", 0, max(0, start - 30)) + 1
    before, after = (_shortened("... " * bool(start) + text[start:]) for text in (before, after))
    return f"Before: {before}", f"After:  {after or '(erased)'}"


def _shown(text: str) -> str:
    return "".join(char if char.isprintable() else "?" for char in " ".join(text.replace(REGION, "{...}").split()))


def _shortened(text: str) -> str:
    return text if len(text) <= _WIDTH - 12 else text[: _WIDTH - 16] + " ..."


def _rule_text(draft: Draft, renamer: Renamer) -> RuleText:
    lets: dict[str, str] = {}
    roles = {hole.name: hole.role for hole in draft.pattern.holes} | {"hole__rest": "rest"}
    template = _template_text(draft.template, lets, roles)
    pattern = draft.pattern.text
    if not draft.template and not draft.guards:
        pattern = pattern.partition("(")[0] + "($_...) : $_" if pattern[0] == '"' else f"{draft.anchor} $_..."
    elif (
        not draft.pattern.is_part
        and " : " not in pattern + template
        and not any(site.statement.is_ir for site in draft.sites)
    ):
        # Only directives showed the op, and they stop before its types.
        roles["hole__types"] = "types"
        pattern, template = (text + " $( : $hole__types... )?" for text in (pattern, template))
    elif not draft.pattern.is_part:
        pattern, template = _with_open_end(pattern, template, [*lets.values(), *(each.code for each in draft.guards)])
        roles["hole__others"] = "rest"
    # The engine knows the new form by the template's literals, and would report one that has none.
    literals = "".join([piece for piece in draft.template if isinstance(piece, str)])
    keyword = "only if" if literals.strip() == draft.anchor and draft.expressions else "where"
    clauses = [
        f"where {each.code} else {_reason(each.reason)}" if each.reason else f"{keyword} {each.code}"
        for each in draft.guards
    ]
    clauses += [f"let {name} = {code}" for name, code in lets.items()]
    clauses.append(f"rewrite {{ {renamer.renamed(template)} }}" if draft.template else "erase")
    match = f"match {'part ' * draft.pattern.is_part}{{ {pattern} }}"
    names = _names(_with_keywords(roles, template), match, "\n".join(clauses))
    match, *clauses = (NAME.sub(lambda found: names[found[0]], line) for line in (match, *clauses))
    return RuleText(_rule_name(draft), _example(draft.sites), (match,), tuple(map(_wrapped, clauses)))


def _with_open_end(pattern: str, template: str, codes: Sequence[str]) -> tuple[str, str]:
    """Lets one hole take the unchanged end of an op, where the pattern would otherwise ask too much of it."""
    same = commonprefix([pattern[::-1], template[::-1]])[::-1]  # noqa: RUF071
    # A directive need show no more than the `"eq"` that becomes `eq`.
    is_respelt = NAME.sub("", pattern) == NAME.sub("", template) and re.match(r"[\w.]+ \$\w+, ", pattern)
    # Of several clauses after the edit, all but the first may well be optional.
    found = re.search(r", (.+)" if is_respelt else r" \w+\([^()]*\) ((?:\$\( )?\w+\(.+)", same)
    if not found or (is_respelt and found[1] != pattern.partition(", ")[2]):
        return pattern, template
    old, new = (text.removesuffix(found[1]) for text in (pattern, template))
    is_outside_brackets = all(sum(map(text.count, "([{")) == sum(map(text.count, ")]}")) for text in (old, new))
    if is_outside_brackets and set(NAME.findall(found[1])).isdisjoint(NAME.findall(" ".join([old, new, *codes]))):
        return f"{old}$hole__others...", f"{new}$hole__others..."
    return pattern, template


def report_text(draft: Draft, pattern: str, guards: Sequence[Guard], limits: Sequence[str], warning: str) -> RuleText:
    """A rule that warns of text like that which `draft` changes."""
    match = f"match {'part ' * draft.pattern.is_part}{{ {pattern} }}"
    clauses = [*limits, *(f"only if {each.code}" for each in guards), f'warning "{warning}"']
    names = _names({hole.name: hole.role for hole in draft.pattern.holes}, match, "\n".join(clauses))
    match, *clauses = (NAME.sub(lambda found: names[found[0]], line) for line in (match, *clauses))
    return RuleText(slug(["like", draft.anchor]), (), (match,), tuple(clauses), "rule")


def _template_text(template: Template, lets: dict[str, str], roles: dict[str, str]) -> str:
    text = ""
    for piece in template:
        if isinstance(piece, str):
            text += " " * bool(piece[:1].isalnum() and re.search(r"hole__\w+\Z", text)) + literal(piece)
        elif piece.pieces:
            text = f"{text.rstrip()} $( {_template_text(piece.pieces, lets, roles).strip()} )?"
        else:
            text += piece.hole.spelling if piece.hole else _computed(piece, lets, roles)
    return text


def _reason(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _wrapped(clause: str) -> str:
    return (
        clause.replace(' else "', '\n    else "', 1)
        if clause.startswith("where") and len(clause) > _WIDTH - 2
        else clause
    )


def _computed(expression: Expression, lets: dict[str, str], roles: dict[str, str]) -> str:
    lets.update(expression.lets)
    name = next((name for name, code in lets.items() if code == expression.code), f"hole__let{len(lets)}")
    lets[name], roles[name] = expression.code, expression.role
    return f"${name}{'...' * expression.is_list}"


def _with_keywords(roles: dict[str, str], template: str) -> dict[str, str]:
    """A hole that has no telling name yet takes that of the clause or key that it goes into."""
    better = dict(roles)
    for name, role in roles.items():
        found = re.search(rf"(?<![\w.$%])(\w+)(?:\((?:[^()]*[ $%])?| = [$%]| \[\$)[$%]?{name}\b", template)
        if role == "operand" and (word := re.search(rf" ([a-z_]+) %{name}\b", template)):
            better[name] = AFTER_WORDS.get(word[1], word[1])
        elif found and (role in _VAGUE or role == "sizes"):
            better[name] = found[1] + ("_" + role if role.startswith("type") else "")
    return better


def _names(roles: dict[str, str], match: str, clauses: str) -> dict[str, str]:
    counts = Counter(NAME.findall(match + clauses))
    names = {name: "_" for name, count in counts.items() if count == 1}
    by_role: dict[str, list[str]] = {}
    for name in counts:
        if name in roles and name not in names:
            by_role.setdefault(re.sub(r"\W+", "_", roles[name]).strip("_") or "piece", []).append(name)
    for role, some in by_role.items():
        for index, name in enumerate(some):
            ordinal = _ORDINALS[index] if index < len(_ORDINALS) else f"number{index + 1}"
            names[name] = free_name(role) if len(some) == 1 else f"{ordinal}_{role}"
    for name in counts:
        if name.endswith("_each"):
            plural = names[name.removesuffix("_each")].replace("indices", "indexs")
            names[name] = (
                plural[:-1]
                if plural.endswith("s") and plural[:-1] not in (*names.values(), *_TAKEN)
                else f"one_of_{plural}"
            )
    return names


def _keywords(texts: Iterable[str]) -> list[str]:
    found = (token.strip('"!#') for text in texts for token in tokens(text))
    return list(
        dict.fromkeys(each for each in found if each[:1].isalpha() and not is_data(each) and OPAQUE not in each)
    )


def _rule_name(draft: Draft) -> str:
    old = _keywords([NAME.sub("", draft.pattern.text).replace("$", " ").replace("%", " ")])
    new = _keywords(piece for piece in draft.template if isinstance(piece, str))
    subject = [draft.anchor.strip("!#").partition(".")[2] or draft.anchor]
    added, dropped = [each for each in new if each not in old], [each for each in old if each not in new]
    anchor = draft.anchor.strip("!#")
    if not draft.template:
        words = ["erase", *subject]
    elif added:
        words = [*subject, *["to"] * (anchor in dropped), *(each.rpartition(".")[2] for each in added[:2])]
    elif dropped:
        words = ["drop", *subject] if anchor in dropped else [*subject, "without", dropped[0]]
    else:
        words = ["respell", *subject] if old == new else ["reorder", *subject]
    return slug(words)


def slug(words: Iterable[str]) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", " ".join(words)).strip("-")


def merged(rules: Sequence[tuple[str, RuleText]]) -> list[RuleText]:
    """Ops that are edited alike share a rule, unless one of them has several, whose order matters."""
    counts = Counter(anchor for anchor, rule in rules if not rule.matches[0].startswith("match part"))
    groups: dict[object, list[RuleText]] = {}
    for anchor, rule in rules:
        own_name = re.compile(rf'(?<=\{{ )"?{re.escape(anchor)}"?(?![\w.])')
        is_shared = counts[anchor] == 1 and own_name.match(rule.matches[0], len("match { "))
        clauses = tuple(line.replace(f"{{ {anchor}", "{ ${op_name()}") for line in rule.clauses)
        is_generic = any(f'{{ "{anchor}"' in line for line in clauses)
        key = (tuple(own_name.sub("", line) for line in rule.matches), clauses)
        groups.setdefault(key if is_shared and not is_generic else rule, []).append(rule)
    return [
        group[0]._replace(matches=tuple(line for each in group for line in each.matches), clauses=key[1])
        if len(group) > 1 and type(key) is tuple
        else group[0]
        for key, group in groups.items()
    ]


def free_name(word: str) -> str:
    """A name that the rule language does not have a use of its own for."""
    return f"the_{word}" if word in _TAKEN or word[:1].isdigit() else word
