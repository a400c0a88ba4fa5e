"""How well `mlirtext learn` does on real mass edits: learn from a few files, and rewrite the others.

    python benchmarks/learning.py [--files 3] [--draw 0] [--show] [SET...]

Each set in ../shared/migrations has `before/`, `after/`, and in `mechanical.txt` the files in which the commit made
one edit and no other. The examples are the mechanical files whose names have the lowest SHA-256. Another `--draw` is
put before each name, and so picks other files.
"""

import argparse
import time
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import mlirtext
from mlirtext.learn.edits import Example
from mlirtext.learn.examples import learn
from mlirtext.learn.statements import Statement
from mlirtext.learn.terms import key_of, terms_of, walk
from mlirtext.rules.loading import RuleText
from mlirtext.syntax.aliases import canonical
from mlirtext.syntax.document import Document

SETS = Path(__file__).resolve().parents[2] / "shared" / "migrations"


class Score(NamedTuple):
    """`wrong` are the ops and directives that were rewritten, not as committed, and not reported."""

    rules: str
    seconds: float
    files: int
    right: int
    wrong: list[str]
    reported: list[str]


def read(path: Path) -> str:
    return path.read_bytes().decode("utf-8", "surrogateescape")


def example(folder: Path, name: str) -> Example:
    return Example(name, read(folder / "before" / name), read(folder / "after" / name))


def drawn(folder: Path, draw: int) -> list[str]:
    names = read(folder / "mechanical.txt").split()
    return sorted(names, key=lambda name: sha256(f"{draw or ''}{name}".encode()).digest())


def differs_in_untouched_entries(before: str, written: str, committed: str) -> bool:
    """Each entry of a dictionary is a site of its own. One that is still as it was has been left, and is not wrong."""
    old, ours, theirs = (
        {key: key_of(entry) for term in walk(terms_of(text)) for key, entry in (term.entries or {}).items()}
        for text in (before, written, committed)
    )
    written = canonical(written)
    for key in ours.keys() & theirs.keys():
        if ours[key] == old.get(key):
            written = written.replace(ours[key], theirs[key])
    return written == canonical(committed)


def is_shortened(written: Statement, committed: Statement) -> bool:
    """A directive that is the start of the committed one passes wherever that does."""
    return written.kind == "directive" and committed.identity.startswith(written.identity)


def wrong_sites(known: Example, result: mlirtext.Result) -> list[str]:
    sources = {edit.after.identity: edit.before for edit in Example("", known.before, result.text).edits if edit.after}
    reported = {"".join(each.source_line.split()) for each in result.diagnostics}
    edits = known.edits_from(Document(result.text))
    return [
        f"{known.path}: {edit.before.source.strip()}\n    committed: {edit.after.source.strip() if edit.after else ''}"
        for edit in edits
        if edit.before and edit.before.kind != "comment" and (source := sources.get(edit.before.identity))
        if not any((line and line in source.identity) or source.identity in line for line in reported)
        if not (edit.after and is_shortened(edit.before, edit.after))
        if not (edit.after and differs_in_untouched_entries(source.source, edit.before.source, edit.after.source))
    ]


def score(folder: Path, count: int, draw: int = 0, most: int | None = None) -> Score:
    """With `most`, only so many of the other files are rewritten."""
    names = drawn(folder, draw)
    started = time.process_time()
    text = learn([example(folder, name) for name in names[:count]]).rules
    seconds = time.process_time() - started
    others = names[count:][:most]
    if not text:
        return Score(text, seconds, len(others), 0, [], [])
    rules, right, wrong, reported = mlirtext.load_rules(RuleText("learnt.rules", text)), 0, [], []
    for name in others:
        result = mlirtext.rewrite(read(folder / "before" / name), rules)
        if "".join(result.text.split()) == "".join(read(folder / "after" / name).split()):
            right += 1
            reported += [f"needlessly: {each._replace(path=name)}" for each in result.diagnostics[:1]]
        else:
            wrong += wrong_sites(example(folder, name), result)
            reported += [str(each._replace(path=name)) for each in result.diagnostics[:1]]
    return Score(text, seconds, len(others), right, wrong, reported)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", metavar="SET")
    parser.add_argument("--folder", type=Path, default=SETS)
    parser.add_argument("--files", type=int, default=3, help="how many files to learn from")
    parser.add_argument("--draw", type=int, default=0)
    parser.add_argument("--most", type=int, help="rewrite at most so many files of each set")
    parser.add_argument("--show", action="store_true", help="print the rules, and what went wrong")
    options = parser.parse_args()
    folders = [options.folder / name for name in options.sets] or sorted(options.folder.iterdir())
    print("| Set | Other files | As committed | Wrong in silence | Seconds |\n|---|---|---|---|---|")
    shares, wrong = [], 0
    for folder in folders:
        if len(drawn(folder, 0)) <= options.files:
            continue
        each = score(folder, options.files, options.draw, options.most)
        shares.append(each.right / each.files)
        wrong += len(each.wrong)
        print(
            f"| `{folder.name}` | {each.files} | {shares[-1]:.0%} | {len(each.wrong)} | {each.seconds:.2f} |",
            flush=True,
        )
        if options.show:
            print(each.rules, *each.wrong[:4], *each.reported[:4], sep="\n")
    print(f"| Mean of {len(shares)} | | {sum(shares) / len(shares):.1%} | {wrong} | |")


if __name__ == "__main__":
    main()
