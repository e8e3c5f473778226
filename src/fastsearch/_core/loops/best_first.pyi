from typing import final

from fastsearch._core.loops.frontier import Frontier

@final
class BestFirst(Frontier): ...
