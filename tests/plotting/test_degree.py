import numpy as np
import pytest
from numpy.polynomial import Polynomial

from helpers import cross_validate, load_dataset
from helpers.plotting import degree
from tests.plotting.checks import check_figure

NEW_X = np.linspace(-1, 1, 40001)[1::2]  # midpoints, where the figures use Gauss–Legendre nodes


def truth(x):
    return np.sin(3 * x + 1)


def errors_of(curve, x, y):
    training, test = np.mean((y - curve(x)) ** 2), np.mean((curve(NEW_X) - truth(NEW_X)) ** 2)
    return f"a training error of {training:.3f} and a test error of {0.09 + test:.3f}"


def test_two_errors_are_those_of_numpys_fit():
    x, y = degree.sine_sample(30, 7)
    sentence = degree.two_errors().frame(degree=12, n=30, sample=7).sentence
    assert errors_of(Polynomial.fit(x, y, 12), x, y) in sentence


def test_ridge_errors_are_those_of_the_penalised_normal_equations():
    x, y = degree.sine_sample()
    X = np.vander(x, 16, increasing=True)
    w = np.linalg.solve(X.T @ X + 0.01 * np.diag([0] + [1] * 15), X.T @ y)
    sentence = degree.ridge_penalty().frame(log_penalty=-2).sentence
    assert errors_of(Polynomial(w), x, y) in sentence
    assert f"the largest coefficient is about {np.abs(w[1:]).max():.1f}." in sentence


def test_bias_and_variance_match_a_simulation():
    x, at = np.linspace(-1, 1, 20), NEW_X[50::100]
    samples = truth(x)[:, None] + np.random.default_rng(0).normal(0, 0.3, (20, 20000))
    curves = np.vander(at, 4) @ np.polyfit(x, samples, 3)
    bias2, variance = np.mean((curves.mean(axis=1) - truth(at)) ** 2), curves.var(axis=1).mean()
    sentence = degree.many_samples().frame(degree=3).sentence
    assert f"squared bias {bias2:.3f} and variance {variance:.3f}" in sentence


def test_unequal_folds_add_up_to_cross_validates_error():
    x, y = degree.sine_sample(13)
    sentence = degree.one_fold_at_a_time(x, y).frame(degree=3, shuffle=4).sentence
    assert f"the error is {cross_validate(x, y, 3, 5, 4).errors[0]:#.3g}." in sentence


def test_the_folds_choose_cross_validates_degree():
    cars, live = load_dataset("cars"), degree.one_fold_at_a_time()
    for shuffle in 0, 1, 4:
        best = cross_validate(cars.speed, cars.distance, range(7), 5, shuffle).best_degree
        assert f"together they choose {best}." in live.frame(shuffle=shuffle).sentence


def test_rounding_does_not_choose_among_perfect_fits():
    x = np.arange(12)
    assert "together they choose 1." in degree.one_fold_at_a_time(x, 2 * x + 1).sentence


def test_extrapolation_is_numpys():
    cars = load_dataset("cars")
    far = Polynomial.fit(cars.speed, cars.distance, 4)(60)
    sentence = degree.beyond_the_data().frame(at=60, degree=4).sentence
    assert f"At 60, outside the data, degree 4 predicts {far:,.0f}." in sentence


@pytest.mark.parametrize("figure", [degree.one_fold_at_a_time, degree.beyond_the_data])
@pytest.mark.parametrize("n", [6, 2000])
def test_figures_take_other_data(figure, n):
    x, y = degree.sine_sample(n)
    check_figure(figure(2000 + 20 * x, -1e-4 * y, x_name="year", y_name="cost ($)"))


@pytest.mark.parametrize("figure", [degree.one_fold_at_a_time, degree.beyond_the_data])
def test_too_few_different_x_are_refused(figure):
    with pytest.raises(ValueError, match="different values of x"):
        figure([1, 1, 1, 1, 1, 2], [1, 2, 3, 4, 5, 6])
