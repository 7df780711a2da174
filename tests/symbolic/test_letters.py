import subprocess
import sys

CELLS = [
    "import sympy as sp; from helpers import Derivation",
    "n, p = sp.symbols('n p'); x = sp.IndexedBase('x'); Derivation('f', n * p)",
    "n = sp.Symbol('n', positive=True); total = 3",
    "n, x = 10, [1]",
    "n = 5; del p",
    "k = sp.Symbol('k'); Derivation('g', k)",
    "for k in range(3): pass",
]
# In a process of its own, so that no shell is left behind for other tests to find.
SCRIPT = f"""
import sys
from IPython import InteractiveShell
shell = InteractiveShell.instance(ipython_dir=sys.argv[1])
for cell in {CELLS!r}:
    shell.run_cell(cell).raise_error()
    print("|", file=sys.stderr)
"""


def test_only_a_cell_that_overwrites_a_letter_is_told_so(tmp_path):
    command = [sys.executable, "-X", "utf8", "-c", SCRIPT, tmp_path]
    errors = subprocess.run(command, capture_output=True, check=True).stderr.decode()
    said = {cell: text.strip() for cell, text in enumerate(errors.split("|")) if text.strip()}
    assert list(said) == [3, 6]
    assert said[3].startswith("This cell has overwritten n, x, which")
    assert said[6].count("overwritten k,") == 1
