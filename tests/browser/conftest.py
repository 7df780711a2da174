import os
import shutil

import pytest

from helpers.course.files import chapters
from tests.browser.lab import Lab, Notebook, chromium, find_chromium


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        complain = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        complain("Browser tests need Chromium on PATH, or its path in CHROMIUM.")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def lab(browser, tmp_path_factory):
    root = tmp_path_factory.mktemp("lab")
    for path in chapters():
        shutil.copy(path, root)
    with Lab(root) as lab:
        yield lab


@pytest.fixture(scope="package")
def open_notebook(browser, lab):
    return lambda name, **options: Notebook(browser, lab.url(name), **options)
