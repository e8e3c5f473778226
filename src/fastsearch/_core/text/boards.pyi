import numpy as np
from numpy.typing import NDArray

def scan(
    text: bytes,
    start: int,
    pattern: bytes,
    allowed: bytes,
    tiles: NDArray[np.uint8],
    ids: NDArray[np.uint8],
) -> tuple[int, int, int]: ...
