"""Exercises and practice problems as a page shows them, with every verdict worked out."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from helpers.exercises import bank_problems, exercise, judge, practice, ranges, read_answer
from helpers.exercises.feedback import Result
from helpers.exercises.lookup import MOST_ENTRIES, Ranges
from helpers.exercises.problem import Problem
from helpers.exercises.values import Data
from helpers.language import tr

DRAWS = 3  # of each practice problem


@dataclass(frozen=True)
class Part:
    """One thing to answer. Its `key` is the same in every language, and its texts are Markdown.

    Without `verdicts` it has no boxes, and only the notebook can check it.
    """

    key: str
    label: str
    question: str
    hints: list[str]
    solution: str
    form: Data
    verdicts: Data | None


@dataclass(frozen=True)
class Draw:
    """A practice problem with one set of numbers, which `call` gives in a notebook."""

    call: str
    text: str
    parts: list[Part]


def exercise_part(name: str, folder: Path) -> Part:
    """The exercise that a notebook in `folder` calls `name`."""
    found = exercise(name, folder)
    return _part(name, found.title, found.problem, tr)


def practice_draws(chapter: str, folder: Path) -> dict[str, list[Draw]]:
    """The draws of each problem, under its title. They are those of the notebook's first seeds."""
    problems = bank_problems(chapter, folder)
    draws: dict[str, list[Draw]] = {}
    for seed in range(1, DRAWS * len(problems) + 1):
        drawn = practice(chapter, seed, folder)
        filled = drawn.draw.filled
        parts = [
            _part(f"{drawn.name}/{seed}/{letter}", f"({letter})", part, filled)
            for letter, part in drawn.parts.items()
        ]
        draw = Draw(f'practice("{chapter}", seed={seed})', filled(drawn.draw.text), parts)
        draws.setdefault(tr(problems[drawn.name].title), []).append(draw)
    return draws


def _part(key: str, label: str, problem: Problem, shown: Callable[[str], str]) -> Part:
    hints = [shown(hint) for hint in problem.hints]
    texts = shown(problem.question), hints, shown(problem.solution)
    return Part(key, label, *texts, problem.form(), verdicts(problem))


def verdicts(problem: Problem) -> Data | None:
    """What `answers.js` looks an answer up in, if the answer fits in boxes.

    `table` holds results, and lists of (end of a range, place in `table` to go on from). `start`
    gives the first place, by the option chosen or by how many boxes are filled.

    >>> from helpers import exercise
    >>> found = verdicts(exercise("coin.odds").problem)
    >>> place = next(place for end, place in found["table"][found["start"]["1"]] if 2.33 <= end)
    >>> found["table"][place]["right"]
    True
    """
    starts = _starts(problem)
    table: list[object] = []
    places: dict[int, int] = {}  # by identity, since the same ranges are reached in many ways

    def place_of(found: Result | Ranges) -> int:
        if id(found) not in places:
            entry: object = (
                {"right": found.correct, "html": found.html(brief=True)}
                if isinstance(found, Result)
                else [(high, place_of(following)) for _, high, following in found]
            )
            if entry not in table:
                table.append(entry)
            places[id(found)] = table.index(entry)
        return places[id(found)]

    start = {given: place_of(found) for given, found in starts.items()}
    return {"start": start, "table": table} if starts else None


def _starts(problem: Problem) -> dict[str, Result | Ranges]:
    form = problem.form()
    if problem.kind == "choice":
        record = problem.record()
        return {str(each): judge(record, read_answer(form, each)) for each in form["options"]}
    if problem.kind != "number" or form["shape"][2:] or math.prod(form["shape"]) > MOST_ENTRIES:
        return {}
    record, size = problem.record(), math.prod(form["shape"])
    # With boxes left empty, the answer is the shorter one that the others make.
    shapes = {count: [count] if count > 1 else [] for count in range(1, size)}
    return {str(n): ranges(record, shape) for n, shape in (shapes | {size: form["shape"]}).items()}
