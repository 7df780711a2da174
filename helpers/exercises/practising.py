"""Endless practice: a problem of the bank with fresh numbers, checked part by part."""

import secrets
from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral
from pathlib import Path
from typing import Any

from helpers.exercises.catalog import bank_problems, shown_hints
from helpers.exercises.feedback import Note, Result, Verdict
from helpers.exercises.questions import BankProblem
from helpers.exercises.values import is_blank
from helpers.language import tr
from helpers.refusal import Refusal

_last_read: dict[str, "Practice"] = {}  # by what was asked for


@dataclass(frozen=True, repr=False)
class Results:
    """The result for each part of a problem, under its letter."""

    parts: dict[str, Result]

    @property
    def correct(self) -> bool:
        return all(self.parts.values())

    @property
    def message(self) -> str:
        return repr(self)

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return "\n".join(f"({letter}) {result!r}" for letter, result in self.parts.items())

    def _repr_html_(self) -> str:
        return "".join(result.html(f"({letter})") for letter, result in self.parts.items())


class Practice:
    """One draw of a problem in a student's hands. Showing it gives its question."""

    def __init__(self, asked: str, name: str, problem: BankProblem, seed: int, fresh: bool) -> None:
        self.name, self.seed = name, seed
        self._asked, self._title, self._unread = asked, problem.title, fresh
        self.draw = problem.draw(seed)
        self.parts = self.draw.lettered
        self._solved: set[str] = set()
        self._hints_shown = dict.fromkeys(self.parts, 0)

    @property
    def question(self) -> str:
        """The question as Markdown."""
        self._unread, _last_read[self._asked] = False, self
        filled = self.draw.filled
        heading = tr("**{title}** (seed {seed})", title=tr(self._title), seed=self.seed)
        parts = [f"**({letter})** {filled(part.question)}" for letter, part in self.parts.items()]
        blanks = ", ".join(f"{letter}=..." for letter in self.parts)
        how = tr("Answer with `.check({blanks})`, one part or several at a time.", blanks=blanks)
        return "\n\n".join([heading, filled(self.draw.text), *parts, how])

    def _meant(self) -> "Practice":
        """`practice("coin").check(…)` means the problem that the student read, not a new one."""
        return _last_read.get(self._asked, self) if self._unread else self

    def check(self, *in_order: Any, **by_letter: Any) -> Results:
        """Check answers, given as `a=…, b=…` or in the order of the parts."""
        meant = self._meant()
        if len(meant.parts) == 1 and len(in_order) > 1:
            in_order = (in_order,)
        answers = {chr(ord("a") + place): each for place, each in enumerate(in_order)} | by_letter
        if any(key not in meant.parts and not is_blank(each) for key, each in answers.items()):
            letters = ", ".join(meant.parts)
            raise Refusal(tr("This problem has only these parts: {letters}.", letters=letters))
        results = {key: part.judge(answers.get(key, ...)) for key, part in meant.parts.items()}
        meant._solved |= {key for key in results if results[key].verdict is Verdict.RIGHT}
        return Results(results)

    # Both ignore answers, so that changing only the word `check` in a cell is enough.
    def hint(self, *_in_order: Any, **_by_letter: Any) -> Note:
        """Show one more hint for the first part that is not yet right."""
        meant = self._meant()
        letter = min(meant.parts.keys() - meant._solved, default=max(meant.parts))
        meant._hints_shown[letter] += 1
        hints = [meant.draw.filled(hint) for hint in meant.parts[letter].hints]
        return Note(f"**({letter})** {shown_hints(hints, meant._hints_shown[letter])}")

    def solution(self, *_in_order: Any, **_by_letter: Any) -> Note:
        """Show the worked solution of every part."""
        meant = self._meant()
        heading = tr("Solution: {title}", title=tr(meant._title))
        filled = meant.draw.filled
        parts = [f"**({letter})** {filled(part.solution)}" for letter, part in meant.parts.items()]
        return Note("\n\n".join([f"**{heading}**", *parts]))

    def __repr__(self) -> str:
        return self.question

    def _repr_markdown_(self) -> str:
        return self.question


_resumed = lru_cache(maxsize=100)(Practice)  # so that running a cell again gives the next hint


def practice(chapter: str, seed: int | None = None, folder: str | Path = ".") -> Practice:
    """A problem with fresh numbers, which has `.check(a=…, b=…)`, `.hint()` and `.solution()`.

    The same `seed` always gives the same problem, and the next seed gives the chapter's next one.
    With no seed, each call gives a new problem. `chapter` may also name one problem, as in
    "coin.estimate". A teacher's own are found in `folder`/problems.

    Examples
    --------
    >>> problem = practice("coin", seed=1)
    >>> problem.check(a=-1).correct
    False
    """
    if seed is not None and not (isinstance(seed, Integral) and int(seed) >= 0):
        raise Refusal(tr("The seed must be a whole number, such as 1, 2 or 3."))
    problems = list(bank_problems(chapter, folder).items())
    number = secrets.randbelow(1_000_000) if seed is None else int(seed)
    name, problem = problems[(number - 1) % len(problems)]
    begin = Practice if seed is None else _resumed
    return begin(chapter, name, problem, number, fresh=seed is None)
