"""Where the notebooks are, and how a file is written so that no half of it is ever seen."""

import os
import shutil
import stat
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from helpers.course import CourseError
from helpers.language import ENGLISH, tr

START_PAGE = "00_start_here.ipynb"

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the notebooks inside the package; a checkout keeps them beside it.
_PACKAGED = _PACKAGE / "notebooks"
IN_CHECKOUT = not _PACKAGED.is_dir()
NOTEBOOKS = _PACKAGE.parent / "notebooks" if IN_CHECKOUT else _PACKAGED


def edition(code: str, folder: Path = NOTEBOOKS) -> Path:
    """Where a language's files are, if the English ones are in `folder`."""
    return folder if code == ENGLISH else folder / code


def chapters(folder: Path = NOTEBOOKS) -> list[Path]:
    """The notebooks in `folder`, in reading order."""
    return sorted(folder.glob("*.ipynb"))


def check_writable(path: Path) -> None:
    """Refuse if the file at `path`, or the folder that would hold it, is read-only."""
    path = path.resolve()
    folder = next(parent for parent in path.parents if parent.exists())
    if not folder.is_dir():
        raise CourseError(tr("{path} is a file, not a folder.", path=folder))
    for place in [folder, path] if path.exists() else [folder]:
        # The system lets an administrator write to a file that is marked read-only. We do not.
        marked = not place.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP)
        # On Windows the mark on a folder only says that it has its own icon.
        if (marked and (place.is_file() or os.name != "nt")) or not os.access(place, os.W_OK):
            raise CourseError(tr("{path} is read-only, so nothing was written.", path=place))


def write_whole(path: Path, content: bytes) -> None:
    """Write all of `content` to `path`, or leave `path` as it was."""
    write_together({path: content})


def write_together(files: Mapping[Path, bytes]) -> None:
    """Replace the files in order, once all are on the disk. Links and permissions are kept."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            check_writable(path)
            target = path.resolve()
            staged[target] = partial = target.with_name(f".{uuid.uuid4().hex}.partial")
            partial.touch(0o600 if target.exists() else 0o666)
            partial.write_bytes(content)
            if target.exists():
                _copy_rights(target, partial)
        for target, partial in staged.items():
            partial.replace(target)
    finally:
        for partial in staged.values():
            partial.unlink(missing_ok=True)


def _copy_rights(old: Path, new: Path) -> None:
    was, now = old.stat(), new.stat()
    if (was.st_uid, was.st_gid) != (now.st_uid, now.st_gid):
        # Only an administrator may give a file back to its owner.
        with suppress(PermissionError):
            os.chown(new, was.st_uid, was.st_gid)
    shutil.copymode(old, new)
