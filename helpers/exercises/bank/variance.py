"""Problems for chapter 4: estimating the variance of the noise."""

import math
import statistics

import numpy as np

from helpers.exercises import (
    Array,
    Expression,
    MultipleChoice,
    Number,
    Question,
    bank_problem,
    lazy,
    require,
)
from helpers.exercises.bank.likelihood import others
from helpers.exercises.bank.regression import points_around_a_line
from helpers.exercises.peaks import argmax

special = lazy("scipy.special")


def t_multiplier(degrees_of_freedom: int) -> float:
    """The multiplier of a 95% interval, rounded as a printed table gives it.

    >>> t_multiplier(4)
    2.776
    """
    return round(float(special.stdtrit(degrees_of_freedom, 0.975)), 3)


def best_variance(residuals: np.ndarray) -> float:
    """The variance that gives these residuals the highest likelihood, found by searching.

    >>> round(best_variance(np.array([-2, 2])), 4)
    4.0
    """
    squares = residuals[:, None] ** 2
    return argmax(lambda v: (-np.log(v) - squares / v).sum(axis=0), 0, 2 * squares.max())


def _expected_rss(X: np.ndarray, variance: float) -> float:
    """Each noise value adds its variance times the RSS that a unit of it alone would leave."""
    return variance * np.linalg.lstsq(X, np.eye(len(X)), rcond=None)[1].sum()


@bank_problem("Weighing one object several times")
def sample(rng: np.random.Generator) -> Question:
    n = int(rng.integers(4, 6))
    y = rng.integers(40, 90) + rng.integers(-12, 13, size=n)
    r = y - y.mean()
    rss = r @ r
    require(rss > 8)
    return Question(
        text=r"""You weigh one object <<n>> times. The readings, in grams, are <<y>>. They are
            independent draws from $N(\mu, \sigma^2)$, and both parameters are unknown.""",
        values={
            "n": n,
            "df": n - 1,
            "y": y,
            "total": y.sum(),
            "mean": y.mean(),
            "r": r,
            "rss": rss,
            "mle": rss / n,
            "sigma": math.sqrt(rss / n),
            "s2": rss / (n - 1),
            "se": math.sqrt(rss / (n - 1) / n),
        },
        parts=[
            Number(
                question=r"Find the MLE of the standard deviation $\sigma$, in grams.",
                points=2,
                answer=math.sqrt(rss / n),
                second_route=lambda: math.sqrt(best_variance(r)),
                mistakes=[
                    (rss / n, "That is the MLE of the variance. Which step is left?"),
                    (
                        math.sqrt(rss / (n - 1)),
                        "That comes from the unbiased estimate. What does the MLE divide by?",
                    ),
                ],
                hints=[r"Find the mean, the residuals and $\hat\sigma^2$. Then use invariance."],
                solution=r"""The mean is $\bar y = <<total>>/<<n>> = <<mean>>$. The residuals are
                    $<<r>>$, and their squares add up to $\mathrm{RSS} = <<rss>>$. So
                    $\hat\sigma^2 = <<rss>>/<<n>> = <<mle>>$. By invariance,
                    $\hat\sigma = \sqrt{<<mle>>} = <<sigma>>$.""",
            ),
            Number(
                question="Find the unbiased estimate $s^2$ of the variance, in grams squared.",
                answer=rss / (n - 1),
                second_route=lambda: (
                    np.mean([(a - b) ** 2 for a in y for b in y]) * n / (2 * n - 2)
                ),
                mistakes=[
                    (
                        rss / n,
                        "That is the MLE, which is too small on average. How many residuals are "
                        "free to vary?",
                    ),
                    (
                        rss / (n - 2),
                        "That divisor is for a line. How many coefficients did you fit?",
                    ),
                ],
                hints=["Divide the RSS by the degrees of freedom."],
                solution="""One mean is fitted, so there are <<df>> degrees of freedom. Then
                    $s^2 = <<rss>>/<<df>> = <<s2>>$.""",
            ),
            Number(
                question="""Find the standard error of the mean, in grams. Use $s^2$, without
                    rounding.""",
                answer=math.sqrt(rss / (n - 1) / n),
                second_route=lambda: statistics.stdev(y.tolist()) / math.sqrt(n),
                mistakes=[
                    (
                        math.sqrt(rss / (n - 1)),
                        "That is the typical error of one reading. Is the mean more precise?",
                    ),
                    (
                        math.sqrt(rss / (n - 1)) / n,
                        "You divided s by n. How fast does a standard error fall with n?",
                    ),
                    (
                        math.sqrt(rss) / n,
                        "You used the MLE of the variance. Which estimate does the question ask "
                        "you to use?",
                    ),
                ],
                hints=[r"The standard error of a mean is $s/\sqrt n$."],
                solution=r"""The standard error is
                    $s/\sqrt n = \sqrt{<<s2>>}/\sqrt{<<n>>} = <<se>>$.""",
            ),
        ],
    )


@bank_problem("When the true mean is known")
def known_mean(rng: np.random.Generator) -> Question:
    n, mu = int(rng.integers(4, 8)), 10 * rng.integers(2, 10)
    noise = rng.integers(-9, 10, size=n)
    y, squares, gap = mu + noise, noise @ noise, noise.sum() ** 2 / n
    require(noise.sum() != 0, squares > gap)
    return Question(
        text=r"""To test a thermometer, you put it in water at exactly <<mu>> °C. Its <<n>> readings
            are <<y>>. They are independent draws from $N(<<mu>>, v)$. The variance $v = \sigma^2$
            is the only unknown parameter.""",
        values={
            "n": n,
            "mu": mu,
            "y": y,
            "noise": noise,
            "squares": squares,
            "mle": squares / n,
            "sum": noise.sum(),
            "gap": gap,
        },
        parts=[
            Expression(
                question=r"""Give the score $\ell'(v)$ as a formula in `v`, with the data put in as
                    numbers.""",
                points=2,
                symbols={"v": {"positive": True}},
                answer=lambda v: -n / (2 * v) + squares / (2 * v**2),
                second_route=lambda v: sum(e**2 - v for e in noise) / (2 * v**2),
                mistakes=[
                    (
                        lambda v: -n / (2 * v) - squares / (2 * v**2),
                        "The second term has the wrong sign. What is the derivative of 1/v?",
                    ),
                    (
                        lambda v: -n / v + squares / v**3,
                        "That is the score for the standard deviation. Here v is the variance.",
                    ),
                ],
                hints=[
                    r"""Differentiate $\ell(v) = -\frac n2 \log(2\pi v) - \sum (y_i -
                    <<mu>>)^2/(2v)$."""
                ],
                solution=r"""The distances from <<mu>> are $<<noise>>$. Their squares add up to
                    <<squares>>. So

                    $$\ell(v) = -\frac{<<n>>}{2} \log(2\pi v) - \frac{<<squares>>}{2v}, \qquad
                    \ell'(v) = -\frac{<<n>>}{2v} + \frac{<<squares>>}{2v^2}.$$""",
            ),
            Number(
                question="Find the MLE of $v$, in (°C)².",
                answer=squares / n,
                second_route=lambda: best_variance(noise),
                mistakes=[
                    (
                        y.var(),
                        "You measured from the average of the readings. Do you need to estimate "
                        "the mean here?",
                    ),
                    (squares / (n - 1), "Check your divisor. Which value makes the score zero?"),
                ],
                hints=["Set your score to zero, and multiply by $2v^2$."],
                solution=r"""Set the score to zero, and multiply by $2v^2$. This gives
                    $-<<n>>v + <<squares>> = 0$. So $\hat v = <<squares>>/<<n>> = <<mle>>$.""",
            ),
        ],
    )


@bank_problem("Too small on average")
def bias(rng: np.random.Generator) -> Question:
    n, points = (int(each) for each in rng.integers(4, 17, size=2))
    sigma = rng.integers(12, 60) / 10
    variance = sigma**2
    return Question(
        text=r"""An instrument adds independent normal noise to each reading. The true standard
            deviation of the noise is $\sigma = <<sigma>>$. Two students do not know this, so each
            estimates $\sigma^2$ by maximum likelihood.""",
        values={
            "n": n,
            "df": n - 1,
            "points": points,
            "line_df": points - 2,
            "sigma": sigma,
            "variance": variance,
            "expected": variance * (n - 1) / n,
            "bias": -2 * variance / points,
        },
        parts=[
            Number(
                question=r"""The first student takes <<n>> readings of one quantity, and fits their
                    mean. Find the expectation of her $\hat\sigma^2$.""",
                answer=variance * (n - 1) / n,
                second_route=lambda: _expected_rss(np.ones((n, 1)), variance) / n,
                mistakes=[
                    (variance, "That is the true variance. Is the MLE unbiased?"),
                    (
                        variance * n / (n - 1),
                        "That is above the true variance. Does fitting a mean make the RSS "
                        "larger, or smaller?",
                    ),
                    (
                        sigma * (n - 1) / n,
                        "You used σ where the formula has σ². Which of the two is given?",
                    ),
                ],
                hints=[r"The expectation of the RSS is $\sigma^2$ times the degrees of freedom."],
                solution=r"""The true variance is $<<sigma>>^2 = <<variance>>$. One mean is fitted,
                    so $\operatorname{E}[\mathrm{RSS}] = <<df>> \times <<variance>>$. The MLE
                    divides the RSS by <<n>>. So its expectation is
                    $<<df>> \times <<variance>>/<<n>> = <<expected>>$.""",
            ),
            Number(
                question=r"""The second student takes <<points>> readings that follow a straight
                    line. He fits its slope and its intercept. Find the bias of his $\hat\sigma^2$,
                    with its sign.""",
                points=2,
                answer=-2 * variance / points,
                second_route=lambda: (
                    _expected_rss(np.vander(np.arange(points), 2), variance) / points - variance
                ),
                mistakes=[
                    (
                        -variance / points,
                        "That is the bias after fitting one mean. How many coefficients does a "
                        "line have?",
                    ),
                    (
                        variance * (points - 2) / points,
                        "That is the expectation. What must you subtract to get the bias?",
                    ),
                    (
                        2 * variance / points,
                        "The sign is wrong. Is the MLE too large on average, or too small?",
                    ),
                ],
                hints=["The bias is the expectation minus the true value."],
                solution=r"""A line has two coefficients, so there are <<line_df>> degrees of
                    freedom. The bias is the expectation minus the true value:

                    $$\frac{<<line_df>> \times <<variance>>}{<<points>>} - <<variance>> =
                    <<bias>>.$$""",
            ),
        ],
    )


@bank_problem("The noise around a line")
def around_a_line(rng: np.random.Generator) -> Question:
    x, y, a, b = points_around_a_line(rng)
    r = np.round(y - a * x - b, 6)
    rss = r @ r
    require(a > 0.3, a != 1, b != 0, rss > 2)
    width = -2.5 * math.log(2 * math.pi * rss / 5)

    def searched() -> float:
        return best_variance(y - np.polyval(np.polyfit(x, y, 1), x))

    return Question(
        text=r"""These points follow a line, with independent normal noise of unknown variance
            $\sigma^2$. Their least-squares line is $y = <<a>>x <<b:+g>>$.

            <<table>>""",
        values={
            "table": {"$x$": x, "$y$": y},
            "a": a,
            "b": b,
            "fitted": y - r,
            "r": r,
            "rss": rss,
            "mle": rss / 5,
            "s2": rss / 3,
            "top": width - 2.5,
        },
        parts=[
            Array(
                question=r"""Find the MLE $\hat\sigma^2$ and the unbiased estimate $s^2$, in this
                    order.""",
                points=2,
                answer=[rss / 5, rss / 3],
                second_route=lambda: searched() * np.array([1, 5 / 3]),
                mistakes=[
                    (
                        [rss / 5, rss / 4],
                        "The MLE is right. Your other divisor is for one mean. How many "
                        "coefficients does a line have?",
                    ),
                    (
                        [rss / 5, rss / 2],
                        "The MLE is right. Does the variance itself use a degree of freedom?",
                    ),
                    (
                        [y.var(), y.var(ddof=1)],
                        "You measured y from its mean. From what should you measure the residuals?",
                    ),
                ],
                hints=[
                    """Find the RSS. One estimate divides it by $n$, and the other by the degrees of
                    freedom."""
                ],
                solution=r"""The fitted values are $<<fitted>>$. The residuals are $<<r>>$, so
                    $\mathrm{RSS} = <<rss>>$. There are 5 points and 2 coefficients. So
                    $\hat\sigma^2 = <<rss>>/5 = <<mle>>$, and $s^2 = <<rss>>/3 = <<s2>>$.""",
            ),
            Number(
                question=r"""Find the largest value of $\ell(a, b, \sigma^2)$. Keep all the
                    constants.""",
                points=2,
                answer=width - 2.5,
                second_route=lambda: np.log(
                    [*map(statistics.NormalDist(0, searched() ** 0.5).pdf, r)]
                ).sum(),
                mistakes=[
                    (width, "That is only the width term. What is the misfit term at the MLE?"),
                    (
                        -2.5 * math.log(2 * math.pi * rss / 3) - 2.5,
                        "You used the unbiased estimate. Which variance gives the largest ℓ?",
                    ),
                    (
                        -2.5 * math.log(rss / 5) - 2.5,
                        "You left out 2π. The question asks for all the constants.",
                    ),
                ],
                hints=[
                    r"""Put $\hat\sigma^2$ into $\ell = -\frac n2 \log(2\pi\sigma^2) -
                    \mathrm{RSS}/(2\sigma^2)$."""
                ],
                solution=r"""The maximum is at the least-squares line, with
                    $\hat\sigma^2 = <<mle>>$. There

                    $$\ell = -\frac52 \log(2\pi \times <<mle>>) - \frac{<<rss>>}{2 \times <<mle>>} =
                    <<top>>.$$""",
            ),
        ],
    )


@bank_problem("Three machines with the same noise")
def groups(rng: np.random.Generator) -> Question:
    sizes, variances = rng.integers(3, 13, size=3), rng.integers(10, 90, size=3) / 10
    each = (sizes - 1) * variances
    n, rss = sizes.sum(), each.sum()

    def residuals() -> np.ndarray:
        """Those of one set of readings that has these sample variances."""
        steps = [np.arange(size) - (size - 1) / 2 for size in sizes]
        return np.concatenate(
            [u * math.sqrt(v) / u.std(ddof=1) for u, v in zip(steps, variances, strict=True)]
        )

    return Question(
        text=r"""Three machines fill bottles. Each machine has its own unknown mean. All three have
            independent normal noise with the same variance $\sigma^2$. For each machine $j$, the
            table gives the number of bottles $n_j$ and their sample variance $s_j^2$.

            <<table>>""",
        values={
            "table": {"$j$": [1, 2, 3], "$n_j$": sizes, "$s_j^2$": variances},
            "each": each,
            "rss": rss,
            "n": n,
            "df": n - 3,
            "s2": rss / (n - 3),
            "mle": rss / n,
        },
        parts=[
            Number(
                question="""Find the RSS of all the bottles. Measure each residual from the average
                    of its own machine.""",
                answer=rss,
                second_route=lambda: np.sum(residuals() ** 2),
                mistakes=[
                    (
                        sizes @ variances,
                        "You multiplied by the number of bottles. What does a sample variance "
                        "divide by?",
                    ),
                    (
                        variances.sum(),
                        "That adds the variances. How do you get an RSS back from a sample "
                        "variance?",
                    ),
                ],
                hints=["Find each machine's RSS from its sample variance, and add."],
                solution=r"""Each machine has $\mathrm{RSS}_j = (n_j - 1) s_j^2$. These are
                    <<each>>, and their sum is <<rss>>.""",
            ),
            Array(
                question=r"""Use all the bottles to find the MLE $\hat\sigma^2$ and the unbiased
                    estimate $s^2$, in this order.""",
                points=2,
                answer=[rss / n, rss / (n - 3)],
                second_route=lambda: [
                    best_variance(residuals()),
                    np.average(variances, weights=sizes - 1),
                ],
                mistakes=[
                    ([rss / n, rss / (n - 1)], "The MLE is right. How many means did you fit?"),
                    (
                        [rss / n, variances.mean()],
                        "The MLE is right. A plain average treats the machines equally. Do they "
                        "have equal numbers of bottles?",
                    ),
                ],
                hints=["Each fitted mean uses one degree of freedom."],
                solution=r"""There are <<n>> bottles, so $\hat\sigma^2 = <<rss>>/<<n>> = <<mle>>$.
                    Three means are fitted, which leaves <<df>> degrees of freedom. So
                    $s^2 = <<rss>>/<<df>> = <<s2>>$.""",
            ),
        ],
    )


@bank_problem("Reading the residuals")
def residual_plot(rng: np.random.Generator) -> Question:
    # Two readings at each x, on either side of a centre, keep these true least-squares residuals.
    pattern = str(rng.choice(["A", "B", "C"]))
    spread = rng.integers(6, 12, size=5)
    if pattern == "B":
        centre = rng.choice([-1, 1]) * rng.integers(14, 25) * np.array([2, -1, -2, -1, 2])
    else:
        centre = rng.choice([-2, -1, 1, 2]) * np.array([-1, 2, 0, -2, 1])
    if pattern == "C":
        spread = np.cumsum(rng.integers(5, 16, size=5))
    require(pattern == "C" or spread[-1] <= spread[:2].max())
    half = spread * rng.choice([-1, 1], size=5)
    x, r = (
        np.repeat(np.arange(1, 6), 2),
        np.column_stack([centre + half, centre - half]).ravel() / 10,
    )
    rss = r @ r

    def seen() -> str:
        if abs(np.polyfit(x, r, 2)[0]) > 0.5:
            return "B"
        return "C" if np.ptp(r[-2:]) > 2 * np.ptp(r[:2]) else "A"

    return Question(
        text="""A student takes two readings at each of five values of $x$, and fits a line by least
            squares. The table gives the ten residuals $r$.

            <<table>>""",
        values={
            "table": {"$x$": x, "$r$": r},
            "squares": r**2,
            "rss": rss,
            "s": math.sqrt(rss / 8),
            "centres": centre / 10,
            "gaps": spread / 5,
        },
        parts=[
            Number(
                question="Find $s$, the square root of the usual unbiased estimate $s^2$.",
                answer=math.sqrt(rss / 8),
                second_route=lambda: math.sqrt(
                    np.polyfit(x, 3 * x + 1 + r, 1, full=True)[1][0] / 8
                ),
                mistakes=[
                    (
                        math.sqrt(rss / 10),
                        "That is the MLE. What does the unbiased estimate divide by?",
                    ),
                    (
                        math.sqrt(rss / 9),
                        "That divisor is for one mean. How many coefficients does a line have?",
                    ),
                    (rss / 8, "That is s². Which step is left?"),
                ],
                hints=["Divide the RSS by the degrees of freedom, and take the square root."],
                solution=r"""The squares are <<squares>>. They add up to $\mathrm{RSS} = <<rss>>$.
                    There are $10 - 2 = 8$ degrees of freedom, so
                    $s = \sqrt{<<rss>>/8} = <<s>>$.""",
            ),
            MultipleChoice(
                question="""Sketch the residual plot. Which statement describes it best? Answer A, B
                    or C.

                    A: The residuals form a horizontal band, so $s$ describes the noise.

                    B: The residuals follow a curve, so a line is the wrong model.

                    C: The band gets wider from left to right, so the variance is not constant.""",
                options=["A", "B", "C"],
                answer=pattern,
                second_route=seen,
                mistakes=others(
                    pattern,
                    {
                        "A": "Compare the left, the middle and the right. Do the centre and the "
                        "width of the band both stay the same?",
                        "B": "In a curve, both residuals at one x are on the same side of zero. "
                        "Are they here?",
                        "C": "Find the distance between the two residuals at each x. Does it "
                        "grow steadily?",
                    },
                ),
                hints=[
                    """At each $x$, look at the centre of the two residuals, and at the distance
                    between them."""
                ],
                solution="""The centres of the five pairs are $<<centres>>$. The distances within
                    the pairs are <<gaps>>. Large centres in the shape of a curve mean B. Distances
                    that grow steadily mean C. Small centres with similar distances mean A.""",
            ),
        ],
    )


@bank_problem("An interval for a mean")
def interval(rng: np.random.Generator) -> Question:
    n, mean, rss = int(rng.integers(4, 11)), rng.integers(40, 95) / 10, rng.integers(20, 160) / 10
    t, s, sides = t_multiplier(n - 1), math.sqrt(rss / (n - 1)), np.array([-1, 1])
    se, offset = s / math.sqrt(n), rng.integers(5, 20) / 10
    require(mean - offset - t * se > 1)
    ends = mean + t * se * sides

    def from_readings(error: float) -> np.ndarray:
        """The interval for one set of readings that has this mean and this RSS."""
        y = mean - error + math.sqrt(rss / 2) * np.array([-1, 1, *[0] * (n - 2)])
        return y.mean() + t * sides * y.std(ddof=1) / math.sqrt(n)

    degrees = range(n - 2, n + 1)
    return Question(
        text=r"""You measure a voltage <<n>> times, with independent normal noise. The average is
            $\bar y = <<mean>>$ volts, and $\sum (y_i - \bar y)^2 = <<rss>>$. The table gives the
            multiplier $t$ of a 95% interval, for $d$ degrees of freedom.

            <<table>>""",
        values={
            "table": {"$d$": list(degrees), "$t$": [t_multiplier(d) for d in degrees]},
            "n": n,
            "df": n - 1,
            "mean": mean,
            "rss": rss,
            "s": s,
            "se": se,
            "t": t,
            "half": t * se,
            "ends": ends,
            "offset": offset,
            "moved": ends - offset,
        },
        parts=[
            Array(
                question="""Give the 95% confidence interval for the mean, in volts, with the lower
                    end first. Do not round the standard error first.""",
                points=3,
                answer=ends,
                second_route=lambda: from_readings(0),
                mistakes=[
                    (
                        mean + 1.96 * se * sides,
                        "The multiplier 1.96 is for a known σ. Is σ known here?",
                    ),
                    (
                        mean + t * s * sides,
                        "You used the typical error of one reading. What is the standard error "
                        "of the mean?",
                    ),
                ],
                hints=[
                    "Find $s^2$ first. How many degrees of freedom are there?",
                    r"The interval is $\bar y \pm t \cdot s/\sqrt n$.",
                ],
                solution=r"""There are <<df>> degrees of freedom, so $t = <<t>>$ and
                    $s = \sqrt{<<rss>>/<<df>>} = <<s>>$. The standard error is
                    $<<s>>/\sqrt{<<n>>} = <<se>>$. Each end is $<<t>> \times <<se>> = <<half>>$ from
                    the average. So the interval is $(<<ends>>)$.""",
            ),
            Array(
                question="""Later you learn that every reading was too high by exactly
                    <<offset:.1f>> volts. Correct the readings, and give the new interval, with the
                    lower end first.""",
                answer=ends - offset,
                second_route=lambda: from_readings(offset),
                mistakes=[
                    (
                        ends + offset,
                        "You moved the interval the wrong way. Were the readings too high, or "
                        "too low?",
                    ),
                    (
                        ends + offset * sides,
                        "You made the interval wider. Does this error change the residuals?",
                    ),
                    (ends, "The residuals do not change. But what happens to the average?"),
                ],
                hints=[
                    """This is a systematic error. What does it do to the average, and to the
                    residuals?"""
                ],
                solution="""Every reading falls by <<offset>>, and so does the average. The
                    residuals do not change, so the width stays the same. The new interval is
                    $(<<moved>>)$.""",
            ),
        ],
    )
