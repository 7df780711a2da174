"""No edition falls behind. If one of these fails, run `likelihood-lab translate LANGUAGE`."""

import re
from gettext import GNUTranslations
from io import BytesIO

import pytest

from helpers.course.contents import contents
from helpers.course.execute import read_notebook
from helpers.course.files import chapters, edition
from helpers.editions.catalogs import as_mo, english, key_of, read_catalogs
from helpers.editions.faults import report, same_code
from helpers.editions.writing import translated, translated_guide, without_outputs
from helpers.language import COMPILED, ENGLISH, LOCALE, languages, opening, speaking

every_chapter = pytest.mark.parametrize("key", contents(ENGLISH))


@pytest.fixture(scope="module", params=languages()[1:])
def code(request):
    return request.param


@pytest.fixture(scope="module")
def catalogs(code):
    return read_catalogs(code)


def both(key, code):
    """The pairs of a chapter's cells, in English and as translated."""
    pair = (read_notebook(contents(each)[key].path).cells for each in (ENGLISH, code))
    return list(zip(*pair, strict=True))


def test_chinese_is_among_the_editions():
    assert languages()[0] == ENGLISH and "zh" in languages()


def test_the_catalogs_hold_all_of_todays_english_and_nothing_else(catalogs):
    held = {name: [key_of(message) for message in each] for name, each in catalogs.items()}
    assert held == english()


def test_no_translation_is_missing_stale_or_faulty(catalogs):
    assert not (lines := report(catalogs)), "\n".join(lines)


def test_the_compiled_catalog_is_current(code, catalogs):
    stored, fresh = (LOCALE / code / COMPILED).read_bytes(), as_mo(code, catalogs)
    stored, fresh = (GNUTranslations(BytesIO(each))._catalog | {"": ""} for each in (stored, fresh))
    assert stored == fresh


def test_the_guide_is_current(code, catalogs):
    path, text = translated_guide(code, catalogs)
    assert path.read_text(encoding="utf-8") == text


def test_the_editions_have_the_same_chapters_and_exercises(code):
    assert [path.name for path in chapters(edition(code))] == [path.name for path in chapters()]
    for key, chapter in contents(code).items():
        ours = contents(ENGLISH)[key]
        assert list(chapter.exercise_titles) == list(ours.exercise_titles)
        assert bool(chapter.question) == bool(ours.question)


@every_chapter
def test_the_notebook_is_current(key, code, catalogs):
    fresh = translated(contents(ENGLISH)[key], code, catalogs)
    assert without_outputs(read_notebook(contents(code)[key].path)) == without_outputs(fresh)


@every_chapter
def test_the_code_has_the_same_syntax_tree(key, code):
    pairs = [(one.source, other.source) for one, other in both(key, code) if "outputs" in one]
    with speaking(code):
        pairs[0] = opening() + pairs[0][0], pairs[0][1]
    assert all(same_code(*pair) for pair in pairs)


@every_chapter
def test_the_cells_print_the_same_numbers(key, code):
    """A string that the code depends on may have been translated by mistake."""

    def numbers(cell):
        texts = [
            each.get("text") or each.get("data", {}).get("text/plain") for each in cell.outputs
        ]
        # A whole number may be a word in one language.
        return set(re.findall(r"\d+\.\d+|\d{3,}", " ".join(filter(None, texts))))

    for one, other in both(key, code):
        if "outputs" in one:
            assert numbers(one) == numbers(other), one.source
