"""Finds every figure of the course by itself, and checks it with its default data."""

import inspect
import pkgutil
from importlib import import_module

import pytest

import helpers.plotting
from helpers import LiveFigure
from helpers.book.grid import Grid
from helpers.book.narrow import narrowed
from helpers.language import ENGLISH, languages, speaking
from tests.plotting.checks import built, check_figure, clashes, labels_of, words_of
from tests.pseudo import english_in

PHONE, WIDE = 358, 608  # pixels: 390 without its margins, and the least for the wide layout


def course_figures():
    for found in pkgutil.walk_packages(helpers.plotting.__path__, "helpers.plotting."):
        for name, function in inspect.getmembers(import_module(found.name), inspect.isfunction):
            returns = inspect.signature(function, eval_str=True).return_annotation
            if function.__module__ == found.name and returns is LiveFigure and name[0] != "_":
                yield pytest.param(function, id=f"{found.name.split('.')[-1]}.{name}")


@pytest.fixture(params=languages())
def code(request):
    with speaking(request.param):
        yield request.param


@pytest.mark.parametrize("make", list(course_figures()))
def test_figure_at_its_ends_and_corners_and_on_a_phone(make, code):
    check_figure(live := built(make) if code == ENGLISH else make())

    samples = Grid(live).samples()
    with narrowed(live.scene, samples) as scene:
        assert not list(clashes(scene, samples))
        smallest = min(text.get_size() for text in labels_of(scene.figure) if text.get_text())
        assert smallest * PHONE / scene.size[0] >= 10
    assert smallest * WIDE / live.scene.size[0] >= 10


@pytest.mark.parametrize("make", list(course_figures()))
def test_every_word_of_a_figure_is_translated(make, pseudo_language):
    assert not english_in(" ".join(words_of(make())))
