"""A student's own copies of the chapters, which are added to and never overwritten."""

import hashlib
import json
import os
from pathlib import Path

from helpers.course import CourseError
from helpers.course.files import NOTEBOOKS, chapters, edition, write_whole
from helpers.language import languages, tr

RECORD = ".likelihood-lab.json"
_FORMAT = 1


def copy_chapters(folder: Path, source: Path = NOTEBOOKS) -> list[str]:
    """Copy the chapters that `folder` lacks, in every language, and name those that are now old."""
    return [
        (edition(code, Path()) / name).as_posix()
        for code in languages()
        if edition(code, source).is_dir()
        for name in _copy_edition(edition(code, folder), edition(code, source))
    ]


def _copy_edition(folder: Path, source: Path) -> list[str]:
    """A record in `folder` says which version each copy began as.

    So the student may run, edit or break a copy without its being taken for an old one.
    """
    folder.mkdir(parents=True, exist_ok=True)
    recorded = _read_record(folder / RECORD)
    latest = {chapter.name: _version(chapter) for chapter in chapters(source)}
    missing = [name for name in latest if not os.path.lexists(folder / name)]
    began_as = latest | {name: old for name, old in recorded.items() if name not in missing}
    # Recorded first: if the copying is interrupted, the next run simply finishes it.
    if began_as != recorded:
        record = json.dumps({"format": _FORMAT, "chapters": began_as}, indent=1)
        write_whole(folder / RECORD, record.encode("utf-8"))
    for name in missing:
        write_whole(folder / name, (source / name).read_bytes())
    return [name for name in latest if began_as[name] != latest[name]]


def _version(chapter: Path) -> str:
    """A digest of the text and code alone, since new outputs do not make a new lesson."""
    cells = json.loads(chapter.read_bytes())["cells"]
    sources = json.dumps(["".join(cell["source"]) for cell in cells])
    return hashlib.sha256(sources.encode("utf-8")).hexdigest()


def _read_record(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    try:
        record = json.loads(path.read_bytes())
        if record["format"] == _FORMAT:
            return dict(record["chapters"])
    except (ValueError, KeyError, TypeError) as error:
        message = tr(
            "{path} is damaged. It only notes which version of each chapter you were given: "
            "delete it and try again. Your notebooks are untouched.",
            path=path,
        )
        raise CourseError(message) from error
    raise CourseError(
        tr("A newer Likelihood Lab wrote {path}. Upgrade, or choose another folder.", path=path)
    )
