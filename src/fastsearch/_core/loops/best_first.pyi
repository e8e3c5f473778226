from typing import final

from fastsearch._core.loops.loop import Loop

SETTINGS: dict[str, tuple[object, ...]]

@final
class BestFirst(Loop): ...
