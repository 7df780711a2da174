"""The figures of chapter 9: other noise, other losses."""

from helpers.plotting.noise.losses import density_and_loss, drag_an_outlier
from helpers.plotting.noise.phones import two_peaks, wild_years
from helpers.plotting.noise.pulls import tug_of_war
from helpers.plotting.noise.weights import growing_noise

__all__ = [
    "density_and_loss",
    "drag_an_outlier",
    "growing_noise",
    "tug_of_war",
    "two_peaks",
    "wild_years",
]
