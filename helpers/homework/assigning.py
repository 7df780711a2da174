"""Setting an assignment: choosing its problems, and dealing each student their own numbers."""

import json
import math
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from tqdm import tqdm

from helpers.course import CourseError
from helpers.course.contents import CORE
from helpers.course.files import check_writable, write_whole
from helpers.exercises import bank_chapters, bank_problems
from helpers.exercises.questions import BankProblem, Question
from helpers.exercises.values import Data
from helpers.homework.key import KEY, Key, SetProblem, Student, load_key, save_key, shares, stored
from helpers.homework.papers import ON_PAGE, notebook, page
from helpers.homework.roster import Roster, read_roster, same_id
from helpers.language import ENGLISH, ntr, speaking, tr

PAPERS = "papers"
USUAL_COUNT = 6
MOST_PROBLEMS = 100
_TRIES = 8  # to find numbers that nobody else has


def _fits_page(problem: BankProblem) -> bool:
    return all(part.kind in ON_PAGE for part in problem.draw(0).parts)


def list_problems(chapters: Sequence[str] = ()) -> list[str]:
    """A line for each problem that a teacher can set."""
    lines = []
    for chapter in chapters or bank_chapters():
        for name, problem in bank_problems(chapter).items():
            points = "+".join(f"{part.points:g}" for part in problem.draw(0).parts)
            line = tr("{name:34} {title} (points: {points})")
            if not _fits_page(problem):
                line = tr("{name:34} {title} (points: {points}; needs the notebook)")
            lines.append(line.format(name=name, title=tr(problem.title), points=points))
    return lines


def _choose(key: Key) -> list[SetProblem]:
    """The problems named, and some from each chapter in turn, which fit the page if they can."""
    chosen: dict[str, BankProblem] = {}
    for name in key.asked.get("problems", []):
        chosen |= bank_problems(name)
    usual = [] if chosen else [chapter for chapter in CORE if chapter in bank_chapters()]
    pools = [bank_problems(chapter) for chapter in dict.fromkeys(key.asked.get("chapters", usual))]
    count = key.asked.get("count", max(USUAL_COUNT, len(pools)))
    queues = [sorted(pool.keys() - chosen.keys(), key=key.derive) for pool in pools]
    offered = {name: problem for pool in pools for name, problem in pool.items()}
    fitting = [[name for name in queue if _fits_page(offered[name])] or queue for queue in queues]
    picked = [name for names in zip_longest(*fitting) for name in names if name][:count]
    if "count" in key.asked and len(picked) < count:
        message = tr(
            "These chapters have only {n} problems to pick from. Name others with --problems."
        )
        raise CourseError(message.format(n=len(picked)))
    chosen |= {name: problem for name, problem in offered.items() if name in picked}
    if len(chosen) > MOST_PROBLEMS:
        raise CourseError(tr("A paper may have at most {n} problems.", n=MOST_PROBLEMS))
    totals = key.asked.get("points", [None])
    if len(totals) not in (1, len(chosen)):
        message = tr("Give --points one number, or one for each of the {n} problems.")
        raise CourseError(message.format(n=len(chosen)))
    return [
        SetProblem(name, problem.title, shares([p.points for p in problem.draw(0).parts], total))
        for (name, problem), total in zip(chosen.items(), totals * len(chosen), strict=False)
    ]


class _Dealer:
    """Draws one problem for student after student, with new numbers for as long as it has any."""

    def __init__(self, key: Key, place: int) -> None:
        self.key, self.set = key, key.problems[place]
        self.problem = bank_problems(self.set.name)[self.set.name]
        self.dealt = {self._answers(student.questions[place]) for student in key.students}
        self.tries = _TRIES

    @staticmethod
    def _answers(question: Data) -> str:
        return json.dumps([part["record"]["answer"] for part in question["parts"]])

    def _draw(self, student: str, attempt: int) -> Question:
        question = self.problem.draw(int(self.key.derive(student, self.set.name, attempt), 16))
        if len(question.parts) != len(self.set.points):
            message = tr("The problem {name} no longer has the parts that the other papers have.")
            raise CourseError(message.format(name=self.set.name))
        return question

    def deal(self, student: str) -> Data:
        for attempt in range(self.tries):
            question = stored(self._draw(student, attempt))
            if self._answers(question) not in self.dealt:
                break
        else:
            self.tries = max(1, self.tries - 1)  # its numbers are running out
        self.dealt.add(self._answers(question))
        return question


def _open_key(folder: Path, title: str | None, asked: Data) -> Key:
    if (folder / KEY).exists():
        key = load_key(folder)
        before = {"language": ENGLISH} | key.asked
        if any(before.get(n) != asked[n] for n in asked) or title not in (None, key.title):
            message = tr(
                "{folder} holds an assignment with other choices, and its papers must not change. "
                "To add students, give only the roster and the folder. For a new assignment, "
                "choose a new folder."
            )
            raise CourseError(message.format(folder=folder))
        return key
    if any((folder / PAPERS).glob("*")):
        message = tr("{folder} has papers, but no {key}. Put the key back, or choose a new folder.")
        raise CourseError(message.format(folder=folder, key=KEY))
    key = Key(title or folder.name, asked)
    key.problems.extend(_choose(key))
    return key


def assign(
    roster: Path,
    folder: Path,
    *,
    chapters: Sequence[str] = (),
    problems: Sequence[str] = (),
    count: int | None = None,
    points: Sequence[float] = (),
    title: str | None = None,
    id_column: str | None = None,
    language: str | None = None,
) -> list[str]:
    """Write a paper for each student who has none, and return lines that say what was done."""
    if (count is not None and count < 1) or not all(0.1 <= p < math.inf for p in points):
        raise CourseError(tr("--count must be at least 1, and --points at least 0.1."))
    asked: Data = {
        "chapters": [*chapters],
        "problems": [*problems],
        "count": count,
        "points": [*points],
    }
    asked["language"] = language
    check_writable(folder / KEY)
    key = _open_key(folder, title, {name: value for name, value in asked.items() if value})
    with speaking(key.language):
        listed = read_roster(roster, id_column)
        return [*listed.notes, *_write(key, listed, folder)]


def _write(key: Key, listed: Roster, folder: Path) -> list[str]:
    known = {same_id(student.id) for student in key.students}
    if new := [each for each in listed.students if same_id(each) not in known]:
        dealers = [_Dealer(key, place) for place in range(len(key.problems))]
        for each in tqdm(new, desc=tr("Drawing"), unit=tr("paper"), leave=False):
            code = f"paper-{key.derive('code', each)[:24]}"
            questions = [dealer.deal(each) for dealer in dealers]
            key.students.append(Student(each, listed.students[each], code, questions))
        folder.mkdir(parents=True, exist_ok=True)
        page(key, key.students[-1])  # a formula that cannot be typeset stops us before we write
        save_key(folder, key)  # first, so that no paper ever exists that cannot be marked
    (folder / PAPERS).mkdir(exist_ok=True)
    for student in tqdm(key.students, desc=tr("Writing"), unit=tr("paper"), leave=False):
        for ending, render in (".ipynb", notebook), (".html", page):
            if not (path := folder / PAPERS / f"{student.file}{ending}").exists():
                write_whole(path, render(key, student).encode())
    return [*_outline(key), *_ending(folder, len(new), len(key.students))]


def _outline(key: Key) -> list[str]:
    lines = [
        tr("{number}. {title} ({name}; points: {points:g})").format(
            number=number, title=tr(problem.title), name=problem.name, points=sum(problem.points)
        )
        for number, problem in enumerate(key.problems, start=1)
    ]
    records = key.records(key.students[0])
    if coded := [label for label in records if records[label]["form"]["kind"] not in ON_PAGE]:
        lines.append(tr("Only the notebook can take these parts: {parts}.", parts=", ".join(coded)))
    return lines


def _ending(folder: Path, new: int, everyone: int) -> list[str]:
    return [
        ntr(
            "{n:,} new student; {everyone:,} in all. The papers are in {path}",
            "{n:,} new students; {everyone:,} in all. The papers are in {path}",
            new,
            everyone=everyone,
            path=folder / PAPERS,
        ),
        tr("Keep {path} private, and keep a copy: it holds the answers.", path=folder / KEY),
    ]
