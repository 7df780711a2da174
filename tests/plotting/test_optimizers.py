import numpy as np
import pytest
import sympy as sp
from scipy import optimize

from helpers import fit_curve, load_dataset, maximize_likelihood, wavy_line
from helpers.plotting import optimizers
from helpers.plotting.optimizers.enzyme import enzymes

TABLE = load_dataset("puromycin")
TREATED = (TABLE.state == "treated").to_numpy()
V, K = sp.symbols("V K")
RSS = sum(
    (y / 100 - V * 10 * x / (K + 10 * x)) ** 2
    for x, y in zip(TABLE.concentration[TREATED], TABLE.rate[TREATED], strict=True)
)
BEST = np.array([2.126837, 0.641213])  # the least-squares (V, K), in the chapter's units


@pytest.fixture(scope="module")
def race():
    return optimizers.four_paths()


def test_by_hand_states_the_rss_and_the_way_down():
    live = optimizers.by_hand()
    expected = f"RSS = {RSS.subs({V: 1.5, K: 1.5}):.2f}. To go downhill, raise V and lower K."
    assert live.frame(V=1.5, K=1.5).sentence.endswith(expected)
    assert "within 2%" in live.frame(V=2.12, K=0.64).sentence


@pytest.mark.parametrize("level", [0.15, 8])
def test_a_contour_lies_at_its_level(level):
    assert sp.lambdify([V, K], RSS)(*enzymes()[0].contour(level).T) == pytest.approx(level)


def test_descent_stops_settling_just_past_two_over_the_curvature():
    live = optimizers.learning_rate()
    assert "Every step went downhill" in live.frame(rate=0.11).sentence
    assert "overshoot" in live.frame(rate=0.12).sentence


def test_newtons_first_step_is_sympys(race):
    at = {V: 2.8, K: 0.4}
    gradient = np.array([RSS.diff(p).subs(at) for p in (V, K)], dtype=float)
    hessian = np.array(sp.hessian(RSS, [V, K]).subs(at), dtype=float)
    miss = np.linalg.norm([2.8, 0.4] - np.linalg.solve(hessian, gradient) - BEST)
    assert f", Newton {miss:#.2g}," in race.frame(step=1).sentence


def test_newton_wins_from_one_start_and_runs_away_from_another(race):
    assert ", Newton under 10⁻⁸" in race.frame(step=8).sentence
    assert ", Newton over 100," in (awkward := race.frame(step=12, V=1.5, K=1.5).sentence)
    assert "BFGS under 10⁻⁸" in awkward


def test_the_climb_ends_on_the_peak_that_a_full_fit_finds():
    live, (x, y) = optimizers.wrong_peak(), wavy_line()
    lesser, highest = (
        fit_curve(lambda x, a, b, c, w: a * x + b + c * np.sin(w * x), x, y, [0.5, 3.5, 1, start])
        for start in (1.9, 2)
    )
    drop = highest.loglik - lesser.loglik
    expected = f"q = {lesser.coef[3]:.3f}, a lesser peak, where ℓ is {drop:.0f} below"
    assert expected in live.frame(start=1.9).sentence
    found = ["which is the" in live.frame(start=s).sentence for s in (1.93, 1.94, 2.06, 2.07)]
    assert found == [False, True, True, False]


def test_the_gap_follows_the_profile_likelihood():
    x, y = TABLE.concentration.to_numpy(), TABLE.rate.to_numpy()

    def residuals(gap, top, K0, K1):
        return y - (top + gap * TREATED) * x / (np.where(TREATED, K1, K0) + x)

    fit = maximize_likelihood(
        lambda w: -len(y) / 2 * np.log(np.sum(residuals(*w) ** 2)), [40, 160, 0.1, 0.1]
    )
    no_gap = optimize.least_squares(lambda w: residuals(0, *w), [190, 0.1, 0.1])
    drop = fit.loglik + len(y) / 2 * np.log(2 * no_gap.cost)
    low, high = fit.interval()[0]
    live = optimizers.top_rate_gap()
    assert f"ℓ {drop:.1f} below" in live.sentence
    assert f"outside the 95% interval, {low:.0f} to {high:.0f}." in live.sentence
    assert "inside" in live.frame(gap=34).sentence
