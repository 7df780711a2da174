"""What a notebook says about its own chapter. Every list of chapters is made from this."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from helpers.course.files import chapters, edition
from helpers.language import language

METADATA = "likelihood_lab"
CORE = ["likelihood", "coin", "regression", "variance", "polynomial"]
ROUTES = {
    "examination": ["waits", "quality", "geometry"],
    "machine_learning": ["degree", "optimizers", "logistic", "priors", "classes", "mixtures"],
    "laboratory": ["error_bars", "noise", "own_data"],
}
_EXERCISE = re.compile(r'^#+ \w+ \d+\.\d+ ?\W ?(.*?)$.*?\bexercise\("([\w.]+)"', re.M | re.S)


@dataclass(frozen=True)
class Chapter:
    """A notebook, whose `key` also names its figures' module and its exercises' module."""

    path: Path
    key: str
    title: str
    question: str
    needs: list[str]
    minutes: int
    exercise_titles: dict[str, str]

    @property
    def number(self) -> int:
        return int(self.path.name.partition("_")[0])


def read_chapter(path: Path) -> Chapter:
    """The title is the first heading, and the question is the first paragraph in bold."""
    notebook = json.loads(path.read_bytes())
    about = notebook["metadata"].get(METADATA, {})
    text = "\n\n".join("".join(cell["source"]) for cell in notebook["cells"])
    title = re.search(r"^# (?:\d+\. )?(.*)", text, re.M)
    question = re.search(r"^\*\*(.*)\*\*$", text, re.M)
    return Chapter(
        path=path,
        key=about.get("chapter", path.stem),
        title=title[1] if title else path.stem,
        question=question[1] if question else "",
        needs=about.get("needs", []),
        minutes=about.get("minutes", 0),
        exercise_titles={name: title for title, name in _EXERCISE.findall(text)},
    )


def contents(code: str | None = None) -> dict[str, Chapter]:
    """The chapters by key, in reading order, in the language `code` or the one being spoken.

    >>> contents()["variance"].number
    4
    """
    return chapters_in(edition(code or language()))


@cache
def chapters_in(folder: Path) -> dict[str, Chapter]:
    return {chapter.key: chapter for chapter in map(read_chapter, chapters(folder))}
