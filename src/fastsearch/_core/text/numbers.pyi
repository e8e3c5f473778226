import numpy as np
from numpy.typing import NDArray

def scan_numbers(
    text: bytes, start: int, pattern: bytes, numbers: NDArray[np.float64]
) -> tuple[int, int, bool]: ...
