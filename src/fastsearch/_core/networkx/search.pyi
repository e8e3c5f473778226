from collections.abc import Callable, Iterable, Mapping
from typing import Any, final

class Inexact(Exception): ...

def let_others_run(monitor: object) -> None: ...

@final
class Search:
    def finish(self) -> int: ...
    def best_first(
        self,
        graph: Any,
        source: Any,
        target: Any,
        weight: Any,
        heuristic: Callable[[Any, Any], Any] | None = None,
        cutoff: Any = None,
    ) -> tuple[Any, list[Any]] | None: ...
    def bidirectional(
        self, graph: Any, source: Any, target: Any, weight: Any
    ) -> tuple[Any, list[Any]] | None: ...
    def bidirectional_breadth_first(
        self,
        graph: Any,
        source: Any,
        target: Any,
        successors: Mapping[Any, Iterable[Any]],
        predecessors: Mapping[Any, Iterable[Any]],
    ) -> tuple[int, list[Any]] | None: ...
