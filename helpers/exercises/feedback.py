"""What a student sees: the result of a check, and notes such as hints and solutions."""

import re
from dataclasses import dataclass, field
from enum import Enum
from html import escape
from typing import Any

from helpers.exercises.messages import MESSAGES, NEXT_STEP, UNREADABLE, describe_shapes
from helpers.language import sentences, tr, translatable


class Verdict(Enum):
    """A sign, words and a colour, so that colour is never the only cue."""

    RIGHT = ("✓", translatable("Right"), "#009e73")
    WRONG = ("✗", translatable("Not yet"), "#d55e00")
    BLANK = ("○", translatable("Not answered"), "#8a8a8a")

    def __init__(self, sign: str, label: str, colour: str) -> None:
        self.sign, self.label, self.colour = sign, label, colour


@dataclass(frozen=True, repr=False)
class Result:
    """The outcome of a check, as data. It is put into words only when it is shown.

    `key` says what was found, and `details` fill that key's sentences. If the answer is one of the
    problem's known mistakes, `mistake` is its place among them, and `diagnosis` its English.

    >>> Result("signs")
    ✗ Not yet. Look again at your signs.
    """

    key: str
    details: dict[str, Any] = field(default_factory=dict)
    mistake: int | None = None
    diagnosis: str = ""

    @property
    def verdict(self) -> Verdict:
        return {"right": Verdict.RIGHT, "blank": Verdict.BLANK}.get(self.key, Verdict.WRONG)

    @property
    def correct(self) -> bool:
        return self.verdict is Verdict.RIGHT

    @property
    def message(self) -> str:
        """The explanation, in plain text in the reader's language."""
        return self._words(MESSAGES[self.key])

    @property
    def finding(self) -> str:
        """What was wrong, with no offer of a hint or a solution, which homework does not have."""
        wrong = self.verdict is Verdict.WRONG
        return self._words([each for each in MESSAGES[self.key] if wrong and each != NEXT_STEP])

    def _words(self, templates: list[str]) -> str:
        details = {
            name: describe_shapes(value) if name.endswith("shapes") else value
            for name, value in self.details.items()
        }
        cause = UNREADABLE[details["unreadable"]] if "unreadable" in details else ""
        parts = [tr(sentence, **details) for sentence in (*templates, cause)]
        return sentences(tr(self.diagnosis), *parts)

    def __bool__(self) -> bool:
        return self.correct

    def _heading(self) -> str:
        return tr("{sign} {verdict}.", sign=self.verdict.sign, verdict=tr(self.verdict.label))

    def __repr__(self) -> str:
        return sentences(self._heading(), self.message)

    def _repr_html_(self) -> str:
        return self.html()

    def html(self, label: str = "", *, brief: bool = False) -> str:
        """One line with a coloured rule, after the `label` of a part if there is one.

        If `brief`, it gives only the `finding`, for a page on which no method can be called.
        """
        words = self.finding if brief else self.message
        message = re.sub("`([^`]+)`", r"<code>\1</code>", escape(words))
        # Only the rule is coloured, so the text follows the theme. The classes keep MathJax away
        # from any dollar signs in what the student wrote.
        return (
            '<div role="status" class="tex2jax_ignore mathjax_ignore" '
            f'style="border-left: 4px solid {self.verdict.colour}; padding: 0.3em 0.8em">'
            f"<strong>{escape(sentences(label, self._heading()))}</strong> {message}</div>"
        )


RIGHT, BLANK = Result("right"), Result("blank")


@dataclass(frozen=True, repr=False)
class Note:
    """The course's own Markdown: rendered in a notebook, and plain text elsewhere."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


def shorten(text: str, width: int = 160) -> str:
    """Fit a student's value or error on one line."""
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 1] + "…"
