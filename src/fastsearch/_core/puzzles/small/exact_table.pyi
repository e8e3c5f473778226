from typing import final

from fastsearch._core.containers.memory import Owner
from fastsearch._core.domains.layout import Layout
from fastsearch._core.monitor import Monitor
from fastsearch._core.searcher import Searcher

@final
class ExactTable(Owner):
    def __init__(self, layout: Layout, monitor: Monitor) -> None: ...

@final
class TableSearcher(Searcher):
    def __init__(self, table: ExactTable, layout: Layout) -> None: ...
