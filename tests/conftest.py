import os

import pytest


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    """Keep compiled rules out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


def pytest_sessionfinish(session):
    """Where every reference tool has been installed, a skip means that something is wrong."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("MLIRTEXT_NO_SKIPS") and reporter.stats.get("skipped"):
        reporter.write_line("\nMLIRTEXT_NO_SKIPS is set, and tests were skipped", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
