"""Reading the answers that a notebook or a page recorded. They are data: nothing here is run."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from helpers.book.boxes import read_number
from helpers.exercises.judging import read_answer
from helpers.exercises.values import Data, Unreadable
from helpers.homework.formats import (
    RECORDED,
    STAMP,
    VERSION,
    digest,
)
from helpers.homework.key import Key, Student
from helpers.homework.papers import ON_PAGE, blank_cell

_NAMED_PART = re.compile(r"""^[^#\n]*?\.answer\(\s*["'](\w+)["']""", re.MULTILINE)


class NotMarked(Exception):
    """A file is no paper of this assignment. `why` is a key of `notices.WORDS`."""

    def __init__(self, why: str) -> None:
        self.why = why


@dataclass
class Submission:
    """One file's answers by part, without the blank ones."""

    student: Student
    answers: dict[str, Data] = field(default_factory=dict)
    given: dict[str, str] = field(default_factory=dict)  #: as the student wrote them
    not_run: set[str] = field(default_factory=set)  #: parts whose cell was changed and not run
    working_not_run: bool = False


def read_submission(content: bytes, key: Key, by_code: dict[str, Student]) -> Submission:
    """Read a notebook, or the file that a page saved, whatever it is called."""
    if not content[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        raise NotMarked("no paper" if content.strip() else "damaged")
    try:
        data = json.loads(content)
        if "cells" in data:
            return _read_notebook(data, key, by_code)
        student = _owner([data[STAMP]] if STAMP in data else [], key, by_code)
        return _read_page(data["answers"], student, key.records(student))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise NotMarked("damaged") from error


def _owner(stamps: list[Data], key: Key, by_code: dict[str, Student]) -> Student:
    if not stamps:
        raise NotMarked("no paper")
    if any(stamp != stamps[0] for stamp in stamps):
        raise NotMarked("mixed")
    if stamps[0]["version"] != VERSION:
        raise NotMarked("newer")
    if stamps[0]["assignment"] != key.stamp(key.students[0])["assignment"]:
        raise NotMarked("other assignment")
    student = by_code.get(stamps[0]["code"])
    if student is None or stamps[0] != key.stamp(student):
        raise NotMarked("unknown student")
    return student


def _read_notebook(data: Data, key: Key, by_code: dict[str, Student]) -> Submission:
    cells = [cell for cell in data["cells"] if cell["cell_type"] == "code"]
    outputs = (output.get("data", {}) for cell in cells for output in cell.get("outputs", []))
    recorded = [output[RECORDED] for output in outputs if RECORDED in output]
    stamps = [each[STAMP] for each in (data.get("metadata", {}), *recorded) if STAMP in each]
    found = Submission(_owner(stamps, key, by_code))

    sources = ["".join(cell["source"]) for cell in cells]
    digests = list(map(digest, sources))
    named = [set(_NAMED_PART.findall(source)) for source in sources]
    entries = sorted((e for each in recorded for e in each["entries"]), key=lambda e: e["time"])
    latest, ran = {entry["part"]: entry for entry in entries}, {entry["cell"] for entry in entries}
    for label, record in key.records(found.student).items():
        entry = latest.get(label)
        if entry and "blank" not in entry["answer"]:
            if entry["cell"] is None or entry["cell"] in digests:
                found.answers[label], found.given[label] = (
                    dict(entry["answer"]),
                    str(entry["given"]),
                )
            else:
                found.not_run.add(label)
        else:
            own = {each for each, parts in zip(digests, named, strict=True) if label in parts}
            if own - ran - {digest(blank_cell(label, record["form"]))}:
                found.not_run.add(label)
    found.working_not_run = any(
        cell.get("execution_count") is None and each != digest("") and not parts
        for cell, each, parts in zip(cells, digests, named, strict=True)
        if cell.get("metadata", {}).get("editable") is not False
    )
    return found


def _read_page(typed: Data, student: Student, records: dict[str, Data]) -> Submission:
    """The page saves a list of texts for each part: one for each box, or the option chosen."""
    found = Submission(student)
    for label, record in records.items():
        form, texts = record["form"], typed.get(label, [])
        if not isinstance(texts, list):
            raise NotMarked("damaged")
        if form["kind"] in ON_PAGE and "".join(texts).strip():
            found.given[label] = ", ".join(texts)
            if form["kind"] == "choice":
                found.answers[label] = read_answer(form, texts[0][:200])
                continue
            try:
                numbers = list(map(read_number, texts))
                found.answers[label] = read_answer(form, _folded(numbers, form["shape"]))
            except Unreadable as fault:
                found.answers[label] = fault.data
    return found


def _folded(numbers: list[float], shape: list[int]) -> Any:
    """Boxes in reading order, as the rows of a matrix if that is what is wanted."""
    width = shape[-1] if len(shape) == 2 else 0
    return [numbers[i : i + width] for i in range(0, len(numbers), width)] if width else numbers
