"""MLIR that is written inside another kind of file, its *host*.

    module = parse(f"%0 = my.old %a : {ty}")  # CHECK: my.old

1. `kinds` tells the host's language, and `reading` finds its *excerpts*: here a literal and a comment.
2. An excerpt's *quoting* turns its source into MLIR. Escapes are undone, `#` becomes `//`, and each placeholder
   becomes a *stand-in*, a word that rules can move but not look into: `%0 = my.old %a : P`.
3. `fragments` makes what is incomplete readable: it closes regions, and comments out lines that are not MLIR.
4. `rewriting` runs the rules, undoes steps 3 and 2 for the text that changed, and reads that back. If it does not
   read as the rules wrote it, the excerpt stays as it was, and is reported.
"""
