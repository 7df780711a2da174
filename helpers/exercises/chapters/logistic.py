"""Exercises for chapter 10: logistic regression."""

import math
from typing import Any

import numpy as np

import helpers
from helpers.exercises import Expression, Function, MultipleChoice, Number, lazy

optimize, sp, special = lazy("scipy.optimize"), lazy("sympy"), lazy("scipy.special")

FOUR_X = np.array([-2.0, -1, 1, 2])


def _cross_entropy(z: Any, y: Any) -> float:
    return np.sum(np.logaddexp(0, z) - y * z)


def _from_probabilities(p: Any, y: Any) -> float:
    return -np.sum(y * np.log(p) + (1 - y) * np.log(1 - p))


def _by_search(X: Any, y: Any) -> Any:
    """The coefficients, intercept first, from an optimiser that is told no derivative."""
    columns = np.reshape(np.asarray(X, float), (len(y), -1))
    centre, outcomes = columns.mean(axis=0), np.asarray(y, float)
    w = optimize.minimize(
        lambda w: _cross_entropy(w[0] + (columns - centre) @ w[1:], outcomes),
        np.zeros(1 + len(centre)),
    ).x
    return np.array([w[0] - centre @ w[1:], *w[1:]])


def _slope_from_scores(q0: Any, q1: Any) -> Any:
    """Solve both score equations for the odds at x = 0 and the odds ratio."""
    odds, ratio = sp.symbols("odds ratio")
    equations = [q0 - odds / (1 + odds), q1 - odds * ratio / (1 + odds * ratio)]
    return sp.log(sp.solve(equations, [odds, ratio], dict=True)[0][ratio])


def _step_by_differences(h: float = 1e-3) -> float:
    below, here, above = (_cross_entropy(a * FOUR_X, np.array([0, 1, 0, 1])) for a in (-h, 0, h))
    return -(above - below) / (2 * h) / ((above - 2 * here + below) / h**2)


def _galton(*columns: str) -> tuple[Any, Any]:
    galton = helpers.load_dataset("galton")
    return galton[list(columns)], galton.sex == "male"


def _galton_coef(*columns: str) -> float:
    return helpers.fit_logistic(*_galton(*columns)).coef[1]


def _verdict_of_fit() -> str:
    try:
        helpers.fit_logistic(FOUR_X, [0, 0, 1, 1])
    except ValueError:
        return "d"
    return "b"


def _verdict_of_trials() -> str:
    losses = [_cross_entropy(a * FOUR_X, np.array([0, 0, 1, 1])) for a in range(25)]
    return "d" if all(np.diff(losses) < 0) else "b"


def _flights(low: float, high: float = math.inf) -> tuple[Any, Any]:
    shuttle = helpers.load_dataset("shuttle")
    kept = shuttle[shuttle.temperature.between(low, high)]
    return kept.temperature, kept.damage


def _at_launch(low: float) -> float:
    return helpers.fit_logistic(*_flights(low)).predict(31)


doubling = Number(
    answer=lambda: 2 * (0.2 / 0.8) / (1 + 2 * (0.2 / 0.8)),
    second_route=lambda: special.expit(special.logit(0.2) + math.log(2)),
    mistakes=[
        (
            2 * 0.2,
            "That doubles the probability. After three such steps it would be above 1. "
            "What does a slope of log 2 double?",
        ),
        (2 * 0.2 / 0.8, "Those are the new odds. Which probability has those odds?"),
        (
            0.2 + math.log(2),
            "That adds the slope to the probability. On which scale is the model a straight line?",
        ),
        (
            0.4 / 1.4,
            "That uses 0.2 as the odds at the start. It is the probability: what are its odds?",
        ),
        (math.log(0.5), "That is the new log-odds. The sigmoid turns it into a probability."),
    ],
    hints=[
        "Change the probability into odds. Find the new odds. Then change them back.",
        r"One step multiplies the odds by $e^a$, and $p = \text{odds}/(1 + \text{odds})$.",
    ],
    solution=r"""
        A probability of 0.2 has odds $0.2/0.8 = 1/4$. One step multiplies them by $e^{\log 2} = 2$,
        which gives $1/2$. The new probability is $0.5/(1 + 0.5) = 1/3$.

        The odds doubled, and the probability did not. The two are nearly the same only for
        rare events: from 0.01, the same step leads to 0.0198.
        """,
)

cross_entropy = Function(
    answer=_cross_entropy,
    second_route=lambda z, y: -special.log_expit(np.where(y == 1, z, -z)).sum(),
    cases=lambda rng: [
        (np.array([0.0, 0.0]), np.array([1, 0])),
        (np.array([2.0, -1.0, 0.5]), np.array([1, 0, 0])),
        (np.array([40.0]), np.array([0])),
        (np.array([1000.0, -1000.0]), np.array([0, 1])),
        *[(rng.normal(0, 3, n), rng.integers(0, 2, n)) for n in (5, 30)],
    ],
    mistakes=[
        (
            lambda z, y: -_cross_entropy(z, y),
            "That is ℓ itself. The cross-entropy is a loss: can it be negative?",
        ),
        (
            lambda z, y: _cross_entropy(z, y) / len(z),
            "That is the mean loss, which many libraries report. Here we want the total.",
        ),
        (
            lambda z, y: _from_probabilities(1 / (1 + np.exp(-z)), y),
            "That is the right mathematics, but at z = 40 the probability rounds to exactly 1. "
            "Then log(1 − p) is lost. Which line of the derivation has no p in it?",
        ),
        (
            lambda z, y: np.sum(np.log(1 + np.exp(z)) - y * z),
            "That is the right formula, but exp(1000) is too large for the computer. "
            "What does np.logaddexp(0, z) compute?",
        ),
        (
            lambda z, y: np.sum(np.logaddexp(1, z) - y * z),
            "np.logaddexp(1, z) is log(e + exp(z)). Which power of e is 1?",
        ),
        (
            lambda z, y: np.sum(y * np.logaddexp(0, -z)),
            "That counts only the observations with y = 1. What is the loss when y = 0?",
        ),
        (
            lambda z, y: _cross_entropy(-z, y),
            "The 0s and 1s have changed places. "
            "Should a large z have a small loss when y is 1, or when it is 0?",
        ),
    ],
    hints=[
        r"Start from the last line of the derivation, which gives $\ell$ in terms of $z_i$.",
        r"Since $1 = e^0$, the term $\log(1 + e^z)$ is `np.logaddexp(0, z)`. Check the sign.",
    ],
    solution=r"""
        Change the sign of the last step: $-\ell = \sum_i [\log(1 + e^{z_i}) - y_i z_i]$.

        ```python
        def cross_entropy(z, y):
            return np.sum(np.logaddexp(0, z) - y * z)
        ```

        For a large $z$, `logaddexp` calculates $z + \log(1 + e^{-z})$, in which nothing is huge.
        This is why machine-learning libraries ask for the log-odds ("logits"), and not for $p$.
        """,
)

intercept = Number(
    answer=lambda: math.log(7 / 3),
    second_route=lambda: optimize.brentq(lambda b: 7 - 10 * special.expit(b), -5, 5),
    mistakes=[
        (0.7, "That is the fitted probability. On which scale is the intercept?"),
        (7 / 3, "Those are the fitted odds. How do you get from the odds to b?"),
        (
            math.log(0.7),
            "That is the logarithm of the probability. b is the logarithm of which quantity?",
        ),
        (
            math.log(3 / 7),
            "That is the log-odds of a tail. With more heads than tails, what sign must b have?",
        ),
        (
            1 / (1 + math.exp(-0.7)),
            "That is the sigmoid of the probability. The sigmoid turns b into the probability. "
            "What is its inverse?",
        ),
        (math.log10(7 / 3), "That is a logarithm to base 10. Ours are natural logarithms."),
    ],
    hints=[
        r"Every toss has the same $p = \operatorname{sigmoid}(b)$. "
        r"Which $p$ makes $\sum_i (y_i - p)$ zero?",
        r"The inverse of the sigmoid is $\log\bigl(p/(1 - p)\bigr)$.",
    ],
    solution=r"""
        The score for $b$ is $7 - 10p$, so $\hat p = 0.7$, as in chapter 2. Then

        $$\hat b = \log\frac{0.7}{0.3} = \log\frac{7}{3} \approx 0.847.$$

        This is the invariance of the MLE: $b$ is a function of $p$.
        """,
)

two_groups = Expression(
    symbols={"q0": {"positive": True}, "q1": {"positive": True}},
    where={"q0": (0, 1), "q1": (0, 1)},
    answer=lambda q0, q1: sp.log(q1 / (1 - q1)) - sp.log(q0 / (1 - q0)),
    second_route=_slope_from_scores,
    mistakes=[
        (
            lambda q0, q1: q1 - q0,
            "That is the slope of a straight line through the two shares. "
            "On which scale is this model straight?",
        ),
        (
            lambda q0, q1: q1 * (1 - q0) / (q0 * (1 - q1)),
            "That is the odds ratio. How is the odds ratio related to the slope?",
        ),
        (
            lambda q0, q1: sp.log(q1 / q0),
            "That compares the two probabilities. The slope compares the two odds.",
        ),
        (
            lambda q0, q1: sp.log(q1 / (1 - q1)),
            "That is the log-odds at x = 1, which is a + b. What does the other group say about b?",
        ),
        (
            lambda q0, q1: sp.log(q0 / (1 - q0)) - sp.log(q1 / (1 - q1)),
            "That steps from x = 1 to x = 0. If the second group has more 1s, is a above 0?",
        ),
    ],
    hints=[
        r"In $\sum_i x_i (y_i - p_i) = 0$, only the group with $x = 1$ counts. What is its $p$?",
        r"Subtract that equation from $\sum_i (y_i - p_i) = 0$ to get the sum for the other group.",
        r"You now know $p$ for both groups. Their log-odds are $b$ and $a + b$.",
    ],
    solution=r"""
        The score for $a$ adds the residuals of the group with $x = 1$. So it is zero when their
        $p$ is $q_1$, which means $a + b = \log\frac{q_1}{1 - q_1}$.

        The score for $b$ adds all the residuals. So the residuals of the other group must also add
        up to zero. Their $p$ is $q_0$, which means $b = \log\frac{q_0}{1 - q_0}$. Subtract:

        $$\hat a = \log\frac{q_1}{1 - q_1} - \log\frac{q_0}{1 - q_0}.$$

        With two parameters for two groups, the curve passes through both shares, and $e^{\hat a}$
        is the odds ratio of the raw counts. If either share is 0 or 1, $\hat a$ is not finite.
        """,
)

newton_step = Number(
    answer=lambda: FOUR_X @ (np.array([0, 1, 0, 1]) - 0.5) / (0.25 * FOUR_X @ FOUR_X),
    second_route=_step_by_differences,
    mistakes=[
        (1.0, "That is the score for a. Newton's method divides it by something."),
        (
            1 / 10,
            "That divides by the sum of x², as least squares would. What is the weight of "
            "an observation with p = 0.5?",
        ),
        (1 / 5, "That uses p as the weight. What is the derivative of the sigmoid?"),
        (
            -0.4,
            "That step makes ℓ smaller. The score for a is positive. Should a go up or down?",
        ),
        (
            lambda: helpers.fit_logistic(FOUR_X, [0, 1, 0, 1]).coef[1],
            "That is the MLE, where the steps end. Where does the first step end?",
        ),
    ],
    hints=[
        r"At $a = b = 0$ every $p_i$ is $1/2$. Write down the four residuals and the four weights.",
        r"The $x_i$ add up to zero, so $X^\mathsf{T}\Omega X$ is diagonal, and the step in $a$ "
        r"is $\sum x_i (y_i - p_i)$ divided by $\sum p_i (1 - p_i) x_i^2$.",
    ],
    solution=r"""
        Every $p_i$ is $1/2$, so the residuals are $-\frac12, \frac12, -\frac12, \frac12$ and every
        weight is $\frac14$. The score for $a$ is $1 - \frac12 - \frac12 + 1 = 1$, and minus
        its slope is $\frac14 (4 + 1 + 1 + 4) = 2.5$. The $x_i$ add up to zero, so the
        equation for $a$ does not contain $b$. The step is $1/2.5 = 0.4$. This is already close
        to the MLE, 0.420.
        """,
)

galton = Number(
    answer=lambda: math.exp(_galton_coef("child", "midparent")),
    second_route=lambda: math.exp(_by_search(*_galton("child", "midparent"))[1]),
    mistakes=[
        (
            lambda: _galton_coef("child", "midparent"),
            "That is what an inch adds to the log-odds. By what does it multiply the odds?",
        ),
        (
            lambda: math.exp(_galton_coef("child")),
            "That comes from the child's height alone. To hold the parents' height fixed, "
            "which columns must be in the fit?",
        ),
        (
            lambda: math.exp(-_galton_coef("child", "midparent")),
            "That is the factor for the odds of a daughter. Which outcome did you code as 1?",
        ),
        (
            lambda: math.exp(_galton_coef("midparent", "child")),
            "That is for an inch of the parents' height. The intercept comes first, and then "
            "the columns in your order.",
        ),
    ],
    hints=[
        'Give `fit_logistic` the table `galton_table[["child", "midparent"]]` and the outcome '
        '`galton_table.sex == "male"`.',
        "Take the exponential of the coefficient of `child`, or look in `.odds_ratios`.",
    ],
    solution=r"""
        ```python
        sons = fit_logistic(galton_table[["child", "midparent"]], galton_table.sex == "male")
        sons.odds_ratios[1]
        ```

        The coefficient is 1.080, so each inch multiplies the odds by $e^{1.080} \approx 2.95$.

        The parents' coefficient is negative, at $-0.77$. This does not mean that tall parents have
        fewer sons. Among children *of the same height*, the one with taller parents is more likely
        to be a daughter. A coefficient describes a comparison, not always a cause.
        """,
)

four_points = MultipleChoice(
    options=["a", "b", "c", "d"],
    answer=_verdict_of_fit,
    second_route=_verdict_of_trials,
    mistakes=[
        (
            "a",
            "That is the slope of the least-squares line through the points. "
            "Try it in the sigmoid, and then try twice as much. Which has the higher ℓ?",
        ),
        (
            "b",
            "An optimiser may stop near there, because the score has become tiny. "
            "Is it zero? What is the sign of each term x(y − p)?",
        ),
        (
            "c",
            "Every positive slope puts all four points on the correct side of p = 0.5. "
            "But do slopes of 1 and 2 give the outcomes the same probability?",
        ),
    ],
    hints=[
        r"By symmetry, take $b = 0$. Write down the probability of each of the four outcomes.",
        r"Two are the sigmoid of $a$, and two are the sigmoid of $2a$. What happens as $a$ grows?",
    ],
    solution=r"""
        The answer is (d). With $b = 0$, the likelihood is

        $$L = \operatorname{sigmoid}(a)^2 \operatorname{sigmoid}(2a)^2.$$

        It always rises when $a$ grows. So for every slope there is a better one.

        This does not prove that the true curve is a step. A slope of 1 gives $L = 0.41$, which is
        inside the 95% likelihood interval.
        """,
)

warm_flights = Number(
    answer=lambda: _at_launch(65),
    second_route=lambda: special.expit(_by_search(*_flights(65)) @ [1, 31]),
    digits=2,
    mistakes=[
        (lambda: _at_launch(0), "That uses all 23 flights. Keep only those above 65 °F."),
        (
            lambda: special.logit(_at_launch(65)),
            "That is the log-odds at 31 °F. The sigmoid turns it into a probability.",
        ),
        (
            lambda: helpers.fit_logistic(*_flights(65)).predict(31 - 70),
            "That fits to the temperatures themselves, but predicts at 31 − 70. "
            "Measure both from the same origin.",
        ),
        (
            lambda: _flights(65)[1].mean(),
            "That is the share of those flights with damage. What does their fitted curve say?",
        ),
    ],
    hints=[
        "`warm = launch_temperature > 65` picks the flights. "
        "Their outcomes are `ring_damage[warm]`.",
        "Fit them with `fit_logistic`, and call `.predict(31)` on the result.",
    ],
    solution=r"""
        ```python
        warm = launch_temperature > 65
        without = fit_logistic(launch_temperature[warm], ring_damage[warm])
        without.predict(31), without.confidence_band(31)
        ```

        The estimate falls to 0.33, and its interval covers almost everything from 0 to 1. The 19
        warm flights show almost no trend. So the evidence about the cold depends on four flights.
        That is no reason to remove them. It shows how few data there were.
        """,
)

intercept_error = Number(
    answer=lambda: 1 / math.sqrt(10 * 0.7 * 0.3),
    # A small change in p moves b by the slope of the log-odds.
    second_route=lambda: math.sqrt(0.021) * np.diff(special.logit([0.6999, 0.7001]))[0] / 0.0002,
    mistakes=[
        (math.sqrt(0.021), "That is the standard error of p. We need the standard error of b."),
        (1 / 2.1, "That is the squared standard error. Which step is left?"),
        (2.1, "That is minus the second derivative. How does it give a standard error?"),
        (math.sqrt(2.1), "Should more tosses make the standard error larger or smaller?"),
        (1 / math.sqrt(0.21), "That uses the weight of one toss. How many tosses are there?"),
    ],
    hints=[
        r"With only an intercept, $-\ell''$ is the sum of the weights $p(1 - p)$.",
        r"All 10 tosses have $\hat p = 0.7$. The standard error is $1/\sqrt{-\ell''}$.",
    ],
    solution=r"""
        Each weight is $0.7 \times 0.3 = 0.21$, so $-\ell'' = 10 \times 0.21 = 2.1$. The standard
        error is $1/\sqrt{2.1} = 0.690$.
        """,
)

curvature = Number(
    answer=lambda: -np.sum(0.25 * (FOUR_X + 1) ** 2),
    second_route=lambda: (
        -1e6 * np.diff([_cross_entropy(t * (FOUR_X + 1), 1) for t in (-1e-3, 0, 1e-3)], 2)[0]
    ),
    mistakes=[
        (3.5, "That is positive. Can the second derivative of this ℓ be positive?"),
        (-14.0, "That leaves out the weights. What is p(1 − p) when z = 0?"),
        (-2.5, "That moves only a. Here b moves too, so how fast does each z change?"),
        (-7.0, "That uses p as the weight. The weight is p(1 − p)."),
    ],
    hints=[r"Here $v_i = x_i + 1$.", r"At $a = b = 0$, every $p_i$ is $1/2$."],
    solution=r"""
        The $v_i$ are $-1, 0, 2, 3$, and every weight is $\frac14$. So the second derivative is
        $-\frac14(1 + 0 + 4 + 9) = -3.5$. We did not need the outcomes $y_i$.
        """,
)
