"""Problems and answers as plain data."""

import json
import math
import subprocess
import sys
from bisect import bisect_left

import numpy as np
import pytest

from helpers.exercises import (
    Array,
    Expression,
    Function,
    MultipleChoice,
    Number,
    judge,
    ranges,
    read_answer,
)
from helpers.exercises.feedback import Result
from helpers.exercises.messages import MESSAGES, UNREADABLE
from tests.pseudo import english_in

from .test_kinds import make

CASES = [(np.array([1, 2]), 0.5), (np.array([0.0, 3.0]), math.inf)]
# A problem, a right answer, its first mistake, and another wrong answer.
KINDS = [
    (make(Number, 7 / 3, 3 / 7), "7:3", 0.429, 5),
    (make(Array, (1.5, -math.inf), (0, 1)), [1.5, -math.inf], (0, 1), math.nan),
    (make(MultipleChoice, 3, 1, options=[1, 2, 3]), "line 3", 1, 2),
    (make(Expression, lambda m: m**2, lambda m: 2 * m, symbols={"m": {}}), "m²", "m + m", "m"),
    (
        make(Function, lambda x, c: x + c, lambda x, c: x / c, cases=lambda rng: CASES),
        lambda x, c: c + x,
        lambda x, c: x * (1 / c),
        lambda x, c: x[7],
    ),
]
MARKER = """
import json, sys
from helpers.exercises import judge
results = [[judge(record, a) for a in answers] for record, answers in json.load(sys.stdin)]
assert not [name for name in sys.modules if name == "sympy" or ".chapters." in name]
print(json.dumps([[[r.correct, r.mistake, r.diagnosis] for r in row] for row in results]))
"""


def stored(data):
    return json.loads(json.dumps(data, allow_nan=False))


def test_another_process_judges_recorded_answers_with_nobodys_code():
    papers = [
        (problem.record(), [read_answer(stored(problem.form()), given) for given in answers])
        for problem, *answers in KINDS
    ]
    text = json.dumps(papers, allow_nan=False)
    output = subprocess.check_output([sys.executable, "-c", MARKER], input=text, text=True)
    expected = [[True, None, ""], [False, 0, "Mistake 0."], [False, None, ""]]
    assert json.loads(output) == [expected] * len(KINDS)


def test_a_form_is_the_same_whatever_the_answer():
    assert make(Number, 1.5).form() == make(Number, 7).form()
    square, cube = (make(Expression, lambda m, k=k: m**k, symbols={"m": {}}) for k in (2, 3))
    assert square.form() == cube.form()


@pytest.mark.parametrize("problem", [kind[0] for kind in KINDS], ids=lambda problem: problem.kind)
def test_a_damaged_answer_is_never_right_and_never_raises(problem):
    record = stored(problem.record())
    fields = ["value", "choice", "values", "symbols", "results", "unreadable", "detail"]
    junk = [
        None,
        [],
        {},
        "{x}",
        [None] * 99,
        [{}] * 2,
        [[]] * 99,
        10**400,
        [{"fault": "right"}] * 2,
    ]
    for answer in [*junk, *(dict.fromkeys(some, j) for some in (fields[:5], fields) for j in junk)]:
        result = judge(record, answer)
        assert not result.correct
        assert result.message


def test_a_record_of_another_version_is_refused():
    record = make(Number, 1.5).record()
    record["form"]["version"] += 1
    with pytest.raises(ValueError, match="format"):
        judge(record, {"value": 1.5})


def test_an_authors_unreadable_answer_is_the_authors_error():
    with pytest.raises(ValueError, match="its own answer"):
        make(MultipleChoice, "d", options=["a", "b"]).judge("a")


@pytest.mark.parametrize(
    ("answer", "mistakes"),
    [
        (1 / 11, [0.1, 1 / 12]),
        (4.0021, [4.0043, 4.0049]),
        (-99.96, [0, 100, math.inf]),
        (400, [20]),
        (0.0, [1]),
        (1.125e-7, [(1, 2)]),
    ],
)
def test_the_ranges_give_the_judges_result_for_every_number(answer, mistakes):
    record = make(Number, answer, *mistakes).record()
    lows, highs, results = zip(*ranges(record), strict=True)
    assert list(lows[1:]) == [math.nextafter(high, math.inf) for high in highs[:-1]]
    assert highs[-1] == -lows[0] == sys.float_info.max
    rng = np.random.default_rng(0)
    centres = [c for c in (answer, -answer, 100 * answer, *mistakes) if np.shape(c) == ()]
    for centre in filter(math.isfinite, centres):
        for spread, figures in zip(rng.uniform(0, 6, 150), rng.integers(1, 8, 150), strict=True):
            value = float(f"{centre + (centre or 1) * rng.normal() / 10**spread:.{figures}g}")
            assert results[bisect_left(highs, value)] == judge(record, {"value": value}), value


@pytest.mark.parametrize(
    ("answer", "mistakes"),
    [
        ((4.0021, 1 / 3), [(4.0043, 0.3331), (4.0022, 0.3338), (4, 0.3)]),
        ((1.3999999999999997, 0.0), [(1.4, 1), (0, 1.4), (1.4, math.inf)]),
        ((9, 1, 9), [(9, 1.25, 9), (1, 9, 9)]),
        ([[0.7, -0.304], [-0.304, 0.2]], [[[0.7, -0.3], [-0.3, 0.2]]]),
    ],
)
def test_the_ranges_give_the_judges_result_for_every_array(answer, mistakes):
    record, right = make(Array, answer, *mistakes).record(), np.ravel(answer)
    first, rng, keys = ranges(record), np.random.default_rng(0), set()
    centres = np.minimum([right, right, -right, np.roll(right, 1), *map(np.ravel, mistakes)], 99)
    for _ in range(800):
        noise = rng.normal(size=right.size) / 10 ** rng.uniform(2, 6) * rng.integers(2)
        values = [float(f"{v:.{rng.integers(1, 7)}g}") for v in rng.choice(centres) * (1 + noise)]
        found = first
        for value in values:
            found = next(following for low, high, following in found if low <= value <= high)
        assert found == judge(record, {"value": np.reshape(values, np.shape(answer))}), values
        keys.add(found.key)
    assert {"right", "signs", "wrong entry"} < keys


def test_the_keys_stay_and_the_words_change_in_another_language(pseudo_language):
    for problem, right, mistake, other in KINDS:
        results = [problem.judge(given) for given in (right, mistake, other, None, "1/")]
        assert [result.correct for result in results] == [True] + [False] * 4
        assert results[1].mistake == 0
        # Python's own error is quoted as it is.
        shown = [repr(r).replace(r.details.get("detail") or "?", "") for r in results]
        assert not english_in(" ".join(shown), but=["inf"])


def test_every_key_has_whole_sentences(pseudo_language):
    names = ["options", "digits", "right", "count", "index", "names", "allowed", "at", "wanted"]
    details = dict.fromkeys([*names, "given", "name", "inputs", "detail"], 1)
    details |= {"wanted_shapes": [[], [2]], "given_shapes": [[2, 2]]}
    results = [Result(key, details) for key in MESSAGES]
    results += [Result("not numbers", details | {"unreadable": key}) for key in UNREADABLE]
    assert not english_in(" ".join(map(repr, results)))
