"""Chunks, the worklist, annotations and large files."""

from textwrap import dedent

import pytest
from rewriting import load, reasons, rewritten, rule, run, simple

import mlirtext
from mlirtext.engine.driver import chunks, functions

RENAME = simple("a.old", "a.new")
GROW = simple("%rs... = a.old", "a.before\n   %rs... = a.new\n   a.after")


def test_an_unreadable_chunk_costs_only_itself():
    result = run(RENAME, "a.old\n// -----\nm.m {\n  a.old\n// -----\na.old\n")
    assert result.text == "a.new\n// -----\nm.m {\n  a.old\n// -----\na.new\n"
    assert [each[:4] for each in result.diagnostics] == [("error", "this `{` is never closed", 3, 5)]
    assert result.failed


def test_a_chunk_that_is_malformed_on_purpose_passes_in_silence():
    text = "// expected-error @+1 {{expected ')'}}\na.old (\n"
    assert run(RENAME, text) == (text, [], {}, False, 0, (), (0, 0, 0))


def test_a_marker_inside_a_module_is_a_comment_unless_the_file_is_split():
    text = "module {\n  a.old\n  // -----\n  a.old\n}\n"
    assert rewritten(RENAME, text) == text.replace("old", "new")
    assert run(RENAME, "// RUN: opt --split-input-file\n" + text).failed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"ML\xefR\x0dMLIR", "bytecode"),
        ("a.old".encode("utf-16"), "UTF-16"),
        ("a.old".encode("utf-16-be"), "UTF-16"),
        (b"// a\ra.old\r", "CR alone"),
        (b"\x1b[0;32m%0\x1b[0m = a.old\n", "terminal colour code"),
    ],
)
def test_what_is_not_text_is_refused_by_name(text, cause):
    result = mlirtext.rewrite(text.decode("utf-8", "surrogateescape"), load(RENAME))
    assert result.failed
    assert cause in result.diagnostics[0].message


def test_rules_that_undo_each_other_are_named():
    rules = "rule there { match { a.x } rewrite { a.y } }\nrule back { match { a.y } rewrite { a.x } }"
    result = run(rules + RENAME, "a.old\n// -----\na.old\na.x")
    assert result.text == "a.new\n// -----\na.old\na.x"
    assert result.diagnostics[0][1:3] == ("rules undo each other: `back`, `there`", 4)


@pytest.mark.parametrize(
    ("template", "limit"), [("a.x ${n + 1}", "after 256 passes"), ("a.x [$n, $n]", "64 times as long")]
)
def test_a_rule_that_never_settles_is_stopped(template, limit):
    result = run(simple("a.x $n", template), "a.x 0")
    assert (result.text, result.failed) == ("a.x 0", True)
    assert f"{limit}: `test`" in result.diagnostics[0].message


def test_text_that_does_not_parse_is_never_written():
    result = run(simple("a.old", 'a.new ${"("}'), "a.fine\na.old")
    assert (result.text, result.failed, result.diagnostics[0].line) == ("a.fine\na.old", True, 2)
    assert result.diagnostics[0].message.startswith("rule `test` wrote text that cannot be read")


def test_a_fault_in_an_expression_names_its_line():
    result = run(rule("let x = 1", "let y = len(n)", "erase", match="a.old $n"), "a.old 4")
    assert result.failed
    assert (result.diagnostics[0].message, result.diagnostics[0].help) == (
        "rule `test` failed: `4` is not a list",
        "see test.rules:4",
    )


def test_a_pattern_that_would_take_long_stops_with_its_name():
    result = run(simple("a.x [$a..., 1, $b..., 1, $c..., 2]", "a.y"), f"a.x [{', '.join(['1'] * 3000)}]")
    assert "rule `test`: matching took too many steps" in result.diagnostics[0].message


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("// mlirtext: skip\na.old\na.old", 1),
        ("// mlirtext: skip test\n\n// more\na.old\na.old", 1),
        ("// mlirtext: skip other, test -- the reason\na.old", 1),
        ("// mlirtext: skip other\na.old", 0),
        ("a.old // mlirtext: skip\na.old", 1),
        ("// mlirtext: skip\nm.m {\n  a.old\n  a.old\n}\na.old", 2),
        ("a.old\n// -----\n// mlirtext: skip-file\na.old", 2),
    ],
)
def test_skip(text, left):
    assert rewritten(RENAME, text).count("a.old") == left


def test_skip_holds_for_renames_parts_and_uses():
    text = "// mlirtext: skip\na.old : !t.t\na.old : !t.t"
    rules = "rename a.old -> a.new\nrule part { match part { !t.t } rewrite { !t.u } }"
    assert rewritten(rules, text) == "// mlirtext: skip\na.old : !t.t\na.new : !t.u"
    fold = rule("replace %r with %x", match="%r = a.id %x")
    assert "exempts" in reasons(fold, "%a = t.t\n%0 = a.id %a\n// mlirtext: skip\nt.use %0")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("// expected-error @+1 {{x}}\na.old", "a.before\n// expected-error @+1 {{x}}\na.new\na.after"),
        ("// expected-note @below {{x}}\na.old", "a.before\n// expected-note @below {{x}}\na.new\na.after"),
        ("a.old // expected-error {{x}}", "a.before\na.new // expected-error {{x}}\na.after"),
        ("a.old\n// expected-error @-1 {{x}}", "a.before\na.new\na.after\n// expected-error @-2 {{x}}"),
        ("a.old\n// expected-error @above {{x}}", "a.before\na.new\na.after\n// expected-error @-2 {{x}}"),
        (
            "// expected-error@+3 {{x}}\nt.t\na.old\nt.u",
            "// expected-error@+5 {{x}}\nt.t\na.before\na.new\na.after\nt.u",
        ),
    ],
)
def test_an_expectation_stays_on_its_op(before, after):
    assert rewritten(GROW, before) == after


def test_an_op_that_a_diagnostic_is_expected_on_is_not_erased():
    assert "`expected-` comment" in reasons(rule("erase", match="a.old"), "// expected-error @+1 {{x}}\na.old")


def test_one_note_says_that_check_lines_may_be_stale():
    text = "// CHECK: a.old\na.old\n// -----\n// CHECK: a.old\na.old"
    assert [each[:3] for each in run(RENAME, text).diagnostics] == [
        ("note", "this file's CHECK lines may need updating", 1)
    ]
    assert not run(RENAME, "// CHECK: a.other\na.other").diagnostics


def test_explain_names_each_rule_that_was_tried():
    rules = """
        rule narrow { match { a.op $n } where n < 4 rewrite { a.narrow } }
        rule pair { match { a.op $_, $_ } erase }
        rule wide { match { a.op $n } where n > 8 rewrite { a.wide } }"""
    notes = [(each.line, each.message) for each in run(rules, "a.op 1\nt.t\na.op 6", explain=True).diagnostics]
    assert notes == [
        (1, "`narrow` applied"),
        (3, "`narrow` declined: `n < 4` does not hold"),
        (3, "`pair` does not match: expected `,`, found the end"),
        (3, "`wide` declined: `n > 8` does not hold"),
    ]


def in_small_batches(monkeypatch):
    """Makes a chunk of some kilobytes count as large. The list says of each whether its functions were done apart."""
    outcomes, rewrite_apart = [], functions.rewrite_apart

    def noting(*arguments):
        edits = rewrite_apart(*arguments)
        outcomes.append(edits is not None)
        return edits

    monkeypatch.setattr(chunks, "_LARGE", 1000)
    monkeypatch.setattr(functions, "BATCH_SIZE", 500)
    monkeypatch.setattr(functions, "rewrite_apart", noting)
    return outcomes


FUNCTION = """{0}// A function.
{0}func.func @f{1}(%a: !t) {{
{0}  %0 = a.old %a : !t
{0}  a.warn
{0}  return
{0}}}
"""
LARGE = {
    "top level": lambda: "!t = i1\n" + "".join(FUNCTION.format("", n) for n in range(200)),
    "in a module": lambda: (
        "!t = i1\nmodule @m attributes {k = 1} {\n" + "".join(FUNCTION.format("  ", n) for n in range(200)) + "}\n"
    ),
    "many modules": lambda: (
        "!t = i1\n" + "".join(f"gpu.module @m{n} {{\n{FUNCTION.format('', n)}}}\n" for n in range(200))
    ),
}


@pytest.mark.parametrize("make", LARGE.values(), ids=LARGE)
def test_a_large_chunk_gives_the_same_in_batches(make, monkeypatch):
    rules = simple("%r = a.old %x : i1", '%t = a.one ${inherited("k")}\n   %r = a.two %t, %x')
    rules += '\nrule warn { match { a.warn } warning "here" }'
    whole = run(rules, make())
    were_apart = in_small_batches(monkeypatch)
    assert run(rules, make()) == whole
    assert were_apart == [True]
    assert whole.applied == {"test": 200}


def test_a_chunk_whose_ops_share_values_is_not_cut(monkeypatch):
    were_apart = in_small_batches(monkeypatch)
    text = "%t = t.make\n" + LARGE["top level"]()
    assert run(simple("%r = a.old $_...", "%r = a.new"), text).applied == {"test": 200}
    assert not any(were_apart)


NAME_READERS = {
    "nothing": "",
    "a literal": "rule r { match { a.old $_... }\n inside { func.func @f7 $_... }\n rewrite { %0 = a.seven } }",
    "a hole": "rule r { match { a.warn }\n inside { func.func $name($_...) $_... }\n rewrite { a.in $name } }",
    "any op": 'rule r { match { a.warn }\n inside { $op $name($_...) $_... }\n where name == "@f7"\n erase }',
    "callers": "rule r { match { a.warn }\n where has_callers()\n rewrite { a.called } }",
    "a part": "rule r { match part { @f7 }\n rewrite { @seven } }",
    "a warning": 'rule r { match { a.warn }\n warning "here" }',
}


@pytest.mark.parametrize("reader", NAME_READERS.values(), ids=NAME_READERS)
def test_functions_that_differ_only_in_name_get_what_each_would_alone(reader, monkeypatch):
    rules = (
        reader.replace("{ a.old", "{ %r = a.old").replace("%0", "%r") + "\n" + simple("%r = a.old %x", "%r = a.new %x")
    )
    text = LARGE["top level"]().replace(" : !t\n", "\n") + "func.func @main() {\n  call @f7() : () -> ()\n}\n"
    whole = run(rules, text)
    assert ("r" in whole.applied or bool(whole.diagnostics)) == bool(reader)
    in_small_batches(monkeypatch)
    assert run(rules, text) == whole


WARN_BECOMES = "rule r {{ match {{ a.warn }}\n {}\n rewrite {{ a.seen }} }}\n".format
SURROUNDINGS = {
    "a changed module": WARN_BECOMES('where inherited("j")')
    + 'rule m { match { module @m {$rest...} $_ }\n where "k" in keys(rest)\n set rest = ["j = 1"] }',
    "a changed part": WARN_BECOMES('where inherited("k")') + "rule m { match part { {k = 1} }\n rewrite { {j} } }",
    "a changed alias": "rule r { match { %r = a.old %x : i1 }\n rewrite { %r = a.seen } }\nrename i1 -> i2",
    "a module's text": 'rule r { match { module @m $body }\n where "@f100" in body\n warning "seen" }',
    "a module's ops": 'rule r { match { $_ $_... }\n only module\n where has_op("a.rare")\n warning "seen" }',
    "the ops around": WARN_BECOMES('inside { module @m { $ops... } }\n where "a.rare" in all_op_names(ops)'),
}


@pytest.mark.parametrize("rules", SURROUNDINGS.values(), ids=SURROUNDINGS)
def test_rules_see_the_same_surroundings_in_batches(rules, monkeypatch):
    head, name, tail = LARGE["in a module"]().partition("@f100")
    text = head + name + tail.replace("a.warn", "a.rare", 1)
    whole = run(rules, text)
    assert whole.applied.get("r", 0) >= 199 or whole.diagnostics
    in_small_batches(monkeypatch)
    assert run(rules, text) == whole


@pytest.mark.parametrize("condition", ["not has_callers()", 'not chunk_matches(["call @"])'])
def test_the_first_and_last_functions_of_a_large_chunk_see_all_of_it(condition, monkeypatch):
    bodies = {0: "a.old", 50: "call @f0() : () -> ()\n  call @f199() : () -> ()", 199: "a.old"}
    text = "".join(f"func.func @f{number}() {{\n  {bodies.get(number, 'a.other')}\n}}\n" for number in range(200))
    rules = rule(f"where {condition}", "rewrite { a.new }", match="a.old")
    in_small_batches(monkeypatch)
    assert run(rules, text).text == text
    assert run(rules, text.replace("call @", "a.b @g")).applied == {"test": 2}


@pytest.mark.parametrize("rules", [RENAME, GROW, "rename a.old -> a.new", rule("erase", match="a.old")])
@pytest.mark.parametrize("text", ["// mlirtext: skip\na.old\na.old\n", "a.old\n", "  a.old // c\n// -----\na.old (\n"])
def test_a_byte_order_mark_changes_nothing_else(rules, text):
    plain = run(rules, text)
    marked = mlirtext.rewrite("\ufeff" + dedent(text), load(rules))
    assert marked == plain._replace(text="\ufeff" + plain.text)


def test_notes_on_facts_have_the_right_lines_in_a_large_chunk(monkeypatch):
    rules = "fact f backward\nrule ask { match { a.use %x }\n infer f(x) = 1 }\n" + rule(
        "warning f(x)", match="%x = a.make"
    )
    text = "".join(f"func.func @f{number}() {{\n  %x = a.make\n  a.use %x\n}}\n" for number in range(200))
    in_small_batches(monkeypatch)
    notes = [each for each in run(rules, text, explain=True).diagnostics if " on line " in each.message]
    assert len(notes) == 200
    assert all(f"on line {each.line + 1} " in each.message for each in notes)


def test_long_names_are_renamed():
    assert rewritten(f"rename a.{'o' * 5000} -> a.new\nrename a.b -> a.c", f"a.{'o' * 5000}\na.b\n") == "a.new\na.c\n"


def test_nothing_is_hoisted_out_of_a_module():
    rules = "rule r { match { a.old }\n insert before parent { a.new }\n erase }"
    assert not run(rules, "module {\n  a.old\n}\n").applied


def test_the_comments_above_repeated_functions_stay_and_count(monkeypatch):
    text = "".join(
        f"\n// {'mlirtext: skip' if number == 50 else f'LABEL: @f{number}'}\nfunc.func @f{number}() {{\n  a.old\n}}\n"
        for number in range(200)
    )
    whole = run(RENAME, text)
    assert whole.applied == {"test": 199}
    in_small_batches(monkeypatch)
    assert run(RENAME, text) == whole


def test_renames_follow_each_other_and_a_broken_one_is_caught():
    assert rewritten("rename a.one -> a.two\nrename a.two -> a.three", "a.one\n") == "a.three\n"
    result = run("rename a.one -> one", "a.one\n")
    assert (result.text, result.failed) == ("a.one\n", True)


def test_a_batch_knows_the_ops_around_it(monkeypatch):
    in_small_batches(monkeypatch)
    rules = "rule r { match { a.warn }\n inside { module @m attributes {k = $k} $_ }\n rewrite { a.in $k } }"
    assert rewritten(rules, LARGE["in a module"]()).count("a.in 1\n") == 200


@pytest.mark.parametrize("jobs", [2, 5])
def test_any_number_of_workers_gives_the_same(jobs, monkeypatch):
    in_small_batches(monkeypatch)
    rules = load(simple("%r = a.old $t...", "%r = a.new $t...") + '\nrule warn { match { a.warn } warning "here" }')
    alone = mlirtext.rewrite(LARGE["in a module"](), rules)
    assert len(alone.diagnostics) == 200
    assert mlirtext.rewrite(LARGE["in a module"](), rules, jobs=jobs) == alone


def test_brackets_that_do_not_pair_up_are_blamed_on_the_text():
    rules, op = simple("a.old [[<$x>]]", "a.new $x"), "a.old [[<[1]]>]\n"
    result = run(rules, op)
    assert [each[:4] for each in result.diagnostics] == [("error", "this `<` meets `]` before it is closed", 1, 9)]
    assert (result.text, result.failed, result.breakdowns) == (op, True, ())
    assert not run(rules, "// expected-error @below {{unbalanced}}\n" + op).diagnostics


@pytest.mark.parametrize(
    "stopper",
    [
        'rule stop { match { a.bad %x }\n error "stopped" }',
        'rule stop { match { a.bad %x }\n infer f(x) = 1\n error "stopped" }',
    ],
)
def test_an_error_that_stops_one_function_outlasts_the_rounds_of_another(stopper):
    rules = f"fact f backward\nstage main {{}}\n{stopper}\n" + rule(
        "where not f(x)", "rewrite { a.new %x }", match="a.old %x"
    )
    text = "func.func @f(%x: i1) {\n  a.bad %x\n  a.old %x\n}\nfunc.func @g(%y: i1) {\n  a.old %y\n}\n"
    result = run(rules, text)
    assert result.text == text.replace("old %y", "new %y")
    assert [each[:3] for each in result.diagnostics] == [("error", "stopped", 2)]
