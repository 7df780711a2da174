"""The recipes are the course's real derivations: each passes, and no corruption does."""

import copy
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import sympy as sp

from helpers import Derivation
from helpers.symbolic import FalseStep

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "derivations.md").read_text(encoding="utf-8")
CODE = Path(__file__).with_name("recipes.py").read_text(encoding="utf-8")
LINE_ARGUMENT = {"step": 0, "take_log": 0, "differentiate": 1, "substitute": 1, "claim": 0}


SCRIPT = f"""
from helpers import Derivation
made, start = [], Derivation.__init__
Derivation.__init__ = lambda d, *a, **k: made.append(d) or start(d, *a, **k)
{CODE}
try: d.step(2 * d.last)
except ValueError as error: shown = ascii([str(error), [(d, d._repr_markdown_()) for d in made]])
"""


@pytest.fixture(scope="module")
def manual():
    """Run the recipes. Give all that they show, and each step with the derivation around it."""
    steps, namespace = [], {}

    def recording(name, method):
        def record(self, *args):
            before = copy.copy(self)
            steps.append((before, name, args, copy.copy(method(self, *args))))
            return self

        return record

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Derivation, "__init__", Derivation.__init__)  # undoes the script's patch
        for name in LINE_ARGUMENT:
            patch.setattr(Derivation, name, recording(name, getattr(Derivation, name)))
        exec(SCRIPT, namespace)
    return SimpleNamespace(steps=steps, shown=namespace["shown"])


def corruptions(line):
    """Yield the line with a sign flipped or a factor lost, in each term in turn."""
    if isinstance(line, str):
        yield line.translate(str.maketrans("<>", "><"))
    elif isinstance(line, list):
        for place, equation in enumerate(line):
            for wrong in corruptions(equation):
                yield [*line[:place], wrong, *line[place + 1 :]]
    elif isinstance(line, sp.Eq):
        yield from (sp.Eq(line.lhs, wrong, evaluate=False) for wrong in corruptions(line.rhs))
    elif isinstance(line, sp.MatrixBase):
        for place, entry in enumerate(line):
            for wrong in corruptions(entry):
                yield sp.Matrix(*line.shape, [*line[:place], wrong, *line[place + 1 :]])
    elif isinstance(line, sp.Sum):
        yield from (sp.Sum(wrong, *line.limits) for wrong in corruptions(line.function))
    elif isinstance(line, sp.ZeroMatrix):
        yield sp.MatrixSymbol("w", *line.shape)
    elif line == 0:
        yield sp.Rational(1, 10**30)
    else:
        for term in sp.Add.make_args(sp.S(line)):
            yield from (line - 2 * term, line - term / 2)
            if term.is_Mul and not term.is_Matrix:
                yield from (line - term + term / factor for factor in term.args)


def test_every_corruption_of_every_step_is_caught(manual):
    caught = 0
    for before, name, args, _ in manual.steps:
        place = LINE_ARGUMENT[name]
        for wrong in corruptions(args[place]):
            with pytest.raises(FalseStep, match="does not follow") as error:
                getattr(copy.copy(before), name)(*args[:place], wrong)
            assert error.value.line == len(before.lines) + 1
            caught += 1
    assert caught > 150


def test_only_the_steps_beyond_quick_algebra_are_left_to_numbers(manual):
    lines = [after.lines[-1] for *_, after in manual.steps]
    assert [line.reason for line in lines if line.mark != "proved by SymPy"] == [
        "positive definite, unless every $x_i$ is the same",
        "the binomial theorem",
        "a beta integral",
    ]


def test_output_does_not_depend_on_the_hash_seed(manual):
    other_seed = {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    command = [sys.executable, "-c", SCRIPT + "print(shown)"]
    output = subprocess.check_output(command, cwd=ROOT, env=os.environ | other_seed)
    assert output.decode("ascii").strip() == manual.shown
    assert "does not follow" in manual.shown


def test_the_manuals_example_is_the_first_recipe():
    assert re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1] in CODE


def test_the_manual_shows_the_real_message():
    n = sp.Symbol("n", positive=True, integer=True)
    sigma2, RSS = sp.symbols("sigma2 RSS", positive=True)
    d = Derivation(sp.Eq(n / (2 * sigma2), RSS / (2 * sigma2**2)), solve_for=sigma2)
    with pytest.raises(FalseStep) as error:
        d.step(sp.Eq(n / (2 * sigma2**2), RSS / 2))
    assert "```text\n" + str(error.value) + "\n```" in MANUAL
    assert len(d.lines) == 1
