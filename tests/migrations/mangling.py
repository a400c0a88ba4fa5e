"""Makes FileCheck directives from old ops at random, and asks FileCheck what a migration has made of them."""

import random
import re
from itertools import count
from typing import NamedTuple

from references import run

import mlirtext

_TOKEN = r'%[\w#]+|(?<=[0-9?])x|[A-Za-z_][\w.]*|\d+|"[^"]*"|->|.'
_PIECE = r'[%#!]?[\w.#]+(<[^<>]*>)?|"[^"]*"|\[[^\[\]]*\]'


class Case(NamedTuple):
    """The directives `checks` are about `op`. `before` and `after` are lines that share variables with it."""

    checks: str
    op: str
    before: str = ""
    after: str = ""


class Mangler:
    """Writes one case. `rate` is the share of tokens at which a regex or a variable starts."""

    def __init__(self, chance, prefix):
        self.chance = chance
        self.prefix = prefix
        self.rate = chance.choice([0.03, 0.06, 0.12])
        self.is_literal = chance.random() < 0.08
        self.names = (f"V{number}" for number in count())
        self.defined, self.used = [], []

    def case(self, op, start, end):
        """`op[start:end]` is the name that the migration looks for, which stays."""
        chance = self.chance
        tokens = re.findall(_TOKEN, op[end:])
        is_whole = chance.random() < 0.5
        if not is_whole:
            tokens = tokens[: chance.randrange(len(tokens) + 1)]
            if tokens and tokens[-1].isalpha() and chance.random() < 0.3:
                tokens[-1] = tokens[-1][: chance.randrange(len(tokens[-1])) + 1]
        lines = self.lines(re.findall(_TOKEN, op[:start]) if chance.random() < 0.5 else [])
        first, *rest = self.lines(tokens)
        lines = [self.joined(line) for line in [*lines[:-1], lines[-1] + [op[start:end]] + first, *rest]]
        if is_whole and not self.is_literal and chance.random() < 0.1:
            lines[-1] += "{{$}}"
        head = f"// {self.prefix}"
        checks = "".join(
            f"{head}{'-SAME' * bool(number)}{'{LITERAL}' * self.is_literal}: {line}\n"
            for number, line in enumerate(filter(None, lines))
        )
        return Case(
            "".join(f"{head}: before `{pattern}`\n" for pattern, _ in self.defined)
            + checks
            + "".join(f"{head}: after `[[{name}]]`\n" for name, _ in self.used),
            op,
            "".join(f"before `{text}`\n" for _, text in self.defined),
            "".join(f"after `{text}`\n" for _, text in self.used),
        )

    def lines(self, tokens):
        chance, lines = self.chance, [[]]
        while tokens:
            token, *tokens = tokens
            if token == " " and chance.random() < 0.1:
                lines.append([])
                tokens = tokens[chance.choice([0, 0, 0, 1, 2, 4]) :]
            elif self.is_literal:
                lines[-1].append(token)
            elif chance.random() < self.rate:
                more = chance.choice([0, 0, 0, 1, 2, 3, 5, 8, 12])
                lines[-1].append(self.stretch("".join([token, *tokens[:more]]), is_token=not more))
                tokens = tokens[more:]
            elif token[0] == "%" and chance.random() < 0.7:
                lines[-1].append(self.value(token))
            else:
                lines[-1].append(token)
        return lines

    def value(self, token):
        expression = self.chance.choice([".+", ".*", "[a-zA-Z0-9_#]+"])
        if self.chance.random() < 0.25:
            return self.special(token, "%" + expression)
        return "%" + self.special(token[1:], expression)

    def stretch(self, text, *, is_token):
        chance = self.chance
        if is_token and re.fullmatch(r"\w+", text) and chance.random() < 0.6:
            expression = chance.choice(["[0-9]+" if text.isdigit() else "[a-zA-Z0-9_]+", f"{text}|other", ".+"])
            kept = chance.randrange(len(text)) if chance.random() < 0.2 and "|" not in expression else 0
            return text[:kept] + self.special(text[kept:], expression)
        if chance.random() < 0.8:
            return "{{" + chance.choice([".*", ".*", ".+"]) + "}}"
        barred = chance.choice([each for each in " ,:)>" if each not in text] or ["`"])
        return self.special(text, chance.choice([".+", ".*", f"[^{barred}]+"]))

    def special(self, text, expression):
        """A regex for `text`, a variable that is defined as it, or the use of one."""
        kind, name = self.chance.randrange(3), next(self.names)
        # A stated limit: the use of a variable is taken for one value, number, type or attribute.
        if kind == 0 or (kind == 1 and not re.fullmatch(_PIECE, text)):
            return "{{" + expression + "}}"
        if kind == 1:
            self.defined.append((f"[[{name}:{expression}]]", text))
            return f"[[{name}]]"
        if re.fullmatch(r"[%\w#]+", text) and self.chance.random() < 0.3:
            self.used.append((name, text))
        return f"[[{name}:{expression}]]"

    def joined(self, pieces):
        for index, piece in enumerate(pieces[:-1]):
            if piece in "[{" and pieces[index + 1].startswith(piece) and not self.is_literal:
                pieces[index] = "{{\\" + piece + "}}"
        return "".join(pieces).strip()


def passing(cases, prefix, folder):
    """Whether FileCheck passes each case. Labels keep them apart, so that one run judges all."""
    checks, text, owners = "", "", [None]
    # A pattern that cannot be parsed stops the run, and then this last case is not seen to fail.
    for number, case in enumerate([*cases, Case(f"// {prefix}: absent\n", "")]):
        block = f"// {prefix}-LABEL: case `{number}`\n{case.checks}"
        checks += block
        owners += [number] * block.count("\n")
        text += f"case `{number}`\n{case.before}{case.op}\n{case.after}"
    (folder / "checks").write_text(checks)
    flags = [f"--check-prefix={prefix}", "--dump-input=never", "--enable-var-scope"]
    errors = run("FileCheck-22", folder / "checks", *flags, text=text)[2]
    failed = {owners[int(line)] for line in re.findall(r"checks:(\d+):\d+: error", errors)}
    if len(cases) not in failed:
        half = len(cases) // 2
        return passing(cases[:half], prefix, folder) + passing(cases[half:], prefix, folder) if half else [False]
    return [number not in failed for number in range(len(cases))]


def trials(ops, rules, chance, rounds, folder, between=""):
    """For each case that passes on one of the old `ops`: what became of it, itself, and the migrated case.

    A chunk marker `between` the directives and the op keeps the op from being their witness.
    """
    prefix = chance.choice(["CHECK", "GPU-2", "small"])
    cases = []
    for op in chance.choices(ops, k=rounds):
        name, start = min(rules.mentions.find(op), key=lambda mention: mention[1])
        quotes = op.endswith('"', 0, start)
        cases.append(Mangler(chance, prefix).case(op, start - quotes, start + len(name) + quotes))
    cases = [case for case, passes in zip(cases, passing(cases, prefix, folder), strict=True) if passes]
    head = f"// RUN: tool --split-input-file | FileCheck --check-prefix={prefix}\n"
    results = [mlirtext.rewrite(f"{head}{case.checks}{between}{case.op}\n", rules) for case in cases]
    migrated, renames = [], mlirtext.RuleSet([], rules.renames)
    for case, result in zip(cases, results, strict=True):
        checks, _, op = result.text.removeprefix(head).replace(between, "").rstrip("\n").rpartition("\n")
        migrated.append(case._replace(checks=checks + "\n", op=op))
    for old, new, result, passes in zip(cases, migrated, results, passing(migrated, prefix, folder), strict=True):
        if result.failed or new.op == old.op or mlirtext.rewrite(result.text, rules).text != result.text:
            outcome = "broken"
        elif result.left and mlirtext.rewrite(old.checks, renames).text == new.checks:
            outcome = "needless" if passes else "reported"
        elif new.checks != old.checks:
            outcome = "rewritten" if passes else "wrong"
        else:
            outcome = "stays" if passes else "missed"
        yield outcome, old, new


def weakened(pairs, rules, folder):
    """Of some cases before and after, those whose new directives let pass another op that the old ones did not.

    The other op differs in one number or value, which the migration keeps.
    """
    chance, olds, news = random.Random(0), [], []
    for old, new in pairs:
        changeable = [
            each for each in re.finditer(r"(?<![\w#.])\d+|%\w+", old.op) if " = " not in old.op[each.end() :][:3]
        ]
        if changeable:
            token = chance.choice(changeable)
            op = old.op[: token.start()] + ("%other" if token[0][0] == "%" else "77") + old.op[token.end() :]
            result = mlirtext.rewrite(op + "\n", rules)
            is_kept = "%other" in result.text or "77" in result.text
            if is_kept and result.applied and not result.diagnostics and result.text.count("\n") == 1:
                olds.append(old._replace(op=op))
                news.append(new._replace(op=result.text.rstrip()))
    prefix = re.match(r"// ([\w-]+?)(?:-SAME)?[:{]", olds[0].checks)[1] if olds else ""
    verdicts = zip(passing(olds, prefix, folder), passing(news, prefix, folder), strict=True) if olds else ()
    return [(old, new) for old, new, (was, now) in zip(olds, news, verdicts, strict=True) if now and not was]
