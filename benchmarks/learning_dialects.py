"""What `mlirtext learn --dialects` finds between releases of LLVM, beside what the `upgrade` rules do.

    python benchmarks/learning_dialects.py FOLDER [--show]

FOLDER has a file such as `19.rules` for each release: what `mlirtext dialect` prints for all of its `.td` files.
An op counts if an `upgrade` rule of those releases renames it or matches its custom form, and both releases give it an
`assemblyFormat`, or the newer one does not have it.
"""

import argparse
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import mlirtext
from mlirtext.learn.formats.versions import learn_changes
from mlirtext.rules.loading import RuleText, load_dialects

UPGRADE = Path(mlirtext.__file__).parent / "rules" / "upgrade"


def treatments(rules: str) -> dict[str, str]:
    """For each op that a rule file is about, whether it is "rewritten" or only "reported"."""
    found = {}
    for rule in re.findall(r"(?ms)^(?:migration|rule) .*?^}", rules):
        is_report = not re.search(r"(?m)^ +(rewrite|set|erase|each)\b", rule)
        for name in re.findall(r'(?:match (?:part )?\{\s*(?:%[\w.]+ = )?|op_name\(\) == ")([a-z_]\w*\.[\w.]+)', rule):
            found[name] = "reported" if is_report and found.get(name) != "rewritten" else "rewritten"
    return dict.fromkeys(re.findall(r"(?m)^rename (\S+)", rules), "rewritten") | found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="list the ops")
    options = parser.parse_args()
    releases = sorted(int(path.stem) for path in options.folder.glob("*.rules") if path.stem.isdigit())
    totals: Counter[tuple[str, str]] = Counter()
    for old, new in pairwise(releases):
        before, after = (load_dialects(options.folder / f"{each}.rules") for each in (old, new))
        text = learn_changes(before, after).rules
        mlirtext.load_rules(RuleText("learnt.rules", text))
        learnt = treatments(text)
        files = [path for release in range(old + 1, new + 1) for path in UPGRADE.glob(f"llvm{release}.rules")]
        for name, how in treatments("\n".join(path.read_text("utf-8") for path in files)).items():
            has_format = before.names.is_own(name) and before.declaration(name).syntax
            if has_format and (not after.names.is_own(name) or after.declaration(name).syntax):
                ours = learnt.get(name) or learnt.get(name.partition(".")[0] + ".*", "missed")
                totals[how, ours] += 1
                if options.show:
                    print(f"{old} to {new}: {name} is {how} by `upgrade`, and here {ours}")
    print("| `upgrade` has it | Rewritten | Reported | Missed |\n|---|---|---|---|")
    for how in ("rewritten", "reported"):
        print(f"| {how} | {' | '.join(str(totals[how, ours]) for ours in ('rewritten', 'reported', 'missed'))} |")


if __name__ == "__main__":
    main()
