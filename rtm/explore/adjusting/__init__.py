"""Does a theme differ between groups, with other columns held constant?

A `Question` names the columns. `variables` reads them, `design` turns them into a regression and
its contrasts, `regression` estimates those, and `reruns` repeats that for each pooled run.
docs/methods/effects.md gives the formulas.
"""
