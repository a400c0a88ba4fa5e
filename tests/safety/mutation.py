"""Damages text a token or a line at a time, so that most of it still reaches the deeper code."""

import re

TOKENS = [
    *'()[]{}<>"%#!^@$,:=?*x-+./\\ \t\n\r\0\x01\x02\x1f\ufeff\udcff\xe9\xb2\u2028',
    *("//", "->", "...", "// -----\n", "{-#", "#-}", "{{", "}}", "[[", "]]", "[[A:%.+]]", "{{.*}}", "${", "$(", ")?"),
    *("%a", "%r:2", "%r:0", "#0", "^bb0", "a.b", '"a.b"(', "loc(", "return", "attributes", "#map", "!t", "_$$$"),
    *("0", "-1", "1" * 25, "9" * 5000, "0x", "1.5", "f32", "index", "tensor<", "// CHECK: ", "// CHECK-SAME: "),
]
_token = re.compile(r"\w+|\s+|.", re.S)


def mutated(text, random):
    for _ in range(random.choice((1, 1, 2, 4))):
        pieces = (text.splitlines(keepends=True) if random.random() < 0.2 else _token.findall(text)) or [""]
        at = random.randrange(len(pieces))
        alike = [piece for piece in pieces if piece.isdigit() == pieces[at].isdigit()]
        new = random.choice(([], [random.choice(TOKENS)], [random.choice(alike)], [pieces[at]] * 2))
        pieces[at : at + random.choice((0, 1, 1, 1, 2, 5))] = new
        text = "".join(pieces)
    return text[: random.randrange(len(text) + 1)] if random.random() < 0.03 else text
