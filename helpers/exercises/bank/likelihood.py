"""Problems for chapter 1: probabilities, densities, likelihoods and their logs."""

import math
from itertools import product
from statistics import NormalDist

import numpy as np

import helpers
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
from helpers.exercises.peaks import argmax

sp = lazy("sympy")


def others(answer: str, diagnoses: dict[str, str]) -> list[tuple[str, str]]:
    """The mistakes of a choice whose answer varies: every option that is wrong in this draw.

    >>> others("A", {"A": "Too small.", "B": "Too large."})
    [('B', 'Too large.')]
    """
    return [(option, text) for option, text in diagnoses.items() if option != answer]


@bank_problem("Predicting the time of a journey")
def residuals(rng: np.random.Generator) -> Question:
    x = np.sort(rng.choice(np.arange(1, 8), size=3, replace=False))
    guess = rng.integers(3, 8)
    r = rng.integers(-4, 7, size=3)
    y = guess * x + r
    require(y > 0, r != 0, x @ r != 0)
    best = x @ y / (x @ x)
    return Question(
        text=r"""A model predicts that a bus journey of $x$ km takes $\hat y = ax$ minutes. The
            table shows three journeys, and their observed times $y$.

            <<table>>""",
        values={
            "table": {"$x$": x, "$y$": y},
            "guess": guess,
            "fitted": guess * x,
            "r": r,
            "xx": x @ x,
            "xy2": 2 * x @ y,
            "yy": y @ y,
            "xx2": 2 * x @ x,
            "best": best,
        },
        parts=[
            Array(
                question="""Find the three residuals for $a = <<guess>>$, in minutes. Give them in
                    the order of the table.""",
                answer=r,
                second_route=lambda: y - np.polyval([guess, 0], x),
                mistakes=[
                    (
                        -r,
                        "You subtracted in the wrong order. Which value comes first in a residual?",
                    ),
                    (
                        guess * x,
                        "Those are the predictions. How far is each observation from its "
                        "prediction?",
                    ),
                ],
                hints=["A residual is the observed value minus the predicted value."],
                solution="""The predictions $<<guess>>x$ are <<fitted>>. Subtract each one from its
                    observed time. The residuals are $<<r>>$.""",
            ),
            Number(
                question="""For any $a$, the squares of the three residuals add up to
                    $g(a) = <<xx>>a^2 - <<xy2>>a + <<yy>>$. Find the argmin of $g$.""",
                points=2,
                answer=best,
                second_route=lambda: argmax(
                    lambda a: -((y - np.outer(a, x)) ** 2).sum(axis=1), 0, 20
                ),
                mistakes=[
                    (
                        y @ y - best * (x @ y),
                        "That is the smallest value of g. At which a does it occur?",
                    ),
                    (2 * best, "A factor is missing. What is the derivative of a²?"),
                ],
                hints=[
                    "The argmin is the place where $g$ is smallest. The slope of $g$ is zero there."
                ],
                solution="""The derivative is $g'(a) = <<xx2>>a - <<xy2>>$. It is zero at
                    $a = <<xy2>>/<<xx2>> = <<best>>$. The graph of $g$ opens upwards, so this is the
                    argmin.""",
            ),
        ],
    )


@bank_problem("Hits and misses")
def binomial(rng: np.random.Generator) -> Question:
    n = int(rng.integers(5, 11))
    k = int(rng.integers(2, n - 1))
    p = rng.integers(15, 91) / 100
    shots = rng.permutation(["H"] * k + ["M"] * (n - k))
    one, ways = p**k * (1 - p) ** (n - k), math.comb(n, k)
    last_two = [n * p ** (n - 1) * (1 - p), p**n]
    return Question(
        text="""A player throws a ball at a target <<n>> times. Each throw is a hit (H) with
            probability $p = <<p>>$, and otherwise it is a miss (M). The throws are independent.""",
        values={
            "n": n,
            "k": k,
            "m": n - k,
            "p": p,
            "q": 1 - p,
            "shots": "".join(shots),
            "one": one,
            "ways": ways,
            "any": ways * one,
            "most": n - 1,
            "one_miss": last_two[0],
            "no_miss": last_two[1],
            "tail": sum(last_two),
        },
        parts=[
            Number(
                question=r"""Find the probability of the sequence $\text{<<shots>>}$, in exactly
                    this order.""",
                answer=one,
                second_route=lambda: np.where(shots == "H", p, 1 - p).prod(),
                mistakes=[
                    (
                        ways * one,
                        "That counts every order of the throws. How many orders does the "
                        "question allow?",
                    ),
                    (p**k, "That uses only the hits. What is the probability of each miss?"),
                ],
                hints=["For independent throws, multiply the probabilities."],
                solution=r"""There are <<k>> hits and <<m>> misses. A miss has probability
                    $1 - <<p>> = <<q>>$. So the probability is
                    $<<p>>^{<<k>>} \times <<q>>^{<<m>>} = <<one>>$.""",
            ),
            Number(
                question="Find the probability of exactly <<k>> hits, in any order.",
                answer=ways * one,
                second_route=lambda: one * sum(sum(s) == k for s in product([0, 1], repeat=n)),
                mistakes=[
                    (
                        one,
                        "That is the probability of one sequence. How many sequences have this "
                        "number of hits?",
                    ),
                    (
                        math.perm(n, k) * one,
                        "You counted each sequence several times. Which two factorials does the "
                        "binomial coefficient divide by?",
                    ),
                ],
                hints=["Multiply the probability of one sequence by the number of sequences."],
                solution=r"""There are $\binom{<<n>>}{<<k>>} = <<ways>>$ sequences with <<k>> hits.
                    So the probability is
                    $<<ways>> \times <<p>>^{<<k>>} \times <<q>>^{<<m>>} = <<any>>$.""",
            ),
            Number(
                question="Find the probability of <<most>> hits or more.",
                answer=sum(last_two),
                second_route=lambda: (
                    1 - sum(math.comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(n - 1))
                ),
                mistakes=[
                    (
                        last_two[0],
                        "That is the probability of exactly one miss. Which other result counts?",
                    ),
                    (
                        p ** (n - 1),
                        "That allows a miss in only one place. In how many places can the miss be?",
                    ),
                ],
                hints=["Add the probabilities of <<most>> hits and of <<n>> hits."],
                solution=r"""Exactly <<most>> hits have probability
                    $<<n>> \times <<p>>^{<<most>>} \times <<q>> = <<one_miss>>$. All <<n>> hits have
                    probability $<<p>>^{<<n>>} = <<no_miss>>$. The sum is $<<tail>>$.""",
            ),
        ],
    )


@bank_problem("Flowers of three colours")
def ratio(rng: np.random.Generator) -> Question:
    red, pink, white = counts = rng.integers(2, 6, size=3)
    first, second = rng.choice(np.arange(10, 30, 2), size=2, replace=False) / 100

    def likelihood(theta: float) -> float:
        return theta**red * (2 * theta) ** pink * (1 - 3 * theta) ** white

    def plant_by_plant(theta: float) -> float:
        return np.repeat([theta, 2 * theta, 1 - 3 * theta], counts).prod()

    top, bottom = likelihood(first), likelihood(second)
    require(0.02 < top / bottom < 50, abs(math.log(top / bottom)) > 0.1)
    better = "A" if top > bottom else "B"
    return Question(
        text=r"""A flower is red with probability $\theta$, pink with probability $2\theta$, and
            white with probability $1 - 3\theta$. You look at <<n>> independent flowers, one after
            another. The first <<red>> are red, the next <<pink>> are pink, and the last <<white>>
            are white.""",
        values={
            "n": counts.sum(),
            "red": red,
            "pink": pink,
            "white": white,
            "first": first,
            "second": second,
            "twice": 2 * first,
            "rest": 1 - 3 * first,
            "top": top,
            "bottom": bottom,
            "ratio": top / bottom,
        },
        parts=[
            Number(
                question=r"""Find the likelihood $L(<<first>>)$: the probability of this exact
                    sequence when $\theta = <<first>>$.""",
                answer=top,
                second_route=lambda: plant_by_plant(first),
                mistakes=[
                    (
                        top / 2.0**pink,
                        "A factor is missing. What is the probability of one pink flower?",
                    ),
                    (
                        first * 2 * first * (1 - 3 * first),
                        "That has one factor for each colour. How many flowers are there?",
                    ),
                    (math.log(top), "That is the log-likelihood. The question asks for L."),
                ],
                hints=["Each flower gives one factor: the probability of its colour."],
                solution=r"""Multiply the probabilities of all the flowers:

                    $$L(\theta) = \theta^{<<red>>} (2\theta)^{<<pink>>} (1 - 3\theta)^{<<white>>}.$$

                    So $L(<<first>>) = <<first>>^{<<red>>} \times <<twice>>^{<<pink>>} \times
                    <<rest>>^{<<white>>} = <<top>>$.""",
            ),
            Number(
                question="Find the likelihood ratio $L(<<first>>)/L(<<second>>)$.",
                answer=top / bottom,
                second_route=lambda: plant_by_plant(first) / plant_by_plant(second),
                mistakes=[
                    (bottom / top, "The ratio is upside down. Which guess is on top?"),
                    (
                        (first / second) ** (red + pink),
                        "You left out the white flowers. Does their probability depend on θ?",
                    ),
                ],
                hints=["Calculate $L(<<second>>)$ in the same way, and divide."],
                solution=r"""The same formula gives $L(<<second>>) = <<bottom>>$. So the ratio is

                    $$\frac{<<top>>}{<<bottom>>} = <<ratio>>.$$""",
            ),
            MultipleChoice(
                question=r"""Which statement is right? Answer A, B or C.

                    A: The data are more probable with $\theta = <<first>>$ than with
                    $\theta = <<second>>$.

                    B: The data are more probable with $\theta = <<second>>$ than with
                    $\theta = <<first>>$.

                    C: The ratio is the probability that $\theta = <<first>>$.""",
                options=["A", "B", "C"],
                answer=better,
                second_route=lambda: "AB"[
                    np.argmax([plant_by_plant(first), plant_by_plant(second)])
                ],
                mistakes=[
                    (
                        "B" if better == "A" else "A",
                        "Compare the ratio with 1. Which guess is on top?",
                    ),
                    ("C", "A likelihood is not a probability of θ. What is it the probability of?"),
                ],
                hints=["A likelihood is the probability of the data, for one guess."],
                solution=r"""A ratio above 1 supports the guess on top, which is statement A. A
                    ratio below 1 supports the other guess, which is statement B. Here the ratio is
                    $<<ratio>>$. It is never a probability of $\theta$.""",
            ),
        ],
    )


@bank_problem("The density of a length")
def density(rng: np.random.Generator) -> Question:
    mu, sigma = int(rng.integers(10, 40)), rng.integers(12, 60) / 100
    distance = rng.choice([-1, 1]) * rng.integers(8, 90) / 100
    width = rng.choice([0.01, 0.02, 0.04])
    require(0.4 < abs(distance) / sigma < 2.2)
    x, exponent = mu + distance, -(distance**2) / (2 * sigma**2)
    peak = 1 / math.sqrt(2 * math.pi * sigma**2)
    height = peak * math.exp(exponent)
    return Question(
        text=r"""The length of a screw has a normal distribution, with mean $\mu = <<mu>>$ mm and
            standard deviation $\sigma = <<sigma>>$ mm.""",
        values={
            "mu": mu,
            "sigma": sigma,
            "x": x,
            "distance": distance,
            "exponent": exponent,
            "peak": peak,
            "height": height,
            "low": x - width / 2,
            "high": x + width / 2,
            "width": width,
            "area": height * width,
        },
        parts=[
            Number(
                question="Find the density at $x = <<x>>$ mm. Give it per millimetre.",
                points=2,
                answer=height,
                second_route=lambda: NormalDist(mu, sigma).pdf(x),
                mistakes=[
                    (
                        NormalDist(mu, math.sqrt(sigma)).pdf(x),
                        "You used σ where the formula has σ². Which of the two is given?",
                    ),
                    (
                        math.exp(exponent),
                        "That is only the exponential. Which factor stands in front of it?",
                    ),
                    (
                        peak * math.exp(2 * exponent),
                        "Check the exponent. What do you divide the square by?",
                    ),
                ],
                hints=[
                    r"""The density is $\frac{1}{\sqrt{2\pi\sigma^2}} \exp\left(-\frac{(x -
                    \mu)^2}{2\sigma^2}\right)$."""
                ],
                solution=r"""The distance from the mean is $x - \mu = <<distance>>$. So the exponent
                    is

                    $$-\frac{(<<distance>>)^2}{2 \times <<sigma>>^2} = <<exponent>>.$$

                    The factor in front is $1/\sqrt{2\pi \times <<sigma>>^2} = <<peak>>$. The
                    density is $<<peak>> \times e^{<<exponent>>} = <<height>>$ per millimetre.""",
            ),
            Number(
                question="""Use this density to approximate the probability that a length is between
                    <<low>> mm and <<high>> mm. Do not round the density first.""",
                answer=height * width,
                second_route=lambda: (
                    (NormalDist(mu, sigma).cdf(x + 1e-5) - NormalDist(mu, sigma).cdf(x - 1e-5))
                    * width
                    / 2e-5
                ),
                mistakes=[
                    (
                        height,
                        "That is the density, which is a probability per millimetre. How wide is "
                        "the range?",
                    ),
                    (
                        height * width / 2,
                        "That uses half of the range. How far apart are its two ends?",
                    ),
                ],
                hints=[
                    """The probability is an area under the density. A narrow area is almost a
                    rectangle."""
                ],
                solution=r"""The range has its centre at <<x>>, and its width is
                    $<<high>> - <<low>> = <<width>>$. The probability is about the density times the
                    width: $<<height>> \times <<width>> = <<area>>$.""",
            ),
        ],
    )


@bank_problem("Two guesses for a mean")
def normal_sample(rng: np.random.Generator) -> Question:
    first, variance = int(rng.integers(15, 60)), rng.integers(2, 13)
    second = first + rng.choice([-2, -1, 1, 2])
    x = first + rng.integers(-5, 6, size=4)
    squares, squares2 = ((x - first) ** 2).sum(), ((x - second) ** 2).sum()
    gain = (squares2 - squares) / (2 * variance)
    require(0.1 < abs(gain) < 4, len(set(x)) > 2)
    constant, misfit = -2 * math.log(2 * math.pi * variance), squares / (2 * variance)

    def densities(mu: float) -> float:
        return math.prod(map(NormalDist(mu, math.sqrt(variance)).pdf, x))

    return Question(
        text=r"""Four i.i.d. measurements are <<x>>. They come from $N(\mu, \sigma^2)$, with the
            known variance $\sigma^2 = <<variance>>$.""",
        values={
            "x": x,
            "variance": variance,
            "first": first,
            "second": second,
            "distances": x - first,
            "distances2": x - second,
            "squares": squares,
            "squares2": squares2,
            "constant": constant,
            "misfit": misfit,
            "loglik": constant - misfit,
            "gain": gain,
            "ratio": math.exp(gain),
        },
        parts=[
            Number(
                question=r"Find the log-likelihood at $\mu = <<first>>$. Keep all the constants.",
                points=2,
                answer=constant - misfit,
                second_route=lambda: math.log(densities(first)),
                mistakes=[
                    (
                        -misfit,
                        "You left out the term with log(2πσ²). The question asks for all the "
                        "constants.",
                    ),
                    (
                        constant / 4 - misfit,
                        "You counted the constant once. How many densities are there?",
                    ),
                    (
                        constant - 2 * misfit,
                        "Check the last term. What do you divide the sum of squares by?",
                    ),
                ],
                hints=[
                    r"""Use $\ell = -\frac n2 \log(2\pi\sigma^2) - \frac{1}{2\sigma^2} \sum (x_i -
                    \mu)^2$."""
                ],
                solution=r"""The distances from <<first>> are $<<distances>>$. Their squares add up
                    to <<squares>>. So

                    $$\ell = -\frac42 \log(2\pi \times <<variance>>) - \frac{<<squares>>}{2 \times
                    <<variance>>}.$$

                    This is $<<constant>> - <<misfit>> = <<loglik>>$.""",
            ),
            Number(
                question=r"""Find the likelihood at $\mu = <<first>>$ divided by the likelihood at
                    $\mu = <<second>>$.""",
                points=2,
                answer=math.exp(gain),
                second_route=lambda: densities(first) / densities(second),
                mistakes=[
                    (gain, "That is the difference of the log-likelihoods. How do you undo a log?"),
                    (
                        math.exp(-gain),
                        "The ratio is upside down. Does a smaller sum of squares raise L, or "
                        "lower it?",
                    ),
                    (
                        (constant - misfit) / (constant - misfit - gain),
                        "You divided the log-likelihoods. What does a ratio become when you take "
                        "its log?",
                    ),
                ],
                hints=["Subtract the two log-likelihoods. Their constants cancel."],
                solution=r"""The distances from <<second>> are $<<distances2>>$. Their squares add
                    up to <<squares2>>. The constants cancel, so

                    $$\ell(<<first>>) - \ell(<<second>>) = \frac{<<squares2>> - <<squares>>}{2
                    \times <<variance>>} = <<gain>>.$$

                    The ratio is $e^{<<gain>>} = <<ratio>>$.""",
            ),
        ],
    )


@bank_problem("The log-likelihood for a new density")
def new_density(rng: np.random.Generator) -> Question:
    x = rng.integers(4, 45, size=rng.integers(3, 7)) / 10
    n, total = len(x), x.sum()
    first, second = rng.choice(np.arange(4, 16), size=2, replace=False) / 10
    log_term, other_term = 2 * n * math.log(first / second), total * (first - second)
    gain = log_term - other_term
    require(abs(gain) > 0.3)

    def loglik(theta: float) -> float:
        """From the product of the densities. Two values fix the multiples of log θ and of θ."""
        return math.log(np.prod(theta**2 * x * np.exp(-theta * x)) / x.prod())

    return Question(
        text=r"""The time $x$ to repair a bicycle has the density
            $f(x \mid \theta) = \theta^2 x e^{-\theta x}$, with $\theta > 0$. The times of <<n>>
            independent repairs, in hours, are <<x>>.""",
        values={
            "x": x,
            "n": n,
            "twice": 2 * n,
            "total": total,
            "first": first,
            "second": second,
            "gain": gain,
        },
        parts=[
            Expression(
                question=r"""Give $\ell(\theta)$ as a formula in `theta`, with the data put in as
                    numbers. Leave out every term that does not contain $\theta$.""",
                points=2,
                symbols={"theta": {"positive": True}},
                answer=lambda theta: 2 * n * sp.log(theta) - total * theta,
                second_route=lambda theta: (
                    (loglik(math.e) - math.e * loglik(1)) * sp.log(theta) + loglik(1) * theta
                ),
                mistakes=[
                    (
                        lambda theta: n * sp.log(theta) - total * theta,
                        "A factor is missing. What is the log of θ²?",
                    ),
                    (
                        lambda theta: 2 * sp.log(theta) - total * theta,
                        "You counted the log term once. How many densities are there?",
                    ),
                ],
                hints=["Take the log of one density. Then add over the observations."],
                solution=r"""The log of one density is $2\log\theta + \log x - \theta x$. Leave out
                    $\log x$, which has no $\theta$. There are <<n>> times, and their total is
                    <<total>>. So

                    $$\ell(\theta) = <<twice>> \log\theta - <<total>>\,\theta.$$""",
            ),
            Number(
                question=r"Find $\ell(<<first>>) - \ell(<<second>>)$.",
                answer=gain,
                second_route=lambda: loglik(first) - loglik(second),
                mistakes=[
                    (
                        log_term / math.log(10) - other_term,
                        "You used the log to base 10. Which log does this course use?",
                    ),
                    (
                        math.exp(gain),
                        "That is the likelihood ratio. The question asks for a difference of logs.",
                    ),
                ],
                hints=["Put each value into your formula. The terms that you left out cancel."],
                solution=r"""Put both values into $\ell$, and subtract:

                    $$<<twice>>\,(\log <<first>> - \log <<second>>) - <<total>>\,(<<first>> -
                    <<second>>) = <<gain>>.$$""",
            ),
        ],
    )


@bank_problem("Thousands of answers")
def large_survey(rng: np.random.Generator) -> Question:
    copies = int(rng.integers(2, 6))
    first, second = rng.choice([0.3, 0.35, 0.4, 0.45, 0.55, 0.6], size=2, replace=False)
    people = 100 * int(rng.integers(10, 30))
    n, k = copies * people, copies * rng.binomial(people, first)
    yes, no = k * math.log(first / second), (n - k) * math.log((1 - first) / (1 - second))
    gain = yes + no
    require(gain > 10)

    def difference(k: int, n: int) -> float:
        return float(helpers.coin_loglik(first, k, n) - helpers.coin_loglik(second, k, n))

    return Question(
        text="""A file has <<n>> answers to a question, and <<k>> of them are "yes". Treat the
            answers as i.i.d., with probability $p$ of "yes". Two guesses are $p = <<first>>$ and
            $p = <<second>>$.""",
        values={
            "n": n,
            "k": k,
            "m": n - k,
            "first": first,
            "second": second,
            "not_first": 1 - first,
            "not_second": 1 - second,
            "gain": gain,
            "power": gain / math.log(10),
            "copies": copies,
            "true": gain / copies,
        },
        parts=[
            Number(
                question=r"Find $\ell(<<first>>) - \ell(<<second>>)$. Do not round the logs.",
                points=2,
                answer=gain,
                second_route=lambda: difference(k, n),
                mistakes=[
                    (
                        yes,
                        "That uses only the answers that are yes. What do the other answers add?",
                    ),
                    (
                        gain / math.log(10),
                        "You used the log to base 10. Which log does this course use?",
                    ),
                ],
                hints=[
                    r"""The binomial coefficient cancels, so use
                    $\ell(p) = k \log p + (n - k) \log(1 - p)$."""
                ],
                solution=r"""There are <<k>> answers "yes" and <<m>> others. The binomial
                    coefficient cancels. So the difference is

                    $$<<k>> \log\frac{<<first>>}{<<second>>} + <<m>>
                    \log\frac{<<not_first>>}{<<not_second>>} = <<gain>>.$$""",
            ),
            Number(
                question="""Write the ratio $L(<<first>>)/L(<<second>>)$ as $10^c$. Find $c$, and do
                    not round it to a whole number.""",
                answer=gain / math.log(10),
                second_route=lambda: (
                    k * math.log10(first / second)
                    + (n - k) * math.log10((1 - first) / (1 - second))
                ),
                mistakes=[
                    (gain, "That is the power of e. The question asks for the power of 10."),
                    (
                        gain * math.log(10),
                        "You multiplied by log 10. Should the power of 10 be larger than the "
                        "power of e, or smaller?",
                    ),
                ],
                hints=["Take the natural log of $10^c$, and set it equal to your difference."],
                solution=r"""The log of the ratio is $c \log 10 = <<gain>>$. So
                    $c = <<gain>>/\log 10 = <<power>>$.""",
            ),
            Number(
                question=r"""You learn that, by mistake, each person's answer appears <<copies>>
                    times in the file. Find $\ell(<<first>>) - \ell(<<second>>)$ when each person
                    counts only once.""",
                answer=gain / copies,
                second_route=lambda: difference(k // copies, people),
                mistakes=[
                    (
                        gain,
                        "The proportion stays the same, but the evidence does not. How many "
                        "terms does ℓ have now?",
                    ),
                    (
                        gain * copies,
                        "That makes the evidence stronger. Do you now have more answers, or fewer?",
                    ),
                ],
                hints=["Find the true numbers of the two answers. What happens to each term?"],
                solution="""Both counts are divided by <<copies>>, so both terms are too. The
                    difference is $<<gain>>/<<copies>> = <<true>>$.""",
            ),
        ],
    )
