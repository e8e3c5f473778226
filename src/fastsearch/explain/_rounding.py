"""Telling a real difference between two costs from the rounding of floats."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

TOLERANCE = 1e-10
"""Relative. It covers long sums, and the √2 of a grid search, which is 1.1e-11 too large."""


def exceeds(values: ArrayLike, limits: ArrayLike) -> Any:
    """Where a value is above its limit. Two whole numbers are compared exactly."""
    values, limits = np.asarray(values), np.asarray(limits)
    whole = (values == np.floor(values)) & (limits == np.floor(limits))
    return values > np.where(whole, limits, limits * (1 + TOLERANCE))
