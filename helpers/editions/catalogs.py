"""A language's catalogs: one gettext file for each chapter, and one for each shared package."""

import ast
import tomllib
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from difflib import get_close_matches
from io import BytesIO
from itertools import chain
from pathlib import Path

from babel.core import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po, write_po

from helpers.course import CourseError
from helpers.course.contents import contents
from helpers.course.execute import read_notebook
from helpers.course.files import NOTEBOOKS
from helpers.editions.passages import in_markdown, in_notebook
from helpers.exercises.catalog import bank_chapters, bank_problems, exercises_of
from helpers.language import ENGLISH, LOCALE, tr

LOOKUPS = {"tr": 1, "ntr": 2, "translatable": 1}  # how many of the arguments are messages
GUIDE = NOTEBOOKS.parent / "docs" / "teaching.md"

Key = tuple[str | tuple[str, ...], str | None]
"""The English, and its context. A message that is looked up while Python runs has none."""

_PACKAGE = LOCALE.parent
_NO_DATE = datetime.fromtimestamp(0, UTC)
_HEADER = "# Likelihood Lab, translated. See docs/translating.md."


def key_of(message: Message) -> Key:
    return message.id if isinstance(message.id, str) else tuple(message.id), message.context


def english() -> dict[str, list[Key]]:
    """All that there is to translate, by catalog, in reading order."""
    found: dict[str, list[Key]] = {}
    chapters = contents(ENGLISH)
    for path in sorted(_PACKAGE.rglob("*.py")):
        package, *inside = path.relative_to(_PACKAGE).with_suffix("").parts
        name = package if inside else "course"
        if package == "plotting" and inside[0] in chapters:
            name = inside[0]
        found.setdefault(name, []).extend(_messages(path))
    for path in sorted(_PACKAGE.glob("datasets/csv/*.toml")):
        about = tomllib.loads(path.read_text(encoding="utf-8"))
        found["datasets"].append((about["description"], None))
    # The shared packages come first, so that a message which many use is translated there.
    found = {name: keys for name, keys in found.items() if name not in chapters} | {
        key: [*_passages(chapter.path), *found.get(key, []), *_exercise_texts(key)]
        for key, chapter in chapters.items()
    }
    found[GUIDE.stem] = list(_passages(GUIDE))
    seen: set[Key] = set()
    for name, keys in found.items():
        found[name] = [key for key in dict.fromkeys(keys) if key not in seen]
        seen.update(key for key in keys if key[1] is None)
    return {name: keys for name, keys in found.items() if keys}


def _messages(path: Path) -> Iterator[Key]:
    """Babel's own extractor misses a lookup inside an f-string before Python 3.12."""
    calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        arguments = call.args[: LOOKUPS.get(getattr(call.func, "id", ""), 0)]
        if texts := tuple(str(each.value) for each in arguments if isinstance(each, ast.Constant)):
            yield texts if len(texts) > 1 else texts[0], None


def _passages(path: Path) -> list[Key]:
    keys: list[Key] = []

    def note(passage: str, context: str) -> str:
        keys.append((passage, context))
        return passage

    if path.suffix == ".md":
        in_markdown(path.read_text(encoding="utf-8"), note)
    else:
        in_notebook(read_notebook(path), note)
    return keys


def _exercise_texts(chapter: str) -> Iterator[Key]:
    bank = bank_problems(chapter).values() if chapter in bank_chapters() else []
    texts = [each.problem.texts() for each in exercises_of(chapter)] + [p.texts() for p in bank]
    return ((text, None) for text in chain.from_iterable(texts))


def read_catalogs(code: str, folder: Path = LOCALE) -> dict[str, list[Message]]:
    """The messages in each of a language's files."""
    catalogs = {}
    for path in sorted((folder / code).glob("*.po")):
        try:
            with path.open(encoding="utf-8-sig") as file:
                catalogs[path.stem] = [m for m in read_po(file, abort_invalid=True) if m.id]
        except (PoFileError, UnicodeDecodeError) as error:
            problem = tr("{path} is not a catalog in UTF-8: {cause}", path=path, cause=error)
            raise CourseError(problem) from error
    return catalogs


def merged(
    wanted: Mapping[str, list[Key]], old: Mapping[str, list[Message]]
) -> dict[str, list[Message]]:
    """Give each English text its translation. One whose English has changed is marked fuzzy."""
    anywhere = {key_of(m): m for messages in old.values() for m in messages if is_done(m)}
    catalogs = {}
    for name, keys in wanted.items():
        own = {key_of(message): message for message in old.get(name, [])}
        gone = {m.id: m for key in own.keys() - set(keys) if isinstance((m := own[key]).id, str)}
        catalogs[name] = [
            own.get(key) or (not key[1] and anywhere.get(key)) or _new(key, gone) for key in keys
        ]
    return catalogs


def _new(key: Key, gone: Mapping[str, Message]) -> Message:
    text, context = key
    near = get_close_matches(text, gone, n=1) if isinstance(text, str) else []
    if near and (was := gone[near[0]]).string:
        return Message(text, was.string, flags=["fuzzy"], previous_id=was.id, context=context)
    return Message(text, context=context)


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """A message's one text, or its singular and plural."""
    return [text or ""] if isinstance(text, str | None) else list(text)


def is_done(message: Message) -> bool:
    return all(forms(message.string)) and not message.fuzzy


def as_po(code: str, messages: list[Message]) -> bytes:
    """The file that a translator edits. With no date in it, it changes only with its text."""
    out = BytesIO()
    catalog = _catalog(code, messages)
    write_po(out, catalog, width=0, omit_header=True, include_previous=True)
    fields = ["Language", "Plural-Forms", "MIME-Version", "Content-Type"]
    header = [f'"{name}: {value}\\n"' for name, value in catalog.mime_headers if name in fields]
    return "\n".join([_HEADER, 'msgid ""', 'msgstr ""', *header, "\n"]).encode() + out.getvalue()


def as_mo(code: str, catalogs: Mapping[str, list[Message]]) -> bytes:
    """The messages that Python looks up, compiled so that a notebook loads them at once."""
    out = BytesIO()
    every = [m for messages in catalogs.values() for m in messages if is_done(m) and not m.context]
    write_mo(out, _catalog(code, every))
    return out.getvalue()


def _catalog(code: str, messages: list[Message]) -> Catalog:
    try:
        catalog = Catalog(Locale.parse(code), creation_date=_NO_DATE, revision_date=_NO_DATE)
    except (UnknownLocaleError, ValueError) as error:
        problem = tr("{code!r} is not the code of a language, such as zh or pt_BR.", code=code)
        raise CourseError(problem) from error
    catalog.fuzzy = False
    for message in messages:
        # Babel guesses these from a % or a brace, which here are mostly prose and LaTeX.
        message.flags -= {"python-format", "python-brace-format"}
        catalog[message.id] = message
    return catalog
