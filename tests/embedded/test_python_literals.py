"""Random ways to write one MLIR text in Python. What the program computes must change as that text does."""

import ast
import os
import random
import re

import pytest
from hosts import migration, rename, swap

import mlirtext
from mlirtext.embedded.rewriting import rewrite_host

PROGRAMS = int(os.environ.get("MLIRTEXT_PROGRAMS", 150))
# `<<name>>` is a placeholder.
VALUES = {"ty": "tensor<4xf32>", "n": "7", "arg": "b"}
LINES = [
    "%0 = my.old %a, %b : <<ty>>",
    "%1 = my.old %a, %<<arg>> : tensor<<<n>>xi8>",
    "my.old %b, %a : i32  // it's 100%",
    "a.b {s = \"x\\22 'é'\", t = [{u = <<n>>}]} : () -> ()",
    '\t%2 = my.old %0, %a : !my.t<{k}, "q">',
]
RULES = [rename, swap, lambda: migration("my.old %a, %b : $t", 'my.new(%b) {name = "a\\5C\'", at = {}} %a : $t')]


def program(rng):
    text = "\n".join(["func.func @f() {", *rng.choices(LINES, k=rng.randint(1, 4)), "}\n"])
    style = rng.choice(["plain", "f", "format", "numbered", "percent", "named percent", "later"])
    parts = re.split(r"<<(\w+)>>", text)
    # A string is cut into literals anywhere but inside a name.
    tokens = [
        token
        for index, part in enumerate(parts)
        for token in ([(part,)] if index % 2 else re.findall(r"[\w.]+|\W", part))
    ]
    cuts = sorted(rng.sample(range(1, len(tokens)), rng.choice([0, 0, 1, 3])))
    used, literals = [], []
    for start, end in zip([0, *cuts], [*cuts, len(tokens)], strict=True):
        quote, is_f = rng.choice(["'", '"', "'''", '"""']), style == "f" and rng.random() < 0.8
        plain = "".join(each for each in tokens[start:end] if isinstance(each, str))
        is_raw = (
            rng.random() < 0.4 and quote[0] not in plain and "\\" not in plain[-1:] and (quote[1:] or "\n" not in plain)
        )
        body = ""
        for token in tokens[start:end]:
            if isinstance(token, tuple):
                [name] = token
                used.append(name)
                fields = {"format": f"{{{name}}}", "later": f"{{{name}!s}}", "numbered": "{}", "percent": "%s"}
                fields |= {"named percent": f"%({name})s", "f": f"{{{name}:s}}" if is_f else VALUES[name]}
                body += fields.get(style, VALUES[name])
            elif (token in "{}" and (is_f or style in ("format", "numbered", "later"))) or (
                token == "%" and "percent" in style
            ):
                body += token * 2
            elif not is_raw and (
                token in ("\\", quote[0]) or (token == "\n" and (not quote[1:] or rng.random() < 0.3))
            ):
                body += "\\" + token.replace("\n", "n")
            else:
                body += token if is_raw else rng.choice([token] * 20 + [token.replace(" ", "\\x20"), token + "\\\n"])
        literals.append("f" * is_f + "r" * bool(is_raw) + quote + body + quote)
    string = "(" + rng.choice([" ", "\n  ", "  # a remark\n  "]).join(literals) + ")"
    in_order = "".join(f"{name}, " for name in used)
    fill = {"format": ".format(**vars())", "numbered": f".format({in_order})", "percent": f" % ({in_order})"}
    fill |= {"named percent": " % vars()", "later": "\nresult = result.format(**vars())"}
    return f"other = 'my.old', my.old\nresult = {string}{fill.get(style, '')}\n"


def result_of(source):
    names = {**VALUES, "my": type("my", (), {"old": 1})}
    exec(source, names)
    assert names["other"] == ("my.old", 1)
    return names["result"]


def code_of(source):
    """The program without its strings."""

    class WithoutStrings(ast.NodeTransformer):
        def visit_Constant(self, node):
            return ast.Constant("")

        def visit_JoinedStr(self, node):
            return ast.Constant(
                str(sorted(ast.dump(each) for each in node.values if isinstance(each, ast.FormattedValue)))
            )

    return ast.dump(WithoutStrings().visit(ast.parse(source)))


@pytest.mark.parametrize("rules", RULES)
def test_the_program_computes_the_rewritten_text(rules):
    done = 0
    for seed in range(PROGRAMS):
        before = program(random.Random(seed))
        result = rewrite_host("python", before, rules())
        assert code_of(result.text) == code_of(before), before
        if any(each.severity != "note" for each in result.diagnostics):
            assert result.text == before
        else:
            assert result_of(result.text) == mlirtext.rewrite(result_of(before), rules()).text, before
            done += 1
    print(done, "of", PROGRAMS)
    # Only a raw string cannot hold every text.
    assert done >= PROGRAMS * (1 if rules is rename else 0.8)
