from typing import final

from fastsearch._core.domains.layout import Layout
from fastsearch._core.domains.wide_tiles import WideTiles

@final
class KernelTiles(WideTiles):
    def __init__(self, layout: Layout, heuristic: str) -> None: ...
