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

    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_mlir.language()))
    # To its advantage, the tree is not walked.
    return lambda data: parser.parse(data).root_node.descendant_count


def with_zirium() -> Callable[[bytes], int]:
    import zirium

    presets = list(zirium.DialectRegistry.preset_names())
    config = zirium.RegistryConfig(presets=presets, builtins=[], operation_shapes=[])
    registry = zirium.DialectRegistry.from_config(config)
    return lambda data: zirium.parse_bytes(data, registry=registry).operation_count


if __name__ == "__main__":
    read = {"mlirtext": with_mlirtext, "tree-sitter": with_tree_sitter, "zirium": with_zirium}[sys.argv[1]]()
    print(sum(read(path.read_bytes()) for path in Path(sys.argv[2]).rglob("*.mlir")))
