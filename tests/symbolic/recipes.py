"""A derivation of each kind that the course needs, to copy from. test_recipes.py runs them."""

import sympy as sp

from helpers import Derivation

p = sp.Symbol("p", positive=True)
n, k = sp.symbols("n k", positive=True, integer=True)
inside = {p: (0, 1), k: (0, n)}

d = Derivation("L(p)", sp.binomial(n, k) * p**k * (1 - p) ** (n - k), where=inside)
d.take_log(sp.expand_log(sp.log(d.last), force=True), "logs turn products into sums", r"\ell(p)")
d.differentiate(p, d.last.diff(p), "the chain rule gives the minus sign")
score = d.last
d.set_to_zero(p, "the tangent is flat at a peak")
d.step(sp.Eq(k * (1 - p), (n - k) * p), "multiply by $p(1-p)$")
d.step(sp.Eq(p, sp.solve(d.last, p)[0]), "solve for $p$")

# A sign, and a substitution
d = Derivation(r"\ell'(p)", score, where=inside)
d.differentiate(p, d.last.diff(p), "differentiate again", r"\ell''(p)")
d.claim("< 0", "both terms are negative, so the root is the one maximum")

d = Derivation(r"\ell'(p)", score, where=inside)
d.substitute({p: k / n}, 0, "the score vanishes at the estimate", r"\ell'(k/n)")

# Products and sums over the data
i = sp.Symbol("i", integer=True)
x, y = sp.IndexedBase("x", real=True), sp.IndexedBase("y", real=True)
a, b = sp.symbols("a b", real=True)
sigma2, RSS = sp.symbols("sigma2 RSS", positive=True)


def total(term):
    return sp.Sum(term, (i, 1, n))


d = Derivation(
    "L(p)",
    sp.Product(p ** y[i] * (1 - p) ** (1 - y[i]), (i, 1, n)),
    where={p: (0, 1), y[i]: {0, 1}},
    let={k: total(y[i])},
)
d.step(p**k * (1 - p) ** (n - k), "add the exponents")

r = y[i] - a * x[i] - b
density = sp.exp(-(r**2) / (2 * sigma2)) / sp.sqrt(2 * sp.pi * sigma2)
d = Derivation("L", sp.Product(density, (i, 1, n)), "independence", let={RSS: total(r**2)})
d.take_log(total(-sp.log(2 * sp.pi * sigma2) / 2 - r**2 / (2 * sigma2)), "a sum of logs", r"\ell")
d.step(-n / 2 * sp.log(2 * sp.pi * sigma2) - RSS / (2 * sigma2), "the first term comes $n$ times")
loglik = d.last

# The slope and intercept, and the Hessian
# sp.solve cannot see inside a Sum, so name the sums with `let` and solve the short form.
xbar, ybar, S_xx, S_xy = sp.symbols("xbar ybar S_xx S_xy", real=True)
sums = {
    xbar: total(x[i]) / n,
    ybar: total(y[i]) / n,
    S_xx: total((x[i] - xbar) ** 2),
    S_xy: total((x[i] - xbar) * (y[i] - ybar)),
}
rss = total(r**2)

d = Derivation(r"\mathrm{RSS}", rss, let=sums)
d.differentiate([a, b], sp.Matrix([rss.diff(a), rss.diff(b)]), "one derivative for each parameter")
d.set_to_zero([a, b], "both vanish at the minimum")
d.step([sp.Eq(S_xy, a * S_xx), sp.Eq(ybar, a * xbar + b)], "split the sums and centre them")
best = sp.solve(d.last, [a, b])
d.step([sp.Eq(a, best[a]), sp.Eq(b, sp.expand(best[b]))], "solve, provided that $S_{xx} > 0$")

d = Derivation(r"\mathrm{RSS}", rss)
d.differentiate([a, b], sp.Matrix([-2 * total(x[i] * r), -2 * total(r)]), "the gradient")
d.differentiate([a, b], 2 * sp.Matrix([[total(x[i] ** 2), total(x[i])], [total(x[i]), n]]))
d.claim("> 0", "positive definite, unless every $x_i$ is the same")

# The variance, its profile and its expectation
d = Derivation(r"\ell", loglik)
d.differentiate(sigma2, d.last.diff(sigma2), r"treat $\sigma^2$ as one symbol")
d.set_to_zero(sigma2)
d.step(sp.Eq(n / (2 * sigma2), RSS / (2 * sigma2**2)), "move one term across")
d.step(sp.Eq(sigma2, sp.solve(d.last, sigma2)[0]), r"multiply by $2\sigma^4/n$")

d = Derivation(r"\ell", loglik)
d.substitute({sigma2: RSS / n}, d.last.subs(sigma2, RSS / n), "the profile", r"\ell_p")

E = sp.Function("E")
d = Derivation(r"\operatorname{E}[\hat\sigma^2]", E(RSS / n))
d.supply(E(RSS) / n, "expectation is linear")
d.supply((n * sigma2 - 2 * sigma2) / n, r"each fitted coefficient absorbs one $\sigma^2$")
d.step(sp.factor(d.last), "collect")

# Matrices of any shape
m = sp.Symbol("m", positive=True, integer=True)
X, Y, w = sp.MatrixSymbol("X", n, m), sp.MatrixSymbol("y", n, 1), sp.MatrixSymbol("w", m, 1)
squares = sp.MatMul(sp.Transpose(Y - X * w), Y - X * w)  # .T would multiply the bracket out
w_hat = (X.T * X).inv() * X.T * Y

d = Derivation(r"\mathrm{RSS}", squares)
d.differentiate(w, d.last.diff(w), "the gradient")
d.set_to_zero(w)
d.step(sp.Eq(X.T * X * w, X.T * Y), "the normal equations")
d.step(sp.Eq(w, w_hat), r"if $X^\mathsf{T} X$ has an inverse")

d = Derivation(r"X^\mathsf{T} r", X.T * (Y - X * w))
d.substitute({w: w_hat}, sp.ZeroMatrix(m, 1), "at the estimate", r"X^\mathsf{T} \hat r")

# A number is added to rᵀr through sp.Trace. SymPy's own .diff(w) of such a sum is 0.
d = Derivation(r"\ell(w)", -n / 2 * sp.log(2 * sp.pi * sigma2) - sp.Trace(squares) / (2 * sigma2))
d.differentiate(w, X.T * (Y - X * w) / sigma2, "the same gradient, rescaled")

# Summing over the data, integrating over the parameter
chance = sp.binomial(n, k) * p**k * (1 - p) ** (n - k)
Derivation(sp.Sum(chance, (k, 0, n)), where={p: (0, 1)}).step(1, "the binomial theorem")
Derivation(sp.Integral(chance, (p, 0, 1)), where={k: (0, n)}).step(1 / (n + 1), "a beta integral")

# A definition for each observation
# SymPy's .diff does not know what a defined name stands for, so the line is written by hand.
P = sp.IndexedBase("p")
d = Derivation(
    r"\ell",
    total(y[i] * sp.log(P[i]) + (1 - y[i]) * sp.log(1 - P[i])),
    let={P[i]: 1 / (1 + sp.exp(-(a * x[i] + b)))},
)
d.differentiate(a, total(x[i] * (y[i] - P[i])), "the sigmoid's slope is $p_i(1-p_i)$")
