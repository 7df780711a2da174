"""One colour and one mark for each role, in every chapter, and numbers as a reader writes them.

The colours come from Okabe and Ito's colour-blind-safe set. Each role also has a shape or a dash
of its own, so that colour is never the only cue.
"""

import math
from typing import Any

DATA = "#222222"
GUESS = "#D55E00"  # whatever the reader's hand controls
BEST = "#0072B2"  # the maximum likelihood fit
TRUTH = "#007A5A"  # what generated simulated data
LIKELIHOOD = "#5E4B8B"  # likelihood curves and contours
MUTED = "#6B6B6B"  # reference lines and remarks
FAINT = "#C9C9C9"  # ghosts of other cases; too light for text

Style = dict[str, Any]

DATA_DOTS: Style = {"color": DATA, "marker": "o", "markersize": 4, "linestyle": "", "mew": 0}
GUESS_DOT: Style = {"color": GUESS, "marker": "o", "markersize": 9, "linestyle": "", "mec": "white"}
BEST_DOT: Style = {"color": BEST, "marker": "*", "markersize": 13, "linestyle": "", "mec": "white"}
GUESS_LINE: Style = {"color": GUESS, "linewidth": 2.2}
BEST_LINE: Style = {"color": BEST, "linewidth": 2, "linestyle": (0, (5, 1.5))}
TRUTH_LINE: Style = {"color": TRUTH, "linewidth": 1.8, "linestyle": (0, (1, 1.2))}
WITHOUT_LINE: Style = {"color": MUTED, "linewidth": 1.2}  # the fit without a dragged point
LIKELIHOOD_LINE: Style = {"color": LIKELIHOOD, "linewidth": 2}
GUIDE_LINE: Style = {"color": MUTED, "linewidth": 0.8, "linestyle": (0, (3, 3))}
# The `bbox` of a label that has to stand on lines or dots.
BACKING: Style = {"fc": "white", "ec": "none", "alpha": 0.85, "boxstyle": "round,pad=0.12"}

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 3) -> str:
    """Write `value` to `digits` significant figures, in plain Unicode.

    >>> [number(v) for v in (0.5, -6129315, 2.5e-7, 0, -math.inf)]
    ['0.500', '−6,130,000', '2.50×10⁻⁷', '0', '−∞']
    """
    if value == 0:
        return "0"
    if not math.isfinite(value):
        return {math.inf: "∞", -math.inf: "−∞"}.get(value, "undefined")
    rounded = f"{value:.{digits - 1}e}"
    mantissa, exponent = rounded.split("e")
    power = int(exponent)
    if -4 <= power < max(7, digits):
        return fixed(float(rounded), max(digits - 1 - power, 0))
    return f"{mantissa.replace('-', '−')}×10{str(power).translate(_SUPERSCRIPT)}"


def in_full(value: float) -> str:
    """Write a total as `number` does, but keep its whole part, so that a small change shows.

    >>> in_full(4.2), in_full(11353.52)
    ('4.20', '11,354')
    """
    return fixed(value, 0) if 100 <= abs(value) < 1e7 else number(value)


def down_to(value: float, step: float) -> str:
    """Write `value` down to the first significant figure of `step`.

    >>> down_to(1987.46, 0.5), down_to(299852.4, 20)
    ('1,987.5', '299,850')
    """
    places = -math.floor(math.log10(step) + 1e-3)
    value = round(value, places)
    return number(value, places + 1 + math.floor(math.log10(abs(value)) + 1e-15)) if value else "0"


def fixed(value: float, places: int = 2) -> str:
    """Write `value` to `places` decimals. Rounding noise about zero shows as zero, unsigned.

    >>> fixed(-4.714), fixed(-1e-16)
    ('−4.71', '0.00')
    """
    if not math.isfinite(value):
        return number(value)
    return f"{value:z,.{places}f}".replace("-", "−")
