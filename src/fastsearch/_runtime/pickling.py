"""What must be set right after unpickling."""

from typing import Any

import numpy as np


def aligned(value: Any) -> Any:
    """With a copy of any array in it that a pickle's out-of-band buffer left at an odd address."""
    if isinstance(value, np.ndarray):
        return value if value.flags.aligned else value.copy()
    if isinstance(value, dict):
        return {name: aligned(item) for name, item in value.items()}
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(aligned, value))
    return value
