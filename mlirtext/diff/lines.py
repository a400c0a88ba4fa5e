"""Compares two texts line by line."""

from ..syntax.comparison import Alignment


def unified_diff(before: str, after: str, before_name: str, after_name: str) -> str:
    """A diff that `patch` can apply."""

    def lines(text: str) -> list[str]:
        *whole, last = text.split("\n")
        return [line + "\n" for line in whole] + [last + "\n\\ No newline at end of file\n"] * bool(last)

    def extent(start: int, end: int) -> str:
        return f"{start + 1}" if end - start == 1 else f"{start + (end > start)},{end - start}"

    old, new = lines(before), lines(after)
    # A tab ends a name that has spaces.
    names = (name + "\t" * (" " in name) for name in (before_name, after_name))
    diff = ["--- {}\n+++ {}\n".format(*names)] if old != new else []
    for hunk in Alignment(old, new).get_grouped_opcodes():
        diff.append(f"@@ -{extent(hunk[0][1], hunk[-1][2])} +{extent(hunk[0][3], hunk[-1][4])} @@\n")
        for verdict, old_start, old_end, new_start, new_end in hunk:
            diff += [(" " if verdict == "equal" else "-") + line for line in old[old_start:old_end]]
            if verdict != "equal":
                diff += ["+" + line for line in new[new_start:new_end]]
    return "".join(diff)
