"""Problems for chapter 16: softmax, cross-entropy and KL divergence, and perplexity."""

import numpy as np

from helpers.exercises import Array, Number, Question, bank_problem, lazy, require
from helpers.exercises.peaks import argmax

special = lazy("scipy.special")


@bank_problem("One row of a softmax regression")
def softmax_row(rng: np.random.Generator) -> Question:
    w, x = rng.integers(-4, 5, size=(2, 3)) / 2, np.array([1, rng.integers(2, 4)])
    seen, other = rng.choice(3, size=2, replace=False)
    z = x @ w
    require(len(set(z)) == 3, np.ptp(z) <= 4)
    powers = np.exp(z)
    p = powers / powers.sum()

    def loglik(weights: np.ndarray) -> float:
        return special.log_softmax(x @ weights)[seen]

    return Question(
        text="""A softmax regression has three classes. Their coefficients are $w_1 = (<<w1>>)$,
            $w_2 = (<<w2>>)$ and $w_3 = (<<w3>>)$. One observation has the row $x = (<<x>>)$, and
            belongs to class <<seen>>.""",
        values={"w1": w[:, 0], "w2": w[:, 1], "w3": w[:, 2], "x": x, "seen": seen + 1, "z": z}
        | {"other": other + 1, "powers": powers, "sum": powers.sum(), "p": p, "right": p[seen]}
        | {"loss": -np.log(p[seen]), "wrong": p[other], "gradient": -p[other] * x},
        parts=[
            Array(
                question="Give the probabilities of classes 1, 2 and 3, in this order.",
                points=2,
                answer=p,
                second_route=lambda: 1 / np.exp(z - z[:, None]).sum(axis=1),
                mistakes=[
                    (powers, "These do not add up to 1. What must you divide by?"),
                    (
                        powers / (1 + powers),
                        "You used a sigmoid for each class. Do these add to 1?",
                    ),
                    (z, "Those are the class scores. Softmax turns them into probabilities."),
                ],
                hints=[r"Each class score is $z_j = x \cdot w_j$. Then apply softmax."],
                solution=r"""The scores $x \cdot w_j$ are $<<z>>$. Their exponentials are
                    $<<powers>>$, with the sum $<<sum>>$. Divide by this sum, to get $<<p>>$.""",
            ),
            Number(
                question="Find the cross-entropy loss of this one observation.",
                answer=-np.log(p[seen]),
                second_route=lambda: -loglik(w),
                mistakes=[
                    (-np.log(p).sum(), "You added a loss for every class. Which was observed?"),
                    (-p @ np.log(p), "That is the entropy of the model. Use the observed class."),
                    (-np.log10(p[seen]), "You used base 10. Use the natural log."),
                ],
                hints=["The loss is minus the log of the probability of the observed class."],
                solution=r"The loss is $-\log p_{<<seen>>} = -\log <<right>> = <<loss>>$.",
            ),
            Array(
                question="""Find the gradient of this observation's log-likelihood by
                    $w_{<<other>>}$. Give its two entries, in order.""",
                answer=-p[other] * x,
                second_route=lambda: [
                    (loglik(w + move) - loglik(w - move)) / 2e-5
                    for move in 1e-5 * np.eye(6).reshape(2, 3, 2, 3)[:, other]
                ],
                mistakes=[
                    (p[other] * x, "That is the gradient of the loss, not of the log-likelihood."),
                    ((1 - p[other]) * x, "What is the one-hot entry of a class that was not seen?"),
                    ((0.0, 0.0), "This class's score is in the denominator of softmax too."),
                ],
                hints=[r"The gradient for class $j$ is $x\,(y_j - p_j)$, with a one-hot $y$."],
                solution=r"""The observation is not in class <<other>>, so $y_{<<other>>} = 0$.
                    The gradient is $(<<x>>) \times (0 - <<wrong>>) = (<<gradient>>)$.""",
            ),
        ],
    )


@bank_problem("A model for three colours")
def three_colours(rng: np.random.Generator) -> Question:
    n, ratio = rng.choice([20, 25, 40, 50]), rng.integers(2, 5)
    counts = 2 + rng.multinomial(n - 6, rng.dirichlet([3, 3, 3]))
    guess = rng.choice([0.05, 0.1, 0.15])
    q, p = counts / n, np.array([guess, ratio * guess, 1 - (1 + ratio) * guess])
    cross, terms, both = -q @ np.log(p), q * np.log(q / p), counts[0] + counts[1]
    require(terms.sum() > 0.05)
    best = both / ((1 + ratio) * n)
    require(abs(best - guess) > 0.01)

    def likelihood(theta: np.ndarray) -> np.ndarray:
        return np.prod([theta, ratio * theta, 1 - (1 + ratio) * theta] ** counts[:, None], axis=0)

    return Question(
        text=r"""Of <<n>> flowers, <<k1>> are white, <<k2>> are pink and <<k3>> are red. A model
            gives these colours the probabilities $\theta$, $<<ratio>>\theta$ and
            $1 - <<sum>>\theta$, in the same order.""",
        values={"n": n, "k1": counts[0], "k2": counts[1], "k3": counts[2], "ratio": ratio}
        | {"sum": ratio + 1, "guess": guess, "p": p, "q": q, "losses": -q * np.log(p)}
        | {"cross": cross, "terms": terms, "kl": terms.sum(), "both": both, "best": best},
        parts=[
            Number(
                question=r"""For $\theta = <<guess>>$, find the cross-entropy: the average loss of
                    one flower.""",
                answer=cross,
                second_route=lambda: -np.log(np.repeat(p, counts)).mean(),
                mistakes=[
                    (n * cross, "That is the total loss. What is the average?"),
                    (-p @ np.log(q), "You swapped the data and the model. Which is in the log?"),
                    (cross / np.log(10), "You used base 10. Use the natural log."),
                ],
                hints=[r"Find the shares $q_j$ in the data. Then calculate $-\sum q_j \log p_j$."],
                solution=r"""The data have the shares $q = (<<q>>)$, and the model has
                    $p = (<<p>>)$. The terms $-q_j \log p_j$ are $<<losses>>$.
                    Their sum is $<<cross>>$.""",
            ),
            Number(
                question=r"""For the same $\theta$, find $\mathrm{KL}(q \,\|\, p)$. Here $q$ holds
                    the shares in the data, and $p$ holds the model's probabilities.""",
                answer=terms.sum(),
                second_route=lambda: cross - special.entr(q).sum(),
                mistakes=[
                    (p @ np.log(p / q), "That is the KL divergence in the other direction."),
                    (-q @ np.log(q), "That is the entropy of the data."),
                    (
                        -terms.sum(),
                        "A KL divergence is never negative. Check the ratio in the log.",
                    ),
                ],
                hints=["The KL divergence is the cross-entropy minus the entropy of the data."],
                solution=r"The terms $q_j \log(q_j/p_j)$ are $<<terms>>$. Their sum is $<<kl>>$.",
            ),
            Number(
                question=r"Which $\theta$ gives the smallest KL divergence?",
                points=2,
                answer=best,
                second_route=lambda: argmax(likelihood, 0, 1 / (1 + ratio)),
                mistakes=[
                    (q[0], "You used only the white flowers. The other counts depend on θ too."),
                    (both / n, "That is the probability of white or pink. What is θ?"),
                ],
                hints=["The model with the smallest KL divergence is the MLE."],
                solution=r"""This is the MLE. Apart from a constant,
                    $\ell = <<both>> \log\theta + <<k3>> \log(1 - <<sum>>\theta)$. Set its
                    derivative to zero:
                    $$\frac{<<both>>}{\theta} = \frac{<<k3>> \times <<sum>>}{1 - <<sum>>\theta}.$$
                    Multiply by both denominators:
                    $<<both>> - <<both>> \times <<sum>>\theta = <<k3>> \times <<sum>>\theta$.
                    So $\hat\theta = <<both>>/(<<n>> \times <<sum>>) = <<best>>$.""",
            ),
        ],
    )


@bank_problem("A language with three letters")
def next_letter(rng: np.random.Generator) -> Question:
    counts, extra = rng.integers(1, 13, size=(3, 3)), rng.choice([0.5, 1, 2])
    word = rng.integers(3, size=4)
    before, after = word[:-1], word[1:]
    require(len(set(word)) == 3)
    counts[word[0], word[1]] = 0
    row, totals = counts[word[0]], counts.sum(axis=1)
    p = (counts + extra) / (totals[:, None] + 3 * extra)
    chances = p[before, after]
    loss = -np.log(chances).mean()

    def share(context: int, letter: int) -> float:
        # Two copies of each count, so that half a count is a whole copy.
        return np.mean(np.repeat([0, 1, 2], (2 * (counts[context] + extra)).astype(int)) == letter)

    return Question(
        text="""A language has only the letters A, B and C. The table counts the pairs of letters in
            a training text. The row is the first letter, and the column is the next letter.

            <<table>>

            A model has a context of one letter. It adds the extra count $k_0 = <<extra>>$ to every
            entry of the table.""",
        values={"table": {"": ["A", "B", "C"], **dict(zip("ABC", counts, strict=True))}}
        | {"extra": extra, "first": "ABC"[word[0]], "word": "".join("ABC"[j] for j in word)}
        | {"tops": row + extra, "bottom": row.sum() + 3 * extra, "p": p[word[0]], "loss": loss}
        | {"losses": -np.log(chances), "perplexity": np.exp(loss)}
        | {f"top{i}": top for i, top in enumerate(counts[before, after] + extra)}
        | {f"bottom{i}": bottom for i, bottom in enumerate(totals[before] + 3 * extra)},
        parts=[
            Array(
                question="""Give the model's probabilities of A, B and C after the letter <<first>>,
                    in this order.""",
                answer=p[word[0]],
                second_route=lambda: [share(word[0], letter) for letter in range(3)],
                mistakes=[
                    (row / row.sum(), "That is the MLE. Where are the extra counts?"),
                    (
                        (row + extra) / (row.sum() + extra),
                        "These do not add up to 1. By how much does the total grow?",
                    ),
                    ((row + extra) / (row.sum() + 27 * extra), "This language has only 3 classes."),
                ],
                hints=["Use one row of the table. Add the extra counts, and then take shares."],
                solution="""With the extra counts, row <<first>> is $<<tops>>$. Its total is
                    <<bottom>>. Divide by this, to get $<<p>>$.""",
            ),
            Number(
                question="""A new text is <<word>>. Its first letter is given, and the model
                    predicts each of the other three. Find the perplexity of these three
                    predictions.""",
                points=2,
                answer=np.exp(loss),
                second_route=lambda: 1 / np.cbrt(np.prod(list(map(share, before, after)))),
                mistakes=[
                    (loss, "That is the cross-entropy. One more step gives the perplexity."),
                    (np.exp(3 * loss), "You used the total loss. Use the average."),
                    (np.exp(0.75 * loss), "You divided by 4. How many letters are predicted?"),
                    (1 / chances.mean(), "You averaged the probabilities. Average their logs."),
                ],
                hints=["Each letter's probability comes from the row of the letter before it."],
                solution=r"""The three probabilities are $<<top0>>/<<bottom0>>$,
                    $<<top1>>/<<bottom1>>$ and $<<top2>>/<<bottom2>>$. Minus their logs are
                    $<<losses>>$, with the average $<<loss>>$. The perplexity is
                    $e^{<<loss>>} = <<perplexity>>$.""",
            ),
        ],
    )
