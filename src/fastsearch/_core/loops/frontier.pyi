from typing_extensions import disjoint_base

from fastsearch._core.loops.loop import Loop
from fastsearch._model.engine import Boards, Settled, States

SETTINGS: dict[str, tuple[object, ...]]

@disjoint_base
class Frontier(Loop):
    def settle(self, starts: States | Boards) -> Settled: ...
