"""Problems for chapter 3: fitting a line by least squares."""

import math
from statistics import NormalDist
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
from helpers.exercises.bank.likelihood import others
from helpers.exercises.peaks import argmax


def distinct(rng: np.random.Generator, n: int, low: int, high: int) -> np.ndarray:
    """Different whole numbers from `low` to `high`, in order.

    >>> distinct(np.random.default_rng(0), 3, 1, 3).tolist()
    [1, 2, 3]
    """
    return np.sort(rng.choice(np.arange(low, high + 1), size=n, replace=False))


def points_around_a_line(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, float, float]:
    """Five points `x, y`, and their least-squares slope and intercept, which are short decimals.

    >>> x, y, a, b = points_around_a_line(np.random.default_rng(1))
    >>> np.allclose(np.polyfit(x, y, 1), [a, b])
    True
    """
    x = rng.integers(1, 6) + rng.integers(1, 3) * np.arange(5)
    y = rng.integers(9, 20) + rng.integers(2, 7) * np.arange(5) + rng.integers(-7, 8, size=5)
    u = x - x.mean()
    a = round(u @ y / (u @ u), 6)
    return x, y, a, round(y.mean() - a * x.mean(), 6)


def _loglik(x: np.ndarray, y: np.ndarray, a: float, b: float, variance: float) -> float:
    return sum(math.log(NormalDist(0, math.sqrt(variance)).pdf(r)) for r in y - a * x - b)


@bank_problem("Comparing two lines")
def two_lines(rng: np.random.Generator) -> Question:
    x, a, b = distinct(rng, 4, 0, 6), int(rng.integers(2, 5)), int(rng.integers(3, 9))
    r, sigma = rng.integers(-4, 5, size=4), int(rng.integers(2, 6))
    y, shift = a * x + b + r, rng.choice([-2, -1, 1, 2])
    rss, rss2 = r @ r, (r - shift) @ (r - shift)
    require(rss > 5, rss != rss2)
    constant, misfit = -2 * math.log(2 * math.pi * sigma**2), rss / (2 * sigma**2)
    gain = (rss2 - rss) / (2 * sigma**2)
    return Question(
        text=r"""The points in the table follow a line, with independent normal noise. The noise has
            the known standard deviation $\sigma = <<sigma>>$. Line 1 is $y = <<a>>x + <<b>>$, and
            line 2 is $y = <<a>>x + <<b2>>$.

            <<table>>""",
        values={
            "table": {"$x$": x, "$y$": y},
            "sigma": sigma,
            "a": a,
            "b": b,
            "b2": b + shift,
            "fitted": y - r,
            "r": r,
            "squares": r**2,
            "rss": rss,
            "r2": r - shift,
            "rss2": rss2,
            "constant": constant,
            "misfit": misfit,
            "loglik": constant - misfit,
            "gain": gain,
        },
        parts=[
            Number(
                question="Find the RSS of line 1.",
                answer=rss,
                second_route=lambda: math.dist(y, np.polyval([a, b], x)) ** 2,
                mistakes=[
                    (abs(r).sum(), "That adds the sizes of the residuals. What does the RSS add?"),
                    (
                        r.sum() ** 2,
                        "You added the residuals and then squared. Which step comes first?",
                    ),
                ],
                hints=["Find each fitted value and each residual. Square the residuals, and add."],
                solution="""The fitted values are <<fitted>>. The residuals are $<<r>>$. Their
                    squares are <<squares>>, which add up to <<rss>>.""",
            ),
            Number(
                question="Find the log-likelihood of line 1. Keep all the constants.",
                answer=constant - misfit,
                second_route=lambda: _loglik(x, y, a, b, sigma**2),
                mistakes=[
                    (
                        -misfit,
                        "You left out the term with log(2πσ²). The question asks for all the "
                        "constants.",
                    ),
                    (
                        _loglik(x, y, a, b, sigma),
                        "You used σ where the formula has σ². Which of the two is given?",
                    ),
                ],
                hints=[r"Use $\ell = -\frac n2 \log(2\pi\sigma^2) - \mathrm{RSS}/(2\sigma^2)$."],
                solution=r"""There are 4 points, so

                    $$\ell = -\frac42 \log(2\pi \times <<sigma>>^2) - \frac{<<rss>>}{2 \times
                    <<sigma>>^2}.$$

                    This is $<<constant>> - <<misfit>> = <<loglik>>$.""",
            ),
            Number(
                question="""Find the log-likelihood of line 1 minus the log-likelihood of line 2. Do
                    not round them first.""",
                answer=gain,
                second_route=lambda: (
                    _loglik(x, y, a, b, sigma**2) - _loglik(x, y, a, b + shift, sigma**2)
                ),
                mistakes=[
                    (
                        -gain,
                        "The sign is wrong. Does a smaller RSS give a higher ℓ, or a lower one?",
                    ),
                    (
                        rss2 - rss,
                        "That is the difference in the RSS. What does ℓ divide the RSS by?",
                    ),
                    (2 * gain, "A factor is missing. What does ℓ divide the RSS by?"),
                ],
                hints=[
                    """Find the RSS of line 2. The constant is the same for both lines, so it
                    cancels."""
                ],
                solution=r"""Line 2 has the residuals $<<r2>>$, so its RSS is <<rss2>>. The
                    constants cancel, and the difference is

                    $$\frac{<<rss2>> - <<rss>>}{2 \times <<sigma>>^2} = <<gain>>.$$""",
            ),
        ],
    )


@bank_problem("A line by hand")
def by_hand(rng: np.random.Generator) -> Question:
    x, y, a, b = points_around_a_line(rng)
    u, v = x - x.mean(), y - y.mean()
    sxx, sxy, new = u @ u, u @ v, rng.integers(x[0], x[-1]) + 0.5
    require(a > 0.3, b != 0)
    return Question(
        text="""The table gives the height $y$ of five plants, in cm. Each plant had $x$ grams of
            plant food. Fit the line $y = ax + b$ by least squares.

            <<table>>""",
        values={
            "table": {"$x$": x, "$y$": y},
            "xbar": x.mean(),
            "ybar": y.mean(),
            "u": u,
            "v": v,
            "squares": u**2,
            "products": u * v,
            "sxx": sxx,
            "sxy": sxy,
            "a": a,
            "b": b,
            "new": new,
            "height": a * new + b,
        },
        parts=[
            Array(
                question="Find $S_{xx}$ and $S_{xy}$, in this order.",
                answer=[sxx, sxy],
                second_route=lambda: 4 * np.cov(x, y)[0],
                mistakes=[
                    (
                        [x @ x, x @ y],
                        "Those are sums of x² and xy. What must you subtract from x and y first?",
                    ),
                    ([sxx / 5, sxy / 5], "Those are averages. Do the definitions divide by n?"),
                ],
                hints=[
                    r"""$S_{xx} = \sum (x_i - \bar x)^2$ and
                    $S_{xy} = \sum (x_i - \bar x)(y_i - \bar y)$."""
                ],
                solution=r"""The means are $\bar x = <<xbar>>$ and $\bar y = <<ybar>>$. The values
                    of $x_i - \bar x$ are $<<u>>$. The values of $y_i - \bar y$ are $<<v>>$.

                    The squares $<<squares>>$ add up to $S_{xx} = <<sxx>>$. The products
                    $<<products>>$ add up to $S_{xy} = <<sxy>>$.""",
            ),
            Array(
                question=r"Find the slope $\hat a$ and the intercept $\hat b$, in this order.",
                points=2,
                answer=[a, b],
                second_route=lambda: np.polyfit(x, y, 1),
                mistakes=[
                    (
                        [1 / a, y.mean() - x.mean() / a],
                        "The slope is upside down. Which sum is on top?",
                    ),
                    (
                        [a, y.mean() + a * x.mean()],
                        "The slope is right. Does your line pass through the mean point?",
                    ),
                    (
                        [a, y.mean()],
                        "The slope is right. The mean of y is the height at the mean of x. Where "
                        "is the intercept?",
                    ),
                ],
                hints=[
                    r"The slope is $S_{xy}/S_{xx}$. The line passes through $(\bar x, \bar y)$."
                ],
                solution=r"""The slope is $\hat a = <<sxy>>/<<sxx>> = <<a>>$. The intercept is $\hat
                    b = \bar y - \hat a \bar x = <<ybar>> - <<a>> \times <<xbar>> = <<b>>$.""",
            ),
            Number(
                question="""Predict the height of a plant that has <<new>> grams of plant food, in
                    cm.""",
                answer=a * new + b,
                second_route=lambda: np.polyfit(x - new, y, 1)[1],
                mistakes=[
                    (
                        a * new,
                        "You left out the intercept. What is the equation of the whole line?",
                    ),
                    (
                        b * new + a,
                        "You exchanged the slope and the intercept. Which one multiplies x?",
                    ),
                ],
                hints=["Put the new $x$ into your line."],
                solution=r"""The prediction is $\hat y = <<a>> \times <<new>> <<b:+g>> = <<height>>$
                    cm.""",
            ),
        ],
    )


@bank_problem("A slope and its interval, from totals")
def from_totals(rng: np.random.Generator) -> Question:
    n, sigma = int(rng.choice([8, 10, 16, 20])), rng.integers(3, 8)
    x = rng.integers(1, 12, size=n)
    y = np.rint(20 + rng.uniform(1.5, 4) * x + rng.normal(0, sigma, n)).astype(int)
    sxx, sxy = x @ x - x.sum() ** 2 / n, x @ y - x.sum() * y.sum() / n
    require(sxx > 20)
    a, se, sides = sxy / sxx, sigma / math.sqrt(sxx), np.array([-1, 1])
    require(a > 3 * se)

    def from_hessian() -> float:
        X = np.vander(x, 2)
        return sigma * math.sqrt(np.linalg.inv(X.T @ X)[0, 0])

    return Question(
        text=r"""A study records the hours of practice $x$ and the test result $y$ for <<n>>
            students. The model is $y = ax + b$, plus independent normal noise with the known
            standard deviation $\sigma = <<sigma>>$. The totals are $\sum x_i = <<tx>>$,
            $\sum y_i = <<ty>>$, $\sum x_i^2 = <<txx>>$ and $\sum x_i y_i = <<txy>>$.

            You may use $S_{xx} = \sum x_i^2 - n\bar x^2$ and
            $S_{xy} = \sum x_i y_i - n\bar x\bar y$. Do not round a result before you use it
            again.""",
        values={
            "n": n,
            "sigma": sigma,
            "tx": x.sum(),
            "ty": y.sum(),
            "txx": x @ x,
            "txy": x @ y,
            "xbar": x.mean(),
            "ybar": y.mean(),
            "sxx": sxx,
            "sxy": sxy,
            "a": a,
            "se": se,
            "half": 1.96 * se,
            "ends": a + 1.96 * se * sides,
        },
        parts=[
            Number(
                question=r"Find the MLE of the slope, $\hat a$.",
                points=2,
                answer=a,
                second_route=lambda: np.polyfit(x, y, 1)[0],
                mistakes=[
                    (
                        x @ y / (x @ x),
                        "That is the slope of a line through the origin. Where do the means come "
                        "in?",
                    ),
                    (1 / a, "The slope is upside down. Which sum is on top?"),
                ],
                hints=[r"Find $\bar x$ and $\bar y$, and then $S_{xx}$ and $S_{xy}$."],
                solution=r"""The means are $\bar x = <<tx>>/<<n>> = <<xbar>>$ and
                    $\bar y = <<ty>>/<<n>> = <<ybar>>$. So

                    $$S_{xx} = <<txx>> - <<n>> \times <<xbar>>^2 = <<sxx>>,$$

                    $$S_{xy} = <<txy>> - <<n>> \times <<xbar>> \times <<ybar>> = <<sxy>>.$$

                    The slope is $\hat a = <<sxy>>/<<sxx>> = <<a>>$.""",
            ),
            Number(
                question="Find the standard error of the slope.",
                answer=se,
                second_route=from_hessian,
                mistakes=[
                    (
                        sigma / math.sqrt(n),
                        "That uses only the number of points. Does it matter how far apart the x "
                        "are?",
                    ),
                    (
                        sigma / sxx,
                        "A square root is missing. How does the standard error come from the "
                        "second derivative?",
                    ),
                    (
                        sigma / math.sqrt(x @ x),
                        "That measures x from zero. From where should you measure it?",
                    ),
                ],
                hints=[r"With the best intercept for each slope, $\ell'' = -S_{xx}/\sigma^2$."],
                solution=r"""The standard error is
                    $\sigma/\sqrt{S_{xx}} = <<sigma>>/\sqrt{<<sxx>>} = <<se>>$.""",
            ),
            Array(
                question="""Give the 95% confidence interval for the slope, with the lower end
                    first. Use the multiplier 1.96.""",
                answer=a + 1.96 * se * sides,
                second_route=lambda: np.polyfit(x, y, 1)[0] + 1.96 * from_hessian() * sides,
                mistakes=[
                    (
                        a + se * sides,
                        "That is one standard error on each side. How many does 95% need?",
                    ),
                    (
                        a + 1.96 * sigma * sides,
                        "σ is the typical error of one point. What is the typical error of the "
                        "slope?",
                    ),
                ],
                hints=["Each end is 1.96 standard errors from the estimate."],
                solution=r"""Each end is $1.96 \times <<se>> = <<half>>$ from the estimate. So the
                    interval is $<<a>> \pm <<half>>$, which is $(<<ends>>)$.""",
            ),
        ],
    )


@bank_problem("The scores and the Hessian of a line")
def scores(rng: np.random.Generator) -> Question:
    x, a, b = distinct(rng, 4, 0, 7), int(rng.integers(2, 5)), int(rng.integers(1, 7))
    r, variance = rng.integers(-3, 4, size=4), rng.choice([2, 4, 5, 10])
    y = a * x + b + r
    require(r.sum() != 0, x @ r != 0)
    gradient = np.array([x @ r, r.sum()]) / variance
    hessian = -np.array([x @ x, x.sum(), 4]) / variance

    def slopes(a: float, b: float) -> np.ndarray:
        by_a = derivative(lambda a: _loglik(x, y, a, b, variance), a)
        return np.array([by_a, derivative(lambda b: _loglik(x, y, a, b, variance), b)])

    return Question(
        text=r"""The model for these points is $y = ax + b$, plus independent normal noise with the
            known variance $\sigma^2 = <<variance>>$.

            <<table>>""",
        values={
            "table": {"$x$": x, "$y$": y},
            "variance": variance,
            "a": a,
            "b": b,
            "r": r,
            "products": x * r,
            "xr": x @ r,
            "sum": r.sum(),
            "gradient": gradient,
            "txx": x @ x,
            "tx": x.sum(),
            "hessian": hessian,
        },
        parts=[
            Array(
                question=r"""Find the two scores at $a = <<a>>$ and $b = <<b>>$. Give
                    $\partial\ell/\partial a$ first, and then $\partial\ell/\partial b$.""",
                points=2,
                answer=gradient,
                second_route=lambda: slopes(a, b),
                mistakes=[
                    (
                        -2 * variance * gradient,
                        "That is the gradient of the RSS. How does ℓ depend on the RSS?",
                    ),
                    (variance * gradient, "The variance is missing. Where does σ² appear in ℓ?"),
                    (-gradient, "Both signs are wrong. A residual is which value minus which?"),
                ],
                hints=[r"The scores are $\sum x_i r_i/\sigma^2$ and $\sum r_i/\sigma^2$."],
                solution=r"""The residuals are $<<r>>$, so $\sum r_i = <<sum>>$. The products
                    $x_i r_i$ are $<<products>>$, so $\sum x_i r_i = <<xr>>$. The scores are

                    $$\left(\frac{<<xr>>}{<<variance>>}, \frac{<<sum>>}{<<variance>>}\right) =
                    (<<gradient>>).$$""",
            ),
            Array(
                question=r"""Find the entries $H_{11}$, $H_{12}$ and $H_{22}$ of the Hessian of
                    $\ell$, in this order. The first parameter is $a$.""",
                points=2,
                answer=hessian,
                second_route=lambda: [
                    *(slopes(a + 0.5, b) - slopes(a - 0.5, b)),
                    (slopes(a, b + 1) - slopes(a, b))[1],
                ],
                mistakes=[
                    (
                        -hessian,
                        "The signs are wrong. What is the derivative of a residual by a, and by b?",
                    ),
                    (
                        variance * hessian,
                        "The variance is missing. Where does σ² appear in the scores?",
                    ),
                    (
                        -2 * variance * hessian,
                        "That is the Hessian of the RSS. How does ℓ depend on the RSS?",
                    ),
                ],
                hints=[
                    """Differentiate each score again. The derivative of $r_i$ is $-x_i$ by $a$, and
                    $-1$ by $b$."""
                ],
                solution=r"""The entries are $-\sum x_i^2/\sigma^2$, $-\sum x_i/\sigma^2$ and
                    $-n/\sigma^2$. Here $\sum x_i^2 = <<txx>>$, $\sum x_i = <<tx>>$ and $n = 4$.
                    Divide each by $-<<variance>>$ to get $(<<hessian>>)$.""",
            ),
        ],
    )


@bank_problem("Maximum, minimum or saddle point?")
def second_derivative_test(rng: np.random.Generator) -> Question:
    p, q = rng.choice([-1, 1]) * rng.integers(2, 6, size=2)
    c = rng.choice([-1, 1]) * rng.integers(2, 11)
    point = rng.choice([-4, -3, -2, -1, 1, 2, 3, 4], size=2)
    hessian, det = np.array([[2 * p, c], [c, 2 * q]]), 4 * p * q - c**2
    d, e = -hessian @ point
    require(det != 0, abs(d) > 1, abs(e) > 1)
    kind = "C" if det < 0 else "A" if p < 0 else "B"
    return Question(
        text="""A function of two parameters is $g(a, b) = <<p>>a^2 <<q:+d>>b^2 <<c:+d>>ab <<d:+d>>a
            <<e:+d>>b$.""",
        values={
            "p": p,
            "q": q,
            "c": c,
            "d": d,
            "e": e,
            "h11": 2 * p,
            "h22": 2 * q,
            "det": det,
            "point": point,
            "a": point[0],
            "b": point[1],
            "right": det * point[0],
        },
        parts=[
            Array(
                question="Find the point $(a, b)$ where the gradient is zero. Give $a$ first.",
                points=2,
                answer=point,
                second_route=lambda: np.linalg.solve(hessian, [-d, -e]),
                mistakes=[
                    (
                        [-d / (2 * p), -e / (2 * q)],
                        "You left out the term with ab. What is its derivative by a, and by b?",
                    ),
                    (
                        -point,
                        "Both signs are wrong. What happens to a term that moves to the other "
                        "side?",
                    ),
                ],
                hints=["Set both partial derivatives to zero. Solve the two equations together."],
                solution=r"""Set both partial derivatives to zero:

                    $$<<h11>>a <<c:+d>>b <<d:+d>> = 0, \qquad <<c>>a <<h22:+d>>b <<e:+d>> = 0.$$

                    Multiply the first equation by $<<h22>>$, and the second by $<<c>>$. Subtract
                    the second from the first, so that $b$ cancels. This gives
                    $<<det>> \cdot a = <<right>>$, so $a = <<a>>$. Put this into either equation to
                    get $b = <<b>>$.""",
            ),
            Number(
                question="Find the determinant $D$ of the Hessian.",
                answer=det,
                second_route=lambda: np.linalg.det(hessian),
                mistakes=[
                    (
                        4 * p * q + c**2,
                        "Check the sign in the determinant. Is the square of the mixed "
                        "derivative added?",
                    ),
                    (p * q - c**2, "A factor is missing. What is the second derivative of a²?"),
                    (4 * p * q, "You left out the mixed derivative. What is it here?"),
                ],
                hints=["Find the second derivatives. Then $D = H_{11}H_{22} - H_{12}^2$."],
                solution="""The second derivatives are $H_{11} = <<h11>>$, $H_{22} = <<h22>>$ and
                    $H_{12} = <<c>>$. So $D = (<<h11>>)(<<h22>>) - (<<c>>)^2 = <<det>>$.""",
            ),
            MultipleChoice(
                question="""What kind of point is it? Answer A, B or C.

                    A: A maximum.

                    B: A minimum.

                    C: A saddle point.""",
                options=["A", "B", "C"],
                answer=kind,
                second_route=lambda: "ACB"[(np.linalg.eigvalsh(hessian) > 0).sum()],
                mistakes=others(
                    kind,
                    {
                        "A": "A maximum needs two conditions. Did you check the signs of both D "
                        "and H₁₁?",
                        "B": "A minimum needs two conditions. Did you check the signs of both D "
                        "and H₁₁?",
                        "C": "Which sign does D have at a saddle point? Compare it with yours.",
                    },
                ),
                hints=["Look at the sign of $D$ first, and then at the sign of $H_{11}$."],
                solution="""If $D$ is negative, the point is a saddle point (C). If $D$ is positive,
                    a negative $H_{11}$ means a maximum (A), and a positive one means a minimum (B).
                    Here $D = <<det>>$ and $H_{11} = <<h11>>$.""",
            ),
        ],
    )


@bank_problem("A line through a known point")
def known_point(rng: np.random.Generator) -> Question:
    start, level, sigma = rng.integers(1, 5), rng.integers(5, 20), rng.integers(2, 5)
    u = distinct(rng, 3, 1, 7)
    v = rng.integers(2, 6) * u + rng.integers(-3, 4, size=3)
    x, y, uu, uv = start + u, level + v, u @ u, u @ v
    require(v > 0)

    def loglik(a: Any) -> Any:
        return -sum((yi - level - a * (xi - start)) ** 2 for xi, yi in zip(x, y, strict=True)) / (
            2 * sigma**2
        )

    # Differences are exact for a parabola.
    slope_at_zero, bend = (loglik(1) - loglik(-1)) / 2, loglik(1) - 2 * loglik(0) + loglik(-1)
    return Question(
        text=r"""At time $x = <<start>>$, a tank holds exactly <<level>> litres. Then water flows in
            at a constant rate $a$. A later reading is $y = <<level>> + a(x - <<start>>)$, plus
            independent normal noise with the known standard deviation $\sigma = <<sigma>>$. Times
            are in minutes.

            <<table>>""",
        values={
            "table": {"$x$": x, "$y$": y},
            "start": start,
            "level": level,
            "sigma": sigma,
            "variance": sigma**2,
            "u": u,
            "v": v,
            "uu": uu,
            "uv": uv,
            "a": uv / uu,
            "se": sigma / math.sqrt(uu),
        },
        parts=[
            Expression(
                question=r"""Give the score $\ell'(a)$ as a formula in `a`, with the data put in as
                    numbers.""",
                points=2,
                symbols={"a": {"real": True}},
                answer=lambda a: (uv - uu * a) / sigma**2,
                second_route=lambda a: slope_at_zero + a * bend,
                mistakes=[
                    (
                        lambda a: 2 * (uu * a - uv),
                        "That is the derivative of the RSS. How does ℓ depend on the RSS?",
                    ),
                    (
                        lambda a: (v.sum() - u.sum() * a) / sigma**2,
                        "The chain rule is missing. What is the derivative of a residual by a?",
                    ),
                ],
                hints=[
                    """Write $u_i = x_i - <<start>>$ and $v_i = y_i - <<level>>$. The residual is
                    $v_i - a u_i$."""
                ],
                solution=r"""The values of $u_i = x_i - <<start>>$ are <<u>>. The values of
                    $v_i = y_i - <<level>>$ are <<v>>. Without the constant,
                    $\ell = -\sum (v_i - a u_i)^2/(2\sigma^2)$. By the chain rule,

                    $$\ell'(a) = \frac{\sum u_i v_i - a \sum u_i^2}{\sigma^2} = \frac{<<uv>> -
                    <<uu>>a}{<<variance>>}.$$""",
            ),
            Number(
                question="Find the MLE of $a$, in litres per minute.",
                answer=uv / uu,
                second_route=lambda: argmax(loglik, -10, 20),
                mistakes=[
                    (
                        np.polyfit(x, y, 1)[0],
                        "That is the slope when the intercept is free. Which point must this "
                        "line pass through?",
                    ),
                    (
                        x @ y / (x @ x),
                        "That line passes through the origin. Which point must this line pass "
                        "through?",
                    ),
                ],
                hints=["Set your score to zero."],
                solution=r"""The score is zero when $<<uu>>a = <<uv>>$. So
                    $\hat a = <<uv>>/<<uu>> = <<a>>$.""",
            ),
            Number(
                question=r"Find the standard error of $\hat a$, in litres per minute.",
                answer=sigma / math.sqrt(uu),
                second_route=lambda: standard_error(loglik, uv / uu),
                mistakes=[
                    (
                        sigma / math.sqrt(3 * x.var()),
                        "That formula is for a line with a free intercept. What is the second "
                        "derivative of this ℓ?",
                    ),
                    (
                        sigma**2 / uu,
                        "That is the square of the standard error. Which step is left?",
                    ),
                ],
                hints=[r"There is only one parameter, so $\mathrm{SE} = 1/\sqrt{-\ell''}$."],
                solution=r"""Differentiate the score: $\ell'' = -<<uu>>/<<variance>>$. So
                    $\mathrm{SE} = \sqrt{<<variance>>/<<uu>>} = <<se>>$.""",
            ),
        ],
    )


@bank_problem("R², and one wrong value")
def r_squared(rng: np.random.Generator) -> Question:
    x, y, a, b = points_around_a_line(rng)
    u, v, r = x - x.mean(), y - y.mean(), np.round(y - a * x - b, 6)
    place, change = rng.choice([0, 1, 3, 4]), rng.integers(4, 13)
    require(a > 0.3, a != 1, b != 0, r @ r > 2)
    unexplained, turn = r @ r / (v @ v), change * u[place] / (u @ u)
    require(abs(a + turn) > 0.05)
    return Question(
        text="""The least-squares line for these points is $y = <<a>>x <<b:+g>>$.

            <<table>>""",
        values={
            "table": {"$x$": x, "$y$": y},
            "a": a,
            "b": b,
            "r": r,
            "rss": r @ r,
            "ybar": y.mean(),
            "v": v,
            "syy": v @ v,
            "r2": 1 - unexplained,
            "x": x[place],
            "old": y[place],
            "new": y[place] + change,
            "change": change,
            "xbar": x.mean(),
            "u": u[place],
            "sxx": u @ u,
            "turn": turn,
            "slope": a + turn,
        },
        parts=[
            Number(
                question="Find $R^2$, as a number between 0 and 1.",
                points=2,
                answer=1 - unexplained,
                second_route=lambda: np.corrcoef(x, y)[0, 1] ** 2,
                mistakes=[
                    (
                        unexplained,
                        "That is the share that the line does not explain. Which step is left?",
                    ),
                    (
                        1 - r @ r / (y @ y),
                        "You measured y from zero. Which horizontal line does R² compare with?",
                    ),
                ],
                hints=[r"$R^2 = 1 - \mathrm{RSS}/S_{yy}$, where $S_{yy} = \sum (y_i - \bar y)^2$."],
                solution=r"""The residuals are $<<r>>$, so $\mathrm{RSS} = <<rss>>$. The mean is
                    $\bar y = <<ybar>>$. The values of $y_i - \bar y$ are $<<v>>$, so
                    $S_{yy} = <<syy>>$. Then $R^2 = 1 - <<rss>>/<<syy>> = <<r2>>$.""",
            ),
            Number(
                question="""The value of $y$ at $x = <<x>>$ was copied wrongly. It should be
                    <<new>>, not <<old>>. Find the least-squares slope after you correct it.""",
                points=2,
                answer=a + turn,
                second_route=lambda: np.polyfit(x, y + change * (x == x[place]), 1)[0],
                mistakes=[
                    (
                        a,
                        "That is the old slope. Only a point at the mean of x can move without "
                        "turning the line.",
                    ),
                    (
                        a - turn,
                        "Your line turned the wrong way. On which side of the mean of x is this "
                        "point?",
                    ),
                    (
                        a + change * x[place] / (u @ u),
                        "You multiplied the change by x. From where should you measure x?",
                    ),
                ],
                hints=[r"Only $S_{xy}$ changes. You can write it as $\sum (x_i - \bar x) y_i$."],
                solution=r"""Here $\bar x = <<xbar>>$ and $S_{xx} = <<sxx>>$, and they do not
                    change. In $S_{xy}$, this $y$ is multiplied by $x - \bar x = <<u>>$. It grows by
                    <<change>>, so the slope changes by
                    $<<change>> \times (<<u>>)/<<sxx>> = <<turn>>$. The new slope is
                    $<<a>> <<turn:+g>> = <<slope>>$.""",
            ),
        ],
    )
