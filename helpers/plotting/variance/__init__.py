"""The figures of chapter 4: the variance of the noise, its bias, and what it cannot tell."""

from helpers.plotting.variance.anscombe import four_residual_plots
from helpers.plotting.variance.bias import closer_than_the_truth, many_samples
from helpers.plotting.variance.width import run_after_run, sigma_slider

__all__ = [
    "closer_than_the_truth",
    "four_residual_plots",
    "many_samples",
    "run_after_run",
    "sigma_slider",
]
