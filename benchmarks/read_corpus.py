"""Reads each .mlir file in a folder with one parser, and visits its ops: `read_corpus.py PARSER FOLDER`."""

import sys
from collections.abc import Callable
from pathlib import Path


def with_mlirtext() -> Callable[[bytes], int]:
    import mlirtext

    return lambda data: sum(1 for _ in mlirtext.parse(data.decode("utf-8", "surrogateescape")).walk())


def with_tree_sitter() -> Callable[[bytes], int]:
    import tree_sitter
    import tree_sitter_mlir

    language = tree_sitter.Language(tree_sitter_mlir.language())
    parser = tree_sitter.Parser(language)
    # A query walks the tree in C, which is its fastest way.
    ops = tree_sitter.QueryCursor(tree_sitter.Query(language, "(operation) @op"))
    return lambda data: sum(1 for _ in ops.captures(parser.parse(data).root_node).get("op", ()))


def with_zirium() -> Callable[[bytes], int]:
    import zirium

    presets = list(zirium.DialectRegistry.preset_names())
    config = zirium.RegistryConfig(presets=presets, builtins=[], operation_shapes=[])
    registry = zirium.DialectRegistry.from_config(config)

    def read(data: bytes) -> int:
        file = zirium.parse_bytes(data, registry=registry)
        return sum(1 for _ in map(file.operation, range(file.operation_count)))

    return read


if __name__ == "__main__":
    read = {"mlirtext": with_mlirtext, "tree-sitter": with_tree_sitter, "zirium": with_zirium}[sys.argv[1]]()
    print(sum(read(path.read_bytes()) for path in Path(sys.argv[2]).rglob("*.mlir")))
