"""A map of two parameters: its axes, and nested contours, shaded and named."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from matplotlib.text import Text
from numpy.typing import ArrayLike

from helpers.fitting.basics.inputs import Floats
from helpers.language import tr
from helpers.live import Slider, label
from helpers.plotting import style

SHADED: style.Style = {"fc": (style.LIKELIHOOD, 0.1), "ec": (style.LIKELIHOOD, 0.8), "lw": 0.8}
NAME: style.Style = {"color": style.LIKELIHOOD, "fontsize": 9, "bbox": style.BACKING}


def shade_rings(
    ax: Axes, rings: Iterable[tuple[Floats, str]], peak: ArrayLike, aim: tuple[float, float]
) -> None:
    """Shade each ring of points, and write its name along it. Set the limits first.

    Names keep clear of the `peak` and of one another, as near as they can to `aim`, which is a
    place in shares of the axes. The top of the axes is left free for a key.
    """
    panel = np.array(ax.bbox.size) * 72 / ax.figure.dpi  # names are placed in points
    to_shares = ax.transLimits.transform
    taken = [(panel * to_shares(peak), np.full(2, 6.0))]  # middles and half-sizes
    for ring, name in rings:
        ax.add_artist(Polygon(ring, **SHADED))
        places = panel * to_shares(ring)
        angles = np.arctan2(*np.gradient(places, axis=0).T[::-1])
        lean = np.abs([np.cos(angles), np.sin(angles)]).T
        sizes = 3.3 * len(name) * lean + 4.8 * lean[:, ::-1]
        free = ((places > sizes) & (places + sizes < panel * [1, 0.85])).all(axis=1)
        for middle, size in taken:
            free &= (np.abs(places - middle) > sizes + size).any(axis=1)
        if name and free.any():
            k = np.where(free, np.hypot(*(places - panel * aim).T), np.inf).argmin()
            taken.append((places[k], sizes[k]))
            # The angle is in the data's units, so that it holds when the book resizes the axes.
            along = np.degrees(np.arctan2(*np.gradient(ring, axis=0)[k, ::-1]))
            text = ax.text(ring[k, 0], ring[k, 1], name, ha="center", va="center", **NAME)
            text.set(rotation=(along + 90) % 180 - 90, transform_rotates_text=True)


def map_axes(ax: Axes, a: Slider, b: Slider, b_name: str) -> Text:
    """Make `ax` span the two sliders, and return its title."""
    ax.set(xlim=(a.values[0], a.values[-1]), ylim=(b.values[0], b.values[-1]))
    ax.locator_params(axis="x", nbins=4)
    return label(ax, tr("slope a"), b_name)
