from typing import final

from fastsearch._core.loops.loop import Loop

SETTINGS: dict[str, tuple[int, int, bool]]

@final
class BestFirst(Loop): ...
