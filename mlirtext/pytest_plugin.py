"""Collects golden cases as tests. pytest-regressions keeps their files, so `--force-regen` and `--regen-all` work."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pytest

from .golden.names import EXPECTED_DIAGNOSTICS, EXPECTED_TEXT, Suite, stem_of


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("mlirtext_plugins", "Python modules or files with the functions that golden cases need", "args")
    parser.addoption("--mlirtext-tool", metavar="COMMAND", help="snapshot what COMMAND prints for each .mlir file")
    parser.addoption(
        "--mlirtext-allow", action="append", default=[], metavar="NAME[=PROGRAM]", help="let RUN lines start a program"
    )
    parser.addini("mlirtext_expected_dir", "the folder for expected files that are not beside their case")


def _suite(config: pytest.Config) -> Suite:
    folder = config.getini("mlirtext_expected_dir")
    has_tool, allows_programs = (bool(config.getoption(name)) for name in ("mlirtext_tool", "mlirtext_allow"))
    return Suite(has_tool, allows_programs, str(config.rootpath / folder) if folder else None)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not file_path.name.endswith((".mlir", EXPECTED_DIAGNOSTICS)):
        return None
    path, stem = str(file_path), stem_of(str(file_path))
    # A case is collected through its input or, if that is gone, through what was expected of it.
    first = next(
        (stem + end for end in (".mlir", EXPECTED_TEXT, EXPECTED_DIAGNOSTICS) if os.path.exists(stem + end)),
        None,
    )
    if path == first and _suite(parent.config).is_case(path):
        return GoldenFile.from_parent(parent, path=file_path)
    return None


class GoldenFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        def golden(request: pytest.FixtureRequest) -> None:
            _run(_suite(self.config).case_of(str(self.path)), request)

        yield GoldenTest.from_parent(self, name="golden", callobj=golden)


class GoldenTest(pytest.Function):
    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name


def _run(stem: str, request: pytest.FixtureRequest) -> None:
    # Projects without golden cases do not pay for importing the engine.
    from .cli.cases import excluder, produce
    from .golden.case import Case, CaseError, Skipped
    from .lit.running import Tools, allowed_programs
    from .project.config import Configs
    from .rules.plugins import load_plugin

    config = request.config
    if config.getoption("force_regen", None) is None:
        pytest.fail("golden cases need pytest-regressions: install it", pytrace=False)
    plugins = [
        str(config.rootpath / name) if name.endswith(".py") else name for name in config.getini("mlirtext_plugins")
    ]
    for plugin in plugins:
        load_plugin(plugin)
    allowed = Tools(allowed_programs(names)) if (names := config.getoption("mlirtext_allow")) else None
    expected = _suite(config).expected_stem(stem)
    case = Case(stem, expected, config.getoption("mlirtext_tool"), tuple(plugins), allowed, excluder(stem, Configs()))
    try:
        produced = produce(case)
    except Skipped as reason:
        pytest.skip(str(reason))
    except CaseError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    checks: list[tuple[str, str, Callable[[str, str], str]]]
    checks = [(case.expected_text, produced.text, partial(case.text_diff, is_printed=produced.is_printed))]
    if produced.diagnostics or os.path.exists(case.expected_diagnostics):
        checks.append((case.expected_diagnostics, produced.diagnostics, case.diagnostics_diff))
    # Both files are checked before failing, so that one run with `--force-regen` records both.
    failures = [failure for each in checks if (failure := _check(request, *each))]
    if _is_recording(config) and not produced.diagnostics:
        Path(case.expected_diagnostics).unlink(missing_ok=True)
    if failures:
        pytest.fail("\n".join(failures), pytrace=False)


def _is_recording(config: pytest.Config) -> bool:
    return bool(config.getoption("force_regen") or config.getoption("regen_all"))


def _check(request: pytest.FixtureRequest, path: str, actual: str, differ: Callable[[str, str], str]) -> str:
    from pytest_regressions.file_regression import FileRegressionFixture

    from .project.files import read_text
    from .syntax.encoding import encode

    if not os.path.exists(path) and not _is_recording(request.config):
        return f"{path} does not exist; record it with `--regen-all`"

    def compare(obtained: Path, expected: Path) -> None:
        if diff := differ(read_text(str(expected)), read_text(str(obtained))):
            raise AssertionError(diff)

    scratch = request.getfixturevalue("tmp_path")
    try:
        FileRegressionFixture(scratch, Path(path).parent, request).check(
            encode(actual),
            binary=True,
            fullpath=Path(path),
            obtained_filename=scratch / "obtained",
            check_fn=compare,
        )
    except (AssertionError, pytest.fail.Exception) as failure:
        return str(failure)
    return ""
