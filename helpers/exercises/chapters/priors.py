"""Exercises for chapter 15: priors and the MAP estimate."""

import numpy as np

from helpers.exercises import Expression, Function, MultipleChoice, Number, lazy
from helpers.exercises.peaks import argmax, stationary_point

sp, stats = lazy("sympy"), lazy("scipy.stats")


def _coin_map(k: int, n: int, alpha: float, beta: float) -> float:
    return argmax(lambda p: stats.binom.logpmf(k, n, p) + stats.beta.logpdf(p, alpha, beta), 0, 1)


def _lasso_by_cases(y: float, penalty: float) -> float:
    return min([0, y - penalty / 2, y + penalty / 2], key=lambda w: (y - w) ** 2 + penalty * abs(w))


def _statement(about_p: bool) -> str:
    return "b" if about_p else "a"


test_result = Number(
    answer=lambda: 0.01 * 0.9 / (0.01 * 0.9 + 0.99 * 0.05),
    second_route=lambda: 90 / (90 + 495),  # counted among 10,000 people
    mistakes=[
        (
            0.9,
            "That is the likelihood: positive, given ill. The question asks the other way round.",
        ),
        (0.009, "That is prior × likelihood. What must you divide it by?"),
        (0.9 / 0.95, "That gives both possibilities the same prior. How common is the disease?"),
        (0.009 / 0.0495, "That divides by the healthy row alone. Divide by the sum of both rows."),
    ],
    hints=[
        "Make a table with two rows, ill and healthy. Their priors are 0.01 and 0.99.",
        "The likelihoods of a positive test are 0.9 and 0.05. Multiply, and divide by the sum.",
    ],
    solution=r"""
        Prior × likelihood is $0.01 \times 0.9 = 0.009$ for "ill", and $0.99 \times 0.05 = 0.0495$
        for "healthy". So the posterior probability of "ill" is

        $$\frac{0.009}{0.009 + 0.0495} \approx 0.154.$$

        The MLE is "ill", but the MAP is "healthy". The disease is so rare that most positive
        tests are false.
        """,
)

coin_map = Number(
    answer=lambda: (3 + 4) / (3 + 4 + 4),
    second_route=lambda: _coin_map(3, 3, 5, 5),
    mistakes=[
        (1, "That is the MLE. Where is the prior?"),
        (8 / 13, "That adds α heads and β tails. What are the exponents in the Beta density?"),
        (0.5, "That is the peak of the prior. Where are the data?"),
    ],
    hints=[
        r"Beta(5, 5) counts as $\alpha - 1$ extra heads and $\beta - 1$ extra tails.",
        "Add 4 heads and 4 tails to the data, and find the share of heads.",
    ],
    solution=r"""
        The prior adds 4 heads and 4 tails. So there are 7 heads in 11 tosses, and the MAP is
        $7/11 \approx 0.636$. The MLE would be 1.
        """,
)

normal_mean = Expression(
    symbols={
        "n": {"positive": True},
        "ybar": {"real": True},
        "sigma2": {"positive": True},
        "tau2": {"positive": True},
    },
    answer=lambda n, ybar, sigma2, tau2: n * ybar / (n + sigma2 / tau2),
    second_route=lambda n, ybar, sigma2, tau2: stationary_point(
        lambda mu: -n * (ybar - mu) ** 2 / (2 * sigma2) - mu**2 / (2 * tau2)
    ),
    mistakes=[
        (
            lambda n, ybar, sigma2, tau2: ybar,
            "That is the MLE. What does the log of the prior add?",
        ),
        (
            lambda n, ybar, sigma2, tau2: ybar / (1 + sigma2 / tau2),
            "That is right for one observation. Does the log-likelihood have one term or n?",
        ),
        (
            lambda n, ybar, sigma2, tau2: n * ybar / (n + tau2 / sigma2),
            "The two variances have changed places. Should a very wide prior have a large effect?",
        ),
        (
            lambda n, ybar, sigma2, tau2: n * ybar / (n - sigma2 / tau2),
            "That moves the estimate away from 0. Check the sign of the prior's term.",
        ),
    ],
    hints=[
        r"Maximise the log-posterior, $-\sum (y_i - \mu)^2/(2\sigma^2) - \mu^2/(2\tau^2)$.",
        r"Its derivative is $n(\bar y - \mu)/\sigma^2 - \mu/\tau^2$. Set this to zero.",
    ],
    solution=r"""
        Set the derivative of the log-posterior to zero, and multiply by $\sigma^2$:

        $$n(\bar y - \mu) - \frac{\sigma^2}{\tau^2}\mu = 0 \quad\Longrightarrow\quad
        \mu = \frac{n\bar y}{n + \sigma^2/\tau^2}.$$

        The prior acts like $\sigma^2/\tau^2$ extra observations, all equal to 0.
        """,
)

credible = MultipleChoice(
    options=["a", "b", "c"],
    answer=lambda: _statement(
        np.isclose(np.diff(stats.beta(8, 4).cdf([0.39, 0.89]))[0], 0.95, atol=0.002)
    ),
    second_route=lambda: _statement(
        abs(np.mean(abs(np.random.default_rng(0).beta(8, 4, 50_000) - 0.64) < 0.25) - 0.95) < 0.005
    ),
    mistakes=[
        ("a", "That is about repeated experiments. Which kind of interval makes that promise?"),
        ("c", "That is about future data. Is the posterior a distribution for the data, or for p?"),
    ],
    hints=[
        "A credible interval comes from the posterior.",
        "The posterior gives probabilities for the parameter, after these particular data.",
    ],
    solution="""
        The answer is (b). The interval contains 95% of the area under the posterior for $p$.
        Statement (a) is the promise of a confidence interval. Statement (c) is about new data,
        which vary more than $p$ does.
        """,
)

penalty = Number(
    answer=lambda: 2**2 / 0.5**2,
    second_route=lambda: (
        1 / argmax(lambda w: stats.norm.logpdf(1, w, 2) + stats.norm.logpdf(w, 0, 0.5), 0, 1) - 1
    ),
    mistakes=[
        (4, "That divides the standard deviations. The formula uses the variances."),
        (1 / 16, "That is upside down. Should a narrow prior give a large or a small penalty?"),
        (8, "Only one of the two standard deviations has been squared."),
    ],
    hints=[r"The penalty is $\lambda = \sigma^2/\tau^2$.", r"Here $\sigma = 2$ and $\tau = 0.5$."],
    solution=r"""
        The variances are $\sigma^2 = 4$ and $\tau^2 = 0.25$. So $\lambda = 4/0.25 = 16$. Noisy data
        and a narrow prior both make the penalty large.
        """,
)

lasso = Function(
    answer=lambda y, penalty: np.sign(y) * max(abs(y) - penalty / 2, 0),
    second_route=_lasso_by_cases,
    cases=lambda rng: [(2, 1), (2, 6), (-3, 2), (-0.5, 4), (0, 1), (rng.normal(0, 9), 0.3)],
    mistakes=[
        (
            lambda y, penalty: max(y - penalty / 2, 0),
            "That is right for a positive y. What should happen when y is negative?",
        ),
        (
            lambda y, penalty: y - np.sign(y) * penalty / 2,
            "With a large penalty, that passes zero and changes sign. Where should it stop?",
        ),
        (
            lambda y, penalty: y - penalty / 2,
            "That derivative is valid only where w > 0. What about w < 0, and w = 0?",
        ),
        (
            lambda y, penalty: np.sign(y) * max(abs(y) - penalty, 0),
            "The derivative of (y − w)² has a factor 2. Where did it go?",
        ),
        (lambda y, penalty: y / (1 + penalty), "That is the answer for ridge, with w², not |w|."),
    ],
    hints=[
        r"For $w > 0$ the derivative is $-2(y - w) + \lambda$. For $w < 0$ it is "
        r"$-2(y - w) - \lambda$.",
        r"So the answer is $y - \lambda/2$ if that is positive, and $y + \lambda/2$ if that is "
        "negative. What is left?",
    ],
    solution=r"""
        The lasso moves $y$ towards zero by $\lambda/2$, and stops at zero.

        ```python
        def lasso_estimate(y, penalty):
            if y > penalty / 2:
                return y - penalty / 2
            if y < -penalty / 2:
                return y + penalty / 2
            return 0
        ```
        """,
)

squared = Number(
    answer=lambda: (3 / 4) ** 2,
    second_route=lambda: argmax(
        lambda q: stats.beta.pdf(np.sqrt(q), 5, 2) / (2 * np.sqrt(q)), 0, 1
    ),
    mistakes=[
        (0.64, "That squares the MAP of p. Does that work for a density?"),
        (3 / 4, "That is the value of √q at the maximum. What is q?"),
        (25 / 36, "That multiplies by 2√q. The density of q divides by it."),
    ],
    hints=[
        r"Divide $p^4(1 - p)$ by $p$, and multiply out. Then put in $p = \sqrt q$.",
        r"You get $q^{3/2} - q^2$. Set its derivative to zero, and divide by $\sqrt q$.",
    ],
    solution=r"""
        The density of $q$ is proportional to $p^4(1 - p)/p = p^3 - p^4 = q^{3/2} - q^2$. Its
        derivative is $\frac32\sqrt q - 2q$. This is zero at $\sqrt q = 3/4$, so the MAP is
        $q = 9/16 = 0.5625$. The square of the MAP of $p$ is $(4/5)^2 = 0.64$.
        """,
)

ratings = Number(
    answer=lambda: (5 + 16) / (5 + 20) - (90 + 16) / (100 + 20),
    second_route=lambda: _coin_map(5, 5, 17, 5) - _coin_map(90, 100, 17, 5),
    mistakes=[
        (0.1, "That compares the two MLEs. Add the prior's reviews to each product first."),
        (106 / 120 - 21 / 25, "That is B minus A. The question asks for A minus B."),
        (25 / 25 - 110 / 120, "That counts all 20 extra reviews as good. How many of them are?"),
    ],
    hints=[
        "The prior adds 20 reviews to each product, and 16 of them are good.",
        "Product A then has 21 good reviews in 25.",
    ],
    solution=r"""
        The MAPs are $21/25 = 0.840$ for A and $106/120 \approx 0.883$ for B. The difference is
        $-0.0433$. So B comes first, although A has the higher MLE. Five reviews are weak evidence.
        """,
)
