"""Exercises for chapter 9: other noise, other losses."""

import math
from itertools import combinations
from typing import Any

import numpy as np

import helpers
from helpers.exercises import Array, Expression, Function, MultipleChoice, Number, lazy

sp, stats = lazy("sympy"), lazy("scipy.stats")

READINGS = np.array([9, 2, 31, 3, 5])
THREE = np.array([0, 1, 8])


def _highest(loglik: Any, low: float, high: float) -> float:
    """Where a function is highest on a fine grid, even with corners or several maxima."""
    grid = np.linspace(low, high, 40_001)
    return float(grid[loglik(grid).argmax()])


def _scale_root(D: Any, n: Any) -> Any:
    s = sp.Symbol("s")
    return sp.solve(sp.diff(-n * sp.log(2 * s) - D / s, s), s)[0]


def _laplace(residuals: Any, s: float) -> float:
    return -len(residuals) * math.log(2 * s) - np.abs(residuals).sum() / s


def _speeds() -> Any:
    return helpers.load_dataset("michelson").speed.to_numpy(float)


def _aic_gap() -> float:
    laplace = helpers.fit_robust(np.ones(100), _speeds(), intercept=False)
    return laplace.aic - helpers.fit_normal(_speeds()).aic


def _aic_gap_by_scipy() -> float:
    laplace, normal = (
        law.nnlf(law.fit(_speeds()), _speeds()) for law in (stats.laplace, stats.norm)
    )
    return 2 * (laplace - normal)


def _with_outlier(height: float) -> tuple[Any, Any]:
    return np.arange(7.0), np.array([0.3, 0.9, 2.4, 2.8, height, 5.2, 5.7])


def _laplace_slope(height: float) -> float:
    return round(helpers.fit_robust(*_with_outlier(height)).coef[1], 9)


def _best_pair(height: float) -> tuple[int, int]:
    """The two points that the Laplace line passes through, by trying every pair."""
    x, y = _with_outlier(height)

    def loss(pair: tuple[int, int]) -> float:
        return np.abs(y - np.polyval(np.polyfit(x[list(pair)], y[list(pair)], 1), x)).sum()

    return min(combinations(range(len(x)), 2), key=loss)


pull = Number(
    answer=lambda: (4 + 1) * 10 / (4 * 2**2 + 10**2),
    second_route=lambda: -np.diff(stats.t.logpdf([10 - 1e-5, 10 + 1e-5], 4, scale=2))[0] / 2e-5,
    mistakes=[
        (-50 / 116, "That is the slope of the log-density. The loss is its negative."),
        (50 / 108, "That has νs in the denominator. What power of s has the same units as r²?"),
        (50 / 104, "That is the pull when the scale is 1. Where does s come in?"),
        (40 / 116, "That has ν in the numerator. Look again at the exponent of the density."),
        (25 / 116, "A factor of 2 is missing. What is the derivative of the r² inside the log?"),
        (10 / 4, "That is the pull for normal noise, r/σ². What is the formula for t noise?"),
        (1 / 2, "That is the pull for Laplace noise, 1/s. What is the formula for t noise?"),
        (
            2.5 * math.log(1 + 100 / 16),
            "That is the loss, without its constant. The pull is the derivative of the loss.",
        ),
    ],
    hints=[
        r"The last line of the $t$ derivation gives $\rho'(r)$. Put in the three numbers.",
        r"The denominator is $\nu s^2 + r^2$, and here $\nu s^2 = 16$.",
    ],
    solution=r"""
        $$\rho'(10) = \frac{(\nu + 1)\,r}{\nu s^2 + r^2} = \frac{50}{116} \approx 0.431.$$

        A point at $r = 4$ has the pull $20/32 = 0.625$. So the more distant point pulls less.
        With normal noise and $\sigma = 2$, it would pull more: 2.5 against 1.
        """,
)

scale = Expression(
    symbols={"D": {"positive": True}, "n": {"positive": True, "integer": True}},
    answer=_scale_root,
    second_route=lambda D, n: 1 / (n / D),  # One over the MLE of an exponential's rate.
    mistakes=[
        (
            lambda D, n: D / (2 * n),
            "There is an extra 2. Write log(2s) as log 2 + log s. What is its derivative?",
        ),
        (
            lambda D, n: 2 * D / n,
            "That takes the derivative of log(2s) to be 1/(2s). What does the chain rule add?",
        ),
        (
            lambda D, n: sp.sqrt(D / n),
            "A square root belongs with a sum of squares. What are the units of D, and of s?",
        ),
        (lambda D, n: n / D, "That is upside down. Should larger residuals give a smaller scale?"),
        (lambda D, n: -D / n, "A scale is positive. What is the sign of the derivative of −D/s?"),
        (
            lambda D, n: D / (n - 1),
            "The n − 1 belongs to the unbiased variance. Is there an n − 1 in the score?",
        ),
    ],
    hints=[
        r"Differentiate by $s$, holding $D$ fixed. The derivative of $1/s$ is $-1/s^2$.",
        r"Set $-n/s + D/s^2$ to zero, and multiply by $s^2$.",
    ],
    solution=r"""
        $$\ell'(s) = -\frac{n}{s} + \frac{D}{s^2} = \frac{D - ns}{s^2}.$$

        This is positive below $D/n$ and negative above it, so $\hat s = D/n$ is the maximum. It is
        the mean absolute residual. For normal noise, $\hat\sigma^2$ is the mean squared residual.
        """,
)

readings = Array(
    answer=lambda: (np.median(READINGS), np.abs(READINGS - np.median(READINGS)).mean()),
    second_route=lambda: (
        _highest(lambda mu: -np.abs(READINGS[:, None] - mu).sum(axis=0), 0, 40),
        _highest(lambda s: stats.laplace.logpdf(READINGS[:, None], 5, s).sum(axis=0), 1, 41),
    ),
    mistakes=[
        ((10, 8.4), "That centre is the mean. What is the MLE of μ for Laplace noise?"),
        ((10, 7), "The scale is right, but that centre is the mean. What minimises D?"),
        ((10, 116**0.5), "Those are the MLEs for normal noise. What is the Laplace loss?"),
        ((31, 21), "That is the middle of the list as written. Sort the readings first."),
        ((5, 8.4), "The centre is right, but those residuals are measured from the mean."),
        (
            (5, 3),
            "The centre is right, but that scale is the median of the absolute residuals. "
            "What did exercise 9.3 give?",
        ),
        (
            (5, 35),
            "The centre is right, but that scale is D, the total. What did exercise 9.3 give?",
        ),
        (
            (5, 35 / 4),
            "The centre is right. The reading with a residual of zero still counts in n.",
        ),
        (
            (5, 141**0.5),
            "The centre is right, but that scale squares the residuals. Does the Laplace loss?",
        ),
    ],
    hints=[
        "Sort the readings. Which has as many above it as below?",
        r"Add up the five distances from $\hat\mu$ to get $D$, and use exercise 9.3.",
    ],
    solution=r"""
        In order, the readings are 2, 3, 5, 9, 31, so $\hat\mu = 5$. Their distances from it are
        3, 2, 0, 4 and 26, so $\hat s = 35/5 = 7$.

        Change 31 to 3,100, and $\hat\mu$ stays at 5, while $\hat s$ grows to over 600. The Laplace
        centre is robust, but its scale is not.
        """,
)

laboratories = Number(
    answer=lambda: np.average([10, 14], weights=[1 / 1**2, 1 / 2**2]),
    second_route=lambda: _highest(
        lambda mu: stats.norm.logpdf(10, mu, 1) + stats.norm.logpdf(14, mu, 2), 10, 14
    ),
    mistakes=[
        (12, "That is the ordinary mean, with equal weights. Are they equally precise?"),
        (
            np.average([10, 14], weights=[1, 1 / 2]),
            "Those weights are 1/σ. Which power of σ divides r² in the normal loss?",
        ),
        (
            np.average([10, 14], weights=[1, 4]),
            "Those weights are σ². Should the less precise laboratory have more weight?",
        ),
        (
            np.average([10, 14], weights=[1, 2]),
            "Those weights are σ. A precise measurement needs a large weight: what is the formula?",
        ),
        (10, "That is the better laboratory alone. The other one also gives information."),
        (10 + 14 / 4, "That is the weighted sum. What must it be divided by to make a mean?"),
    ],
    hints=[
        "Each weight is one over a variance, and a variance is a squared standard deviation.",
        r"Divide $\sum \omega_i y_i$ by $\sum \omega_i$, not by 2.",
    ],
    solution=r"""
        The variances are 1 and 4, so the weights are 1 and $1/4$:

        $$\hat\mu = \frac{10 + 14/4}{1 + 1/4} = 10.8 \text{ mm}.$$

        The standard error is $1/\sqrt{1 + 1/4} = 0.89$ mm. So the weighted mean is more precise
        than either laboratory.
        """,
)

loglik = Function(
    answer=lambda a, b, s, x, y: _laplace(y - a * x - b, s),
    second_route=lambda a, b, s, x, y: stats.laplace.logpdf(y, a * x + b, s).sum(),
    cases=lambda rng: [
        (1.0, 0.0, 2.0, np.array([0.0, 1]), np.array([3.0, 0])),
        (1.4, 0.9, 1.0, np.arange(4.0), np.array([1.0, 3, 2, 6])),
        (2.0, 1.0, 0.3, np.arange(3.0), np.array([1.0, 3, 5])),
        (-0.5, 2.0, 3.0, rng.normal(size=2000), rng.laplace(size=2000)),
    ],
    mistakes=[
        (
            lambda a, b, s, x, y: -np.abs(y - a * x - b).sum() / s,
            "That leaves out the density's factor 1/(2s). Without it, a larger s is always better.",
        ),
        (
            lambda a, b, s, x, y: -math.log(2 * s) - np.abs(y - a * x - b).sum() / s,
            "That counts log(2s) once. How many densities are multiplied together?",
        ),
        (
            lambda a, b, s, x, y: _laplace(y - a * x - b, s) + len(x) * math.log(2),
            "That has 1/s in front of each density. With two sides, what makes the area 1?",
        ),
        (
            lambda a, b, s, x, y: -len(x) * math.log(2 * s) - abs((y - a * x - b).sum()) / s,
            "That adds the residuals before taking the absolute value, so they can cancel.",
        ),
        (
            lambda a, b, s, x, y: -len(x) * math.log(2 * s) - (y - a * x - b).sum() / s,
            "That makes a point below the line raise ℓ. Where are the absolute values?",
        ),
        (
            lambda a, b, s, x, y: _laplace(y - a * x + b, s),
            "The intercept has the wrong sign. Subtract the whole of ax + b from y.",
        ),
        (
            lambda a, b, s, x, y: -_laplace(y - a * x - b, s),
            "That is the total loss, −ℓ. Should larger residuals raise a log-likelihood?",
        ),
    ],
    hints=[
        "Find the residuals first. The log-density of one residual is minus its loss.",
        r"Each residual adds $-\log(2s) - |r_i|/s$. `np.abs` and `np.sum` work on whole arrays.",
    ],
    solution=r"""
        Add up the log-density of each residual:

        ```python
        def laplace_loglik(a, b, s, x, y):
            residuals = y - (a * x + b)
            return np.sum(-np.log(2 * s) - np.abs(residuals) / s)
        ```

        Only $\sum |r_i|$ contains $a$ and $b$. So the best line is the same for every $s$.
        """,
)

witnesses = Number(
    answer=lambda: math.sqrt(3**2 - 1),
    second_route=lambda: _highest(
        lambda mu: stats.cauchy.logpdf(-3, mu) + stats.cauchy.logpdf(3, mu), 0, 4
    ),
    mistakes=[
        (0, "The score is zero there. But is it a maximum? Compare ℓ(0) with ℓ(2)."),
        (3, "At that value the near observation does not pull at all. Does the far one?"),
        (
            -math.sqrt(8),
            "That is an MLE, but there is a second one. The question asks for the larger.",
        ),
        (8, "That is μ². One step remains."),
        (
            math.sqrt(10),
            "That lies beyond both observations, where both pull the same way. Check a sign.",
        ),
    ],
    hints=[
        r"$L$ is proportional to one over $\big(1 + (\mu - 3)^2\big)\big(1 + (\mu + 3)^2\big)$, "
        "so make that product as small as you can.",
        r"The brackets are $(\mu^2 + 10) - 6\mu$ and $(\mu^2 + 10) + 6\mu$. So their product is "
        r"$(\mu^2 + 10)^2 - 36\mu^2$. Its derivative is zero at three places.",
    ],
    solution=r"""
        $L$ is largest where this product is least:

        $$\big(1 + (\mu - 3)^2\big)\big(1 + (\mu + 3)^2\big) = (\mu^2 - 8)^2 + 36.$$

        So there are two equal maxima, at $\mu = \pm\sqrt 8 \approx \pm 2.83$, where the product is
        36. At $\mu = 0$ the score is zero too, but the product is 100: that is a local minimum
        of $L$. Normal noise would give the mean, 0. Cauchy noise says that one observation is an
        outlier, but it cannot say which.
        """,
)

michelson = Number(
    answer=_aic_gap,
    second_route=_aic_gap_by_scipy,
    mistakes=[
        (lambda: -_aic_gap(), "That is the normal AIC minus the Laplace AIC. Swap them."),
        (lambda: _aic_gap() / 2, "That is the difference in ℓ. What does AIC multiply ℓ by?"),
        (
            lambda: -_aic_gap() / 2,
            "That is the Laplace ℓ minus the normal ℓ. How is AIC made from ℓ?",
        ),
        (
            lambda: _aic_gap() - 2,
            "That counts only one parameter for Laplace noise. Its scale is a parameter too.",
        ),
    ],
    hints=[
        "Use `fit_normal` as in part 8, and `fit_robust` as in part 3.",
        "The column of ones must now have 100 rows. Each fit has an `.aic`.",
    ],
    solution=r"""
        ```python
        speeds = load_dataset("michelson").speed
        laplace = fit_robust(np.ones(100), speeds, "laplace", intercept=False)
        laplace.aic - fit_normal(speeds).aic
        ```

        The difference is about 4.11, and lower is better, so normal noise fits better.
        Each model has two parameters, so this is twice the difference in $\ell$. Newcomb's data
        need heavy tails, but Michelson's do not.
        """,
)

race = Number(
    answer=lambda: round(50 * 2 / (1 / (4 * 0.5**2))),
    second_route=lambda: round(
        stats.laplace.var(scale=3) * 4 * 50 * stats.laplace.pdf(0, 0, 3) ** 2
    ),
    mistakes=[
        (25, "That is fewer than 50. With Laplace noise, which estimate is more precise?"),
        (50, "That takes the variance of Laplace noise to be s². What does the question say?"),
        (400, "That uses f(0) = 1/s. Look again at the Laplace density."),
        (200, "That squares the ratio of the variances. A variance is proportional to 1/n."),
    ],
    hints=[
        r"For Laplace noise, $f(0) = 1/(2s)$. Find the variance of the median of 50 observations.",
        r"The mean of $n$ observations has variance $2s^2/n$. Make the two variances equal.",
    ],
    solution=r"""
        Here $f(0) = 1/(2s)$. So the median of 50 observations has variance

        $$\frac{1}{4 \times 50 \times f(0)^2} = \frac{4s^2}{200} = \frac{s^2}{50}.$$

        The mean has variance $2s^2/n$. These are equal when $n = 100$.

        The formula for the median is for large samples. In our simulation, the ratio was not
        yet as small as 0.5.
        """,
)

one_round = Number(
    answer=lambda: np.average(THREE, weights=2 / (1 + (THREE - 1) ** 2)),
    second_route=lambda: np.average(THREE, weights=stats.cauchy.pdf(THREE, 1)),
    mistakes=[
        (3, "That is the ordinary mean. Find a weight for each observation first."),
        (2.32, "That is the weighted sum. What must you divide it by?"),
        (2.32 / 3, "That divides by n. A weighted mean divides by the sum of the weights."),
        (
            np.average(THREE, weights=2 / (1 + THREE**2)),
            "Those weights use the observations. They need the residuals, y − μ.",
        ),
        (
            np.average(THREE, weights=2 / (1 + abs(THREE - 1))),
            "Those weights use |r|. The formula has the square of the residual.",
        ),
    ],
    hints=[
        r"The residuals are $-1$, 0 and 7. Each weight is $2/(1 + r_i^2)$.",
        r"The new $\mu$ is $\sum \omega_i y_i / \sum \omega_i$.",
    ],
    solution=r"""
        The residuals are $-1$, 0 and 7, so the weights are 1, 2 and 0.04. The new $\mu$ is

        $$\frac{1 \times 0 + 2 \times 1 + 0.04 \times 8}{1 + 2 + 0.04} \approx 0.763.$$

        The ordinary mean is 3. The value 8 now has very little effect.
        """,
)

moved_point = MultipleChoice(
    options=["a", "b", "c"],
    answer=lambda: "a" if _laplace_slope(900) == _laplace_slope(90) else "b",
    second_route=lambda: "a" if _best_pair(900) == _best_pair(90) else "b",
    mistakes=[
        ("b", "That happens with least squares. Does the Laplace pull grow with the residual?"),
        ("c", "That happens with t noise. Does the Laplace pull fall when the residual grows?"),
    ],
    hints=[
        "The fit changes only if the pull of some point changes.",
        "For Laplace noise, the pull depends only on the sign of the residual.",
    ],
    solution=r"""
        The answer is (a). The point is above the line before and after the change, so its pull is
        $1/s$ both times. The change adds the same amount to $\sum |r_i|$ for every nearby line. So
        the same line is still the best. Only the estimate of the scale grows.
        """,
)

weight_ratio = Number(
    answer=lambda: (20 / 5) ** (2 * 1.5),
    second_route=lambda: stats.norm.var(scale=20**1.5) / stats.norm.var(scale=5**1.5),
    mistakes=[
        (8, "That is the ratio of the standard deviations. A weight is 1 over a variance."),
        (1 / 64, "That is upside down. Which car has less noise?"),
        (16, "That uses q = 1. Here q = 1.5."),
    ],
    hints=[
        "The faster car has 4 times the speed. How many times larger is its standard deviation?",
        "A weight is 1 over the square of the standard deviation.",
    ],
    solution=r"""
        The faster car has $4^{1.5} = 8$ times the standard deviation. So it has 64 times the
        variance, and the slower car has 64 times the weight.
        """,
)
