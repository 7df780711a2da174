"""Problems for chapter 5: polynomials, matrices and multiple regression."""

import math

import numpy as np

from helpers.exercises import (
    Array,
    Function,
    MultipleChoice,
    Number,
    Question,
    bank_problem,
    require,
)
from helpers.exercises.bank.likelihood import others
from helpers.exercises.bank.regression import distinct
from helpers.exercises.bank.variance import t_multiplier
from helpers.exercises.peaks import argmax

# At five evenly spaced x, these are perpendicular to each other, and to every line.
_BEND, _WAVE, _ZIGZAG = np.array([[2, -1, -2, -1, 2], [-1, 2, 0, -2, 1], [1, -4, 6, -4, 1]])


def _signed(rng: np.random.Generator, low: int, high: int, size: int) -> np.ndarray:
    return rng.choice([-1, 1], size=size) * rng.integers(low, high + 1, size=size)


def _fit(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(X, y, rcond=None)[0]


@bank_problem("The normal equations of a parabola")
def parabola(rng: np.random.Generator) -> Question:
    x, w = np.arange(-2, 3), np.array([rng.integers(3, 16), *_signed(rng, 1, 4, 2)])
    wave, zigzag = rng.integers(-1, 2, size=2)
    require(wave or zigzag)
    y = w[0] + w[1] * x + w[2] * x**2 + wave * _WAVE + zigzag * _ZIGZAG
    totals = np.array([y.sum(), x @ y, x**2 @ y])
    return Question(
        text=r"""Fit the parabola $\hat y = w_0 + w_1 x + w_2 x^2$ to these points by least squares.
            Write $T_j = \sum x_i^j$ and $T_{jy} = \sum x_i^j y_i$.

            <<table>>""",
        values={
            "table": {"$x$": x, "$y$": y},
            "xy": x * y,
            "xxy": x**2 * y,
            "t0": totals[0],
            "t1": totals[1],
            "t2": totals[2],
            "rest": 14 * w[2],
            "w0": w[0],
            "w1": w[1],
            "w2": w[2],
        },
        parts=[
            Array(
                question="Find $T_{0y}$, $T_{1y}$ and $T_{2y}$, in this order.",
                answer=totals,
                second_route=lambda: np.vander(x, increasing=True, N=3).T @ y,
                mistakes=[
                    (
                        [y.sum(), x @ y, (x * abs(x)) @ y],
                        "Check the signs in the last total. What is the square of a negative x?",
                    ),
                    (
                        [y.sum(), x @ y, x**2 @ y**2],
                        "In the last total, you squared y too. Which variable has the power?",
                    ),
                    (
                        [5, x @ y, x**2 @ y],
                        "Your first number is T₀. What does each term of the total with y contain?",
                    ),
                ],
                hints=["Make a table with the columns $y$, $xy$ and $x^2 y$. Add up each column."],
                solution="""The values of $y$ add up to $T_{0y} = <<t0>>$. The values of $xy$ are
                    $<<xy>>$, so $T_{1y} = <<t1>>$. The values of $x^2 y$ are $<<xxy>>$, so
                    $T_{2y} = <<t2>>$.""",
            ),
            Array(
                question="Solve the normal equations. Give $w_0$, $w_1$ and $w_2$, in this order.",
                points=3,
                answer=w,
                second_route=lambda: np.polyfit(x, y, 2)[::-1],
                mistakes=[
                    (
                        totals / [5, 10, 34],
                        "You found each coefficient alone. Which two appear together in the "
                        "equations?",
                    ),
                    (
                        [y.mean(), w[1], w[2]],
                        "Your w₀ is the mean of y. Which other term is in the first equation?",
                    ),
                ],
                hints=[
                    "Find $T_0$ to $T_4$. Here $T_1$ and $T_3$ are zero.",
                    """The first equation is $T_0 w_0 + T_1 w_1 + T_2 w_2 = T_{0y}$. In each later
                    equation, every power is one higher.""",
                ],
                solution=r"""The totals $T_0$ to $T_4$ are 5, 0, 10, 0 and 34. So the normal
                    equations are

                    $$5w_0 + 10w_2 = <<t0>>, \qquad 10w_1 = <<t1>>, \qquad 10w_0 + 34w_2 = <<t2>>.$$

                    The second gives $w_1 = <<w1>>$. Subtract twice the first from the third:
                    $14w_2 = <<rest>>$, so $w_2 = <<w2>>$. Put this into the first to get
                    $w_0 = <<w0>>$.""",
            ),
        ],
    )


@bank_problem("Residuals and the gradient, with matrices")
def gradient(rng: np.random.Generator) -> Question:
    X = np.column_stack([np.ones(4, dtype=int), rng.integers(0, 6, size=(4, 2))])
    w, r = np.array([rng.integers(5, 15), *_signed(rng, 1, 3, 2)]), rng.integers(-3, 4, size=4)
    y = X @ w + r
    require(X.T @ r != 0, np.linalg.matrix_rank(X) == 3)

    def rss(w: np.ndarray) -> float:
        return sum(
            (yi - w[0] - w[1] * u - w[2] * v) ** 2 for yi, (_, u, v) in zip(y, X, strict=True)
        )

    return Question(
        text=r"""A model with two predictors is $\hat y = w_0 + w_1 u + w_2 v$. A guess for its
            coefficients is $w = (<<w>>)$.

            <<table>>""",
        values={
            "table": {"$u$": X[:, 1], "$v$": X[:, 2], "$y$": y},
            "w": w,
            "X": X,
            "column": w[:, None],
            "fitted": (X @ w)[:, None],
            "r": r,
            "dots": X.T @ r,
            "gradient": -2 * X.T @ r,
        },
        parts=[
            Array(
                question="""Write the design matrix $X$, and find $r = y - Xw$. Give its four
                    entries in the order of the table.""",
                points=2,
                answer=r,
                second_route=lambda: y - (w[0] + w[1] * X[:, 1] + w[2] * X[:, 2]),
                mistakes=[
                    (r + w[0], "You left out w₀. Which column of X belongs to it?"),
                    (X @ w, "Those are the fitted values. Which step is left?"),
                    (
                        -r,
                        "You subtracted in the wrong order. Which value comes first in a residual?",
                    ),
                ],
                hints=["Each row of $X$ is $(1, u_i, v_i)$. Take its dot product with $w$."],
                solution="""The fitted values are

                    $$Xw = <<X>> <<column>> = <<fitted>>.$$

                    Subtract them from $y$ to get $r = (<<r>>)$.""",
            ),
            Array(
                question="""Find the gradient of the RSS at this guess. Give the derivatives by
                    $w_0$, $w_1$ and $w_2$, in this order.""",
                points=2,
                answer=-2 * X.T @ r,
                second_route=lambda: [(rss(w + step) - rss(w - step)) / 2 for step in np.eye(3)],
                mistakes=[
                    (X.T @ r, "That is Xᵀr. Which factor does the chain rule give?"),
                    (
                        2 * X.T @ r,
                        "The signs are wrong. What is the derivative of a residual by a "
                        "coefficient?",
                    ),
                    (-2 * X.T @ y, "You multiplied by y. Which vector does the gradient use?"),
                ],
                hints=[r"The gradient is $-2X^\mathsf{T}r$."],
                solution=r"""Take the dot product of each column of $X$ with $r$:
                    $X^\mathsf{T}r = (<<dots>>)$. Multiply by $-2$ to get the gradient,
                    $(<<gradient>>)$.""",
            ),
        ],
    )


@bank_problem("Two predictors and an inverse matrix")
def inverse(rng: np.random.Generator) -> Question:
    X = rng.integers(0, 5, size=(4, 2))
    y = X @ rng.integers(2, 9, size=2) + rng.integers(-2, 3, size=4)
    (uu, uv), (_, vv) = gram = X.T @ X
    det, xy = uu * vv - uv**2, X.T @ y
    require(det > 10, uv > 0, X.sum(axis=1) > 0, y > 0)
    swapped = np.array([[vv, -uv], [-uv, uu]])
    w = swapped @ xy / det
    require(w > 0.5)
    return Question(
        text=r"""Four bags hold $u$ small stones and $v$ large stones. Their masses are $y$, in
            grams. An empty bag weighs nothing, so the model $\hat y = w_0 u + w_1 v$ has no
            intercept. Its design matrix $X$ has the column $u$ first, and then $v$.

            <<table>>""",
        values={
            "table": {"$u$": X[:, 0], "$v$": X[:, 1], "$y$": y},
            "uu": uu,
            "uv": uv,
            "vv": vv,
            "gram": gram,
            "det": det,
            "swapped": swapped,
            "xy": xy,
            "column": xy[:, None],
            "top": (swapped @ xy)[:, None],
            "w": w,
        },
        parts=[
            Array(
                question=r"""Find $X^\mathsf{T}X$. Give its four entries: the top row first, and
                    then the bottom row.""",
                answer=gram.ravel(),
                second_route=lambda: sum(np.kron(row, row) for row in X),
                mistakes=[
                    (
                        [uu, 0, 0, vv],
                        "The diagonal is right. What is the dot product of the two different "
                        "columns?",
                    ),
                    (
                        np.kron(X.sum(axis=0), X.sum(axis=0)),
                        "You added each column and then multiplied. In a dot product, which step "
                        "comes first?",
                    ),
                ],
                hints=["Each entry is the dot product of two columns of $X$."],
                solution=r"""The dot products are $\sum u_i^2 = <<uu>>$, $\sum u_i v_i = <<uv>>$ and
                    $\sum v_i^2 = <<vv>>$. So

                    $$X^\mathsf{T}X = <<gram>>.$$""",
            ),
            Array(
                question="Find the least-squares estimates of $w_0$ and $w_1$, in this order.",
                points=3,
                answer=w,
                second_route=lambda: _fit(X, y),
                mistakes=[
                    (
                        xy / [uu, vv],
                        "You fitted each predictor alone. Are the two columns perpendicular?",
                    ),
                    (
                        swapped @ xy,
                        "A factor is missing from the inverse. What must you divide by?",
                    ),
                    (
                        abs(swapped) @ xy / det,
                        "Check the inverse. What happens to the two entries off the diagonal?",
                    ),
                ],
                hints=[
                    r"Find $X^\mathsf{T}y$. Then $\hat w = (X^\mathsf{T}X)^{-1} X^\mathsf{T}y$.",
                    """For the inverse, exchange the diagonal entries, and change the signs of the
                    other two. Then divide by the determinant.""",
                ],
                solution=r"""The dot products with $y$ are $X^\mathsf{T}y = (<<xy>>)$. The
                    determinant is $<<uu>> \times <<vv>> - <<uv>>^2 = <<det>>$. So

                    $$\hat w = \frac{1}{<<det>>} <<swapped>> <<column>> = \frac{1}{<<det>>}
                    <<top>>.$$

                    This is $(<<w>>)$.""",
            ),
        ],
    )


@bank_problem("A linear model that is not a line")
def other_column(rng: np.random.Generator) -> Question:
    x = np.array([1, 2, 3, 4, 6, 12])[distinct(rng, 4, 0, 5)]
    z = 12 // x
    y = rng.integers(5, 20) + rng.integers(2, 6) * z + rng.integers(-2, 3, size=4)
    zz, zy = z @ z, z @ y
    slope = (4 * zy - z.sum() * y.sum()) / (4 * zz - z.sum() ** 2)
    w = np.array([y.mean() - slope * z.mean(), slope])
    require(w > 0.5)
    X = np.column_stack([np.ones(4), 12 / x])
    return Question(
        text=r"""A team of $x$ people packs 12 boxes in $y$ minutes. The model is
            $\hat y = w_0 + w_1 \cdot 12/x$.

            <<table>>""",
        values={
            "table": {"$x$": x, "$y$": y},
            "x": x,
            "y": y,
            "z": z,
            "tz": z.sum(),
            "zz": zz,
            "ty": y.sum(),
            "zy": zy,
            "det": 4 * zz - z.sum() ** 2,
            "top": 4 * zy - z.sum() * y.sum(),
            "w0": w[0],
            "w1": w[1],
        },
        parts=[
            Function(
                question="""Write a Python function of `w` that returns the RSS of this model for
                    these data. The argument `w` is a NumPy array that holds $w_0$ and then
                    $w_1$.""",
                points=2,
                cases=lambda rng: [(np.array(w),) for w in ([1.0, 1.0], [10.0, 3.0], [-2.5, 0.5])],
                answer=lambda w: (y - X @ w) @ (y - X @ w),
                second_route=lambda w: math.dist(y, w[0] + w[1] * z) ** 2,
                mistakes=[
                    (
                        lambda w: np.sum((y - w[0] - w[1] * x) ** 2),
                        "That is the RSS of a straight line. What does w₁ multiply in this model?",
                    ),
                    (
                        lambda w: np.sum(y - X @ w) ** 2,
                        "You added the residuals and then squared. Which step comes first?",
                    ),
                    (
                        lambda w: np.mean((y - X @ w) ** 2),
                        "That is the mean of the squares. Does the RSS divide by n?",
                    ),
                ],
                hints=[
                    """Put the data into arrays inside your function. The columns of $X$ are 1 and
                    $12/x$."""
                ],
                solution="""Build the design matrix, and take the dot product of the residuals with
                    themselves.

                    ```python
                    def rss(w):
                        x = np.array([<<x>>])
                        y = np.array([<<y>>])
                        X = np.column_stack([np.ones(4), 12 / x])
                        r = y - X @ w
                        return r @ r
                    ```""",
            ),
            Array(
                question="Find the least-squares estimates of $w_0$ and $w_1$, in this order.",
                points=2,
                answer=w,
                second_route=lambda: _fit(X, y),
                mistakes=[
                    (
                        np.polyfit(x, y, 1)[::-1],
                        "That is a straight line in x. What is the second column of the design "
                        "matrix?",
                    ),
                    (
                        [w[0], 12 * slope],
                        "Your second column is 1/x. What does w₁ multiply in this model?",
                    ),
                ],
                hints=[
                    """The model is linear in its coefficients. Solve the normal equations, with the
                    column $z = 12/x$."""
                ],
                solution=r"""The column $z = 12/x$ is $(<<z>>)$. Its totals are $\sum z_i = <<tz>>$
                    and $\sum z_i^2 = <<zz>>$. Also, $\sum y_i = <<ty>>$ and
                    $\sum z_i y_i = <<zy>>$. The normal equations are

                    $$4w_0 + <<tz>>w_1 = <<ty>>, \qquad <<tz>>w_0 + <<zz>>w_1 = <<zy>>.$$

                    Subtract <<tz>> times the first from 4 times the second: $<<det>>w_1 = <<top>>$.
                    So $w_1 = <<w1>>$. Put this into the first to get $w_0 = <<w0>>$.""",
            ),
        ],
    )


@bank_problem("Adding a missing column")
def missing_column(rng: np.random.Generator) -> Question:
    bend, wave = _signed(rng, 20, 80, 1)[0] / 10, _signed(rng, 2, 15, 1)[0] / 10
    x, z = np.arange(-2, 3), _BEND
    r = np.round(bend * z + wave * _WAVE + rng.integers(-3, 4) / 10 * _ZIGZAG, 1)
    left = np.round(r - bend * z, 1)
    rss = left @ left
    return Question(
        text="""A least-squares line has the residuals $r$ in the table. They follow a curve, so you
            add the column $z = x^2 - 2$, with the coefficient $w_2$. This column is perpendicular
            to the columns 1 and $x$, so the old coefficients do not change. The new residuals are
            $r_i - w_2 z_i$.

            <<table>>""",
        values={
            "table": {"$x$": x, "$r$": r},
            "zr": z @ r,
            "bend": bend,
            "left": left,
            "rss": rss,
            "s2": rss / 2,
        },
        parts=[
            Number(
                question="Find the least-squares estimate of $w_2$.",
                points=2,
                answer=z @ r / 14,
                second_route=lambda: argmax(
                    lambda w: -((r - np.outer(w, z)) ** 2).sum(axis=1), -9, 9
                ),
                mistakes=[
                    (z @ r / 34, "You divided by the total of x⁴. What is the new column?"),
                    (
                        z @ r / 5,
                        "You divided by the number of points. What multiplies w₂ in its normal "
                        "equation?",
                    ),
                ],
                hints=["The new residuals must have dot product zero with the column $z$."],
                solution=r"""The new column is $z = (2, -1, -2, -1, 2)$. Its normal equation is
                    $\sum z_i (r_i - w_2 z_i) = 0$. Here $\sum z_i r_i = <<zr>>$ and
                    $\sum z_i^2 = 14$. So $\hat w_2 = <<zr>>/14 = <<bend>>$.""",
            ),
            Number(
                question="""Find the unbiased estimate $s^2$ of the noise variance, for the new
                    model.""",
                points=2,
                answer=rss / 2,
                second_route=lambda: np.polyfit(x, 7 + 3 * x + r, 2, full=True)[1][0] / 2,
                mistakes=[
                    (rss / 3, "That divisor is for the line. How many coefficients are there now?"),
                    (rss / 5, "That is the MLE. What does the unbiased estimate divide by?"),
                    (
                        rss / 4,
                        "You counted only the new coefficient. Do the old ones use degrees of "
                        "freedom too?",
                    ),
                    (
                        r @ r / 2,
                        "You used the old residuals. What does the new column remove from them?",
                    ),
                ],
                hints=["Find the new residuals and their RSS. Count all the coefficients."],
                solution=r"""The new residuals are $<<left>>$, so $\mathrm{RSS} = <<rss>>$. There
                    are 5 points and 3 coefficients. So $s^2 = <<rss>>/2 = <<s2>>$.""",
            ),
        ],
    )


@bank_problem("Collinear columns")
def collinear(rng: np.random.Generator) -> Question:
    u, c = distinct(rng, 4, 1, 9), np.array([rng.integers(3, 13), rng.integers(2, 6)])
    v, w = c[0] + c[1] * u, _signed(rng, 2, 7, 3)
    X, merged = np.column_stack([np.ones(4), u, v]), w[:2] + w[2] * c
    require(merged != 0)
    return Question(
        text=r"""A model for taxi journeys is $\hat y = w_0 + w_1 u + w_2 v$. Here $u$ is the
            distance, and $v$ is the price. The table gives all the values of these two predictors.

            <<table>>""",
        values={
            "table": {"$u$": u, "$v$": v},
            "du": u[1] - u[0],
            "dv": v[1] - v[0],
            "u": u[0],
            "v": v[0],
            "c0": c[0],
            "c1": c[1],
            "w": w,
            "w0": w[0],
            "w1": w[1],
            "w2": w[2],
            "new0": merged[0],
            "new1": merged[1],
        },
        parts=[
            Array(
                question="""The columns are collinear, because $v = c_0 + c_1 u$ for every journey.
                    Find $c_0$ and $c_1$, in this order.""",
                answer=c,
                second_route=lambda: _fit(X[:, :2], v),
                mistakes=[
                    (
                        [v[0], c[1]],
                        "Your c₀ is the first price in the table. At which u is the price equal "
                        "to c₀?",
                    ),
                    (
                        [0, v[0] / u[0]],
                        "That fits only the first journey. Does it give the other prices?",
                    ),
                ],
                hints=["Compare two journeys. How much does $v$ change when $u$ grows by 1?"],
                solution=r"""From the first journey to the second, $u$ grows by <<du>> and $v$ grows
                    by <<dv>>. So $c_1 = <<dv>>/<<du>> = <<c1>>$. Then
                    $c_0 = <<v>> - <<c1>> \times <<u>> = <<c0>>$. The other journeys agree.""",
            ),
            Array(
                question="""One least-squares solution is $w = (<<w>>)$. Another solution has
                    $w_2 = 0$. Find its $w_0$ and $w_1$, in this order.""",
                points=2,
                answer=merged,
                second_route=lambda: _fit(X[:, :2], X @ w),
                mistakes=[
                    (
                        w[:2],
                        "That only removes the last term. Are the fitted values still the same?",
                    ),
                    ([w[0], merged[1]], "Your w₁ is right. Where does the constant part of v go?"),
                    (
                        w[:2] - w[2] * c,
                        "You subtracted the last term. Check that the fitted values stay the same.",
                    ),
                ],
                hints=[
                    """All solutions have the same fitted values. Replace $v$ by $c_0 + c_1 u$, and
                    collect the terms."""
                ],
                solution="""All solutions have the same fitted values. Put in
                    $v = <<c0>> + <<c1>>u$, and collect the terms:

                    $$<<w0>> <<w1:+d>>u <<w2:+d>>(<<c0>> + <<c1>>u) = <<new0>> + (<<new1>>)u.$$

                    So $w_0 = <<new0>>$ and $w_1 = <<new1>>$.""",
            ),
        ],
    )


@bank_problem("An interval for one coefficient")
def interval(rng: np.random.Generator) -> Question:
    n, rss = int(rng.choice([8, 10, 16, 20, 25])), rng.integers(30, 200)
    # Every design matrix with a column of ones has an inverse of this form.
    root = np.triu(rng.integers(-3, 4, size=(3, 3)), 1) + np.diag([0, *rng.integers(2, 6, size=2)])
    unscaled = root @ root.T / 100 + np.diag([1 / n, 0, 0])
    w = _signed(rng, 5, 40, 3) / 10
    s2, t, sides = rss / (n - 3), t_multiplier(n - 3), np.array([-1, 1])
    se = math.sqrt(s2 * unscaled[1, 1])
    ends = w[1] + t * se * sides
    require(abs(ends) > 0.3)
    verdict = "A" if ends[0] > 0 else "B" if ends[1] < 0 else "C"

    def profiled() -> float:
        """From the curvature of ℓ in w₁, when the other coefficients take their best values."""
        bend, rest = np.linalg.inv(unscaled) / s2, [0, 2]
        taken = bend[1, rest] @ np.linalg.solve(bend[np.ix_(rest, rest)], bend[rest, 1])
        return 1 / math.sqrt(bend[1, 1] - taken)

    return Question(
        text=r"""The model $\hat y = w_0 + w_1 u + w_2 v$ is fitted to <<n>> observations, with
            independent normal noise. The results are $\hat w = (<<w>>)$, $\mathrm{RSS} = <<rss>>$
            and

            $$(X^\mathsf{T}X)^{-1} = <<unscaled>>.$$""",
        values={
            "n": n,
            "df": n - 3,
            "w": w,
            "w1": w[1],
            "rss": rss,
            "unscaled": unscaled,
            "entry": unscaled[1, 1],
            "s2": s2,
            "se": se,
            "t": t,
            "half": t * se,
            "ends": ends,
        },
        parts=[
            Number(
                question=r"""Find the standard error of $\hat w_1$, the coefficient of $u$. Use the
                    unbiased estimate of $\sigma^2$.""",
                points=2,
                answer=se,
                second_route=profiled,
                mistakes=[
                    (se**2, "That is the square of the standard error. Which step is left?"),
                    (
                        math.sqrt(rss / n * unscaled[1, 1]),
                        "You used the MLE of σ². What does the unbiased estimate divide by?",
                    ),
                    (
                        math.sqrt(s2 * unscaled[0, 0]),
                        "That is the standard error of w₀. Which entry of the diagonal belongs "
                        "to w₁?",
                    ),
                    (
                        math.sqrt(unscaled[1, 1]),
                        "You left out the size of the noise. What multiplies the inverse?",
                    ),
                ],
                hints=[
                    r"""The squared standard errors are on the diagonal of
                    $s^2 (X^\mathsf{T}X)^{-1}$."""
                ],
                solution=r"""There are 3 coefficients, so $s^2 = <<rss>>/<<df>> = <<s2>>$. We count
                    the columns from 0, so $w_1$ has the middle entry of the diagonal. Then
                    $\mathrm{SE} = \sqrt{<<s2>> \times <<entry>>} = <<se>>$.""",
            ),
            Array(
                question="""Give the 95% confidence interval for $w_1$, with the lower end first.
                    Use the multiplier $t = <<t>>$, and do not round the standard error first.""",
                answer=ends,
                second_route=lambda: w[1] + t * profiled() * sides,
                mistakes=[
                    (
                        w[1] + 1.96 * se * sides,
                        "The multiplier 1.96 is for a known σ. Is σ known here?",
                    ),
                    (
                        w[1] + se * sides,
                        "That is one standard error on each side. How many does 95% need?",
                    ),
                ],
                hints=[r"The interval is $\hat w_1 \pm t \cdot \mathrm{SE}$."],
                solution=r"""Each end is $<<t>> \times <<se>> = <<half>>$ from the estimate,
                    $<<w1>>$. So the interval is $(<<ends>>)$.""",
            ),
            MultipleChoice(
                question="""Suppose that $u$ grows, and $v$ stays the same. What does your interval
                    say about the mean of $y$? Answer A, B or C.

                    A: It rises.

                    B: It falls.

                    C: The data do not show whether it rises or falls.""",
                options=["A", "B", "C"],
                answer=verdict,
                second_route=lambda: (
                    "C" if abs(w[1]) / profiled() < t else "A" if w[1] > 0 else "B"
                ),
                mistakes=others(
                    verdict,
                    {
                        "A": "A rise needs a positive coefficient. Are all the values in your "
                        "interval positive?",
                        "B": "A fall needs a negative coefficient. Are all the values in your "
                        "interval negative?",
                        "C": "Does your interval contain zero?",
                    },
                ),
                hints=["Look at the signs of both ends of the interval."],
                solution="""If both ends are positive, the mean rises (A). If both are negative, it
                    falls (B). If the interval contains zero, the data do not show the direction
                    (C). Here the interval is $(<<ends>>)$.""",
            ),
        ],
    )
