"""All that the book's templates and scripts say. They fill in the placeholders."""

from helpers.book.boxes import BOXES, number_advice
from helpers.exercises.feedback import Verdict
from helpers.language import language, tr


def words() -> dict[str, str]:
    """Return the words of the templates."""
    return {
        "language": language(),
        "contents": tr("Contents"),
        "about": tr(
            "A course on likelihood, maximum likelihood and least squares, "
            "with figures that you can move."
        ),
        "skip": tr("Skip to the text"),
        "chapters": tr("Chapters"),
        "turn": tr("Previous and next"),
        "previous": tr("Previous"),
        "next": tr("Next"),
        "search": tr("Search"),
        "code": tr("Code"),
        "static": tr(
            "In this book you can move the figures and check your answers, but the code does not "
            "run. To run it, [download the notebook]({address}). It needs the `likelihood-lab` "
            "command."
        ),
        "needs_script": tr("To check answers and to search, this page needs JavaScript."),
        # Exercises
        "answer": tr("Answer to {part}"),
        "entry": tr("Answer to {part}, entry {number}"),
        "check": tr("Check"),
        "hint": tr("Hint {number}"),
        "solution": tr("Solution"),
        "elsewhere": tr(
            "Only Python can check this answer. Compare yours with the solution, or "
            "[download the notebook]({address})."
        ),
        "draw_elsewhere": tr(
            "Only Python can check this answer. Compare yours with the solution, or "
            "[download the notebook]({address}) and use `{call}`."
        ),
        "practice": tr("These problems are like those in an examination. Open one to try it."),
        "draw": tr("Version {number} of {count}"),
        "redraw": tr("Other numbers"),
        "in_notebook": tr("Checked only in the notebook"),
        "forget": tr("Clear this chapter's answers"),
        # Slides
        "slides": tr("Slides"),
        "part": tr("Go to a part"),
        "notes": tr("Speaker's notes"),
        "no_notes": tr("This slide has no notes."),
        "fill": tr("Full screen"),
        "deck_needs_script": tr("These slides need JavaScript."),
        "shortcuts": tr(
            "Page Down, → or space: next. Page Up or ←: back. B or full stop: black screen. "
            "F5: full screen. N: these notes."
        ),
        # Figures
        "panel": tr("This panel needs Python. To use it, open the notebook, `{notebook}`."),
        "points": tr("To drag the other points, open the notebook, `{notebook}`."),
        "follows": tr("To have your moves scored, open the notebook, `{notebook}`."),
        "dark": tr("In the dark theme, black is drawn as white, and dark colours as light ones."),
        "no_script": tr("This figure needs JavaScript."),
    }


def said() -> dict[str, str]:
    """Return the words of the scripts, and the pattern by which they read a number."""
    return {
        **{each.name.lower(): f"{each.sign} {tr(each.label)}" for each in Verdict},
        "pattern": BOXES["pattern"],
        "unreadable": number_advice(),
        "done": tr("Exercises done: {done} of {count}"),
        "kept": tr("Your answers are kept in this browser, and nowhere else."),
        "not_kept": tr("This browser cannot keep your answers after you leave the page."),
        "sure": tr("Clear all your answers in this chapter?"),
        "wide": tr("← Scroll sideways to see all of this →"),
        "found": tr("Places found: {count}"),
    }
