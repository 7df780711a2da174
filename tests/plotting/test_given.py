import pytest

from helpers.plotting import coin, degree, logistic, noise, polynomial, regression

X, Y = [1, 2, 3, 4, 5, 6, 7], [0, 0, 1, 0, 1, 0, 1]
HUGE = [1e200 * x for x in X]
PAIRED = [
    regression.line_sliders,
    polynomial.degree_slider,
    degree.one_fold_at_a_time,
    degree.beyond_the_data,
    logistic.curve_sliders,
]


@pytest.mark.parametrize("figure", PAIRED)
def test_figures_of_x_and_y_take_them_alike(figure):
    axes = figure(X, Y, x_name=2020, y_name="cured").scene.figure.axes
    assert "2020" in [ax.get_xlabel() for ax in axes]
    assert axes[0].get_ylabel() == "cured"
    with pytest.raises(ValueError, match="both x and y"):
        figure(X)
    with pytest.raises(ValueError, match="y_name labels an axis"):
        figure(X, Y, y_name=Y)


@pytest.mark.parametrize(
    ("figure", "given", "cause"),
    [
        (coin.p_slider, {"fair": "half"}, "fair must hold numbers"),
        (coin.p_slider, {"fair": 50}, "from 0 to 1"),
        (polynomial.degree_slider, {"degree": [1, 2]}, "degree must be a single number"),
        (noise.tug_of_war, {"sample": X, "name": Y}, "name labels an axis"),
        (noise.tug_of_war, {"sample": HUGE}, "too large"),
        (logistic.curve_sliders, {"x": HUGE, "y": Y}, "too large"),
        (logistic.curve_sliders, {"x": [1 / x for x in HUGE], "y": Y}, "too small"),
    ],
)
def test_a_wrong_argument_is_named(figure, given, cause):
    with pytest.raises(ValueError, match=cause):
        figure(**given)
