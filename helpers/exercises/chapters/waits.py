"""Exercises for chapter 13: counts, waiting times and censoring."""

import math
from typing import Any

import numpy as np

from helpers.exercises import Array, Expression, Function, MultipleChoice, Number, lazy
from helpers.exercises.peaks import argmax, stationary_point

optimize, sp, stats = lazy("scipy.optimize"), lazy("sympy"), lazy("scipy.stats")


def _best_rate(counts: Any, hours: Any = 1) -> float:
    return argmax(
        lambda rate: stats.poisson.logpmf(counts, rate[:, None] * hours).sum(axis=1), 0, 20
    )


def _same_curve(first: list[int], second: list[int]) -> bool:
    gaps = [
        stats.poisson.logpmf(first, rate).sum() - stats.poisson.logpmf(second, rate).sum()
        for rate in (0.5, 1, 2, 7)
    ]
    return bool(np.ptp(gaps) < 1e-9)


SAMPLES = {"a": [2, 2, 2, 2], "b": [0, 0, 6], "c": [2, 3, 4]}

rate = Array(
    answer=lambda: (12 / 4, math.sqrt(3 / 4)),
    second_route=lambda: (_best_rate([2, 5, 1, 4]), (12 / 3**2) ** -0.5),
    mistakes=[
        ((12, math.sqrt(12)), "That is the count for all four hours. What is the rate for one?"),
        (
            (3, math.sqrt(3)),
            "√3 is the standard deviation of one count. How many counts did you average?",
        ),
        ((3, 3 / 4), "The second number is the variance of the estimate. One step remains."),
        (
            (3, math.sqrt(10 / 3 / 4)),
            "That uses the scatter of the four counts. Which formula comes from the Poisson model?",
        ),
    ],
    hints=[
        r"The MLE is the total count $S$ divided by $n$.",
        r"The standard error is $\sqrt{\hat\lambda/n}$.",
    ],
    solution=r"""
        The total is $S = 12$ and $n = 4$, so $\hat\lambda = 3$ calls an hour. Then

        $$\mathrm{SE} = \sqrt{\frac{\hat\lambda}{n}} = \sqrt{\frac34} \approx 0.866.$$
        """,
)

exposure = Number(
    answer=lambda: (3 + 4 + 20) / (1 + 2 + 7),
    second_route=lambda: _best_rate([3, 4, 20], [1, 2, 7]),
    mistakes=[
        (
            (3 / 1 + 4 / 2 + 20 / 7) / 3,
            "That averages the three rates. Should 1 minute count as much as 7 minutes?",
        ),
        (9, "That is the mean count. Were the three measurements equally long?"),
        (10 / 27, "That is the time for each particle. The question asks for particles a minute."),
    ],
    hints=[
        r"A count $k_i$ with mean $\lambda t_i$ adds $k_i \log(\lambda t_i) - \lambda t_i$ to "
        r"$\ell$, plus a constant.",
        r"Its derivative by $\lambda$ is $k_i/\lambda - t_i$. Add the three, and set the sum to 0.",
    ],
    solution=r"""
        Without its constants, the log-likelihood is $\sum k_i \log\lambda - \lambda \sum t_i$. So

        $$\ell'(\lambda) = \frac{27}{\lambda} - 10 = 0, \qquad \hat\lambda = 2.7.$$

        The MLE is the total count divided by the total time. A long measurement has more weight.
        """,
)

long_wait = Number(
    answer=lambda: math.exp(-3 / 15 * 10),
    second_route=lambda: stats.expon(*stats.expon.fit([2, 4, 9], floc=0)).sf(10),
    mistakes=[
        (1 - math.exp(-2), "That is the probability of waiting less than 10 minutes."),
        (0.2 * math.exp(-2), "That is the density at 10. A probability is an area under it."),
        (math.exp(-0.5), "That divides 5 by 10. The rate is 1/5: what is the rate times 10?"),
        (0, "No observed wait was so long. But what probability does the fitted model give?"),
    ],
    hints=[
        r"First find $\hat\lambda = n/T$.",
        r"The probability of waiting longer than $t$ is $e^{-\lambda t}$. Use invariance.",
    ],
    solution=r"""
        The total time is $T = 15$, so $\hat\lambda = 3/15 = 0.2$ a minute. By invariance, we put
        this into the formula for the probability:

        $$e^{-0.2 \times 10} = e^{-2} \approx 0.135.$$
        """,
)

sufficient = MultipleChoice(
    options=list(SAMPLES),
    answer=lambda: next(key for key, k in SAMPLES.items() if (len(k), sum(k)) == (3, 6)),
    second_route=lambda: next(key for key, k in SAMPLES.items() if _same_curve(k, [1, 2, 3])),
    mistakes=[
        ("a", "That has the same mean, and so the same MLE. Does it have the same n and total?"),
        ("c", "That has the same n and the same scatter. Is the scatter in the likelihood?"),
    ],
    hints=[
        r"Without its constant, the Poisson log-likelihood is $S \log\lambda - n\lambda$.",
        "Find $S$ and $n$ for each sample.",
    ],
    solution=r"""
        The answer is (b). Both 1, 2, 3 and 0, 0, 6 have $n = 3$ and $S = 6$. So both give
        $\ell = 6\log\lambda - 3\lambda$, plus a constant. Sample (a) has the same MLE, but its
        curve is narrower, because it has more data.
        """,
)

both_limits = Array(
    answer=lambda: (4.2, 7.9),
    second_route=lambda: tuple(np.cumsum(stats.uniform.fit([5.1, 7.9, 4.2, 6.0, 5.5]))),
    mistakes=[
        ((0, 7.9), "That keeps the lower limit at 0. Would a narrower interval be more likely?"),
        ((4.2, 3.7), "The second number is the width. Where does the interval end?"),
        ((0, 2 * 5.74), "That uses twice the mean. Which limits make the density highest?"),
    ],
    hints=[
        "If every value is between the limits, each has density 1/(upper − lower).",
        "Make the interval as narrow as you can, with no value outside it.",
    ],
    solution=r"""
        The likelihood is $1/(\text{upper} - \text{lower})^5$ if all five values are inside, and 0
        if not. It is largest for the narrowest interval that contains them. So the MLEs are the
        smallest value, 4.2, and the largest value, 7.9.
        """,
)

power_mle = Expression(
    symbols={"n": {"positive": True}, "G": {"negative": True}},
    answer=lambda n, G: -n / G,
    second_route=lambda n, G: stationary_point(lambda theta: n * sp.log(theta) + (theta - 1) * G),
    mistakes=[
        (lambda n, G: n / G, "G is negative, so that is negative. Check the sign when you solve."),
        (lambda n, G: -G / n, "That is 1/θ̂. Look at the last step of your solution."),
        (lambda n, G: -1 / G, "The term log θ appears once for each value. How many are there?"),
        (lambda n, G: 1 - n / G, "What is the derivative of (θ − 1)G by θ? The −1 disappears."),
    ],
    hints=[
        r"The log of one density is $\log\theta + (\theta - 1)\log x_i$.",
        r"So $\ell = n\log\theta + (\theta - 1)G$. Differentiate, and set the result to zero.",
    ],
    solution=r"""
        Adding the logs of the $n$ densities gives

        $$\ell = n\log\theta + (\theta - 1)G, \qquad \ell' = \frac n\theta + G.$$

        This is zero at $\hat\theta = -n/G$, which is positive because $G$ is negative. The second
        derivative is $-n/\theta^2 < 0$, so it is a maximum.
        """,
)

power_moments = Number(
    answer=lambda: 0.7 / (1 - 0.7),
    second_route=lambda: optimize.brentq(lambda theta: stats.powerlaw.mean(theta) - 0.7, 0.1, 9),
    mistakes=[
        (0.7, "That is the sample mean. It should equal θ/(θ + 1), not θ."),
        (-3 / math.log(0.5 * 0.7 * 0.9), "That is the MLE. Which equation matches the two means?"),
        (0.7 / 1.7, "That puts the sample mean in place of θ. Solve θ/(θ + 1) = 0.7 instead."),
        (0.3 / 0.7, "That is 1/θ. Look at the last step of your solution."),
    ],
    hints=[
        r"The sample mean is 0.7. Set it equal to $\theta/(\theta + 1)$.",
        r"Multiply both sides by $\theta + 1$, and collect the terms with $\theta$.",
    ],
    solution=r"""
        We solve $\theta/(\theta + 1) = 0.7$. Multiplying by $\theta + 1$ gives
        $\theta = 0.7\theta + 0.7$. So $0.3\theta = 0.7$, and $\theta = 7/3 \approx 2.33$.

        The MLE is different. Here $G = \log 0.315 \approx -1.155$, so $\hat\theta \approx 2.60$.
        """,
)

lamps = Number(
    answer=lambda: (200 + 500 + 800 + 2 * 1000) / 3,
    second_route=lambda: argmax(
        lambda mean: (
            stats.expon.logpdf([200, 500, 800], scale=mean[:, None]).sum(axis=1)
            + 2 * stats.expon.logsf(1000, scale=mean)
        ),
        0,
        5000,
    ),
    mistakes=[
        (700, "That treats the two working lamps as if they failed. How many failures were seen?"),
        (500, "That leaves out the two lamps that lasted longest. Their hours count too."),
        (3 / 3500, "That is the rate of failures. The question asks for the mean life."),
        (300, "That divides the hours of three lamps by five. Which hours, and which count?"),
    ],
    hints=[
        "Add the hours of all five lamps, working or not.",
        "Divide by the number of failures that were seen.",
    ],
    solution=r"""
        The total time is $T = 200 + 500 + 800 + 1000 + 1000 = 3500$ hours, with $k = 3$ failures.
        The MLE of the mean life is $T/k \approx 1167$ hours.

        This is longer than the test itself. That is reasonable: two of five lamps still worked.
        """,
)

censored_loglik = Function(
    answer=lambda rate, times, seen: np.sum(seen) * np.log(rate) - rate * np.sum(times),
    second_route=lambda rate, times, seen: np.sum(
        np.where(seen, *(f(times, 0, 1 / rate) for f in (stats.expon.logpdf, stats.expon.logsf)))
    ),
    cases=lambda rng: [
        (0.5, np.array([1.0, 2, 4]), np.array([1, 1, 0])),
        (2.0, np.array([3.0, 3]), np.array([0, 0])),
        (0.1, rng.exponential(10, 2000), rng.integers(2, size=2000)),
    ],
    mistakes=[
        (
            lambda rate, times, seen: len(times) * np.log(rate) - rate * np.sum(times),
            "That gives every time a factor λ. Does a censored time have that factor?",
        ),
        (
            lambda rate, times, seen: np.sum(seen * (np.log(rate) - rate * times)),
            "That leaves out the censored times. What is the probability of lasting so long?",
        ),
        (
            lambda rate, times, seen: np.sum(1 - seen) * np.log(rate) - rate * np.sum(times),
            "That counts the censored times as the events. In `seen`, 1 means an event.",
        ),
    ],
    hints=[
        r"The log-likelihood needs only two numbers from the data, $k$ and $T$.",
        "`np.sum(seen)` counts the events. Which times belong in the total?",
    ],
    solution=r"""
        Each event adds $\log\lambda$. Each time, censored or not, adds $-\lambda t_i$.

        ```python
        def censored_loglik(rate, times, seen):
            return np.sum(seen) * np.log(rate) - rate * np.sum(times)
        ```
        """,
)
