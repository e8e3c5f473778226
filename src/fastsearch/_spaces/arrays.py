"""Makes arrays of the user's values, without the losses that `numpy.asarray` allows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import is_masked


def refuse_masked(values: object, what: str, advice: str = "fill them or leave them out") -> None:
    """For an array, or a list of arrays, whose hidden values `numpy.asarray` would bring back."""
    if isinstance(values, list | tuple):
        may_mask = any(hasattr(kind, "mask") for kind in set(map(type, values)))
        masked = may_mask and any(map(is_masked, values))
    else:
        masked = is_masked(values)
    if masked:
        raise ValueError(f"the {what} have masked values; {advice}")


def as_array(values: Any, what: str) -> NDArray[Any]:
    """Dates stay the objects that iterating gives, where `tolist` might make integers of them."""
    refuse_masked(values, what)
    array = np.asarray(values)
    is_dates = array.dtype.kind in "Mm" and array.ndim == 1
    return np.fromiter(values, object, len(array)) if is_dates else array
