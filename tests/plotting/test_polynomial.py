import re

import numpy as np
import pytest

from helpers import stretched_curve, wavy_line
from helpers.plotting import polynomial
from tests.plotting.checks import check_figure


def test_the_sum_of_columns_states_numpys_rss():
    x, y = stretched_curve()
    sentence = polynomial.sum_of_columns().frame(w0=-1, w1=4, w2=2, w3=-2, reveal=True).sentence
    assert f"give RSS = {np.sum((y - np.polyval([-2, 2, 4, -1], x)) ** 2):.1f}." in sentence
    assert f"with RSS = {np.polyfit(x, y, 3, full=True)[1][0]:.1f}." in sentence


def test_the_degree_slider_states_numpys_rss():
    ninth, eighth = (np.polyfit(*stretched_curve(), d, full=True)[1][0] for d in (9, 8))
    sentence = polynomial.degree_slider().frame(degree=9).sentence
    assert f"RSS = {ninth:.2f}, against {eighth:.2f}" in sentence


@pytest.mark.parametrize(
    ("x", "y"),
    [([0, 1], [1, 3]), (np.linspace(1950, 2020, 5000), 1e-6 * np.sin(np.arange(5000) / 900))],
)
def test_the_degree_slider_takes_other_data(x, y):
    check_figure(polynomial.degree_slider(x, y, x_name="年", y_name="price ($)"))


def test_the_degree_slider_ends_where_bunched_x_can_go_no_higher():
    live = polynomial.degree_slider(np.r_[np.linspace(0, 1, 50), 1e4], np.cos(np.arange(51)))
    assert 1 < live.controls["degree"].values[-1] < 20
    check_figure(live)


@pytest.mark.parametrize("degree", [0, 2, 9])
def test_the_magnified_residuals_read_true_against_their_moving_scale(degree):
    x, y = stretched_curve()
    live = polynomial.degree_slider()
    live.frame(degree=degree)
    _, whole, misses, _ = live.scene.figure.axes
    heights, scale = misses.lines[-1].get_ydata()[1::3], float(misses.texts[1].get_text())
    residuals = y - np.polyval(np.polyfit(x, y, degree), x)
    assert heights * scale == pytest.approx(residuals)
    assert 0.9 < abs(heights).max() <= 1
    assert whole.lines[0].get_ydata()[degree] == pytest.approx(residuals @ residuals)


def test_the_degree_slider_names_what_is_wrong_with_the_data():
    with pytest.raises(ValueError, match="both x and y"):
        polynomial.degree_slider([1, 2, 3])
    with pytest.raises(ValueError, match="x is constant"):
        polynomial.degree_slider([2, 2, 2], [1, 2, 3])
    with pytest.raises(ValueError, match="whole number, 0 or more"):
        polynomial.degree_slider(degree=-1)


def test_the_wave_is_scored_on_every_point():
    x, y = wavy_line()
    left_over = y - np.polyval(np.polyfit(x, y, 1), x) - 2 * np.sin(2 * x)
    assert (
        f"leaves {np.mean(left_over**2):.2f}."
        in polynomial.hidden_wave().frame(coefficient=2).sentence
    )


def test_the_ridge_belongs_to_the_points_that_are_drawn():
    live = polynomial.likelihood_ridge()
    sentence = live.frame(correlation=0.9, w1=2, w2=0.5).sentence
    X = live.scene.figure.axes[0].lines[0].get_xydata()
    reach = 1.96 * np.sqrt(np.linalg.inv(X.T @ X)[0, 0])
    assert f"{1 - reach:.2f} to {1 + reach:.2f}" in sentence
    drop = float(re.search(r"ℓ is (\S+) below", sentence)[1])
    assert drop == pytest.approx(np.sum((X @ [1, -0.5]) ** 2) / 2, abs=0.006)
    assert "ℓ is 0.00 below" in live.frame(correlation=1, w1=3, w2=-1).sentence


def test_only_the_normal_equations_are_ruined_by_years():
    live = polynomial.normal_equations_against_qr()
    for shift in 300, 2000:
        assert "a wrong cubic, and QR draws the right" in live.frame(shift=shift).sentence
    for safe in {"shift": 30}, {"shift": 2000, "centre": True}:
        assert "the right cubic, and QR draws the right" in live.frame(**safe).sentence
    normal, qr = (line.get_ydata() for line in live.scene.figure.axes[1].lines[:2])
    assert min(*normal, *qr) >= 10, "centring keeps the digits at every shift"
