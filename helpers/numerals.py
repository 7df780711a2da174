"""Numbers as a reader writes them."""

import math
import re

from helpers.language import tr

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SMALL = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹ⁿᵇ₀₁₂₃₄₅₆₇₈₉"
_SPELLED = str.maketrans(
    dict(zip(_SMALL, "-0123456789nb0123456789", strict=True))
    | {"−": "-", "∞": "inf", "√": "sqrt", "✓": "ok", "⚠": "!", "ℓ": "l"}
    | {"σ": "sigma", "χ": "chi", "μ": "mu", "π": "pi"}
)


def number(value: float, digits: int = 3) -> str:
    """Write `value` to `digits` significant figures, in plain Unicode.

    >>> [number(v) for v in (0.5, -6129315, 2.5e-7, 0, -math.inf)]
    ['0.500', '−6,130,000', '2.50×10⁻⁷', '0', '−∞']
    """
    if value == 0:
        return "0"
    if not math.isfinite(value):
        return {math.inf: "∞", -math.inf: "−∞"}.get(value) or tr("undefined")
    rounded = f"{value:.{digits - 1}e}"
    mantissa, exponent = rounded.split("e")
    power = int(exponent)
    if -4 <= power < max(7, digits):
        return fixed(float(rounded), max(digits - 1 - power, 0))
    return mantissa.replace("-", "−") + times_ten(power)


def brief(value: float, error: float = 0.0, digits: int = 5) -> str:
    """Write `value` as `number` does, with no zeros at the end, and the same on every computer.

    A value far below its `error` is rounding noise and shows as 0. One far above it gets enough
    digits for the error to matter.

    >>> brief(1.4000000000000004), brief(-1e-17, error=0.3), brief(299852.4, error=7.9)
    ('1.4', '0', '299,852.4')
    """
    if not math.isfinite(value):
        return number(value)
    if abs(value) < 1e-7 * error < math.inf:
        return "0"
    if 0 < error < abs(value):
        digits = min(max(digits, int(math.log10(abs(value)) - math.log10(error)) + 3), 10)
    # Twice, so that an exact tie such as 1.03125 falls the same way whatever its last bits are.
    rounded = f"{float(f'{value:.{digits + 4}g}'):.{digits - 1}e}"
    figures = rounded.partition("e")[0].replace(".", "").strip("-0")
    return number(float(rounded), len(figures))


def superscript(power: int) -> str:
    """Write a whole number as an exponent.

    >>> "x" + superscript(-12)
    'x⁻¹²'
    """
    return str(power).translate(_SUPERSCRIPT)


def spelled(text: str) -> str:
    """Write mathematics with the signs of a keyboard, which a file in any encoding can hold.

    >>> spelled("σ² = −2.5×10⁻⁷ for w₁")
    'sigma^2 = -2.5e-7 for w1'
    """
    powers = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹ⁿᵇ]+", r"^\g<0>", text)
    return powers.replace("×10^", "e").translate(_SPELLED)


def times_ten(power: int) -> str:
    """The end of a number in scientific notation; nothing for the power 0."""
    return f"×10{superscript(power)}" if power else ""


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
