"""Problems for chapter 2: the maximum likelihood estimate for a coin."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.exercises import (
    Array,
    Expression,
    Function,
    MultipleChoice,
    Number,
    Question,
    bank_problem,
    require,
)
from helpers.exercises.peaks import argmax


def derivative(function: Callable[[float], float], at: float) -> float:
    """The slope of a function, from its values at two close points.

    >>> round(derivative(math.log, 4), 6)
    0.25
    """
    step = 1e-4 * (abs(at) or 1)
    return (function(at + step) - function(at - step)) / (2 * step)


def standard_error(loglik: Callable[[float], float], mle: float) -> float:
    """The standard error from the curvature of a log-likelihood, with no algebra.

    >>> round(standard_error(lambda mu: -(mu**2) / 8, 0), 6)
    2.0
    """
    return 1 / math.sqrt(-derivative(lambda at: derivative(loglik, at), mle))


def _loglik(p: Any, k: int, n: int) -> Any:
    return k * np.log(p) + (n - k) * np.log(1 - p)


@bank_problem("Seeds that grow")
def estimate(rng: np.random.Generator) -> Question:
    n = 5 * int(rng.integers(4, 21))
    k = int(rng.integers(4, n - 3))
    claim = rng.choice([0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8])
    p, score = k / n, k / claim - (n - k) / (1 - claim)
    require(abs(p - claim) > 0.04)
    return Question(
        text="""A gardener sows <<n>> seeds, and <<k>> of them grow. Each seed grows with
            probability $p$, independently of the others.""",
        values={"n": n, "k": k, "m": n - k, "claim": claim, "p": p, "score": score},
        parts=[
            Number(
                question="Find the maximum likelihood estimate of $p$.",
                answer=p,
                second_route=lambda: argmax(lambda p: _loglik(p, k, n), 0, 1),
                mistakes=[
                    (1 - p, "That is the proportion that did not grow. Which outcome has p?"),
                    (k / (n - k), "That is the odds. What do you divide by for a proportion?"),
                ],
                hints=[r"Set the derivative of $\ell(p) = k \log p + (n - k) \log(1 - p)$ to 0."],
                solution=r"""Without the constant, $\ell(p) = <<k>> \log p + <<m>> \log(1 - p)$. So
                    the score is

                    $$\ell'(p) = \frac{<<k>>}{p} - \frac{<<m>>}{1 - p}.$$

                    Set it to zero, and multiply by $p(1 - p)$. This gives $<<k>>(1 - p) = <<m>>p$,
                    so $<<k>> = <<n>>p$ and $\hat p = <<k>>/<<n>> = <<p>>$. The second derivative is
                    negative, so this is the maximum.""",
            ),
            Number(
                question=r"The packet says $p = <<claim>>$. Find the score $\ell'(<<claim>>)$.",
                points=2,
                answer=score,
                second_route=lambda: derivative(lambda p: _loglik(p, k, n), claim),
                mistakes=[
                    (
                        k / claim + (n - k) / (1 - claim),
                        "The second term has the wrong sign. What is the derivative of log(1 − p)?",
                    ),
                    (
                        _loglik(claim, k, n),
                        "That is the value of ℓ. The score is its slope: differentiate first.",
                    ),
                ],
                hints=[r"Differentiate $\ell(p)$, and then put in $p = <<claim>>$."],
                solution=r"""Put $p = <<claim>>$ into the score:

                    $$\ell'(<<claim>>) = \frac{<<k>>}{<<claim>>}
                    - \frac{<<m>>}{1 - <<claim>>} = <<score>>.$$""",
            ),
            MultipleChoice(
                question="""Which small change from $p = <<claim>>$ makes the likelihood larger?
                    Answer A, B or C.

                    A: A larger $p$.

                    B: A smaller $p$.

                    C: Neither, because the likelihood is already at its maximum.""",
                options=["A", "B", "C"],
                answer="A" if score > 0 else "B",
                second_route=lambda: "A" if p > claim else "B",
                mistakes=[
                    ("B" if score > 0 else "A", "What does the sign of a slope tell you?"),
                    ("C", "What is the score at a maximum? Compare it with yours."),
                ],
                hints=["The score is the slope of the log-likelihood."],
                solution=r"""The likelihood rises towards $\hat p = <<p>>$. A positive score means
                    that a larger $p$ is better (A). A negative score means that a smaller $p$ is
                    better (B). Here the score is $<<score>>$.""",
            ),
        ],
    )


@bank_problem("Both parts must work")
def all_pass(rng: np.random.Generator) -> Question:
    n = int(rng.integers(20, 101))
    k = int(rng.integers(3, n - 2))
    return Question(
        text="""A device works only if both of its two parts work. Each part works with probability
            $p$, independently. Of <<n>> devices, <<k>> work.""",
        values={"n": n, "k": k, "m": n - k, "p": math.sqrt(k / n)},
        parts=[
            Expression(
                question=r"Give the score $\ell'(p)$ as a formula in `p`.",
                points=2,
                symbols={"p": {"positive": True}},
                where={"p": (0, 1)},
                answer=lambda p: 2 * k / p - 2 * (n - k) * p / (1 - p**2),
                second_route=lambda p: 2 * (k - n * p**2) / (p * (1 - p**2)),
                mistakes=[
                    (
                        lambda p: k / p - (n - k) / (1 - p),
                        "That is the score for one part. How often does a whole device work?",
                    ),
                    (
                        lambda p: 2 * k / p - (n - k) / (1 - p**2),
                        "The chain rule is missing. What is the derivative of 1 − p²?",
                    ),
                ],
                hints=["A device works with probability $p^2$, and fails with $1 - p^2$."],
                solution=r"""Without the constant, $\ell(p) = <<k>> \log p^2 + <<m>> \log(1 - p^2)$.
                    So
                    $$\ell'(p) = <<k>> \cdot \frac{2}{p} - <<m>> \cdot \frac{2p}{1 - p^2}.$$""",
            ),
            Number(
                question="Find the maximum likelihood estimate of $p$.",
                answer=math.sqrt(k / n),
                second_route=lambda: argmax(lambda p: _loglik(p**2, k, n), 0, 1),
                mistakes=[
                    (
                        k / n,
                        "That estimates the probability that a whole device works. How is it "
                        "related to p?",
                    ),
                    ((k / n) ** 2, "You squared the proportion. Which of the two is p²?"),
                ],
                hints=["First estimate $p^2$, the probability that a device works."],
                solution=r"""Set the score to zero, and multiply by $p(1 - p^2)/2$. This gives
                    $<<k>>(1 - p^2) = <<m>>p^2$, so $p^2 = <<k>>/<<n>>$. Then
                    $\hat p = \sqrt{<<k>>/<<n>>} = <<p>>$.""",
            ),
        ],
    )


@bank_problem("Two days of tosses, in code")
def two_days(rng: np.random.Generator) -> Question:
    tosses = rng.integers(8, 60, size=2)
    heads = rng.integers(2, tosses - 1)
    k, n = heads.sum(), tosses.sum()
    return Question(
        text="""A coin gives heads with probability $p$. On Monday, it gives <<k1>> heads in <<n1>>
            tosses. On Tuesday, it gives <<k2>> heads in <<n2>> tosses. All the tosses are
            independent.""",
        values={
            "k1": heads[0],
            "k2": heads[1],
            "n1": tosses[0],
            "n2": tosses[1],
            "k": k,
            "m": n - k,
            "n": n,
            "both": 2 * k * (n - k) / n**2,
        },
        parts=[
            Function(
                question="""Write a Python function of `p` that returns the log-likelihood of all
                    the tosses. Leave out the binomial coefficients.""",
                points=2,
                cases=lambda rng: [(0.5,), (0.2,), (0.9,)],
                answer=lambda p: _loglik(p, k, n),
                second_route=lambda p: sum(map(_loglik, [p, p], heads, tosses)),
                mistakes=[
                    (
                        lambda p: p**k * (1 - p) ** (n - k),
                        "That is the likelihood. The question asks for its logarithm.",
                    ),
                    (
                        lambda p: _loglik(p, k, n + k),
                        "That counts every toss as a tail. How many tails were there?",
                    ),
                ],
                hints=["The days are independent, so their log-likelihoods add."],
                solution="""In all there are <<k>> heads and <<m>> tails.

                    ```python
                    def loglik(p):
                        return <<k>> * np.log(p) + <<m>> * np.log(1 - p)
                    ```""",
            ),
            Number(
                question="""You will toss the coin two more times. Find the MLE of the probability
                    of one head and one tail, in any order.""",
                answer=2 * k * (n - k) / n**2,
                second_route=lambda: (
                    1 - (best := argmax(lambda p: _loglik(p, k, n), 0, 1)) ** 2 - (1 - best) ** 2
                ),
                mistakes=[
                    (
                        k * (n - k) / n**2,
                        "That is the probability of one order. How many orders are there?",
                    ),
                    (k / n, "That is the MLE of p. Which function of p does the question ask for?"),
                ],
                hints=[
                    r"Write the probability as a function of $p$. By invariance, put in $\hat p$."
                ],
                solution=r"""From both days, $\hat p = <<k>>/<<n>>$. One head and one tail have
                    probability $2p(1 - p)$. By invariance, its MLE is

                    $$2 \times \frac{<<k>>}{<<n>>} \times \frac{<<m>>}{<<n>>} = <<both>>.$$""",
            ),
        ],
    )


@bank_problem("Trying until it works")
def attempts(rng: np.random.Generator) -> Question:
    tries = rng.integers(1, rng.integers(7, 30), size=rng.integers(4, 13))
    n, total = len(tries), tries.sum()
    p, failures = n / total, total - n
    require(failures > n)
    bend = n / p**2 + failures / (1 - p) ** 2

    def loglik(p: Any) -> Any:
        return sum(np.log((1 - p) ** (m - 1) * p) for m in tries)

    return Question(
        text="""Each attempt to send a message works with probability $p$, independently. A phone
            tries again until the message is sent. For <<n>> messages, the numbers of attempts are
            <<tries>>. Each number includes the attempt that worked.""",
        values={
            "n": n,
            "tries": tries,
            "total": total,
            "failures": failures,
            "p": p,
            "bend": bend,
            "se": bend**-0.5,
        },
        parts=[
            Number(
                question="Find the MLE of $p$.",
                points=2,
                answer=p,
                second_route=lambda: argmax(loglik, 0, 1),
                mistakes=[
                    (
                        np.mean(1 / tries),
                        "That is the average of separate estimates. What is the likelihood of "
                        "all the data together?",
                    ),
                    (
                        total / n,
                        "That is the average number of attempts. Can a probability be above 1?",
                    ),
                    (
                        n / (total + n),
                        "You counted every attempt as a failure. How many attempts failed?",
                    ),
                ],
                hints=["A message that needs $m$ attempts has probability $(1 - p)^{m - 1} p$."],
                solution=r"""Of the <<total>> attempts, <<n>> worked and <<failures>> failed. So
                    $\ell(p) = <<n>> \log p + <<failures>> \log(1 - p)$, and

                    $$\ell'(p) = \frac{<<n>>}{p} - \frac{<<failures>>}{1 - p}.$$

                    This is zero when $<<n>>(1 - p) = <<failures>>p$. So
                    $\hat p = <<n>>/<<total>> = <<p>>$.""",
            ),
            Number(
                question=r"""Find the standard error of $\hat p$ from the second derivative of
                    $\ell$. Do not round $\hat p$ first.""",
                points=2,
                answer=bend**-0.5,
                second_route=lambda: standard_error(loglik, p),
                mistakes=[
                    (1 / bend, "That is the square of the standard error. Which step is left?"),
                    (
                        math.sqrt(p * (1 - p) / n),
                        "You used the number of messages in the formula for a coin. What is one "
                        "toss here?",
                    ),
                    (
                        math.sqrt(bend),
                        "That grows when you have more data. Should a standard error grow?",
                    ),
                ],
                hints=[
                    r"Differentiate the score. Then use $\mathrm{SE} = 1/\sqrt{-\ell''(\hat p)}$."
                ],
                solution=r"""Differentiate the score:

                    $$\ell''(p) = -\frac{<<n>>}{p^2} - \frac{<<failures>>}{(1 - p)^2}.$$

                    At $\hat p = <<n>>/<<total>>$, this is $-<<bend>>$. So
                    $\mathrm{SE} = 1/\sqrt{<<bend>>} = <<se>>$.""",
            ),
        ],
    )


@bank_problem("A probability with known limits")
def boundary(rng: np.random.Generator) -> Question:
    low = rng.integers(15, 46) / 100
    high = low + rng.choice([0.1, 0.15, 0.2, 0.25])
    n, m = rng.choice([20, 25, 40, 50]), rng.integers(2, 5)
    k = int(rng.integers(2, n - 1))
    require(not low - 0.03 < k / n < high + 0.03)
    p, far = (low, high) if k / n < low else (high, low)
    score = k / p - (n - k) / (1 - p)

    def searched() -> float:
        return argmax(lambda p: _loglik(p, k, n), low, high)

    return Question(
        text=r"""Each ticket in a game wins with probability $p$, independently. The rules say that
            $<<low>> \le p \le <<high>>$, and no other value is possible. You buy <<n>> tickets, and
            <<k>> of them win.""",
        values={
            "low": low,
            "high": high,
            "n": n,
            "k": k,
            "lost": n - k,
            "share": k / n,
            "p": p,
            "score": score,
            "m": m,
            "some": 1 - (1 - p) ** m,
        },
        parts=[
            Number(
                question="Find the MLE of $p$.",
                answer=p,
                second_route=searched,
                mistakes=[
                    (k / n, "The score is zero there. But do the rules allow this value?"),
                    (
                        far,
                        "That is the worst of the possible values. In which direction does ℓ rise?",
                    ),
                ],
                hints=[r"Sketch $\ell(p)$, and mark the values that are possible."],
                solution=r"""The score is zero only at $<<k>>/<<n>> = <<share>>$, which is not
                    possible. On both sides, $\ell$ rises towards that point. So the MLE is the
                    nearest possible value, $\hat p = <<p>>$.""",
            ),
            Number(
                question="Find the score at the MLE.",
                answer=score,
                second_route=lambda: derivative(lambda p: _loglik(p, k, n), searched()),
                mistakes=[
                    (
                        0.0,
                        "The score is zero at a maximum inside the range. Where is this maximum?",
                    ),
                    (
                        k / p + (n - k) / (1 - p),
                        "The second term has the wrong sign. What is the derivative of log(1 − p)?",
                    ),
                ],
                hints=[r"The score is $\ell'(p) = k/p - (n - k)/(1 - p)$."],
                solution=r"""The MLE is on the boundary, so the score need not be zero:

                    $$\ell'(<<p>>) = \frac{<<k>>}{<<p>>} - \frac{<<lost>>}{1 - <<p>>} =
                    <<score>>.$$""",
            ),
            Number(
                question="""A friend buys <<m>> tickets. Find the MLE of the probability that at
                    least one of them wins.""",
                answer=1 - (1 - p) ** m,
                second_route=lambda: sum(searched() * (1 - p) ** lost for lost in range(m)),
                mistakes=[
                    (
                        (1 - p) ** m,
                        "That is the probability that no ticket wins. Which step is left?",
                    ),
                    (
                        m * p,
                        "Adding counts some results more than once. What is the probability that "
                        "no ticket wins?",
                    ),
                ],
                hints=["Write the probability as a function of $p$, and use invariance."],
                solution="""No ticket wins with probability $(1 - p)^{<<m>>}$. So at least one wins
                    with probability $1 - (1 - p)^{<<m>>}$. By invariance, the MLE is
                    $1 - (1 - <<p>>)^{<<m>>} = <<some>>$.""",
            ),
        ],
    )


@bank_problem("Trains that are late")
def interval(rng: np.random.Generator) -> Question:
    n = 10 * int(rng.integers(8, 41))
    k = int(rng.integers(n // 5, 3 * n // 5))
    p, claim = k / n, rng.integers(10, 31) / 100
    se = math.sqrt(p * (1 - p) / n)
    require(1 < (p - claim) / se < 9)
    sides = np.array([-1, 1])

    def curved() -> float:
        return standard_error(lambda p: _loglik(p, k, n), p)

    return Question(
        text="""Of <<n>> trains, <<k>> are late. Each train is late with probability $p$,
            independently of the others.""",
        values={
            "n": n,
            "k": k,
            "p": p,
            "se": se,
            "half": 1.96 * se,
            "ends": p + 1.96 * se * sides,
            "claim": claim,
            "z": (p - claim) / se,
        },
        parts=[
            Number(
                question=r"Find the standard error of $\hat p$.",
                answer=se,
                second_route=curved,
                mistakes=[
                    (se**2, "That is the square of the standard error. Which step is left?"),
                    (
                        se * math.sqrt(n),
                        "That is the standard deviation for one train. How many trains are there?",
                    ),
                    (
                        se * n,
                        "That is the standard error of the count. The question asks about the "
                        "proportion.",
                    ),
                ],
                hints=[r"For a coin, $\mathrm{SE} = \sqrt{\hat p(1 - \hat p)/n}$."],
                solution=r"""The MLE is $\hat p = <<k>>/<<n>> = <<p>>$. So

                    $$\mathrm{SE} = \sqrt{\frac{<<p>> \times (1 - <<p>>)}{<<n>>}} = <<se>>.$$""",
            ),
            Array(
                question=r"""Give the 95% confidence interval $\hat p \pm 1.96\,\mathrm{SE}$, with
                    the lower end first. Do not round $\hat p$ or SE first.""",
                answer=p + 1.96 * se * sides,
                second_route=lambda: (k + 1.96 * n * curved() * sides) / n,
                mistakes=[
                    (
                        p + se * sides,
                        "That is one standard error on each side. How many does 95% need?",
                    ),
                    (
                        p + 1.96 * se**2 * sides,
                        "That interval is too narrow. Did you take the square root in SE?",
                    ),
                ],
                hints=[
                    """Multiply the standard error by 1.96. Subtract this from the estimate, and
                    then add it to the estimate."""
                ],
                solution=r"""Each end is $1.96 \times <<se>> = <<half>>$ from the estimate. So the
                    interval is $<<p>> \pm <<half>>$, which is $(<<ends>>)$.""",
            ),
            Number(
                question=r"""The company claims that $p = <<claim>>$. How many standard errors is
                    $\hat p$ above this value? Use the standard error of part (a), without
                    rounding.""",
                answer=(p - claim) / se,
                second_route=lambda: (k - n * claim) / (n * curved()),
                mistakes=[
                    (
                        p - claim,
                        "That is the difference itself. How many standard errors fit into it?",
                    ),
                    (
                        (p - claim) / (1.96 * se),
                        "You divided by half of the width of the interval. Is that one standard "
                        "error?",
                    ),
                ],
                hints=["Divide the difference by the standard error."],
                solution="""The distance is $(<<p>> - <<claim>>)/<<se>> = <<z>>$ standard errors. A
                    value that is more than 1.96 standard errors away is outside the interval.""",
            ),
        ],
    )


@bank_problem("Inside the likelihood interval?")
def drop(rng: np.random.Generator) -> Question:
    n, perfect = int(rng.integers(10, 41)), rng.integers(5, 61)
    k = int(rng.integers(2, n - 1))
    p, claim = k / n, rng.integers(3, 18) / 20
    top, there = _loglik(p, k, n), _loglik(claim, k, n)
    fall, end = top - there, math.exp(-1.92 / perfect)
    require(0.5 < fall < 6, abs(fall - 1.92) > 0.1)
    inside = fall < 1.92

    def relative() -> float:
        return (claim / p) ** k * ((1 - claim) / (1 - p)) ** (n - k)

    return Question(
        text="""A medicine helps each patient with probability $p$, independently. In a test, it
            helps <<k>> of <<n>> patients.""",
        values={
            "n": n,
            "k": k,
            "m": n - k,
            "claim": claim,
            "top": top,
            "there": there,
            "fall": fall,
            "perfect": perfect,
            "end": end,
        },
        parts=[
            Number(
                question=r"""Find the drop $\ell(\hat p) - \ell(<<claim>>)$. Do not round the two
                    log-likelihoods first.""",
                points=2,
                answer=fall,
                second_route=lambda: -math.log(relative()),
                mistakes=[
                    (
                        fall / math.log(10),
                        "You used the log to base 10. Which log does this course use?",
                    ),
                    (
                        math.exp(fall),
                        "That is the likelihood ratio. The drop is a difference of logs.",
                    ),
                    (
                        k * math.log(p / claim),
                        "That uses only the patients who were helped. What do the others add?",
                    ),
                ],
                hints=[
                    r"""The binomial coefficient cancels, so use
                    $\ell(p) = k \log p + (n - k) \log(1 - p)$."""
                ],
                solution=r"""Without the constant, $\ell(p) = <<k>> \log p + <<m>> \log(1 - p)$. At
                    $\hat p = <<k>>/<<n>>$, this is $<<top:.4f>>$. At <<claim>>, it is
                    $<<there:.4f>>$. The first minus the second is $<<fall>>$.""",
            ),
            MultipleChoice(
                question="""Is $p = <<claim>>$ inside the 95% likelihood interval? Answer A, B or C.

                    A: Yes.

                    B: No.

                    C: We cannot say without the standard error.""",
                options=["A", "B", "C"],
                answer="A" if inside else "B",
                second_route=lambda: "A" if relative() > 0.147 else "B",
                mistakes=[
                    (
                        "B" if inside else "A",
                        "Compare your drop with the limit. Does the interval keep the small "
                        "drops, or the large ones?",
                    ),
                    (
                        "C",
                        "The standard error belongs to the other interval. What defines the "
                        "likelihood interval?",
                    ),
                ],
                hints=["The likelihood interval contains every value whose drop is at most 1.92."],
                solution="""A drop of at most 1.92 is inside the interval (A). A larger drop is
                    outside (B). Here the drop is $<<fall>>$.""",
            ),
            Number(
                question="""A different medicine helps all <<perfect>> patients in its test. Find
                    the lower end of the 95% likelihood interval for its $p$.""",
                points=2,
                answer=end,
                second_route=lambda: argmax(lambda p: -abs(p**perfect - math.exp(-1.92)), 0.5, 1),
                mistakes=[
                    (1.0, "That is the MLE. How far can p fall before the drop reaches the limit?"),
                    (
                        1 - end,
                        "That is a limit for the probability that the medicine does not help. "
                        "What is p?",
                    ),
                    (
                        math.exp(-1.92),
                        "That is the likelihood at the end of the interval. Which p gives it?",
                    ),
                ],
                hints=[
                    r"""Here $L(p) = p^{<<perfect>>}$. Find its maximum, and then set the drop in
                    $\ell$ to 1.92."""
                ],
                solution=r"""Here $\ell(p) = <<perfect>> \log p$. Its maximum is 0, at $\hat p = 1$.
                    At the end of the interval, the drop is $-<<perfect>> \log p = 1.92$. So
                    $\log p = -1.92/<<perfect>>$, and $p = e^{-1.92/<<perfect>>} = <<end>>$.""",
            ),
        ],
    )
