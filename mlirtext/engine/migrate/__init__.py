"""Applies migrations to FileCheck directives and other comments, and reports the mentions that are left.

A *mention* is an occurrence of the name with which a migration's pattern starts. One in a directive goes this way:

    // CHECK: %[[R:.+]] = my.fill(%[[A]], {{.*}}

1. `comments` finds its *passage*, which is the directive with its `-SAME` lines. In the passage's *plain* text, each
   variable and regex is a word: `%R = my.fill(%A, W`.
2. `sketch` makes that balanced MLIR. Each *gap*, where the directive passes over text, is a word: `my.fill(%A, W) W`.
3. `completion` matches the sketch against a *form*, which is the migration's old pattern or a current spelling of the
   op, and fills the gaps from it: `my.fill(%A, %W) : W, W`. `recognition` asks that of each form.
4. `drafts` runs the rule on the completed op, and `mentions` turns what was made up back into wildcards.
5. `verdicts` weighs the forms that fit. The mention is rewritten, is fine as it is, or is left with a warning.
   `doubts` looks for ways in which a directive that seems fine could fail after all.
6. `evidence` lets the chunk's own ops settle what is still in doubt, and `editing` writes the new text.

A mention in the IR is the worklist's to rewrite. If it is still there afterwards, `leftovers` judges it.

When the rules are done, `ledger` gives each mention its one outcome, and tries the directives on their `witnesses`.
`outside` does the same for the text that no rule gets to see.
"""
