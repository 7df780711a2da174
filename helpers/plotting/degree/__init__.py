"""The figures of chapter 6: choosing the degree of a polynomial."""

from helpers.plotting.degree.observed import beyond_the_data, one_fold_at_a_time
from helpers.plotting.degree.simulated import many_samples, ridge_penalty, sine_sample, two_errors

__all__ = [
    "beyond_the_data",
    "many_samples",
    "one_fold_at_a_time",
    "ridge_penalty",
    "sine_sample",
    "two_errors",
]
