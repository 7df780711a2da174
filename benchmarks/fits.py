"""Each fit beside its usual peer, on small and large data: `python benchmarks/fits.py`.

Both sides of a row compute the same quantities, and the row is printed only if their answers
agree. Times are the least processor time of repeated runs; memory is the peak that tracemalloc
sees. Words on the command line choose rows by name, as in `python benchmarks/fits.py ridge`.
"""

import contextlib
import sys
import time
import timeit
import tracemalloc
import warnings

import numpy as np
import statsmodels.api as sm
from iminuit import Minuit
from scipy import optimize, special
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_score
from statsmodels.base.model import GenericLikelihoodModel
from statsmodels.miscmodels.tmodel import TLinearModel
from threadpoolctl import threadpool_limits

import helpers


def cubic(n):
    x, noise = np.linspace(-1, 1, n), np.random.default_rng(0).normal(size=n)
    return x, 1 + 2 * x - 3 * x**3 + noise


def powers(x, degree):
    return np.vander(x, degree + 1, increasing=True)


def our_summary(fit):
    return np.r_[fit.coef, fit.stderr, fit.loglik]


def their_summary(fit):
    return np.r_[fit.params, fit.bse, fit.llf]


def polynomial(n):
    x, y = cubic(n)
    return (
        lambda: our_summary(helpers.fit_polynomial(x, y, 3)),
        lambda: their_summary(sm.OLS(y, powers(x, 3)).fit()),
    )


def weighted(n):
    x, y = cubic(n)
    w = 2 + x
    return (
        lambda: our_summary(helpers.fit_polynomial(x, y, 3, weights=w)),
        lambda: their_summary(sm.WLS(y, powers(x, 3), weights=w).fit()),
    )


def linear(n):
    X, y = np.random.default_rng(1).normal(size=(n, 5)), cubic(n)[1]
    return (
        lambda: our_summary(helpers.fit_linear(X, y)),
        lambda: their_summary(sm.OLS(y, sm.add_constant(X)).fit()),
    )


def ridge(n):
    x, y = cubic(n)
    return (
        lambda: helpers.fit_ridge(x, y, 9, 0.1).coef[1:],
        lambda: Ridge(alpha=0.1).fit(powers(x, 9)[:, 1:], y).coef_,
    )


def validation(n, folds=None):
    x, y = cubic(n)
    degrees = range(1, 10)
    fold = helpers.cross_validate(x, y, degrees, folds).fold
    options = {
        "cv": PredefinedSplit(fold) if folds else LeaveOneOut(),
        "scoring": "neg_mean_squared_error",
    }
    return (
        lambda: helpers.cross_validate(x, y, degrees, folds).errors,
        lambda: [
            -cross_val_score(LinearRegression(), powers(x, d)[:, 1:], y, **options).mean()
            for d in degrees
        ],
    )


def curve(n, lmfit=False):
    def decay(t, amount, rate):
        return amount * np.exp(-rate * t)

    t = np.linspace(0, 4, n)
    y = decay(t, 5, 0.7) + np.random.default_rng(0).normal(0, 0.1, n)

    def peer():
        coef, covariance = optimize.curve_fit(decay, t, y, [1, 1])
        return np.r_[coef, np.sqrt(covariance.diagonal())]

    def by_lmfit():
        from lmfit import Model

        fitted = Model(decay).fit(y, t=t, amount=1, rate=1).params.values()
        return [p.value for p in fitted] + [p.stderr for p in fitted]

    return lambda: our_summary(helpers.fit_curve(decay, t, y, [1, 1]))[
        :-1
    ], by_lmfit if lmfit else peer


def errors_in_x(n):
    def decay(t, amount=1.0, rate=1.0):
        return amount * np.exp(-rate * t)

    rng, true_t = np.random.default_rng(0), np.linspace(0, 4, n)
    t, y = rng.normal(true_t, 0.02), rng.normal(decay(true_t, 5, 0.7), 0.1)

    def peer():
        from kafe2 import XYFit

        fit = XYFit([t, y], decay)
        fit.add_error("x", 0.02)
        fit.add_error("y", 0.1)
        fit.do_fit()
        return np.r_[fit.parameter_values, fit.parameter_errors]

    def ours():
        fit = helpers.fit_curve(decay, t, y, [1, 1], sigma=0.1, sigma_x=0.02)
        return np.r_[fit.coef, fit.stderr]

    return ours, peer


def logistic(n, columns=3):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, columns))
    y = (rng.random(n) < special.expit(X[:, :3] @ [1, -1, 0.5])).astype(float)
    return (
        lambda: our_summary(helpers.fit_logistic(X, y)),
        lambda: their_summary(sm.Logit(y, sm.add_constant(X)).fit(disp=0)),
    )


def heavy_tails(n):
    x = np.linspace(-1, 1, n)
    return x, 1 + 2 * x + np.random.default_rng(0).standard_t(4, n)


def laplace(n):
    x, y = heavy_tails(n)
    return (
        lambda: helpers.fit_robust(x, y, noise="laplace").coef,
        lambda: sm.QuantReg(y, powers(x, 1)).fit().params,
    )


def student(n):
    x, y = heavy_tails(n)

    def peer():
        fit = TLinearModel(y, powers(x, 1), fix_df=4).fit(method="bfgs", disp=0)
        return np.r_[fit.params[:2], fit.llf]

    return lambda: our_summary(helpers.fit_robust(x, y, noise="t"))[[0, 1, -1]], peer


def gamma_terms(n):
    y = np.random.default_rng(0).gamma(3, 2, n)
    log_y = np.log(y)

    def terms(params):
        shape, scale = params
        return (shape - 1) * log_y - y / scale - shape * np.log(scale) - special.gammaln(shape)

    return y, terms


def own_likelihood(n):
    y, terms = gamma_terms(n)

    class Gamma(GenericLikelihoodModel):
        def loglikeobs(self, params):
            return terms(params)

    return (
        lambda: our_summary(helpers.maximize_likelihood(lambda p: terms(p).sum(), [1, 1])),
        lambda: their_summary(Gamma(y).fit([1, 1], disp=0)),
    )


def profile_intervals(n):
    terms = gamma_terms(n)[1]

    def peer():
        search = Minuit(lambda p: -terms(p).sum(), [1, 1])
        search.errordef = Minuit.LIKELIHOOD
        errors = search.migrad().hesse().minos(cl=0.95).merrors.values()
        return [[e.min + e.lower, e.min + e.upper] for e in errors]

    return lambda: helpers.maximize_likelihood(lambda p: terms(p).sum(), [1, 1]).interval(), peer


# Name, peer, the function that sets both up, numbers of rows, and how closely they must agree.
# Peers that iterate stop sooner than ours do, so they agree less closely. kafe2 also
# linearises the curve about each measured x.
CASES = [
    ("fit_polynomial, cubic", "statsmodels OLS", polynomial, [100, 10**4, 10**6], 1e-8),
    ("fit_polynomial, weights", "statsmodels WLS", weighted, [100, 10**6], 1e-8),
    ("fit_linear, 5 columns", "statsmodels OLS", linear, [100, 10**6], 1e-8),
    ("fit_ridge, degree 9", "scikit-learn Ridge", ridge, [100, 10**6], 1e-5),
    ("cross_validate, leave-one-out", "cross_val_score", validation, [100], 1e-8),
    ("cross_validate, 10-fold", "cross_val_score", lambda n: validation(n, 10), [100, 10**5], 1e-8),
    ("fit_curve", "SciPy curve_fit", curve, [100, 10**5], 1e-4),
    ("fit_curve", "lmfit", lambda n: curve(n, lmfit=True), [40, 20_000], 1e-4),
    ("fit_curve, errors in x", "kafe2", errors_in_x, [40, 400], 2e-2),
    ("fit_logistic, 3 columns", "statsmodels Logit", logistic, [100, 10**5], 1e-6),
    (
        "fit_logistic, 10 columns",
        "statsmodels Logit",
        lambda n: logistic(n, 10),
        [100, 10**5],
        1e-6,
    ),
    ("fit_robust, Laplace", "statsmodels QuantReg", laplace, [100, 10**5], 1e-2),
    ("fit_robust, Student t", "statsmodels TLinearModel", student, [100, 10**5], 1e-3),
    ("maximize_likelihood", "GenericLikelihoodModel", own_likelihood, [100, 10**5], 1e-3),
    ("maximize_likelihood, intervals", "iminuit", profile_intervals, [40, 20_000], 1e-2),
]


def measure(call):
    """The answer, the seconds that a call takes, and its peak memory in bytes."""
    answer = call()
    timer = timeit.Timer(call, timer=time.process_time)
    once = max(timer.timeit(1), 1e-4)
    calls = max(1, int(0.05 / once))
    seconds = min(timer.repeat(5, calls)) / calls if once < 1 else once
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return answer, seconds, peak


def main(words):
    print("| Fit | Peer | Rows | Ours, ms | Peer, ms | Times as fast | Peak MB, ours / peer |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name, peer, set_up, sizes, tolerance in CASES:
        if words and not any(word in name for word in words):
            continue
        for n in sizes:
            # TLinearModel prints as it goes, which would break the table.
            with contextlib.redirect_stdout(None), warnings.catch_warnings(action="ignore"):
                answers, (ours, theirs), peaks = zip(*map(measure, set_up(n)), strict=True)
            np.testing.assert_allclose(*answers, rtol=tolerance, err_msg=name)
            print(
                f"| {name} | {peer} | {n:,} | {1e3 * ours:.2f} | {1e3 * theirs:.2f} | "
                f"{theirs / ours:.1f} | {peaks[0] / 1e6:.2f} / {peaks[1] / 1e6:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    # One thread, so that processor time is the time that a student waits.
    with threadpool_limits(1):
        main(sys.argv[1:])
