import os
import shutil
import sys
from pathlib import Path

import pytest
from command_line import git
from references import ROOT


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, tmp_path_factory, monkeypatch):
    """Each test runs in an empty folder, with this Python's scripts first on the path and no git settings."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    # Hundreds of processes start, and each would compile the package anew.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("XDG_CONFIG_HOME", os.devnull)


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """A git repository with the package as it now is, committed or not."""
    folder = tmp_path_factory.mktemp("published")
    shutil.copytree(ROOT / "mlirtext", folder / "mlirtext", ignore=shutil.ignore_patterns("__pycache__"))
    for path in ROOT.iterdir():
        if path.is_file() and path.name != ".git":
            shutil.copy(path, folder)
    git("init", cwd=folder)
    git("add", ".", cwd=folder)
    git("commit", "-m", "Publish", cwd=folder)
    return folder
