from typing import final

from fastsearch._core.containers.memory import Owner
from fastsearch._core.domains.layout import Layout
from fastsearch._core.monitor import Monitor

@final
class Automaton(Owner):
    def __init__(self, layout: Layout, effort: int, monitor: Monitor) -> None: ...
