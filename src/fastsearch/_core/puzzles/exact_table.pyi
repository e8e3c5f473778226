from typing import final

from fastsearch._core.containers.memory import Owner
from fastsearch._core.domains.layout import Layout
from fastsearch._core.searcher import Searcher
from fastsearch._core.watch import Watch

@final
class ExactTable(Owner):
    def __init__(self, layout: Layout, watch: Watch) -> None: ...

@final
class TableSearcher(Searcher):
    def __init__(self, table: ExactTable, layout: Layout) -> None: ...
