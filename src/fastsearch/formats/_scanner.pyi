import numpy as np
from numpy.typing import NDArray

def scan_boards(
    text: bytes,
    start: int,
    pattern: bytes,
    allowed: bytes,
    blank: bytes,
    cells: int,
    scratch: bytearray,
) -> tuple[bytes, bytes, int]: ...
def scan_numbers(
    text: bytes, start: int, pattern: bytes, numbers: NDArray[np.float64]
) -> tuple[int, int, bool]: ...
