"""Exercises that check an answer and name the mistake.

Students use `exercise`, `progress` and `practice`. Authors write a `Number`, `Array`,
`MultipleChoice`, `Expression` or `Function`, alone or as a part of a `bank_problem`.
`read_answer`, `judge` and `ranges` work on plain data.

>>> exercise("coin.pool").check(31 / 102).correct
True
"""

from helpers.exercises.catalog import (
    Exercise,
    bank_chapters,
    bank_problems,
    chapter_names,
    exercise,
    exercises_of,
    progress,
)
from helpers.exercises.choices import MultipleChoice
from helpers.exercises.deferred import lazy
from helpers.exercises.expressions import Expression
from helpers.exercises.functions import Function
from helpers.exercises.judging import judge, read_answer
from helpers.exercises.lookup import ranges
from helpers.exercises.numeric import Array, Number
from helpers.exercises.practising import practice
from helpers.exercises.questions import Question, bank_problem, require

__all__ = [
    "Array",
    "Exercise",
    "Expression",
    "Function",
    "MultipleChoice",
    "Number",
    "Question",
    "bank_chapters",
    "bank_problem",
    "bank_problems",
    "chapter_names",
    "exercise",
    "exercises_of",
    "judge",
    "lazy",
    "practice",
    "progress",
    "ranges",
    "read_answer",
    "require",
]
