"""Books in several languages in one folder: English at the top, and each other under its code.

No build touches another edition's pages. They find each other through one list at the top.
"""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from helpers.book.folder import check_free, write_book, written
from helpers.book.templating import templates
from helpers.course.files import edition
from helpers.language import ENGLISH, language, languages, speaking, tr

CONTENTS = "index.html"
EDITIONS = "editions.js"

_IN_EVERY_BOOK = "book.css"


def to_top() -> str:
    """Return the address of the top folder, from a page of the present language's edition."""
    return "" if language() == ENGLISH else "../"


def check_edition(top: Path, names: list[str]) -> None:
    """Refuse if files of these names, or the list of editions, could not be written."""
    check_free(edition(language(), top), names)
    check_free(top, [EDITIONS])


def write_edition(top: Path, files: Mapping[str, bytes]) -> None:
    """Replace the present language's edition with `files`, and list it among the others."""
    code = language()
    names = {each: list(written(edition(each, top))) for each in languages()} | {code: list(files)}
    present = [_about(each, names[each]) for each in names if _IN_EVERY_BOOK in names[each]]
    shared = {EDITIONS: f"var EDITIONS = {json.dumps(present)};\n".encode()}
    if code == ENGLISH:
        write_book(top, {**files, **shared})
        return
    ours = check_free(top, shared)
    is_free = CONTENTS in ours or not os.path.lexists(top / CONTENTS)
    if is_free and _IN_EVERY_BOOK not in names[ENGLISH]:
        signpost = templates().get_template("signpost.html.j2").render(editions=present)
        shared[CONTENTS] = signpost.encode()
    write_book(edition(code, top), files)
    write_book(top, shared, keep_others=True)


def _about(code: str, names: list[str]) -> dict[str, Any]:
    with speaking(code):
        name = tr("English")  # each language's name for itself
    pages = sorted(each for each in names if each.endswith(".html"))
    return {
        "code": code,
        "name": name,
        "folder": "" if code == ENGLISH else f"{code}/",
        "pages": pages,
    }
