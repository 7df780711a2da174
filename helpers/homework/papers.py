"""One student's paper, as a notebook and as a page. Only forms go into them, and no answer."""

import json
import re

import numpy as np

from helpers.book.boxes import BOXES, number_advice
from helpers.exercises.values import Data
from helpers.homework.formats import STAMP
from helpers.homework.key import Key, Student
from helpers.homework.pages import render, worth
from helpers.language import opening, sentences, tr

ON_PAGE = ("number", "choice")


def blank_cell(label: str, form: Data) -> str:
    """A part's cell before the student touches it.

    >>> blank_cell("1a", {"kind": "number", "shape": [2]})
    'paper.answer("1a", [..., ...])'
    """
    if form["kind"] == "function":
        start = f"def answer_{label}({', '.join(form['names'])}):\n    return ...\n\n\n"
        return f'{start}paper.answer("{label}", answer_{label})'
    dots = '"..."'
    if form["kind"] == "number":
        dots = str(np.full(form["shape"], ...).tolist()).replace("Ellipsis", "...")
    return f'paper.answer("{label}", {dots})'


def _how(form: Data) -> str:
    """A comment for a part's cell, where the dots do not say enough."""
    if form["kind"] == "choice":
        return tr("# One of: {options}", options=", ".join(map(str, form["options"])))
    if form["kind"] == "formula":
        names = ", ".join(form["names"])
        return tr("# A formula in {names}. Write * to multiply, and ^ for a power.", names=names)
    return ""


def _precision(key: Key, student: Student) -> str:
    digits = max(record.get("digits", 3) for record in key.records(student).values())
    return tr(
        "Your numbers are your own. Give a whole number exactly, and any other number to at least "
        "{digits} significant figures. Do not round before the last step.",
        digits=max(digits, 3),
    )


def _as_markdown(text: str) -> str:
    """Keep a name from being read as Markdown, HTML or mathematics."""
    safe = re.sub(r"[!-&(-+/:-@\[-`{-~\n]", lambda sign: f"&#{ord(sign[0])};", text)
    return safe if safe == text else f'<span class="tex2jax_ignore mathjax_ignore">{safe}</span>'


def _cell(source: str, code: bool = False, **metadata: object) -> Data:
    kind: Data = {"cell_type": "code", "execution_count": None, "outputs": []} if code else {}
    return {"cell_type": "markdown", **kind, "metadata": metadata, "source": source.strip()}


def notebook(key: Key, student: Student) -> str:
    """The paper as a notebook. It is plain JSON, since nbformat is slow to load and to write."""
    fixed = {"editable": False, "deletable": False}
    forms = {label: record["form"] for label, record in key.records(student).items()}
    description = json.dumps({STAMP: key.stamp(student), "forms": forms}, separators=(",", ":"))
    who = " · ".join(_as_markdown(text) for text in (student.name, student.id) if text)
    how = tr(
        "First choose **Run ▸ Run All Cells**. Then put each answer in place of the three dots, "
        "and run its cell. You may add cells for your working. The paper says whether it can read "
        "an answer, but not whether it is right."
    )
    setup = [
        tr("# Set-up: this cell must be run first."),
        opening() + "import numpy as np\n\nfrom helpers.homework import Paper\n",
        f"paper = Paper({description!r})",
    ]
    heading = f"# {_as_markdown(key.title)}\n\n{who} · {worth(key.out_of)}"
    cells = [
        _cell(f"{heading}\n\n{how}\n\n{_precision(key, student)}", **fixed),
        _cell("\n".join(setup), True, jupyter={"source_hidden": True}, **fixed),
    ]
    for number, (problem, text, parts) in enumerate(key.paper(student), start=1):
        cells.append(_cell(f"## {number}. {tr(problem.title)}\n\n{text}", **fixed))
        for part in parts:
            form = forms[part.label]
            question = f"**{part.label}** ({worth(part.points)}) {part.question}"
            source = f"{_how(form)}\n{blank_cell(part.label, form)}"
            # With this tag, a slip in one answer does not stop Run All from recording the others.
            answer = _cell(source, True, deletable=False, tags=["raises-exception"])
            cells += [_cell(question, **fixed), answer]
    ending = tr(
        "## What you hand in\n\nChoose **Run ▸ Restart Kernel and Run All Cells**, and read the "
        "list below. An answer counts only if its cell was run after you last changed it."
    )
    cells += [_cell(ending, **fixed), _cell("paper.hand_in()", True, **fixed)]
    kernel = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
    content = {
        "cells": [cell | {"id": f"cell-{place}"} for place, cell in enumerate(cells)],
        "metadata": {"kernelspec": kernel, STAMP: key.stamp(student)},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(content, indent=1, ensure_ascii=False)


def page(key: Key, student: Student) -> str:
    """The paper as one page, for a tablet or a printer."""
    how = tr("This page says whether it can read an answer, but not whether it is right.")
    words = {
        "precision": _precision(key, student),
        "how": sentences(how, tr("When you finish, save your answers at the foot of the page.")),
        "notebook": tr("Answer this part in the notebook."),
        "answer": tr("Answer to {part}"),
        "entry": tr("Answer to {part}, entry {number}"),
        "hand_in": tr("What you hand in"),
        "save": tr("Save my answers"),
        "no_script": tr("This viewer cannot save answers. Open the file in a web browser."),
    }
    script = {
        "file": {STAMP: key.stamp(student)},
        "code": student.code,
        "name": f"{student.file}-answers.json",
        "pattern": BOXES["pattern"],
        "blank": tr("Not answered."),
        "recorded": tr("Recorded: {answer}"),
        "unreadable": sentences(tr("This cannot be marked."), number_advice()),
        "saved": tr("Hand in the file {name}, which is in your downloads."),
        "changed": tr("You have changed an answer. Save again, and hand in only the new file."),
    }
    problems = [(tr(problem.title), *rest) for problem, *rest in key.paper(student)]
    values = {"words": words, "script": script, "longest": BOXES["longest"], "on_page": ON_PAGE}
    return render("paper", key=key, student=student, problems=problems, **values)
