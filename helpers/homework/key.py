"""The teacher's key. It holds every student's questions and answers, so marking needs no bank."""

import hmac
import json
import re
import secrets
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import accumulate, pairwise
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from helpers.course import CourseError
from helpers.course.files import write_whole
from helpers.exercises.questions import Question
from helpers.exercises.templates import fill, fillings
from helpers.exercises.values import Data
from helpers.homework.formats import VERSION
from helpers.language import ENGLISH, tr

KEY = "key.json"

# What Windows or a path would not take as a file's name.
_UNSAFE = re.compile(
    r'[<>:"/\\|?*%]|^\.|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).', re.IGNORECASE
)


@dataclass(frozen=True)
class SetProblem:
    """A problem that the whole class has, with the points of each part."""

    name: str
    title: str
    points: list[float]


@dataclass(frozen=True)
class Part:
    """One part of one student's paper, such as 2b. Its texts are ready to show."""

    label: str
    points: float
    record: Data
    _stored: Data
    _fillings: dict[str, str]

    @property
    def question(self) -> str:
        return fill(self._stored["question"], self._fillings)

    @property
    def solution(self) -> str:
        return fill(self._stored["solution"], self._fillings)


@dataclass(frozen=True)
class Student:
    """`code` identifies the paper. `questions` has what `stored` gave for each problem."""

    id: str
    name: str
    code: str
    questions: list[Data]

    @property
    def file(self) -> str:
        """The id as a file's name, with no ending.

        >>> Student("27/001", "", "", []).file
        '27%2F001'
        """
        return _UNSAFE.sub(lambda sign: f"%{ord(sign[0]):02X}", self.id)


@dataclass(frozen=True)
class Key:
    """An assignment. `asked` has the teacher's choices, so that a later run can see a change."""

    title: str
    asked: Data
    problems: list[SetProblem] = field(default_factory=list)
    students: list[Student] = field(default_factory=list)
    secret: str = field(default_factory=lambda: secrets.token_hex(32))

    @property
    def language(self) -> str:
        """The language of the papers, and so of the feedback."""
        return self.asked.get("language", ENGLISH)

    def derive(self, *purpose: object) -> str:
        """Hexadecimal digits that nobody without the secret can work out."""
        return hmac.new(self.secret.encode(), json.dumps(purpose).encode(), "sha256").hexdigest()

    def stamp(self, student: Student) -> Data:
        """What a paper says about itself."""
        assignment = self.derive("assignment")[:12]
        return {
            "version": VERSION,
            "assignment": assignment,
            "id": student.id,
            "code": student.code,
        }

    @property
    def points(self) -> dict[str, float]:
        """The points of each part, by its label."""
        return {
            f"{number}{letter}": points
            for number, problem in enumerate(self.problems, start=1)
            for letter, points in zip(ascii_lowercase, problem.points, strict=False)
        }

    @property
    def out_of(self) -> float:
        return round(sum(self.points.values()), 2)

    def paper(self, student: Student) -> Iterator[tuple[SetProblem, str, list[Part]]]:
        """Each problem, with the student's own text and parts."""
        points = iter(self.points.items())
        for problem, question in zip(self.problems, student.questions, strict=True):
            texts = question["fillings"]
            parts = [Part(*next(points), p["record"], p, texts) for p in question["parts"]]
            yield problem, fill(question["text"], texts), parts

    def records(self, student: Student) -> dict[str, Data]:
        """What the judge needs for each part, by its label."""
        records = (part["record"] for question in student.questions for part in question["parts"])
        return dict(zip(self.points, records, strict=True))


def shares(weights: list[float], total: float | None) -> list[float]:
    """Share a problem's points among its parts, in hundredths that add up.

    >>> shares([1, 1, 1], 10)
    [3.33, 3.34, 3.33]
    """
    scale = total / sum(weights) if total else 1
    ends = [0, *(round(end * scale, 2) for end in accumulate(weights))]
    return [round(high - low, 2) for low, high in pairwise(ends)]


def stored(question: Question) -> Data:
    """A question as data. Its texts stay English templates, to be translated when shown."""
    parts = [
        {"question": part.question, "solution": part.solution, "record": part.record()}
        for part in question.parts
    ]
    texts = fillings("\n".join(question.texts()), question.values)
    return {"text": question.text, "fillings": texts, "parts": parts}


def _with_texts(question: Data, change: Callable[[Any], Any]) -> Data:
    """Swap a question's texts for their places in a list, or back, so each is stored once."""
    parts = [
        {name: change(part[name]) for name in ("question", "solution")}
        | {"record": part["record"] | {"diagnoses": list(map(change, part["record"]["diagnoses"]))}}
        for part in question["parts"]
    ]
    return question | {"text": change(question["text"]), "parts": parts}


def save_key(folder: Path, key: Key) -> None:
    """Write the key, which only its owner may read."""
    places: dict[str, int] = {}

    def place(text: str) -> int:
        return places.setdefault(text, len(places))

    students = [
        vars(student) | {"questions": [_with_texts(each, place) for each in student.questions]}
        for student in key.students
    ]
    data = {"version": VERSION, **vars(key), "problems": list(map(asdict, key.problems))}
    data |= {"students": students, "texts": list(places)}
    path = folder / KEY
    new = not path.exists()
    write_whole(path, json.dumps(data, separators=(",", ":"), allow_nan=False).encode())
    if new:
        path.chmod(0o600)


def load_key(folder: Path) -> Key:
    path = folder / KEY
    if not path.is_file():
        message = tr("There is no {path}. Give the folder that `assign` wrote.", path=path)
        raise CourseError(message)
    try:
        data = json.loads(path.read_bytes())
        if data["version"] != VERSION:
            raise CourseError(tr("{path} needs a newer Likelihood Lab. Please upgrade.", path=path))
        for student in data["students"]:
            questions = student["questions"]
            questions[:] = [_with_texts(each, data["texts"].__getitem__) for each in questions]
        problems = [SetProblem(**problem) for problem in data["problems"]]
        students = [Student(**student) for student in data["students"]]
        return Key(data["title"], data["asked"], problems, students, data["secret"])
    except (ValueError, LookupError, TypeError) as error:
        raise CourseError(tr("{path} is damaged. Put back your copy of it.", path=path)) from error
