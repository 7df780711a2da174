"""Write a language's catalogs, notebooks and teaching guide from the English ones."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

import nbformat
from babel.messages import Message
from nbformat import NotebookNode

from helpers.course.contents import Chapter, chapters_in, contents
from helpers.course.execute import read_notebook
from helpers.course.files import NOTEBOOKS, edition, write_whole
from helpers.course.lists import link_to, with_current_lists
from helpers.editions.catalogs import GUIDE, as_mo, as_po, english, is_done, merged, read_catalogs
from helpers.editions.faults import faults
from helpers.editions.passages import Say, in_markdown, in_notebook
from helpers.language import COMPILED, ENGLISH, LOCALE, opening, speaking

Catalogs = Mapping[str, list[Message]]

_LINK = re.compile(r"(?<=\]\()[^()#:\s]+(?=[#)])")  # to a file of ours
_RECIPE = re.compile(r"(?<=```python\n)(?=from helpers import)")  # to copy into a new notebook


def update_catalogs(code: str) -> dict[str, list[Message]]:
    """Bring a language's files up to date with the English, and compile them."""
    catalogs = merged(english(), read_catalogs(code))
    files = {f"{name}.po": as_po(code, messages) for name, messages in catalogs.items()}
    files[COMPILED] = as_mo(code, catalogs)
    (LOCALE / code).mkdir(exist_ok=True)
    for name, content in files.items():
        write_whole(LOCALE / code / name, content)
    return catalogs


def translated(chapter: Chapter, code: str, catalogs: Catalogs) -> NotebookNode:
    """The chapter in another language. Its outputs are still the English ones."""
    notebook = in_notebook(read_notebook(chapter.path), _saying(catalogs.get(chapter.key, [])))
    first = next(cell for cell in notebook.cells if cell.cell_type == "code")
    with speaking(code):
        first.source = opening() + first.source
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                text = _relinked(cell.source, chapter.path, edition(code), code)
                text = _RECIPE.sub(opening(), text)
                cell.source = with_current_lists(text, edition(code))
    return notebook


def translated_guide(code: str, catalogs: Catalogs) -> tuple[Path, str]:
    """The place and the text of the teaching guide in another language."""
    text = in_markdown(GUIDE.read_text(encoding="utf-8"), _saying(catalogs.get(GUIDE.stem, [])))
    return GUIDE.with_suffix(f".{code}.md"), _relinked(text, GUIDE, GUIDE.parent, code)


def write_edition(code: str, catalogs: Catalogs) -> list[Path]:
    """Write the notebooks and the guide, and return the notebooks that must be run again."""
    folder = edition(code)
    changed: list[Path] = []
    folder.mkdir(exist_ok=True)
    # The start page comes last, since its lists of chapters are read from the others.
    for chapter in reversed(contents(ENGLISH).values()):
        chapters_in.cache_clear()
        notebook, path = translated(chapter, code, catalogs), folder / chapter.path.name
        if not path.exists() or without_outputs(read_notebook(path)) != without_outputs(notebook):
            write_whole(path, (nbformat.writes(notebook) + "\n").encode("utf-8"))
            changed.insert(0, path)
    chapters_in.cache_clear()
    path, text = translated_guide(code, catalogs)
    write_whole(path, text.encode("utf-8"))
    return changed


def without_outputs(notebook: NotebookNode) -> list[object]:
    """All that a notebook's author wrote."""
    return [notebook.metadata, *((cell.id, cell.source, cell.metadata) for cell in notebook.cells)]


def _saying(messages: list[Message]) -> Say:
    """Keep the English of a passage until it has a sound translation."""
    known = {(m.id, m.context): m for m in messages if m.context and is_done(m)}

    def say(passage: str, context: str) -> str:
        message = known.get((passage, context))
        return str(message.string) if message and not any(faults(message)) else passage

    return say


def _relinked(text: str, source: Path, folder: Path, code: str) -> str:
    """Make the links of the file `source` lead from `folder` to this edition's pages."""

    def relink(link: re.Match[str]) -> str:
        target = Path(os.path.normpath(source.parent / link[0]))
        if target.parent == NOTEBOOKS:
            target = edition(code) / target.name
        elif text[link.end()] == ")" and (own := target.with_suffix(f".{code}.md")).exists():
            target = own
        return link_to(target, folder)

    return _LINK.sub(relink, text)
