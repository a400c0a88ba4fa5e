"""Tells from a file's name, and if need be from its text, which language it is in."""

from ..syntax.regex import regex

MLIR = "mlir"

# In a language that is named by a comment marker, only comments are read.
_ENDINGS = {
    MLIR: "mlir",
    "markdown": "md markdown mdx rst",
    "tablegen": "td",
    "python": "py pyi",
    "c++": "c cc cpp cxx c++ h hh hpp hxx inc cu cuh hip mm",
    "//": "sv svh v vh scala rs go swift java kt js ts zig cl pdll proto",
    ";": "ll lisp scm smt2",
    "#": "tcl sh bash cmake yaml yml toml jl rb pl mojo bzl bazel mk ex exs",
    "!": "f90 f95 f03 f08 cuf",
    "--": "lean hs lua vhd vhdl",
    # Only the text can tell: Flang's `.fir` is MLIR, and FIRRTL's is not.
    "": "fir",
}
KIND_OF_ENDING = {ending: kind for kind, endings in _ENDINGS.items() for ending in endings.split()}

# No line of MLIR starts so.
_foreign_line = regex(
    r"(?m)^\ufeff?+(?:#!.*?(python)|(#)!|[ \t]*+(;|#|!)++[ \t]*+(?:RUN|CHECK[\w-]*+):|circuit \S++ *+:|FIRRTL version )"
).search
_HEAD = 4096


def kind_of(path: str, text: str) -> str:
    if kind := KIND_OF_ENDING.get(path.rpartition(".")[2].lower()):
        return kind
    found = _foreign_line(text, 0, _HEAD)
    # `split-file` may keep a part in another language below its own RUN line.
    if found is None or "// RUN:" in text[: found.start()]:
        return MLIR
    return found[1] or found[2] or found[3] or ";"
