"""The enzyme's runs, their RSS with its derivatives, and its map."""

from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text

from helpers.datasets import enzyme as model
from helpers.datasets.bundled import load_dataset
from helpers.datasets.enzyme import saturation
from helpers.fitting import optimizers
from helpers.fitting.basics.inputs import Floats
from helpers.language import tr
from helpers.live import label
from helpers.plotting.shared.contours import shade_rings


class Enzyme(NamedTuple):
    """Rates y at concentrations x, and least squares for y = Vx/(K + x) with w = (V, K)."""

    x: Floats
    y: Floats

    def residuals(self, w: Floats) -> Floats:
        return model.enzyme_residuals(w, *self)

    def rss(self, w: Floats) -> float:
        return model.enzyme_rss(w, *self)

    def rss_at(self, V: Floats, K: Floats) -> Floats:
        """Return the RSS at many places at once."""
        return ((self.y - saturation(self.x, V[..., None], K[..., None])) ** 2).sum(axis=-1)

    def jacobian(self, w: Floats) -> Floats:
        return model.enzyme_jacobian(w, self.x)

    def gradient(self, w: Floats) -> Floats:
        return model.rss_gradient(w, *self)

    def hessian(self, w: Floats) -> Floats:
        return model.rss_hessian(w, *self)

    def best(self) -> Floats:
        return optimizers.gauss_newton(self.residuals, self.jacobian, [2, 0.6])[-1]

    def contour(self, level: float) -> Floats:
        """Return the places (V, K) where the RSS is `level`. For each K it is a parabola in V."""
        K = np.linspace(-0.1, 2.2, 600)
        share = saturation(self.x, 1, K[:, None])
        size = (share**2).sum(axis=1)
        V = share @ self.y / size
        spare = (level - self.rss_at(V, K)) / size
        V, K, reach = V[spare > 0], K[spare > 0], np.sqrt(spare[spare > 0])
        return np.column_stack([np.append(V - reach, (V + reach)[::-1]), np.append(K, K[::-1])])


@cache
def enzymes() -> tuple[Enzyme, Enzyme]:
    """Return the treated and the untreated runs, in units that make V and K about 1."""
    table = load_dataset("puromycin")
    x, y = 10 * table.concentration.to_numpy(), table.rate.to_numpy() / 100
    drug = table.state.to_numpy() == "treated"
    return Enzyme(x[drug], y[drug]), Enzyme(x[~drug], y[~drug])


def shade_valley(ax: Axes, named: tuple[float, ...] = ()) -> None:
    """Shade the contours of the treated runs' RSS over V and K, and write on the `named` ones."""
    enzyme = enzymes()[0]
    ax.set(xlim=(0.9, 3.3), ylim=(-0.05, 2.05))
    levels = 0.15, 0.3, 1, 3, 8
    rings = [(enzyme.contour(level), f"RSS {level}" if level in named else "") for level in levels]
    shade_rings(ax, rings, enzyme.best(), aim=(0.15, 0.5))


def draw_map(ax: Axes) -> Text:
    """Draw the valley with its contours and axes named, and return the title."""
    ax.set_aspect("equal")  # so that right angles show
    shade_valley(ax, named=(1, 3, 8))
    return label(ax, tr("top rate V"), tr("half-rate concentration K"))
