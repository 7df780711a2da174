"""Each student's feedback, which is made from their own paper alone, and the class's summary."""

from collections import Counter
from statistics import mean, median
from string import ascii_lowercase

from helpers.exercises.feedback import Result, shorten
from helpers.exercises.values import Data
from helpers.homework.gradebook import Row
from helpers.homework.key import Key, Part, Student
from helpers.homework.notices import Notice
from helpers.homework.pages import render
from helpers.homework.submissions import Submission
from helpers.language import ntr, tr


def _score(mark: float, points: float) -> str:
    return tr("{mark:g} out of {points:g}", mark=mark, points=points)


def _outcome(part: Part, row: Row, paper: Submission | None, result: Result | None) -> Data:
    """How one part went, for the template."""
    given = finding = ""
    if result is None:
        look, verdict = "blank", tr("○ Not marked")
        if paper and part.label in paper.not_run:
            finding = tr(
                "No answer was recorded. You changed this cell and did not run it, or it or a "
                "cell above stopped with an error."
            )
    elif paper is None or result.key == "blank":
        look, verdict = "blank", tr("○ Not answered")
    else:
        answer = shorten(paper.given[part.label])
        given, finding = tr("Your answer: {answer}", answer=answer), result.finding
        look, verdict = ("right", tr("✓ Right")) if result else ("wrong", tr("✗ Not right"))
    mark = row.marks.get(part.label)
    if part.label in row.corrected:
        look, verdict = "corrected", tr("Marked by your teacher")
        finding = finding if row.corrected[part.label] < part.points else ""
    score = "" if mark is None else _score(mark, part.points)
    return {"look": look, "verdict": verdict, "score": score, "given": given, "finding": finding}


def feedback(
    key: Key, student: Student, row: Row, paper: Submission | None, results: dict[str, Result]
) -> str:
    problems = [
        (
            tr(problem.title),
            text,
            [(p, _outcome(p, row, paper, results.get(p.label))) for p in parts],
        )
        for problem, text, parts in key.paper(student)
    ]
    words = {
        "total": _score(row.total or 0, key.out_of),
        "set_by_hand": "" if row.corrected_total is None else tr("Your teacher set this total."),
        "solution": tr("Solution"),
    }
    values = {"problems": problems, "comment": row.comment, "words": words}
    return render("feedback", key=key, student=student, **values)


def _share(count: float, of: float) -> str:
    return f"{count / of:.0%}" if of else "–"


def _part_summary(label: str, points: float, rows: list[Row], results: list[Result]) -> Data:
    wrong = [result for result in results if result.key not in ("right", "blank")]
    commonest = Counter(filter(None, (each.diagnosis for each in wrong))).most_common(1)
    mistake = tr("No wrong answer was a known mistake.") if wrong else ""
    for diagnosis, count in commonest:
        mistake = ntr("{n} student: {text}", "{n} students: {text}", count, text=tr(diagnosis))
    marks = [row.marks[label] for row in rows if label in row.marks]
    return {
        "label": label,
        "right": _share(sum(mark >= points for mark in marks), len(marks)),
        "blank": _share(sum(result.key == "blank" for result in results), len(results)),
        "mistake": mistake,
    }


def summary(
    key: Key, book: dict[str, Row], results: dict[str, dict[str, Result]], notices: list[Notice]
) -> str:
    problems, points, rows = [], key.points, list(book.values())
    for number, problem in enumerate(key.problems, start=1):
        labels = [f"{number}{letter}" for letter in ascii_lowercase[: len(problem.points)]]
        marks = [(m, points[p]) for r in rows for p, m in r.marks.items() if p in labels]
        share = _share(sum(mark for mark, _ in marks), sum(most for _, most in marks))
        parts = [
            _part_summary(p, points[p], rows, [r[p] for r in results.values() if p in r])
            for p in labels
        ]
        earned = tr("The class earned {share} of the points.", share=share)
        problems.append((tr(problem.title), problem.name, earned, parts))
    totals = [row.total for row in rows if row.total is not None]
    overall = tr(
        "Students with a mark: {marked:,} of {everyone:,}. Out of {most:g}, the mean is "
        "{mean:.1f}, the median {median:g}, the lowest {low:g} and the highest {high:g}."
    )
    if totals:
        counts = {"marked": len(totals), "everyone": len(book), "most": key.out_of}
        middle = {"mean": mean(totals), "median": median(totals)}
        overall = overall.format(**counts, **middle, low=min(totals), high=max(totals))
    words = {
        "summary": tr("Class summary. It names students, so keep it to yourself."),
        "overall": overall if totals else tr("No student has a mark yet."),
        "notices": tr("For you to look at"),
        "nothing": tr("Nothing."),
        "chance": tr("Answers that fit another student's numbers, as chance often makes them do"),
        "columns": [tr("Part"), tr("Right"), tr("Blank"), tr("Commonest mistake")],
    }
    chance = [notice for notice in notices if notice.key == "chance"]
    listed = [notice for notice in notices if notice.key != "chance"]
    return render("summary", key=key, problems=problems, listed=listed, chance=chance, words=words)
