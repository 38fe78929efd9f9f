"""Searches for a small edit after which a program passes.

edit_search           selects among the edits that pass the prefilter; start here
edit_queue            the order in which edits are tested
budget                the counts that bound a search
targets               the statements that may be edited, and the names in scope
edits                 the edits of a statement
mutation_operators    the replacements for an expression, built from mutation_tables
syntax                source text with its syntax tree
prefilter             one small case that rejects nearly every edit
valid_outputs         the outputs that a correct program may give on it
conventions           the options under which an edited program may pass
convergence           the further tests for an iterative fit
diff                  the edit as a unified diff
"""
