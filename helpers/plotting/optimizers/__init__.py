"""The figures of chapter 7: searching for an estimate that has no formula."""

from helpers.plotting.optimizers.peaks import wrong_peak
from helpers.plotting.optimizers.rates import by_hand, top_rate_gap
from helpers.plotting.optimizers.searches import four_paths, learning_rate

__all__ = ["by_hand", "four_paths", "learning_rate", "top_rate_gap", "wrong_peak"]
