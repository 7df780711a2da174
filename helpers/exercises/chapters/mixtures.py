"""Exercises for chapter 17: mixtures and the EM algorithm."""

import math
from typing import Any

import numpy as np

from helpers.exercises import Array, Function, MultipleChoice, Number, lazy
from helpers.exercises.peaks import argmax

special, stats = lazy("scipy.special"), lazy("scipy.stats")

Y, GAMMA = np.array([1.0, 2, 6, 10]), np.array([1, 1, 0.5, 0])
HEADS = np.array([4, 1])


def _parts(y: Any, p: float, mu1: float, mu2: float, sigma: float) -> Any:
    return p * stats.norm.pdf(y, mu1, sigma), (1 - p) * stats.norm.pdf(y, mu2, sigma)


def _coin_weights() -> Any:
    first, second = stats.binom.pmf(HEADS, 4, 0.75), stats.binom.pmf(HEADS, 4, 0.5)
    return first / (first + second)


def _means_after_one_step() -> tuple[float, float]:
    first, second = _parts(Y, 0.3, 4, 4, 2)
    gamma = first / (first + second)
    return np.average(Y, weights=gamma), np.average(Y, weights=1 - gamma)


def _equal_start(first: float, second: float) -> str:
    return "c" if math.isclose(first, second) and math.isclose(first, Y.mean()) else "a"


def _log_of_average(values: list[float], weights: list[float]) -> float:
    return math.log(np.dot(weights, values)) - np.dot(weights, np.log(values))


loglik = Function(
    answer=lambda y, p, mu1, mu2, sigma: np.log(sum(_parts(y, p, mu1, mu2, sigma))).sum(),
    second_route=lambda y, p, mu1, mu2, sigma: special.logsumexp(
        stats.norm.logpdf(y[:, None], [mu1, mu2], sigma), b=[p, 1 - p], axis=1
    ).sum(),
    cases=lambda rng: [(Y, 0.3, 2, 8, 2), (Y, 0.5, 4, 4, 1), (rng.normal(size=2000), 0.9, 0, 1, 3)],
    mistakes=[
        (
            lambda y, p, mu1, mu2, sigma: np.sum(
                p * stats.norm.logpdf(y, mu1, sigma) + (1 - p) * stats.norm.logpdf(y, mu2, sigma)
            ),
            "That mixes the logs of the densities. Should you add first, or take the log first?",
        ),
        (
            lambda y, p, mu1, mu2, sigma: np.log(2 * sum(_parts(y, 0.5, mu1, mu2, sigma))).sum(),
            "That adds the two densities without their shares. Is the area under that sum 1?",
        ),
        (
            lambda y, p, mu1, mu2, sigma: np.log(sum(_parts(y, 1 - p, mu1, mu2, sigma))).sum(),
            "The shares have changed places. Group 1 has the share p.",
        ),
    ],
    hints=[
        "`stats.norm.pdf(y, mu1, sigma)` gives the density of every value in group 1.",
        "Mix the two densities first. Then take the log, and then add over the observations.",
    ],
    solution="""
        ```python
        from scipy import stats


        def mixture_loglik(y, p, mu1, mu2, sigma):
            first = p * stats.norm.pdf(y, mu1, sigma)
            second = (1 - p) * stats.norm.pdf(y, mu2, sigma)
            return np.sum(np.log(first + second))
        ```

        There are two sums. The sum over the groups is inside the log, and the sum over the
        observations is outside.
        """,
)

responsibility = Number(
    answer=lambda: 0.2 * 0.06 / (0.2 * 0.06 + 0.8 * 0.01),
    second_route=lambda: special.expit(math.log(0.2 / 0.8) + math.log(0.06 / 0.01)),
    mistakes=[
        (6 / 7, "That compares the two densities alone. Are the two groups equally common?"),
        (0.012, "That is prior × density. What must you divide it by?"),
        (0.4, "That is the responsibility of group 2."),
        (1.5, "That is the ratio of the two products. Divide by their sum instead."),
    ],
    hints=[
        "Multiply each density by the share of its group. Group 2 has the share 0.8.",
        "Divide the product for group 1 by the sum of both products.",
    ],
    solution=r"""
        The products are $0.2 \times 0.06 = 0.012$ and $0.8 \times 0.01 = 0.008$. So
        $\gamma = 0.012/0.020 = 0.6$.
        """,
)

m_step = Array(
    answer=lambda: (2.5 / 4, (1 + 2 + 3) / 2.5, (3 + 10) / 1.5),
    second_route=lambda: (
        argmax(lambda p: GAMMA.sum() * np.log(p) + (1 - GAMMA).sum() * np.log(1 - p), 0.01, 0.99),
        argmax(lambda mu: GAMMA @ stats.norm.logpdf(Y[:, None], mu), 0, 20),
        argmax(lambda mu: (1 - GAMMA) @ stats.norm.logpdf(Y[:, None], mu), 0, 20),
    ),
    mistakes=[
        (
            (0.625, 6 / 4, 13 / 4),
            "The means are divided by n. How much total weight does each group have?",
        ),
        ((0.75, 3, 10), "That puts the value 6 completely in group 1. What share of it is there?"),
        ((0.5, 1.5, 8), "That puts the value 6 completely in group 2. What share of it is there?"),
        ((0.625, 3, 8), "In the means, the value 6 has a full weight in both groups. Use 0.5."),
    ],
    hints=[
        "The weights of group 1 add up to 2.5. Those of group 2 are 0, 0, 0.5 and 1.",
        "Each mean is the sum of weight × value, divided by the sum of the weights.",
    ],
    solution=r"""
        Group 1 has the total weight 2.5, so $p = 2.5/4 = 0.625$. The means are

        $$\mu_1 = \frac{1 + 2 + 0.5 \times 6}{2.5} = 2.4, \qquad
        \mu_2 = \frac{0.5 \times 6 + 10}{1.5} \approx 8.67.$$
        """,
)

two_coins = Number(
    answer=lambda: (4 * 81 / 97 + 3 / 19) / (4 * (81 / 97 + 3 / 19)),
    second_route=lambda: argmax(
        lambda p: _coin_weights() @ stats.binom.logpmf(HEADS[:, None], 4, p), 0, 1
    ),
    mistakes=[
        (1, "That gives the first set completely to coin A. Use the responsibilities as weights."),
        (5 / 8, "That gives both sets the same weight. Which set is more likely from coin A?"),
        (
            (4 * 81 / 97 + 3 / 19) / 8,
            "That divides by all 8 tosses. How many tosses belong to coin A, with the weights?",
        ),
        ((81 / 97 + 3 / 19) / 2, "That is the new share of coin A, not its probability of heads."),
    ],
    hints=[
        r"E step: for 4 heads, compare $0.75^4$ with $0.5^4$. For 1 head, compare "
        r"$0.75 \times 0.25^3$ with $0.5^4$.",
        "M step: divide the weighted number of heads by the weighted number of tosses.",
    ],
    solution=r"""
        The shares are equal, so they cancel. The responsibilities of coin A are

        $$\frac{0.75^4}{0.75^4 + 0.5^4} \approx 0.835, \qquad
        \frac{0.75 \times 0.25^3}{0.75 \times 0.25^3 + 0.5^4} \approx 0.158.$$

        So coin A has $0.835 \times 4 + 0.158 \times 1 = 3.498$ heads in $0.993 \times 4 = 3.972$
        tosses. Its new probability of heads is 0.881.
        """,
)

equal_start = MultipleChoice(
    options=["a", "b", "c"],
    answer=lambda: _equal_start(*_means_after_one_step()),
    second_route=lambda: _equal_start(*(np.average(Y, weights=[w] * 4) for w in (0.3, 0.7))),
    mistakes=[
        ("a", "What could make them different? Work out the responsibility of any one value."),
        ("b", "The responsibilities are not zero. What average do equal weights give?"),
    ],
    hints=[
        "The two densities are equal at every value, so they cancel in the E step.",
        "Every value then has the same weight. What is a weighted mean with equal weights?",
    ],
    solution=r"""
        The answer is (c). The two densities are equal, so every responsibility is 0.3. With equal
        weights, both new means are $\bar y$, and both new variances are equal too. The next step
        changes nothing. So always start the groups at different places.
        """,
)

covariance = Array(
    answer=lambda: (7 / 4, 7 / math.sqrt(5 * 14)),
    second_route=lambda: (
        stats.multivariate_normal.fit([[0, 1], [1, 3], [2, 2], [3, 6]])[1][0, 1],
        stats.pearsonr([0, 1, 2, 3], [1, 3, 2, 6]).statistic,
    ),
    mistakes=[
        ((7 / 3, 7 / math.sqrt(70)), "The covariance is divided by n − 1. What does the MLE use?"),
        ((7, 7 / math.sqrt(70)), "The first number is the sum Sxy. One step remains."),
        ((7 / 4, 0.7), "The second number is R², the square of the correlation."),
        ((7 / 4, 0.4), "That divides by the two variances. Use the standard deviations."),
    ],
    hints=[
        r"The means are 1.5 and 3. Find $S_{xx}$, $S_{yy}$ and $S_{xy}$.",
        "They are 5, 14 and 7. Divide each by $n$ to get the variances and the covariance.",
    ],
    solution=r"""
        The covariance is $7/4 = 1.75$. The variances are $5/4$ and $14/4$. So the correlation is

        $$\frac{1.75}{\sqrt{1.25 \times 3.5}} \approx 0.837.$$
        """,
)

long_wait = Number(
    answer=lambda: 0.36 * stats.norm.sf(70, 55, 6) + 0.64 * stats.norm.sf(70, 80, 6),
    second_route=lambda: np.sum(_parts(np.arange(70.0005, 140, 0.001), 0.36, 55, 80, 6)) / 1000,
    mistakes=[
        (0.64, "That is the share of group 2. Is every wait in group 2 longer than 70 minutes?"),
        (
            lambda: 0.36 * stats.norm.cdf(70, 55, 6) + 0.64 * stats.norm.cdf(70, 80, 6),
            "That is the probability of a shorter wait.",
        ),
        (
            lambda: stats.norm.sf(70, 55, 6) + stats.norm.sf(70, 80, 6),
            "That adds the two probabilities without the shares of their groups.",
        ),
        (
            lambda: stats.norm.sf(70, 80, 6),
            "That is for group 2 alone. What share of the waits is in that group?",
        ),
        (
            lambda: stats.norm.sf(70, 71, 6),
            "That uses one normal distribution at the overall mean. Keep the two groups apart.",
        ),
    ],
    hints=[
        "Find the probability of a wait over 70 minutes in each group separately.",
        "Multiply each by the share of its group, and add.",
    ],
    solution="""
        ```python
        0.36 * stats.norm.sf(70, 55, 6) + 0.64 * stats.norm.sf(70, 80, 6)
        ```

        This gives 0.612. Probabilities mix in the same way as densities.
        """,
)

jensen = Number(
    answer=lambda: math.log(5 / 3),
    second_route=lambda: _log_of_average([1, 9], [0.5, 0.5]),
    mistakes=[
        (-math.log(5 / 3), "That subtracts in the other order. Which of the two is larger?"),
        (math.log10(5 / 3), "That uses logs to base 10. In this course, log is the natural log."),
        (0, "That assumes that the two are equal. Calculate each one."),
    ],
    hints=["The average is 5.", r"The average of the logs is $(\log 1 + \log 9)/2 = \log 3$."],
    solution=r"""
        The difference is $\log 5 - \log 3 \approx 0.511$. It is positive, as Jensen's inequality
        says. It would be zero only if the two numbers were equal.
        """,
)
