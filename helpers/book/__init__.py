"""The course as static pages, whose sliders move with no kernel.

`build` executes each chapter in a kernel, where `bake` stores each figure's frames at the positions
that `grid` picks. `page` turns the result into HTML, with the verdicts of `answers` in place of
the cells that check. `editions` writes it beside the other languages.
"""

FIGURE = "application/vnd.likelihood-lab.figure+json"
"""The type of the output in which a baked figure leaves the kernel."""
