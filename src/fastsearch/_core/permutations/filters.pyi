from typing import final

from fastsearch._core.containers.memory import Owner

BYTES_PER_STATE: int

@final
class Filter(Owner):
    def __init__(self, states: float) -> None: ...
