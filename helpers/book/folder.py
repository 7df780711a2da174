"""Write a book into a folder, replacing only what an earlier build wrote there."""

import hashlib
import json
import os
from collections.abc import Collection, Mapping
from pathlib import Path

from helpers.course import CourseError
from helpers.course.files import check_writable, write_together
from helpers.language import tr

RECORD = ".likelihood-lab-book.json"
DOWNLOADS = "downloads"  # the only folder within a book


def written(folder: Path) -> dict[str, Path]:
    """Return the files in `folder` that a build wrote, by name, changed since or not."""
    recorded = _read_record(folder / RECORD)
    # Only what lies in the folder counts, whatever the record says.
    inside = (path for pattern in ("*", f"{DOWNLOADS}/*") for path in folder.glob(pattern))
    named = {path.relative_to(folder).as_posix(): path for path in inside}
    return {name: path for name, path in named.items() if name in recorded and path.is_file()}


def check_free(folder: Path, names: Collection[str]) -> dict[str, str]:
    """Refuse if any of `names` is someone else's file, and return the digest of each of ours."""
    check_writable(folder / RECORD)
    recorded = _read_record(folder / RECORD)
    found = {name: _digest(path.read_bytes()) for name, path in written(folder).items()}
    ours = {name: digest for name, digest in found.items() if digest in recorded[name]}
    if taken := [name for name in names if name not in ours and os.path.lexists(folder / name)]:
        message = tr(
            "The book would overwrite {names} in {folder}, which it did not write or "
            "which you have changed since. Move what is yours, or choose another folder.",
            names=", ".join(taken),
            folder=folder,
        )
        raise CourseError(message)
    for name in {*names, *ours}:
        check_writable(folder / name)
    return ours


def write_book(folder: Path, files: Mapping[str, bytes], keep_others: bool = False) -> None:
    """Put `files` in `folder`. Remove the rest of an earlier book, unless told to `keep_others`."""
    old = check_free(folder, files)
    new = {name: _digest(content) for name, content in files.items()}
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    # Both versions are recorded first, so that a build stopped halfway through can be run again.
    record = {name: [each[name] for each in (old, new) if name in each] for name in old | new}
    if keep_others:
        record = _read_record(folder / RECORD) | record
    contents = {RECORD: json.dumps(record, indent=1).encode("utf-8"), **files}
    write_together({folder / name: content for name, content in contents.items()})
    for name in () if keep_others else old.keys() - new.keys():
        (folder / name).unlink()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_record(path: Path) -> dict[str, list[str]]:
    if not path.exists():
        return {}
    try:
        return {name: list(digests) for name, digests in json.loads(path.read_bytes()).items()}
    except (ValueError, AttributeError, TypeError) as error:
        message = tr(
            "{path} is damaged, so the book cannot tell its own files from yours. "
            "Choose another folder.",
            path=path,
        )
        raise CourseError(message) from error
