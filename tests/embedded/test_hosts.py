"""Each kind of host. In the texts, `@@` is an op that must be rewritten, and `my.old` one that must stay."""

import json
import re
from pathlib import Path

import pytest
from hosts import migration, rename, rewritten, swap, warnings
from references import read, run

import mlirtext
from mlirtext.embedded.kinds import kind_of
from mlirtext.embedded.rewriting import rewrite_host

HOSTS = {
    "fences.md": "my.old is `@@`.\n```mlir\n%0 = @@\n```\n\n~~~~\n@@\n```\n~~~~\n```sh\ngrep my.old\n```\n",
    "unclosed.md": "``` {.mlir}\n@@",
    "list.md": "1. ```mlir\n   @@\n   ```\n\n> ```mlir\n> a.b {\n>\n>   @@\n> }\n> ```\n\nSo:\n\n    %0 = @@\n",
    "table.md": "| `@@` | ``%x = @@`` |\n",
    "nested.md": '```python\nmy.old(a)\nparse("@@")\n```\n```\nimport my\nmy.old(1)\n"""\n%0 = @@\n"""\n```\n',
    "elided.md": "```mlir\nfunc.func @f(...) {\n  ...\n  %0 = @@\n  ...\n  scf.if %c { ... }\n  @@\n```\n",
    "broken.md": "```\nBefore:\nfunc.func @f(%a: i32)) {\n^bb0:\n  @@\n}\n}\nint x = 1;\n@@\n%x = a.b(%a\n@@\n```\n",
    "chunks.md": "```mlir\n@@\n// -----\n// CHECK: @@\n@@\n```\n",
    "ops.td": (
        '// @@\ndef A : Op<"my.old"> {\n  let summary = "Like `@@`";\n  let description = [{\n    See `@@`.\n'
        "    ```mlir\n    @@\n    a.b {c = \\[\\{d\\}\\]}\n    ```\n  }];\n"
        "  let assemblyFormat = [{ `my.old` $a }];\n  let extra = [{ my.old(1); }];\n}\n"
    ),
    "test.cpp": (
        "int n = 1'000; char c = '\"'; // CHECK: @@\n/// ```mlir\n/// %0 = @@\n/// ```\n// Makes a my.old.\n"
        'auto a = R"mlir(\n  @@\n)mlir", b = u8R"(%0 = @@)", d = R"(my.old)";\nmy.old(a, "my.old"); /* my.old */\n'
    ),
    "formats.cpp": 'formatv(R"(a.b {0} {{\n @@\n})", x); std::format(R"(a.b {} {{\n @@\n}})", x);\n',
    "test.py": (
        '# CHECK: @@\nmy.old(a, "my.old")  # CHECK-NEXT: @@\n# Not my.old\n# %0 = @@\n'
        "log.info('my.old %s', a)\ndef f():\n    '''Like my.old, or `@@`.\n\n    >>> my.old(1)\n    '''\n"
        "def g():\n    '''\n    CHECK: @@\n    '''\n    return b'@@', '@@' + '\\n'\n"
    ),
    "test.fir": "; RUN: x | FileCheck %s --check-prefix=low\ncircuit A :\n  ; low: @@\n  node x = my.old ; low: @@\n",
    "test.ll": '; CHECK: @@\ncall void @my.old()\n@s = c"; my.old"\n;; CHECK-NEXT: @@\n',
    "test.sv": "// CHECK: @@\nassign x = my.old;\n",
    "test.tcl": "# CHECK: @@\nputs [my.old $a]\n",
    "test.f90": "! CHECK: @@\nif (my.old.eq.1) stop\n",
    "no-ending": "#!/usr/bin/env python3\nmy.old('%0 = @@')\n",
    "other.test": "# RUN: tool | FileCheck %s\nmy.old: 1\n# CHECK: @@\n",
    "a.rst": "Use ``@@``::\n\n   a.b {\n     %0 = @@\n\n     return\n   }\n\n   Not my.old.\n",
    "fields.py": 'f"""```\n`{my.old(1)}`\n"""\nf"%0 = @@\\na.b {my.old(2)}"\n',
    "skips.md": "<!-- mlirtext: skip -->\n```mlir\nmy.old %a, %b : i32\n```\n\n```mlir\n@@\n```\n",
}


@pytest.mark.parametrize("name", HOSTS)
@pytest.mark.parametrize(("rules", "new"), [(rename, "my.new %a, %b : i32"), (swap, "my.new %b, %a : i32")])
def test_only_the_mlir_changes(name, rules, new):
    result = rewritten(name, HOSTS[name].replace("@@", "my.old %a, %b : i32"), rules())
    assert result.text == HOSTS[name].replace("@@", new)
    assert sum(result.applied.values()) == HOSTS[name].count("@@")
    assert warnings(result) == []


def test_flangs_fir_is_mlir():
    assert kind_of("a.fir", "// RUN: fir-opt %s\nfunc.func @f()\n") == kind_of("a.ttir", "#a = 1\n") == "mlir"


def test_what_is_not_read_is_reported():
    text = 'my.old(1);\nauto s = "a.b\\nmy.old %a, %b : i32";\n// See my.old.\n'
    result = rewritten("a.cpp", text, rename())
    assert [(each.severity, each.line, each.column) for each in result.diagnostics] == [
        ("note", 1, 1),
        ("warning", 2, 16),
    ]
    assert (result.text, result.left, result.diagnostics[0].help) == (text, 3, "so are those on line 3")


def test_a_plain_word_is_renamed_only_in_mlir():
    text = '# An f16 or `f16`\nf16 = "f16"\nparse(f"tensor<{n}xf16>")  # CHECK: tensor<4xf16>\n'
    assert rewritten("a.py", text, rename("f16", "bf16")).text == text.replace("xf16", "xbf16")


def test_a_report_is_placed_in_the_host():
    [warning] = rewritten("a.py", 'x = 1\nparse("a.b\\n"\n      "%0 = my.old %a : i32")\n', swap()).diagnostics
    assert (warning.line, warning.source_line[warning.column - 1 :][:6]) in [(3, "my.old"), (3, ': i32"')]


def rules_from(text, tmp_path):
    (tmp_path / "my.rules").write_text(text)
    return mlirtext.load_rules(tmp_path / "my.rules")


def test_lines_come_and_go_in_the_hosts_own_way(tmp_path):
    rules = rules_from(
        "migration split { match { my.old %a : $t } rewrite {\n a.first %a\n a.second %a : $t } }\n"
        "migration drop { match { my.gone %a } erase }\n",
        tmp_path,
    )
    quoted = "> ```mlir\n> my.gone %a\n> my.old %a : i1\n> my.gone %a\n> ```\n"
    assert rewritten("a.md", quoted, rules).text == "> ```mlir\n> a.first %a\n> a.second %a : i1\n> ```\n"
    assert rewritten("a.py", "'my.old %a : i1\\n'\n", rules).text == "'a.first %a\\na.second %a : i1\\n'\n"
    checks = "  ; CHECK: a.b\n  ; CHECK-NEXT: my.gone %a\n  node x\n  node y ; CHECK: my.gone %a\n  ; CHECK-NEXT: c.d\n"
    assert rewritten("a.fir", checks, rules).text == "  ; CHECK: a.b\n  node x\n  node y \n  ; CHECK: c.d\n"


def test_a_directive_keeps_its_placeholders():
    text = 'f"""\n// CHECK: my.old %{{{{.*}}}}, %{b} : {t}\n// %0 = my.old %a, %{b} : {t}\nmy.old {a}, %{b} : {t}"""\n'
    expected = (
        'f"""\n// CHECK: my.new %{b}, %{{{{.*}}}} : {t}\n// %0 = my.new %{b}, %a : {t}\nmy.new %{b}, {a} : {t}"""\n'
    )
    assert rewritten("a.py", text, swap()).text == expected


def test_a_directive_goes_on_past_code():
    text = "# CHECK: my.old %a,\nrun()\n# CHECK-SAME: %b : i32\n"
    assert rewritten("a.py", text, swap()).text == "# CHECK: my.new %b,\nrun()\n# CHECK-SAME: %a : i32\n"


@pytest.mark.parametrize(
    ("name", "text", "pattern", "template"),
    [
        ("a.md", "```mlir\nmy.old(%a, ...)\n```\n", "my.old(%a, %b)", "my.new(%b, %a)"),
        ("a.md", "```mlir\nmy.old(%a, ...)\n```\n", "my.old($xs...)", "my.new($xs...) {n = ${len(xs)}}"),
        ("a.py", "f'%0 = my.old({args})'\n", "my.old($xs...)", "my.new($xs...) {n = ${len(xs)}}"),
        ("a.py", "f'%0 = my.old %a : {t}'\n", "my.old %a : $t", "my.new %a, ${rank(t)} : $t"),
        ("a.py", "f'%0 = my.old %a : {t}'\n", "my.old %a : $t", "my.new %a"),
        ("a.py", "'%%0 = my.old %s, %s' % (a, b)\n", "my.old $a, $b", "my.new $b, $a"),
        ("a.py", "'%0 = my.old {}, {}'.format(a, b)\n", "my.old $a, $b", "my.new $b, $a"),
        ("a.py", "f'%0 = my.old {next(n)}'\n", "my.old $a", "my.new $a, $a"),
        ("a.py", "T = '%0 = my.old %a : {t}'\n", "my.old %a : $t", "my.new %a {b = 1} : $t"),
        ("a.py", "'%0 = my.old %a : ' + t\n", "my.old %a : $t", "my.new $t, %a"),
        ("a.py", 'r"%0 = my.old %a"\n', "my.old %a", 'my.new "x" %a'),
        ("a.cpp", 'R"(%0 = my.old %a)"\n', "my.old %a", 'my.new %a "(x)"'),
        ("a.td", 'let summary = "`my.old %a`";\n', "my.old %a", 'my.new "x" %a'),
    ],
)
def test_what_is_not_sure_is_left_and_reported(name, text, pattern, template):
    result = rewritten(name, text, migration(pattern, template))
    assert (result.text, result.applied, result.left) == (text, {}, 1)
    assert warnings(result) and "$$$" not in str(result.diagnostics)


def test_a_name_that_a_placeholder_may_lengthen_is_reported():
    text = 'f"%0 = my.old{suffix} %a"\n'
    result = rewritten("a.py", text, rename())
    assert result.text == text and "longer name" in warnings(result)[0][1]


def test_a_rule_that_is_no_migration_needs_whole_ir(tmp_path):
    rules = rules_from(
        "rule fold { match {\n%n = arith.negf %y : $t\n%r = arith.negf %n : $t } replace %r with %y }", tmp_path
    )
    whole = "```mlir\n%0 = arith.negf %a : f32\n%1 = arith.negf %0 : f32\na.use %1\n```\n"
    assert rewritten("a.md", whole, rules).text == "```mlir\na.use %a\n```\n"
    elided = whole.replace("a.use", "...\na.use")
    result = rewritten("a.md", elided, rules)
    assert result.text == elided and "needs the whole" in warnings(result)[0][1]


def test_python_that_cannot_be_read_is_left():
    result = rewrite_host("python", 'x = """\n%0 = my.old %a\n', rename())
    assert result.failed and "not valid Python" in result.diagnostics[0].message


def test_tablegen_sees_a_change_in_descriptions_alone():
    include = Path("/usr/lib/llvm-22/include")
    path = include / "mlir/Dialect/Vector/IR/VectorOps.td"
    if not path.exists():
        pytest.skip("needs LLVM 22's .td files")
    before = read(path)
    after = rewrite_host("tablegen", before, rename("vector.*", "simd.*")).text
    records = [
        json.loads(run("llvm-tblgen-22", "--dump-json", f"-I{include}", text=each)[1]) for each in (before, after)
    ]
    changed = {
        field
        for name, record in records[0].items()
        if name[0] != "!"
        for field, value in record.items()
        if records[1][name][field] != value
    }
    assert "description" in changed and changed <= {"description", "summary"}
    examples = "".join(re.findall(r"(?s)```mlir\n(.*?)```", after))
    assert examples.count("simd.") > 100 and not re.search(r"(?<![\w.%@])vector\.\w", examples)


def test_every_mention_is_counted():
    text = '# CHECK: my.old %a, %b : i1\nmy.old(1)\n"%0 = my.old %a, %b : i1"\n"%%0 = my.old %s, %s : i1" % x\n'
    assert rewritten("a.py", text, swap()).mentions == (2, 0, 2)


def test_a_directive_with_a_piece_of_a_name_that_changes_in_a_string_is_reported():
    text = 'parse("memref.store %a, %b[] : memref<f32>")\n# CHECK: store %a\n"""// CHECK: store %b"""\n'
    assert [line for line, _ in warnings(rewritten("a.py", text, rename("memref.store", "memref.put")))] == [2, 3]
