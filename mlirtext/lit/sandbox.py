"""The temporary folder in which a test's commands run, so that they name no file of the user's.

Nothing tells which of a tool's arguments it writes to. So `%s` and what `%S` leads to are copies, `%t` and the current
folder are temporary, and a word with any other path is refused.
"""

import glob
import os
import shutil

from ..syntax.encoding import encode
from ..syntax.regex import regex
from ..syntax.run_lines import Glob

_MOST_COPIED = 256 << 20

_substitution = regex(
    r"%%|%/?+[Sp](?![A-Za-z])((?:/[^\s,:;=(){}<>\"'%]*+)?+)|%/?+[st](?![A-Za-z])"
    r"|%basename_t|%\{[^}]*+\}|%[/:]?+[A-Za-z_]\w*+"
)
_leads_outside = regex(r"""(?:^(?:-[A-Za-z])?|[\s=,:;@+*({\[<"'])/+[\w.%*?~]|^/+$|(?<![\w.])\.\.(?![\w.])""").search
_loads_code = regex(r"@|--?(?:load(?:-\w++-plugin)?|(?:[\w-]*-)?plugins?|verify-with|allow|tool|tblgen)(?:=|$)").match


class Refused(Exception):
    """A RUN line that is not run. The second argument, if any, is help."""


class Sandbox:
    def __init__(self, root: str, path: str, text: str) -> None:
        self.folder = os.path.join(root, "run")
        self._copies = os.path.join(root, "copies")
        self._real = os.path.abspath(path)
        self._copied = 0
        self._own = self._copy_of(self._real)
        os.makedirs(self.folder)
        os.makedirs(os.path.dirname(self._own))
        with open(self._own, "wb") as file:
            file.write(encode(text))
        name = os.path.basename(path)
        self._values = {
            "%%": "%",
            "%s": self._own,
            "%t": os.path.join(self.folder, name + ".tmp"),
            "%basename_t": name,
            "%{s:basename}": name,
            "%{s:stem}": os.path.splitext(name)[0],
            "%{t:stem}": name,
            "%{pathsep}": os.pathsep,
        }

    def check(self, word: str) -> None:
        """Raise if a test may not pass `word` to a program."""
        for found in _substitution.finditer(word):
            if found[1] is None and found[0].replace("/", "") not in self._values:
                raise Refused(f"only lit's configuration knows `{found[0]}`")
        if _loads_code(word):
            raise Refused(f"`{word}` could load code or start another program")
        if _leads_outside(_substitution.sub("%x", word.removesuffix(os.devnull))):
            raise Refused(f"`{word}` names a path outside the test's temporary folder", "use `%s`, `%S` or `%t`")

    def expand(self, word: str) -> list[str]:
        """The arguments that a checked word stands for."""
        expanded = _substitution.sub(
            lambda found: self._values[found[0].replace("/", "")] if found[1] is None else self._beside(found[1]), word
        )
        return (sorted(glob.glob(expanded, root_dir=self.folder)) if isinstance(word, Glob) else []) or [expanded]

    def path(self, word: str) -> str:
        """The file that a redirection names."""
        return os.path.join(self.folder, self.expand(word)[0])

    def as_if_in_place(self, output: str) -> str:
        """`output` with the real path for that of each copy, and `%t` where lit has it."""
        beside = os.path.join(os.path.dirname(self._real), "Output")
        return output.replace(self._copies, "").replace(self.folder, beside)

    def _copy_of(self, real: str) -> str:
        return self._copies + os.path.splitdrive(real)[1]

    def _beside(self, relative: str) -> str:
        real = os.path.normpath(os.path.dirname(self._real) + relative)
        for each in [real] if os.path.exists(real) else glob.glob(real):
            if os.path.isdir(each):
                for folder, _, names in os.walk(each):
                    for name in names:
                        self._copy(os.path.join(folder, name))
            else:
                self._copy(each)
        return self._copy_of(real) + "/" * relative.endswith("/")

    def _copy(self, real: str) -> None:
        copy = self._copy_of(real)
        if os.path.isfile(real) and not os.path.lexists(copy):
            # Each file costs a block, which also stops the copying of countless small ones.
            self._copied += os.path.getsize(real) + (16 << 10)
            if self._copied > _MOST_COPIED:
                raise Refused(f"`%S` leads to more than {_MOST_COPIED >> 20} MiB of files, which are too many to copy")
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            shutil.copyfile(real, copy)
