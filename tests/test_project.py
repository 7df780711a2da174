"""The manual agrees with the project that it describes."""

import re
from pathlib import Path

import pytest

import helpers
from helpers.course.lists import stale_lists
from helpers.datasets.bundled import dataset_names

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", read(page), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_public_name_loads_and_is_in_the_reference():
    for name in helpers.__all__:
        assert callable(getattr(helpers, name))
        assert re.search(rf"`{name}\b", read("docs/reference.md")), name


@pytest.mark.parametrize("page", ["README.md", "README.zh.md", "notebooks/00_start_here.ipynb"])
def test_the_lists_of_chapters_are_whole_and_current(page):
    assert ROOT / page not in stale_lists(), "Run `likelihood-lab refresh`."
    for chapter in sorted(ROOT.glob("notebooks/*.ipynb"))[1:]:
        assert chapter.name in read(page)


def test_every_data_set_is_described():
    for name in dataset_names():
        assert f"| `{name}` | {len(helpers.load_dataset(name))} |" in read("docs/data.md")
