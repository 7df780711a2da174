"""Problems for chapter 13: counts, waiting times and censored data."""

import math
from typing import Any

import numpy as np

from helpers.exercises import (
    Array,
    Expression,
    MultipleChoice,
    Number,
    Question,
    bank_problem,
    require,
)
from helpers.exercises.bank.coin import derivative, standard_error
from helpers.exercises.peaks import argmax


def _poisson(k: int, rate: Any) -> Any:
    return rate**k * np.exp(-rate) / math.factorial(k)


def _counts_loglik(rate: Any, counts: Any) -> Any:
    return sum(np.log(_poisson(k, rate)) for k in counts)


def _waits_loglik(rate: Any, seen: Any, censored: Any = ()) -> Any:
    """A log density for each time that was seen, and a log survival for each censored time."""
    return sum(np.log(rate) - rate * t for t in seen) - sum(rate * t for t in censored)


@bank_problem("Goals in a table of frequencies")
def counts(rng: np.random.Generator) -> Question:
    k, n = np.arange(5), int(rng.integers(20, 81))
    often = 1 + rng.multinomial(n - 5, rng.dirichlet([12, 18, 13, 6, 2]))
    total = int(k @ often)
    rate = total / n

    def loglik(rate: Any) -> Any:
        return sum(times * np.log(_poisson(goals, rate)) for goals, times in enumerate(often))

    return Question(
        text=r"""A team scored $k$ goals in $m$ of its matches, as the table shows. The numbers of
            goals in the matches are independent Poisson counts, with the rate $\lambda$ for one
            match. Do not round $\hat\lambda$ before you use it again.

            <<table>>""",
        values={
            "table": {"$k$": k, "$m$": often},
            "n": n,
            "products": k * often,
            "total": total,
            "rate": rate,
            "se": math.sqrt(rate / n),
            "tail": 1 - (1 + rate) * math.exp(-rate),
        },
        parts=[
            Number(
                question=r"Find the MLE of $\lambda$.",
                answer=rate,
                second_route=lambda: argmax(loglik, 0, 5),
                mistakes=[
                    (
                        total / 5,
                        "You divided by the number of columns. How many matches were there?",
                    ),
                    (
                        n / total,
                        "That is the number of matches for each goal. What is the rate for one "
                        "match?",
                    ),
                    (n / 5, "That is the average of the row m. How many goals were there in all?"),
                ],
                hints=["Find the number of matches, and the total number of goals."],
                solution=r"""There are $n = <<n>>$ matches. The products $km$ are <<products>>, so
                    there are $S = <<total>>$ goals. The score $S/\lambda - n$ is zero at
                    $\hat\lambda = <<total>>/<<n>> = <<rate>>$.""",
            ),
            Number(
                question=r"Find the standard error of $\hat\lambda$.",
                answer=math.sqrt(rate / n),
                second_route=lambda: standard_error(loglik, rate),
                mistakes=[
                    (rate / n, "That is the square of the standard error. Which step is left?"),
                    (
                        rate / math.sqrt(n),
                        "That formula is for waiting times. What is the second derivative of ℓ "
                        "for counts?",
                    ),
                    (
                        math.sqrt(rate),
                        "That is the standard deviation for one match. How many matches were "
                        "there?",
                    ),
                ],
                hints=[
                    r"""The second derivative of $\ell$ is $-S/\lambda^2$, where $S$ is the total
                    count."""
                ],
                solution=r"""At the MLE, $-\ell'' = S/\hat\lambda^2 = n/\hat\lambda$. So
                    $\mathrm{SE} = \sqrt{<<rate>>/<<n>>} = <<se>>$.""",
            ),
            Number(
                question="""Find the MLE of the probability that the team scores 2 goals or more in
                    its next match.""",
                points=2,
                answer=1 - (1 + rate) * math.exp(-rate),
                second_route=lambda: sum(_poisson(goals, rate) for goals in range(2, 20)),
                mistakes=[
                    (
                        _poisson(2, rate),
                        "That is the probability of exactly 2 goals. Which other results count?",
                    ),
                    (
                        1 - math.exp(-rate),
                        "That includes the matches with 1 goal. Which results must you subtract?",
                    ),
                    (
                        often[2:].sum() / n,
                        "That is the observed proportion. What does the Poisson model give, at "
                        "the MLE?",
                    ),
                ],
                hints=[
                    r"""Subtract the probabilities of 0 and of 1 from 1. By invariance, put in
                    $\hat\lambda$."""
                ],
                solution=r"""The probability of 0 goals is $e^{-\lambda}$, and the probability of 1
                    goal is $\lambda e^{-\lambda}$. By invariance, the MLE is

                    $$1 - e^{-<<rate>>} - <<rate>> \times e^{-<<rate>>} = <<tail>>.$$""",
            ),
        ],
    )


@bank_problem("The time between customers")
def waiting(rng: np.random.Generator) -> Question:
    times = np.ceil(rng.exponential(rng.integers(6, 20), size=rng.integers(5, 9))).astype(int)
    n, total, limit = len(times), times.sum(), rng.integers(3, 16)
    rate, longer = 60 * n / total, math.exp(-limit * n / total)
    require(0.1 < longer < 0.9)

    def loglik(rate: Any) -> Any:
        return _waits_loglik(rate, times / 60)

    def area() -> float:
        """Under the density, from 0 to the limit, by thin rectangles."""
        middles = (np.arange(5000) + 0.5) / 5000 * limit / 60
        return np.mean(rate * np.exp(-rate * middles)) * limit / 60

    return Question(
        text="""A shop records <<n>> waiting times between its customers. In minutes, they are
            <<times>>. The times are independent and exponential, with the same rate.""",
        values={
            "n": n,
            "times": times,
            "total": total,
            "rate": rate,
            "se": rate / math.sqrt(n),
            "limit": limit,
            "shorter": 1 - longer,
        },
        parts=[
            Array(
                question="""Find the MLE of the rate, and then its standard error. Give both in
                    customers per **hour**.""",
                points=2,
                answer=[rate, rate / math.sqrt(n)],
                second_route=lambda: [argmax(loglik, 0, 100), standard_error(loglik, rate)],
                mistakes=[
                    (
                        [rate / 60, rate / 60 / math.sqrt(n)],
                        "Those are per minute. Which unit does the question ask for?",
                    ),
                    (
                        [total / n, total / n**1.5],
                        "That is the mean wait. How is the rate related to it?",
                    ),
                    (
                        [rate, math.sqrt(rate / n)],
                        "The rate is right. Your standard error is for counts. What is the "
                        "second derivative of ℓ for waits?",
                    ),
                ],
                hints=[r"With the total time $T$ in hours, $\ell = n \log\lambda - \lambda T$."],
                solution=r"""The total time is <<total>> minutes, so $T = <<total>>/60$ hours. The
                    score $n/\lambda - T$ is zero at
                    $\hat\lambda = <<n>> \times 60/<<total>> = <<rate>>$. The second derivative is
                    $-n/\lambda^2$, so $\mathrm{SE} = <<rate>>/\sqrt{<<n>>} = <<se>>$.""",
            ),
            Number(
                question="""Find the MLE of the probability that the next wait is at most <<limit>>
                    minutes. Do not round the rate first.""",
                points=2,
                answer=1 - longer,
                second_route=area,
                mistakes=[
                    (longer, "That is the probability of a longer wait. Which step is left?"),
                    (
                        n / total * longer,
                        "That is the density at this time. Which area gives the probability?",
                    ),
                    (
                        np.mean(times <= limit),
                        "That is the observed proportion. What does the exponential model give, "
                        "at the MLE?",
                    ),
                ],
                hints=[
                    r"""The probability of waiting longer than $t$ is $e^{-\lambda t}$. Use the same
                    unit of time for $\lambda$ and $t$."""
                ],
                solution=r"""The rate per minute is $<<n>>/<<total>>$. A wait is at most $t$ with
                    probability $1 - e^{-\lambda t}$. By invariance, the MLE is
                    $1 - \exp(-<<limit>> \times <<n>>/<<total>>) = <<shorter>>$.""",
            ),
        ],
    )


@bank_problem("Only the total is known")
def sufficient(rng: np.random.Generator) -> Question:
    days = rng.integers(1, 10, size=rng.integers(5, 10))
    n, total = len(days), days.sum()
    first, second = rng.choice(np.arange(6, 15), size=2, replace=False) / 2
    gain = total * math.log(first / second) - n * (first - second)
    require(0.2 < abs(gain) < 4)
    # Which letter is right differs between students.
    right, larger_total, longer = (str(letter) for letter in rng.permutation(["A", "B", "C"]))
    other = rng.multinomial(total, np.ones(n) / n)
    samples = {
        right: other,
        larger_total: rng.permutation(np.r_[days[0] + rng.integers(1, 4), days[1:]]),
        longer: rng.multinomial(total, np.ones(n + 1) / (n + 1)),
    }

    def change(counts: np.ndarray) -> float:
        return _counts_loglik(first, counts) - _counts_loglik(second, counts)

    return Question(
        text=r"""A factory counted its faults on each of <<n>> days. The counts are independent and
            Poisson, with the rate $\lambda$ for one day. The daily counts are lost, but their total
            is <<total>>.""",
        values={
            "n": n,
            "total": total,
            "first": first,
            "second": second,
            "gain": gain,
            "ratio": math.exp(gain),
            **samples,
            "totals": [samples[letter].sum() for letter in "ABC"],
            "sizes": [len(samples[letter]) for letter in "ABC"],
        },
        parts=[
            Number(
                question="""Find the likelihood ratio $L(<<first>>)/L(<<second>>)$. Do not round
                    before the end.""",
                points=2,
                answer=math.exp(gain),
                second_route=lambda: math.exp(change(days)),
                mistakes=[
                    (gain, "That is the difference of the log-likelihoods. How do you undo a log?"),
                    (math.exp(-gain), "The ratio is upside down. Which guess is on top?"),
                    (
                        math.exp(gain + (n - 1) * (first - second)),
                        "You used the factor exp(−λ) only once. How many days are there?",
                    ),
                ],
                hints=[
                    r"""With the total $S$, the likelihood is $\lambda^S e^{-n\lambda}$ times a
                    factor without $\lambda$."""
                ],
                solution=r"""The total is sufficient: without the constant,
                    $\ell(\lambda) = <<total>> \log\lambda - <<n>>\lambda$. So the difference in
                    $\ell$ is

                    $$<<total>> \log\frac{<<first>>}{<<second>>} - <<n>>\,(<<first>> - <<second>>) =
                    <<gain>>.$$

                    The ratio is $e^{<<gain>>} = <<ratio>>$.""",
            ),
            MultipleChoice(
                question="""Three other factories kept their daily counts. Which has the same
                    log-likelihood curve as the first factory, apart from a constant? Answer A, B or
                    C.

                    A: <<A>>

                    B: <<B>>

                    C: <<C>>""",
                options=["A", "B", "C"],
                answer=right,
                second_route=lambda: min(
                    "ABC", key=lambda letter: abs(change(samples[letter]) - gain)
                ),
                mistakes=[
                    (larger_total, "The number of days is the same. What else does ℓ depend on?"),
                    (longer, "The total is the same. What else does ℓ depend on?"),
                ],
                hints=[
                    r"Write $\ell(\lambda)$ without its constant. Which two numbers does it use?"
                ],
                solution=r"""The curve $S \log\lambda - n\lambda$ needs $S = <<total>>$ and
                    $n = <<n>>$. The totals of A, B and C are <<totals>>. Their numbers of days are
                    <<sizes>>. Only one factory matches both.""",
            ),
        ],
    )


@bank_problem("A uniform time with a known lower limit")
def uniform(rng: np.random.Generator) -> Question:
    low, n = int(rng.integers(2, 10)), rng.integers(4, 6)
    x = low + rng.integers(3, 90, size=n) / 10
    top, moments = x.max(), 2 * x.mean() - low
    guess = math.ceil(top) + rng.integers(1, 4)
    ratio = ((guess - low) / (top - low)) ** n
    require(top > low + 4)

    def likelihood(theta: Any) -> Any:
        return np.prod([(value <= theta) / (theta - low) for value in x], axis=0)

    return Question(
        text=r"""The time to deliver a meal is uniform from <<low>> minutes to $\theta$ minutes.
            Only the upper limit $\theta$ is unknown. The times of <<n>> independent deliveries, in
            minutes, are <<x>>.""",
        values={
            "low": low,
            "n": n,
            "x": x,
            "top": top,
            "mean": x.mean(),
            "moments": moments,
            "guess": guess,
            "ratio": ratio,
        },
        parts=[
            Number(
                question=r"Find the MLE of $\theta$, in minutes.",
                answer=top,
                second_route=lambda: argmax(likelihood, low, low + 12),
                mistakes=[
                    (
                        moments,
                        "That matches the mean of the model to the average. Which θ makes L "
                        "largest?",
                    ),
                    (top - low, "That is the width of the range. Where is its upper limit?"),
                    (
                        x.mean(),
                        "With that limit, some of the times are impossible. What is L then?",
                    ),
                ],
                hints=[
                    r"""The density is $1/(\theta - <<low>>)$ inside the range, and 0 outside.
                    Sketch $L(\theta)$."""
                ],
                solution=r"""If $\theta$ is below the longest time, then $L = 0$. Otherwise,
                    $L = 1/(\theta - <<low>>)^{<<n>>}$, which falls as $\theta$ grows. So the MLE is
                    the longest time, $\hat\theta = <<top>>$.""",
            ),
            Number(
                question=r"Estimate $\theta$ by the method of moments, in minutes.",
                answer=moments,
                second_route=lambda: argmax(
                    lambda theta: -abs((low + theta) / 2 - x.mean()), 0, 40
                ),
                mistakes=[
                    (
                        2 * x.mean(),
                        "That formula is for a range that starts at 0. Where is the middle of "
                        "this range?",
                    ),
                    (
                        x.mean(),
                        "That is the average. What is the mean of the model, as a formula in θ?",
                    ),
                ],
                hints=["The mean of a uniform distribution is the middle of its range."],
                solution=r"""The mean of the model is $(<<low>> + \theta)/2$. Set it equal to the
                    average, <<mean>>. Then
                    $\theta = 2 \times <<mean>> - <<low>> = <<moments>>$.""",
            ),
            Number(
                question=r"""Find the likelihood at the MLE divided by the likelihood at
                    $\theta = <<guess>>$.""",
                points=2,
                answer=ratio,
                second_route=lambda: likelihood(top) / likelihood(guess),
                mistakes=[
                    (
                        1 / ratio,
                        "The ratio is upside down. Can any value have a larger likelihood than "
                        "the MLE?",
                    ),
                    ((guess / top) ** n, "You used the density 1/θ. How wide is this range?"),
                    (ratio ** (1 / n), "That is the ratio for one delivery. How many are there?"),
                ],
                hints=[r"Each delivery gives the factor $1/(\theta - <<low>>)$."],
                solution=r"""All the times are possible for both values, so
                    $L = 1/(\theta - <<low>>)^{<<n>>}$. The ratio is

                    $$\left(\frac{<<guess>> - <<low>>}{<<top>> - <<low>>}\right)^{<<n>>} =
                    <<ratio>>.$$""",
            ),
        ],
    )


@bank_problem("Two estimates for a new density")
def new_density(rng: np.random.Generator) -> Question:
    n = int(rng.integers(8, 31))
    x = 1 + rng.pareto(rng.uniform(2, 4), size=n)
    logs, mean = round(np.log(x).sum(), 1), round(x.mean(), 2)
    require(1.2 < mean < 3, logs < n * math.log(mean), logs < 0.9 * n)

    def loglik(theta: Any) -> Any:
        """For equal values with this sum of logs, which is all that the likelihood uses."""
        return n * np.log(theta / math.exp(logs / n) ** (theta + 1))

    def from_slopes(theta: Any) -> Any:
        """The score is c/θ + d, and two slopes fix c and d."""
        at_one, at_two = derivative(loglik, 1), derivative(loglik, 2)
        return round(2 * (at_one - at_two), 4) / theta + round(2 * at_two - at_one, 4)

    return Question(
        text=r"""An insurance company pays claims of size $x \ge 1$. They have the density
            $f(x \mid \theta) = \theta/x^{\theta + 1}$, with $\theta > 1$. For <<n>> independent
            claims, the average is $\bar x = <<mean>>$, and $\sum \log x_i = <<logs>>$.""",
        values={
            "n": n,
            "mean": mean,
            "logs": logs,
            "mle": n / logs,
            "less": mean - 1,
            "moments": mean / (mean - 1),
        },
        parts=[
            Expression(
                question=r"""Give the score $\ell'(\theta)$ as a formula in `theta`, with the data
                    put in as numbers.""",
                points=2,
                symbols={"theta": {"positive": True}},
                answer=lambda theta: n / theta - logs,
                second_route=from_slopes,
                mistakes=[
                    (
                        lambda theta: n / theta + logs,
                        "The second term has the wrong sign. What is the log of a ratio?",
                    ),
                    (
                        lambda theta: 1 / theta - logs,
                        "You counted log θ once. How many densities are there?",
                    ),
                ],
                hints=[r"The log of one density is $\log\theta - (\theta + 1) \log x$."],
                solution=r"""The log of one density is $\log\theta - (\theta + 1) \log x$. Add over
                    the claims, and differentiate:

                    $$\ell(\theta) = <<n>> \log\theta - <<logs>>\,(\theta + 1), \qquad
                    \ell'(\theta) = \frac{<<n>>}{\theta} - <<logs>>.$$""",
            ),
            Number(
                question=r"Find the MLE of $\theta$.",
                answer=n / logs,
                second_route=lambda: argmax(loglik, 1, 20),
                mistakes=[
                    (logs / n, "That is the average of the logs. Does it make your score zero?"),
                    (
                        1 / math.log(mean),
                        "You used the log of the average. Is that the average of the logs?",
                    ),
                ],
                hints=["Set your score to zero."],
                solution=r"""The score is zero at $\hat\theta = <<n>>/<<logs>> = <<mle>>$. The
                    second derivative, $-<<n>>/\theta^2$, is negative. So this is the maximum.""",
            ),
            Number(
                question=r"""This density has the mean $\theta/(\theta - 1)$. Estimate $\theta$ by
                    the method of moments.""",
                answer=mean / (mean - 1),
                second_route=lambda: argmax(lambda theta: -abs(theta / (theta - 1) - mean), 1, 20),
                mistakes=[
                    (mean, "That is the average of the data. Which θ gives the model this mean?"),
                    (
                        1 / (mean - 1),
                        "Check your algebra. When you multiply by θ − 1, which terms does the "
                        "average multiply?",
                    ),
                ],
                hints=[r"Set the mean of the model equal to $\bar x$, and solve for $\theta$."],
                solution=r"""Set $\theta/(\theta - 1) = <<mean>>$. Multiply by $\theta - 1$ to get
                    $\theta = <<mean>>\,\theta - <<mean>>$. So $<<less>>\,\theta = <<mean>>$, and
                    $\theta = <<moments>>$.""",
            ),
        ],
    )


@bank_problem("Pumps that have not failed yet")
def censored(rng: np.random.Generator) -> Question:
    seen, running = (
        np.sort(rng.integers(2, 30, size=rng.integers(3, 7))),
        np.sort(rng.integers(8, 37, size=rng.integers(2, 5))),
    )
    k, n, total = len(seen), len(seen) + len(running), seen.sum() + running.sum()
    mean, limit, claim = total / k, 6 * rng.integers(2, 9), 10 * rng.integers(1, 13)
    top, there = -k * math.log(mean) - k, -k * math.log(claim) - total / claim
    require(0.3 < top - there < 8)

    def loglik(rate: Any) -> Any:
        return _waits_loglik(rate, seen, running)

    return Question(
        text="""The lives of <<n>> pumps are independent and exponential, with the same rate. Of
            these pumps, <<k>> failed. Their ages in months were <<seen>>. The others still worked
            when their records stopped. Their ages in months were <<running>>. Do not round a result
            before you use it again.""",
        values={
            "n": n,
            "k": k,
            "seen": seen,
            "running": running,
            "first": seen.sum(),
            "rest": running.sum(),
            "total": total,
            "mean": mean,
            "limit": limit,
            "survival": math.exp(-limit / mean),
            "claim": claim,
            "top": top,
            "there": there,
            "drop": top - there,
        },
        parts=[
            Number(
                question="Find the MLE of the mean life, in months.",
                points=2,
                answer=mean,
                second_route=lambda: 1 / argmax(loglik, 0, 0.5),
                mistakes=[
                    (
                        total / n,
                        "That treats every pump as a failure. How many failures were seen?",
                    ),
                    (
                        seen.mean(),
                        "That leaves out the pumps that still worked. What do their times tell "
                        "you?",
                    ),
                    (1 / mean, "That is the rate. How is the mean life related to it?"),
                ],
                hints=[
                    """A failure gives a density to the likelihood. A pump that still works gives a
                    survival probability."""
                ],
                solution=r"""Every pump adds its time, so $T = <<first>> + <<rest>> = <<total>>$.
                    Only a failure gives a factor $\lambda$. So
                    $\ell(\lambda) = <<k>> \log\lambda - <<total>>\lambda$. The score is zero at
                    $\hat\lambda = <<k>>/<<total>>$, and the mean life is
                    $<<total>>/<<k>> = <<mean>>$.""",
            ),
            Number(
                question="""Find the MLE of the probability that a new pump works for longer than
                    <<limit>> months.""",
                answer=math.exp(-limit / mean),
                second_route=lambda: _poisson(0, limit * argmax(loglik, 0, 0.5)),
                mistakes=[
                    (
                        1 - math.exp(-limit / mean),
                        "That is the probability that it fails sooner. Which function gives a "
                        "longer life?",
                    ),
                    (
                        math.exp(-limit * n / total),
                        "Your rate treats every pump as a failure. How many failures were seen?",
                    ),
                ],
                hints=[r"Put $\hat\lambda$ into the survival function."],
                solution=r"""The survival function is $e^{-\lambda t}$. By invariance, the MLE is
                    $\exp(-<<limit>> \times <<k>>/<<total>>) = <<survival>>$.""",
            ),
            Number(
                question=r"""The maker claims that the mean life is <<claim>> months. How far is
                    $\ell$ at this claim below the maximum of $\ell$?""",
                points=2,
                answer=top - there,
                second_route=lambda: loglik(argmax(loglik, 0, 0.5)) - loglik(1 / claim),
                mistakes=[
                    (
                        top - there + (n - k) * math.log(claim / mean),
                        "You multiplied log λ by the number of pumps. Which pumps give a factor λ?",
                    ),
                    (
                        math.exp(top - there),
                        "That is the likelihood ratio. The question asks for a difference of logs.",
                    ),
                ],
                hints=[
                    r"""The claim says that $\lambda = 1/<<claim>>$. Find $\ell$ there, and at
                    $\hat\lambda$."""
                ],
                solution=r"""Put each rate into
                    $\ell(\lambda) = <<k>> \log\lambda - <<total>>\lambda$. At
                    $\hat\lambda = <<k>>/<<total>>$, it is $<<top:.4f>>$. At
                    $\lambda = 1/<<claim>>$, it is $<<there:.4f>>$. The drop is $<<drop>>$. A drop
                    of more than 1.92 puts a claim outside the 95% likelihood interval.""",
            ),
        ],
    )


@bank_problem("Zero, or not zero")
def only_zeros(rng: np.random.Generator) -> Question:
    n, volume = rng.integers(20, 97), rng.choice([2, 4, 5, 10, 20])
    clean = rng.integers(n // 5, 3 * n // 4)
    mean, tubes = math.log(n / clean), rng.integers(2, 4)

    def searched() -> float:
        def loglik(rate: Any) -> Any:
            none = _poisson(0, rate * volume)
            return clean * np.log(none) + (n - clean) * np.log(1 - none)

        return argmax(loglik, 0, 1.2)

    return Question(
        text=r"""A laboratory fills <<n>> tubes with <<volume>> ml of river water each. The numbers
            of bacteria in the tubes are independent and Poisson. The water has $\lambda$ bacteria
            per ml, on average. A test shows only whether a tube has any bacteria. It finds none in
            <<clean>> of the tubes.""",
        values={
            "n": n,
            "volume": volume,
            "clean": clean,
            "rate": mean / volume,
            "larger": tubes * volume,
            "times": tubes,
            "some": 1 - (clean / n) ** tubes,
        },
        parts=[
            Number(
                question=r"Find the MLE of $\lambda$, in bacteria per ml.",
                points=3,
                answer=mean / volume,
                second_route=searched,
                mistakes=[
                    (
                        mean,
                        "That is the mean for a whole tube. Which unit does the question ask for?",
                    ),
                    (
                        (n - clean) / n / volume,
                        "That counts one bacterium in each tube that has any. Can a tube have "
                        "more?",
                    ),
                    (
                        math.log(n / (n - clean)) / volume,
                        "You used the tubes that have bacteria. Which tubes have the count 0?",
                    ),
                ],
                hints=[
                    """Each tube is like one toss of a coin. What is the probability that its count
                    is 0?""",
                    "Find the MLE of that probability, and use invariance.",
                ],
                solution=r"""The count in one tube has the mean $<<volume>>\lambda$. So it is 0 with
                    probability $p = e^{-<<volume>>\lambda}$. Each tube is like one toss of a coin,
                    so $\hat p = <<clean>>/<<n>>$. By invariance,

                    $$\hat\lambda = -\frac{1}{<<volume>>} \log\frac{<<clean>>}{<<n>>} =
                    <<rate>>.$$""",
            ),
            Number(
                question="""Find the MLE of the probability that <<larger>> ml of this water has at
                    least one bacterium. Do not round the rate first.""",
                answer=1 - (clean / n) ** tubes,
                second_route=lambda: 1 - _poisson(0, searched() * tubes * volume),
                mistakes=[
                    (
                        (clean / n) ** tubes,
                        "That is the probability of no bacteria. Which step is left?",
                    ),
                    (
                        _poisson(1, tubes * mean),
                        "That is the probability of exactly one. Which other counts are included?",
                    ),
                    (
                        1 - clean / n,
                        "That is for one tube. How much water does the question ask about?",
                    ),
                ],
                hints=[
                    """Find the mean count in this much water, and the probability that the count
                    is 0."""
                ],
                solution=r"""The count is 0 with probability
                    $e^{-<<larger>>\lambda} = p^{<<times>>}$. By invariance, the MLE for at least
                    one is $1 - (<<clean>>/<<n>>)^{<<times>>} = <<some>>$.""",
            ),
        ],
    )
