"""Whether a climb has ended at a true maximum, and if not, the reason in words."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from helpers.fitting.basics.display import place
from helpers.fitting.basics.inputs import Floats
from helpers.fitting.searches.climb import Peak, climb
from helpers.fitting.searches.landscape import Landscape, moved
from helpers.fitting.searches.objective import HUGE
from helpers.fitting.searches.profile import ProfileLikelihood, crossing
from helpers.fitting.searches.scan import other_starts
from helpers.language import tr, translatable
from helpers.refusal import Refusal

_NO_LOG = translatable(
    "Your function falls towards 0 and no further, so it seems to be the likelihood itself. "
    "Return its logarithm: the sum of each observation's log density or log probability."
)
_MINIMUM = translatable(
    "Your function has a minimum at {place}, and no peak. If it returns the negative "
    "log-likelihood, remove the minus sign. Otherwise, use bounds to leave that minimum out."
)
_UNBOUNDED = translatable(
    "The likelihood is unbounded: it grows without limit as {name} nears {value:.6g}, because the "
    "density of some observation does. So there is no maximum. Hold {name} fixed, or use bounds "
    "to keep it well away from that value."
)
_SPIKE = translatable(
    "The likelihood is unbounded: it rises to a spike at {place}, so there is no maximum. This "
    "happens when the model fits some observations exactly and their spread can shrink to 0."
)
_EDGE = translatable(
    "The likelihood rises right up to the edge of where it is defined, at {place}. If {name} "
    "has a boundary there, give it in bounds."
)
_SHARES = translatable(
    "The estimates of {names} add up to more than 1, so the share that is left is negative. A "
    "count of 0 hides that, since `xlogy(0, p)` is 0 for any p. Leave the empty category out of "
    "the model: its estimate is 0."
)
_FLAT = translatable(
    "There is no unique finite maximum: the likelihood is flat or still rising along {names}. "
    "Either the data cannot tell the parameters apart, so remove one, or an estimate runs off to "
    "infinity, as when the likelihood is unbounded."
)


def find_maximum(f: Landscape, start: Floats, names: tuple[str, ...]) -> tuple[Landscape, Peak]:
    """The highest checked peak found, and the landscape as finely as it can be measured there."""
    _check_is_a_log(f, start)
    try:
        found = _checked(f, climb(f, start), names)
    except Refusal:
        if f(start) == 0 == f(1.01 * start):  # A long product has underflowed.
            raise Refusal(tr(_NO_LOG)) from None
        _check_sign(f, start, names)
        raise
    if not f.free(found[1].x).all():
        _check_sign(f, start, names)
        _check_shares(f, found[1].x, names)
    for _ in range(10):
        peak = found[1]
        for other in other_starts(f, peak.x, {i: peak.width(f, i) for i in range(len(start))}):
            record = found[1].height + 10 * f.bend(peak.height)
            if (rival := climb(f, other, record)).height > record:
                with suppress(Refusal):  # A spike, such as every mixture has, is no rival.
                    found = _checked(f, rival, names)
        if found[1] is peak:
            break
    return found


def _checked(f: Landscape, peak: Peak, names: tuple[str, ...]) -> tuple[Landscape, Peak]:
    if peak.root is None:
        # Rounding inside the user's function can hide a parabola from short steps.
        coarse = replace(f, fineness=1e-2)
        smooth = climb(coarse, peak.x)
        if smooth.root is not None and smooth.height > peak.height - f.fineness:
            f, peak = coarse, smooth
    # Where ℓ is no parabola, require it to fall, but not as a cliff, on each open side.
    doubts = [i for i in range(len(names)) if peak.root is None or not peak.root[i].any()]
    _check_has_no_cliff(f, peak, doubts, names)
    if flat := [names[i] for i in doubts if _is_flat(f, peak, i)]:
        raise Refusal(tr(_FLAT, names=", ".join(flat)))
    if not peak.settled:
        here = place(names, peak.x)
        raise Refusal(tr("The search has not converged: it was climbing at {place}.", place=here))
    return f, peak


def _check_has_no_cliff(
    f: Landscape, peak: Peak, doubts: list[int], names: tuple[str, ...]
) -> None:
    x, spike = peak.x, False
    for i in sorted(doubts, key=lambda i: f.free(x)[i]):  # those on a bound first
        name, value = names[i], round(x[i], 60) + 0
        if abs(x[i]) > HUGE / 2:
            raise Refusal(tr(_FLAT, names=name))
        # Far enough not to be lost when the function adds this parameter to a larger number.
        hair = max(1e-5 * peak.width(f, i), 16 * abs(np.spacing(x[i])))
        less, more = sorted(peak.height - f(moved(x, i, x[i] + d)) for d in (-hair, hair))
        if more == math.inf and less > 0.01:
            raise Refusal(tr(_UNBOUNDED, name=name, value=value))
        if more == math.inf and f.low[i] < x[i] - hair and x[i] + hair < f.high[i]:
            raise Refusal(tr(_EDGE, name=name, place=place(names, x)))
        spike |= 0.01 < more < math.inf
    if spike:
        raise Refusal(tr(_SPIKE, place=place(names, x)))


def _is_flat(f: Landscape, peak: Peak, i: int) -> bool:
    reach, profile = peak.width(f, i), ProfileLikelihood(f, peak, i)
    tries = np.clip(peak.x[i] + np.array([-2, 2]) * reach, f.low[i], f.high[i]).tolist()
    far = [value for value in tries if abs(value - peak.x[i]) > 0.1 * reach] or tries
    return any(profile(value) > peak.height - 1e-7 for value in far)


def _check_is_a_log(f: Landscape, start: Floats) -> None:
    """A likelihood with no log taken would give the right estimates but wrong standard errors.

    A positive ℓ falls straight through 0, so each tenfold fall takes a tenth of the distance that
    the last took. A likelihood levels off, or ends at 0.
    """
    height = f(start)
    if height <= 0:
        return

    def share(step: Floats, t: float) -> float:
        with suppress(Exception):  # Narrow bounds would hide the fall, so this looks beyond them.
            return f.loglik(start + t * step) / height
        return -math.inf

    def distance(step: Floats, fall: float) -> float:
        return crossing(
            lambda t: math.log(max(share(step, t), 1e-9)), 0, 1, math.inf, math.log(fall)
        )

    # A short product such as p(1 − p) falls straight through 0 too, but just where p is 0 and 1.
    for unit, p in zip(np.eye(len(start)), start, strict=True):
        if height < 1 and 0 < p < 1 and share(unit, -p) == share(unit, 1 - p) == 0:
            raise Refusal(tr(_NO_LOG))

    steps = np.diag(0.1 * np.where(start == 0, 1, start))
    levels_off = ends_at_zero = turns_negative = False
    for step in [*steps, *-steps]:
        if (a := distance(step, 1e3)) == math.inf:
            continue
        turns_negative |= -math.inf < share(step, 1.01 * a) < 0
        if turns_negative and height > 1:
            return  # A probability's formula may turn negative, but is never above 1.
        b, c = distance(step, 1e4), distance(step, 1e5)
        if 0.5 < 1e4 * share(step, b) < 2:  # and so this is no cliff
            levels_off |= c - b > (b - a) / 5
            ends_at_zero |= share(step, 1.01 * c) == -math.inf
    if levels_off or (ends_at_zero and not turns_negative):
        raise Refusal(tr(_NO_LOG))


def _check_shares(f: Landscape, x: Floats, names: tuple[str, ...]) -> None:
    """Several probabilities may each be 1, but not if they are shares of one whole.

    ℓ's values cannot tell which is meant. But only a function that adds them up overflows just
    when their sum does.
    """
    full = (x == f.high) & (f.low >= 0) & (x > 0.5) & (x <= 1)
    if full.sum() > 1:
        share = 0.0
        edge, overflows = np.finfo(float).max / full.sum(), []
        with np.errstate(over="call", call=lambda *_: overflows.append(share)):
            for share in 0.9, 1.1:
                f.loglik(np.where(full, share * edge, x))
        if set(overflows) == {1.1}:
            raise Refusal(tr(_SHARES, names=", ".join(np.array(names)[full])))


def _check_sign(f: Landscape, start: Floats, names: tuple[str, ...]) -> None:
    """Climbing −ℓ runs away or ends on a bound; but then ℓ's peak is a valley."""
    negative = replace(f, loglik=lambda x: -h if (h := f.loglik(x)) > -math.inf else h)
    valley = climb(negative, start)
    if valley.root is not None and f.free(valley.x).all():
        raise Refusal(tr(_MINIMUM, place=place(names, valley.x))) from None
