from typing_extensions import disjoint_base

from fastsearch._core.domains.domain import Domain
from fastsearch._core.domains.layout import Layout

@disjoint_base
class WideTiles(Domain):
    def __init__(self, layout: Layout) -> None: ...
