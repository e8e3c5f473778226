from typing import final

from fastsearch._core.loops.loop import Loop

@final
class Deepening(Loop): ...
