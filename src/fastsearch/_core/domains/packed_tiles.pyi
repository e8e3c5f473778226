from typing import final

from fastsearch._core.domains.domain import Domain
from fastsearch._core.domains.layout import Layout

@final
class PackedTiles(Domain):
    def __init__(self, layout: Layout, heuristic: str) -> None: ...
