"""Text for users, looked up in the reader's language at the moment that it is shown.

A message is a whole sentence, or a whole label, with named placeholders. The literal strings given
to `tr`, `ntr` and `translatable` go into the catalogs. They are not called ``_``, which notebooks
and tuple unpacking overwrite.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

ENGLISH = "en"
LOCALE = Path(__file__).with_name("locale")
COMPILED = "messages.mo"

_code = ENGLISH
_translations = NullTranslations()


def languages() -> list[str]:
    """The codes of the course's languages: English, and each that has a compiled catalog."""
    return [ENGLISH, *sorted(path.parent.name for path in LOCALE.glob(f"*/{COMPILED}"))]


def language() -> str:
    """The code of the language that is being spoken."""
    return _code


def opening() -> str:
    """The lines that make a notebook speak the current language, however it is opened."""
    lines = f'from helpers import set_language\n\nset_language("{_code}")\n\n'
    return "" if _code == ENGLISH else lines


def language_of(code: str) -> str:
    """The language that a notebook with this code speaks.

    >>> language_of("import numpy as np")
    'en'
    """
    return next((each for each in languages() if f'set_language("{each}")' in code), ENGLISH)


def set_language(code: str) -> None:
    """Show all later figures, exercises, tables and errors in this language: "en" or "zh".

    >>> set_language("en")
    """
    global _code, _translations
    if code not in languages():
        message = tr(
            "The course has no language called {code!r}. It has {codes}.",
            code=code,
            codes=", ".join(map(repr, languages())),
        )
        raise ValueError(message)
    if code == ENGLISH:
        _code, _translations = code, NullTranslations()
    else:
        with (LOCALE / code / COMPILED).open("rb") as file:
            _code, _translations = code, GNUTranslations(file)


def tr(message: str, /, **values: object) -> str:
    """Translate `message` and fill in its placeholders. With no values, braces stay as they are.

    >>> tr("The slope is {a:.2f}.", a=1 / 3)
    'The slope is 0.33.'
    """
    # gettext keeps a catalog's header under the empty message.
    text = message and _translations.gettext(message)
    return text.format(**values) if values else text


def ntr(singular: str, plural: str, n: int, /, **values: object) -> str:
    """Translate the form of a message that suits the count `n`, which fills the placeholder ``n``.

    >>> ntr("{n:,} row is empty.", "{n:,} rows are empty.", 1200)
    '1,200 rows are empty.'
    """
    return _translations.ngettext(singular, plural, int(n)).format(n=n, **values)


def translatable(message: str) -> str:
    """Mark a constant for extraction. Whatever shows it passes it through `tr`."""
    return message


def sentences(*parts: str) -> str:
    """Join translated sentences, leaving out the empty ones.

    >>> sentences("One.", "", "Two.")
    'One. Two.'
    """
    first, *rest = [part for part in parts if part] or [""]
    for part in rest:
        first = tr("{sentence} {next_sentence}", sentence=first, next_sentence=part)
    return first


@contextmanager
def speaking(which: str | NullTranslations) -> Iterator[None]:
    """Within this block, speak the language with this code, or look messages up in this catalog."""
    global _code, _translations
    before = _code, _translations
    if isinstance(which, NullTranslations):
        _translations = which
    elif which != _code:
        set_language(which)
    try:
        yield
    finally:
        _code, _translations = before
