"""Which files a folder stands for."""

from collections.abc import Sequence

from ..embedded.kinds import KIND_OF_ENDING
from .globs import Globs


def _is_for_other_files(pattern: str) -> bool:
    """As `*.ir` and `README.md` are, and `test/` and `test/*.mlir` are not."""
    stem, _, ending = pattern.rpartition("/")[2].rpartition(".")
    return bool(stem) and ending != "mlir" and ending.isalnum() and ("*" in stem or ending in KIND_OF_ENDING)


class Includes:
    """The patterns of `include`. Those for other kinds of file add to the `.mlir` files, and the rest narrow them."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._globs = Globs(patterns)
        self._with_endings = Globs([each for each in patterns if not each.endswith("*")])
        self._narrow = not patterns or not all(each[:1] == "!" or _is_for_other_files(each) for each in patterns)

    def cover(self, path: str, *, is_named: bool) -> bool:
        if is_named or path.endswith(".mlir"):
            return self._globs.cover(path, default=not self._narrow)
        return self._list(path) and self._list_its_ending(path)

    def add(self, path: str) -> bool:
        """For `--include`, which only adds files. There `docs/*` stands for all whose kind is known."""
        if path.endswith(".mlir"):
            return self._globs.cover(path)
        return self._list(path) and (path.rpartition(".")[2] in KIND_OF_ENDING or self._list_its_ending(path))

    def _list_its_ending(self, path: str) -> bool:
        return bool(self._with_endings.verdict(path, is_folder=False))

    def _list(self, path: str) -> bool:
        """Whether a pattern is for the file itself, and none takes back a folder that it is in."""
        folder = path.rpartition("/")[0]
        return bool(self._globs.verdict(path, is_folder=False)) and self._globs.cover(
            folder, default=True, is_folder=True
        )
