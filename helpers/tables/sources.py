"""From whatever the student hands over to pages of text."""

import io
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import chardet
import numpy as np

from helpers.language import tr
from helpers.tables.errors import TableError
from helpers.tables.origin import Origin

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | IO[str]

LIMITS = {"bytes": 300_000_000, "cells": 100_000_000, "workbook cells": 10_000_000}
#: Text is handled in pages of about this many characters, which bounds the memory in use.
PAGE = 2_000_000
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  #: how workbooks start
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"]
_DOCUMENT = re.compile(
    r"\s*(?:%(PDF)-|\{\\(rtf)|<(?:!doctype )?(html|table)|<\?xml|<[!\w][^,;\t>]*>\s*<)", re.I
)


def check_size(size: int, limit: str = "bytes") -> None:
    """Refuse a size past one of the limits."""
    if size > LIMITS[limit]:
        message = tr(
            "This table is too large: the limits are {mb} MB (unpacked) and {cells:,} cells, or "
            "{sheet:,} in a workbook. Save only the rows and columns that you need.",
            mb=LIMITS["bytes"] // 10**6, cells=LIMITS["cells"], sheet=LIMITS["workbook cells"],
        )  # fmt: skip
        raise TableError(message)


def fetch(source: Source, origin: Origin) -> tuple[bytes, str]:
    """Return the bytes of a local file, an upload, a file object or text, and their encoding."""
    if isinstance(source, str) and ("\n" in source or "\r" in source or not source.strip()):
        content: bytes | str = source
    elif isinstance(source, str | os.PathLike):
        path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's own raises on "~$a.xlsx")
        if not path.is_file():
            message = tr(
                "There is no file '{path}' on this computer (the current folder is {cwd})."
            )
            raise FileNotFoundError(message.format(path=path, cwd=Path.cwd()))
        check_size(path.stat().st_size)
        content, origin.file = path.read_bytes(), os.fspath(source)
    elif isinstance(source, bytes | bytearray | memoryview):
        content = bytes(source)
    elif hasattr(source, "read"):
        content = source.read(LIMITS["bytes"] + 1)
    else:
        message = tr("Give a file's name, its bytes, an open file or pasted text, not a {type}.")
        raise TypeError(message.format(type=type(source).__name__))
    check_size(len(content))
    if isinstance(content, str):
        return content.encode(errors="replace"), "utf-8"
    encoding = origin.options.get("encoding")
    if encoding or content.isascii() or content.startswith(SIGNATURES):
        return content, encoding or "utf-8"
    # The evidence starts where ASCII ends. A stray NUL would make text look like binary.
    start = max(int((np.frombuffer(content, np.uint8) > 127).argmax()) - 1000, 0)
    seen = content[start : start + 10_000].replace(b"\0", b"")
    encoding = chardet.detect(seen, include_encodings=_ENCODINGS, max_bytes=len(seen))["encoding"]
    if encoding and not encoding.lower().startswith("utf"):
        message = tr("Read the text as {name}. If names look wrong, pass another encoding=.")
        origin.note(message.format(name=encoding), "encoding")
    return content, encoding or "utf-8"


def text_pages(content: bytes, encoding: str) -> Iterator[str]:
    """Yield the text in pages of whole lines."""
    try:
        file = io.TextIOWrapper(io.BytesIO(content), encoding, newline="")
        while page := file.read(PAGE) + file.readline():
            if found := _DOCUMENT.match(page.lstrip("\ufeff")):
                message = tr("This is {format}, not a table. Export or save its data as CSV.")
                name = (found[1] or found[2] or found[3] or "xml").upper()
                raise TableError(message.format(format=name.replace("TABLE", "HTML")))
            if re.search("\0[0-9]\0[0-9.,;\t ]\0", page[:10_000]):  # UTF-16 with no mark
                raise UnicodeError
            for _ in range(100 if '"' in page and page.count('"') % 2 else 0):
                page += (line := file.readline())  # a quoted cell may go on
                if line.count('"') % 2:
                    break
            yield _tidy(page)
    except (LookupError, UnicodeError):
        message = tr(
            "This file is not a workbook, and cannot be read as text with encoding={name!r}. "
            "Pass another encoding, or save it as .xlsx or as CSV UTF-8."
        )
        raise TableError(message.format(name=encoding), "encoding") from None


def _tidy(page: str) -> str:
    """End each line with a newline, and drop the invisible marks that instruments leave."""
    page = page.replace("\ufeff", "").rstrip("\x1a")
    if "\0" in page:  # within a number, a NUL may stand for digits that were lost
        page = re.sub(r"(?<=[\d.])\0+(?=[\d.])", "\ufffd", page).replace("\0", "")
    if "\r" in page:  # Python's csv module, on Windows, ends lines with two returns
        page = page.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return page if page.endswith("\n") else page + "\n"
