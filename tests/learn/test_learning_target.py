"""A cheap part of `benchmarks/learning.py`, and the README's picture."""

import runpy

import pytest
from references import ROOT, read, shared, tool

benchmark = runpy.run_path(str(ROOT / "benchmarks" / "learning.py"))


def test_rules_from_three_files_rewrite_the_others():
    folders = [each for each in sorted(shared("migrations").iterdir()) if read(each / "mechanical.txt").strip()]
    scores = [benchmark["score"](folder, 3, most=5) for folder in folders]
    assert [site for each in scores for site in each.wrong] == []
    assert len(scores) == 17 and sum(each.right / each.files for each in scores) >= 0.8 * len(scores)


@pytest.mark.parametrize(
    ("written", "is_wrong"),
    [
        ("my.a(%x, %y) {j = 2, k = 2}", False),
        ("my.a(%x, %y) {j = 1, k = 2}", False),
        ("my.a(%x, %y) {j = 3, k = 2}", True),
        ("my.a(%y, %x) {j = 2, k = 2}", True),
        ("my.a %x, %y {j = 2, k = 2}", True),
    ],
)
def test_the_benchmark_sees_a_wrong_site(written, is_wrong):
    from mlirtext import Result

    known = benchmark["Example"]("a", "my.a %x, %y {j = 1, k = 1}\n", "my.a(%x, %y) {j = 2, k = 2}\n")
    assert bool(benchmark["wrong_sites"](known, Result(written + "\n", [], {}))) == is_wrong


def test_the_picture_shows_what_the_commands_print():
    import re

    def shown(svg):
        return "".join(re.findall(r"<text[^>]*>([^<]*)", svg))

    tool("git")
    stored = read(ROOT / "docs" / "learn.svg")
    assert shown(runpy.run_path(str(ROOT / "scripts" / "picture.py"))["picture"]()) == shown(stored) != ""
    assert re.findall(r"https?:[^\"]*", stored) == ["http://www.w3.org/2000/svg"]
