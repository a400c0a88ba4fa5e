"""Each way in which a comment can speak of an op, and what a migration makes of it."""

import pytest
from references import ROOT
from rewriting import load, run

import mlirtext

RECIPES = "".join(path.read_text() for path in sorted((ROOT / "docs" / "cookbook").glob("*.rules")))
OLD_EXTRACT = "%e = vector.extract %v[0] : vector<4xf32>\n"
NEW_EXTRACT = "%e = vector.extract %v[0] : f32 from vector<4xf32>\n"


@pytest.fixture(scope="module")
def recipes():
    return load(RECIPES)


def lines(text):
    """`|` separates comments, and `+` starts a `-SAME` line."""
    comments = (each.replace("+ ", "CHECK-SAME: ", 1) if each[0] == "+" else each for each in text.split(" | "))
    return "".join(f"// {each}\n" for each in comments)


REWRITES = {
    "variables": (
        "CHECK: %[[E:.+]] = linalg.init_tensor [%[[N]], 4, %{{.*}}] : [[T]]",
        "CHECK: %[[E:.+]] = tensor.empty(%[[N]], %{{.*}}) : [[T]]",
    ),
    "sigil in the variable": (
        "CHECK: [[N:%.+]] = a.b | CHECK: linalg.init_tensor [4, [[N]]]",
        "CHECK: [[N:%.+]] = a.b | CHECK: tensor.empty([[N]])",
    ),
    "result number": (
        "CHECK: vector.extract %[[X]]#[[N]][0] : vector<4x2xf32>",
        "CHECK: vector.extract %[[X]]#[[N]][0] : vector<2xf32> from vector<4x2xf32>",
    ),
    "wildcard for an operand": (
        "CHECK: vector.insert_strided_slice %a, {{.+}} {offsets = [0], strides = [1]}",
        "CHECK: vector.insert_strided_slice %a, {{.+}} offsets = [0], strides = [1]",
    ),
    "wildcard in a dictionary": (
        "CHECK: vector.insert_strided_slice %a, %b {offsets = [0]{{.*}}} : [[T]]",
        "CHECK: vector.insert_strided_slice %a, %b offsets = [0], strides = {{.*}}: [[T]]",
    ),
    "escaped bracket": (
        r"CHECK: tensor.expand_shape %x {{\[}}[0, 1]] : tensor<6xf32> into tensor<2x3xf32>",
        r"CHECK: tensor.expand_shape %x {{\[}}[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>",
    ),
    "literal": (
        "CHECK{LITERAL}: tensor.expand_shape %x [[0, 1]] : tensor<6xf32> into tensor<2x3xf32>",
        "CHECK{LITERAL}: tensor.expand_shape %x [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>",
    ),
    "breaks and alignment": (
        "CHECK: linalg.init_tensor [%a, | +     %b] | +   : tensor<?x?xf32>",
        "CHECK: tensor.empty(%a, | +     %b) | +   : tensor<?x?xf32>",
    ),
    "skipped text": ("CHECK: linalg.init_tensor [%a] | + tensor<?xf32>", "CHECK: tensor.empty(%a) | + tensor<?xf32>"),
    "emptied line": ("CHECK: attributes {a | + iree.module.export | + b}", "CHECK: attributes {a | + b}"),
    "name alone": ("CHECK: linalg.init_tensor", "CHECK: tensor.empty"),
    "no types": ("CHECK: linalg.fill(%a, %[[B]])", "CHECK: linalg.fill {{.*}}ins(%a : {{.*}}) outs(%[[B]]"),
    "open bracket": ("CHECK: !flow.dispatch.tensor<readonly:4x", "CHECK: !flow.dispatch.tensor<readonly:tensor<4x"),
    "location after": (
        "CHECK: linalg.fill(%a, %b) : f32, memref<f32> loc(#here)",
        "CHECK: linalg.fill ins(%a : f32) outs(%b : memref<f32>) loc(#here)",
    ),
    "ops around": (
        "CHECK: scf.if %c { %e = linalg.init_tensor [2] : tensor<2xi1> }",
        "CHECK: scf.if %c { %e = tensor.empty() : tensor<2xi1> }",
    ),
    "end of line": (
        "CHECK: linalg.fill(%a, %b) : f32, memref<f32>{{$}}",
        "CHECK: linalg.fill ins(%a : f32) outs(%b : memref<f32>){{$}}",
    ),
    "commented-out IR": (
        "%e = linalg.init_tensor [%n] |     : tensor<?xf32> | prose",
        "%e = tensor.empty(%n) |     : tensor<?xf32> | prose",
    ),
    "erased": (
        "CHECK: a.b | CHECK: memref.assume_alignment %m, 4 | CHECK-NEXT: c.d",
        "CHECK: a.b | CHECK: c.d",
    ),
    "renames": (
        'CHECK: ops{["tensor.pack"]} | see tensor.pack. Not tensor.packed or @tensor.pack',
        'CHECK: ops{["linalg.pack"]} | see linalg.pack. Not tensor.packed or @tensor.pack',
    ),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("case", REWRITES)
def test_rewritten(recipes, case, newline):
    old, new = (lines(side).replace("\n", newline) for side in REWRITES[case])
    result = mlirtext.rewrite(old, recipes)
    assert (result.text, result.diagnostics) == (new, [])
    again = mlirtext.rewrite(new, recipes)
    assert (again.text, again.diagnostics) == (new, [])


@pytest.mark.parametrize(
    "prefix", ["CHECK-NEXT", "CHECK-DAG", "CHECK-NOT", "CHECK-LABEL", "CHECK-COUNT-3", "gpu", "X-1"]
)
def test_every_prefix_and_suffix(recipes, prefix):
    run = "// RUN: FileCheck --check-prefixes=gpu,X-1\n"
    result = mlirtext.rewrite(f"{run}// {prefix}: linalg.init_tensor [%[[N]]]\n", recipes)
    assert result.text == f"{run}// {prefix}: tensor.empty(%[[N]])\n"


LEFT = {
    "lost variable": (
        "CHECK: linalg.init_tensor [%a] | CHECK: memref.assume_alignment %[[M:.+]], 4 | CHECK: %[[M]]",
        2,
        "`[[M]]`",
    ),
    "lost number": ("CHECK: memref.assume_alignment %m, [[#N:]] | CHECK: a.b [[#N+1]]", 1, "`[[N]]`"),
    "label": ("CHECK-LABEL: memref.assume_alignment %m, 4", 1, "find their place"),
    "hidden sizes": ("CHECK: linalg.init_tensor [%[[A]], {{.*}}]", 1, "does not say enough"),
    "wider -NOT": ("CHECK-NOT: linalg.init_tensor [4, 8]", 1, "forbid more"),
    "wildcard in a literal line": ("CHECK{LITERAL}: linalg.fill(%a, %b)", 1, "cannot be written"),
    "greedy regex": ("CHECK: offset(%{{.+}}) alignment(4) | + flags(None)", 1, "could take"),
    "neither form": ("CHECK: linalg.fill %a into %b", 1, "neither"),
    "retired name in prose": ("one | made by linalg.init_tensor here", 2, "not in a form"),
    "retired name in a regex": ("CHECK: {{linalg.init_tensor|a}}", 1, "not in a form"),
    "needs new ops": (
        "CHECK{LITERAL}: tensor.expand_shape %x [[0, 1]] : tensor<?xi1> into tensor<?x2xi1>",
        1,
        "more than one op",
    ),
}


@pytest.mark.parametrize("case", LEFT)
def test_left_and_reported(recipes, case):
    text, line, reason = LEFT[case]
    result = mlirtext.rewrite(lines(text), recipes)
    assert result.text.splitlines()[line - 1 :] == lines(text).splitlines()[line - 1 :]
    (report,) = result.diagnostics
    assert (report.line, report.severity, result.left) == (line, "warning", 1)
    assert reason in report.message


def test_a_variable_used_in_a_later_chunk_is_kept(recipes):
    text = lines("CHECK: memref.assume_alignment %[[M:.+]], 4 | ----- | CHECK: %[[M]]")
    assert mlirtext.rewrite(text, recipes)[::4] == (text, 1)


def test_a_variable_that_is_defined_anew_may_go(recipes):
    later = "CHECK: %[[M:.+]] = a.b | CHECK: %[[M]]"
    assert mlirtext.rewrite(lines(f"CHECK: memref.assume_alignment %[[M:.+]], 4 | {later}"), recipes).text == lines(
        later
    )


def test_the_file_decides_what_could_be_either_form(recipes):
    whole, partial = (
        lines("CHECK: vector.extract %x[1] : vector<4xi8>"),
        lines("CHECK: vector.extract %x[1] : vector<4x"),
    )
    assert mlirtext.rewrite(whole + partial + NEW_EXTRACT, recipes)[::4] == (whole + partial + NEW_EXTRACT, 0)
    migrated = whole.replace(": vector<", ": i8 from vector<") + partial + NEW_EXTRACT
    assert mlirtext.rewrite(whole + partial + OLD_EXTRACT, recipes)[::4] == (migrated, 1)


def test_a_start_of_both_forms_is_fine(recipes):
    start = lines("CHECK: vector.extract %x[1] | CHECK: vector.extract")
    assert mlirtext.rewrite(start + OLD_EXTRACT, recipes)[::4] == (start + NEW_EXTRACT, 0)


def test_skip_comment_exempts_the_next_directive_with_its_continuations(recipes):
    kept = lines("mlirtext: skip | CHECK: %x = | + linalg.init_tensor [4] | mlirtext: skip rename | CHECK: tensor.pack")
    result = mlirtext.rewrite(kept + lines("CHECK: linalg.init_tensor") + OLD_EXTRACT, recipes)
    assert (result.text, result.left) == (kept + lines("CHECK: tensor.empty") + NEW_EXTRACT, 0)


def test_what_a_rule_writes_is_escaped():
    rules = load("migration m { match { a.b [$xs...] } rewrite { a.c [[$xs...]] } }")
    assert mlirtext.rewrite(lines("CHECK: a.b [1, 2]"), rules).text == lines(r"CHECK: a.c {{\[}}[1, 2]]")
    assert mlirtext.rewrite(lines("CHECK{LITERAL}: a.b [1]"), rules).text == lines("CHECK{LITERAL}: a.c [[1]]")


def test_a_plain_rule_leaves_comments():
    text = lines("CHECK: a.b %x")
    assert mlirtext.rewrite(text, load("rule r { match { a.b %x } rewrite { a.c %x } }")).text == text


def test_ir_in_neither_form_is_reported_unless_it_is_current():
    migration = "migration m {{ match {{ a.b %x, %y }} rewrite {{ a.b %x to %y }} {} }}"
    text = "a.b %p\n// CHECK: a.b %p{{$}}\n"
    assert [each.line for each in mlirtext.rewrite(text, load(migration.format(""))).diagnostics] == [1, 2]
    assert mlirtext.rewrite(text, load(migration.format("current { a.b %_ }"))).diagnostics == []


def test_a_migration_that_only_warns_sees_directives():
    rules = load('migration m { match { a.b <max>, $_... } warning "choose one" }')
    result = mlirtext.rewrite("// CHECK: a.b <max>, %x\n// CHECK: a.b <add>, %x\na.b <max>, %x\na.b <add>, %x\n", rules)
    assert [(each.line, each.message[-10:]) for each in result.diagnostics] == [(1, "choose one"), (3, "choose one")]
    assert result.left == 2


def test_a_chunk_that_is_malformed_on_purpose_stays_and_its_mention_is_reported(recipes):
    text = "// expected-error @+1 {{expected ')'}}\ntensor.pack(%x\n"
    result = mlirtext.rewrite(text, recipes)
    assert (result.text, result.failed, [each.line for each in result.diagnostics]) == (text, False, [2])


def test_a_written_reason_is_reported_though_the_op_fits_the_new_form():
    rules = load(
        'migration m { match { a.b %v, %n : $t } where is_value(n) else "" where t == "f32" else "only f32"'
        " rewrite { a.b %v, ${1} : $t } }"
    )
    text = "// CHECK: a.b %x, %y : i8\n// CHECK: a.b %x, 1 : i8\na.b %x, %y : i8\na.b %x, 1 : i8\n"
    result = mlirtext.rewrite(text, rules)
    assert [(each.line, each.message[-8:]) for each in result.diagnostics] == [(1, "only f32"), (3, "only f32")]
    assert (result.text, result.left) == (text, 2)


def test_a_key_of_any_alternative_marks_the_old_form():
    text = lines("CHECK: memref.load {{.*}} {alignment = 16 : i64}")
    new = lines("CHECK: memref.load {{.*}} alignment(16)")
    assert mlirtext.rewrite(text, "upgrade", {"llvm": 24})[:2] == (new, [])


def test_a_written_reason_is_about_one_part_of_an_op():
    rules = load('migration m { match part { !a.t<$n> } where n != 1 else "" where n == 2 else "odd" set n = 1 }')
    result = mlirtext.rewrite("a.b : !a.t<3>, !a.t<2>, !a.t<1>\n", rules)
    assert result.text == "a.b : !a.t<3>, !a.t<1>, !a.t<1>\n"
    assert [(each.column, each.message[-3:]) for each in result.diagnostics] == [(7, "odd")]


RESHAPING = """
    migration clause {
      match { a.read $operands... {flags = $flags, $rest...} : $type }
      rewrite { a.read $operands... flags($flags) {$rest...} : $type }
    }
    migration brackets { match { a.call %values... : $type } rewrite { a.call(%values...) : $type } }
    migration turn { match { a.fill ins($in...) outs($out...) -> $_ } rewrite { a.fill outs($out...) from($in...) } }
    migration arrow { match { a.cut %x[$at...] : $from to $to } rewrite { a.cut %x at [$at...] : $from -> $to } }
    migration loop {
      match { a.for %i = %n $( with($args...) -> $type )? $body }
      rewrite { a.for %i in %n $( with($args...) -> $type )? $body }
    }
    migration fold { match { a.set ins(%x : $_) outs(%m : $type) } rewrite { a.set %m with %x : $type } }
    migration order { match { a.put %x, %m[$at...] : $type } rewrite { a.put %m[$at...], %x : $type } }
"""
OLD_OPS = "a.cut %x[0] : i8 to i8\na.put %x, %m[0] : i8\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a.read %[[M]]{{.*}} {flags = 1}", "a.read %[[M]]{{.*}} flags(1)"),
        ("a.read %[[M]] | + {flags = 1} : i8", "a.read %[[M]] | + flags(1) : i8"),
        ("a.read {{.*}} {flags = 1}", "a.read {{.*}} flags(1)"),
        ("a.call %[[X]]", "a.call(%[[X]]"),
        ("a.call %[[X]] : i8", "a.call(%[[X]]) : i8"),
    ],
)
def test_a_gap_after_operands_may_hold_more(old, new):
    assert mlirtext.rewrite(lines(f"CHECK: {old}"), load(RESHAPING))[:2] == (lines(f"CHECK: {new}"), [])


@pytest.mark.parametrize(
    "directive",
    [
        "a.fill ins(%a{{.*}}%b : i8)",
        "a.fill ins(%a | + %b : i8)",
        "a.cut %[[X]]{{.*}} : i8 to i8",
        "a.read {{.*}}%j], %x {flags = 1}",
        "a.for %i = %n {{.*}} -> i8",
        "a.put {{.*}} %[[M]]{{.*}} : i8",
    ],
)
def test_a_gap_that_could_be_read_in_several_ways_is_reported(directive):
    text = lines(f"CHECK: {directive}")
    result = mlirtext.rewrite(text + OLD_OPS, load(RESHAPING))
    assert result.text.startswith(text) and [each.line for each in result.diagnostics] == [1]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("linalg.add ins(%a, %b : | + outs(%c :", "linalg.elementwise <add> ins(%a, %b : | + outs(%c :"),
        ("linalg.add ins(%a{{.*}} outs(%c", "linalg.elementwise <add> ins(%a{{.*}} outs(%c"),
        ("linalg.add", "linalg.elementwise <add>"),
        ("call @f(%{{.*}}) {no_inline} : (i8) -> ()", "call @f(%{{.*}}) <no_inline> : (i8) -> ()"),
        (
            "spirv.GroupNonUniformRotateKHR <Subgroup>, %{{.+}}, %{{.+}} : f32, i32 -> f32",
            "spirv.GroupNonUniformRotateKHR <Subgroup> %{{.+}}, %{{.+}} : f32, i32 -> f32",
        ),
    ],
    ids=[
        "a break closes",
        "a wildcard closes",
        "a name's meaning",
        "a call",
        "a value is no comma",
    ],
)
def test_upgraded(old, new):
    for text in (old, new):
        assert mlirtext.rewrite(lines(f"CHECK: {text}"), "upgrade", {"llvm": 24})[:2] == (lines(f"CHECK: {new}"), [])


def test_a_not_forbids_no_more_when_the_new_name_covers_more_ops():
    result = mlirtext.rewrite(lines("CHECK-NOT: linalg.add"), "upgrade", {"llvm": 24})
    assert result.text == lines("CHECK-NOT: linalg.elementwise <add>")
    text = lines("CHECK-NOT: memref.tensor_store")
    assert mlirtext.rewrite(text, "upgrade", {"llvm": 24})[::4] == (text, 1)


def test_a_start_of_the_old_form_that_is_whole_in_the_new_is_reported_in_an_old_file():
    rules = load("migration m { match { a.cast %x : $from to $to } rewrite { a.cast %x : $to } }")
    result = mlirtext.rewrite(lines("CHECK: a.cast %x : i8 | CHECK: a.cast %y : i8 to i1"), rules)
    assert result.text == lines("CHECK: a.cast %x : i8 | CHECK: a.cast %y : i1")
    assert [each.line for each in result.diagnostics] == [1]
    assert mlirtext.rewrite(result.text, rules).diagnostics == []


def test_a_last_brace_may_open_a_region():
    assert mlirtext.rewrite(lines("CHECK: a.for %i = %n {"), load(RESHAPING))[:2] == (
        lines("CHECK: a.for %i in %n {"),
        [],
    )


def test_a_value_that_moves_next_to_a_gap_is_still_checked():
    result = mlirtext.rewrite(lines("CHECK: a.set ins(%{{.+}}) outs(%[[M]]"), load(RESHAPING))
    assert result[:2] == (lines("CHECK: a.set{{.*}}%[[M]]"), [])


def test_a_report_shows_no_placeholder():
    (report,) = mlirtext.rewrite(
        lines("CHECK: a.set {k = [[K]]} ins(%x : i8) outs(%m : i8)"), load(RESHAPING)
    ).diagnostics
    assert "`{k = ...}`" in report.message


OLD_ALLOC = "%m = memref.alloc() {alignment = 64 : i64} : memref<4xf32>\n"
OLD_SHAPE = "%w = tensor.expand_shape %t [[0, 1]] : tensor<6xf32> into tensor<2x3xf32>\n"
OLD_FLAGS = "%s = arith.addi %a, %b {overflowFlags = #arith.overflow<nsw>} : i32\n"
DOUBTFUL = {
    "a gap opens a bracket": ("memref.alloc() {{.*}} = 64 : i64}", OLD_ALLOC),
    "a gap closes a bracket": ("vector.extract %v[0{{.*}} : vector<4xf32>", OLD_EXTRACT),
    "a gap before what changes": ("vector.extract %v{{.*}} : vector<4xf32>", OLD_EXTRACT),
    "a line starts in the dictionary": ("memref.alloc() | + alignment = 64 : i64", OLD_ALLOC),
    "a dictionary is only begun": ("memref.alloc() {{[{]}}{{.*}} : memref<4xf32>", OLD_ALLOC),
    "the key has left the IR": (
        '"vector.transpose"(%v) {{.*}} = [1, 0]}',
        '%t = "vector.transpose"(%v) {transp = [1, 0]} : (vector<2x4xi8>) -> vector<4x2xi8>\n',
    ),
    "the rule asks for the op": ("arith.addi %a, %b {overflowFlags = #arith.overflow<nsw>} : i32", OLD_FLAGS),
}


@pytest.mark.parametrize("case", DOUBTFUL)
def test_what_may_go_stale_is_reported_only_beside_the_old_form(case):
    directive, op = DOUBTFUL[case]
    text = lines(f"CHECK: {directive}")
    result = mlirtext.rewrite(text + op, "upgrade", {"llvm": 24})
    assert result.text.startswith(text) and [each.line for each in result.diagnostics] == [1]
    assert mlirtext.rewrite(result.text, "upgrade", {"llvm": 24})[:2] == (result.text, [])


@pytest.mark.parametrize(
    "directive",
    [
        "memref.alloc() : memref<4x{{.*}}>",
        "memref.alloc({{.*}}) {tag = [[T]]}",
        r"tensor.expand_shape %t {{\[}}[0, 1]]",
        "tensor.expand_shape %t {{.*}} : tensor<6xf32> into tensor<2x3xf32>",
    ],
)
def test_what_both_forms_share_is_not_reported(directive):
    text = lines(f"CHECK: {directive}")
    result = mlirtext.rewrite(text + OLD_ALLOC + OLD_SHAPE, "upgrade", {"llvm": 24})
    assert result.text.startswith(text) and result.diagnostics == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("to_tensor %m : memref<6xf32>{{$}}", "to_tensor %m : memref<6xf32> to tensor<6xf32>{{$}}"),
        ("linalg.fill(%a, %b) : f32, tensor<4x{{.*}}xf32>", "linalg.fill ins(%a : f32) outs(%b : tensor<4x{{.*}}xf32>"),
        (
            "nvgpu.mma.sync(%a) {mmaShape = [8], {{.*}}} : [[T]]",
            "nvgpu.mma.sync(%a) mmaShape = [8] {{.*}}: [[T]]",
        ),
        ("linalg.fill(%a, %b) :{{.+}}f32, [[T]]", "linalg.fill ins(%a : {{.*}}f32) outs(%b : [[T]])"),
        (
            "vector.scan <add>, %v, %w {inclusive = true, reduction_dim = 0}",
            "vector.scan <add>, %v, %w reduction_dim = 0, inclusive = true",
        ),
    ],
    ids=["the line's end moves", "a gap leaves its type", "a gap is the rest", "a regex is a space", "two migrations"],
)
def test_a_regex_keeps_matching(recipes, old, new):
    rules = recipes if old.startswith(("linalg", "nvgpu")) else mlirtext.load_rules("upgrade", {"llvm": 24})
    old, new = (lines("CHECK: " + side.replace("to_tensor", "bufferization.to_tensor")) for side in (old, new))
    assert mlirtext.rewrite(old, rules)[:2] == (new, [])


@pytest.mark.parametrize(
    "directive",
    [
        "memref.alloc() {alignment = 64 : {{i64|index}}} : memref<4xf32>",
        "memref.load %m[] {nontemporal =",
        "vector.splat %x | + vector<2x[4]xf32",
        "bufferization.alloc_tensor() {memory_space = 1 : | + tag} : tensor<4xf32>",
        "linalg.init_tensor [%a[[MORE:.*]] %b] : tensor<?x?xf32>",
        "spv.GroupNonUniformElect Subgroup | + : i1",
    ],
    ids=["an optional piece", "another pattern's key", "a greedy regex", "a torn entry", "a torn list", "then renamed"],
)
def test_a_rewrite_that_could_fail_is_reported(directive):
    text = lines(f"CHECK: {directive}")
    result = mlirtext.rewrite(text + "memref.load %m[] {nontemporal = true} : memref<i8>\n", "upgrade", {"llvm": 24})
    assert result.text.startswith(text.replace("spv.", "spirv.")) and [each.line for each in result.diagnostics] == [1]


@pytest.mark.parametrize(
    "directive",
    [
        "func @f() attributes | + {iree.module.export}",
        "nvgpu.mma.sync(%[[A:.+]]) { | CHECK: %[[A]]",
    ],
    ids=["a keyword would be left", "a variable would take more"],
)
def test_a_rewrite_that_would_harm_other_text_is_reported(recipes, directive):
    text = lines(f"CHECK: {directive}")
    result = mlirtext.rewrite(text + "nvgpu.mma.sync(%a) {mmaShape = [8]} : i8\n", recipes)
    assert result.text.startswith(text) and result.left == 1


def test_a_change_that_lies_between_the_lines_is_none():
    text = lines('CHECK: memref.global | + "private"{{.*}}<2xf32> = dense<1.0>')
    result = mlirtext.rewrite(text + "memref.global @g : memref<i8> {alignment = 4}\n", "upgrade", {"llvm": 24})
    assert result.text == text + "memref.global @g : memref<i8> alignment = 4\n"


@pytest.mark.parametrize(
    ("directive", "old"),
    [
        ("scf.parallel | CHECK: scf.yield", "scf.parallel (%i) = (%a) to (%b) step (%c) {\n  scf.yield\n}\n"),
        (
            "vector.yield %{{.*}} : f32",
            "%r = gpu.warp_execute_on_lane_0(%i)[32] -> (f32) {\n  vector.yield %x : f32\n}\n",
        ),
        (
            "linalg.map | CHECK-NEXT: (%{{.*}}: f32) {",
            "linalg.map ins(%a : memref<f32>) outs(%b : memref<f32>) (%x: f32) {\n  linalg.yield %x : f32\n}\n",
        ),
    ],
    ids=["scf.yield", "vector.yield", "linalg.map"],
)
def test_what_only_the_ir_can_tell_is_reported_where_such_an_op_changes(directive, old):
    text = lines(f"CHECK: {directive}")
    result = mlirtext.rewrite(text + old, "upgrade", {"llvm": 24})
    assert result.text.startswith(text) and [each.line for each in result.diagnostics] == [1]
    assert mlirtext.rewrite(result.text, "upgrade", {"llvm": 24})[:2] == (result.text, [])


def test_a_comment_past_a_limit_costs_other_chunks_nothing():
    long, other = "CHECK: vector.extract " + "{{.*}} " * 2000, "----- | CHECK: vector.extract %v[0]"
    result = mlirtext.rewrite(lines(f"{long} | {other}") + OLD_EXTRACT, "upgrade", {"llvm": 24})
    assert result.text.endswith(NEW_EXTRACT) and [each.line for each in result.diagnostics] == [1]


def test_one_op_in_a_current_form_does_not_vouch_for_another_with_other_numbers():
    rules = "migration m { match { a.op [$x] : $e }\n rewrite { a.op 1, $x : vector<4x$e> } }"
    lines = ["a.op 1, 5 : vector<4xi1>", "a.op 2, 5 : vector<4xi1>", "a.op 1, 5 : vector<8xi1>"]
    assert [each.line for each in run(rules, "\n".join(lines)).diagnostics] == [2, 3]


def test_a_migration_that_asks_about_the_ir_reports_a_directive():
    rules = "migration m { match { a.old %x }\n where is_pure(x)\n rewrite { a.new %x } }"
    result = run(rules, "%c = arith.constant 1 : i32\n// CHECK: a.old %c\na.old %c\n")
    assert (result.text.count("a.new"), result.failed, result.left) == (1, False, 1)


@pytest.mark.parametrize(
    ("checks", "op", "wrong"),
    [
        (
            "CHECK: bufferization.copy_tensor %t, %u : | + 4x{{.*}}",
            "%a = bufferization.copy_tensor %t, %u : tensor<4xf32>",
            "(4x",
        ),
        (
            "CHECK: #xegpu.sg_map<wi_layout = [1, 16{{[^ ]+}}, wi_data =",
            "a.b #xegpu.sg_map<wi_layout = [1, 16], wi_data = [1, 1]>",
            "lane_layout = [1, 16{{",
        ),
    ],
    ids=["line starts in a shape", "regex takes a bracket"],
)
def test_a_piece_of_a_hole_is_not_taken_for_all_of_it(checks, op, wrong):
    result = mlirtext.rewrite(f"{lines(checks)}{op}\n", mlirtext.load_rules("upgrade", {"llvm": 24}))
    assert op not in result.text
    assert wrong not in result.text


def test_a_run_line_keeps_the_rule_that_it_tests():
    own = (
        "// DEFINE: %{rule} = --rename a.old a.new\n"
        "// RUN: mlirtext rewrite %s %{rule} \\\n// RUN:   | FileCheck %s --implicit-check-not=a.old\n"
    )
    other = "// RUN: a-opt %s | FileCheck %s --implicit-check-not=a.old\na.old\n"
    assert run("rename a.old -> a.new", own + other)[:2] == (own + other.replace("a.old", "a.new"), [])
    assert run("migration m { match { a.old } rewrite { a.new } }", own + "a.old\n")[:2] == (own + "a.new\n", [])
