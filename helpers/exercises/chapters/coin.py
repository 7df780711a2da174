"""Exercises for chapter 2: the maximum likelihood estimate for a coin."""

import math
from typing import Any

import numpy as np

import helpers
from helpers.exercises import Array, Expression, Function, Number, lazy
from helpers.exercises.peaks import argmax, stationary_point

sp = lazy("sympy")
optimize, special, stats = lazy("scipy.optimize"), lazy("scipy.special"), lazy("scipy.stats")

WELDON_HITS, WELDON_DICE = 106_602, 315_672


def _loglik(p: Any, k: float, n: float) -> Any:
    return k * np.log(p) + (n - k) * np.log(1 - p)


def _geometric_root(m: Any) -> Any:
    return stationary_point(lambda p: (m - 1) * sp.log(1 - p) + sp.log(p))


def _against_fair(shrink: float) -> float:
    """ℓ(p̂) − ℓ(1/3) for Weldon's proportion, seen in 1/shrink as many dice."""
    k, n = WELDON_HITS / shrink, WELDON_DICE / shrink
    return _loglik(k / n, k, n) - _loglik(1 / 3, k, n)


def _against_fair_by_divergence() -> float:
    p = WELDON_HITS / WELDON_DICE
    return WELDON_DICE / 100 * special.rel_entr([p, 1 - p], [1 / 3, 2 / 3]).sum()


def _around_the_survey(standard_errors: float) -> Any:
    """The ends of an interval for 240 heads in 400 tosses."""
    return 0.6 + standard_errors * math.sqrt(0.6 * 0.4 / 400) * np.array([-1, 1])


three_coins = Number(
    answer=lambda: max([0.3, 0.6, 0.95], key=lambda p: 5 * p**4 * (1 - p)),
    second_route=lambda: max([0.3, 0.6, 0.95], key=lambda p: helpers.coin_loglik(p, 4, 5)),
    mistakes=[
        (0.8, "That is the proportion of heads, but no coin in the box has this p."),
        (0.95, "That value is nearest to 4/5. But how often does this coin give a tail? Find L."),
        (0.3, "That coin seldom gives 4 heads in 5. Calculate L for all three coins."),
        (5 * 0.6**4 * 0.4, "That is the largest likelihood. The MLE is the p that gives it."),
    ],
    hints=[
        "For 4 heads in 5 tosses, the likelihood is $L(p) = 5p^4(1 - p)$.",
        "Calculate $L(0.3)$, $L(0.6)$ and $L(0.95)$. Which $p$ gives the largest?",
    ],
    solution=r"""
        With $L(p) = 5p^4(1 - p)$, we get $L(0.3) = 0.028$, $L(0.6) = 0.259$ and $L(0.95) = 0.204$.
        So $\hat p = 0.6$.

        The value 0.95 is nearer to 4/5. But that coin gives a tail very rarely, and we saw one.
        """,
)

score = Number(
    answer=lambda: 7 / 0.5 - 3 / (1 - 0.5),
    second_route=lambda: (_loglik(0.5 + 1e-6, 7, 10) - _loglik(0.5 - 1e-6, 7, 10)) / 2e-6,
    mistakes=[
        (
            7 / 0.5 + 3 / 0.5,
            "The second term has the wrong sign. "
            "What does the chain rule give when you differentiate log(1 − p)?",
        ),
        (
            7 / 0.5,
            "That is only the term for the heads. What is the term for the tails?",
        ),
        (
            7 / 0.5 - 10 / 0.5,
            "That counts all ten tosses as tails. How many factors of 1 − p are in the likelihood?",
        ),
        (
            _loglik(0.5, 7, 10),
            "That is the height of ℓ at 0.5. The score is its slope: differentiate first.",
        ),
        (
            120 * (7 - 3) * 0.5**9,
            "That is the slope of the likelihood L. The score is the slope of its logarithm.",
        ),
        (
            0,
            "The score is zero only at the maximum. Is 0.5 the MLE for these data?",
        ),
    ],
    hints=[
        r"The score is the slope of $\ell(p) = k \log p + (n - k) \log(1 - p)$. "
        "Differentiate first, and then put in the numbers.",
        r"By the chain rule, the derivative of $\log(1 - p)$ is $-1/(1 - p)$.",
    ],
    solution=r"""
        Differentiate each term of $\ell(p) = \log 120 + 7 \log p + 3 \log(1 - p)$. The first
        term is constant, and the chain rule gives a minus sign in the last term:

        $$\ell'(p) = \frac{7}{p} - \frac{3}{1 - p}, \qquad \ell'(0.5) = 14 - 6 = 8.$$

        The score is positive, so the maximum is at a larger $p$ than 0.5.
        """,
)

pool = Number(
    answer=lambda: (1 + 30) / (2 + 100),
    second_route=lambda: argmax(lambda p: _loglik(p, 1, 2) + _loglik(p, 30, 100), 0, 1),
    mistakes=[
        (
            (1 / 2 + 30 / 100) / 2,
            "That averages the two proportions, so 2 tosses count as much as 100. "
            "What is the likelihood of both experiments together?",
        ),
        (
            30 / 100,
            "That uses only the larger experiment. The other two tosses are data too.",
        ),
        (
            1 / 2 * 30 / 100,
            "That multiplies the two estimates. Multiply the two likelihoods instead. "
            "Where is their product largest?",
        ),
        (
            (1 + 30) / (1 + 70),
            "That divides heads by tails. What should you divide the heads by?",
        ),
    ],
    hints=[
        "The experiments are independent and have the same $p$. So multiply their likelihoods.",
        r"Collect the powers in $p^{1}(1 - p)^{1} \cdot p^{30}(1 - p)^{70}$. "
        "Which single experiment has that likelihood?",
    ],
    solution=r"""
        The experiments are independent, so we multiply their likelihoods. We may leave out the
        binomial coefficients.

        $$L(p) = p(1 - p) \cdot p^{30}(1 - p)^{70} = p^{31}(1 - p)^{71}.$$

        This is the likelihood for 31 heads in 102 tosses. So $\hat p = 31/102 \approx 0.304$.
        Every toss counts equally, so the larger experiment has more effect.
        """,
)

geometric = Expression(
    symbols={"m": {"positive": True, "integer": True}},
    answer=_geometric_root,
    second_route=lambda m: 1 / (1 + (m - 1)),  # Heads over heads plus tails.
    mistakes=[
        (
            lambda m: 1 / (m + 1),
            "That is the MLE for m tails and then a head. But the head is toss m: "
            "how many tails came before it?",
        ),
        (
            lambda m: 1 / (m - 1),
            "That is heads divided by tails. "
            "After you multiply by p(1 − p), did you collect every term that has p?",
        ),
        (lambda m: m, "That is the number of tosses. Can a probability be larger than 1?"),
        (
            lambda m: (m - 1) / m,
            "That estimates the probability of a tail. Should a larger m give a larger p?",
        ),
        (
            lambda m: 1 / (2 - m),
            "That is negative when m is large, so a sign is wrong. "
            "What does the chain rule give when you differentiate log(1 − p)?",
        ),
    ],
    hints=[
        "Use the same steps: take the log, differentiate, and set the score to zero.",
        r"The logarithm is $\ell(p) = (m - 1) \log(1 - p) + \log p$.",
        r"Multiply both sides of $\ell'(p) = 0$ by $p(1 - p)$. Then collect the terms with $p$.",
    ],
    solution=r"""
        Take the log, and differentiate:

        $$\ell(p) = (m - 1) \log(1 - p) + \log p, \qquad
        \ell'(p) = \frac{1}{p} - \frac{m - 1}{1 - p}.$$

        Set the score to zero, and multiply by $p(1 - p)$. This gives $1 - p = (m - 1)p$.
        Add $p$ to both sides to get $1 = mp$. So $\hat p = 1/m$.

        It is a maximum, because $\ell''(p) = -1/p^2 - (m - 1)/(1 - p)^2$ is always negative.
        If $m = 1$, the score is never zero. Then $L = p$ is largest at $p = 1 = 1/m$.

        The answer is again the proportion of heads: one head in $m$ tosses.
        """,
)

constrained = Number(
    answer=lambda: min(7 / 10, 0.6),
    second_route=lambda: argmax(lambda p: _loglik(p, 7, 10), 0, 0.6),
    mistakes=[
        (
            7 / 10,
            "The score is zero there, but that value is not possible. "
            "Among the possible values, where is ℓ highest?",
        ),
        (
            0.5,
            "That value is possible, but the score there is positive. So a larger p is better. "
            "How large can p be?",
        ),
        (
            0.7 * 0.6,
            "That multiplies the estimate by the limit. The limit does not change the curve. "
            "It only removes the part above 0.6.",
        ),
    ],
    hints=[
        r"Draw $\ell(p)$, and cover the part where $p > 0.6$.",
        "In the part that is left, is the score positive or negative?",
    ],
    solution=r"""
        The score is

        $$\ell'(p) = \frac{7}{p} - \frac{3}{1 - p} = \frac{7 - 10p}{p(1 - p)},$$

        which is positive for every $p$ below 0.7. So $\ell$ increases over the whole possible
        range. It is highest at the boundary, $\hat p = 0.6$. The score there is not zero.
        """,
)

loglik = Function(
    answer=_loglik,
    second_route=lambda p, k, n: np.log([p] * k + [1 - p] * (n - k)).sum(),
    cases=lambda rng: [
        (0.7, 7, 10),
        (0.5, 1, 3),
        (0.2, 0, 5),
        (0.9, 4, 4),
        (0.5, 1000, 2000),
        *[(rng.uniform(0.01, 0.99), int(rng.integers(n + 1)), n) for n in (1, 8, 30, 100)],
    ],
    mistakes=[
        (
            lambda p, k, n: p**k * (1 - p) ** (n - k),
            "That is the likelihood itself. Take its log, and move the powers to the front.",
        ),
        (
            lambda p, k, n: np.log(p**k * (1 - p) ** (n - k)),
            "The algebra is right, but with many tosses the product underflows to 0 before "
            "you take its log. Add logs instead of multiplying probabilities.",
        ),
        (
            lambda p, k, n: _loglik(p, k, n) + math.log(math.comb(n, k)),
            "That includes the binomial coefficient. It does not move the maximum, "
            "but this exercise leaves it out.",
        ),
        (
            lambda p, k, n: _loglik(p, k, n + k),
            "That treats n as the number of tails. It is the number of tosses.",
        ),
        (
            lambda p, k, n: _loglik(1 - p, k, n),
            "Heads and tails have changed places. Which of them has probability p?",
        ),
        (
            lambda p, k, n: -_loglik(p, k, n),
            "That is the negative log-likelihood. Can the logarithm of a probability be positive?",
        ),
        (
            lambda p, k, n: _loglik(p, k, n) / math.log(10),
            "Those are logarithms to base 10. In this course, log is the natural logarithm.",
        ),
    ],
    hints=[
        "The log-likelihood is a sum with one term for each toss. "
        "What does one head add? And one tail?",
        r"Each of the $k$ heads adds $\log p$, which is `np.log(p)`. How many tails are there?",
    ],
    solution=r"""
        Each of the $k$ heads adds $\log p$, and each of the $n - k$ tails adds $\log(1 - p)$:

        ```python
        def loglik(p, k, n):
            return k * np.log(p) + (n - k) * np.log(1 - p)
        ```

        Do not calculate the product first. The computer stores $0.5^{2000}$ as 0, but it has no
        problem with $2000 \log 0.5 \approx -1386$.
        """,
)

odds = Number(
    answer=lambda: 0.7 / (1 - 0.7),
    second_route=lambda: argmax(lambda w: _loglik(w / (1 + w), 7, 10), 0, 100),
    mistakes=[
        (7 / 10, "That estimates p. The odds divide the probability of heads by that of tails."),
        (3 / 7, "Those are the odds against a head. Which probability goes on top?"),
        (math.log(7 / 3), "That is the logarithm of the odds. The question asks for the odds."),
        (0.7 * 0.3, "That multiplies the two probabilities. The odds are a ratio."),
    ],
    hints=[
        "The odds are a function of $p$. What is the MLE of $p$?",
        r"By invariance, the MLE of $g(p)$ is $g(\hat p)$. You need no new derivative.",
    ],
    solution=r"""
        The MLE of $p$ is 0.7. By invariance, we put this value into the formula for the odds:

        $$\frac{\hat p}{1 - \hat p} = \frac{0.7}{0.3} = \frac{7}{3} \approx 2.33.$$

        So we estimate that heads are 2.33 times as probable as tails.
        """,
)

standard_error = Number(
    answer=lambda: math.sqrt(0.2 * 0.8 / 100),
    second_route=lambda: 1 / math.sqrt(20 / 0.2**2 + 80 / 0.8**2),
    mistakes=[
        (0.2 * 0.8 / 100, "That is the square of the standard error. One step is left."),
        (math.sqrt(0.2 * 0.8), "That is for one toss. Where is n in the formula?"),
        (math.sqrt(0.2 * 0.8) / 100, "That divides by n outside the square root. Put it inside."),
        (math.sqrt(0.2 * 0.8 / 20), "That divides by the number of heads. What is n?"),
        (0.05, "That uses p = 0.5. What is the estimate of p from these data?"),
    ],
    hints=[
        r"First find $\hat p = k/n$.",
        r"Put $\hat p = 0.2$ and $n = 100$ into $\sqrt{\hat p(1 - \hat p)/n}$.",
    ],
    solution=r"""
        The MLE is $\hat p = 0.2$. So

        $$\mathrm{SE} = \sqrt{\frac{0.2 \times 0.8}{100}} = \sqrt{0.0016} = 0.04.$$
        """,
)

interval = Array(
    answer=lambda: _around_the_survey(1.96),
    second_route=lambda: stats.norm.interval(0.95, 0.6, stats.binom.std(400, 0.6) / 400),
    mistakes=[
        (_around_the_survey(1), "That is ± 1 standard error. How many do you need for 95%?"),
        (400 * _around_the_survey(1.96), "That is for the number of people. What is it for p?"),
        (_around_the_survey(-1.96), "The two ends are right. Give the lower one first."),
    ],
    hints=[
        r"First find $\hat p$, and then $\mathrm{SE} = \sqrt{\hat p(1 - \hat p)/n}$.",
        r"The ends are $\hat p - 1.96\,\mathrm{SE}$ and $\hat p + 1.96\,\mathrm{SE}$.",
    ],
    solution=r"""
        The MLE is $\hat p = 240/400 = 0.6$, and $\mathrm{SE} = \sqrt{0.6 \times 0.4/400} = 0.0245$.
        Then $1.96 \times 0.0245 = 0.048$. So the interval is 0.552 to 0.648.
        """,
)

sample_size = Number(
    answer=lambda: round((1.96 * 0.5 / 0.02) ** 2),
    second_route=lambda: next(
        n for n in range(1, 9999) if 196**2 * max(i * (100 - i) for i in range(101)) <= 200**2 * n
    ),
    mistakes=[
        (49, "That is the square root of n. One step is left."),
        (625, "That makes one standard error equal to 0.02. Where is the factor 1.96?"),
        (2305, "That is enough if the estimate is 0.6. Which estimate has the largest SE?"),
        (2500, "That is enough, but it uses 2 in place of 1.96. What is the smallest n?"),
    ],
    hints=[
        r"Which $\hat p$ makes $\hat p(1 - \hat p)$ largest? Plan for that case.",
        r"Solve $1.96\sqrt{0.25/n} = 0.02$. First get $\sqrt n$ alone on one side.",
    ],
    solution=r"""
        The derivative of $\hat p(1 - \hat p)$ is $1 - 2\hat p$. So the standard error is largest
        at $\hat p = 0.5$, where it is $0.5/\sqrt n$. We need

        $$1.96 \times \frac{0.5}{\sqrt n} \le 0.02, \qquad \text{so} \qquad
        \sqrt n \ge \frac{1.96 \times 0.5}{0.02} = 49.$$

        So we must ask $49^2 = 2401$ people.
        """,
)

no_failures = Number(
    answer=lambda: 1 - math.exp(-1.92 / 20),
    second_route=lambda: optimize.brentq(lambda p: helpers.coin_loglik(p, 0, 20) + 1.92, 0, 0.5),
    mistakes=[
        (0, "That is the MLE. Which larger values of p have a drop of at most 1.92?"),
        (math.exp(-1.92 / 20), "That is 1 − p. One step is left."),
        (1.92 / 20, "That is −log(1 − p). Undo the log to find p."),
        (1 - math.exp(-1.96 / 20), "That uses a drop of 1.96. The drop is 1.96²/2."),
        (1 - math.exp(-1.92 / 10), "That is the answer for 10 tests. How many tests are there?"),
    ],
    hints=[
        r"With $k = 0$, $\ell(p) = 20\log(1 - p)$. What is its value at $\hat p = 0$?",
        r"Solve $20\log(1 - p) = -1.92$. Divide by 20, and then take $\exp$ of both sides.",
    ],
    solution=r"""
        With no failures, $\ell(p) = 20\log(1 - p)$. Its maximum is $\ell(0) = 0$. So the interval
        ends where $20\log(1 - p) = -1.92$. Divide by 20, and undo the log:

        $$\log(1 - p) = -0.096, \qquad 1 - p = e^{-0.096} = 0.9085, \qquad p = 0.0915.$$

        So 20 good lamps do not show that $p$ is zero. It could be as large as about 9%.
        """,
)

weldon = Number(
    answer=lambda: _against_fair(100),
    second_route=_against_fair_by_divergence,
    mistakes=[
        (
            lambda: _against_fair(1),
            "That is the drop for all of Weldon's dice. Divide both k and n by 100.",
        ),
        (
            lambda: _against_fair(10),
            "That divides the drop by √100. A standard error depends on √n, "
            "but how does ℓ change when k and n are both divided by 100?",
        ),
        (
            lambda: math.exp(_against_fair(100)),
            "That is the ratio of the likelihoods. The question asks for its logarithm.",
        ),
        (
            lambda: 2 * _against_fair(100),
            "That is twice the drop. The question asks for the difference between the two "
            "log-likelihoods.",
        ),
        (
            lambda: -_against_fair(100),
            "The MLE has the highest ℓ, so the drop cannot be negative. Which term comes first?",
        ),
        (
            lambda: _loglik(1066 / 3157, 1066, 3157) - _loglik(1 / 3, 1066, 3157),
            "That rounds the counts, which changes the proportion. Do not round them. "
            "If you rounded only your answer, give three significant figures.",
        ),
    ],
    hints=[
        r"Use `k = 106602 / 100` and `n = 315672 / 100`. The MLE is still $k/n$.",
        "Calculate `k * np.log(p) + (n - k) * np.log(1 - p)` for `p = k / n` and for `p = 1 / 3`. "
        "Then subtract.",
    ],
    solution=r"""
        The log-likelihood is $\ell(p) = k \log p + (n - k) \log(1 - p)$. Dividing $k$ and $n$
        by 100 divides $\ell$ by 100, for every $p$. So it also divides the drop by 100, from 13.5
        to 0.135.

        This is much less than 1.92, so 1/3 is now inside the likelihood interval. The estimate is
        the same, but there is no longer good evidence against fair dice. To detect a small
        difference, you need a lot of data.
        """,
)

parabola = Number(
    answer=lambda: 0.6 / math.sqrt(2 * 4.5),
    second_route=lambda: optimize.brentq(
        lambda se: stats.norm.logpdf(5, 5, se) - stats.norm.logpdf(5, 5.6, se) - 4.5, 0.01, 1
    ),
    mistakes=[
        (0.6**2 / 9, "That is the square of the standard error. One step is left."),
        (0.6 / math.sqrt(4.5), "That leaves out the 2 in the denominator of the drop."),
        (0.6 / 1.96, "That would be right for a drop of 1.92. What is the drop here?"),
    ],
    hints=[
        r"The drop is $\delta^2/(2\,\mathrm{SE}^2)$. What is $\delta$ here?",
        r"Solve $0.6^2/(2\,\mathrm{SE}^2) = 4.5$ for $\mathrm{SE}^2$.",
    ],
    solution=r"""
        The step is $\delta = 0.6$, so $0.36/(2\,\mathrm{SE}^2) = 4.5$. This gives
        $\mathrm{SE}^2 = 0.36/9 = 0.04$, and $\mathrm{SE} = 0.2$.
        """,
)
