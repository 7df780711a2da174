"""Marking a class: from whatever was handed in to the marks, the feedback and the summary."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from helpers.course import CourseError
from helpers.course.files import check_writable, write_whole
from helpers.exercises.feedback import BLANK, Result
from helpers.exercises.judging import judge
from helpers.homework import reports
from helpers.homework.assigning import PAPERS
from helpers.homework.copying import RightAnswers
from helpers.homework.formats import CODE
from helpers.homework.gradebook import MARKS, Row, gradebook_csv, read_gradebook
from helpers.homework.key import KEY, Key, Student, load_key
from helpers.homework.notices import WORDS, Notice, printable
from helpers.homework.roster import same_id
from helpers.homework.submissions import NotMarked, Submission, read_submission
from helpers.homework.uploads import Upload, contents, find_uploads
from helpers.language import ntr, sentences, speaking, tr

FEEDBACK, SUMMARY = "feedback", "summary.html"
_MOST_PRINTED = 20  # notices; the summary has them all


class _Pile:
    """The files that were handed in, sorted by student."""

    def __init__(self, key: Key) -> None:
        self.key = key
        self.papers: dict[str, list[tuple[str, Submission]]] = defaultdict(list)
        self.notices: list[Notice] = []
        self._by_code = {student.code: student for student in key.students}
        # A short id, such as 2, turns up in too many names of files.
        self._by_id = {same_id(each.id): each for each in key.students if len(each.id) > 2}

    def add(self, upload: Upload) -> None:
        for name, content in contents(upload):
            words = re.findall(r"[a-z\d]+", same_id(name))
            named = [self._by_id[word] for word in dict.fromkeys(words) if word in self._by_id]
            try:
                if isinstance(content, str):
                    raise NotMarked(content)
                paper = read_submission(content, self.key, self._by_code)
            except NotMarked as fault:
                self._set_aside(name, content, fault.why, named)
                continue
            self.papers[paper.student.id].append((name, paper))
            if named and not any(each is paper.student for each in named):
                others = [each.id for each in named]
                self.notices.append(Notice("misnamed", paper.student, [name], others=others))

    def _set_aside(self, name: str, content: bytes | str, why: str, named: list[Student]) -> None:
        codes = set(CODE.findall(content)) if isinstance(content, bytes) else set()
        owners = [self._by_code[c.decode()] for c in codes if c.decode() in self._by_code]
        if why == "no paper" and owners:
            why = "page" if name.lower().endswith((".html", ".htm")) else "damaged"
        owner = next((some[0] for some in (owners, named) if len(some) == 1), None)
        self.notices.append(Notice(why, owner, [name]))

    def paper_of(self, student: Student) -> Submission | None:
        """The student's files as one, unless there are none or they disagree."""
        files = self.papers.get(student.id, [])
        names, whole = [name for name, _ in files], Submission(student)
        for _, paper in files:
            if any(whole.answers.get(label, a) != a for label, a in paper.answers.items()):
                self.notices.append(Notice("conflict", student, names))
                return None
            whole.answers |= paper.answers
            whole.given |= paper.given
            whole.not_run |= paper.not_run
            whole.working_not_run |= paper.working_not_run
        if len(files) > 1:
            self.notices.append(Notice("duplicate", student, names))
        if files and not whole.answers and not whole.not_run:
            self.notices.append(Notice("empty", student, names))
        return whole if files else None


@dataclass(frozen=True)
class Marked:
    """What a marking found. `results` are by id, then by part."""

    book: dict[str, Row]
    results: dict[str, dict[str, Result]]
    notices: list[Notice]
    lines: list[str]


def _collect(key: Key, folder: Path, places: Sequence[Path]) -> _Pile:
    pile = _Pile(key)
    ours = [folder.resolve() / name for name in (KEY, PAPERS, MARKS, FEEDBACK, SUMMARY)]
    with ExitStack() as stack:
        uploads = [each for place in places for each in find_uploads(place.resolve(), stack, ours)]
        for upload in tqdm(uploads, desc=tr("Reading"), unit=tr("file"), leave=False):
            pile.add(upload)
    if not uploads:
        raise CourseError(tr("There are no files in {path}. Nothing was changed.", path=places[0]))
    return pile


def _judge(key: Key, paper: Submission, row: Row, notices: list[Notice]) -> dict[str, Result]:
    """The result of each part that can be marked."""
    results = {
        label: judge(record, paper.answers[label]) if label in paper.answers else BLANK
        for label, record in key.records(paper.student).items()
        if label not in paper.not_run
    }
    damaged = [label for label, result in results.items() if result.key == "damaged"]
    unread = [p for p in results if "unreadable" in paper.answers.get(p, ()) and p not in damaged]
    doubts = {"not run": sorted(paper.not_run), "damaged answer": damaged, "unreadable": unread}
    for why, parts in doubts.items():
        if unsettled := [label for label in parts if label not in row.corrected]:
            notices.append(Notice(why, paper.student, parts=unsettled))
    if paper.working_not_run:
        notices.append(Notice("working not run", paper.student))
    return {label: result for label, result in results.items() if label not in damaged}


def _copying(
    key: Key, papers: dict[str, Submission], results: dict[str, dict[str, Result]]
) -> list[Notice]:
    right, notices = RightAnswers(list(map(key.records, key.students))), []
    for place, student in enumerate(key.students):
        # A known mistake with the student's own numbers explains itself.
        wrong = {
            label: papers[student.id].answers[label]
            for label, result in results.get(student.id, {}).items()
            if result.key not in ("right", "blank") and result.mistake is None
        }
        if wrong and (match := right.best_match(place, wrong)):
            why, others = "copied" if match.rare else "chance", match.others[:6]
            ids = [key.students[other].id for other in others]
            notices.append(Notice(why, student, parts=match.parts, others=ids))
    return notices


def mark(folder: Path, *places: Path) -> Marked:
    """Mark the folders and zips at `places`. `folder` has the key, and gets the results."""
    key = load_key(folder)
    with speaking(key.language):
        return _mark(key, folder, places)


def _mark(key: Key, folder: Path, places: tuple[Path, ...]) -> Marked:
    check_writable(folder / MARKS)
    before = read_gradebook(folder / MARKS, key)  # so that a slip in it is reported at once
    pile = _collect(key, folder, places)
    notices, papers, results = pile.notices, {}, {}
    for student in tqdm(key.students, desc=tr("Marking"), unit=tr("paper"), leave=False):
        if paper := pile.paper_of(student):
            papers[student.id] = paper
            results[student.id] = _judge(key, paper, before[student.id], notices)
    notices += _copying(key, papers, results)

    book, points = read_gradebook(folder / MARKS, key), key.points
    for student in key.students:
        row = book[student.id]
        if student.id in pile.papers:
            judged = results.get(student.id, {})
            row.judged = {label: points[label] * judged[label].correct for label in judged}
        else:
            notices.append(Notice("kept" if row.judged else "missing", student))
    notices.sort(key=lambda notice: list(WORDS).index(notice.key))
    write_whole(folder / MARKS, gradebook_csv(key, book, _notes(book, notices)))

    (folder / FEEDBACK).mkdir(exist_ok=True)
    for student in tqdm(key.students, desc=tr("Writing"), unit=tr("paper"), leave=False):
        path, row = folder / FEEDBACK / f"{student.file}.html", book[student.id]
        if row.total is None:  # whoever may still hand in must not get the solutions
            path.unlink(missing_ok=True)
        elif student.id in papers or not row.judged:
            page = reports.feedback(
                key, student, row, papers.get(student.id), results.get(student.id, {})
            )
            write_whole(path, page.encode(errors="replace"))
    summary = reports.summary(key, book, results, notices)
    write_whole(folder / SUMMARY, summary.encode(errors="replace"))
    return Marked(book, results, notices, _lines(folder, len(results), len(book), notices))


def _notes(book: dict[str, Row], notices: list[Notice]) -> dict[str, str]:
    notes: dict[str, str] = defaultdict(str)
    for student, row in book.items():
        if changed := [*row.corrected, *([] if row.corrected_total is None else ["total"])]:
            notes[student] = tr("Corrected by you: {parts}", parts=", ".join(changed))
    for notice in notices:
        if notice.student and notice.key != "chance":
            before = notes[notice.student.id]
            notes[notice.student.id] = " | ".join(filter(None, [before, notice.message]))[:2000]
    return notes


def _lines(folder: Path, marked: int, everyone: int, notices: list[Notice]) -> list[str]:
    listed = [notice for notice in notices if notice.key != "chance"]
    lines = [
        sentences(printable(f"[{notice.student.id}]") if notice.student else "", notice.message)
        for notice in listed[:_MOST_PRINTED]
    ]
    if (more := len(listed) - _MOST_PRINTED) > 0:
        lines.append(ntr("The summary lists {n:,} more.", "The summary lists {n:,} more.", more))
    done = ntr(
        "Marked {marked:,} of {n:,} student.",
        "Marked {marked:,} of {n:,} students.",
        everyone,
        marked=marked,
    )
    return [
        *lines,
        done,
        tr("Marks: {path}", path=folder / MARKS),
        tr("Summary, for you only: {path}", path=folder / SUMMARY),
        tr("Feedback, one file for each student: {path}", path=folder / FEEDBACK),
    ]
