import os
import shutil
import sys

import pytest

from helpers.course.files import chapters
from tests.browser import webdriver
from tests.browser.lab import Lab, Notebook, chromium, find_chromium


def require(found, message):
    if not found:
        complain = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        complain(message)


@pytest.fixture(scope="package")
def browser():
    require(find_chromium(), "Browser tests need Chromium on PATH, or its path in CHROMIUM.")
    with chromium() as browser:
        yield browser


@pytest.fixture(params=["Firefox", "WebKitGTK"])
def other_browser(request):
    if sys.platform != "linux":
        pytest.skip(f"{request.param} is tested on Linux.")
    if request.param == "Firefox":
        require(webdriver.find_firefox(), "This test needs firefox-esr or firefox on PATH.")
        start = webdriver.firefox
    else:
        require(webdriver.find_webkit(), "This test needs WebKitWebDriver and Xvfb on PATH.")
        start = webdriver.webkit
    with start() as window:
        yield window


@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    root = tmp_path_factory.mktemp("lab")
    for path in chapters():
        shutil.copy(path, root)
    with Lab(root) as lab:
        yield lab


@pytest.fixture(scope="package")
def open_notebook(browser, lab):
    return lambda name, **options: Notebook(browser, lab.url(name), **options)
