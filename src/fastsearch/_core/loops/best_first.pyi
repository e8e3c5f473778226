from typing import final

from fastsearch._core.loops.loop import Loop
from fastsearch._model.engine import Boards, Settled, States

SETTINGS: dict[str, tuple[object, ...]]

@final
class BestFirst(Loop):
    def settle(self, starts: States | Boards) -> Settled: ...
