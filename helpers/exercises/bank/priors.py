"""Problems for chapter 15: Bayes' rule, the Beta prior, and penalties from priors."""

import numpy as np

from helpers.exercises import Array, MultipleChoice, Number, Question, bank_problem, require
from helpers.exercises.peaks import argmax


@bank_problem("Which machine made the box?")
def three_machines(rng: np.random.Generator) -> Question:
    rates = np.sort(rng.choice(np.arange(1, 8), size=3, replace=False)) / 10
    prior = (1 + rng.multinomial(17, [0.55, 0.3, 0.15])) / 20
    n = rng.integers(3, 6)
    k = rng.integers(1, n)
    likelihood = rates**k * (1 - rates) ** (n - k)
    product = prior * likelihood
    posterior = product / product.sum()
    require(np.diff(np.sort(posterior)) > 0.01)
    best = int(np.argmax(product)) + 1

    def by_updating() -> np.ndarray:
        belief = prior
        for chance in [rates] * k + [1 - rates] * (n - k):
            belief = belief * chance / (belief @ chance)
        return belief

    return Question(
        text="""Three machines, $j = 1, 2, 3$, fill boxes with sweets. Each sweet from machine $j$
            is red with probability $p_j$, independently. Machine $j$ fills a share $s_j$ of all
            the boxes.

            <<table>>

            You choose a box at random, and take <<n>> sweets from it. The number of red sweets
            among them is <<k>>.""",
        values={"table": {"$j$": [1, 2, 3], "$p_j$": rates, "$s_j$": prior}, "n": n, "k": k}
        | {"work": {"$j$": [1, 2, 3], "$L_j$": likelihood, "$s_j L_j$": product}, "m": n - k}
        | {"total": product.sum(), "posterior": posterior, "best": best},
        parts=[
            Array(
                question="Give the posterior probabilities of machines 1, 2 and 3, in this order.",
                points=2,
                answer=posterior,
                second_route=by_updating,
                mistakes=[
                    (likelihood / likelihood.sum(), "You left out the prior."),
                    (product, "These do not add up to 1. What must you divide by?"),
                    (
                        prior * rates**k / (prior @ rates**k),
                        "You used only the red sweets. The others are data too.",
                    ),
                ],
                hints=["The shares are the prior. Multiply each by its machine's likelihood."],
                solution="""The likelihood is $L_j = p_j^{<<k>>}(1 - p_j)^{<<m>>}$. We leave out the
                    binomial coefficient, which is the same for all three.

                    <<work>>

                    The last row adds up to $<<total>>$. Divide by this, to get $<<posterior>>$.""",
            ),
            MultipleChoice(
                question="Which machine is the MAP estimate: 1, 2 or 3?",
                options=[1, 2, 3],
                answer=best,
                second_route=lambda: int(np.argmax(by_updating())) + 1,
                mistakes=[
                    (j, "The MAP uses both the prior and the likelihood. Look at part (a).")
                    for j in (1, 2, 3)
                    if j != best
                ],
                hints=["The MAP is the value with the highest posterior."],
                solution="The posterior is $<<posterior>>$. It is highest for machine <<best>>.",
            ),
        ],
    )


@bank_problem("A Beta prior for a treatment")
def beta_prior(rng: np.random.Generator) -> Question:
    alpha, beta, n = rng.integers(2, 16), rng.integers(2, 16), rng.integers(6, 31)
    k = rng.integers(2, n - 1)
    heads, tails = k + alpha - 1, n - k + beta - 1
    peak, root = heads / (heads + tails), (heads - 1) / (heads + tails - 1)

    def log_posterior(p: np.ndarray) -> np.ndarray:
        return np.log(p**k * (1 - p) ** (n - k)) + np.log(p ** (alpha - 1) * (1 - p) ** (beta - 1))

    return Question(
        text=r"""A treatment helps each patient with probability $p$, independently. Your prior for
            $p$ is $\mathrm{Beta}(<<alpha>>, <<beta>>)$. In a trial, it helps <<k>> of <<n>>
            patients.""",
        values={"alpha": alpha, "beta": beta, "k": k, "n": n, "m": n - k, "heads": heads}
        | {"tails": tails, "a": heads + 1, "b": tails + 1, "peak": peak, "fewer": heads - 1}
        | {"root": root, "q": root**2},
        parts=[
            Array(
                question=r"""The posterior is a Beta distribution. Give its $\alpha$ and $\beta$,
                    in this order.""",
                answer=(k + alpha, n - k + beta),
                second_route=lambda: np.add((alpha, beta), np.bincount(np.arange(n) >= k)),
                mistakes=[
                    ((heads, tails), "Those are the exponents. Compare with the Beta density."),
                    ((k + alpha, n + beta), "You added all the patients to the second parameter."),
                ],
                hints=["Multiply the prior by the likelihood, and add the exponents."],
                solution=r"""$$p^{<<alpha>> - 1}(1 - p)^{<<beta>> - 1}
                    \times p^{<<k>>}(1 - p)^{<<m>>}
                    = p^{<<a>> - 1}(1 - p)^{<<b>> - 1}.$$
                    So the posterior is $\mathrm{Beta}(<<a>>, <<b>>)$.""",
            ),
            Number(
                question="Find the MAP of $p$.",
                answer=peak,
                second_route=lambda: argmax(log_posterior, 0, 1),
                mistakes=[
                    (k / n, "That is the MLE. Where is the prior?"),
                    (
                        (heads + 1) / (heads + tails + 2),
                        "You added α and β in full. How many extra tosses is the prior worth?",
                    ),
                ],
                hints=["The posterior has the same form as the likelihood of a coin."],
                solution=r"""The posterior is proportional to $p^{<<heads>>}(1 - p)^{<<tails>>}$.
                    As for a coin, its peak is at
                    $p = <<heads>>/(<<heads>> + <<tails>>) = <<peak>>$.""",
            ),
            Number(
                question="""Let $q = p^2$ be the probability that the treatment helps both of two
                    new patients. Find the MAP of $q$: the peak of the posterior density of $q$.""",
                points=2,
                answer=root**2,
                second_route=lambda: argmax(lambda q: log_posterior(q**0.5) - np.log(q) / 2, 0, 1),
                mistakes=[
                    (peak**2, "You squared the MAP of p. Is a MAP invariant, as an MLE is?"),
                    (root, "That is the value of p at the peak. What is q there?"),
                    (
                        ((heads + 1) / (heads + tails + 1)) ** 2,
                        "You multiplied by dq/dp. Does a wider interval raise or lower a density?",
                    ),
                ],
                hints=["The density of $q$ is the density of $p$, divided by $dq/dp = 2p$."],
                solution=r"""Divide the posterior by $2p$. So the density of $q$ is proportional to
                    $p^{<<fewer>>}(1 - p)^{<<tails>>}$. This is highest at
                    $p = <<fewer>>/(<<fewer>> + <<tails>>) = <<root>>$.
                    There $q = p^2 = <<q>>$.""",
            ),
        ],
    )


@bank_problem("Two priors for a slope")
def slope_priors(rng: np.random.Generator) -> Question:
    x = np.sort(rng.choice(np.arange(1, 7), size=3, replace=False))
    y = x + rng.integers(0, 6, size=3)
    sigma, tau = rng.choice([1.5, 2, 3]), rng.choice([0.2, 0.25, 0.4, 0.5])
    xx, xy, ridge, lasso = x @ x, x @ y, sigma**2 / tau**2, 2 * sigma**2 / tau
    require(xy - lasso / 2 > 1)

    def loglik(w: np.ndarray) -> np.ndarray:
        return -np.sum((y - np.outer(w, x)) ** 2, axis=1) / (2 * sigma**2)

    return Question(
        text=r"""The model is $y = wx + \varepsilon$, with no intercept. The noise is normal, with
            the known standard deviation $\sigma = <<sigma>>$.

            <<table>>""",
        values={"table": {"$x$": x, "$y$": y}, "sigma": sigma, "tau": tau, "xx": xx, "xy": xy}
        | {"ridge": ridge, "lasso": lasso, "w": xy / (xx + ridge), "v": (xy - lasso / 2) / xx}
        | {"limit": sigma**2 / xy},
        parts=[
            Number(
                question=r"""The prior for $w$ is normal, with mean 0 and standard deviation
                    $\tau = <<tau>>$. Find the MAP of $w$.""",
                points=2,
                answer=xy / (xx + ridge),
                second_route=lambda: argmax(lambda w: loglik(w) - (w / tau) ** 2 / 2, -9, 9),
                mistakes=[
                    (xy / xx, "That is the MLE. Which penalty does this prior give?"),
                    (xy / (xx + sigma / tau), "Your λ uses standard deviations, not variances."),
                    (xy / (xx + 1 / tau**2), "Your λ leaves out the variance of the noise."),
                ],
                hints=[r"Minimise $\mathrm{RSS} + \lambda w^2$, with $\lambda = \sigma^2/\tau^2$."],
                solution=r"""Here $\lambda = <<sigma>>^2/<<tau>>^2 = <<ridge>>$,
                    $\sum x_i^2 = <<xx>>$ and $\sum x_i y_i = <<xy>>$. Set the derivative of
                    $\mathrm{RSS} + \lambda w^2$ to zero:
                    $$-2\,(<<xy>> - <<xx>>w) + 2\lambda w = 0.$$
                    So $w = <<xy>>/(<<xx>> + <<ridge>>) = <<w>>$.""",
            ),
            Number(
                question=r"""Now use the Laplace prior, which is proportional to $e^{-|w|/\tau}$,
                    with $\tau = <<tau>>$. Find the MAP of $w$.""",
                points=2,
                answer=(xy - lasso / 2) / xx,
                second_route=lambda: argmax(lambda w: loglik(w) - abs(w) / tau, -9, 9),
                mistakes=[
                    ((xy - lasso) / xx, "Check the factor 2 in the derivative of the RSS."),
                    ((xy - lasso / 4) / xx, "Check the factor 2 in λ for the Laplace prior."),
                    ((xy + lasso / 2) / xx, "Your penalty moves w away from zero."),
                ],
                hints=[r"Minimise $\mathrm{RSS} + \lambda |w|$, with $\lambda = 2\sigma^2/\tau$."],
                solution=r"""Here $\lambda = 2 \times <<sigma>>^2/<<tau>> = <<lasso>>$. For $w > 0$,
                    the penalty is $\lambda w$. Set the derivative to zero:
                    $$-2\,(<<xy>> - <<xx>>w) + \lambda = 0.$$
                    So $w = (<<xy>> - <<lasso>>/2)/<<xx>> = <<v>>$. This is positive, so it is
                    valid.""",
            ),
            Number(
                question=r"""With the Laplace prior, what is the largest $\tau$ for which the MAP is
                    exactly 0?""",
                answer=sigma**2 / xy,
                # There the log-prior falls exactly as steeply as the log-likelihood rises.
                second_route=lambda: 2 / np.ptp(loglik(np.array([-1, 1]))),
                mistakes=[
                    (2.0 * xy, "That is the penalty λ. Which τ gives it?"),
                    (2 * sigma**2 / xy, "Check the factor 2 in the derivative of the RSS."),
                ],
                hints=[r"For which $\lambda$ does the solution of part (b) reach zero?"],
                solution=r"""The solution of part (b) reaches zero when $\lambda/2 = <<xy>>$. Since
                    $\lambda/2 = \sigma^2/\tau$, this is at $\tau = <<sigma>>^2/<<xy>> = <<limit>>$.
                    For a smaller $\tau$, the MAP stays at 0.""",
            ),
        ],
    )
