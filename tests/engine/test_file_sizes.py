"""A rule decides the same in a small file and in a large one, with any number of workers."""

import pytest
from near_misses import lines
from rewriting import load, rule

import mlirtext

KIB = 1024


def functions(stem, size):
    """Unrelated functions, each with an op for the rule `filler`."""
    note = "n" * 900
    return "".join(
        (
            f'  func.func @{stem}{index}(%a: i8) {{\n    %r = arith.andi %a, %a {{note = "{note}"}} : i8\n    return\n'
            f"  }}\n"
        )
        for index in range(1 + size // KIB)
    )


def unindented(stem, size):
    return "".join(line.lstrip() for line in functions(stem, size).splitlines(keepends=True))


def weights(stem, size):
    return f'  memref.global @{stem} : memref<{size // 2}xi8> = dense<"0x{"AB" * (size // 2)}">\n'


FILLER = "rule filler { match { %r = arith.andi %a, %a : i8 } rewrite { %r = arith.ori %a, %a : i8 } }\n"
PADDINGS = {
    "small": (functions, 2 * KIB, 1),
    "300 KiB": (functions, 300 * KIB, 1),
    "300 KiB, unindented, 2 jobs": (unindented, 300 * KIB, 2),
    "1.2 MiB, 5 jobs": (functions, 1200 * KIB, 5),
    "hex strings": (weights, 2400 * KIB, 1),
    "hex strings, 3 jobs": (weights, 2400 * KIB, 3),
}

OLD = 'func.func @old() {; "t.old"() : () -> (); return; }'
GLOBAL = "memref.global @t.old : memref<4xf32>"
GET = "func.func @u() {; %g = memref.get_global @t.old : memref<4xf32>; return; }"
CALL = "func.func @u() {; call @old() : () -> (); return; }"
OTHER = "func.func @other() {; return; }"
WITH_U = "{ module $_ {\n$_...\nfunc.func @u() $_\n$_...\n} }"


def marking(*clauses):
    return rule(*clauses, 'rewrite { "t.new"() : () -> () }', match='"t.old"() : $_')


# The rules, an op with `t.old`, and two for a far place in the module: one that stops the rules, and one that does not.
FAR = {
    "function_has_op": (
        rule(
            'where not function_has_op("memref.get_global")',
            "rewrite { memref.global @t.new : $t }",
            match="memref.global @t.old : $t",
        ),
        GLOBAL,
        GET,
        OTHER,
    ),
    "not inside": (marking(f"not inside {WITH_U}"), OLD, CALL, OTHER),
    "inside": (marking(f"inside {WITH_U}"), OLD, OTHER, CALL),
    "the ops around": (
        marking("inside { module $_ { $ops... } }", 'where "call" not in all_op_names(ops)'),
        OLD,
        CALL,
        OTHER,
    ),
    "has_callers": (marking("where not has_callers()"), OLD, CALL, OTHER),
    "chunk_matches": (marking('where not chunk_matches(["keep all"])'), OLD, "// keep all", "// keep some"),
    "skip-file": (marking(), OLD, "// mlirtext: skip-file", "// skip-file"),
    "a use of a module's value": (
        rule("where not is_used(r)", 'rewrite { %r = "t.new"() : $t }', match='%r = "t.old"() : $t'),
        '%v = "t.old"() : () -> i1',
        '"t.use"(%v) : (i1) -> ()',
        '"t.use"() : () -> ()',
    ),
    "a pattern of two of a module's ops": (
        rule('rewrite { %r = "t.new"() : $t }', match='"t.use"(%r) : $_\n%r = "t.old"() : $t'),
        '%v = "t.old"() : () -> i1',
        '"t.see"(%v) : (i1) -> ()',
        '"t.use"(%v) : (i1) -> ()',
    ),
}


def module(first, second, pad, size):
    return (
        f"module @m {{\n"
        f"{pad('a', size // 4)}{lines(first)}{pad('b', size // 2)}{lines(second)}{pad('c', size // 4)}}}\n"
    )


def assert_gives(rules, text, jobs, expected):
    result = mlirtext.rewrite(text, load(rules), jobs=jobs)
    assert not result.failed
    is_as_expected = result.text == expected  # A diff of these would take minutes.
    assert is_as_expected, result.applied
    return result


@pytest.mark.parametrize(("pad", "size", "jobs"), PADDINGS.values(), ids=PADDINGS)
@pytest.mark.parametrize(("rules", "op", "stops", "allows"), FAR.values(), ids=FAR)
def test_a_rule_sees_what_is_far_away(rules, op, stops, allows, pad, size, jobs):
    for text in (module(op, stops, pad, size), module(stops, op, pad, size)):
        assert_gives(FILLER + rules, text, jobs, text if "skip-file" in stops else text.replace("andi", "ori"))
    text = module(op, allows, pad, size)
    assert_gives(FILLER + rules, text, jobs, text.replace("andi", "ori").replace("t.old", "t.new"))


@pytest.mark.parametrize(("pad", "size", "jobs"), PADDINGS.values(), ids=PADDINGS)
def test_a_rule_sees_what_another_changed_far_away(pad, size, jobs):
    rules = marking("where not has_callers()") + "\nrule drop { match { call @old() : $_ } erase }"
    text = module(OLD, CALL, pad, size)
    assert_gives(rules, text, jobs, text.replace("  call @old() : () -> ()\n", "").replace("t.old", "t.new"))


@pytest.mark.parametrize(("pad", "size", "jobs"), PADDINGS.values(), ids=PADDINGS)
def test_diagnostics_and_counts_are_right(pad, size, jobs):
    text = module(OLD, OLD.replace("@old", "@again"), pad, size)
    rules = FILLER + rule('warning "old"', match='"t.old"() : $_')
    result = assert_gives(rules, text, jobs, text.replace("andi", "ori"))
    places = [(number, 3) for number, line in enumerate(text.splitlines(), 1) if "t.old" in line]
    assert [(each.line, each.column) for each in result.diagnostics] == places
    assert result.applied.get("filler", 0) == text.count("andi")


@pytest.mark.parametrize(("pad", "size", "jobs"), PADDINGS.values(), ids=PADDINGS)
def test_a_fault_leaves_the_whole_chunk(pad, size, jobs):
    rules = FILLER + marking() + '\nrule back { match { "t.new"() : $t } rewrite { "t.old"() : $t } }'
    text = module(OTHER, OLD, pad, size)
    result = mlirtext.rewrite(text, load(rules), jobs=jobs)
    assert (result.failed, result.text == text) == (True, True)


def on_strings(condition):
    return rule(
        f"where {condition}", 'rewrite { "t.new"() {a = $a, b = $b} : $t }', match='"t.old"() {a = $a, b = $b} : $t'
    )


# The rules, and what is in the middle of the second string when they must not apply, and when they must.
HEX = {
    "chunk_matches": (on_strings('chunk_matches(["DEADBEEF"])'), "DEADBEE0", "DEADBEEF"),
    "not chunk_matches": (on_strings('not chunk_matches(["DEADBEEF"])'), "DEADBEEF", "DEADBEE0"),
    "in": (on_strings('"DEADBEEF" in b'), "DEADBEE0", "DEADBEEF"),
    "==": (on_strings("a == b"), "ABABABAC", "ABABABAB"),
    "unique": (on_strings("len(unique([a, b])) == 2"), "ABABABAB", "ABABABAC"),
    "split": (on_strings('len(split(b, "CD")) == 3'), "CDABABAB", "CDABABCD"),
    "attributes": (on_strings('"DEADBEEF" in get(attributes(), "b")'), "DEADBEE0", "DEADBEEF"),
}


@pytest.mark.parametrize(("size", "jobs"), [(8, 1), (300 * KIB, 1), (1200 * KIB, 1), (1200 * KIB, 2)])
@pytest.mark.parametrize(("rules", "stops", "allows"), HEX.values(), ids=HEX)
def test_a_rule_sees_all_of_a_hex_string(rules, stops, allows, size, jobs):
    half = "AB" * (size // 4)
    for middle, name in [(stops, "t.old"), (allows, "t.new")]:
        text = f'"t.old"() {{a = "0x{half}ABABABAB{half}", b = "0x{half}{middle}{half}"}} : () -> ()\n'
        assert_gives(rules, text, jobs, text.replace("t.old", name))
