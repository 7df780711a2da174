"""What the marker lists for the teacher, and does not guess at."""

from dataclasses import dataclass, field

from helpers.exercises.feedback import shorten
from helpers.homework.key import Student
from helpers.homework.uploads import LARGEST_FILE
from helpers.language import tr, translatable

#: In the order in which they are listed.
WORDS = {
    "conflict": translatable("Not marked: these files give different answers. Keep one: {files}"),
    "damaged": translatable("This file is damaged, or its answers cannot be read: {files}"),
    "page": translatable("This is the page. Ask for the file that its button saves: {files}"),
    "too large": translatable("This file holds more than {mb} MB, so it was not read: {files}"),
    "mixed": translatable("This file holds cells from more than one paper: {files}"),
    "newer": translatable("This paper needs a newer Likelihood Lab: {files}"),
    "other assignment": translatable("This paper is from another assignment: {files}"),
    "unknown student": translatable("This paper is altered, or newer than this key: {files}"),
    "not run": translatable("Not marked, as the cell was not run, or stopped: {parts}"),
    "damaged answer": translatable("Not marked, as the recorded answer is damaged: {parts}"),
    "unreadable": translatable("No points, as the answer could not be read: {parts}"),
    "working not run": translatable("A cell of working was never run."),
    "copied": translatable("Wrong here, but right for the numbers of {others}: {parts}"),
    "misnamed": translatable("This paper came in a file that is named for {others}: {files}"),
    "duplicate": translatable("These files do not disagree, so they were marked as one: {files}"),
    "empty": translatable("The paper holds no answers: {files}"),
    "kept": translatable("No paper was read this time, so the earlier marks were kept."),
    "missing": translatable("No paper was found."),
    "no paper": translatable("This file is not a paper: {files}"),
    "chance": translatable("Right for the numbers of {others}, perhaps by chance: {parts}"),
}


@dataclass(frozen=True)
class Notice:
    """Something for the teacher to look at. `student` is None for a file of no known owner."""

    key: str
    student: Student | None
    files: list[str] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)

    @property
    def message(self) -> str:
        return tr(
            WORDS[self.key],
            files="; ".join(map(printable, self.files[:10])),
            parts=", ".join(self.parts),
            others=", ".join(self.others[:5] + ["…"][: len(self.others) > 5]),
            mb=LARGEST_FILE // 10**6,
        )


def printable(text: str) -> str:
    """One line, with no sign that could steer a terminal."""
    return "".join(sign if sign.isprintable() else "?" for sign in shorten(text, 300))
