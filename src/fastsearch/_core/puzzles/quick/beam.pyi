from typing import final

from fastsearch._core.puzzles.quick.score import Score

BLANK_PULL: float

@final
class Beam:
    samples: list[tuple[int, list[bytes]]] | None
    def __init__(self, score: Score) -> None: ...
